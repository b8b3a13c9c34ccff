"""A private simulated cloud for each test, behind a `yc` that is the only program on PATH."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDER = "b1gsimulatedfolder01"
SERVICES = {
    "network": "vpc",
    "subnet": "vpc",
    "security-group": "vpc",
    "address": "vpc",
    "disk": "compute",
    "instance": "compute",
    "gateway": "vpc",
    "route-table": "vpc",
    "snapshot": "compute",
    "image": "compute",
    "target-group": "load-balancer",
    "network-load-balancer": "load-balancer",
    "zone": "dns",
    "service-account": "iam",
}


class Cloud:
    folder = FOLDER

    def __init__(self, home):
        self.binary = Path(os.environ.get("EARMARK_BINARY", ROOT / "target/debug/earmark")).resolve(strict=True)
        (home / "bin").mkdir()
        (home / "bin/yc").symlink_to(self.binary)
        self.environment = {
            "PATH": str(home / "bin"),
            "HOME": str(home),
            "EARMARK_HOME": str(home),
            "EARMARK_SIM_TIME_SCALE": "0",
        }

    def run(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return json.loads(done.stdout or "null")

    def yc(self, line):
        return self.run("yc", *line.split(), "--format", "json")

    def earmark(self, command, stack):
        options = ["--yes", "--provider", "yandex", "--format", "json"]
        return self.run(self.binary, command, ROOT / stack, *options)

    def inventory(self):
        return {noun: self.yc(f"{service} {noun} list") for noun, service in SERVICES.items()}

    def slow_down(self):
        """Operations started from now on outlast the test."""
        self.environment["EARMARK_SIM_FAULTS"] = "slow=200:change:all"


@pytest.fixture
def cloud(tmp_path):
    return Cloud(tmp_path)
