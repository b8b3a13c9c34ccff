"""Keeps known secrets out of what the driver says."""

import json
import re
from collections.abc import Iterator

import tofu_json

# A shorter text turns up by chance, and blanking it would tell more than it hides.
SHORTEST = 4


class Secrets:
    def __init__(self, *values: object) -> None:
        self._patterns: set[str] = set()
        self.add(*values)

    def add(self, *values: object) -> None:
        # tofu quotes the lines of a .tf.json file that it finds fault with.
        for text in _texts([*values, *map(tofu_json.literal, values)]):
            for form in (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]):
                if len(form.strip()) >= SHORTEST:
                    # tofu wraps its messages at spaces.
                    self._patterns.add(r"\s+".join(map(re.escape, form.split())))

    def blank(self, text: str) -> str:
        for pattern in sorted(self._patterns, key=len, reverse=True):
            text = re.sub(pattern, "***", text)
        return text

    def occur_in(self, text: str) -> bool:
        return any(re.search(pattern, text) for pattern in self._patterns)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)
