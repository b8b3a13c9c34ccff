//! The estimate that a plan shows, and price files. Each figure is worked out beside it, for a month of 720 hours.

use serde_json::{Value as Json, json};

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, our_labels, stack};
use crate::providers::{configure, with_provider};

const EUROS: &str = "currency = \"EUR\"\ndate = 2026-11-01\n";

fn cost(lab: &Lab, file: &str) -> Json {
    lab.write("stack.toml", file);
    lab.run("plan stack.toml --format json").exits(0).json()["cost"].take()
}

/// Before, after and the change.
fn totals(lab: &Lab, file: &str) -> Json {
    let cost = cost(lab, file);
    ["before", "after", "change"].map(|part| cost[part]["total"].clone()).into()
}

fn priced(file: &str, prices: &str) -> Lab {
    let lab = with_provider(file, "prices = \"prices.toml\"");
    lab.write("home/prices.toml", prices);
    lab
}

#[test]
fn a_plan_shows_the_cost_before_and_after_each_kind_of_change() {
    // 2 x 0.52 + 2 x 0.33 + 20 x 0.0199 + 0.26352 = 2.36152 an hour.
    let lab = Lab::new(GATEWAY);
    let first = "Estimated cost a month: 0.00 RUB -> 1700.29 RUB (+1700.29), at prices of 2026-04-30.";
    lab.run("plan stack.toml --format markdown").exits(0).says(first);
    lab.apply().exits(0).says(first);
    lab.run("plan stack.toml --check").exits(0).says("a month: 1700.29 RUB, at prices of");
    assert_eq!(totals(&lab, GATEWAY), json!([1700.29, 1700.29, 0.0]));

    // 2 x 0.52 + 2 x 0.33 more.
    let larger = GATEWAY.replace("cores = 2", "cores = 4").replace("memory_gib = 2", "memory_gib = 4");
    assert_eq!(totals(&lab, &larger), json!([1700.29, 2924.29, 1224.0]));
    // 2 x 0.166 + 2 x 0.083 in place of 1.7.
    assert_eq!(totals(&lab, &format!("{GATEWAY}preemptible = true")), json!([1700.29, 834.85, -865.44]));
    // A replacement: 20 x 0.0048 in place of 20 x 0.0199.
    assert_eq!(totals(&lab, &GATEWAY.replace("network-ssd", "network-hdd")), json!([1700.29, 1482.85, -217.44]));
    // The disk, and the address at its idle price: 0.398 + 0.6039.
    let stopped = format!("{GATEWAY}state = \"stopped\"");
    for file in [GATEWAY.split("[instance.").next().unwrap(), &stopped] {
        assert_eq!(totals(&lab, file), json!([1700.29, 721.37, -978.93]));
    }
    lab.change_to(&stopped).exits(0);
    assert_eq!(totals(&lab, &stopped), json!([721.37, 721.37, 0.0]));
    assert_eq!(totals(&lab, GATEWAY), json!([721.37, 1700.29, 978.93]));
}

#[test]
fn a_gateway_costs_once_it_is_routed_and_naming_an_address_does_not_use_it() {
    let idle = "[network.main]\ndescription = \"{{ address.spare.ip }}\"\n[nat_gateway.out]\n[address.spare]\n";
    let routes =
        "[route_table.out]\nnetwork = \"main\"\nroutes = [{ destination = \"0.0.0.0/0\", nat_gateway = \"out\" }]";
    let (lab, routed) = (Lab::new(""), stack(&format!("{idle}{routes}")));
    // 0.6039, and 0.39528 more.
    assert_eq!(totals(&lab, &stack(idle)), json!([0.0, 434.81, 434.81]));
    assert_eq!(totals(&lab, &routed), json!([0.0, 719.41, 719.41]));
    lab.apply().exits(0);
    assert_eq!(totals(&lab, &stack(idle)), json!([719.41, 434.81, -284.6]));
}

#[test]
fn a_twin_counts_until_it_is_deleted_and_what_is_existing_never_does() {
    let file = stack("[disk.data]\nsize_gib = 10\n[disk.theirs]\nexisting.name = \"theirs\"");
    let lab = Lab::new(&file);
    lab.yc("compute disk create theirs --size 500");
    lab.apply().exits(0);
    lab.yc(&format!("compute disk create twin --size 10 --labels {}", our_labels("data")));
    lab.alter("disk", |disk| {
        disk["created_at"] = json!(if disk["name"] == "twin" { "2099-01-01T00:00:00Z" } else { "2026-01-01T00:00:00Z" })
    });
    // 10 x 0.0048 each.
    assert_eq!(totals(&lab, &file), json!([69.12, 34.56, -34.56]));
}

#[test]
fn a_size_that_only_the_cloud_knows_is_unknown_until_the_object_is_there() {
    // 2 x 1.24 + 2 x 0.33 + 0.26352, and then 10 x 0.0048.
    let file = stack(&format!("{BASE}[instance.web]\npublic_ip = true\n{MACHINE}"));
    let lab = Lab::new(&file);
    let after = json!({ "total": null, "known": 2450.53, "unknown_prices": [], "unknown_sizes": ["disk.web-boot"] });
    assert_eq!(cost(&lab, &file)["after"], after);
    lab.apply().exits(0).says("0.00 RUB -> at least 2450.53 RUB (at least +2450.53)").says("the size of disk.web-boot");
    let relabelled = file.replace("[stack]", "[stack]\nlabels.team = \"web\"");
    assert_eq!(totals(&lab, &relabelled), json!([2485.09, 2485.09, 0.0]));
    lab.run("plan stack.toml --replace instance.web").exits(0).says("a month: 2485.09 RUB, at");
    assert_eq!(totals(&lab, &file.replace("debian-12", "debian-11")), json!([2485.09, null, null]));
}

