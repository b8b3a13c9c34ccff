//! Stacks that people have had their hands on.

use serde_json::{Value as Json, json};

use super::life::{CHANGE, DESTROY, HEADER, id_of};
use super::stage::{NEUTRON, NOVA, Stage};
use crate::lab::wait_until;

const ROUTED: &str = "[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.1.0.0/24\"\nrouter = true\n";
const MACHINE: &str =
    "[instance.web]\nflavor = \"lab.tiny\"\nsubnet = \"main\"\nboot_disk = { image_family = \"tiny\" }\n";

#[test]
fn a_protected_balancer_keeps_its_servers_and_their_way_out() {
    let balancer = "[target_group.web]\ninstances = [\"web\"]\n\
        [load_balancer.web]\nsubnet = \"main\"\nlisteners = [{ port = 80 }]\ntarget_group = \"web\"\n";
    let file = |protect| format!("{HEADER}{ROUTED}{MACHINE}{balancer}protect = {protect}\n");
    let stage = Stage::new("protected", "alpha", &file(true));
    stage.run(CHANGE).exits(0);
    stage.take_requests();
    stage.run(&format!("{DESTROY} --keep-protected")).exits(0);
    assert_eq!(stage.take_changes().len(), 0);
    stage.lab.write("stack.toml", file(false));
    stage.run(CHANGE).exits(0);
    stage.run(DESTROY).exits(0).says("9 objects deleted");
}

#[test]
fn what_was_switched_off_by_hand_is_switched_on_again() {
    let stage = Stage::new("drift", "alpha", &format!("{HEADER}{ROUTED}{MACHINE}"));
    let applied = stage.run("apply stack.toml --yes --format json").exits(0).json();
    let port = format!("{NEUTRON}/ports/{}", id_of(&applied, "port.web-nic0"));
    let router = format!("{NEUTRON}/routers/{}", id_of(&applied, "router.main"));
    let server = format!("{NOVA}/servers/{}", id_of(&applied, "instance.web"));
    stage.by_hand("PUT", &port, json!({ "port": { "security_groups": [], "port_security_enabled": false } }));
    stage.by_hand("PUT", &router, json!({ "router": { "admin_state_up": false } }));
    stage.by_hand("POST", &format!("{server}/action"), json!({ "pause": null }));
    stage.run("apply stack.toml --yes").exits(0).says("3 changes made");
    assert_eq!(stage.by_hand("GET", &port, Json::Null)["port"]["port_security_enabled"], true);
    assert_eq!(stage.by_hand("GET", &router, Json::Null)["router"]["admin_state_up"], true);
    assert_eq!(stage.by_hand("GET", &server, Json::Null)["server"]["status"], "ACTIVE");

    // Of a server that comes from elsewhere, nobody can tell which ports Nova would delete with it.
    stage.run("release stack.toml instance.web --yes").exits(0);
    stage
        .run(&format!("adopt stack.toml instance.web {} --yes", id_of(&applied, "instance.web")))
        .exits(0)
        .never_says("ports");
    stage.run("plan stack.toml --check").exits(0);
    stage.run("plan stack.toml --replace instance.web").exits(1).says("would take along");
    stage.run("plan stack.toml --replace instance.web --replace port.web-nic0").exits(0).says("3 to replace");
    stage.run(DESTROY).exits(0).says("7 objects deleted");
}

#[test]
fn a_shared_network_can_be_used_and_never_owned() {
    let file = format!(
        "{HEADER}[subnet.main]\nexisting = {{ name = \"lent\" }}\n[outputs]\nrange = \"{{{{ subnet.main.cidr }}}}\"\n"
    );
    let stage = Stage::new("shared", "admin", &file);
    stage.run("plan stack.toml").exits(1);
    let (elsewhere, mark) = ("f".repeat(32), "earmark:1 tape/one/tape/main");
    let network = json!({ "network": { "shared": true, "project_id": elsewhere, "description": mark } });
    let network =
        stage.by_hand("POST", &format!("{NEUTRON}/networks"), network)["network"]["id"].as_str().unwrap().to_owned();
    let subnet = json!({ "name": "lent", "network_id": network, "project_id": elsewhere, "cidr": "10.7.0.0/24", "ip_version": 4 });
    stage.by_hand("POST", &format!("{NEUTRON}/subnets"), json!({ "subnet": subnet }));
    stage.lab.write("stack.toml", file + MACHINE);
    stage.run("apply stack.toml --yes").exits(0).says("10.7.0.0/24");
    stage.run(DESTROY).exits(0).says("3 objects deleted");
    stage.by_hand("DELETE", &format!("{NEUTRON}/networks/{network}"), Json::Null);
}

#[test]
fn a_server_with_a_local_disk_is_not_adopted() {
    let file = format!("{HEADER}{ROUTED}{MACHINE}");
    let stage = Stage::new("local-disk", "alpha", &file);
    let image = stage.run("discover images --format json").exits(0).json()["images"][0]["id"].clone();
    let server = json!({ "server": { "name": "theirs", "flavorRef": "tiny", "imageRef": image } });
    let id = stage.by_hand("POST", &format!("{NOVA}/servers"), server)["server"]["id"].as_str().unwrap().to_owned();
    let server = format!("{NOVA}/servers/{id}");
    wait_until("it runs", || {
        std::thread::sleep(std::time::Duration::from_millis(300));
        stage.by_hand("GET", &server, Json::Null)["server"]["status"] == "ACTIVE"
    });
    stage.run("list-owned --kind network").exits(0);
    stage.run(&format!("adopt stack.toml instance.web {id} --yes")).exits(1).says("boots from a local disk");
    assert_eq!(stage.take_changes().len(), 0);
    stage.by_hand("DELETE", &server, Json::Null);
}
