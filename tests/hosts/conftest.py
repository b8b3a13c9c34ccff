"""Tests against real programs on loopback: OpenSSH, Ansible and OpenTofu, which must be on PATH."""

import os
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "labs"))

from program import Earmark
from sshd import Sshd, make_key


@pytest.fixture
def earmark(tmp_path):
    """In a home of its own. Its PATH has the real programs, and no `yc`."""
    home = tmp_path / "home"
    home.mkdir()
    program = Earmark(home)
    directories = [it for it in os.environ["PATH"].split(os.pathsep) if not (Path(it) / "yc").exists()]
    program.environment |= {"PATH": os.pathsep.join(directories), "LANG": "C.UTF-8"}
    yield program
    program.kill()


@pytest.fixture
def client_key(tmp_path):
    """The private key that every `sshd` of a test lets in."""
    return make_key(tmp_path / "client_key")


@pytest.fixture
def sshd(tmp_path, client_key):
    """`sshd("web")` starts a host, and takes the options of `Sshd`. All are stopped after the test."""
    hosts = []

    def start(name, **options):
        hosts.append(Sshd(tmp_path / "hosts" / name, client_key, **options))
        return hosts[-1].start()

    yield start
    for host in hosts:
        host.stop()
