"""`inventory`, `ssh`, `wait_for` and `[provision]`, with the real OpenSSH and Ansible. The hosts' own files are the judge."""

import json
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from program import toml
from sshd import USER

TOKEN = "the-providers-own-token"
SITE = '[provision.site]\nplaybook = "site.yml"\nhosts = "all"\n'


def playbook(*tasks):
    """JSON is YAML too."""
    return json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}])


def noting(word):
    return {"raw": f"echo {word} >> $HOME/runs"}


def runs(host):
    path = host.home / "runs"
    return path.read_text().split() if path.exists() else []


def instance(host, fact="public_ip", more=""):
    found_at = {fact: host.address, "ssh_port": host.port, "ssh_user": USER}
    return f"[instance.{host.name}]\nfound_at = {toml(found_at)}\n{more}\n"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Site:
    """A provider whose instances are the test's servers. The key's path holds what shells and ssh would act on."""

    def __init__(self, earmark, client_key):
        self.earmark, self.driver = earmark, earmark.home / "loopback"
        shutil.copytree(Path(__file__).with_name("loopback"), self.driver)
        shutil.copy(client_key, earmark.home / "it's 100% $mine")
        (earmark.home / "cloud").mkdir()
        self.install()
        earmark.use_provider(driver="loopback", settings={"directory": "cloud", "token": {"env": "CLOUD_TOKEN"}})
        earmark.environment["CLOUD_TOKEN"] = TOKEN

    def install(self):
        self.earmark.run(f"driver install {self.driver} --force").exits(0)

    def declare(self, *tables, ssh=""):
        self.earmark.stack("".join(tables) + f'\n[ssh]\nkey = "it\'s 100% $mine"\n{ssh}')

    def labels(self):
        return [json.loads(it.read_text())["labels"] for it in (self.earmark.home / "cloud").glob("*.json")]

    def ansible(self, program, *arguments):
        self.earmark.write("hosts.yml", self.earmark.run("inventory stack.toml").exits(0).stdout)
        environment = self.earmark.environment | {"ANSIBLE_INVENTORY_UNPARSED_FAILED": "true"}
        command = [program, "-i", self.earmark.home / "hosts.yml", *arguments]
        ran = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        assert "[WARNING]" not in ran.stderr
        return ran.stdout


@pytest.fixture
def site(earmark, client_key, tmp_path):
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as sockets:
        earmark.environment |= {"ANSIBLE_SSH_CONTROL_PATH_DIR": sockets, "ANSIBLE_REMOTE_TMP": str(tmp_path / "remote")}
        yield Site(earmark, client_key)


@pytest.fixture
def pair(sshd):
    """A jump host, which logs where it forwards to, and a host behind it."""
    return sshd("gate", LogLevel="DEBUG1"), sshd("db", address="127.0.0.3")


def forwards(gate, host):
    return gate.log().count(f"target {host.address} port {host.port}")


def test_ansible_reads_the_inventory_and_reaches_a_private_host_by_it(earmark, site, pair):
    gate, db = pair
    repeated = 'for_each = ["a"]\nlabels = { tier = "back-end", "no" = "007" }'
    site.declare(instance(gate), instance(db, "private_ip", repeated))
    earmark.apply().exits(0)
    read = json.loads(site.ansible("ansible-inventory", "--list"))
    assert read["db"] == read["label_tier_back_end"] == {"hosts": ["db-a"]}
    own = read["_meta"]["hostvars"]["db-a"]
    assert (own["ansible_host"], own["ansible_port"], own["ansible_user"]) == (db.address, db.port, USER)
    assert own["earmark_labels"] == {"tier": "back-end", "no": "007"}

    site.ansible("ansible", "all", "-m", "raw", "-a", "echo {{ inventory_hostname }} >> $HOME/runs")
    assert (runs(gate), runs(db)) == (["gate"], ["db-a"])
    assert forwards(gate, db) > 0


