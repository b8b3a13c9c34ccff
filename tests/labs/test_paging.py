"""A cloud that gives one object to a page."""

from pieces import GROUP, SUBNET

# Servers are slow to make, so Nova's pages are left to the flavors of test_discovery.py.
STACK = f"""{SUBNET}{GROUP}
[disk.spare]
count = 2
size_gib = 1
[network.spare]
[address.spare]
count = 2
[image.copy]
count = 2
image_family = "tiny"
"""


def test_every_page_is_read(earmark, project, proxy):
    earmark.stack(STACK)
    proxy.page_size = 1
    earmark.apply().exits(0)
    ours = project.added()
    assert (len(ours), len(ours.ids())) == (10, 10)

    proxy.calls.clear()
    assert sorted(it["id"] for it in earmark.json("list-owned")["resources"]) == sorted(ours)
    paged = {call.service for call in proxy.calls if "marker=" in call.query}
    assert paged >= {"network", "block-storage", "image"}
    earmark.has_nothing_to_do()
    earmark.destroy().exits(0)
    project.is_as_it_began()
