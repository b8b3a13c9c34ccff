"""Import is judged by a stack that the real F-Layer has created."""

import hashlib
import sys

from test_f_layer import PLAN

USER_DATA = '#cloud-config\n{"users": [{"name": "yc-user"}]}\n'


def without_labels(inventory):
    return {noun: [{**item, "labels": None} for item in items] for noun, items in inventory.items()}


def test_a_stack_of_f_layer_is_taken_over(cloud, tmp_path):
    empty = cloud.inventory()
    data, plan = tmp_path / "init.json", tmp_path / "plan.toml"
    data.write_text(USER_DATA)
    data.chmod(0o600)
    digest = hashlib.sha256(USER_DATA.encode()).hexdigest()
    plan.write_text(f'{PLAN.read_text()}user_data_file = "{data}"\nuser_data_sha256 = "{digest}"\n')
    options = ["--config", plan, "--state", tmp_path / "state.json", "--yc-profile", "default", "--format", "json"]
    consent = ["--allow-mutation", "--scope-confirm", cloud.folder]
    cloud.run(sys.executable, "-m", "flayer", "lifecycle", "create", *options, *consent)
    created = cloud.inventory()
    stack = tmp_path / "stack.toml"
    source = ["import", "--project", "judge", "--stack", "gateway", "--flayer-plan", plan, "--out", stack]
    common = ["--provider", "yandex", "--format", "json"]

    cloud.run(cloud.binary, *source, *common)
    # It would refuse the file that is there, if the live objects gave another than the plan did.
    report = cloud.run(cloud.binary, *source, "--adopt", "--yes", *common)

    assert [item["existing"] for item in report["resources"]] == [False] * 6
    assert without_labels(cloud.inventory()) == without_labels(created)
    assert cloud.run(cloud.binary, "plan", stack, "--check", *common)["changes"] == []
    cloud.earmark("destroy", stack)
    assert cloud.inventory() == empty
