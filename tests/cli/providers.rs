//! Working through a named provider: its scopes and services, `show`, `check` and `remove`.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, FOLDER, GATEWAY, Lab, stack};

/// With `work` as the chosen provider, which has these settings beside its driver.
pub fn with_provider(stack_file: &str, settings: &str) -> Lab {
    let mut lab = Lab::new(stack_file);
    configure(&lab, format!("[provider.work]\ndriver = \"yandex\"\n{settings}\n"));
    lab.set("EARMARK_PROVIDER", "work");
    lab
}

pub fn configure(lab: &Lab, file: impl AsRef<[u8]>) {
    std::fs::create_dir_all(lab.path("home")).unwrap();
    lab.write("home/providers.toml", file);
}

pub fn column(records: &Json, field: &str) -> Json {
    records.as_array().unwrap().iter().map(|record| record[field].clone()).collect()
}

#[test]
fn the_only_scope_is_used_and_no_other_is_taken() {
    let mut lab = with_provider(&stack(BASE), "scopes = [\"b1gone\"]");
    lab.set("YC_FOLDER_ID", "b1gambient");
    lab.apply().exits(0).says("scope b1gone of provider work");
    assert_eq!(lab.stored_as("network")[0]["folder_id"], "b1gone");
    lab.take_calls();
    lab.run("plan stack.toml --scope b1gtwo").exits(2).says("b1gtwo is not a scope of provider work");
    lab.write("stack.toml", stack(&format!("scope = \"b1gtwo\"\n{BASE}")));
    lab.run("destroy stack.toml --yes").exits(2).says("use b1gone, or add it");
    assert!(lab.take_calls().is_empty());
}

#[test]
fn one_of_several_scopes_is_never_guessed() {
    let mut lab = with_provider(&stack(BASE), "scopes = [\"b1gone\", \"b1gtwo\"]");
    lab.set("YC_FOLDER_ID", "b1gone");
    for command in ["apply stack.toml --yes", "list-owned", "reap --yes", "discover zones"] {
        lab.run(command).exits(2).says("several scopes").says("b1gone or b1gtwo");
    }
    assert!(lab.take_calls().is_empty());
    lab.run("apply stack.toml --yes --scope b1gtwo").exits(0);
    lab.write("stack.toml", stack(&format!("scope = \"b1gtwo\"\n{BASE}")));
    lab.run("plan stack.toml --check").exits(0);
}

#[test]
fn its_services_narrow_the_search_unless_the_flag_says_otherwise() {
    let lab = with_provider(GATEWAY, "services = [\"Network\"]");
    let searched = |flags| lab.run(&format!("list-owned --format json {flags}")).exits(0).json()["searched"].clone();
    assert_eq!(searched("")[0], "network");
    assert!(!searched("").as_array().unwrap().contains(&json!("disk")));
    assert_eq!(searched("--services dns"), json!(["dns_zone", "dns_record"]));
    lab.apply().exits(2).says("the `services` of provider work leave it out").never_says("--services");
}

#[test]
fn an_unknown_name_draws_the_likely_one() {
    with_provider(GATEWAY, "").run("plan stack.toml --provider wrok").exits(2).says("did you mean `work`?");
}

#[test]
fn show_has_the_capabilities_and_the_stacks_of_every_scope() {
    let lab = with_provider(&stack(BASE), "scopes = [\"b1gone\", \"b1gtwo\", \"b1gempty\"]");
    lab.run("apply stack.toml --yes --scope b1gone").exits(0);
    lab.write("stack.toml", stack("owner = \"ci\"\nttl = \"1h\"\n[network.main]\n"));
    lab.run("apply stack.toml --yes --scope b1gtwo").exits(0);
    lab.yc("vpc network create --name bystander --folder-id b1gempty");

    let shown = lab.run("provider show work --format json").exits(0).json();
    assert_eq!(column(&shown["stacks"], "scope"), json!(["b1gone", "b1gtwo"]));
    assert_eq!(column(&shown["stacks"], "owner"), json!(["demo", "ci"]));
    assert_eq!(column(&shown["stacks"], "objects"), json!([2, 1]));
    assert!(shown["stacks"][0]["expires_at"].is_null() && shown["stacks"][1]["expires_at"].is_string());
    assert!(column(&shown["capabilities"]["kinds"], "kind").as_array().unwrap().contains(&json!("instance")));
    lab.run("provider show work").exits(0).says("2 stacks in b1gone, b1gtwo, b1gempty.").says("load_balancer");

    lab.hook("*'subnet list'*b1gtwo*) rpc PermissionDenied no ;;");
    let partial =
        lab.run("provider show work --format json").exits(1).says("scope b1gtwo: could not list subnet").json();
    assert_eq!((&partial["complete"], &partial["stacks"]), (&json!(false), &shown["stacks"]));
    lab.take_calls();
    lab.run("provider show work --offline --format csv").exits(0).says("driver,yandex\n").says("kind,subnet\n");
    assert!(lab.take_calls().is_empty());
}

