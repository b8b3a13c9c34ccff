"""What a cloud holds, in its own client's words, and whose each object is by its marks."""

from dataclasses import dataclass

# These belong to a balancer, and are no resources of their own.
PARTS = ("listener", "pool", "member", "monitor")


@dataclass
class Thing:
    kind: str
    id: str
    name: str | None
    labels: dict
    raw: dict
    # The cloud made it unasked, with no way to mark it.
    implied: bool = False

    @property
    def identity(self):
        if self.labels.get("managed-by") != "earmark":
            return None
        return "/".join(self.labels[f"earmark-{part}"] for part in ("project", "stack", "owner"))

    @property
    def address(self):
        return f"{self.kind}.{self.labels.get('earmark-resource')}"

    def __getitem__(self, field):
        return self.raw[field]

    def __repr__(self):
        return f"<{self.kind} {self.id} {self.name} of {self.identity}>"


class Inventory(dict):
    """Things by id."""

    @classmethod
    def holding(cls, things):
        return cls((thing.id, thing) for thing in things)

    def where(self, test):
        return self.holding(filter(test, self.values()))

    def since(self, earlier):
        return self.where(lambda thing: thing.id not in earlier)

    def owned(self, identity):
        return self.where(lambda thing: thing.identity == identity and thing.kind not in PARTS)

    def all(self, kind):
        return [thing for thing in self.values() if thing.kind == kind]

    def the(self, address):
        found = [thing for thing in self.values() if thing.address == address]
        assert len(found) == 1, f"{address} is {found}"
        return found[0]

    def addresses(self):
        """A list, so that twins show."""
        return sorted(thing.address for thing in self.values())

    def ids(self):
        return {thing.address: thing.id for thing in self.values()}

    def changes_from(self, earlier):
        """What became of the earlier things, for those that are not exactly as they were."""
        changes = {}
        for id, old in earlier.items():
            if id not in self:
                changes[repr(old)] = "gone"
            elif (new := self[id].raw) != old.raw:
                fields = (field for field in old.raw | new if old.raw.get(field) != new.get(field))
                changes[repr(old)] = {field: (old.raw.get(field), new.get(field)) for field in fields}
        return changes
