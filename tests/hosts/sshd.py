"""A real OpenSSH server on loopback, which stands in for one host. It lets in only the user who runs the tests."""

import os
import pwd
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

PROGRAM = "/usr/sbin/sshd"
USER = pwd.getpwuid(os.getuid()).pw_name


def make_key(path):
    """Writes a key pair, and gives the path of its private half."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path], check=True)
    return path


def public_half(key):
    return Path(f"{key}.pub").read_text().strip()


def free_port(address="127.0.0.1"):
    with socket.socket() as probe:
        probe.bind((address, 0))
        return probe.getsockname()[1]


class Sshd:
    """In a session, $HOME is `home` and $TEST_HOST is the directory's name. `settings` go into sshd_config."""

    def __init__(self, directory, client_key, address="127.0.0.1", port=None, **settings):
        assert address.startswith("127."), "a test's host listens on loopback alone"
        self.directory, self.address, self.port = directory, address, port or free_port(address)
        self.name, self.user, self.home = directory.name, USER, directory / "home"
        self.process = None
        self.home.mkdir(parents=True)
        self.host_key = make_key(directory / "host_key")
        (directory / "authorized_keys").write_text(public_half(client_key) + "\n")
        settings = {
            "ListenAddress": f"{address}:{self.port}",
            "HostKey": self.host_key,
            "AuthorizedKeysFile": directory / "authorized_keys",
            "AllowUsers": USER,
            "PidFile": "none",
            "UsePAM": "no",
            "PasswordAuthentication": "no",
            "KbdInteractiveAuthentication": "no",
            # The directories above a temporary one are open to all.
            "StrictModes": "no",
            "LogLevel": "VERBOSE",
            "SetEnv": f"HOME={self.home} TEST_HOST={self.name}",
            "Subsystem": "sftp internal-sftp",
        } | settings
        (directory / "sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))

    def start(self):
        if os.getuid() == 0:
            # The service's unit makes it, and root's sshd does not start without it.
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        starts = self.log().count("Server listening")
        self.process = subprocess.Popen(
            [PROGRAM, "-D", "-f", self.directory / "sshd_config", "-E", self.directory / "log"],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        deadline = time.monotonic() + 30
        while self.log().count("Server listening") == starts:
            assert self.process.poll() is None, f"sshd ended:\n{self.log()}"
            assert time.monotonic() < deadline, f"sshd does not listen:\n{self.log()}"
            time.sleep(0.01)
        return self

    def stop(self):
        """Its open sessions end too, as when a host goes down."""
        if self.process and self.process.poll() is None:
            # Each connection's process leads a session of its own, so no group holds them all.
            for pid in [*descendants(self.process.pid), self.process.pid]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.process.wait()

    def change_host_key(self):
        """As when another machine has taken the address. It takes effect at the next start."""
        self.host_key.unlink()
        make_key(self.host_key)

    def known_hosts_line(self):
        return f"[{self.address}]:{self.port} {public_half(self.host_key)}\n"

    def log(self):
        path = self.directory / "log"
        return path.read_text() if path.exists() else ""

    def logins(self):
        return self.log().count("Accepted publickey")


def descendants(pid):
    children = []
    with suppress(OSError):
        children = [int(it) for it in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return [it for child in children for it in [*descendants(child), child]]