def test_ssh_runs_a_command_by_way_of_the_jump_host(earmark, site, pair):
    gate, db = pair
    site.declare(instance(gate), instance(db, "private_ip"))
    earmark.apply().exits(0)
    assert earmark.run("ssh stack.toml db -- 'echo $TEST_HOST; exit 7'").exits(7).stdout == "db\n"
    assert forwards(gate, db) == 1
    assert earmark.run("ssh stack.toml gate -- printf '%s|' 'a b' '$HOME' '; id'").exits(0).stdout == "a b|$HOME|; id|"

    site.declare(instance(db, "private_ip"), ssh=f'jump = "{USER}@{gate.address}:{gate.port}"')
    earmark.run("ssh stack.toml db -- true").exits(0)
    assert forwards(gate, db) == 2
    gate.stop()
    earmark.run("ssh stack.toml db -- true").exits(255)


def test_a_host_key_belongs_to_the_instance_and_not_to_its_address(earmark, site, sshd):
    web = sshd("web")
    site.declare(instance(web), ssh='strict_host_keys = true\nknown_hosts = "pinned"')
    earmark.apply().exits(0)
    earmark.run("ssh stack.toml web -- true").exits(255)
    earmark.write("pinned", web.known_hosts_line())
    earmark.run("ssh stack.toml web -- true").exits(0)

    site.declare(instance(web), SITE)
    earmark.write("site.yml", playbook(noting("ran")))
    earmark.run("ssh stack.toml web -- true").exits(0)
    web.stop()
    web.change_host_key()
    web.start()
    earmark.run("ssh stack.toml web -- true").exits(255).says("Host key verification failed")
    earmark.apply().exits(1).says("is not the one that is known")
    assert runs(web) == []
    earmark.apply("--replace instance.web").exits(0)
    assert runs(web) == ["ran"]


def test_done_means_that_a_private_port_answers(earmark, site, pair):
    gate, db = pair
    db.stop()
    site.declare(instance(gate, more=f"wait_for = {gate.port}"), instance(db, "private_ip", f"wait_for = {db.port}"))
    assert earmark.apply("--timeout 3s").exits(1).says("Connection refused").steps("failed") == ["instance.db"]

    tries = forwards(gate, db)
    applying = earmark.start("apply stack.toml --yes --timeout 60s")
    wait_until(lambda: forwards(gate, db) > tries + 1)
    db.start()
    applying.finish().exits(0).says("2 guests ready")

    site.declare(instance(gate), instance(db, "private_ip", 'wait_for = { console = "up" }'))
    earmark.apply().exits(1).says("waits for its console, which provider lab cannot read")


def test_a_wait_outlasts_a_guest_that_has_no_address_yet(earmark, site, sshd):
    web = sshd("web")
    site.declare(instance(web, more=f"wait_for = {web.port}"))
    earmark.apply().exits(0)
    [stored] = (earmark.home / "cloud").glob("*.json")
    whole = stored.read_text()
    stored.write_text(json.dumps(json.loads(whole) | {"facts": {}}))
    applying = earmark.start("apply stack.toml --yes --timeout 60s")
    assert any("waiting for instance.web: instance.web has no address" in line for line in applying.process.stderr)
    earmark.write(stored, whole)
    applying.finish().exits(0)


