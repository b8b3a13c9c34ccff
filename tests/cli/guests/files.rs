//! What `validate` says of `[ssh]`, `wait_for` and `[provision]`.

use std::fs;

use super::{cluster, equipped};
use crate::lab::repository;

#[test]
fn each_mistake_is_named() {
    let lab = equipped("");
    lab.write("map.yml", "hosts: all\n");
    let site = |keys: &str| format!("[provision.site]\nplaybook = \"site.yml\"\n{keys}");
    for (more, words) in [
        ("wait_for = 70000".to_owned(), "70000 is not a port"),
        ("wait_for = true".to_owned(), "takes a port or a table"),
        ("wait_for = { timeout = \"1m\" }".to_owned(), "`port`"),
        ("wait_for = { port = 22, timeout = \"soon\" }".to_owned(), "`timeout` cannot be read"),
        ("wait_for = { console = \"{{ instance.web.id }}\" }".to_owned(), "must be known before apply"),
        ("[network.other]\nwait_for = 22".to_owned(), "`wait_for`"),
        ("[ssh]\nbastion = \"web\"".to_owned(), "`jump`"),
        ("[ssh]\njump = \"wbe\"".to_owned(), "`web`"),
        ("[ssh]\njump = \"worker\"".to_owned(), "is repeated"),
        ("[ssh]\njump = \"-oProxyCommand=x y\"".to_owned(), "cannot be a jump host"),
        ("[ssh]\nuser = \"a;b\"".to_owned(), "cannot be a user name"),
        (site(""), "`hosts`"),
        (site("hosts = \"workers\""), "declares no instance.workers"),
        (site("hosts = \"all\"\nvars = { \"a-b\" = 1 }"), "no variable called `a-b`"),
        (site("hosts = \"all\"\nvars = { a = \"{{ instance.db.id }}\" }"), "db"),
        (site("hosts = \"all\"\nfiles = [\"absent\"]"), "cannot read"),
        (site("hosts = \"old\"\n[instance.old]\nexisting = { name = \"old\" }"), "is never changed"),
        (site("hosts = \"all\"").replace("site.yml", "absent.yml"), "cannot read the playbook"),
        (site("hosts = \"all\"").replace("site.yml", "map.yml"), "is not a list of plays"),
        (site("hosts = \"all\"").replace(".site]", ".driver-site]"), "for a driver's playbooks"),
    ] {
        lab.write("stack.toml", cluster(&more));
        lab.run("validate stack.toml").exits(2).says(words);
    }
    lab.write("stack.toml", cluster(&site("hosts = \"all\"\nwhen = false").replace("site.yml", "absent.yml")));
    lab.run("validate stack.toml").exits(0);
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let manual = fs::read_to_string(repository("docs/guests.md")).unwrap();
    let lab = equipped(manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    fs::create_dir(lab.path(".ssh")).unwrap();
    fs::copy(lab.path("keys/ed25519.pub"), lab.path(".ssh/id_ed25519.pub")).unwrap();
    assert_eq!(lab.run("validate stack.toml").exits(0).stderr, "");
}
