//! A service account's roles, in a list that others share.

use crate::lab::{BASE, FOLDER, Lab, MACHINE, id, stack};

const ACCOUNT: &str = "[variables]\nroles = ['editor']\n[service_account.robot]\nroles = '{{ var.roles }}'\n";

fn with_strangers(more: &str) -> Lab {
    let lab = Lab::new(&stack(&format!("{ACCOUNT}{more}")));
    let other = lab.yc("iam service-account create other");
    grant(&lab, "editor", &format!("--service-account-id {}", id(&other)));
    grant(&lab, "editor", "--user-account-id person");
    lab
}

fn grant(lab: &Lab, role: &str, subject: &str) {
    lab.yc(&format!("resource-manager folder add-access-binding {FOLDER} --role {role} {subject}"));
}

fn roles(lab: &Lab) -> Vec<String> {
    let account = lab.the("iam service-account", "robot");
    let held = lab.stored_as("access-binding").into_iter().filter(|it| it["subject"]["id"] == account["id"]);
    held.map(|it| it["role_id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn roles_come_and_go_one_at_a_time_and_no_one_elses_moves() {
    let lab = with_strangers("");
    let before = lab.stored();
    lab.apply().exits(0);
    lab.take_calls();
    lab.run("apply stack.toml --yes --var roles=editor,iam.serviceAccounts.user").exits(0);
    assert_eq!(lab.take_mutations(), ["folder add-access-binding"]);
    assert_eq!(roles(&lab), ["editor", "iam.serviceAccounts.user"]);
    grant(&lab, "admin", &format!("--service-account-id {}", id(&lab.the("iam service-account", "robot"))));
    lab.apply().exits(0);
    assert_eq!(
        (lab.take_mutations(), roles(&lab)),
        (vec!["folder remove-access-binding".to_owned(); 2], vec!["editor".to_owned()])
    );
    lab.destroy().exits(0);
    assert_eq!(
        (lab.take_mutations().join(", "), lab.stored()),
        ("folder remove-access-binding, service-account delete".to_owned(), before)
    );
}

#[test]
fn a_rollback_takes_back_the_role_that_it_gave_an_older_account() {
    let lab = with_strangers("");
    lab.apply().exits(0);
    let applied = lab.stored();
    lab.run("apply stack.toml --yes --rollback --var roles=editor,viewer,nonsense")
        .exits(1)
        .says("Role 'nonsense' not found");
    assert!(lab.take_mutations().contains(&"folder remove-access-binding".to_owned()));
    assert_eq!(lab.stored(), applied);
}

#[test]
fn a_protected_account_keeps_its_roles_until_the_file_changes_them() {
    let lab = with_strangers("protect = true");
    lab.apply().exits(0);
    lab.run("destroy stack.toml --yes --keep-protected --settle 0").exits(0);
    assert_eq!(roles(&lab), ["editor"]);
    lab.run("apply stack.toml --yes --var roles=viewer").exits(0);
    assert_eq!(roles(&lab), ["viewer"]);
}

#[test]
fn an_account_that_changed_hands_keeps_its_roles() {
    let lab = with_strangers("");
    lab.apply().exits(0);
    let account = id(&lab.the("iam service-account", "robot")).to_owned();
    lab.hook(&format!("*\"list-access-bindings\"*) unheard iam service-account add-labels --id {account} --labels earmark-owner=heir;;"));
    lab.destroy();
    assert_eq!(roles(&lab), ["editor"]);
}

#[test]
fn an_account_that_is_kept_for_its_instance_keeps_its_roles() {
    let lab = with_strangers(&format!("{BASE}[instance.main]\n{MACHINE}service_account = 'robot'\nprotect = true"));
    lab.apply().exits(0);
    lab.run("destroy stack.toml --yes --keep-protected --settle 0").exits(0);
    assert_eq!(roles(&lab), ["editor"]);
}

#[test]
fn a_login_that_could_not_delete_an_account_hears_so_before_it_makes_one() {
    let mut lab = Lab::new(&stack("[service_account.robot]"));
    lab.faults("denied:resource-manager:all");
    lab.run("plan stack.toml").exits(0).says("warning: could not list role_binding");
    lab.run("run stack.toml --yes -- /bin/true").exits(1);
    assert!(lab.stored().is_empty());
}
