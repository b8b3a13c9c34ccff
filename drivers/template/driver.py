#!/usr/bin/env python3
"""An earmark driver. Each call is one process: a JSON request on standard input, and a JSON reply on standard output.

It only lists, reads, creates, updates and deletes. earmark checks ownership, orders the steps and verifies each one.
Print nothing else to standard output. Standard error is for people.
"""

from __future__ import annotations

import fcntl
import json
import os
import re
import sys
import uuid
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

PROTOCOL = 1
Json = dict[str, Any]


class Refused(Exception):
    """Raise it only when nothing was changed. Any other exception is a crash, after which earmark looks for itself."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Cloud:
    """One scope, as a directory with a file for each object. Put your cloud's API in its place."""

    def __init__(self, settings: Json, scope: str) -> None:
        self.scope = scope
        self.directory = Path(settings["directory"]) / scope

    def lock(self) -> None:
        """Calls run side by side. This makes them take turns, and lasts until the process ends."""
        fcntl.flock(os.open(self.directory, os.O_RDONLY), fcntl.LOCK_EX)

    def read_all(self) -> list[Json]:
        """Takes the lock. Any other error must end the call: what cannot be read is not absent."""
        try:
            self.lock()
        except FileNotFoundError:
            return []
        return [json.loads(path.read_bytes()) for path in sorted(self.directory.iterdir()) if path.suffix == ".json"]

    def file(self, object_id: str) -> Path:
        return self.directory / f"{object_id}.json"

    def write(self, item: Json) -> None:
        """By a rename, so that a call that is killed leaves the whole object or none of it."""
        draft = self.directory / "draft"
        draft.write_text(json.dumps(item, indent=2))
        draft.replace(self.file(item["id"]))

    def list_kind(self, kind: str) -> list[Json]:
        """Every object of the kind, whoever owns it."""
        return [item for item in self.read_all() if item["kind"] == kind]

    def get(self, kind: str, object_id: str) -> Json | None:
        """None only where it is known not to exist."""
        return next((item for item in self.list_kind(kind) if item["id"] == object_id), None)

    def create(self, request: Json) -> Json:
        self.directory.mkdir(parents=True, exist_ok=True)
        # No two objects share an id, whatever their kinds, and none is used again.
        kind = request["kind"]
        object_id = f"{kind}-{uuid.uuid4().hex[:16]}"
        item = {
            "kind": kind,
            "id": object_id,
            "scope": self.scope,
            "status": "ready",
            "created_at": datetime.now(timezone.utc).isoformat(),  # noqa: UP017 (`UTC` needs Python 3.11)
            "facts": {"file": str(self.file(object_id))} if kind == "card" else {},
            # The labels prove whose it is, so they must be written by the very call that creates it.
            **wanted(request),
        }
        check(item, self.read_all())
        self.write(item)
        return item

    def update(self, request: Json) -> None:
        """The request has the object as it should be afterwards. Its `changed` names what differs."""
        items = self.read_all()
        item = {**find(items, request["kind"], request["id"]), **wanted(request)}
        check(item, items)
        self.write(item)

    def delete(self, kind: str, object_id: str) -> None:
        items = self.read_all()
        find(items, kind, object_id)
        # A delete must never take along or break what may be someone else's.
        if any(item["fields"].get("board") == object_id for item in items):
            raise Refused("in_use", f"{object_id} still has cards")
        self.file(object_id).unlink()


def wanted(request: Json) -> Json:
    """What earmark expects to read back exactly as it was given."""
    return {key: request[key] for key in ("name", "description", "labels", "fields")}


def find(items: list[Json], kind: str, object_id: str) -> Json:
    for item in items:
        if (item["kind"], item["id"]) == (kind, object_id):
            return item
    raise Refused("not_found", f"there is no {kind} {object_id}")


def check(new: Json, items: list[Json]) -> None:
    """What a real cloud would refuse. `unique_names` in driver.toml promises the first."""
    if any((item["kind"], item["name"]) == (new["kind"], new["name"]) and item["id"] != new["id"] for item in items):
        raise Refused("already_exists", f"there is already a {new['kind']} called {new['name']}")
    if new["kind"] == "card" and all(item["id"] != new["fields"]["board"] for item in items):
        raise Refused("precondition", f"there is no board {new['fields']['board']}")


def answer(request: Json) -> Json:
    if request["protocol"] != PROTOCOL:
        raise Refused("invalid", f"this driver speaks protocol {PROTOCOL}")
    # A scope is what your cloud calls a project, a folder or an account.
    scope = request["scope"] or "main"
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", scope):
        raise Refused("wrong_scope", "a scope is made of a-z, 0-9, `-` and `_`")
    cloud, call = Cloud(request["settings"], scope), request["call"]
    if call == "connect":
        return {"scope": scope}
    if call == "list":
        # If a page is missing, say "complete": False, and "why".
        return {"objects": cloud.list_kind(request["kind"]), "complete": True}
    if call == "get":
        return {"object": cloud.get(request["kind"], request["id"])}
    if call == "create":
        return {"object": cloud.create(request)}
    if call == "update":
        cloud.update(request)
        return {"done": True}
    if call == "delete":
        cloud.delete(request["kind"], request["id"])
        return {"done": True}
    raise Refused("invalid", f"this driver has no call {call}")


def main() -> None:
    try:
        reply = answer(json.load(sys.stdin.buffer))
    except Refused as refusal:
        reply = {"refused": {"code": refusal.code, "message": str(refusal)}}
    json.dump({"protocol": PROTOCOL, **reply}, sys.stdout)


if __name__ == "__main__":
    main()
