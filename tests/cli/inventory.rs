//! `list-owned` across scopes and providers: references, totals, costs and metrics.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, FOLDER, GATEWAY, Lab, MACHINE, id, our_labels, stack};
use crate::providers::{column, configure, with_provider};

/// 2 cores at 0.52, 2 GiB at 0.33, 20 GiB of SSD at 0.0199 and an address at 0.26352, for 720 hours.
const GATEWAY_A_MONTH: f64 = 1700.2944;

fn listed(lab: &Lab, flags: &str) -> Json {
    lab.run(&format!("list-owned --format json {flags}")).exits(0).json()
}

fn row<'a>(listing: &'a Json, resource: &str) -> &'a Json {
    listing["resources"].as_array().unwrap().iter().find(|row| row["resource"] == resource).unwrap()
}

/// A network of the gateway's stack in each.
fn with_scopes(scopes: &[&str]) -> Lab {
    let lab = with_provider("", &format!("scopes = {scopes:?}"));
    for scope in scopes {
        lab.yc(&format!("vpc network create --folder-id {scope} --labels {}", our_labels("main")));
    }
    lab
}

#[test]
fn a_reference_survives_replacement() {
    let lab = Lab::applied(GATEWAY);
    let before = listed(&lab, "");
    lab.run("apply stack.toml --yes --replace instance.gateway").exits(0);
    let after = listed(&lab, "");
    let [before, after] = [&before, &after].map(|listing| row(listing, "instance.gateway"));
    assert_eq!(before["reference"], format!("yandex/{FOLDER}/demo/gateway/demo/instance.gateway"));
    assert_eq!(
        (&after["reference"], &after["id"]),
        (&before["reference"], &lab.the("compute instance", "gateway")["id"])
    );
    assert_ne!(after["id"], before["id"]);
}

#[test]
fn all_scopes_are_listed_side_by_side_within_the_limit_of_reads() {
    let lab = with_scopes(&["b1gone", "b1gtwo", "b1gthree"]);
    lab.hook("*\"network list\"*) await 3 'network.list';;");
    lab.take_calls();
    assert_eq!(column(&listed(&lab, "--all-scopes")["resources"], "scope"), json!(["b1gone", "b1gtwo", "b1gthree"]));
    lab.hook("*\" list \"*) count_beside 0.05;;");
    listed(&lab, "--all-scopes --parallelism 2");
    assert!(lab.most_at_once() <= 4);
    lab.run("list-owned --all-scopes --scope b1gone").exits(2);
}

#[test]
fn a_provider_that_lists_no_scopes_has_those_of_its_cloud() {
    let lab = with_scopes(&["b1gone", "b1gtwo"]);
    let listing = listed(&lab, "--all-scopes --provider yandex");
    assert_eq!(column(&listing["scopes"], "scope"), json!(["b1gone", FOLDER, "b1gtwo"]));
    assert_eq!(column(&listing["resources"], "scope"), json!(["b1gone", "b1gtwo"]));

    lab.hook("*\"folder list\"*) rpc PermissionDenied 'Permission denied';;");
    let ran =
        lab.run("list-owned --all-scopes --provider yandex --format json").exits(1).says("could not list its scopes");
    assert_eq!(
        (&ran.json()["complete"], column(&ran.json()["scopes"], "scope")),
        (&json!(false), json!([FOLDER, null]))
    );
}

#[test]
fn what_could_not_be_read_is_named_and_the_rest_is_listed() {
    let lab = with_scopes(&["b1gone", "b1gtwo", "b1gthree"]);
    lab.hook("*\"disk list\"*b1gone*|*b1gtwo*) rpc PermissionDenied 'Permission denied';;");
    let ran = lab.run("list-owned --all-scopes --format json").exits(1);
    let listing =
        ran.says("scope b1gone of provider work: could not list disk").says("scope b1gtwo of provider work").json();
    assert_eq!(
        (&listing["complete"], column(&listing["scopes"], "complete")),
        (&json!(false), json!([false, false, true]))
    );
    assert_eq!(listing["scopes"][0]["unread"], json!(["disk"]));
    assert_eq!(column(&listing["resources"], "scope"), json!(["b1gone", "b1gthree"]));
    for flags in ["", "--by project", "--unowned", "--changes", "--format csv"] {
        lab.run(&format!("list-owned --all-scopes {flags}")).exits(1).says("scope b1gtwo of provider work");
    }
    let metrics =
        lab.run("list-owned --all-scopes --format prometheus").exits(1).says("\nearmark_listing_complete 0\n");
    metrics.says("earmark_scope_complete{provider=\"work\",scope=\"b1gthree\"} 1\n");
}