def test_a_playbook_gets_its_variables_as_data_and_no_credentials(earmark, site, pair):
    gate, db = pair
    values = {
        "text": "{{ 6 * 7 }} \"é\" 'q' \\ \n",
        "no": "no",
        "number": 1.5,
        "digits": "007",
        "list": [True, "{% x %}"],
    }
    earmark.write("values.toml", f"given = {toml(values)}\n")
    earmark.environment["EARMARK_VAR_password"] = "correct-horse"
    variables = "[variables]\ngiven = { default = {} }\npassword = { required = true, secret = true }\n"
    passed = {"given": "{{ var.given }}", "password": "{{ var.password }}", "db": "{{ instance.db.private_ip }}"}
    site.declare(
        instance(gate), instance(db, "private_ip"), SITE.replace("all", "db"), f"vars = {toml(passed)}\n", variables
    )
    seen = "{{ [given, password, db, lookup('pipe', 'env'), hostvars.gate.ansible_port] | to_json }}"
    copy = {"copy": {"content": seen, "dest": f"{db.home}/seen"}}
    earmark.write("site.yml", playbook(copy, noting("ran"), {"debug": {"var": "password"}}))

    earmark.apply("--var-file values.toml -v").exits(0).says("PLAY RECAP").hides("horse", TOKEN)
    given, password, address, environment, port = json.loads((db.home / "seen").read_text())
    assert (given, password, address, port) == (values, "correct-horse", db.address, gate.port)
    assert [word for word in ("PATH=", TOKEN, "horse") if word in environment] == ["PATH="]
    earmark.apply("--var-file values.toml").exits(0)
    assert (runs(gate), runs(db)) == ([], ["ran"])


def test_a_failed_playbook_is_run_again_until_it_succeeds(earmark, site, sshd):
    one, two = sshd("one"), sshd("two")
    site.declare(instance(one), instance(two), SITE)
    earmark.write("site.yml", playbook({"no_such_module": {}}))
    earmark.apply().exits(1).says("Ansible cannot read the playbook", "no_such_module")
    assert site.labels() == []

    earmark.write("site.yml", playbook(noting("ran")).replace('"all"', '"one"'))
    earmark.apply().exits(1).says("no play of the playbook ran on two")
    earmark.write("site.yml", playbook({"name": "Check", "raw": "cat $HOME/ready"}, noting("again")))
    (one.home / "ready").touch()
    assert earmark.apply().exits(1).says("failed on two", "TASK [Check]", "No such file").steps("failed") == [
        "provision.site"
    ]
    assert [it["earmark-in-provision-site"] for it in site.labels()] == ["started"] * 2
    (two.home / "ready").touch()
    earmark.apply().exits(0)
    assert (runs(one), runs(two)) == (["ran", "again", "again"], ["again"])
    earmark.has_nothing_to_do()


def test_a_drivers_playbooks_run_around_the_stacks_own(earmark, site, sshd):
    web = sshd("web")
    with (site.driver / "driver.toml").open("a") as manifest:
        manifest.write('[playbook.agent]\npath = "agent.yml"\n[playbook.base]\npath = "base.yml"\nruns_first = true\n')
    for name in ("agent", "base"):
        (site.driver / f"{name}.yml").write_text(playbook(noting(name)))
    site.install()
    site.declare(instance(web), SITE)
    earmark.write("site.yml", playbook(noting("own")))
    earmark.apply().exits(0)
    earmark.has_nothing_to_do()

    (site.driver / "agent.yml").write_text(playbook(noting("newer")))
    site.install()
    assert earmark.apply().exits(0).steps("done") == ["provision.driver-agent"]
    assert runs(web) == ["base", "own", "agent", "newer"]


def test_a_signal_stops_ansible_and_its_workers(earmark, site, sshd):
    web, pid = sshd("web"), earmark.home / "pid"
    site.declare(instance(web), SITE)
    # A lookup runs in the worker, which Ansible puts in a session of its own.
    earmark.write(
        "site.yml", playbook({"debug": {"msg": f"{{{{ lookup('pipe', 'echo $$ > {pid}; exec sleep 90') }}}}"}})
    )
    applying = earmark.start("apply stack.toml --yes")
    wait_until(lambda: pid.exists() and pid.read_text())
    applying.process.send_signal(signal.SIGTERM)
    applying.finish().exits(143)
    command_line = Path(f"/proc/{pid.read_text().strip()}/cmdline")
    wait_until(lambda: not command_line.exists() or not command_line.read_text())
    earmark.run("plan stack.toml --check").exits(4).says("its last run did not succeed")
