//! `adopt` and `release`.

use serde_json::json;

use crate::lab::{GATEWAY, Lab, SERVICES, id, our_labels, stack};

const DISK: &str = "[disk.data]\nname = 'data'\nsize_gib = 20\nimage_family = 'debian-12'\nlabels.team = 'web'";

#[test]
fn adopt_shows_what_apply_would_change_and_changes_only_labels() {
    let lab = Lab::new(&stack(DISK));
    let mut disk =
        lab.yc("compute disk create data --size 10 --source-image-id fd8old --labels managed-by=terraform,cost=a");
    let command = format!("adopt stack.toml disk.data {}", id(&disk));
    lab.apply().exits(1).says(&command.replace("stack.toml", "STACK"));
    lab.run(&command).exits(2).says("size_gib: 10 -> 20").says("labels.managed-by: \"terraform\" -> \"earmark\"");
    assert!(lab.take_mutations().is_empty());
    let document = lab.run(&format!("{command} --yes --format json")).exits(0).json();
    assert_eq!(json!([document["steps"][0]["action"], document["changes"][0]["action"]]), json!(["adopt", "update"]));
    let mut adopted = lab.the("compute disk", "data");
    let labels = adopted["labels"].take();
    disk["labels"].take();
    assert_eq!((adopted, &labels["cost"], labels.get("earmark-in-image_family")), (disk, &json!("a"), None));
    lab.run(&format!("{command} --yes")).exits(0);
    assert_eq!(lab.take_mutations(), ["disk add-labels"]);

    let mut lab = lab;
    lab.faults("quota:network-create");
    lab.write("stack.toml", stack(&format!("{DISK}\n[network.main]")));
    lab.run("apply stack.toml --yes --rollback --settle 300ms").exits(1);
    assert_eq!(lab.the("compute disk", "data")["size"], (20_u64 << 30).to_string());
}

