//! `output`, and the outputs of `apply` and `run`.

use serde_json::json;

use crate::lab::{BASE, Lab, MACHINE, Ran, id, stack};
use crate::snapshot;

fn file() -> String {
    stack(&format!(
        "{BASE}[instance.web]\ncount = 2\n{MACHINE}public_ip = true\n[outputs]\n\
         ip = \"{{{{ instance['web-0'].public_ip }}}}\"\nurl = 'http://{{{{ instance.web[1].public_ip }}}}/?a b'\n\
         private = \"{{{{ instance.web | map(attribute='private_ip') }}}}\"\nfixed = {{ port = 80 }}"
    ))
}

fn echo() -> Lab {
    Lab::new(&stack("[variables]\nit = ''\n[network.main]\n[outputs]\nit = '{{ var.it }}'"))
}

#[test]
fn each_form() {
    let lab = Lab::new(&file());
    lab.run("output stack.toml").exits(1).says("instance.web-0 was not found");
    assert_eq!(lab.run("output stack.toml --env").exits(1).stdout, "");
    let applied = lab.run("apply stack.toml --yes --parallelism 1 --format json").exits(0).json();
    let interface = &lab.the("compute instance", "web-0")["network_interfaces"][0]["primary_v4_address"];
    assert_eq!(applied["outputs"]["ip"], interface["one_to_one_nat"]["address"]);
    assert_eq!(lab.run("apply stack.toml --yes --format json").exits(0).json()["outputs"], applied["outputs"]);
    assert_eq!(lab.run("output stack.toml --format json").exits(0).json()["outputs"], applied["outputs"]);
    let forms = ["", "--format csv", "ip", "private", "--env", "url --env=dotenv"];
    snapshot!(
        "forms",
        forms.map(|it| format!("$ {it}\n{}", lab.run(&format!("output stack.toml {it}")).exits(0).stdout)).concat()
    );
    lab.run("output stack.toml urls").exits(2).says("did you mean `url`?");
}

#[test]
fn they_are_live() {
    let mut lab = Lab::new(&file());
    lab.run("apply stack.toml --yes --parallelism 1").exits(0);
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "web-0"))));
    lab.run("output stack.toml --env").exits(0).says("EARMARK_OUT_IP=''\n").says("has no `public_ip`");
    assert_eq!(lab.run("output stack.toml ip").exits(1).stdout, "");
    lab.yc("vpc address create --external-ipv4 zone=ru-central1-a");
    lab.faults("lag=60:instance-start");
    assert_eq!(lab.run("apply stack.toml --yes --format json").exits(0).json()["outputs"]["ip"], "198.51.100.3");
}

#[test]
fn any_text_comes_through_each_syntax_as_it_is() {
    let mut lab = echo();
    for text in ["", "a b", "it's \"$(id)\" `id` \\n %s", "one\nOTHER=two", "-e\tя\u{1b}[2J\n\n", "a\nEND_0\nb"] {
        lab.set("EARMARK_VAR_it", text);
        let lines = lab.run("output stack.toml --env").exits(0).stdout;
        assert_eq!(lines.lines().count(), 1, "{lines}");
        let script = format!("{lines}printf %s \"$EARMARK_OUT_IT$OTHER\"");
        assert_eq!(Ran::from(lab.program("/bin/sh").args(["-ec", &script]).spawn().unwrap()).exits(0).stdout, text);

        let github = lab.run("output stack.toml --env=github").exits(0).stdout;
        let (first, rest) = github.split_once('\n').unwrap();
        let read = match first.strip_prefix("EARMARK_OUT_IT<<") {
            Some(end) => rest.split('\n').take_while(|line| *line != end).collect::<Vec<_>>().join("\n"),
            None => first.strip_prefix("EARMARK_OUT_IT=").unwrap().to_owned() + rest,
        };
        assert_eq!(read, text);
        lab.run("output stack.toml --env=dotenv").exits(text.contains('\n').into());
    }
}

#[test]
fn run_hands_them_to_its_command() {
    let lab = Lab::new(&stack(
        "[variables]\nkey = { default = 'hunter2', secret = true }\n[address.main]\n\
         [outputs]\nip = '{{ address.main.ip }}'\nLogin = 'me:{{ var.key }}'",
    ));
    let ran =
        lab.run("run stack.toml --yes --format json -- /bin/sh -c 'echo $EARMARK_OUT_IP $EARMARK_OUT_LOGIN >seen'");
    let outputs = &ran.exits(0).never_says("hunter2").json()["outputs"];
    assert_eq!(outputs, &json!({ "ip": "198.51.100.1", "Login": "(secret)" }));
    assert_eq!(std::fs::read_to_string(lab.path("seen")).unwrap(), "198.51.100.1 me:hunter2\n");
    assert!(lab.stored().is_empty());
}

#[test]
fn they_need_only_what_they_and_the_names_come_from() {
    let lab = Lab::new(&stack(&format!(
        "[variables]\ncores = {{ required = true, type = 'integer' }}\nn = {{ required = true, type = 'integer' }}\n{BASE}\
         [instance.web]\ncount = '{{{{ var.n }}}}'\n{MACHINE}cores = '{{{{ var.cores }}}}'\nuser_data_file = 'boot.sh'\n\
         [outputs]\nid = '{{{{ instance.web[1].id }}}}'\nbroken = \"{{{{ 1 // 0 if network.main.id is startingwith('enp') else 1 }}}}\""
    )));
    lab.run("apply stack.toml --yes --var n=2 --var cores=2").exits(0).says("the output `broken` has no value");
    std::fs::remove_file(lab.path("boot.sh")).unwrap();
    lab.run("output stack.toml id").exits(2).says("`n` is required").never_says("cores");
    assert_eq!(
        lab.run("output stack.toml id --var n=2").exits(0).stdout.trim(),
        id(&lab.the("compute instance", "web-1"))
    );
    assert_eq!(lab.run("output stack.toml --env --var n=2").exits(1).stdout, "");
}

#[test]
fn an_apply_takes_no_failed_read_for_a_missing_output() {
    let lab = Lab::applied(crate::lab::GATEWAY);
    lab.write(
        "stack.toml",
        format!("{}\n[outputs]\nip = '{{{{ instance.gateway.private_ip }}}}'", crate::lab::GATEWAY),
    );
    lab.yc(&format!("compute instance stop --id {}", crate::lab::id(&lab.the("compute instance", "gateway"))));
    lab.hook(
        r#"*"instance start"*) mark;;
           *"instance list"*) if marked; then : >"$LAB/last-look"; fi;;
           *"instance get"*) [ ! -e "$LAB/last-look" ] || rpc PermissionDenied "Permission denied";;"#,
    );
    lab.apply().exits(1).says("the last look at the stack is incomplete");
}
