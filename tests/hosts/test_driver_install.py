"""`driver install` with the real git, and the driver that `driver new` writes with the real Python."""

import fcntl
import json
import os
import pty
import select
import signal
import subprocess
import termios
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from repositories import Repository, WebServer
from sshd import descendants

SCRIPT = '#!/bin/sh\necho ran >>"$HOME/ran"\n'


def driver(version, under=""):
    manifest = f'name = "acme"\nversion = "{version}"\nprotocol = 1\nexecutable = "run"\n[kind.note]\n'
    return {f"{under}driver.toml": manifest, f"{under}run": SCRIPT}


def pin(earmark):
    return json.loads((earmark.home / "drivers/acme/pin.json").read_text())


def copy(earmark):
    return earmark.home / "drivers/acme" / pin(earmark)["checksum"].removeprefix("sha256:")[:16]


def installed(earmark):
    files = [path for path in copy(earmark).rglob("*") if path.is_file()]
    return {str(path.relative_to(copy(earmark))): path.read_bytes().decode() for path in files}


def refuses(earmark, arguments, status, why):
    ran = earmark.run(f"driver install {arguments}").exits(status).says(why)
    assert not (earmark.home / "drivers").exists()
    return ran


def telltale(earmark, path):
    """A program that leaves the file `ran`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho $0 >>{earmark.home}/ran\necho yes\n")
    path.chmod(0o755)
    return path


def install_at_a_terminal(earmark, source):
    """Gives the exit status, the errors, and whether anything was written to the terminal itself."""
    ours, theirs = pty.openpty()
    ran = subprocess.run(
        [earmark.binary, "driver", "install", source, "--timeout", "30s"],
        env=earmark.environment,
        stdin=theirs,
        capture_output=True,
        text=True,
        check=False,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    has_asked = bool(select.select([ours], [], [], 0)[0]) and bool(os.read(ours, 1024))
    os.close(ours)
    os.close(theirs)
    return ran.returncode, ran.stderr, has_asked


@pytest.fixture(autouse=True)
def _nothing_runs_and_nothing_is_left(earmark, tmp_path):
    (tmp_path / "tmp").mkdir()
    earmark.environment |= {"TMPDIR": str(tmp_path / "tmp"), "GIT_CONFIG_NOSYSTEM": "1"}
    yield
    assert not (earmark.home / "ran").exists(), (earmark.home / "ran").read_text()
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.fixture
def acme(tmp_path):
    repository = Repository(tmp_path / "served/acme")
    repository.first = repository.commit(driver("1.0.0"), tag="v1.0.0")
    return repository


@pytest.fixture
def web(tmp_path):
    with WebServer(tmp_path / "served") as server:
        yield server
        server.shutdown()


def test_a_revision_or_a_version_chooses_the_commit(earmark, acme):
    second = acme.commit(driver("1.1.0"), tag="1.1.0")
    acme.git("branch", "stable/one")
    third = acme.commit(driver("2.0.0"))
    refuses(earmark, f"{acme.url} --rev absent", 2, "has no branch, tag or commit absent")
    refuses(earmark, f"{acme.url} --rev {'a' * 40}", 2, "has no branch, tag or commit aaaa")
    refuses(earmark, f"{acme.url} --version 3", 1, "has the version 2.0.0, but --version says 3")
    refuses(earmark, f"{acme.url} --path run", 2, "has no directory run")
    refuses(earmark, f"{acme.url}-absent", 1, "does not appear to be a git repository")
    for options, commit, version in [
        ("", third, "2.0.0"),
        ("--rev v1.0.0", acme.first, "1.0.0"),
        ("--rev stable/one", second, "1.1.0"),
        (f"--rev {acme.first}", acme.first, "1.0.0"),
        (f"--rev {second[:8]}", second, "1.1.0"),
        ("--version 1.0.0", acme.first, "1.0.0"),
        ("--version 1.1.0", second, "1.1.0"),
        ("--version 2.0.0", third, "2.0.0"),
    ]:
        earmark.run(f"driver install {acme.url} {options}").exits(0)
        assert (installed(earmark), pin(earmark)["commit"], pin(earmark)["source"]) == (
            driver(version),
            commit,
            acme.url,
        )
    earmark.run(f"driver install {acme.path} --rev v1.0.0 --force").exits(0)
    assert installed(earmark) == driver("1.0.0")


def test_a_commit_and_its_checkout_have_one_checksum(earmark, acme):
    files = driver("1.0.0") | {"with space/ü\n.txt": "a\r\nb", "empty": "", "tool": SCRIPT}
    acme.commit({f"deep/er/{name}": text for name, text in (files | {"__pycache__/x.pyc": "litter"}).items()})
    (acme.path / "deep/er/tool").chmod(0o755)
    (acme.path / "link").symlink_to("deep")
    acme.commit({})
    checksum = earmark.json(f"driver install {acme.path}/deep/er --dry-run")["driver"]["checksum"]
    earmark.run(f"driver install {acme.url} --path deep/er --checksum {checksum}").exits(0)
    assert installed(earmark) == files
    assert {path.name for path in copy(earmark).iterdir() if path.is_file() and os.access(path, os.X_OK)} == {
        "run",
        "tool",
    }


def test_no_hook_filter_or_attribute_has_a_say(earmark, acme, tmp_path):
    files = driver("1.0.0") | {".gitattributes": "* filter=mine eol=crlf\nrun export-ignore\n"}
    acme.commit(files)
    for hook in ["post-checkout", "reference-transaction", "post-index-change"]:
        for directory in [tmp_path / "hooks", acme.path / ".git/hooks"]:
            telltale(earmark, directory / hook)
    program = telltale(earmark, tmp_path / "program")
    earmark.write(
        ".gitconfig",
        f"[core]\nhooksPath = {tmp_path}/hooks\nfsmonitor = {program}\nautocrlf = true\n"
        f'[init]\ntemplateDir = {tmp_path}\n[filter "mine"]\nsmudge = {program}\n',
    )
    # As inside a hook of the user's own repository.
    mine = Repository(tmp_path / "mine")
    before = sorted(mine.path.rglob("*"))
    earmark.environment |= {"GIT_DIR": f"{mine.path}/.git", "GIT_OBJECT_DIRECTORY": f"{mine.path}/.git/objects"}
    for options in ["", f"--rev {acme.git('rev-parse', '--short', 'HEAD')}"]:
        earmark.run(f"driver install {acme.url} {options}").exits(0)
        assert installed(earmark) == files
    assert sorted(mine.path.rglob("*")) == before


def test_what_is_not_a_plain_file_inside_the_driver_is_refused(earmark, acme):
    def publish(line):
        tree = acme.git("mktree", "--missing", stdin=f"{acme.git('ls-tree', acme.first)}\n{line}\n")
        acme.git("update-ref", "refs/heads/main", acme.git("commit-tree", "-m", "change", tree))

    def blob(text):
        return acme.git("hash-object", "-w", "--stdin", stdin=text)

    pointer = blob("version https://git-lfs.github.com/spec/v1\n")
    for line, why in [
        (f"120000 blob {blob('run')}\tlink", f"{acme.url}/link is a symbolic link"),
        (f"160000 commit {'1' * 40}\tvendor", "vendor is a submodule"),
        (f"100644 blob {pointer}\tlarge", "large is kept in Git LFS"),
        (f"040000 tree {acme.git('rev-parse', 'HEAD^{tree}')}\t..", "is not a path inside the driver's directory"),
        ("\n".join(f"100644 blob {pointer}\t{number}" for number in range(10_000)), "more than 10000 files"),
    ]:
        publish(line)
        refuses(earmark, acme.url, 2, why)


def test_a_moved_tag_or_another_repository_does_not_replace_a_driver_unasked(earmark, acme, tmp_path):
    earmark.run(f"driver install {acme.url} --rev v1.0.0").exits(0)
    acme.commit({"added": ""}, tag="v1.0.0")
    other = Repository(tmp_path / "other")
    other.commit(driver("2.0.0"))
    earmark.run(f"driver install {acme.url} --rev v1.0.0").exits(1).says("acme 1.0.0 is pinned to sha256:")
    earmark.run(f"driver install {other.url}").exits(1).says(f"was installed from {acme.url}")
    assert installed(earmark) == driver("1.0.0")
    checksum = earmark.json(f"driver install {other.path} --dry-run")["driver"]["checksum"]
    earmark.run(f"driver install {other.url} --checksum {checksum}").exits(0)
    assert installed(earmark) == driver("2.0.0")


def test_a_registry_leads_to_its_own_files_and_to_other_repositories(earmark, acme, tmp_path):
    def entry(version, directory, rest):
        checksum = earmark.json(f"driver install {directory} --dry-run")["driver"]["checksum"]
        return f'[[driver]]\nname = "acme"\nversion = "{version}"\nchecksum = "{checksum}"\n{rest}\n'

    registry = Repository(tmp_path / "registry")
    registry.commit(driver("0.8.0", "acme/"), tag="old")
    refuses(earmark, f"acme --registry {registry.url}", 2, "has no index.toml")
    index = entry("0.8.0", registry.path / "acme", 'path = "acme"\nrev = "old"')
    registry.commit(driver("0.9.0", "acme/"))
    index += entry("0.9.0", registry.path / "acme", 'path = "acme"')
    index += entry("1.0.0", acme.path, f'git = "{acme.url}"')
    acme.commit(driver("1.1.0"), tag="release")
    index += entry("1.1.0", acme.path, f'git = "{acme.url}"\nrev = "release"')
    registry.commit({"index.toml": index})
    earmark.environment["EARMARK_REGISTRY"] = registry.url
    for asked, version in [("acme", "1.1.0"), *[(f"acme@{it}", it) for it in ["0.8.0", "0.9.0", "1.0.0"]]]:
        earmark.run(f"driver install {asked}").exits(0)
        assert (installed(earmark), pin(earmark)["registry"]) == (driver(version), registry.url)

    acme.commit({"run": SCRIPT + "# changed\n"}, tag="release")
    earmark.run("driver install acme --force").exits(1).says("but the registry's index says sha256:")
    assert installed(earmark) == driver("1.0.0")


@pytest.mark.parametrize(("written", "login"), [("me:hunter2%2F%24x", "me:hunter2/$x"), ("hunter2", "hunter2:")])
def test_a_login_in_a_url_reaches_the_server_and_nothing_else(earmark, acme, web, written, login):
    if ":" in written:
        earmark.write(".gitconfig", "[credential]\nhelper = store\n")
    arguments = []

    def note_arguments():
        for pid in descendants(earmark.started[-1].pid):
            with suppress(OSError):
                arguments.append(Path(f"/proc/{pid}/cmdline").read_text())

    url = f"http://{written}@{web.host}/acme/.git"
    web.login, web.on_request = "someone:else", note_arguments
    refuses(earmark, f"{url} -v --format json", 1, "Authentication failed").hides("hunter2")
    web.login = login
    earmark.run(f"driver install acme --registry {url} -v").exits(2).says("has no index.toml").hides("hunter2")
    earmark.run(f"driver install {url} -v").exits(0).hides("hunter2")
    assert (installed(earmark), pin(earmark)["source"]) == (driver("1.0.0"), f"http://{web.host}/acme/.git")
    assert any("remote-http" in it for it in arguments)
    assert not any("hunter2" in it for it in arguments)
    assert not any(b"hunter2" in path.read_bytes() for path in earmark.home.rglob("*") if path.is_file())
    earmark.environment["EARMARK_REGISTRY"] = url
    earmark.run("driver install --help").exits(0).hides("hunter2")


def test_git_asks_a_credential_helper_and_never_the_user(earmark, acme, web, tmp_path):
    web.login = "me:hunter2"
    asker = str(telltale(earmark, tmp_path / "asker"))
    earmark.environment |= {"GIT_ASKPASS": asker, "SSH_ASKPASS": asker, "GIT_TERMINAL_PROMPT": "1"}
    status, errors, has_asked = install_at_a_terminal(earmark, f"http://{web.host}/acme/.git")
    assert (status, "terminal prompts disabled" in errors, has_asked) == (1, True, False), errors

    earmark.write(".gitconfig", "[credential]\nhelper = store\n")
    earmark.write(".git-credentials", f"http://other:wrong@{web.host}\nhttp://me:hunter2@{web.host}\n")
    for user in ["me@", ""]:
        earmark.run(f"driver install http://{user}{web.host}/acme/.git").exits(0)
    assert installed(earmark) == driver("1.0.0")


def test_a_plain_web_server_will_do(earmark, acme, web):
    web.is_smart = False
    acme.git("update-server-info")
    earmark.run(f"driver install http://{web.host}/acme/.git").exits(0)
    assert installed(earmark) == driver("1.0.0")


def test_a_server_that_never_answers_ends_at_the_timeout_or_a_signal(earmark, acme, web):
    asked, over = threading.Event(), threading.Event()
    web.on_request = lambda: (asked.set(), over.wait())
    try:
        running = earmark.start(f"driver install http://{web.host}/acme/.git")
        assert asked.wait(60)
        running.process.send_signal(signal.SIGINT)
        running.finish().exits(130).says("nothing was changed")
        refuses(earmark, f"http://{web.host}/acme/.git --timeout 1s", 1, "gave no answer within 1s")
    finally:
        over.set()


def test_ssh_works_with_a_known_host_and_asks_nothing_about_another(earmark, acme, sshd, client_key, tmp_path):
    host, known = sshd("git"), tmp_path / "known_hosts"
    earmark.environment["GIT_SSH_COMMAND"] = f"ssh -F none -p {host.port} -i {client_key} -o UserKnownHostsFile={known}"
    earmark.environment |= {"SSH_ASKPASS": str(telltale(earmark, tmp_path / "asker")), "SSH_ASKPASS_REQUIRE": "prefer"}
    short = f"{host.user}@{host.address}:{acme.path}"
    status, errors, has_asked = install_at_a_terminal(earmark, short)
    assert (status, "Host key verification failed" in errors, has_asked) == (1, True, False), errors

    known.write_text(host.known_hosts_line())
    for url in [short, f"ssh://{host.user}@{host.address}:{host.port}{acme.path}"]:
        earmark.run(f"driver install {url}").exits(0)
        assert (installed(earmark), pin(earmark)["source"]) == (driver("1.0.0"), url)


@pytest.fixture
def objects(earmark):
    """Makes the provider `acme` of a new driver, and gives a function that reads its objects from the disk."""
    earmark.run("driver new acme").exits(0)
    earmark.run("driver install ./acme").exits(0)
    earmark.run("provider add acme --driver acme --setting directory=objects").exits(0)
    earmark.environment["EARMARK_PROVIDER"] = "acme"

    def read():
        found = [json.loads(path.read_text()) for path in (earmark.home / "objects").glob("main/*")]
        return sorted(found, key=lambda it: it["labels"]["earmark-resource"])

    return read


def test_a_new_driver_applies_changes_and_destroys_its_sample(earmark, objects):
    earmark.run("plan acme/sample.toml --check").exits(4)
    assert not (earmark.home / "objects").exists()
    for running in [earmark.start("apply acme/sample.toml --yes") for _ in range(2)]:
        running.finish().exits(0)
    first, board, second = objects()
    assert first["fields"] == {"board": board["id"], "text": "Written in round 1"}
    assert second["fields"] == {"board": board["id"], "text": f"Follows {first['id']}"}
    earmark.run("plan acme/sample.toml --check").exits(0)

    earmark.run("apply acme/sample.toml --yes --var round=2").exits(0)
    assert [it["id"] for it in objects()] == [first["id"], board["id"], second["id"]]
    assert objects()[1]["fields"] == {"title": "Round 2"}
    earmark.run("destroy --project sample --stack acme --yes").exits(0)
    assert objects() == []


def test_a_new_driver_does_not_take_the_unreadable_for_absent(earmark, objects):
    earmark.run("apply acme/sample.toml --yes").exits(0)
    Path(objects()[0]["facts"]["file"]).write_text("{")
    earmark.run("destroy acme/sample.toml --yes --timeout 5s").exits(1).says("could not list")
    assert len(list((earmark.home / "objects/main").iterdir())) == 3


def test_a_new_driver_passes_the_conformance_suite(earmark, objects):
    earmark.run("driver test acme --yes").exits(0)
    assert (earmark.home / "objects/main").is_dir()
    assert objects() == []