#[test]
fn a_size_that_waits_for_the_cloud_is_not_taken_for_its_default() {
    let size = "\"{{ 2 if address.spare.ip else 4 }}\"";
    let machine = "subnet = \"main\"\nboot_disk = { image_family = \"debian-12\", size_gib = 10 }";
    let file = stack(&format!("{BASE}[address.spare]\n[instance.web]\ncores = {size}\n{machine}"));
    let lab = with_provider(&file, "");
    assert_eq!(cost(&lab, &file)["after"]["unknown_sizes"], json!(["instance.web"]));
    configure(&lab, "[provider.work]\ndriver = \"yandex\"\nallocation.demo.cores = 100");
    lab.apply().exits(1).says("it limits `cores`, and this is not known: the size of instance.web");
}

#[test]
fn an_unknown_price_is_never_zero_and_does_not_hide_a_known_change() {
    let zone = "[dns_zone.shop]\ndomain = \"shop.example\"\npublic = true\n";
    let lab = Lab::new(&stack(zone));
    lab.apply().exits(0).says("0.00 RUB -> unknown (by an unknown amount)").says("Not known: the price of dns_zone.");
    assert_eq!(totals(&lab, &stack(&format!("{zone}[disk.data]\nsize_gib = 10"))), json!([null, null, 34.56]));

    let lab = with_provider(GATEWAY, "region = \"kz1\"");
    lab.run("plan stack.toml").exits(0).says("Estimated cost: unknown, since the provider has no `prices`.\n");
    let cost = cost(&lab, GATEWAY);
    assert_eq!(json!([cost["currency"], cost["after"]["total"]]), json!([null, null]));
}

#[test]
fn a_price_file_outranks_the_table_in_its_currency_and_replaces_it_in_another() {
    // 2 x 0.01 x 720 + 2 x 3 + 20 x 0.1, and the address.
    let prices = format!("{EUROS}[per_hour]\ncores = 0.01\n[per_month]\nmemory = 3\n\"disk/network-ssd\" = 0.1\n");
    let lab = priced(GATEWAY, &prices);
    lab.run("plan stack.toml").exits(0).says("at least 22.40 EUR").says("of 2026-11-01.").says("the price of address");
    let as_saved = format!("\u{feff}{prices}\" Address \" = 0\n").replace('\n', "\r\n").replace("EUR", "eur ");
    lab.write("home/prices.toml", as_saved);
    lab.run("plan stack.toml").exits(0).says("0.00 EUR -> 22.40 EUR (+22.40)");

    // 2 x 1 in place of 2 x 0.52, although the table's name for it is more particular.
    lab.write("home/prices.toml", "currency = \"RUB\"\ndate = \"2026-11-01\"\nper_hour.cores = 1");
    lab.run("plan stack.toml").exits(0).says("-> 2391.49 RUB").says("at prices of 2026-11-01 and 2026-04-30.");
    lab.run("provider check work").exits(0).says("prices");
}

#[test]
fn a_broken_price_file_names_its_line_and_stops_no_teardown() {
    let lab = priced(&stack("[network.main]"), EUROS);
    lab.apply().exits(0);
    lab.write("stack.toml", stack("[network.main]\n[network.more]"));
    lab.take_calls();
    for (line, message) in [
        ("adress = 1", "did you mean `address`?"),
        ("\"address/idel\" = 1", "did you mean `address/idle`?"),
        ("\"disk/network-sdd\" = 1", "did you mean `disk/network-"),
        ("\"cores/standart-v3/20\" = 1", "did you mean `cores/standard-v3/20`?"),
        ("image = -1", "cannot be below zero"),
        ("image = \"1,5\"", "takes a number"),
        ("disk/ssd = 1", "not valid TOML"),
        ("\"disk/ssd\" = 1", "disk/network-ssd"),
        ("SNAPSHOT = 1", "has two prices"),
    ] {
        lab.write("home/prices.toml", format!("{EUROS}[per_hour]\nsnapshot = 1\n{line}\n"));
        lab.apply().exits(2).says("prices.toml:5").says(message);
    }
    lab.write("home/prices.toml", "date = \"1.11.2026\"");
    lab.run("plan stack.toml").exits(2).says("has no `currency`").says("`date` is not a day");
    lab.run("provider check work").exits(1).says("prices.toml:1");
    lab.write("home/prices.toml", "password: hunter-two");
    lab.run("plan stack.toml").exits(2).never_says("hunter");
    lab.write("home/prices.toml", "#".repeat(300_000));
    lab.run("plan stack.toml").exits(2).says("larger than 256 KiB");
    assert!(lab.take_mutations().is_empty());
    lab.run("reap --yes").exits(0);
    lab.destroy().exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn the_price_file_of_the_manual_is_valid() {
    let manual = include_str!("../../docs/cost.md");
    let lab = Lab::new("");
    configure(&lab, "[provider.lab]\ndriver = \"openstack\"\nprices = \"prices.toml\"");
    lab.write("home/prices.toml", manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    let checks = lab.run("provider check lab --format json").json()["checks"].take();
    assert_eq!(checks[1], json!({ "scope": null, "check": "prices", "outcome": "ok" }));
}
