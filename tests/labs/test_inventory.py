"""`list-owned` and `audit` on a real cloud."""

from pieces import DISK, GROUP, NETWORK, SUBNET, server
from program import IDENTITY

OPEN = GROUP + 'ingress = [{ protocol = "tcp", ports = 22, cidrs = ["0.0.0.0/0"] }]\n'


def test_what_a_project_holds_and_what_needs_a_person(earmark, project):
    before = {it["id"] for it in earmark.json("list-owned --unowned")["resources"]}
    earmark.stack(SUBNET + OPEN + server('flavor = "lab.small"\npublic_ip = true') + DISK + "[address.spare]")
    earmark.apply().exits(0)
    ours = project.added()
    stranger = project.create_foreign("disk", "stray")
    torn = project.client.create("network", "torn --description 'earmark:1 proof/lab'")

    listed = {it["id"]: it for it in earmark.json("list-owned")["resources"]}
    assert set(listed) == set(ours)
    machine = listed[ours.the("instance.web").id]
    assert machine["reference"] == f"openstack/{machine['scope']}/{IDENTITY}/instance.web"
    flavor = project.client.json("flavor show lab.small")
    assert (machine["cores"], machine["memory_gib"] * 1024) == (flavor["vcpus"], flavor["ram"])
    assert (machine["status"], machine["monthly_cost"]) == ("running", None)
    [total] = earmark.json("list-owned --by stack")["totals"]
    assert (total["objects"], total["disk_gib"], total["addresses"]) == (len(ours), 2, 2)
    assert {it["id"] for it in earmark.json("list-owned --unowned")["resources"]} - before == {stranger, torn}

    findings = earmark.run("audit --format json").exits(4).json["findings"]
    assert sorted((it["check"], *it["ids"]) for it in findings if it["ids"][0] not in before) == sorted(
        [
            ("open-port", ours.the("security_group.web").id),
            ("labels", torn),
            ("idle-address", ours.the("address.spare").id),
            ("unattached-disk", ours.the("disk.data").id),
            ("unattached-disk", stranger),
        ]
    )

    project.client.run(f"volume set --size 2 {ours.the('disk.data').id}")
    project.client.wait("volume", ours.the("disk.data").id, "available")
    [change] = earmark.json("list-owned --changes")["changes"]
    assert change["fields"] == [{"field": "size_gib", "old": ["1"], "new": ["2"]}]


def test_all_scopes_are_the_projects_of_the_login(earmark, project, admin):
    earmark.stack(NETWORK)
    earmark.apply().exits(0)
    login = project.client.login["auth"]
    own, other = admin.json(f"project show {login['project_name']}")["id"], admin.create("project", "earmark-second")
    try:
        admin.run(f"role add --user {login['username']} --project {other} reader")
        listing = earmark.json("list-owned --all-scopes")
    finally:
        # Neutron makes a default group for a project as soon as anyone lists its groups.
        for group in admin.json(f"security group list --project {other}"):
            admin.run(f"security group delete {group['ID']}")
        admin.run(f"project delete {other}")
    assert {it["scope"] for it in listing["scopes"]} == {own, other}
    assert [(it["scope"], it["id"]) for it in listing["resources"]] == [(own, project.added().the("network.main").id)]
    earmark.use_login(project.client.login | {"auth": login | {"password": "not-the-password"}})
    assert len(earmark.json("list-owned --all-scopes --cached")["scopes"]) == 2
