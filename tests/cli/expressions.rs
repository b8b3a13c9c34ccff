//! Expressions and templates, and values that are known only during an apply.

use serde_json::json;

use crate::lab::{BASE, Lab, MACHINE, id, stack};
use crate::snapshot;

fn with_template(template: &[u8]) -> Lab {
    let lab = Lab::new(&stack(&format!(
        "[variables]\nword = \"it's\"\n{BASE}[instance.queue]\n{MACHINE}[instance.worker]\n{MACHINE}user_data_template = 'boot.j2'"
    )));
    lab.write("boot.j2", template);
    lab
}

#[test]
fn expressions_give_these_values() {
    let cases = [
        ("{{ 1 + 1 }}", json!(2)),
        (" {{ [1, 'a'] }} ", json!([1, "a"])),
        ("{{ 1 }}{{ 2 }}", json!("12")),
        ("on: {{ 2 > 1 }}", json!("on: true")),
        ("{{ none }}", json!(null)),
        ("${#a[@]} {# kept #} {{ '{{' }}", json!("${#a[@]} {# kept #} {{")),
        ("{{ cidrsubnet('172.16.0.0/12', 4, 2) }}", json!("172.18.0.0/16")),
        ("{{ cidrsubnet('10.1.2.0/24', 4, 15) }}", json!("10.1.2.240/28")),
        ("{{ cidrsubnet('0.0.0.0/0', 32, 1) }}", json!("0.0.0.1/32")),
        ("{{ cidrhost('10.12.112.0/20', 268) }}", json!("10.12.113.12")),
        ("{{ '10.0.0.0/24' | cidrhost(-2) }}", json!("10.0.0.254")),
        ("{{ 'Feature/Login' | slug }}", json!("feature-login-1ce27709f2ada8c3")),
        ("{{ 'ab' | b64encode }}", json!("YWI=")),
        ("{{ var.unset | default('other') }}", json!("other")),
        ("{{ network.off is defined }}", json!(false)),
        ("{{ network.off.id | default('off') }}", json!("off")),
        ("{{ ['false', 'Yes', '', 2] | map('bool') | join(' ') }}", json!("false true false true")),
        ("a: {{ ['<b>', 1] }} {{ {'c': none} | tojson }}", json!("a: [\"<b>\",1] {\"c\":null}")),
    ];
    let lines = cases.iter().enumerate().map(|(at, (source, _))| format!("case{at} = \"{source}\"\n"));
    let lines: String = lines.collect();
    let lab = Lab::new(&stack(&format!("[variables]\nunset = {{}}\n[network.off]\nwhen = false\n[outputs]\n{lines}")));
    let outputs = &lab.run("output stack.toml --format json").exits(0).json()["outputs"];
    for (at, (source, expected)) in cases.iter().enumerate() {
        assert_eq!(&outputs[format!("case{at}")], expected, "{source}");
    }
}

#[test]
fn nothing_undefined_passes_for_a_value() {
    for (expression, complaint) in [
        ("var.unset | tojson", "`unset` has no value"),
        ("[var.unset]", "`unset` has no value"),
        ("instance.web | map(attribute='public_ip') | join(',')", "has no `public_ip`"),
        ("[{'name': 1}] | map(attribute='nmae') | join(',')", "undefined value"),
        ("instance.web | tojson", "this is not a value"),
        ("'x' ~ network.main", "this is not a value"),
        ("instance.web[0].id", "has no member `0`"),
        ("none", "`none` cannot be a part of a text"),
    ] {
        let machines = format!("[instance.web]\nfor_each = [1, 2]\n{MACHINE}");
        let lab = Lab::new(&stack(&format!(
            "[variables]\nunset = {{}}\n{BASE}{machines}[address.a]\ndescription = \"a {{{{ {expression} }}}}\""
        )));
        lab.run("validate stack.toml").exits(2).says(complaint);
    }
}

#[test]
fn an_error_is_not_blamed_on_a_name_that_came_before() {
    let earlier = "#!/bin/sh\n{% for i in [1] %}{{ i }}{% endfor %}{{ absent | default('') }}\n";
    for (mistake, complaint) in
        [("cidrsubnet('10.0.0.0/16', 8, 300)", "not 300"), ("{'port': 1}.prot", "undefined value")]
    {
        let lab = with_template(format!("{earlier}{{{{ {mistake} }}}}\n").as_bytes());
        lab.run("validate stack.toml").exits(2).says("boot.j2:3:").says(complaint).never_says("is not defined");
    }
    with_template(b"{# note #}\n#cloud-config\n").run("validate stack.toml").says("there are no comments");
}

