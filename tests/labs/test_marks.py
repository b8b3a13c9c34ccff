"""Neutron's only mark is a description of 255 characters, which must hold any identity and the user's own words."""

import hashlib
import re

from pieces import DISK, NETWORK
from program import HEADER, IDENTITY


def longest(seed):
    """63 characters of the whole alphabet, with no repetition to pack."""
    alphabet = "abcdefghijklmnopqrstuvwxyz0123456789-_"
    return "x" + "".join(alphabet[byte % 38] for byte in hashlib.sha512(seed.encode()).digest()[:61]) + "x"


def test_the_mark_the_description_and_the_labels_share_an_object(earmark, project):
    earmark.stack(
        NETWORK + 'description = "Front | back"\nprotect = true\nlabels = { team = "web" }',
        header=HEADER + 'ttl = "1h"',
    )
    report = earmark.apply().exits(0).json
    network = project.added().the("network.main")
    mark = rf"earmark:1 {IDENTITY}/main op={report['operation']} exp=\d+ protect.* \| Front \| back"
    assert re.fullmatch(mark, network["description"])
    assert "team=web" in network["tags"]
    earmark.has_nothing_to_do()
    earmark.destroy().exits(1).says("protect")
    assert network.id in project.added()


def test_the_longest_identities_are_told_apart_by_their_last_character(earmark, project):
    name, stack, resource = map(longest, ["project", "stack", "resource"])
    owners = [longest("owner")[:-1] + last for last in "ab"]
    made = {}
    for owner in owners:
        header = f'[stack]\nproject = "{name}"\nname = "{stack}"\nowner = "{owner}"\nttl = "1h"\n'
        earmark.stack(f"[network.{resource}]\n[address.{resource}]\n[disk.{resource}]\nsize_gib = 1", header=header)
        before = project.added()
        earmark.apply().exits(0)
        made[owner] = project.added().since(before)
        assert made[owner].all("network")[0]["description"].startswith("earmark:1z ")
        earmark.has_nothing_to_do()

    listed = earmark.json("list-owned")["resources"]
    assert sorted((it["project"], it["stack"], it["owner"], it["id"]) for it in listed) == sorted(
        (name, stack, owner, id) for owner in owners for id in made[owner]
    )
    assert all(it["resource"].endswith(resource) and it["expires_at"] for it in listed)
    earmark.run(f"destroy --project {name} --stack {stack} --owner {owners[0]} --yes").exits(0)
    assert set(project.added()) == set(made[owners[1]])


def test_a_namesake_and_a_mark_in_other_letter_case_are_not_ours(earmark, project):
    earmark.stack(NETWORK + DISK)
    earmark.apply().exits(0)
    ours = project.added()
    network = ours.the("network.main")
    # Neutron's own filter would match this description.
    lookalike = network["description"].replace(IDENTITY, IDENTITY.upper())
    theirs = {project.create_foreign(thing.kind, thing.name) for thing in ours.values()}
    theirs.add(project.client.create("network", f"lookalike --description '{lookalike}'"))
    earmark.destroy().exits(0)
    assert set(project.added()) == theirs
