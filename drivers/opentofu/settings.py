"""A provider's settings, checked."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from protocol import Json, Problem, mapping, optional, required

UNFIT_BACKENDS = {
    "http": "has no workspaces",
    "inmem": "forgets its state",
    "remote": "runs modules elsewhere",
    "cloud": "runs modules elsewhere",
}
# The backends that lock only with one of these arguments. Consul's is on unless it is turned off.
LOCK_ARGUMENTS = {"s3": ("use_lockfile", "dynamodb_table"), "oss": ("tablestore_table",), "consul": ("lock",)}
# Each could send a command to another state than the one whose marker was checked.
RESERVED_VARIABLES = re.compile(r"TF_WORKSPACE|TF_DATA_DIR|TF_CLI_ARGS.*")


@dataclass(frozen=True)
class Settings:
    program: str
    backend: str
    backend_config: Json
    environment: dict[str, str]

    @staticmethod
    def read(table: Json) -> "Settings":
        backend = required(table, "backend", str)
        if not re.fullmatch(r"[a-z0-9]+", backend) or backend in UNFIT_BACKENDS:
            why = UNFIT_BACKENDS.get(backend, "is not the name of one")
            raise _mistake(f"the backend `{backend}` {why}", "choose one such as local, pg or s3")
        settings = Settings(_program(table), backend, _merged(table, "backend_config"), _environment(table))
        settings.local_directory()
        if not _locks(backend, settings.backend_config):
            what = f"the {backend} backend has no lock, so one run could overwrite the record of what another made"
            raise _mistake(what, f"set backend_config.{LOCK_ARGUMENTS[backend][0]}")
        return settings

    def local_directory(self) -> Path | None:
        """Where the backend is `local`: the directory of its workspaces."""
        if self.backend != "local":
            return None
        directory = self.backend_config.get("workspace_dir")
        if not isinstance(directory, str) or not Path(directory).is_absolute():
            raise _mistake(
                "the local backend has no lasting place", "set backend_config.workspace_dir to an absolute path"
            )
        # tofu lists a missing directory as empty, so a share that is not mounted would pass for "nothing is left".
        if not Path(directory).is_dir():
            raise _mistake(f"workspace_dir {directory} is not a directory", "mount it, or create it if it is new")
        return Path(directory)


def secrets_of(table: Json) -> list[object]:
    return [table.get("secret_backend_config"), table.get("secret_environment")]


def _mistake(what: str, remedy: str) -> Problem:
    return Problem("invalid", f"in the provider's settings, {what}", remedy)


def _locks(backend: str, config: Json) -> bool:
    values = [config.get(name, backend == "consul") for name in LOCK_ARGUMENTS.get(backend, ())]
    return not values or any(value and value not in ("false", "0") for value in values)


def _program(table: Json) -> str:
    named = optional(table, "tofu", str)
    if found := shutil.which(named or "tofu"):
        return str(Path(found).absolute())
    what = f"{named} is not a program" if named else "there is no `tofu` on PATH"
    raise Problem("precondition", what, "install OpenTofu 1.11 or later, or give its path as the setting `tofu`")


def _merged(table: Json, key: str) -> Json:
    plain, secret = mapping(table, key), mapping(table, f"secret_{key}")
    if both := sorted(plain.keys() & secret.keys()):
        raise _mistake(f"`{both[0]}` is in both {key} and secret_{key}", "remove one")
    return plain | secret


def _environment(table: Json) -> dict[str, str]:
    variables = {}
    for name, value in _merged(table, "environment").items():
        if RESERVED_VARIABLES.fullmatch(name):
            raise _mistake(f"the variable {name} is the driver's own to set", "remove it")
        text = value if isinstance(value, str) else json.dumps(value)
        if not name or "=" in name or "\0" in name + text or isinstance(value, dict | list):
            raise _mistake(f"{name!r} cannot be an environment variable", "give a plain name and a text")
        variables[name] = text
    return variables
