#!/usr/bin/env python3
"""Keeps each instance as a file. Its facts are those of its field `found_at`."""

import json
import sys
import uuid
from pathlib import Path

request = json.load(sys.stdin)
directory = Path(request["settings"]["directory"])


def store(identifier):
    facts = {name: str(value) for name, value in request["fields"]["found_at"].items()}
    kept = {key: request[key] for key in ("name", "description", "labels", "fields")}
    stored = kept | {"id": identifier, "scope": "main", "status": "running", "facts": facts}
    draft = directory / f"{identifier}.draft"
    draft.write_text(json.dumps(stored))
    draft.replace(draft.with_suffix(".json"))
    return stored


def answer(call):
    path = directory / f"{request.get('id')}.json"
    if call == "connect":
        return {"scope": "main"}
    if call == "list":
        return {"objects": [json.loads(it.read_text()) for it in directory.glob("*.json")], "complete": True}
    if call == "get":
        return {"object": json.loads(path.read_text()) if path.exists() else None}
    if call == "create":
        return {"object": store(uuid.uuid4().hex)}
    if call == "update":
        store(request["id"])
    else:
        path.unlink()
    return {"done": True}


json.dump({"protocol": 1} | answer(request["call"]), sys.stdout)
