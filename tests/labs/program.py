"""Runs earmark in a home of its own, with an environment that reaches no real cloud and no real `yc`."""

import io
import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parents[2]
IDENTITY = "proof/lab/proof"
HEADER = '[stack]\nproject = "proof"\nname = "lab"\n'


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value)


@dataclass
class Ran:
    line: str
    status: int
    stdout: str
    stderr: str

    def __repr__(self):
        return f"earmark {self.line}: exit {self.status}\n{self.stderr}\n{self.stdout}"

    def exits(self, *statuses):
        __tracebackhide__ = True
        if self.status not in statuses:
            raise AssertionError(f"wanted exit {statuses} of {self}")
        return self

    def says(self, *texts):
        __tracebackhide__ = True
        if missing := [text for text in texts if text not in self.stdout + self.stderr]:
            raise AssertionError(f"wanted {missing} from {self}")
        return self

    def hides(self, *texts):
        __tracebackhide__ = True
        if shown := [text for text in texts if text in self.stdout + self.stderr]:
            raise AssertionError(f"did not want {shown} from {self}")
        return self

    @property
    def json(self):
        return json.loads(self.stdout)

    def steps(self, outcome):
        return [step["resource"] for step in self.json["steps"] if step["outcome"] == outcome]


class Running:
    def __init__(self, line, process):
        self.line, self.process = line, process

    def finish(self):
        stdout, stderr = self.process.communicate(timeout=900)
        return Ran(self.line, self.process.returncode, stdout, stderr)


class Earmark:
    def __init__(self, home):
        self.binary = Path(os.environ.get("EARMARK_BINARY", ROOT / "target/debug/earmark")).resolve(strict=True)
        self.home = home
        self.started = []
        (home / "empty").mkdir()
        self.environment = {
            "PATH": str(home / "empty"),
            "HOME": str(home),
            "EARMARK_HOME": str(home),
            "EARMARK_SIM_TIME_SCALE": "0",
        }

    def write(self, name, text):
        # By a rename, since a running earmark may be reading its credentials.
        (self.home / "draft").write_text(text)
        (self.home / "draft").chmod(0o600)
        return (self.home / "draft").replace(self.home / name)

    def stack(self, resources, name="stack.toml", header=HEADER):
        self.write(name, f"{header}\n{resources}\n")

    def use_login(self, entry):
        """Makes this clouds.yaml entry, under the name `lab`, that of the built-in provider."""
        clouds = self.write("clouds.yaml", clouds_yaml(entry))
        self.environment |= {"OS_CLIENT_CONFIG_FILE": str(clouds), "OS_CLOUD": "lab", "EARMARK_PROVIDER": "openstack"}

    def use_provider(self, **settings):
        lines = "".join(f"{key} = {toml(value)}\n" for key, value in settings.items())
        self.write("providers.toml", f"[provider.lab]\n{lines}")
        self.environment.pop("OS_CLOUD", None)
        self.environment["EARMARK_PROVIDER"] = "lab"

    def start(self, line):
        process = subprocess.Popen(
            [self.binary, *shlex.split(line)],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return Running(line, process)

    def run(self, line):
        return self.start(line).finish()

    def json(self, line):
        return self.run(f"{line} --format json").exits(0).json

    def apply(self, options=""):
        return self.run(f"apply stack.toml --yes --format json {options}")

    def destroy(self, options=""):
        return self.run(f"destroy stack.toml --yes --format json {options}")

    def has_nothing_to_do(self, options=""):
        self.run(f"plan stack.toml --check {options}").exits(0)

    def kill(self):
        """SIGKILL for every run of this home that is still going."""
        for process in self.started:
            process.kill()
            process.wait()


def clouds_yaml(entry):
    text = io.StringIO()
    YAML().dump({"clouds": {"lab": entry}}, text)
    return text.getvalue()