#[test]
fn all_providers_are_those_of_the_file_and_count_nothing_twice() {
    let mut lab = with_scopes(&["b1gone", "b1gtwo"]);
    lab.set("EARMARK_PROVIDER", "");
    let entry = |name: &str, scopes: &str| format!("[provider.{name}]\ndriver = \"yandex\"\nscopes = {scopes}\n");
    let cluster = "[provider.cluster]\ndriver = \"kubernetes\"\n";
    configure(&lab, [&entry("first", "['b1gone']"), cluster, &entry("both", "['b1gone', 'b1gtwo']")].concat());
    let listing = listed(&lab, "--all-providers");
    assert_eq!(column(&listing["resources"], "provider"), json!(["first", "both"]));
    assert_eq!(column(&listing["resources"], "scope"), json!(["b1gone", "b1gtwo"]));

    configure(
        &lab,
        entry("broken", "['b1gone']") + "credentials = { env = \"UNSET\" }\n" + &entry("sound", "['b1gtwo']"),
    );
    let ran = lab.run("list-owned --all-providers --format json").exits(1).says("scope b1gone of provider broken");
    assert_eq!(column(&ran.json()["resources"], "provider"), json!(["sound"]));
    configure(&lab, cluster);
    lab.run("list-owned --all-providers").exits(2).says("no provider that can hold a stack");
}

#[test]
fn totals_by_stack_project_and_owner() {
    let lab = Lab::applied(GATEWAY);
    for (name, labels) in [("a", "earmark-stack=other"), ("b", "earmark-project=shop,earmark-owner=ci")] {
        lab.yc(&format!("compute disk create --name {name} --size 100 --labels {},{labels}", our_labels(name)));
    }
    let totals = |by: &str, fields: &[&str]| -> Json {
        let listing = listed(&lab, &format!("--by {by}"));
        fields.iter().map(|field| column(&listing["totals"], field)).collect()
    };
    assert_eq!(
        totals("stack", &["stack", "objects", "cores", "memory_gib", "disk_gib", "addresses", "monthly_cost"]),
        json!([
            ["gateway", "other", "gateway"],
            [6, 1, 1],
            [2, 0, 0],
            [2, 0, 0],
            [20, 100, 100],
            [1, 0, 0],
            [GATEWAY_A_MONTH, 345.6, 345.6]
        ])
    );
    assert_eq!(
        totals("Project", &["project", "stacks", "monthly_cost"]),
        json!([["demo", "shop"], [2, 1], [2045.8944, 345.6]])
    );
    assert_eq!(totals("owner", &["owner", "objects"]), json!([["ci", "demo"], [1, 7]]));
}

#[test]
fn the_cost_so_far_is_the_rate_times_the_age() {
    let lab = Lab::applied(GATEWAY);
    let start = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(1000);
    lab.alter("disk", |disk| disk["created_at"] = json!(start.to_string()));
    let disk = row(&listed(&lab, ""), "disk.gateway").clone();
    assert_eq!((&disk["hourly_cost"], &disk["products"]), (&json!(0.398), &json!({ "disk/network-ssd": 20 })));
    assert_eq!(disk["cost_so_far"].as_f64().unwrap().round(), 398.0);

    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "gateway"))));
    let stopped = row(&listed(&lab, ""), "instance.gateway").clone();
    assert_eq!(json!([stopped["cores"], stopped["hourly_cost"], stopped["cost_so_far"]]), json!([2, 0, null]));
}

