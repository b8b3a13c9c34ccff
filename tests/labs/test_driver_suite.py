"""The suite that external drivers are held to, on OpenStack. The simulator's run is part of `cargo test`."""


def test_the_openstack_driver_passes_and_leaves_the_project_as_it_was(project, earmark):
    project.create_foreign("network", "by-hand")
    before = project.inventory()
    report = earmark.json("driver test openstack --yes --var image=tiny")
    assert {check["outcome"] for check in report["checks"] if check["check"] != "unique names"} == {"passed"}
    assert {"instance", "disk", "subnet"}.isdisjoint(report["untested_kinds"])
    assert project.inventory() == before