#[test]
fn check_tries_each_scope_and_service_and_changes_nothing() {
    let settings = "scopes = [\"b1gone\", \"b1gtwo\"]\nservices = [\"network\", \"compute\"]\n";
    let mut lab = with_provider("", &format!("{settings}region = \"ru-central1\"\nzone = \"ru-central1-d\""));
    lab.run("provider check work").exits(0).says("passed 10 checks");
    lab.hook("*'disk list'*b1gtwo*) rpc PermissionDenied no ;;");
    let failed = |lab: &Lab| {
        let mut checks = lab.run("provider check work --format json").exits(1).json()["checks"].take();
        checks.as_array_mut().unwrap().retain(|check| check["outcome"] == "failed");
        json!([column(&checks, "scope"), column(&checks, "check")])
    };
    assert_eq!(failed(&lab), json!([["b1gtwo"], ["compute"]]));
    lab.hook("*) rpc Unauthenticated 'The token is invalid' ;;");
    assert_eq!(failed(&lab), json!([["b1gone", "b1gtwo"], ["login", "login"]]));
    lab.unhook();
    lab.set("EARMARK_SIM_FOLDERS", "b1gtwo");
    lab.run("provider check work").exits(1).says("the folder b1gone does not exist");
    configure(&lab, "[provider.work]\ndriver = \"yandex\"\nscopes = \"b1gtwo\"\nzone = \"ru-central1-c\"");
    lab.run("provider check work").exits(1).says("the zone \"ru-central1-c\" is not available");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn remove_refuses_while_any_scope_holds_a_stack() {
    let mut lab = with_provider(&stack(BASE), "scopes = [\"b1gone\", \"b1gtwo\"]\nservices = [\"dns\"]");
    lab.run("apply stack.toml --yes --scope b1gtwo --services network").exits(0);
    lab.set("EARMARK_SERVICES", "dns");
    lab.run("provider remove work --scope b1gone").exits(1).says("1 stack: demo/gateway (owner demo) in b1gtwo");
    lab.run("destroy stack.toml --yes --scope b1gtwo --services network").exits(0);

    lab.hook("*'zone list'*b1gtwo*) rpc PermissionDenied no ;;");
    lab.run("provider remove work").exits(1).says("may still hold stacks").says("--force");
    // The provider does not claim to cover this service.
    lab.hook("*'disk list'*) rpc PermissionDenied no ;;");
    lab.run("provider remove work").exits(0).says("Removed provider work");
    lab.run("provider show work").exits(2).says("no provider \"work\"");
}

#[test]
fn a_forced_removal_asks_no_cloud_and_leaves_the_stack() {
    let lab = with_provider(&stack(BASE), "");
    lab.apply().exits(0);
    lab.run("provider remove work").exits(1).says(FOLDER);
    lab.take_calls();
    assert_eq!(lab.run("provider remove WORK --force --format json").exits(0).json()["outcome"], "done");
    assert!(lab.take_calls().is_empty());
    lab.run("plan stack.toml --provider yandex --check").exits(0);
    for command in ["provider remove sim", "provider remove sim --force"] {
        lab.run(command).exits(2).says("is built in");
    }
}

#[test]
fn import_refuses_a_cloud_that_it_does_not_know() {
    let lab = Lab::new("");
    for provider in ["openstack", "kubernetes"] {
        let line = format!("import --project a --stack b --network main --provider {provider}");
        lab.run(&line).exits(2).says("`import` knows only Yandex Cloud");
    }
}
