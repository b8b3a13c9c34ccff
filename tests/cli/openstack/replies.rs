//! Replies that come in pages, late, or broken.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value as Json, json};

use super::life::{DESTROY, HEADER};
use super::server::Reply;
use super::stage::{NOVA, Stage};

const NETWORKS: &str = "[network.main]\ncount = 3\n";

#[test]
fn every_page_is_read_and_a_missing_one_is_no_absence() {
    let stage = Stage::new("pages", "alpha", &format!("{HEADER}{NETWORKS}"));
    stage.run("apply stack.toml --yes").exits(0);
    let in_pages = |cut: bool| {
        stage.hook(move |mut request, pass| {
            if request.is("GET", "/networks?") && !request.path.contains("limit=") {
                request.path += "&limit=1";
            }
            Some(if cut && request.path.contains("marker=") { Reply::new(404, "{}") } else { pass(&request) })
        });
    };
    in_pages(false);
    assert_eq!(stage.run("list-owned --format json").exits(0).json()["resources"].as_array().unwrap().len(), 3);
    assert!(stage.take_requests().iter().filter(|it| it.path.contains("marker=")).count() >= 2);
    in_pages(true);
    assert_eq!(stage.run("list-owned --format json").exits(1).json()["complete"], false);
    stage.run(DESTROY).exits(1);

    // A gateway's 404 is not the service's.
    stage.hook(|request, pass| {
        Some(if request.is("GET", "/networks/") { Reply::new(404, &request.path) } else { pass(&request) })
    });
    stage.run(DESTROY).exits(1).never_says("Destroy is done");
    stage.unhook();
    stage.run(DESTROY).exits(0).says("3 objects deleted");
}

#[test]
fn a_change_that_is_turned_away_for_its_rate_is_sent_again() {
    let stage = Stage::borrowing("pages", &format!("{HEADER}{NETWORKS}"));
    let rebuffs = AtomicUsize::new(0);
    stage.hook(move |request, pass| {
        let is_rebuffed = request.is_change() && rebuffs.fetch_add(1, Ordering::SeqCst) < 4;
        let rebuff =
            Reply { headers: vec![("Retry-After".to_owned(), "0".to_owned())], ..Reply::new(429, "slow down") };
        Some(if is_rebuffed { rebuff } else { pass(&request) })
    });
    stage.run("apply stack.toml --yes").exits(0).says("is waiting: Neutron answered 429: slow down");
    assert_eq!(stage.take_changes().len(), 4 + 3);
}

#[test]
fn a_quota_that_falls_short_stops_an_apply_and_one_that_is_not_told_does_not() {
    let stage = Stage::borrowing("pages", &format!("{HEADER}{NETWORKS}"));
    let answer = |status, body: Json| {
        stage.hook(move |request, pass| {
            Some(if request.path.contains("/quotas/") { Reply::new(status, body.to_string()) } else { pass(&request) })
        });
    };
    answer(200, json!({ "quota": { "network": { "limit": 4, "used": 2, "reserved": 0 } } }));
    let said = "the Neutron quota `network` falls short: the plan needs 3 more, with 2 of 4 in use";
    stage.run("apply stack.toml --yes").exits(1).says(said);
    answer(200, json!({ "quota": { "network": { "limit": -1, "used": 2 } } }));
    stage.run("plan stack.toml").exits(0).never_says("Quota");
    assert!(stage.take_changes().is_empty());
    answer(403, json!({}));
    stage.run("apply stack.toml --yes").exits(0).says("Quota was not checked for Neutron");
}

#[test]
fn a_create_that_ends_in_a_server_error_is_uncertain_and_not_sent_again() {
    let stage = Stage::borrowing("pages", &format!("{HEADER}[network.main]\n"));
    stage.hook(|request, pass| {
        Some(if request.is_change() { Reply::new(503, "<h1>Try later</h1>") } else { pass(&request) })
    });
    stage.run("apply stack.toml --yes").exits(3).says("Neutron answered 503: Try later");
    assert_eq!(stage.take_changes().len(), 1);
}

