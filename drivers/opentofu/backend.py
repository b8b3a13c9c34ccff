"""The provider's backend: its workspaces, and conditional writes of their states. No module is needed for any of it."""

import json
import time
from pathlib import Path

from marker import WORKSPACE
from protocol import Contended, Json, Problem, Uncertain, Unreadable
from state import MARKER_ADDRESS, State
from tofu import Ran, Tofu, out_of_time

# What `tofu state push` says when the state is no longer the one that the pushed one follows.
OVERTAKEN = ("cannot import state with", "cannot overwrite existing state")
DENIED_LISTING = {b"rpc.method=ListObjectsV2", b"http.status_code=403"}
READS = 4


class Backend:
    def __init__(self, tofu: Tofu) -> None:
        self.tofu = tofu
        self.has_written = False
        self._directory = tofu.scratch.path / "backend"
        self._directory.mkdir()
        (self._directory / "backend.tf.json").write_text(json.dumps({"terraform": self.block()}))
        # Once the backend is set up, init goes on to fetch the providers of the default workspace's state, which is not
        # ours. An empty plugin directory stops that, so its failure counts only if the backend then does not work.
        plugins = tofu.scratch.path / "no-plugins"
        plugins.mkdir()
        self._init = tofu.run(self._directory, "default", "init", f"-plugin-dir={plugins}")

    def block(self) -> Json:
        return {"backend": {self.tofu.settings.backend: _literal(self.tofu.settings.backend_config)}}

    def is_used_by(self, directory: Path) -> bool:
        """Whether `tofu init` in that directory chose this very backend."""
        return _chosen_backend(directory) == _chosen_backend(self._directory)

    def workspaces(self) -> list[str]:
        """Those that are named as earmark's are."""
        log = self.tofu.scratch.path / "listing.log"
        log.write_bytes(b"")
        # s3 passes off a listing that it is denied as empty, and only tofu's log tells the two apart.
        logging = {"TF_LOG": "debug", "TF_LOG_PATH": str(log)} if self.tofu.settings.backend == "s3" else {}
        ran = self.tofu.run(self._directory, "default", "workspace", "list", variables=logging)
        if any(DENIED_LISTING.issubset(line.split()) for line in log.read_bytes().splitlines()):
            raise Problem("denied", "the s3 backend may not list its bucket", "allow its credentials s3:ListBucket")
        names = [line.removeprefix("*").strip() for line in ran.stdout.splitlines()]
        if ran.status or "default" not in names:
            cause = (self._init if self._init.status else ran).complaint
            what = f"the {self.tofu.settings.backend} backend cannot be listed: {cause}"
            raise Unreadable(what, "check the provider's settings, and that the backend is up")
        return [name for name in names if WORKSPACE.fullmatch(name)]

    def read(self, workspace: str) -> State:
        # tofu creates a workspace that it is asked to read.
        return self.read_listed(workspace) if workspace in self.workspaces() else State.blank()

    def read_listed(self, workspace: str) -> State:
        # The local backend rewrites its file in place, so a read may catch it empty or half written.
        for reads_left in reversed(range(READS)):
            try:
                state = self._pull(workspace, is_last_try=not reads_left)
                break
            except ValueError as error:
                if not reads_left:
                    what = f"the state of workspace {workspace} cannot be read: {error}"
                    raise Unreadable(what, "see what `tofu state pull` says there, and restore it if need be") from None
                time.sleep(0.2)
        if state.resources and not state.marker:
            what = f"workspace {workspace} has resources but no {MARKER_ADDRESS}, so nothing says whose they are"
            raise Unreadable(what, "restore its state, or move that to a workspace of another name")
        if state.marker and state.marker.workspace != workspace:
            what = f"workspace {workspace} holds a copy of the state of {state.marker.workspace}"
            raise Unreadable(what, "move the copy to a workspace whose name does not start with `earmark-`")
        return state

    def _pull(self, workspace: str, is_last_try: bool) -> State:
        ran = self.tofu.run(self._directory, workspace, "state", "pull")
        if ran.status:
            raise ValueError(ran.complaint)
        if ran.stdout.strip():
            return State.parse(ran.stdout)
        if directory := self.tofu.settings.local_directory():
            file = directory / workspace / "terraform.tfstate"
            backup = file.with_suffix(".tfstate.backup")
            if backup.exists():
                raise ValueError(f"{file} is empty or missing, though {backup.name} shows that it once held a state")
            # One that stays empty is from a create that died before it wrote its marker.
            if file.exists() and not is_last_try:
                raise ValueError(f"{file} is empty")
        return State.blank()

    def check_unlocked(self, workspace: str) -> None:
        # The briefest command that takes the lock and writes nothing.
        ran = self.tofu.run(self._directory, workspace, "state", "rm", "-dry-run", MARKER_ADDRESS, must_finish=True)
        _check_lock(workspace, ran)
        if ran.status:
            raise Unreadable(f"workspace {workspace} cannot be locked: {ran.complaint}", "check that the backend is up")

    def write(self, workspace: str, document: Json) -> None:
        """It never waits for the lock: by then the state may be empty, and tofu lets anything overwrite that."""
        if self.tofu.clock.is_up():
            raise out_of_time(f"before a write to workspace {workspace}")
        ran = self.tofu.run(
            self._directory, workspace, "state", "push", "-", stdin=json.dumps(document), must_finish=True
        )
        _check_lock(workspace, ran)
        if any(words in ran.complaint for words in OVERTAKEN):
            raise Contended(workspace, ran.complaint)
        if ran.status:
            raise Uncertain(f"the state of workspace {workspace} may not have been written: {ran.complaint}")
        self.has_written = True

    def remove(self, workspace: str, state: State) -> None:
        """Takes the marker away, and then the workspace, unless a successor has moved in."""
        self.write(workspace, state.emptied())
        # The module is gone by now. An empty workspace that stays is passed over, and used by the next create.
        self.tofu.run(
            self._directory, "default", "workspace", "delete", "-lock-timeout=5s", workspace, must_finish=True
        )


def _check_lock(workspace: str, ran: Ran) -> None:
    if ran.met_lock:
        raise Contended(workspace, ran.complaint)
    if ran.could_not_lock:
        what = f"workspace {workspace} may not be written: {ran.complaint}"
        raise Problem("denied", what, "give the provider credentials that may write to its backend")


def _literal(value: object) -> object:
    """In a .tf.json file each string is a template, keys too."""
    if isinstance(value, str):
        return value.replace("${", "$${").replace("%{", "%%{")
    if isinstance(value, list):
        return [_literal(inner) for inner in value]
    if isinstance(value, dict):
        return {_literal(key): _literal(inner) for key, inner in value.items()}
    return value


def _chosen_backend(directory: Path) -> object:
    backend = json.loads((directory / ".terraform/terraform.tfstate").read_bytes())["backend"]
    return backend["type"], backend["config"]
