"""JSON as tofu writes and reads it."""

import json
from decimal import Decimal
from typing import Any


def loads(text: str | bytes) -> Any:
    """tofu keeps over 150 digits. A number that came back rounded would be a change, and could replace a resource."""
    return json.loads(text, parse_float=Decimal)


def dumps(value: object) -> str:
    """Compact, and with every digit that `loads` kept."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, list):
        return "[" + ",".join(map(dumps, value)) + "]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(key)}:{dumps(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def literal(value: Any) -> Any:
    """In a .tf.json file each string is a template, keys too."""
    if isinstance(value, str):
        return value.replace("${", "$${").replace("%{", "%%{")
    if isinstance(value, list):
        return [literal(inner) for inner in value]
    if isinstance(value, dict):
        return {literal(key): literal(inner) for key, inner in value.items()}
    return value
