"""Prometheus's own checker reads what `list-owned --format prometheus` prints."""

import json
import subprocess
from pathlib import Path

import pytest


def metrics(cloud, *options, status=0):
    command = [cloud.binary, "list-owned", "--provider", "yandex", "--format", "prometheus", *options]
    done = subprocess.run(command, env=cloud.environment, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout


def check(text):
    done = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    series = [line.rsplit(" ", 1)[0] for line in text.splitlines() if not line.startswith("#")]
    assert len(set(series)) == len(series)


def test_an_empty_cloud(cloud):
    check(metrics(cloud))


def test_stacks_with_known_and_unknown_costs(cloud):
    cloud.earmark("apply", "stacks/gateway.toml")
    identity = "managed-by=earmark,earmark-project=shop,earmark-stack=web,earmark-owner=ci,earmark-expires=1000"
    cloud.yc(f"dns zone create --name web --zone example.com. --public-visibility --labels {identity}")
    cloud.yc("compute disk create --folder-id b1gother")
    text = metrics(cloud, "--all-scopes")

    check(text)
    families = {line.split()[2] for line in text.splitlines() if line.startswith("# TYPE")}
    assert families == {line.split("{")[0].split()[0] for line in text.splitlines() if not line.startswith("#")}
    assert " NaN\n" in text


def test_labels_that_hold_quotes_and_line_breaks(cloud):
    cloud.earmark("apply", "stacks/gateway.toml")
    stored = Path(cloud.environment["EARMARK_HOME"]) / "sim/cloud.json"
    hostile = json.dumps('a"} 1\nup{x="\\')
    stored.write_text(stored.read_text().replace('"earmark-owner":"demo"', f'"earmark-owner":{hostile}'))
    text = metrics(cloud)

    check(text)
    assert "up{" in text
    assert "\nup{" not in text


def test_a_scope_that_cannot_be_read(cloud):
    cloud.environment["EARMARK_SIM_FOLDERS"] = "b1gother"
    text = metrics(cloud, status=1)

    check(text)
    assert "\nearmark_listing_complete 0\n" in text


def test_the_checker_can_fail():
    with pytest.raises(AssertionError):
        check("earmark_age_hours 1\n")