#[test]
fn adopt_takes_nothing_that_is_another_s_or_that_is_in_doubt() {
    let lab = Lab::new(&stack(&format!(
        "{DISK}\n[security_group.main]\nnetwork = 'main'\n[network.main]\nexisting.name = 'theirs'"
    )));
    let network = lab.yc("vpc network create theirs");
    let disk = |flags: &str| id(&lab.yc(&format!("compute disk create {flags}"))).to_owned();
    for (resource, id, code, why) in [
        (
            "disk.data",
            disk(&format!("--labels {},earmark-stack=other", our_labels("data"))),
            1,
            "belongs to demo/other",
        ),
        ("disk.data", disk(&format!("--labels {}", our_labels("old"))), 1, "renamed_from"),
        ("disk.data", disk("--labels earmark-stack=someone"), 1, "a part of some stack's labels"),
        ("disk.data", disk("--folder-id b1gother"), 1, "has no such disk"),
        ("disk.data", id(&network).to_owned(), 1, "has no such disk"),
        ("disk.date", disk(""), 2, "did you mean `disk.data`"),
        ("network.main", id(&network).to_owned(), 2, "is declared as `existing`"),
        (
            "security_group.main",
            network["default_security_group_id"].as_str().unwrap().to_owned(),
            1,
            "the cloud keeps it",
        ),
    ] {
        lab.run(&format!("adopt stack.toml {resource} {id} --yes")).exits(code).says(why);
    }
    let (taken, second) = (disk(""), disk(""));
    let rival = format!("unheard compute disk add-labels {taken} --labels {},earmark-stack=other", our_labels("data"));
    lab.hook(&format!("*\"get --id {taken}\"*) {rival};;"));
    lab.run(&format!("adopt stack.toml disk.data {taken} --yes")).exits(1).says("labelled or moved since");
    disk(&format!("--labels {}", our_labels("data")));
    lab.run(&format!("adopt stack.toml disk.data {second} --yes")).exits(1).says("stands for that resource");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn adopt_shows_the_roles_that_apply_would_take_away_and_warns_of_a_replacement() {
    let lab = Lab::new(&stack(&format!("{DISK}\n[service_account.robot]\nname = 'robot'")));
    let (account, disk) = (lab.yc("iam service-account create robot"), lab.yc("compute disk create data --size 30"));
    lab.yc(&format!(
        "resource-manager folder add-access-binding b1gsimulatedfolder01 --role admin --service-account-id {}",
        id(&account)
    ));
    lab.run(&format!("adopt stack.toml service_account.robot {}", id(&account)))
        .exits(2)
        .says("- delete role_binding.robot-admin");
    lab.run(&format!("adopt stack.toml disk.data {}", id(&disk)))
        .exits(2)
        .says("would delete disk.data and make it anew");
}

#[test]
fn a_released_object_is_no_longer_the_stack_s_to_destroy() {
    let lab = Lab::applied(&GATEWAY.replace("[address.gateway]", "[address.gateway]\nprotect = true"));
    lab.run("release stack.toml address.gatewya --yes").exits(2).says("did you mean `address.gateway`");
    lab.run("release stack.toml address.gateway").exits(2).says("it loses its protection");
    lab.run("release stack.toml instance.gateway").exits(2).says("it uses disk.gateway, which stays the stack's");
    assert!(lab.take_mutations().is_empty());
    lab.run("release stack.toml address.gateway --yes").exits(0);
    lab.destroy().exits(0);
    assert_eq!(lab.stored().iter().map(|it| &it["labels"]).collect::<Vec<_>>(), [&json!({ "purpose": "example" })]);
}

#[test]
fn every_kind_is_released_and_adopted_again_and_the_plan_is_empty() {
    let lab = Lab::applied(SERVICES);
    let owned = lab.run("list-owned --format json").exits(0).json()["resources"].take();
    let before = lab.stored().len();
    lab.run("release stack.toml --all --yes").exits(0);
    assert!(!json!(lab.stored()).to_string().contains("earmark-stack"));
    for row in owned.as_array().unwrap().iter().filter(|row| row["kind"] != "role_binding") {
        // Without its mark, a record's id lacks the mark's tag.
        let id = id(row).rsplit_once('/').map_or(id(row), |(id, _)| id);
        lab.run(&format!("adopt stack.toml {} '{id}' --yes", row["resource"].as_str().unwrap())).exits(0);
    }
    assert_eq!((lab.planned(""), lab.stored().len()), (vec![], before));
}

#[test]
fn a_copy_that_was_adopted_before_its_source_outlives_that_source_s_replacement() {
    let lab = Lab::new(&stack(
        "[disk.source]\nsize_gib = 10\n[snapshot.main]\ndisk = 'source'\n[disk.copy]\nsnapshot = 'main'",
    ));
    let source = lab.yc("compute disk create");
    let snapshot = lab.yc(&format!("compute snapshot create --disk-id {}", id(&source)));
    let copy = lab.yc(&format!("compute disk create --source-snapshot-id {}", id(&snapshot)));
    for (resource, object) in [("disk.copy", &copy), ("snapshot.main", &snapshot), ("disk.source", &source)] {
        lab.run(&format!("adopt stack.toml {resource} {} --yes", id(object))).exits(0);
    }
    lab.run("apply stack.toml --yes --allow-data-loss --replace snapshot.main").exits(0);
    assert_eq!((lab.planned(""), &lab.the("compute disk", "copy")["id"]), (vec![], &copy["id"]));
}

#[test]
fn a_name_need_only_fit_its_own_kind() {
    let lab = Lab::applied(&stack(
        "[network.a]\nname = 'My_Net'\n[disk.a]\nname = 'd_1'\nsize_gib = 10\n[nat_gateway.a]\nname = 'g'",
    ));
    assert_eq!(lab.the("vpc network", "a")["name"], "My_Net");
    lab.change_to(&stack("[disk.a]\nname = 'D1'\nsize_gib = 10\n[target_group.a]\nname = 'db'\ninstances = []"))
        .exits(2)
        .says("2 errors");
}