#[test]
fn a_template_gets_what_the_cloud_assigned_however_it_was_saved() {
    let template = "#!/bin/sh\necho $HOME ${#a[@]} $$ {{ var.word | quote }}\nping {{ instance.queue.private_ip }}\n";
    let utf16 = "\u{feff}".encode_utf16().chain(template.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for saved in [template.into(), format!("\u{feff}{}", template.replace('\n', "\r\n")).into_bytes(), utf16] {
        let lab = with_template(&saved);
        lab.run("plan stack.toml").exits(0).says("user_data = (known after apply)");
        // What the plan saw is what is sent, even if the file goes in the meantime.
        lab.hook(r#"*"network create"*) /bin/mv boot.j2 kept.j2;;"#);
        lab.apply().exits(0);
        let ip = &lab.the("compute instance", "queue")["network_interfaces"][0]["primary_v4_address"]["address"];
        let expected = format!("#!/bin/sh\necho $HOME ${{#a[@]}} $$ 'it'\\''s'\nping {}\n", ip.as_str().unwrap());
        assert_eq!(lab.metadata("worker", "user-data"), expected);
        lab.write("boot.j2", saved);
        assert!(lab.planned("").is_empty());
    }
}

#[test]
fn a_value_that_waits_is_shown_so_and_follows_its_source() {
    let lab = Lab::new(&stack(
        "[address.main]\n[network.main]\ndescription = 'at {{ address.main.ip }}'\nlabels = { zone = '{{ address.main.zone }}' }",
    ));
    let plan = lab.run("plan stack.toml --format json").exits(0).json();
    let field =
        |name: &str| plan["changes"][1]["fields"].as_array().unwrap().iter().find(|it| it["field"] == name).unwrap();
    assert_eq!(
        (&field("description")["pending"], &field("labels.zone")["new"]),
        (&json!(true), &json!("ru-central1-a"))
    );
    lab.apply().exits(0);
    assert_eq!(lab.the("vpc network", "main")["description"], "at 198.51.100.1");
    lab.yc(&format!("vpc address delete --id {}", id(&lab.the("vpc address", "main"))));
    lab.run("plan stack.toml").exits(0).says("description: \"at 198.51.100.1\" -> (known after apply)");
}

#[test]
fn a_zone_and_a_range_can_come_from_an_existing_subnet() {
    let lab = Lab::new(&stack(&format!(
        "[subnet.shared]\nexisting = {{ name = 'shared' }}\n[network.main]\n\
         [instance.main]\n{MACHINE}address = 'main'\nprivate_ip = '{{{{ cidrhost(subnet.main.cidr, 9) }}}}'\n\
         [address.main]\nzone = '{{{{ subnet.shared.zone }}}}'\n\
         [subnet.main]\nnetwork = 'main'\nzone = '{{{{ subnet.shared.zone }}}}'\ncidr = '{{{{ subnet.shared.cidr }}}}'"
    )));
    lab.yc("vpc network create shared");
    lab.yc("vpc subnet create shared --network-name shared --range 10.5.0.0/24 --zone ru-central1-d");
    lab.run("plan stack.toml").exits(0).never_says("known after apply");
    lab.apply().exits(0);
    let instance = lab.the("compute instance", "main");
    assert_eq!(instance["network_interfaces"][0]["primary_v4_address"]["address"], "10.5.0.9");
    assert_eq!(lab.the("compute disk", "main-boot")["zone_id"], "ru-central1-d");
    assert!(lab.planned("").is_empty());
}

#[test]
fn what_only_the_cloud_shows_to_be_wrong_stops_the_plan_or_the_step() {
    let lab = Lab::new(&stack(
        "[instance.other]\nexisting = { name = 'other' }\n[network.main]\ndescription = '{{ instance.other.public_ip }}'",
    ));
    lab.yc("vpc network create other");
    lab.yc("vpc subnet create other --network-name other --range 10.5.0.0/24");
    lab.yc("compute instance create other --network-interface subnet-name=other --create-boot-disk size=10");
    lab.apply().exits(1).says("instance.other has no `public_ip` (stack.toml, line 8)");
    assert!(lab.take_mutations().is_empty());

    let late = "[address.a]\n[address.b]\n[network.main]\ndescription = \"{{ address.b.ip if address.a.ip is startingwith('198') else '' }}\"";
    lab.write("stack.toml", stack(late));
    lab.apply().exits(1).says("it names address.b only under a condition");
    assert_eq!(lab.all("vpc network").len(), 1);
}

#[test]
fn each_mistake_points_at_its_line() {
    let lab = Lab::new(include_str!("../fixtures/invalid/expressions.toml"));
    lab.write("boot.j2", "#cloud-config\npassword: literal\n{% if var.word %}\nhost: {{ instance.web.privat_ip }} literal\n{% endif %}\n");
    lab.write("open.j2", "#!/bin/sh\n\necho literal {{ 1 + }}\n");
    snapshot!("mistakes", lab.run("validate stack.toml").exits(2).never_says("literal").stderr);
}

#[test]
fn a_runaway_expansion_is_refused() {
    let machines = format!("{BASE}[instance.web]\ncount = 3000\n{MACHINE}");
    for (resources, complaint) in [
        ("[network.a]\ncount = 9223372036854775807".to_owned(), "over 100,000 times"),
        ("[network.a]\ncount = 60000\n[network.b]\nfor_each = '{{ range(60000) }}'".to_owned(), "over 100,000 times"),
        ("[network.a]\ndescription = \"{{ 'a' * 99999999 }}\"".to_owned(), "over a million steps"),
        (
            "[network.a]\ndescription = '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}'".to_owned(),
            "over a million steps",
        ),
        ("[network.a]\n[outputs]\na = '{{ [[[0] * 999] * 999] * 999 }}'".to_owned(), "over 128 MiB"),
        ("[network.a]\ncount = 5000\n[network.b]\ncount = 5000\ndepends_on = ['network.a']".to_owned(), "over 128 MiB"),
        (format!("{machines}user_data_file = 'large'"), "over 128 MiB"),
        (format!("[network.a]\ndescription = '{{{{ {}1 }}}}'", "(".repeat(500)), "recursion"),
        (format!("[network.a]\ndescription = '{{{{ {}1 }}}}'", "var.a + ".repeat(100_000)), "over 2,000"),
        (format!("[network.a]\ndescription = '{{{{ a{} }}}}'", "|e".repeat(100_000)), "over 2,000"),
        (format!("[network.a]\ndescription = '{{% if 0 %}}{}{{% endif %}}'", "{% elif 0 %}".repeat(100_000)), "over 500"),
    ] {
        let lab = Lab::new(&stack(&resources));
        lab.write("large", format!("#!/bin/sh\n{}", "#".repeat(200_000)));
        lab.run("validate stack.toml").exits(2).says(complaint).says("stack.toml: 1 error");
    }
}
