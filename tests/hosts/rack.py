"""An `onprem` provider over real SSH servers, and the records on their disks."""

import json
import shlex
import shutil
import time

from sshd import USER

RECORDS = ".earmark"
# The default exchange of keys takes most of the time of these tests.
QUICK_LOGINS = {"KexAlgorithms": "ecdh-sha2-nistp256"}


def wait_until(what, condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


class Rack:
    def __init__(self, earmark, sshd, key):
        self.earmark, self.sshd = earmark, sshd
        self.hosts, self.entries, self.provider = {}, {}, {"driver": "onprem"}
        self.settings = {"user": USER, "key": str(key), "known_hosts": "known_hosts", "directory": f"~/{RECORDS}"}

    def add(self, name, cores=2, server=None, **entry):
        """`server` holds options of `Sshd`."""
        host = self.hosts[name] = self.sshd(name, **QUICK_LOGINS | (server or {}))
        self.entries[name] = {"address": host.address, "port": host.port, "cores": cores, "memory_gib": 4} | entry
        self.earmark.write("known_hosts", "".join(it.known_hosts_line() for it in self.hosts.values()))
        self.save()
        return host

    def set(self, pool=None, **settings):
        self.provider |= {"address_pool": pool} if pool else {}
        self.settings |= settings
        self.save()

    def save(self):
        self.earmark.use_provider(**self.provider, settings=self.settings, host=self.entries)

    def directory(self, host):
        return self.hosts[host].home / RECORDS

    def record_file(self, host):
        (path,) = self.directory(host).glob("instance/*/record.json")
        return path

    def record(self, host):
        return json.loads(self.record_file(host).read_text())

    def owners(self):
        """Of each claimed host, as stack/resource."""
        claimed = [name for name in self.hosts if any(self.directory(name).glob("instance/*"))]
        return {name: owner(self.record(name)) for name in claimed}

    def addresses(self):
        paths = [path for name in self.hosts for path in self.directory(name).glob("address-*/*/record.json")]
        return {path.parts[-3].removeprefix("address-"): owner(json.loads(path.read_text())) for path in paths}

    def intercept(self, verb, action):
        """Runs `action` in place of each ssh whose script has this verb. There, `send` is the real call."""
        directory = self.earmark.home / "bin"
        if not directory.exists():
            directory.mkdir()
            self.earmark.environment["PATH"] = f"{directory}:{self.earmark.environment['PATH']}"
        script = f"""#!/bin/bash
cd {shlex.quote(str(self.earmark.home))}
script=$(cat) arguments=("$@")
send() {{ printf '%s\\n' "$script" | {shutil.which("ssh")} "${{arguments[@]}}"; }}
await() {{ for _ in $(seq 6000); do [ -e "$1" ] && return; sleep 0.02; done; }}
case $script in *"' '{verb}'"*) {action}; exit;; esac
send
"""
        self.earmark.write("bin/ssh", script).chmod(0o755)

    def stop_intercepting(self):
        (self.earmark.home / "bin/ssh").unlink()

    def mark(self, name):
        """A file that an action of `intercept` touches or awaits."""
        return self.earmark.home / name


def owner(record):
    return f"{record['labels'].get('earmark-stack')}/{record['labels'].get('earmark-resource')}"
