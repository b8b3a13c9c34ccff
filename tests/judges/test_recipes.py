"""The recipes of docs/ci.md pass their platforms' linters, and their earmark steps work on the simulator."""

import os
import re
import subprocess

import pytest
from ruamel.yaml import YAML

from conftest import ROOT

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
(STACK,), (SETUP,), (GITHUB, GITLAB) = ([text for it, text in BLOCKS if it == name] for name in ("toml", "sh", "yaml"))


@pytest.mark.parametrize(
    ("linter", "text", "mistake"),
    [
        (["actionlint"], GITHUB, ("steps.setup.outcome", "steps.other.outcome")),
        (["check-jsonschema", "--builtin-schema", "vendor.gitlab-ci"], GITLAB, ("on_stop", "at_stop")),
        (["shellcheck"], SETUP, ('"$EARMARK_GIT"', "$EARMARK_GIT")),
    ],
    ids=["github", "gitlab", "setup"],
)
def test_the_linter_takes_the_recipe_and_not_a_broken_copy(tmp_path, linter, text, mistake):
    def lint(content):
        (tmp_path / "recipe.yml").write_text(content)
        return subprocess.run([*linter, "recipe.yml"], cwd=tmp_path, capture_output=True, text=True, check=False)

    done = lint(text)
    assert done.returncode == 0, done.stdout + done.stderr
    assert lint(text.replace(*mistake)).returncode != 0


def github_scripts():
    steps = {step.get("name"): step.get("run") for step in YAML().load(GITHUB)["jobs"]["stack"]["steps"]}
    return f"({steps['Apply']})\n{steps['Outputs']}", steps["Destroy"], steps["Destroy"], steps["Reap"]


def gitlab_scripts():
    jobs = YAML().load(GITLAB)
    parts = [("apply", "script"), ("apply", "after_script"), ("destroy", "script"), ("reap", "script")]
    return ["\n".join(jobs[job][part]) for job, part in parts]


@pytest.mark.parametrize("scripts", [github_scripts, gitlab_scripts])
def test_cancel_close_and_reap_each_remove_the_stack(cloud, tmp_path, scripts):
    apply, on_cancel, on_close, reap = scripts()
    (tmp_path / "tools/bin").mkdir(parents=True)
    (tmp_path / "tools/bin/earmark").symlink_to(cloud.binary)
    (tmp_path / "stacks").mkdir()
    cloud.yc("vpc network create previews")
    cloud.yc("vpc subnet create previews --network-name previews --range 10.0.0.0/24")
    before = cloud.inventory()

    def job(script, stack=STACK, **variables):
        (tmp_path / "stacks/preview.toml").write_text(stack)
        path = os.pathsep.join([cloud.environment["PATH"], str(tmp_path / "tools/bin"), os.defpath])
        settings = {"PATH": path, "EARMARK_PROVIDER": "yandex", "NUMBER": "7", "CI_MERGE_REQUEST_IID": "7"}
        settings |= {"GITHUB_ENV": "outputs.env", "EARMARK_SERVICES": ""}
        environment = cloud.environment | settings | variables
        return subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=False).returncode

    assert job(apply, EARMARK_SIM_FAULTS="kill-during:instance-create") != 0
    assert cloud.inventory()["instance"][0]["labels"]["earmark-stack"] == "pr-7"
    assert (job(on_cancel, stack="", CI_JOB_STATUS="canceled"), cloud.inventory()) == (0, before)

    assert (job(apply), job(reap), len(cloud.inventory()["instance"])) == (0, 0, 1)
    assert (tmp_path / "outputs.env").read_text() == "EARMARK_OUT_URL=http://198.51.100.1\n"
    assert (job(on_close, stack=""), cloud.inventory()) == (0, before)

    assert job(apply, stack=STACK.replace('"3d"', '"1s"')) == 0
    assert (job(f"sleep 2\n{reap}", stack=""), cloud.inventory()) == (0, before)
