//! A secret reaches the guest, and nothing else.

use crate::lab::{BASE, Lab, MACHINE, stack};

const TOKEN: &str = "swordfish";
const DERIVED: [&str; 4] = [TOKEN, "SWORDFISH", "c3dvcmRmaXNo", "hsifdrows"];

fn lab_with(resources: &str) -> Lab {
    let mut lab = Lab::new(&stack(&format!("[variables]\ntoken = {{ required = true, secret = true }}\n{resources}")));
    lab.set("EARMARK_VAR_token", TOKEN);
    lab
}

#[track_caller]
fn assert_clean(text: &str) {
    assert_eq!(DERIVED.iter().find(|form| text.contains(*form)), None, "{text}");
}

#[test]
fn it_is_in_no_output_argument_or_label_however_it_is_changed() {
    let mut lab = lab_with(&format!(
        "{BASE}[address.main]\n[instance.main]\n{MACHINE}user_data_template = 'boot.j2'\n\
         metadata = {{ key = '{{{{ var.token | b64encode }}}}' }}\n\
         [outputs]\nloud = '{{{{ var.token | upper }}}}'\nnested = {{ a = ['{{{{ var.token | reverse }}}}'] }}"
    ));
    lab.write("boot.j2", "#!/bin/sh\nlogin with {{ var.token }} at {{ address.main.ip }}\n");
    lab.hook(&format!(
        "*\"instance create\"*) [ -z \"$EARMARK_VAR_token\" ] || mark; rpc InvalidArgument 'near {TOKEN}';;"
    ));
    assert_clean(&lab.run("apply stack.toml --yes -v").exits(1).says("near ***").transcript());
    assert!(!lab.path("marked").exists(), "`yc` was given the variable");
    lab.unhook();
    for command in ["plan", "apply --yes -v", "status", "output"] {
        for format in ["table", "json", "csv"] {
            assert_clean(&lab.run(&format!("{command} stack.toml --format {format}")).exits(0).transcript());
        }
    }
    assert_clean(&lab.run("output stack.toml loud").exits(1).says("never printed").transcript());
    assert_eq!(lab.run("output stack.toml --env").exits(0).stdout, "");
    assert_eq!(lab.metadata("main", "key"), "c3dvcmRmaXNo");
    assert_eq!(lab.metadata("main", "user-data"), "#!/bin/sh\nlogin with swordfish at 198.51.100.1\n");
    assert_clean(&format!("{:?} {:?}", lab.take_calls(), lab.inventory()));

    lab.set("EARMARK_VAR_token", "another");
    assert_clean(&lab.run("plan stack.toml").exits(0).says("metadata.key: (secret) -> (secret)").transcript());
    lab.set("EARMARK_VAR_token", "");
    lab.run("status stack.toml").exits(0);
    lab.run("plan stack.toml").exits(2);
}

#[test]
fn it_is_refused_wherever_it_would_be_seen() {
    for resources in [
        "[network.a]\ndescription = '{{ var.token }}'",
        "[network.a]\nname = '{{ var.token }}'",
        "[network.a]\nlabels = { a = '{{ var.token | length }}' }",
        "[network.a]\nlabels = \"{{ {var.token: 'a'} }}\"",
        "[network.a]\ndescription = \"{% if var.token == 'x' %}a{% endif %}\"",
        "[network.a]\ndescription = '{{ var.token and none }}'",
        "[address.b]\n[network.a]\ndescription = '{{ address.b.ip }} {{ var.token }}'",
        "[network.a]\nfor_each = ['{{ var.token }}']",
        "[network.a]\ncount = '{{ var.token | length }}'",
        "[network.a]\nexisting = { name = '{{ var.token }}' }",
        "[subnet.a]\nnetwork = '{{ var.token }}'\ncidr = '{{ var.token }}'",
        "[service_account.a]\nroles = ['{{ var.token }}']",
    ] {
        assert_clean(&lab_with(resources).run("validate stack.toml").exits(2).says("from a secret").transcript());
    }
}

#[test]
fn no_error_quotes_it() {
    for expression in
        ["cidrhost(var.token, 1)", "var.token | int", "var[var.token]", "network[var.token]", "{}[var.token]"]
    {
        let lab = lab_with(&format!("[network.a]\n[outputs]\na = '{{{{ {expression} }}}}'"));
        assert_clean(&lab.run("validate stack.toml --format json").exits(2).transcript());
    }
    for declaration in [
        "secret = true, type = 'integer'",
        "sensitive = true",
        "secrett = true",
        "secret = true, x = y",
        "type = 'a' secret = true",
        "default = 1, secret = true",
    ] {
        let lab =
            Lab::new(&stack(&format!("[variables]\npin = {{ default = '{TOKEN}', {declaration} }}\n[network.a]")));
        assert_clean(&lab.run("validate stack.toml").exits(2).transcript());
    }
    for broken in
        ["pin = { default = 'swordfish, secret = true }", "[variables.pin]\ndefault = swordfish\nsecret = true"]
    {
        assert_clean(
            &Lab::new(&stack(&format!("[variables]\n{broken}\n[network.a]")))
                .run("validate stack.toml")
                .exits(2)
                .transcript(),
        );
    }
    let mut lab = lab_with("[network.a]");
    for line in ["token = swordfish", "tokn = 'swordfish'", "token = ['swordfish']", "token = 'swordfish"] {
        lab.write("values.toml", line);
        assert_clean(&lab.run("validate stack.toml --var-file values.toml").exits(2).transcript());
    }
    assert_clean(&lab.run(&format!("validate stack.toml --var {TOKEN}")).exits(2).transcript());
    lab.faults("quota:create");
    let failed = lab.run(&format!("apply stack.toml --yes --var token={TOKEN}")).exits(1);
    assert_clean(&failed.says("shows in the list of processes").says("${EARMARK_VAR_token:?}").transcript());
}