#[test]
fn an_unknown_price_is_never_zero() {
    let gateway = "[nat_gateway.main]\n[route_table.main]\nnetwork = \"main\"\n\
                   routes = [{ destination = \"0.0.0.0/0\", nat_gateway = \"main\" }]\n";
    let lab = Lab::applied(&stack(&format!("{BASE}{gateway}[instance.web]\n{MACHINE}")));
    lab.alter("instance", |instance| instance["platform_id"] = json!("gpu-standard-v3"));
    let listing = listed(&lab, "");
    assert_eq!(row(&listing, "instance.web")["monthly_cost"], Json::Null);
    assert_eq!(row(&listing, "nat_gateway.main")["hourly_cost"], 0.39528);
    assert_eq!(row(&listed(&lab, "--kind nat_gateway"), "nat_gateway.main")["hourly_cost"], Json::Null);
    let total = &listed(&lab, "--by stack")["totals"][0];
    assert!(total["monthly_cost"].is_null() && total["known_monthly_cost"].as_f64().unwrap() > 284.0, "{total}");
    lab.run("list-owned --format csv").exits(0).says(",RUB,unknown,unknown,unknown\n");
    lab.run("list-owned")
        .exits(0)
        .says("at least ")
        .says("Not known: cores/gpu-standard-v3/100, memory/gpu-standard-v3.");
    lab.run("list-owned --format prometheus").exits(0).says("owner=\"demo\",currency=\"RUB\"} NaN\n");
}

#[test]
fn unowned_is_what_no_stack_claims_and_the_cloud_did_not_make() {
    let lab = Lab::applied(&stack(&format!("{BASE}[instance.web]\n{MACHINE}public_ip = true")));
    let stray = lab.yc("compute disk create --name stray --size 10");
    let damaged = lab.yc("vpc network create --labels managed-by=earmark,earmark-project=demo,earmark-stack=gateway");
    let listing = listed(&lab, "--unowned");
    assert_eq!(column(&listing["resources"], "id"), json!([damaged["id"], stray["id"]]));
    assert_eq!(column(&listing["resources"], "monthly_cost"), json!([0, 34.56]));
    lab.run("list-owned").exits(0).says("Left out: 1 object with damaged labels").never_says(id(&stray));
    lab.run("list-owned --unowned --project demo").exits(2);
}

#[test]
fn metrics_by_stack() {
    let lab = Lab::applied(&GATEWAY.replace("[stack]", "[stack]\nttl = \"1h\""));
    lab.yc("compute disk create --name stray");
    let place = format!("provider=\"yandex\",scope=\"{FOLDER}\"");
    let stack = format!("{place},project=\"demo\",stack=\"gateway\",owner=\"demo\"");
    let expiry = &lab.the("vpc network", "main")["labels"]["earmark-expires"];
    let metrics = lab.run("list-owned --format prometheus").exits(0).stdout;
    for sample in [
        "earmark_listing_complete 1".to_owned(),
        format!("earmark_stack_objects{{{stack},kind=\"instance\",status=\"running\"}} 1"),
        format!("earmark_unowned_objects{{{place},kind=\"disk\"}} 1"),
        format!("earmark_stack_cores{{{stack}}} 2"),
        format!("earmark_stack_disk_bytes{{{stack}}} {}", 20_u64 << 30),
        format!("earmark_stack_expiry_timestamp_seconds{{{stack}}} {}", expiry.as_str().unwrap()),
        format!("earmark_stack_estimated_monthly_cost{{{stack},currency=\"RUB\"}} {GATEWAY_A_MONTH}"),
    ] {
        assert!(metrics.lines().any(|line| line == sample), "no {sample} in:\n{metrics}");
    }
    lab.take_calls();
    lab.run("apply stack.toml --yes --format prometheus").exits(2).says("only `list-owned`");
    assert!(lab.take_calls().is_empty());
}

#[test]
fn labels_and_names_from_the_cloud_stay_text_everywhere() {
    let lab = Lab::applied(&stack("[disk.data]\nsize_gib = 10"));
    listed(&lab, "");
    lab.alter("disk", |disk| {
        disk["name"] = json!("@x\u{1b}[2J");
        disk["labels"]["earmark-project"] = json!("=1+1\"\n\u{1b}[2J");
    });
    for command in [
        "list-owned --changes",
        "list-owned",
        "list-owned --by project",
        "list-owned --cached",
        "audit --fail-on never",
    ] {
        for format in ["table", "csv", "markdown"] {
            let ran = lab.run(&format!("{command} --format {format} --color always")).exits(0).never_says("\u{1b}[2J");
            let mut cells = csv::ReaderBuilder::new().flexible(true).from_reader(ran.stdout.as_bytes());
            let is_formula = |record: csv::StringRecord| record.iter().any(|cell| cell.starts_with(['=', '@']));
            assert!(format != "csv" || !cells.records().map(Result::unwrap).any(is_formula), "{}", ran.stdout);
        }
    }
    lab.run("list-owned --format prometheus").exits(0).says(r#"project="=1+1\"\\n\\u{1b}[2J","#);
}
