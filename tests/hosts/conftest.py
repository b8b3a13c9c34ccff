"""Tests against real programs on loopback: OpenSSH, Ansible and OpenTofu, which must be on PATH."""

import os
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "labs"))

from program import Earmark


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
