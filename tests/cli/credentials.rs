//! Logins of the Yandex driver, and their renewal in the middle of a run.

use std::fs;

use crate::lab::{BASE, Lab, stack};
use crate::providers::with_provider;

const OLD: &str = "t1.old-secret-token";
const NEW: &str = "t1.new-secret-token";

/// The cloud takes only the token in the file `valid`, and quotes any other. `branches` come after that test.
fn guard(lab: &Lab, branches: &str) {
    lab.write("valid", OLD);
    let test =
        "[ \"$YC_IAM_TOKEN\" = \"$(/bin/cat \"$LAB/valid\")\" ] || rpc Unauthenticated \"expired: $YC_IAM_TOKEN\"";
    lab.write("hook", format!("{test}\ncase \"$*\" in\n{branches}\nesac\n"));
}

fn guarded(credentials: &str, branches: &str) -> Lab {
    let lab = with_provider(&stack(BASE), &format!("scopes = \"b1gone\"\ncredentials = {{ {credentials} }}"));
    lab.write("home/token", OLD);
    guard(&lab, branches);
    lab
}

const COMMAND: &str = "command = ['/bin/sh', '-c', 'echo >>runs; /bin/cat home/token']";

#[test]
fn a_profile_is_named_in_every_call_and_outranks_a_stray_token() {
    let mut lab = with_provider(&stack(BASE), "credentials = { profile = \"prod\" }");
    lab.set("YC_IAM_TOKEN", OLD);
    lab.hook("*) [ -z \"$YC_IAM_TOKEN\" ] || rpc PermissionDenied 'another account' ;;");
    lab.apply().exits(0);
    let calls = lab.take_calls();
    assert_eq!(calls[0], ["config", "get", "folder-id", "--profile", "prod"]);
    assert!(calls.iter().all(|call| call.ends_with(&["--profile".into(), "prod".into()])));
    lab.run("plan stack.toml --provider yandex").exits(1).says("another account");
}

#[test]
fn a_token_comes_tidied_from_a_variable_a_file_or_a_command_and_is_never_shown() {
    for credentials in ["env = 'CI_TOKEN'", "file = 'token'", COMMAND] {
        let mut lab = guarded(credentials, "");
        let untidy = format!("\u{feff} {OLD} \r\n\r\n");
        lab.set("CI_TOKEN", &untidy);
        lab.set("YC_IAM_TOKEN", "stray");
        lab.write("home/token", untidy);
        lab.run("apply stack.toml --yes -v").exits(0).says("$ yc vpc").never_says("secret-token");
        lab.run("discover images -v").exits(0).never_says("secret-token");
        assert!(!lab.take_calls().concat().concat().contains("secret-token"));
        let cached = fs::read_dir(lab.path("home/cache/images")).unwrap().next().unwrap().unwrap().path();
        assert!(!fs::read_to_string(cached).unwrap().contains("secret-token"));

        lab.write("valid", NEW);
        lab.run("plan stack.toml --format json").exits(1).says("gives a fresh IAM token").never_says("secret-token");
    }
}

#[test]
fn a_token_that_is_rotated_in_the_middle_of_a_run_is_picked_up() {
    let rotate = format!("*'network create'*) echo {NEW} >\"$LAB/valid\"; echo {NEW} >\"$LAB/home/token\" ;;");
    for credentials in ["file = 'token'", COMMAND] {
        let lab = guarded(credentials, &rotate);
        lab.apply().exits(0).never_says("expired");
        assert_eq!(lab.take_mutations(), ["network create", "subnet create"]);
        if credentials == COMMAND {
            assert_eq!(fs::read_to_string(lab.path("runs")).unwrap().len(), 2);
        }
    }
}

#[test]
fn a_refused_change_is_sent_again_once_the_new_token_has_been_stored() {
    let revoke = format!("mark; echo {NEW} >\"$LAB/valid\"; : >\"$LAB/home/token\"");
    let store = format!("(/bin/sleep 0.5; echo {NEW} >\"$LAB/home/token\") >/dev/null 2>&1 &");
    let branch = format!("*'subnet create'*) marked || {{ {revoke}; {store} rpc Unauthenticated expired; }} ;;");
    let lab = guarded("file = 'token'", &branch);
    lab.apply().exits(0);
    assert_eq!(lab.take_mutations(), ["network create", "subnet create", "subnet create"]);
    assert_eq!(lab.stored_as("subnet").len(), 1);
}

#[test]
fn a_change_that_was_accepted_before_the_token_expired_is_not_sent_again() {
    let rotate = format!("echo {NEW} >\"$LAB/valid\"; echo {NEW} >\"$LAB/home/token\"");
    let lost = "fail 'operation (id=op1) poll fail: rpc error: code = Unauthenticated desc = expired'";
    let lab = guarded("file = 'token'", &format!("*'network create'*) unheard \"$@\"; {rotate}; {lost} ;;"));
    lab.run("apply stack.toml --yes").exits(0);
    assert_eq!(lab.take_mutations(), ["network create", "subnet create"]);
}

#[test]
fn credentials_that_cannot_be_had_are_named_and_no_other_login_is_tried() {
    for (credentials, words) in [
        ("env = 'UNSET'", "the variable UNSET: it is not set"),
        ("file = 'absent'", "absent: No such file"),
        ("file = '/dev/zero'", "not a regular file"),
        ("file = 'large'", "larger than 1 MiB"),
        ("file = 'key.json'", "other than one bare IAM token"),
        ("command = ['absent']", "could not be started"),
        ("command = ['/bin/sh', '-c', ':']", "it is empty"),
        ("command = ['/bin/sh', '-c', 'echo hunter; echo hunter >&2; exit 3']", "it failed (exit status: 3)"),
        ("command = ['/usr/bin/yes', 'hunter']", "more than 1 MiB"),
        ("command = ['/bin/sleep', '60']", "no answer within 5s"),
    ] {
        let lab = guarded(credentials, "");
        lab.write("home/large", "x".repeat(2 << 20));
        lab.write("home/key.json", "{\"private_key\":\"hunter\"}");
        lab.run("plan stack.toml -v --timeout 1s").exits(1).says(words).says("help: ").never_says("hunter");
        assert!(lab.take_calls().is_empty());
    }
}
