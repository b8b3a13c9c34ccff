//! Where a variable's value comes from, and how it is read.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::lab::{Lab, stack};

const BRANCHED: &str = "[stack]\nproject = 'demo'\nname = 'pr-{{ var.branch }}'\nzone = '{{ var.zone }}'\n\
    [variables]\nbranch = { required = true }\nzone = 'ru-central1-a'\nsize = 10\n\
    [disk.main]\nsize_gib = '{{ var.size }}'\n";

fn echo(declaration: &str) -> Lab {
    Lab::new(&stack(&format!("[variables]\nit = {declaration}\n[network.main]\n[outputs]\nit = '{{{{ var.it }}}}'")))
}

fn value(lab: &Lab, arguments: &str) -> Json {
    lab.run(&format!("output stack.toml --format json {arguments}")).exits(0).json()["outputs"]["it"].clone()
}

#[test]
fn a_flag_outranks_a_file_which_outranks_the_environment_and_the_default() {
    let mut lab = echo("'default'");
    lab.write("one.toml", "it = 'one'");
    lab.write("two.toml", "\u{feff}it = \"two\"  \r\n");
    assert_eq!(value(&lab, ""), "default");
    lab.set("EARMARK_VAR_IT", "capitals");
    assert_eq!(value(&lab, ""), "capitals");
    lab.set("EARMARK_VAR_it", "environment");
    assert_eq!(value(&lab, ""), "environment");
    assert_eq!(value(&lab, "--var-file one.toml --var-file two.toml"), "two");
    assert_eq!(value(&lab, "--var it=a --var 'it=b=c {{ 1 }}' --var-file one.toml"), "b=c {{ 1 }}");
}

#[test]
fn text_is_parsed_as_the_variables_type() {
    for (declaration, given, expected) in [
        ("2", "' 12 '", json!(12)),
        ("'2'", "012", json!("012")),
        ("0.5", "2", json!(2)),
        ("{ type = 'Number' }", "0.25", json!(0.25)),
        ("true", "False", json!(false)),
        ("['a']", "'x, y'", json!(["x", "y"])),
        ("['a']", "[]", json!([])),
        ("[80]", "22,80-90", json!([22, "80-90"])),
        ("{ type = 'list' }", "'[\"a,b\", 1]'", json!(["a,b", 1])),
        ("{ default = { a = 1 } }", "'{ b = [2] }'", json!({ "b": [2] })),
        ("{ type = 'map' }", "'{\"b\": true}'", json!({ "b": true })),
    ] {
        assert_eq!(value(&echo(declaration), &format!("--var it={given}")), expected, "{declaration}");
    }
}

#[test]
fn a_wrong_value_or_name_changes_nothing() {
    let lab = Lab::new(BRANCHED);
    lab.write("typo.toml", "branch = 'a'\n\nsiez = 20");
    lab.write("broken.toml", "branch = main");
    for (arguments, complaint) in [
        ("", "the variable `branch` is required"),
        ("--var 'branch= '", "the value that --var gives `branch` is empty"),
        ("--var branch=a --var size=big", "gives `size` is not a whole number"),
        ("--var branch=a --var siez=1", "did you mean `size`?"),
        ("--var branch", "write --var NAME=VALUE"),
        ("--var-file typo.toml", "typo.toml:3:1"),
        ("--var-file broken.toml", "broken.toml:1:10"),
        ("--var-file absent.toml", "cannot read the variables in absent.toml"),
    ] {
        lab.run(&format!("apply stack.toml --yes {arguments}")).exits(2).says(complaint);
    }
    assert!(lab.take_calls().is_empty());
}

#[test]
fn what_would_silently_drop_members_or_merge_stacks_is_refused() {
    for (declaration, given) in [("['a']", ""), ("['a']", "' , '"), ("{ type = 'table' }", "'{\"a\": null}'")] {
        echo(declaration)
            .run(&format!("validate stack.toml --var it={given}"))
            .exits(2)
            .says("the value that --var gives");
    }
    let lab = Lab::new(&BRANCHED.replace("{{ var.branch }}", "${var.branch}"));
    lab.run("destroy stack.toml --yes --var branch=a").exits(2).says("Terraform's syntax");
}

#[test]
fn destroy_needs_only_the_variables_of_the_identity() {
    let mut lab = Lab::new(BRANCHED);
    lab.run("apply stack.toml --yes --var branch=a").exits(0);
    lab.write("stack.toml", BRANCHED.replace("size = 10", "size = { type = 'no' }\nother = { required = true }"));
    lab.set("EARMARK_VAR_zone", "no zone");
    lab.run("destroy stack.toml --yes").exits(2).says("`branch` is required").never_says("other");
    lab.run("destroy stack.toml --yes --var branch=a --var brunch=b").exits(2);
    lab.the("compute disk", "main");
    lab.run("destroy stack.toml --yes --var branch=a").exits(0);
    assert!(lab.stored().is_empty());
}

#[test]
fn each_branch_name_is_a_stack_of_its_own() {
    let long = "x".repeat(300);
    let names = ["a/b", "a-b", "a_b", "A/b", "ветка", "ветки", "分支", "$(id) {{ 1 }}", &long, &format!("{long}y")];
    let lab = Lab::new(BRANCHED);
    for name in names {
        assert!(!lab.run(&format!("apply stack.toml --yes --var 'branch={name}'")).exits(0).stderr.contains("warning"));
    }
    let stacks: BTreeSet<_> = lab.stored().iter().map(|disk| disk["labels"]["earmark-stack"].to_string()).collect();
    assert_eq!(stacks.len(), names.len());
    for (gone, name) in names.iter().enumerate() {
        lab.run(&format!("destroy --project demo --stack 'pr-{name}' --yes")).exits(0);
        assert_eq!(lab.stored().len(), names.len() - gone - 1, "{name}");
    }
}

#[test]
fn the_command_that_carries_on_has_the_same_variables() {
    let mut lab = Lab::new(BRANCHED);
    lab.write("my size.toml", "size = 30");
    lab.faults("quota:create");
    let failed =
        lab.run("apply stack.toml --yes --var \"branch=it's\" --var-file 'my size.toml' --format json").exits(1);
    lab.faults("");
    lab.run(failed.json()["next"].as_str().unwrap().strip_prefix("earmark ").unwrap()).exits(0);
    let disk = lab.the("compute disk", "main");
    assert!(disk["labels"]["earmark-stack"].as_str().unwrap().starts_with("pr-it-s-"));
    assert_eq!(disk["size"], (30_u64 << 30).to_string());
}
