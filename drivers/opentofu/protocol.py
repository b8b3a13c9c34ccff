"""The protocol's errors, and checked reading of its JSON."""

from typing import Any, TypeVar

VERSION = 1

Json = dict[str, Any]
T = TypeVar("T")


class Problem(Exception):
    """What keeps a call from being done. It is a refusal until the call has written something, and then a failure."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message)
        self.code, self.message, self.remedy = code, message, remedy

    def __str__(self) -> str:
        return f"{self.message}; {self.remedy}"


class Contended(Problem):
    """Another run holds the state's lock, or wrote first. This attempt changed nothing."""

    def __init__(self, workspace: str, details: str) -> None:
        remedy = "wait for it, or if it is dead and left its lock, run `tofu force-unlock` in that workspace"
        super().__init__("busy", f"another run is at work in workspace {workspace}: {details}", remedy)


class Unreadable(Problem):
    """The backend or a state could not be read, which says nothing of what exists."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__("precondition", message, remedy)


class Uncertain(Exception):
    """A write that may have happened."""


def optional(table: Json, key: str, sort: type[T]) -> T | None:
    value = table.get(key)
    if value is None or isinstance(value, sort):
        return value
    raise Problem("invalid", f"`{key}` is not of type {sort.__name__}", "see the driver's driver.toml")


def required(table: Json, key: str, sort: type[T]) -> T:
    value = optional(table, key, sort)
    if value is None:
        raise Problem("invalid", f"`{key}` is missing", "see the driver's driver.toml")
    return value


def mapping(table: Json, key: str) -> Json:
    return optional(table, key, dict) or {}
