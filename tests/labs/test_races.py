"""Two applies of one file at once, where the cloud refuses no namesake."""

from portable import TEXT, Portable
from proxy import meeting_at

# Their creates wait for nothing else, so both runs are sure to come to them.
ROOTS = ("networks", "volumes")


def test_two_applies_converge_on_one_object_for_each_resource(earmark, project, proxy):
    earmark.write("stack.toml", TEXT)
    stack = Portable(project, servers=1)
    proxy.rule = meeting_at(*ROOTS)
    racers = [earmark.start(f"apply stack.toml --yes {stack.options}") for _ in range(2)]
    results = [racer.finish() for racer in racers]

    assert [call.status for call in proxy.calls if call.creates("networks")] == [201, 201]
    assert [ran.status for ran in results] == [0, 0], "\n".join(map(repr, results))
    stack.stands_in(project.inventory(), project.start)
    earmark.has_nothing_to_do(stack.options)
