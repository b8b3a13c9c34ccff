use serde_json::json;

use crate::lab::{GATEWAY, KINDS, Lab, id, our_labels, stack};
use crate::snapshot;

#[test]
fn by_name_it_needs_no_file_and_a_second_run_finds_nothing() {
    let lab = Lab::applied(include_str!("../fixtures/everything.toml"));
    ["stack.toml", "boot.sh", "keys/rsa.pub"].iter().for_each(|name| std::fs::remove_file(lab.path(name)).unwrap());
    let destroy = "destroy --project shop --stack all --owner ci --yes --settle 100ms";
    lab.run(destroy).exits(0);
    assert!(lab.inventory().is_empty());
    let verbs = lab.take_verbs();
    assert!(verbs[verbs.len() - 6..].iter().all(|verb| verb.ends_with("list")), "it ends with a listing: {verbs:?}");

    lab.run(destroy).exits(0).says("Nothing of shop/all (owner ci) was there");
    assert_eq!(lab.take_verbs().iter().filter(|verb| *verb == "disk list").count(), 2, "it looks twice");
}

#[test]
fn from_a_file_it_reads_only_the_stack_table() {
    let lab = Lab::applied(GATEWAY);
    lab.write("stack.toml", stack("labels = 1\n[instance.broken]\nuser_data_file = \"gone\"\nnonsense = 1"));
    lab.run("destroy stack.toml --yes").exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_dry_run_shows_the_order_and_changes_nothing() {
    let lab = Lab::new(GATEWAY);
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.take_calls();
    snapshot!("dry_run", lab.run("destroy stack.toml --dry-run --yes").exits(0).transcript());
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn each_object_is_read_then_deleted_then_seen_gone() {
    let lab = Lab::applied(GATEWAY);
    let ours: Vec<_> = KINDS.iter().flat_map(|kind| lab.all(kind)).collect();
    lab.destroy().exits(0);
    let calls = lab.take_calls();
    for object in &ours {
        let about: Vec<_> =
            calls.iter().filter(|call| call.contains(&id(object).to_owned())).map(|call| &call[3]).collect();
        assert_eq!(about, ["get", "delete", "get"]);
    }
}

#[test]
fn look_alikes_survive() {
    let lab = Lab::applied(&stack("[disk.main]\nsize_gib = 10"));
    let ours = lab.the("compute disk", "main");
    for twist in ["earmark-owner=demo2", "earmark-stack=gateway-2", "earmark-project=dem", "managed-by=other"] {
        lab.yc(&format!("compute disk create --labels {},{twist}", our_labels("main")));
    }
    lab.yc(&format!("vpc network create --name {}", ours["name"]));
    let elsewhere = lab.yc(&format!("compute disk create --folder-id b1gother --labels {}", our_labels("main")));
    let mut expected = lab.inventory();
    expected.retain(|object| *object != ours);
    lab.destroy().exits(0);
    assert_eq!(lab.inventory(), expected);
    assert_eq!(lab.yc("compute disk list --folder-id b1gother"), json!([elsewhere]));
}

#[test]
fn an_object_that_lost_a_label_is_left_and_named() {
    for label in ["earmark-project", "earmark-stack", "earmark-owner", "earmark-resource", "earmark-format"] {
        let lab = Lab::applied(&stack("[disk.main]\nsize_gib = 10"));
        let disk = lab.the("compute disk", "main");
        lab.yc(&format!("compute disk remove-labels --id {} --labels {label}", id(&disk)));
        lab.destroy().exits(1).says(id(&disk)).says("its labels are incomplete");
        lab.apply().exits(1);
        assert!(lab.take_mutations().is_empty());
    }
}

#[test]
fn the_fresh_read_decides_and_not_the_listing() {
    for (change, complaint) in [
        ("earmark-owner=other", "no longer has this stack's scope and labels"),
        ("earmark-resource=other", "no longer has this stack's scope and labels"),
        ("earmark-protect=true", "has been protected"),
    ] {
        let lab = Lab::applied(&stack("[network.main]"));
        lab.hook(&format!(r#"*"network get"*) unheard vpc network add-labels --id "$6" --labels {change};;"#));
        lab.destroy().exits(1).says(complaint);
        assert_eq!((lab.take_mutations(), lab.all("vpc network").len()), (vec![], 1));
    }
}

#[test]
fn an_object_that_moved_to_another_folder_is_left_alone() {
    let lab = Lab::applied(&stack("[network.main]"));
    let mut moved = lab.the("vpc network", "main");
    moved["folder_id"] = json!("b1gother");
    lab.hook(&format!("*\"network get\"*) echo '{moved}'; exit;;"));
    lab.destroy().exits(1).says("left alone");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn protection_refuses_the_whole_destroy_or_keeps_what_is_used() {
    let protected = "[instance.kept]\nprotect = true\nsubnet = \"main\"\nboot_disk = { image_family = \"debian-12\" }\n\
                     disks.data = { size_gib = 10 }\n";
    let lab = Lab::applied(&format!("{GATEWAY}{protected}"));
    assert_eq!(lab.the("compute disk", "kept-data")["labels"]["earmark-protect"], "true");
    lab.destroy().exits(1).says("instance.kept would be deleted").says("--keep-protected");
    lab.write("stack.toml", GATEWAY);
    lab.run("apply stack.toml --yes --allow-data-loss").exits(1).says("is protected");
    assert!(lab.take_mutations().is_empty());

    let document = lab.run("destroy stack.toml --yes --keep-protected --format json").exits(0).json();
    let kept: Vec<_> = document["kept"].as_array().unwrap().iter().map(|kept| &kept["resource"]).collect();
    assert_eq!(kept, ["disk.kept-boot", "disk.kept-data", "instance.kept", "network.main", "subnet.main"]);
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 1, 0, 0, 2, 1]);
}

#[test]
fn a_delete_that_would_take_a_foreign_or_wanted_disk_along_is_refused() {
    let lab = Lab::applied(&format!("{GATEWAY}[disk.spare]\nsize_gib = 10"));
    let (instance, spare) = (lab.the("compute instance", "gateway"), lab.the("compute disk", "spare"));
    lab.yc(&format!("compute instance attach-disk --id {} --disk-id {} --auto-delete", id(&instance), id(&spare)));
    lab.write("stack.toml", format!("{}[disk.spare]\nsize_gib = 10", GATEWAY.split("[instance.").next().unwrap()));
    lab.apply().exits(1).says(&format!("would take along {}", id(&spare)));

    let foreign = lab.yc("compute disk create --name foreign --size 10");
    lab.yc(&format!("compute instance attach-disk --id {} --disk-name foreign --auto-delete", id(&instance)));
    lab.destroy().exits(1).says(&format!("would take along disk {}", id(&foreign)));
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_protected_disk_that_would_be_taken_along_refuses_the_whole_destroy() {
    let lab = Lab::applied(&format!("{GATEWAY}[disk.spare]\nsize_gib = 10\nprotect = true\n[network.other]"));
    let (instance, spare) = (lab.the("compute instance", "gateway"), lab.the("compute disk", "spare"));
    lab.yc(&format!("compute instance attach-disk --id {} --disk-id {} --auto-delete", id(&instance), id(&spare)));
    for flag in ["--dry-run", "--yes"] {
        lab.run(&format!("destroy stack.toml --keep-protected {flag}")).exits(1).says("would take along");
    }
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn an_address_that_was_made_dynamic_goes_with_its_instance_only_if_it_may() {
    let lab = Lab::applied(&GATEWAY.replace("[address.gateway]", "[address.gateway]\nprotect = true"));
    let address = lab.the("vpc address", "gateway");
    lab.tamper(|records| {
        let ours = records.iter_mut().filter(|record| record["body"]["id"] == address["id"]);
        ours.for_each(|record| record["body"]["reserved"] = json!(false));
    });
    let destroy = "destroy stack.toml --yes --keep-protected";
    lab.run(destroy).exits(1).says("would take along");
    // The same where the plan could not see it: addresses were not searched, or it happened afterwards.
    let refusal = format!("would take along address {}", id(&address));
    lab.run("destroy stack.toml --yes --services compute").exits(1).says(&refusal);
    lab.hook(&format!("*\"address list\"*) if ! marked; then mark; echo '[{address}]'; exit; fi;;"));
    lab.run(destroy).exits(1).says(&refusal);
    lab.hook("*\"address list\"*) rpc Unavailable down;;");
    lab.run("destroy stack.toml --yes --services compute").exits(1).says("nothing was sent");
    assert!(lab.take_mutations().is_empty());

    lab.unhook();
    lab.yc(&format!("vpc address update --id {} --labels {}", id(&address), our_labels("gateway")));
    lab.destroy().exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn our_own_disk_may_vanish_with_its_instance() {
    let lab = Lab::applied(&format!("{GATEWAY}[disk.spare]\nsize_gib = 10"));
    let (instance, spare) = (lab.the("compute instance", "gateway"), lab.the("compute disk", "spare"));
    lab.yc(&format!("compute instance attach-disk --id {} --disk-id {} --auto-delete", id(&instance), id(&spare)));
    lab.destroy().exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_foreign_user_is_named_and_the_rest_goes() {
    let lab = Lab::applied(GATEWAY);
    let network = lab.the("vpc network", "main");
    let foreign =
        lab.yc(&format!("vpc subnet create --name squatter --network-id {} --range 10.9.0.0/24", id(&network)));
    lab.destroy().exits(1).says(&format!("used by subnet {}", id(&foreign)));
    assert_eq!(KINDS.map(|kind| lab.all(kind).len()), [1, 1, 0, 0, 0, 0]);
}

#[test]
fn twins_all_go_and_later_formats_stay() {
    let lab = Lab::applied(&stack("[disk.main]\nsize_gib = 10"));
    lab.yc(&format!("compute disk create --labels {}", our_labels("main")));
    let later = lab.yc(&format!("compute disk create --labels {},earmark-format=2", our_labels("main")));
    lab.destroy().exits(1).says("from a later earmark");
    assert_eq!(lab.inventory(), [later]);
}

#[test]
fn other_owners_are_named() {
    let lab = Lab::applied(&stack("owner = \"ci\"\n[network.main]"));
    lab.destroy().exits(1).says("there are objects of: ci").says("--owner");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn an_empty_or_partial_name_never_means_all() {
    let lab = Lab::applied(GATEWAY);
    for flags in
        ["--project demo --stack ''", "--project demo", "--stack gateway", "--owner demo", "", "stack.toml --stack x"]
    {
        assert_eq!(lab.run(&format!("destroy --yes --format json {flags}")).exits(2).json()["format"], 1);
    }
    assert!(lab.take_calls().is_empty());
}

#[test]
fn a_branch_name_is_one_identity_in_files_and_flags() {
    let lab = Lab::applied(&GATEWAY.replace("name = \"gateway\"", "name = \"Feature/Оплата #12\""));
    lab.run("destroy --project demo --stack 'feature/Оплата #12' --yes --settle 0").exits(0).says("Nothing of");
    assert!(lab.take_mutations().is_empty());
    lab.run("destroy --project demo --stack 'Feature/Оплата #12' --yes").exits(0);
    assert!(lab.inventory().is_empty());
}

#[test]
fn what_lands_during_the_destroy_is_deleted_too() {
    let lab = Lab::applied(&stack("[network.main]"));
    lab.hook(&format!("*\"network delete\"*) unheard compute disk create --labels {};;", our_labels("late")));
    lab.destroy().exits(0).says("disk.late");
    assert!(lab.inventory().is_empty());
}

#[test]
fn a_later_round_does_not_hide_an_uncertain_delete() {
    let lab = Lab::applied(&stack("[disk.main]\nsize_gib = 10"));
    lab.hook(&format!(
        "*\"disk delete\"*) mark; unheard vpc network create --labels {}; rpc Unavailable down;;\n\
         *\"disk get\"*) if marked; then rpc Unavailable down; fi;;",
        our_labels("late")
    ));
    let outcomes = lab.run("destroy stack.toml --yes --settle 300ms --format json").exits(3).outcomes();
    assert_eq!([&outcomes["disk.main"], &outcomes["network.late"]], ["uncertain", "done"]);
}

#[test]
fn without_a_clean_last_listing_it_is_not_done() {
    for (listing, complaint) in [("rpc Unavailable down", "last look"), ("echo \"$STALE\"; exit", "is still listed")] {
        let mut lab = Lab::applied(&stack("[network.main]"));
        lab.set("STALE", &lab.yc("vpc network list").to_string());
        lab.hook(&format!("*delete*) mark;;\n*\"network list\"*) if marked; then {listing}; fi;;"));
        let ran = lab.run("destroy stack.toml --yes --settle 300ms --format json").exits(1).says(complaint);
        assert_eq!(ran.json()["outcome"], "failed");
    }
}
