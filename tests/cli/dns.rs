//! Records, which carry no labels, in zones that others write to as well.

use serde_json::json;

use crate::lab::{Lab, id, stack};

const SHARED: &str = "[dns_zone.main]\nexisting = { name = 'shared' }\n";
const OWN: &str = "[dns_zone.main]\nname = 'own'\ndomain = 'Example.com'\npublic = true\n";
const WWW: &str = "[dns_record.www]\ndns_zone = 'main'\nname = 'www'\nvalues = ['203.0.113.1']\n";

fn shared(resources: &str) -> Lab {
    let lab = Lab::new(&stack(&format!("{SHARED}{resources}")));
    lab.yc("dns zone create --name shared --zone example.com. --public-visibility");
    lab.yc("dns zone add-records shared --record 'www TXT theirs' --record 'mail A 203.0.113.9'");
    lab
}

fn values(lab: &Lab, name: &str, kind: &str) -> Vec<String> {
    let records = lab.stored_as("record").into_iter().filter(|it| it["name"] == name && it["type"] == kind);
    records.map(|it| it["data"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_type_reads_back_unchanged_and_leaves_a_shared_zone_as_it_was() {
    let long = "k".repeat(600);
    let records = [
        ("WWW.example.com", "a", "203.0.113.1", "www.example.com.", "203.0.113.1"),
        ("*.apps", "AAAA", "2001:DB8::1", "*.apps.example.com.", "2001:db8:0:0:0:0:0:1"),
        ("alias.example.com.", "CNAME", "Other.example", "alias.example.com.", "other.example."),
        ("@", "MX", "10  mail.example.com", "example.com.", "10 mail.example.com."),
        ("@", "CAA", "0 issue ca.example", "example.com.", "0 issue \"ca.example\""),
        ("_sip._tcp", "SRV", "1 2 5060 sip.example.", "_sip._tcp.example.com.", "1 2 5060 sip.example."),
        ("@", "TXT", "\"v=spf1; a,b -all\"", "example.com.", "\"v=spf1; a,b -all\""),
        ("key", "TXT", &long, "key.example.com.", &format!("\"{0}\" \"{0}\" \"{1}\"", &long[..255], &long[..90])),
    ];
    let tables = records.iter().enumerate().map(|(at, (name, kind, value, ..))| {
        format!("[dns_record.r{at}]\ndns_zone = 'main'\nname = '{name}'\ntype = '{kind}'\nvalue = '{value}'\n")
    });
    let lab = shared(&tables.collect::<String>());
    let before = lab.stored();
    lab.apply().exits(0);
    assert_eq!(lab.take_mutations(), ["zone add-records"; 8], "a record and its companion travel in one call");
    for (_, kind, _, name, stored) in records {
        assert_eq!(values(&lab, name, &kind.to_ascii_uppercase()), [stored]);
    }
    assert!(lab.planned("").is_empty());
    lab.elsewhere().destroy().exits(0).says("8 objects deleted");
    lab.destroy().exits(0);
    assert_eq!(lab.stored(), before);
}

/// Companions are stored in the cloud, so this one must be understood for good.
#[test]
fn the_format_of_a_companion_is_pinned() {
    let lab = shared(WWW);
    let before = lab.stored();
    let mark = "earmark-format=1 earmark-operation=0123456789abcdef0123456789abcdef earmark-owner=demo earmark-project=demo \
        earmark-resource=www earmark-stack=gateway managed-by=earmark earmark-created=1790000000 earmark-values=a1ceb3dc";
    lab.yc(&format!(
        "dns zone add-records shared --record 'www 300 A 203.0.113.1' --record '_earmark-a.www TXT {mark}'"
    ));
    assert!(lab.planned("").is_empty());
    let listed = &lab.run("list-owned --kind dns_record --format json").exits(0).json()["resources"][0];
    assert_eq!(json!([listed["name"], listed["created_at"]]), json!(["www.example.com.", "2026-09-21T14:13:20Z"]));
    lab.destroy().exits(0);
    assert_eq!(lab.stored(), before);
}

#[test]
fn anothers_record_is_never_joined() {
    for theirs in ["www A 203.0.113.1", "www A 203.0.113.2", "www CNAME other.example.", "_earmark-a.www TXT hello"] {
        let lab = shared(WWW);
        lab.yc("dns zone delete-records shared --record 'www TXT theirs'");
        lab.yc(&format!("dns zone add-records shared --record '{theirs}'"));
        lab.apply().exits(1).says("record has the name");
        lab.destroy().exits(0);
        assert!(lab.take_mutations().is_empty(), "{theirs}");
    }
    let lab = shared(WWW);
    lab.apply().exits(0);
    let applied = lab.stored();
    lab.write("stack.toml", stack(&format!("{SHARED}{WWW}")).replace("gateway", "other"));
    lab.apply().exits(1).says("record has the name");
    lab.run("destroy stack.toml --yes --settle 0").exits(0);
    assert_eq!(lab.stored(), applied);
}

#[test]
fn one_that_appears_after_the_plan_is_not_joined_either() {
    let lab = shared(WWW);
    lab.hook(r#"*"zone get"*) unheard dns zone add-records shared --record "www A 203.0.113.2";;"#);
    lab.apply().exits(1).says("already has the A record www.example.com.");
    assert_eq!((lab.take_mutations(), values(&lab, "www.example.com.", "A")), (vec![], vec!["203.0.113.2".to_owned()]));
}

#[test]
fn destroy_takes_only_the_values_that_it_wrote() {
    for verb in ["add-records", "replace-records"] {
        let lab = shared(WWW);
        lab.apply().exits(0);
        lab.yc(&format!("dns zone {verb} shared --record 'www 300 A 203.0.113.2'"));
        lab.run("plan stack.toml").exits(1).says("another A record has the name www.example.com.");
        lab.destroy().exits(0);
        assert_eq!(values(&lab, "www.example.com.", "A"), ["203.0.113.2"]);
        assert!(values(&lab, "_earmark-a.www.example.com.", "TXT").is_empty());
    }
}

#[test]
fn a_record_that_was_deleted_by_hand_is_made_again() {
    let lab = shared(&format!("{WWW}protect = true"));
    lab.apply().exits(0);
    lab.yc("dns zone delete-records shared --record 'www 300 A 203.0.113.1'");
    lab.apply().exits(0);
    assert_eq!(values(&lab, "www.example.com.", "A"), ["203.0.113.1"]);
    assert_eq!(values(&lab, "_earmark-a.www.example.com.", "TXT").len(), 1);
}

#[test]
fn twins_share_their_values_until_the_last_one_goes() {
    let mut lab = shared(WWW);
    let before = lab.stored();
    lab.apply().exits(0);
    let mark = values(&lab, "_earmark-a.www.example.com.", "TXT").remove(0);
    for run in ["a", "b"] {
        let twin = mark.replace("earmark-operation=", &format!("earmark-operation={run}"));
        lab.yc(&format!("dns zone add-records shared --record '_earmark-a.www 300 TXT {twin}'"));
    }
    let other = lab.elsewhere();
    other.write("stack.toml", stack(&format!("{SHARED}{WWW}")));
    other.apply().exits(0).says("an unused twin");
    assert_eq!(other.stored().len(), before.len() + 2);
    lab.faults("slow=0.5:change:all");
    lab.destroy().exits(0);
    lab.wait_for_calm();
    assert_eq!(lab.stored(), before);
}

#[test]
fn another_runs_record_does_not_settle_a_request_that_may_still_land() {
    let lab = shared(WWW);
    lab.hook(&format!(
        "*add-records*) cloud dns zone add-records shared --record 'www 300 A 203.0.113.1' \
         --record '_earmark-a.www 300 TXT {}' >/dev/null; rpc Unavailable down ;;",
        mark_of_another_run()
    ));
    lab.apply().exits(3).says("create of dns_record.www is uncertain");
    lab.unhook();
    lab.apply().exits(0).says("No changes");
}

#[test]
fn a_create_that_may_still_land_is_not_sent_again() {
    let lab = shared(WWW);
    lab.hook("*add-records*) marked || { mark; rpc Unavailable down; };;");
    lab.apply().exits(3);
    assert_eq!(lab.take_mutations(), ["zone add-records"]);
}

fn mark_of_another_run() -> String {
    let lab = shared(WWW);
    lab.apply().exits(0);
    values(&lab, "_earmark-a.www.example.com.", "TXT").remove(0)
}

#[test]
fn two_spellings_of_one_name_are_refused_once_the_zone_is_known() {
    let lab = shared(&format!("{WWW}{}", WWW.replace(".www]", ".again]").replace("'www'", "'www.example.com'")));
    lab.apply().exits(1).says("dns_record.www is in its way");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_value_that_is_merged_in_at_the_last_moment_fails_the_step_and_stays() {
    let lab = shared(WWW);
    lab.hook(r#"*add-records*) unheard dns zone add-records shared --record "www 300 A 203.0.113.2";;"#);
    lab.apply().exits(1).says("differs in joined_by_another");
    lab.destroy().exits(0);
    assert_eq!(values(&lab, "www.example.com.", "A"), ["203.0.113.2"]);
}

#[test]
fn our_zone_stays_while_it_holds_a_foreign_record() {
    let lab = Lab::applied(&stack(&format!("{OWN}{WWW}")));
    lab.yc("dns zone add-records own --record 'theirs A 203.0.113.9' --record 'www A 203.0.113.9'");
    let preview = lab.run("destroy stack.toml --dry-run").says("it would take along dns_record");
    preview.says("theirs.example.com./A\n").says("www.example.com./A\n");
    lab.destroy().exits(1).says("theirs.example.com.");
    assert_eq!((lab.take_mutations(), lab.all("dns zone").len()), (vec!["zone delete-records".to_owned()], 1));
    lab.yc("dns zone delete-records own --record 'theirs A 203.0.113.9' --record 'www A 203.0.113.9'");

    // It comes between the plan and the step.
    lab.hook(r#"*"zone get"*) unheard dns zone add-records own --record "late A 203.0.113.9";;"#);
    lab.destroy().exits(1).says("late.example.com.");
    assert_eq!(values(&lab, "late.example.com.", "A").len(), 1);
}

#[test]
fn a_crowded_or_unreadable_zone_is_read_whole_or_called_incomplete() {
    let mut lab = shared(WWW);
    let zone = lab.all("dns zone").remove(0);
    let record = |at| json!({ "id": format!("r{at}"), "dns_zone_id": id(&zone), "name": format!("0-{at}.example.com."), "type": "A", "ttl": "1", "data": "10.0.0.1" });
    lab.tamper(|records| records.extend((0..1100).map(|at| json!({ "kind": "record", "body": record(at) }))));
    let before = lab.stored();
    lab.apply().exits(0);
    assert!(lab.take_calls().concat().contains(&"--page-token".to_owned()));
    for fault in ["denied", "truncate"] {
        lab.faults(&format!("{fault}:zone-list-records:all"));
        lab.destroy().exits(1).says("could not list dns_record");
    }
    lab.faults("");
    lab.set("EARMARK_SIM_READINGS", "other-wrapping");
    lab.destroy().exits(0);
    assert_eq!(lab.stored(), before);
}

#[test]
fn a_zone_that_the_cloud_keeps_for_a_network_is_neither_read_nor_written() {
    let name = "auto-enp1-internal_";
    let lab = shared(WWW);
    lab.alter("zone", |zone| zone["name"] = json!(name));
    lab.write("stack.toml", stack(&format!("{SHARED}{WWW}").replace("shared", name)));
    lab.apply().exits(1).says("the cloud keeps that zone");
    assert!(lab.take_verbs().iter().all(|verb| !verb.contains("records")));
}
