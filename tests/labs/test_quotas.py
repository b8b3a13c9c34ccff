"""What a plan needs is what Nova, Cinder and Neutron then count, and a shortfall stops an apply before its first change."""

import pytest

from pieces import GROUP, SERVER, SUBNET, server

PUBLIC = SUBNET + GROUP + server('flavor = "lab.small"\npublic_ip = true')


@pytest.fixture
def set_quota(admin, client):
    before = {row["Resource"]: row["Limit"] for row in admin.json(f"quota show {client.project}")}
    changed = set()

    def set_quota(name, limit):
        changed.add(name)
        admin.run(f"quota set --force --{name} {limit} {client.project}")

    yield set_quota
    for name in list(changed):
        set_quota(name, before[name.replace("-", "_")])


def checks(earmark):
    quota = earmark.json("plan stack.toml")["quota"]
    assert quota["unread"] == []
    return {check["quota"]: check for check in quota["checked"]}


def test_a_shortfall_is_refused_and_is_the_clouds_own_verdict(earmark, project, set_quota):
    earmark.stack(SERVER)
    for name, quota in [("instances", "Nova quota `instances`"), ("volumes", "`volumes`"), ("networks", "`network`")]:
        set_quota(name, 0)
        earmark.run("plan stack.toml").exits(0).says(f"{quota} falls short: the plan needs 1 more, with 0 of 0 in use")
    earmark.apply("--settle 1s").exits(1).says("--ignore-quota")
    assert project.added() == {}
    failed = earmark.apply("--settle 1s --ignore-quota").exits(1).steps("failed")
    assert sorted(failed) == ["disk.web-boot", "network.main"]


def test_a_stack_fits_exactly_what_its_plan_needs(earmark, project, set_quota):
    earmark.stack(PUBLIC)
    needs = checks(earmark)
    for name, option in [("cores", "cores"), ("instances", "instances"), ("gigabytes", "gigabytes")]:
        set_quota(option, int(needs[name]["used"] + needs[name]["need"]))
    earmark.apply().exits(0)

    # The same stack under another name is told how much is in use now.
    earmark.stack(PUBLIC, header='[stack]\nproject = "proof"\nname = "second"\n')
    now = checks(earmark)
    exact = ["cores", "ram", "instances", "volumes", "gigabytes", "network", "subnet", "router", "floatingip"]
    assert {name: now[name]["used"] - needs[name]["used"] for name in exact} == {
        name: needs[name]["need"] for name in exact
    }
    assert all(now[name]["used"] - need["used"] >= need["need"] for name, need in needs.items())
    assert sorted(name for name, check in now.items() if check["falls_short"]) == ["cores", "gigabytes", "instances"]

    earmark.stack(PUBLIC)
    earmark.apply("--replace instance.web --allow-data-loss").exits(0)
    earmark.destroy().exits(0)
    project.is_as_it_began()


def test_a_price_file_and_an_allocation_count_a_flavor(earmark, project):
    flavor = project.client.json("flavor show lab.small")
    prices = '[per_month]\n"flavor/lab.small" = 10\ndisk = 0.5\naddress = 3\nrouter = 0\n'
    earmark.write("prices.toml", f'currency = "EUR"\ndate = 2026-11-01\n{prices}')
    settings = {"driver": "openstack", "credentials": {"cloud": "lab"}, "prices": "prices.toml"}
    earmark.use_provider(**settings, allocation={"proof": {"cores": flavor["vcpus"], "addresses": 1}})
    earmark.stack(PUBLIC)
    earmark.apply().exits(0).says("0.00 EUR -> 13.50 EUR")
    cost = earmark.json("plan stack.toml")["cost"]
    assert [cost[part]["total"] for part in ("before", "after", "change")] == [13.5, 13.5, 0]

    earmark.stack(PUBLIC, header='[stack]\nproject = "proof"\nname = "second"\n')
    earmark.apply().exits(1).says(f"would make it {2 * flavor['vcpus']}", "allows `addresses` of 1")
    earmark.use_provider(**settings, read_only=True)
    earmark.run("destroy --project proof --stack lab --yes").exits(1).says("read-only")
    assert len(project.added().all("instance")) == 1