#[test]
fn the_newest_microversion_that_both_know_is_asked_for() {
    for (offered, asked) in [("2.100", Some("compute 2.94")), ("2.87", Some("compute 2.87")), ("2.60", None)] {
        let stage = Stage::borrowing("pages", "");
        stage.hook(move |request, pass| {
            let reply = pass(&request);
            Some(Reply { body: reply.body.replace("\"2.100\"", &format!("\"{offered}\"")), ..reply })
        });
        let ran = stage.run("list-owned --kind instance");
        let listing = stage.take_requests().into_iter().find(|it| it.is("GET", &format!("{NOVA}/servers")));
        assert_eq!(listing.as_ref().map(|it| &*it.headers["openstack-api-version"]), asked);
        if asked.is_some() {
            ran.exits(0)
        } else {
            ran.exits(1).says("needs microversion 2.79 of Nova, which offers 2.60")
        };
    }
}

#[test]
fn a_cloud_without_a_service_lacks_its_kinds() {
    let stage = Stage::borrowing("pages", "");
    stage.hook(|request, pass| {
        let reply = pass(&request);
        Some(Reply { body: reply.body.replace("\"load-balancer\"", "\"other\""), ..reply })
    });
    stage.run("list-owned").exits(0);
    assert!(stage.take_requests().iter().all(|it| !it.path.contains("lbaas")));
    stage.run("list-owned --kind load_balancer").exits(2).says("load_balancer");
}

#[test]
fn a_service_that_only_another_interface_offers_is_not_taken_for_absent() {
    let stage = Stage::borrowing("pages", &format!("{HEADER}{NETWORKS}"));
    stage.hook(|request, pass| {
        let mut reply = pass(&request);
        if request.is_login() {
            let mut body: Json = serde_json::from_str(&reply.body).unwrap();
            let catalog = body["token"]["catalog"].as_array_mut().unwrap();
            let octavia = catalog.iter_mut().find(|it| it["type"] == "load-balancer").unwrap();
            octavia["endpoints"].as_array_mut().unwrap().retain(|it| it["interface"] == "public");
            octavia["endpoints"][0]["interface"] = json!("internal");
            reply.body = body.to_string();
        }
        Some(reply)
    });
    stage.run(DESTROY).exits(1).says("offers Octavia, but has no public endpoint").says("--services");
    assert_eq!(stage.run("list-owned --format json").exits(1).json()["complete"], false);
    stage.run(&format!("{DESTROY} --services network,compute")).exits(0);
    stage.run("plan stack.toml").exits(0).says("has no public endpoint");
}

/// One value in `rarity` is dropped or given another type.
fn spoil(json: &mut Json, rarity: u64, random: &mut fastrand::Rng) {
    match json {
        _ if random.u64(..rarity) == 0 => {
            *json =
                [json!(null), json!([]), json!({}), json!(u64::MAX), json!(""), json!("\u{1b}[2J/.."), json!([[1]])]
                    [random.usize(..7)]
                .clone();
        }
        Json::Array(members) => members.iter_mut().for_each(|it| spoil(it, rarity, random)),
        Json::Object(members) => members.values_mut().for_each(|it| spoil(it, rarity, random)),
        _ => {}
    }
}

#[test]
fn no_reply_makes_it_panic() {
    let tape = std::fs::read_to_string(crate::lab::repository("tests/fixtures/openstack/portable.jsonl")).unwrap();
    // The longest reply to each read is that of the whole stack.
    let mut fullest: Vec<Json> = tape.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    fullest.sort_by_cached_key(|entry| entry["reply"].to_string().len());
    let fullest = std::sync::Arc::new(fullest);
    let mut codes = std::collections::BTreeSet::new();
    for seed in 0..24 {
        let (mut stage, fullest) =
            (Stage::borrowing("portable", include_str!("../../../stacks/portable.toml")), fullest.clone());
        [("EARMARK_VAR_zone", ""), ("EARMARK_VAR_image", "tiny")]
            .iter()
            .for_each(|(name, value)| stage.lab.set(name, value));
        stage.hook(move |request, pass| {
            let recorded =
                fullest.iter().rfind(|it| it["call"] == format!("GET {}", request.path) && it["status"] == 200);
            let Some(entry) = recorded.filter(|_| !request.path.ends_with('/')) else { return Some(pass(&request)) };
            let mut reply = entry["reply"].clone();
            spoil(&mut reply, 20 << (seed % 6), &mut fastrand::Rng::with_seed(seed * 1000 + request.path.len() as u64));
            Some(Reply::new(200, reply))
        });
        let ran = stage.lab.run("plan stack.toml --settle 0").never_says("panicked").never_says("\u{1b}");
        codes.insert(ran.code);
    }
    assert_eq!(codes, [Some(0), Some(1)].into());
}
