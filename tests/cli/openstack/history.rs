//! `events` and `access`.

use serde_json::{Value as Json, json};

use super::life::{DESTROY, HEADER, id_of};
use super::server::Reply;
use super::stage::{NOVA, Stage};

const STACK: &str = "[network.main]\n[subnet.main]\nnetwork = \"main\"\ncidr = \"10.1.0.0/24\"\n\
    [instance.web]\nflavor = \"lab.gpu\"\nsubnet = \"main\"\nboot_disk = { image_family = \"tiny\" }\n";

fn of_the_server(report: &Json) -> Vec<String> {
    let own = report["events"].as_array().unwrap().iter().filter(|it| it["resource"] == "instance.web");
    own.map(|it| ["who_name", "what", "outcome"].map(|key| it[key].as_str().unwrap()).join(" ")).collect()
}

/// How often `access` logs in, where each token has this field too.
fn logins(stage: &Stage, field: &'static str) -> usize {
    stage.hook(move |request, pass| {
        let reply = pass(&request);
        let mut body: Json = serde_json::from_str(&reply.body).unwrap();
        body.get_mut("token").into_iter().for_each(|token| token[field] = json!({}));
        Some(Reply { body: body.to_string(), ..reply })
    });
    stage.run("access").exits(1);
    stage.take_requests().iter().filter(|request| request.is_login()).count()
}

#[test]
fn nova_tells_who_did_what_and_the_others_only_when() {
    let stage = Stage::new("history", "alpha", &format!("{HEADER}{STACK}"));
    let applied = stage.run("apply stack.toml --yes --format json").exits(1).json();
    let server = format!("{NOVA}/servers/{}", id_of(&applied, "instance.web"));
    for action in ["lock", "unlock"] {
        stage.by_hand("POST", &format!("{server}/action"), json!({ action: null }));
    }
    stage.take_requests();

    let report = stage.run("events stack.toml --format json").exits(0).says("keeps no history").json();
    assert_eq!(of_the_server(&report), ["alpha create failed", "alpha lock done", "alpha unlock done"]);
    let all = report["events"].as_array().unwrap();
    assert!(all.iter().any(|it| it["error"].as_str().is_some_and(|error| error.contains("No valid host"))));
    assert_eq!(
        json!(
            ["resource", "what", "who", "source"]
                .map(|key| &all.iter().find(|it| it["kind"] == "network").unwrap()[key])
        ),
        json!(["network.main", "create", null, "object"])
    );

    // The same list, in two pages.
    stage.hook(|mut request, pass| {
        let is_second = request.path.ends_with("?marker=next");
        request.path = request.path.trim_end_matches("?marker=next").to_owned();
        let reply = pass(&request);
        if !request.path.ends_with("/os-instance-actions") {
            return Some(reply);
        }
        let all = serde_json::from_str::<Json>(&reply.body).unwrap()["instanceActions"].take();
        let (first, second) = all.as_array().unwrap().split_at(1);
        let first = json!({ "instanceActions": first, "links": [{ "rel": "next", "href": "x?marker=next" }] });
        Some(Reply::new(200, if is_second { json!({ "instanceActions": second }) } else { first }))
    });
    assert_eq!(stage.run("events stack.toml --format json").exits(0).json(), report);
    stage.hook(|request, pass| {
        Some(if request.is("GET", "/messages") { Reply::new(403, "no") } else { pass(&request) })
    });
    stage.run("events stack.toml").exits(1).says("whole history of disk.web-boot").says("the role `reader`");
    // As Cinder words it for a volume that no backend takes. It may ignore the filter.
    let message = |volume: &str| {
        json!({
            "id": volume, "resource_uuid": volume, "message_level": "ERROR", "created_at": "2026-01-01T10:00:00.000000",
            "user_message": "schedule allocate volume:Could not find any available weighted backend.",
        })
    };
    let messages = json!({ "messages": [message(&id_of(&applied, "disk.web-boot")), message("another")] });
    stage.hook(move |request, pass| {
        Some(if request.is("GET", "/messages") { Reply::new(200, &messages) } else { pass(&request) })
    });
    let table = stage.run("events stack.toml --format csv").exits(0).stdout;
    assert_eq!(table.matches(",schedule allocate volume,failed,Could not find").count(), 1, "{table}");
    stage.unhook();

    let access = stage.run("access --format json").exits(1).says("`reader` on the project's domain").json();
    let own = access["grants"].as_array().unwrap().iter().map(|it| json!([it["name"], it["role"]]));
    assert_eq!(own.collect::<Json>(), json!([["alpha@Default", "member"], ["alpha@Default", "reader"]]));
    assert_eq!((&access["complete"], stage.take_changes().len()), (&json!(false), 0));
    assert!(logins(&stage, "other") > 1);
    assert_eq!(logins(&stage, "application_credential"), 1);
    stage.unhook();
    stage.run(DESTROY).exits(0);
}

#[test]
fn an_administrator_is_shown_every_role_and_where_it_comes_from() {
    let stage = Stage::new("roles", "admin", "");
    let report = stage.run("access --format json").exits(0).json();
    let role = |name: &str| report["grants"].as_array().unwrap().iter().find(|it| it["role"] == name).unwrap();
    assert_eq!(json!([role("admin")["through"], role("reader")["through"]]), json!([null, "role/member"]));
    assert_eq!(role("admin")["granted_on"], format!("project/{}", report["scope"].as_str().unwrap()));

    stage.hook(|request, pass| {
        let reply = pass(&request);
        Some(Reply {
            body: reply.body.replace("{\"role_assignments\"", "{\"truncated\":true,\"role_assignments\""),
            ..reply
        })
    });
    stage.run("access").exits(1).says("Keystone has cut the list off").says("admin@Default");
}
