"""The lab's logins, and the real `openstack` client that judges what earmark did there."""

import json
import os
import shlex
import subprocess
import threading
import time
from pathlib import Path

from ruamel.yaml import YAML

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
LAB = Path(os.environ.get("EARMARK_LAB_DIR") or CACHE / "earmark-lab") / "openstack"
CLOUDS = LAB / "clouds.yaml"


def login(cloud):
    """A fresh copy of the lab's clouds.yaml entry."""
    assert CLOUDS.exists(), "the lab is not running: start it with `tests/labs/openstack-lab up`"
    return YAML(typ="safe").load(CLOUDS)["clouds"][cloud]


def eventually(what, look, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return found


class Client:
    def __init__(self, cloud, home):
        self.login = login(cloud)
        self.lock = threading.Lock()
        self.shell = subprocess.Popen(
            [LAB / "venv/bin/python", "-I", "-W", "ignore", Path(__file__).with_name("client_shell.py")],
            env={"HOME": str(home), "OS_CLIENT_CONFIG_FILE": str(CLOUDS), "OS_CLOUD": cloud},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.project = self.json("token issue")["project_id"]

    def attempt(self, line):
        """The status, output and errors of `openstack LINE`."""
        with self.lock:
            print(json.dumps(shlex.split(line)), file=self.shell.stdin, flush=True)
            reply = self.shell.stdout.readline()
        assert reply, "the openstack client has exited"
        return json.loads(reply)

    def run(self, line):
        status, output, errors = self.attempt(line)
        assert status == 0, f"openstack {line}\n{errors}"
        return output

    def json(self, line):
        return json.loads(self.run(f"{line} --format json"))

    def create(self, noun, arguments):
        return self.json(f"{noun} create {arguments}")["id"]

    def wait(self, noun, id, status, field="status"):
        # The client's own --wait looks only every five seconds.
        eventually(f"{noun} {id} to be {status}", lambda: self.json(f"{noun} show {id}")[field] == status)

    def close(self):
        self.shell.communicate(timeout=60)
