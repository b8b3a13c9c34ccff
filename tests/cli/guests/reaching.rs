//! `inventory` and `ssh`.

use serde_json::{Value as Json, json};

use super::{GATE, addresses, cluster, equipped, read, take};
use crate::lab::{Lab, MACHINE, id};

fn host(lab: &Lab, name: &str) -> Json {
    let inventory = lab.run("inventory stack.toml --format json").exits(0).json();
    inventory["hosts"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

#[test]
fn the_inventory_has_live_addresses_groups_logins_and_a_jump_host() {
    let lab = equipped(&cluster(""));
    lab.run("inventory stack.toml").exits(1).says("instance.web has no object");
    lab.apply().exits(0);
    let ([inner, outer], [worker, _]) = (addresses(&lab, "web"), addresses(&lab, "worker-1"));
    let yaml: Json = serde_saphyr::from_str(&lab.run("inventory stack.toml").exits(0).stdout).unwrap();
    let (hosts, groups) = (&yaml["all"]["hosts"], &yaml["all"]["children"]);
    assert_eq!([&hosts["web"]["ansible_host"], &hosts["web"]["ansible_user"]], [&outer[..], "admin"]);
    assert_eq!([&hosts["worker-1"]["ansible_host"], &hosts["worker-1"]["ansible_user"]], [&worker[..], "yc-user"]);
    assert_eq!(groups["worker"]["hosts"], json!({ "worker-0": {}, "worker-1": {} }));
    assert_eq!(groups["label_tier_front_end"]["hosts"], json!({ "web": {} }));
    assert_eq!(
        [&host(&lab, "web")["jump"], &host(&lab, "worker-1")["jump"]],
        [&Json::Null, &json!(format!("admin@{outer}"))]
    );

    lab.write("stack.toml", cluster("[ssh]\njump = false\nuser = \"ops\"\nport = 2222\n"));
    let direct = host(&lab, "worker-1");
    assert_eq!(json!([direct["jump"], direct["user"], direct["port"]]), json!([null, "ops", 2222]));
    lab.write("stack.toml", cluster(GATE));
    let gated = host(&lab, "web");
    assert_eq!([&gated["host"], &gated["jump"]], [&inner[..], "me@gate.invalid"]);

    lab.write("stack.toml", cluster("[ssh]\njump = \"worker-0\"\n"));
    lab.run("inventory stack.toml").exits(1).says("the jump host instance.worker-0 has no public address");
    lab.write("stack.toml", cluster(""));
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "worker-1"))));
    let ran = lab.run("inventory stack.toml").exits(1).says("instance.worker-1 is stopped");
    assert!(ran.stdout.contains("worker-0") && !ran.stdout.contains("worker-1"));
    lab.hook("*'instance list'*) rpc PermissionDenied no ;;");
    assert_eq!(lab.run("inventory stack.toml").exits(1).says("could not list").stdout, "");
}

#[test]
fn ssh_gets_the_route_and_the_command_and_no_credentials() {
    let mut lab = equipped(&cluster(""));
    lab.apply().exits(0);
    lab.set("CLOUD_PASSWORD", "hunter2-hunter2");
    lab.set("SSH_AUTH_SOCK", "/nowhere/agent");
    lab.write("ssh-hook", "echo there; exit 7");
    assert_eq!(lab.run("ssh stack.toml Worker-0 -- echo 'a b' '$HOME'").exits(7).stdout, "there\n");
    let ([_, outer], [worker, _], call) =
        (addresses(&lab, "web"), addresses(&lab, "worker-0"), read(&lab, "ssh-calls"));
    assert!(call.ends_with(&format!("-l yc-user -- {worker} echo 'a b' '$HOME'\n")), "{call}");
    assert!(call.contains(&format!("-l admin -- {outer}")) && call.contains("HostKeyAlias=worker-0."), "{call}");
    let environment = read(&lab, "environments");
    assert!(environment.contains("SSH_AUTH_SOCK=") && !environment.contains("hunter2"), "{environment}");

    take(&lab, "ssh-calls");
    lab.run("ssh stack.toml web -l root --dry-run").exits(0).says(&format!("-l root -- {outer}\n"));
    lab.run("ssh stack.toml worker").exits(2).says("such as `worker-0`");
    lab.run("ssh stack.toml wbe").exits(2).says("`web`");
    lab.run("ssh stack.toml web --user=-oProxyCommand=x").exits(2);
    lab.write("stack.toml", cluster("[ssh]\nkey = \"absent\"\n"));
    lab.run("ssh stack.toml web").exits(1).says("the SSH key").says("is not there");
    assert_eq!(take(&lab, "ssh-calls"), [""; 0]);
}

#[test]
fn a_guest_is_reached_without_the_files_that_made_it_but_never_under_a_guessed_login() {
    let more = "ssh_username = \"{{ var.login }}\"\n[variables]\nlogin = { required = true }\ntoken = { required = true }\n\
                [provision.site]\nplaybook = \"site.yml\"\nhosts = \"all\"\nvars = { token = \"{{ var.token }}\" }\n";
    let lab = equipped(&cluster(more));
    lab.run("apply stack.toml --yes --var login=ops --var token=t").exits(0);
    ["site.yml", "keys/ed25519.pub"].iter().for_each(|name| std::fs::remove_file(lab.path(name)).unwrap());
    lab.run("ssh stack.toml worker-0 --dry-run --var login=ops").exits(0).says("-l ops");
    lab.run("ssh stack.toml worker-0 --dry-run").exits(2).says("login");
}

#[test]
fn nothing_connects_to_the_simulators_addresses() {
    let more = format!("wait_for = 22\n{GATE}[provision.site]\nplaybook = \"site.yml\"\nhosts = \"all\"\n");
    for provider in ["sim", "yandex"] {
        let mut lab = equipped(&cluster(&more));
        std::fs::remove_file(lab.path("bin/yc")).unwrap();
        std::os::unix::fs::symlink(crate::lab::EARMARK, lab.path("bin/yc")).unwrap();
        lab.set("EARMARK_PROVIDER", provider);
        lab.apply().exits(0).says("the simulator has no guests");
        lab.run("inventory stack.toml").exits(0).says("made up");
        lab.run("ssh stack.toml web").exits(1).says("is simulated");
        assert_eq!(read(&lab, "environments"), "");
    }
}

#[test]
fn of_several_public_instances_the_jump_host_is_in_the_same_network_and_named_so() {
    let public = |name: &str| format!("[instance.{name}]\n{MACHINE}public_ip = true\n");
    let far = "[network.far]\n[subnet.far]\nnetwork = \"far\"\ncidr = \"10.20.0.0/24\"\n".to_owned()
        + &public("far-bastion").replace("\"main\"", "\"far\"");
    let lab = equipped(&cluster(&(far.clone() + &public("other") + &public("the-bastion"))));
    lab.apply().exits(0);
    assert_eq!(host(&lab, "worker-0")["jump"], addresses(&lab, "the-bastion")[1]);
    lab.run("inventory stack.toml").never_says("is taken for the jump host");
    lab.write("stack.toml", cluster(&(far + &public("other"))));
    lab.run("inventory stack.toml").exits(0).says("instance.web is taken for the jump host");
}
