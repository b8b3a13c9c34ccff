"""The record in a workspace's state that says whose module it is, and holds all that destroying it takes."""

import hashlib
import json
import re
import uuid
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum

from protocol import Json, Problem, mapping, optional, required

FORMAT = 1
KEY_LABELS = ("earmark-project", "earmark-stack", "earmark-owner", "earmark-resource")
# Stands for the source's digest until an apply has finished. It differs from every digest, so the next apply tries
# again in place, where the status `failed` would have it destroy the module first.
UNFINISHED = "unfinished"
# No workspace of another name is ever read.
WORKSPACE = re.compile(r"earmark-[a-z0-9-]+-[0-9a-f]{16}(-[0-9]+)?")


class Phase(StrEnum):
    """What was last begun or finished. It does not say that anyone is still at it."""

    APPLYING = "applying"
    APPLIED = "applied"
    DESTROYING = "destroying"


@dataclass(frozen=True)
class Configuration:
    # As earmark gave them.
    fields: Json
    bundle: str

    @property
    def inputs(self) -> Json:
        return mapping(self.fields, "inputs")

    @property
    def secret_inputs(self) -> Json:
        return mapping(self.fields, "secret_inputs")

    def with_digest_of(self, stored: "Configuration") -> "Configuration":
        """earmark sends UNFINISHED back where another run set out after the plan was made."""
        if self.fields.get("source") == UNFINISHED and self.bundle == stored.bundle:
            return replace(self, fields=self.fields | {"source": stored.fields.get("source")})
        return self

    def is_like(self, other: "Configuration") -> bool:
        # As text, since Python takes true for 1.
        return json.dumps(self.fields, sort_keys=True) == json.dumps(other.fields, sort_keys=True)


@dataclass(frozen=True)
class Marker:
    # WORKSPACE/NONCE, so that a module's successor in the workspace is never taken for it.
    id: str
    name: str | None
    description: str | None
    labels: Json
    created_at: str
    leans_on: list[str]
    # What was last set out for, and what a destroy runs.
    configuration: Configuration
    phase: Phase = Phase.APPLYING
    # The fields of the last apply that finished.
    applied: Json = field(default_factory=dict)
    # The apply whose tofu may be making what the state does not show yet.
    runner: str | None = None
    # What a dead runner may have made, until a step has told of it.
    unrecorded: list[str] = field(default_factory=list)

    @property
    def workspace(self) -> str:
        return workspace_of(self.id)

    @property
    def fields(self) -> Json:
        """A new value shows only once it is applied, or a racing run would take its own change for made."""
        return self.applied | ({} if self.phase == Phase.APPLIED else {"source": UNFINISHED})

    @property
    def secrets(self) -> list[object]:
        return [self.configuration.secret_inputs, self.applied.get("secret_inputs")]

    def encode(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})

    @staticmethod
    def decode(text: str) -> "Marker":
        """Raises ValueError."""
        table = json.loads(text)
        if not isinstance(table, dict) or table.get("format") != FORMAT:
            raise ValueError("its marker is damaged, or was written by a later version of this driver")
        try:
            configuration = required(table, "configuration", dict)
            return Marker(
                id=required(table, "id", str),
                name=optional(table, "name", str),
                description=optional(table, "description", str),
                labels=required(table, "labels", dict),
                created_at=required(table, "created_at", str),
                leans_on=[str(it) for it in required(table, "leans_on", list)],
                configuration=Configuration(
                    required(configuration, "fields", dict), required(configuration, "bundle", str)
                ),
                phase=Phase(required(table, "phase", str)),
                applied=required(table, "applied", dict),
                runner=optional(table, "runner", str),
                unrecorded=[str(it) for it in required(table, "unrecorded", list)],
            )
        except Problem as problem:
            raise ValueError(f"in its marker, {problem.message}") from None


def nonce() -> str:
    return uuid.uuid4().hex[:12]


def is_same_owner(labels: Json, others: Json) -> bool:
    return all(labels.get(key) == others.get(key) for key in ("managed-by", "earmark-format", *KEY_LABELS))


def workspace_of(module_id: str) -> str:
    return module_id.partition("/")[0]


def workspace_for(labels: Json) -> str:
    """Short and plain enough for every backend. The hash is stored in backends, and must never change."""
    parts = [str(labels.get(label, "")) for label in KEY_LABELS]
    project, stack, _, resource = parts
    readable = re.sub(r"[^a-z0-9]+", "-", f"{project}-{stack}-{resource}")[:32].strip("-") or "x"
    return f"earmark-{readable}-{hashlib.sha256('/'.join(parts).encode()).hexdigest()[:16]}"
