"""The Kubernetes driver against a real API server, judged by the real kubectl."""

import json
import os
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TYPE = "node.kubernetes.io/instance-type"
ZONE = "topology.kubernetes.io/zone"
UNITS = {"": 1, "m": Fraction(1, 1000), "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


@pytest.fixture(scope="module")
def kubeconfig():
    up = subprocess.run([ROOT / "tests/labs/kubernetes-lab", "up"], stdout=subprocess.PIPE, text=True, check=True)
    return Path(up.stdout.strip())


@pytest.fixture
def environment(kubeconfig, tmp_path):
    (tmp_path / "tmp").mkdir()
    yield {
        "PATH": f"{kubeconfig.parent / 'programs/bin'}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "TMPDIR": str(tmp_path / "tmp"),
        "KUBECONFIG": str(kubeconfig),
        "EARMARK_HOME": str(tmp_path / "home"),
        "EARMARK_PROVIDER": "kubernetes",
    }
    assert not list((tmp_path / "tmp").iterdir()), "a temporary file was left"


@pytest.fixture
def earmark(environment):
    def run(*words, code=0):
        command = [Path(os.environ["EARMARK_BINARY"]).resolve(), *words, "--format", "json"]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
        assert ran.returncode == code, ran.stderr
        return json.loads(ran.stdout)

    return run


@pytest.fixture
def kubectl(environment):
    return lambda *words: subprocess.check_output(["kubectl", *words], env=environment, text=True, timeout=120)


@pytest.fixture
def nodes(kubectl):
    return json.loads(kubectl("get", "nodes", "--output=json"))["items"]


def capacity(node, resource):
    digits, unit = re.fullmatch(r"(\d+)(\D*)", node["status"]["capacity"].get(resource, "0")).groups()
    return float(int(digits) * UNITS[unit])


def label(node, key):
    return node["metadata"]["labels"].get(key)


def test_every_node_is_in_the_flavor_of_its_size(earmark, nodes):
    flavors = earmark("discover", "flavors")["flavors"]
    assert sum(flavor["machines"] for flavor in flavors) == len(nodes)
    assert len(flavors) == len({label(node, TYPE) for node in nodes})
    for node in nodes:
        (flavor,) = (it for it in flavors if it["cores"] == capacity(node, "cpu"))
        assert flavor["name"] == (label(node, TYPE) or "32cores-119gib")
        assert flavor["memory_gib"] == pytest.approx(capacity(node, "memory") / 2**30, abs=0.05)
        assert flavor["gpus"] == capacity(node, "nvidia.com/gpu")
        assert flavor["gpu_model"] == label(node, "nvidia.com/gpu.product")
        assert flavor["architecture"] == label(node, "kubernetes.io/arch")
        assert label(node, ZONE) in flavor["zones"]


def test_only_ready_nodes_that_take_ordinary_or_gpu_work_are_usable(earmark, kubectl):
    selector = "--selector=!node-role.kubernetes.io/control-plane"
    rows = [row.split() for row in kubectl("get", "nodes", "--no-headers", selector, "-L", TYPE).splitlines()]
    ready = sorted(row[-1] for row in rows if row[1] == "Ready")
    flavors = earmark("discover", "flavors", "--available")["flavors"]
    assert sorted(it["name"] for it in flavors for _ in range(it["usable_machines"])) == ready
    assert [it["name"] for it in earmark("discover", "flavors", "--min-gpus", "1")["flavors"]] == ["gpu-96"]


def test_the_zones_are_those_of_the_nodes(earmark, nodes):
    zones = earmark("discover", "zones")["zones"]
    assert [zone["name"] for zone in zones] == sorted({label(node, ZONE) for node in nodes})
    assert [zone["name"] for zone in zones if not zone["available"]] == ["zone-c"]


@pytest.mark.parametrize("context", ["reader", "reader-exec"])
def test_a_token_or_a_plugin_with_the_least_rights_sees_it_all(earmark, context):
    earmark("provider", "add", "cluster", "--driver", "kubernetes", "--context", context)
    assert earmark("provider", "check", "cluster")["ok"]
    found = earmark("discover", "flavors", "--provider", "cluster")
    assert (found["scope"], found["flavors"]) == (context, earmark("discover", "flavors")["flavors"])


@pytest.mark.parametrize("form", ["env", "file", "command"])
def test_a_whole_kubeconfig_can_come_from_elsewhere(earmark, kubectl, environment, tmp_path, form):
    text = kubectl("config", "view", "--flatten", "--minify", "--context=reader")
    (tmp_path / "config").write_text(text)
    environment["CLUSTER"] = text
    reference = {"env": "CLUSTER", "file": f"{tmp_path}/config", "command": f"cat {tmp_path}/config"}[form]
    earmark("provider", "add", "cluster", "--driver", "kubernetes", f"--credentials-{form}", reference)
    found = earmark("discover", "zones", "--provider", "cluster")
    assert (found["scope"], found["total"]) == ("reader", 3)


@pytest.mark.parametrize(("context", "words"), [("nobody", "may not list nodes"), ("missing", "no such context")])
def test_a_refusal_is_not_an_empty_cluster(earmark, context, words):
    earmark("provider", "add", "cluster", "--driver", "kubernetes", "--context", context)
    assert words in earmark("discover", "flavors", "--provider", "cluster", code=1)["errors"][0]["message"]
    assert not earmark("provider", "check", "cluster", code=1)["ok"]


def test_a_token_in_place_of_a_kubeconfig_is_not_echoed(earmark, environment):
    environment["CLUSTER"] = "hunter2"
    earmark("provider", "add", "cluster", "--driver", "kubernetes", "--credentials-env", "CLUSTER")
    (error,) = earmark("discover", "zones", "--provider", "cluster", code=1)["errors"]
    assert error["message"] == "`kubectl` cannot read the kubeconfig"


def test_a_stack_is_refused(earmark):
    (error,) = earmark("apply", ROOT / "stacks/gateway.toml", "--yes", code=2)["errors"]
    assert "discovery only" in error["message"]
