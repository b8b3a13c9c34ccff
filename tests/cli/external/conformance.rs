//! The suite passes sound drivers, and each of its checks catches the defect that it is there for.

use serde_json::{Value as Json, json};

use super::acme::{Acme, Cloud, SAMPLE, print, refusal};
use crate::lab::{GATEWAY, Lab, Ran};

fn checks(ran: &Ran, outcome: &str) -> Vec<String> {
    let all = ran.json()["checks"].as_array().unwrap().clone();
    all.iter().filter(|it| it["outcome"] == outcome).map(|it| it["check"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_yandex_driver_passes_on_the_simulator_and_leaves_it_as_it_was() {
    let lab = Lab::applied(GATEWAY);
    let before = lab.stored();
    lab.run("driver test yandex").exits(2).says("--yes");
    assert_eq!(lab.take_mutations(), [""; 0]);
    let ran = lab.run("driver test yandex --yes --format json").exits(0);
    assert_eq!(checks(&ran, "skipped"), [""; 0]);
    assert!(lab.take_mutations().contains(&"instance create".to_owned()));
    assert_eq!(lab.stored(), before);
}

#[test]
fn a_sound_external_driver_passes_beside_a_stack_with_the_samples_own_name() {
    let acme = Acme::applied(SAMPLE);
    let before = acme.cloud().objects.clone();
    let ran = acme.lab.run("driver test hall --yes --format json --provider sim").exits(0);
    assert_eq!((checks(&ran, "skipped"), &ran.json()["untested_kinds"]), (Vec::new(), &json!([])));
    let cloud = acme.cloud();
    assert_eq!(cloud.objects, before);
    let labels: Vec<_> = cloud.requests.iter().filter(|it| it["call"] == "create").map(|it| &it["labels"]).collect();
    assert!(labels.iter().all(|it| it["earmark-project"] == "earmark-test" && it["earmark-expires"].is_string()));
}

#[test]
fn a_sample_that_tests_nothing_or_could_not_be_removed_is_refused() {
    let acme = Acme::new("");
    for (resources, message) in [("", "no resource"), ("[pool.main]\nprotect = true", "protect"), ("[pol.main]", "pol")]
    {
        acme.lab.write("stack.toml", format!("[stack]\nproject = 'demo'\nname = 'acme'\n{resources}\n"));
        acme.lab.run("driver test hall --yes --sample stack.toml").exits(2).says(message);
    }
    assert_eq!(acme.cloud().take_mutations(), [""; 0]);
}

/// Gives how many objects are left, of which one was there before.
fn fails(check: &str, mut defect: impl FnMut(&mut Cloud, &Json) -> Option<Json> + Send + 'static) -> (usize, Ran) {
    let acme = Acme::new("");
    acme.cloud().create(&json!({ "kind": "pool", "name": "theirs", "labels": {}, "fields": {} }));
    acme.misbehave(move |cloud, request| defect(cloud, request).map(print));
    let ran = acme.lab.run("driver test hall --yes --format json --settle 1s --timeout 3s");
    assert!(matches!(ran.code, Some(1 | 3)), "{}", ran.transcript());
    assert_eq!(checks(&ran, "failed")[0], check, "{}", ran.transcript());
    (acme.cloud().objects.len(), ran)
}

#[test]
fn a_capability_that_is_claimed_and_lacking_fails() {
    for (check, call) in [("discovery", "discover"), ("console", "console")] {
        assert_eq!(fails(check, move |_, it| (it["call"] == call).then(|| refusal("invalid", "no such call"))).0, 1);
    }
}

#[test]
fn a_create_that_is_refused_fails_and_the_rest_is_cleaned_up() {
    let defect =
        |_: &mut _, it: &Json| (it["call"] == "create" && it["kind"] == "instance").then(|| refusal("quota", "full"));
    assert_eq!(fails("create", defect).0, 1);
}

#[test]
fn listings_that_cut_a_label_short_fail() {
    let defect = |cloud: &mut Cloud, request: &Json| {
        let mut reply = cloud.serve(request);
        for object in reply.get_mut("objects").and_then(Json::as_array_mut).into_iter().flatten() {
            object["labels"].as_object_mut().unwrap().remove("earmark-expires");
        }
        Some(reply)
    };
    assert_eq!(fails("labels", defect).0, 1);
}

#[test]
fn listings_that_differ_from_reads_fail() {
    for (key, value) in [("name", json!("other")), ("fields", json!({ "size": 1, "options": null }))] {
        let defect = move |cloud: &mut Cloud, request: &Json| {
            let mut reply = (request["call"] == "list" && request["kind"] == "pool").then(|| cloud.serve(request))?;
            reply["objects"].as_array_mut().unwrap().iter_mut().for_each(|pool| pool[key] = value.clone());
            Some(reply)
        };
        assert_eq!(fails("read", defect).0, 1);
    }
}

#[test]
fn a_field_that_drifts_by_itself_or_is_never_told_fails() {
    for (check, call, size) in [("fields", "attach", json!(0)), ("update", "console", Json::Null)] {
        let defect = move |cloud: &mut Cloud, request: &Json| {
            let ours = cloud.objects.iter_mut().filter(|it| it["kind"] == "pool" && it["name"] != "theirs");
            ours.filter(|_| request["call"] == call).for_each(|pool| pool["fields"]["size"] = size.clone());
            None
        };
        assert_eq!(fails(check, defect).0, 1);
    }
}

#[test]
fn an_update_that_loses_or_only_adds_labels_fails() {
    let loses = |cloud: &mut Cloud, request: &Json| {
        let mut request = (request["changed"] == json!(["size"])).then(|| request.clone())?;
        request["labels"].as_object_mut().unwrap().remove("another-tool");
        Some(cloud.serve(&request))
    };
    assert_eq!(fails("update", loses).0, 1);
    for (check, is_adding) in [("relabel", true), ("unlabel", false)] {
        let ignores = move |_: &mut _, it: &Json| {
            (it["changed"] == json!(["labels"]) && it["labels"]["another-tool"].is_string() == is_adding)
                .then(|| json!({ "done": true }))
        };
        assert_eq!(fails(check, ignores).0, 1);
    }
}

#[test]
fn a_false_claim_of_unique_names_fails_and_its_twin_is_removed() {
    let defect = |cloud: &mut Cloud, it: &Json| (it["call"] == "create").then(|| json!({ "object": cloud.create(it) }));
    assert_eq!(fails("unique names", defect).0, 1);
    let hides_it = move |cloud: &mut Cloud, it: &Json| defect(cloud, it).map(|_| json!({}));
    assert_eq!(fails("unique names", hides_it).0, 1);
}

#[test]
fn a_delete_that_does_nothing_fails_and_what_is_left_is_named() {
    let (left, ran) = fails("destroy", |_, it| (it["call"] == "release").then(|| json!({ "done": true })));
    assert_eq!((left, checks(&ran, "failed")), (3, vec!["destroy".to_owned(), "clean up".to_owned()]));
    ran.says("earmark destroy --project earmark-test");
}

#[test]
fn a_delete_that_takes_too_much_fails() {
    for (check, is_victim) in [
        (
            "neighbour",
            (|it| it["labels"]["earmark-owner"] == "second" && it["kind"] == "instance") as fn(&Json) -> bool,
        ),
        ("bystanders", |it| it["name"] == "theirs"),
    ] {
        fails(check, move |cloud, request| {
            cloud.objects.retain(|object| request["call"] != "delete" || !is_victim(object));
            None
        });
    }
}

#[test]
fn a_second_create_without_an_answer_proves_no_unique_names() {
    let defect = |cloud: &mut Cloud, request: &Json| {
        let reply = cloud.serve(request);
        Some(if reply["refused"]["code"] == "already_exists" { json!({}) } else { reply })
    };
    assert_eq!(fails("unique names", defect).0, 1);
}

#[test]
fn a_create_that_may_yet_land_leaves_the_clean_up_uncertain() {
    let (_, ran) = fails("create", |_, it| (it["call"] == "create" && it["kind"] == "instance").then(|| json!({})));
    assert_eq!(checks(&ran, "failed"), ["create", "clean up"]);
    ran.exits(3).says("may yet land");
}
