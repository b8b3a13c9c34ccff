"""The commands of docs/drivers.md take an author to a passing suite."""

import re
import subprocess

from program import ROOT


def test_the_guide_ends_in_a_passing_suite_that_leaves_nothing(earmark):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/drivers.md").read_text(), re.DOTALL)
    (earmark.home / "empty/earmark").symlink_to(earmark.binary)
    environment = earmark.environment | {"PATH": f"{earmark.home / 'empty'}:{earmark.environment['PATH']}"}
    ran = subprocess.run(
        ["sh", "-ec", "".join(blocks)], cwd=earmark.home, env=environment, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert ran.stdout.count("The acme driver passed") == 2
    assert '"complete": true' in ran.stdout
    assert re.search(r"done +update bucket\.main", ran.stderr)
    assert list((earmark.home / "objects/main").iterdir()) == []
