//! `access`, held to the bindings that the simulated cloud stores.

use serde_json::{Value as Json, json};

use crate::lab::{FOLDER, Lab, id, stack};

const CLOUD: &str = "b1gsimulatedcloud001";

fn grant(lab: &Lab, level: &str, role: &str, subject: &str) {
    let id = if level == "cloud" { CLOUD } else { FOLDER };
    lab.yc(&format!("resource-manager {level} add-access-binding {id} --role {role} --subject '{subject}'"));
}

fn with_roles() -> Lab {
    let lab = Lab::applied(&stack("[service_account.robot]\nroles = ['editor']\n"));
    grant(&lab, "folder", "viewer", "userAccount:ann");
    grant(&lab, "cloud", "admin", "federatedUser:bob");
    lab
}

fn of<'a>(report: &'a Json, subject: &str) -> &'a Json {
    report["grants"].as_array().unwrap().iter().find(|it| it["subject"] == subject).unwrap()
}

#[test]
fn every_binding_of_the_folder_and_its_cloud_is_shown_with_whose_account_holds_it() {
    let mut lab = with_roles();
    let (robot, visitor) =
        (lab.the("iam service-account", "robot"), lab.yc("iam service-account create visitor --folder-id other"));
    let former = lab.yc("iam service-account create former");
    [&visitor, &former].iter().for_each(|it| grant(&lab, "folder", "viewer", &format!("serviceAccount:{}", id(it))));
    lab.yc("iam service-account delete former");
    lab.yc("resource-manager folder add-access-binding other --role admin --user-account-id elsewhere");

    let report = lab.run("access --format json").exits(0).never_says("warning").json();
    assert_eq!((&report["complete"], report["grants"].as_array().unwrap().len()), (&json!(true), 5));
    assert_eq!(
        *of(&report, id(&robot)),
        json!({
            "provider": "yandex", "scope": FOLDER, "type": "service_account", "name": robot["name"], "subject": robot["id"],
            "role": "editor", "granted_on": format!("folder/{FOLDER}"), "through": null, "subject_scope": FOLDER,
            "project": "demo", "stack": "gateway", "owner": "demo", "resource": "service_account.robot",
        })
    );
    let visitor = of(&report, id(&visitor));
    assert_eq!(json!([visitor["name"], visitor["subject_scope"], visitor["stack"]]), json!(["visitor", "other", null]));
    assert_eq!(of(&report, id(&former))["name"], Json::Null);
    assert_eq!(of(&report, "bob")["granted_on"], format!("cloud/{CLOUD}"));
    assert_eq!(lab.take_mutations(), [""; 0]);

    lab.set("EARMARK_SIM_READINGS", "other-wrapping,reversed-lists");
    assert_eq!(lab.run("access --format json").exits(0).json(), report);
    lab.run("access").exits(0).says("5 grants on scope").says("roles on the organization");
}

#[test]
fn the_public_comes_first_and_the_clouds_text_stays_text() {
    let lab = with_roles();
    grant(&lab, "folder", "viewer", "system:allUsers");
    grant(&lab, "cloud", "auditor", "system:allAuthenticatedUsers");
    grant(&lab, "folder", "viewer", "system:group:organization:o1:users");
    grant(&lab, "folder", "viewer", "martian:=cmd\u{1b}[2J");
    let ran = lab.run("access").exits(0).says("is PUBLIC: allUsers").says("is PUBLIC: allAuthenticatedUsers");
    let types: Vec<_> = ran.stdout.lines().skip(1).take(7).map(|row| row.split(' ').next().unwrap()).collect();
    assert_eq!(types, ["public", "public", "group", "user", "user", "service_account", "unknown"]);
    lab.run("access --color always").never_says("\u{1b}[2J");
    lab.run("access --format csv").exits(0).says(",'=cmd").never_says("\u{1b}");
}

#[test]
fn what_could_not_be_read_is_named_with_the_right_that_it_takes() {
    let mut lab = with_roles();
    lab.faults("denied:cloud:all,lose-reply:folder-list-access-bindings");
    let ran = lab.run("access --format json").exits(1).says("inherited from the cloud").says("`auditor`, on the cloud");
    assert_eq!((&ran.json()["complete"], &of(&ran.json(), "ann")["role"]), (&json!(false), &json!("viewer")));
    ran.never_says("bob").never_says("own roles");
    lab.faults("denied:folder-list-access-bindings:all");
    lab.run("access").exits(1).says("the folder's own roles").says("bob").says("there may be more");

    // Every role is still shown, and only a name is missing.
    lab.faults("denied:iam:all");
    let report = lab.run("access --format json").exits(0).says("could not read the name and the stack of").json();
    assert_eq!(report["unnamed"], json!([lab.the("iam service-account", "robot")["id"]]));
    lab.take_calls();
    lab.run("access --services network").exits(0).says("search the service `identity` too");
    assert!(lab.take_verbs().iter().all(|verb| !verb.starts_with("service-account")));
}
