"""An OpenTofu state file of version 4, and the marker's place in it."""

import uuid
from dataclasses import dataclass

import tofu_json
from marker import Marker
from protocol import Json

MARKER_TYPE, MARKER_NAME = "terraform_data", "earmark_marker"
MARKER_ADDRESS = f"{MARKER_TYPE}.{MARKER_NAME}"


@dataclass(frozen=True)
class State:
    document: Json
    marker: Marker | None
    # The addresses of what the module manages, without instance keys.
    resources: list[str]
    # As text, and without those that are sensitive or null.
    outputs: dict[str, str]

    @staticmethod
    def blank() -> "State":
        return State({}, None, [], {})

    @staticmethod
    def parse(text: str) -> "State":
        """Raises ValueError."""
        try:
            document = tofu_json.loads(text)
            if "encrypted_data" in document:
                raise ValueError("it is encrypted, and the provider's settings give no TF_ENCRYPTION")
            if document["version"] != 4:
                raise ValueError(f"it has version {document['version']}, and this driver knows only 4")
            marker, resources = None, []
            for resource in document.get("resources") or []:
                if _is_marker(resource):
                    marker = Marker.decode(resource["instances"][0]["attributes"]["input"]["value"])
                elif resource["mode"] == "managed" and resource["instances"]:
                    resources.append(_address(resource))
            outputs = {
                name: _as_text(output["value"])
                for name, output in (document.get("outputs") or {}).items()
                if not output.get("sensitive") and output["value"] is not None
            }
        except (LookupError, TypeError, AttributeError):
            raise ValueError("it, or its marker, is not in the form that this driver knows") from None
        return State(document, marker, resources, outputs)

    def marked(self, marker: Marker) -> Json:
        """The next version of this state. tofu takes it only while this one is still the latest."""
        if self.marker is None:
            # With a lineage of its own, the second of two racing creates is refused.
            return {"version": 4, "lineage": str(uuid.uuid4()), "serial": 1, "resources": [_resource(marker)]}
        others = [resource for resource in self.document["resources"] if not _is_marker(resource)]
        return self._next(resources=[_resource(marker), *others])

    def emptied(self) -> Json:
        return self._next(resources=[], outputs={}, check_results=None)

    def _next(self, **changes: object) -> Json:
        return self.document | {"serial": self.document["serial"] + 1} | changes


def _address(resource: Json) -> str:
    return ".".join(filter(None, [resource.get("module"), resource["type"], resource["name"]]))


def _is_marker(resource: Json) -> bool:
    return bool(resource["mode"] == "managed" and _address(resource) == MARKER_ADDRESS)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else tofu_json.dumps(value)


def _resource(marker: Marker) -> Json:
    value = {"value": marker.encode(), "type": "string"}
    instance = {
        "schema_version": 0,
        "attributes": {"id": marker.id, "input": value, "output": None, "triggers_replace": None},
        "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]],
    }
    provider = 'provider["terraform.io/builtin/terraform"]'
    return {"mode": "managed", "type": MARKER_TYPE, "name": MARKER_NAME, "provider": provider, "instances": [instance]}
