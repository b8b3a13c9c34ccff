"""Playbooks and `ssh` on hosts that pass from stack to stack."""

import json
import socket
import subprocess
import tempfile

import pytest
from rack import Rack, wait_until

WEB = '[instance.web]\nhost = "a"\n'
SITE = '[provision.site]\nplaybook = "site.yml"\nhosts = "web"\n'
OTHER = '[stack]\nproject = "proof"\nname = "other"\n'


@pytest.fixture
def rack(earmark, sshd, client_key, tmp_path):
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as sockets:
        earmark.environment |= {"ANSIBLE_SSH_CONTROL_PATH_DIR": sockets, "ANSIBLE_REMOTE_TMP": str(tmp_path / "remote")}
        yield Rack(earmark, sshd, client_key)


def write_playbook(earmark, *tasks):
    earmark.write("site.yml", json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))


def noting(word, **keys):
    return {"raw": f"echo {word} >> $HOME/runs"} | keys


def runs(host):
    path = host.home / "runs"
    return path.read_text().split() if path.exists() else []


def test_no_variable_leads_a_playbook_to_another_host(earmark, rack, client_key):
    a, b, foreign = rack.add("a"), rack.add("b"), rack.add("c", server={"address": "127.0.0.3"})
    earmark.stack(f'{WEB}[instance.db]\nhost = "b"\n{SITE}')
    (earmark.home / "host_vars").mkdir()
    earmark.write("host_vars/web.yml", f"ansible_host: {foreign.address}\nansible_port: {foreign.port}\n")
    here = {"raw": f"touch {earmark.home}/here"}
    outsider = {
        "name": "outsider",
        "ansible_host": foreign.address,
        "ansible_port": foreign.port,
        "ansible_ssh_common_args": f"-i {client_key} -o UserKnownHostsFile={earmark.home}/known_hosts",
    }
    write_playbook(
        earmark,
        noting("own"),
        noting("lent", delegate_to="db"),
        here | {"delegate_to": "localhost"},
        {"add_host": outsider},
        noting("meant", delegate_to="outsider"),
    )
    earmark.apply().exits(0)
    assert (runs(a), runs(b), runs(foreign)) == (["own"], ["lent"], ["meant"])
    assert (earmark.home / "here").exists()


def test_no_configuration_skips_a_task_or_loosens_ssh(earmark, rack):
    host = rack.add("a")
    earmark.stack(WEB + SITE)
    loose = "[defaults]\nhost_key_checking=False\n[ssh_connection]\nssh_args=-o ForwardAgent=yes\nssh_extra_args=-A\n"
    earmark.write("ansible.cfg", loose + "[tags]\nskip=db\nrun=web\n")
    write_playbook(earmark, noting("agent=$SSH_AUTH_SOCK", tags="db"))
    with tempfile.TemporaryDirectory() as directory:
        earmark.environment["SSH_AUTH_SOCK"] = f"{directory}/agent"
        agent = subprocess.Popen(["ssh-agent", "-D", "-a", f"{directory}/agent"], stdout=subprocess.DEVNULL)
        try:
            earmark.apply().exits(0)
            earmark.write("hosts.yml", earmark.run("inventory stack.toml").exits(0).stdout)
            earmark.write("ansible.cfg", loose)
            # Without it, the second run would go by the connection of the first.
            command = ["ansible-playbook", "-i", "hosts.yml", "site.yml", "-e", "ansible_control_path=none"]
            options = {
                "cwd": earmark.home,
                "env": earmark.environment,
                "input": "",
                "capture_output": True,
                "text": True,
            }
            subprocess.run(command, check=True, **options)
            earmark.write("known_hosts", "")
            assert "Host key verification failed" in subprocess.run(command, check=False, **options).stdout
        finally:
            agent.terminate()
            agent.wait()
    assert runs(host) == ["agent="] * 2


def test_a_playbook_is_stopped_once_its_host_is_lost(earmark, rack):
    host = rack.add("a")
    earmark.stack(WEB + SITE)
    write_playbook(earmark, noting("first"), {"debug": {"msg": "{{ lookup('pipe', 'sleep 60') }}"}}, noting("late"))
    applying = earmark.start("apply stack.toml --yes")
    wait_until("the playbook runs", lambda: runs(host))
    earmark.destroy().exits(0)
    applying.finish().exits(1).says("the playbook was stopped, since instance.web was deleted or released")
    assert runs(host) == ["first"]


def test_advice_fits_hosts_that_have_their_own_login_and_no_console(earmark, rack):
    rack.add("a")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        wait = f'wait_for = {{ port = {closed.getsockname()[1]}, timeout = "1s" }}\n'
        earmark.stack(f'{WEB}{wait}[ssh]\nuser = "other"\njump = false\n')
        earmark.apply().exits(1).says("overrides `user`, `jump` in [ssh]", "firewall").hides(
            "security group", "console"
        )
    earmark.run("ssh stack.toml web -- true").exits(0).says("overrides `user`")


def test_ssh_needs_no_host_but_its_own(earmark, rack):
    a, b = rack.add("a"), rack.add("b")
    earmark.stack(WEB)
    earmark.apply().exits(0)
    b.stop()
    with socket.create_server((b.address, b.port)):
        assert earmark.run("ssh stack.toml web -- 'echo $TEST_HOST'").exits(0).stdout == "a\n"
    a.stop()
    earmark.run("ssh stack.toml web --settle 1s -- true").exits(1).says("host a")


def test_a_released_record_that_is_in_the_way_is_named(earmark, rack):
    rack.add("a")
    earmark.stack(WEB)
    earmark.apply().exits(0)
    record = rack.record_file("a").parent.name
    earmark.run("release stack.toml instance.web --yes").exits(0)
    earmark.stack(WEB, header=OTHER)
    earmark.apply().exits(1).says("host a is held", f"earmark adopt STACK instance.web {record}").hides(
        "destroy a stack"
    )
    earmark.run(f"adopt stack.toml instance.web {record} --yes").exits(0)
    assert rack.owners() == {"a": "other/web"}
