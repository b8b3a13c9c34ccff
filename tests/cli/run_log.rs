//! `--log`, held to the report and to the cloud.

use std::fs;

use serde_json::{Value as Json, json};

use crate::lab::{BASE, EARMARK, FOLDER, Lab, MACHINE, Ran, id, stack};

const NETWORK: &str = "[network.main]\n";
const APPLY: &str = "apply stack.toml --yes --services network";

fn take_log(lab: &Lab) -> Vec<Json> {
    let text = fs::read_to_string(lab.path("log")).unwrap();
    lab.write("log", "");
    assert!(text.is_empty() || text.ends_with('\n'), "{text}");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn told(lines: &[Json]) -> Vec<String> {
    let words = |line: &Json| {
        ["event", "action", "resource", "outcome"]
            .iter()
            .filter_map(|key| line[key].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    lines.iter().map(words).collect()
}

#[test]
fn each_step_is_logged_as_the_report_and_the_labels_have_it() {
    let mut lab = Lab::new(&stack(&format!("{BASE}[instance.web]\n{MACHINE}")));
    lab.faults("denied:subnet-create");
    let report = lab.run("apply stack.toml --yes --log log --format json").exits(1).json();
    let lines = take_log(&lab);
    let operation = &lab.the("vpc network", "main")["labels"]["earmark-operation"];
    for line in &lines {
        let head =
            ["format", "command", "operation", "provider", "scope", "project", "stack", "owner"].map(|key| &line[key]);
        assert_eq!(json!(head), json!([1, "apply", operation, "yandex", FOLDER, "demo", "gateway", "demo"]));
    }
    assert!(lines.is_sorted_by_key(|line| line["time"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap()));
    let steps = report["steps"].as_array().unwrap();
    for step in steps {
        let own: Vec<_> = lines.iter().filter(|line| line["resource"] == step["resource"]).collect();
        let fields = |it: &Json| ["action", "id", "outcome", "error"].map(|key| it[key].clone());
        assert_eq!(fields(own.last().unwrap()), fields(step));
        assert_eq!(own.len(), if step["outcome"] == "skipped" { 1 } else { 2 });
    }
    let last = lines.last().unwrap();
    assert_eq!((steps.len(), lines.len(), &lines[0]["event"]), (4, 9, &json!("run_started")));
    assert_eq!(json!([last["event"], last["outcome"], last["exit_code"]]), json!(["run_ended", "failed", 1]));
    assert_eq!(last["error"], report["errors"][0]["message"]);
}

#[test]
fn every_command_that_changes_things_is_logged_and_no_other() {
    let mut lab = Lab::new(&stack(NETWORK));
    lab.set("EARMARK_LOG", "log");
    lab.set("EARMARK_SERVICES", "network");
    let steps = |line: &str, actions: &[&str]| {
        lab.run(line).exits(0);
        let each = actions
            .iter()
            .flat_map(|it| [format!("step_started {it} network.main"), format!("step_ended {it} network.main done")]);
        let wanted: Vec<_> =
            ["run_started".to_owned()].into_iter().chain(each).chain(["run_ended done".to_owned()]).collect();
        let lines = take_log(&lab);
        assert_eq!((told(&lines), lines[0]["command"].as_str()), (wanted, line.split(' ').next()));
        lines
    };
    steps("run stack.toml --yes -- /bin/sh -c :", &["create", "delete"]);
    steps(APPLY, &["create"]);
    steps(APPLY, &[]);
    let network = lab.the("vpc network", "main");
    steps("release stack.toml --all --yes", &["release"]);
    steps(&format!("adopt stack.toml network.main {} --yes", id(&network)), &["adopt"]);
    for line in ["plan stack.toml", "destroy stack.toml --dry-run", "list-owned", "apply stack.toml --yes --log ''"] {
        lab.run(line).exits(0);
        assert_eq!(take_log(&lab).len(), 0, "{line}");
    }
    lab.yc(&format!("vpc network add-labels {} --labels earmark-expires=1", id(&network)));
    let reaped = steps("reap --yes", &["delete"]);
    assert_eq!(
        json!([reaped[0]["stack"], reaped[1]["stack"], reaped[1]["id"]]),
        json!([null, "gateway", network["id"]])
    );
    steps("destroy stack.toml --yes --settle 0", &[]);

    lab.run("apply missing.toml --yes").exits(2);
    assert_eq!(told(&take_log(&lab)), ["run_started", "run_ended failed"]);
}

#[test]
fn a_killed_run_leaves_whole_lines_and_a_torn_one_spoils_no_other() {
    let mut lab = Lab::new(&stack(NETWORK));
    lab.write("log", "{\"format\":1,\"ti");
    lab.faults("kill-during:create");
    assert_eq!(lab.run(&format!("{APPLY} --log log")).code, None);
    let text = fs::read_to_string(lab.path("log")).unwrap();
    lab.write("log", text.strip_prefix("{\"format\":1,\"ti\n").unwrap());
    assert_eq!(told(&take_log(&lab)), ["run_started", "step_started create network.main"]);
}

#[test]
fn parallel_jobs_share_a_file() {
    let lab =
        Lab::new("[stack]\nproject = 'p'\nname = '{{ var.name }}'\n[variables]\nname = ''\n[network.n]\ncount = 3\n");
    let jobs = ["a", "b", "c"].map(|name| lab.spawn(&format!("{APPLY} --log log --var name={name}")));
    jobs.into_iter().for_each(|job| _ = Ran::from(job).exits(0));
    let lines = take_log(&lab);
    assert_eq!(["a", "b", "c"].map(|name| lines.iter().filter(|line| line["stack"] == name).count()), [8; 3]);
}

#[test]
fn a_log_that_cannot_be_opened_or_is_an_input_refuses_before_any_call() {
    let lab = Lab::new(&stack(NETWORK));
    lab.run("plan stack.toml --out plan --services network").exits(0);
    lab.take_calls();
    lab.write("values", "");
    std::os::unix::fs::symlink("stack.toml", lab.path("link")).unwrap();
    fs::hard_link(lab.path("plan"), lab.path("twin")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, lab.path("pipe"), rustix::fs::Mode::RWXU).unwrap();
    let inputs = || ["stack.toml", "plan", "values"].map(|name| fs::read(lab.path(name)).unwrap());
    let before = inputs();
    for log in ["./stack.toml", "link", "plan", "twin", "values"] {
        lab.run(&format!("{APPLY} --plan plan --var-file values --log {log}")).exits(2).says("works from");
    }
    lab.run("reap --yes --log stack.toml").exits(2).says("named like a stack file");
    lab.run("apply absent --yes --log absent").exits(2).says("works from");
    for log in ["no/such/log", "keys", "pipe"] {
        let ran = lab.run(&format!("{APPLY} --log {log} --format json")).exits(1).says("cannot open the log");
        assert_eq!(ran.json()["outcome"], "failed");
    }
    assert_eq!((lab.take_calls().len(), inputs(), lab.path("absent").exists()), (0, before, false));
}

#[test]
fn a_write_that_fails_is_one_warning_and_the_work_goes_on() {
    let lab = Lab::new(&stack(BASE));
    let ran = lab.run(&format!("{APPLY} --log /dev/full")).exits(0).says("Apply is done");
    assert_eq!(ran.stderr.matches("cannot write to the log").count(), 1);
    lab.the("vpc subnet", "main");

    // At the limit of a file's size, where the system sends a signal too.
    lab.write("log", "\n".repeat(1 << 20));
    let script = format!("ulimit -f 512; exec {EARMARK} destroy stack.toml --yes --services network --log log");
    Ran::from(lab.program("/bin/sh").args(["-c", &script]).spawn().unwrap()).exits(0).says("cannot write to the log");
    assert_eq!(lab.stored().len(), 0);
}

#[test]
fn a_secret_that_the_cloud_quotes_is_not_logged() {
    let variables = "[variables]\ntoken = { required = true, secret = true }\n";
    let lab = Lab::new(&stack(&format!(
        "{variables}{BASE}[instance.web]\n{MACHINE}metadata = {{ a = '{{{{ var.token }}}}' }}\n"
    )));
    lab.hook(r#"*"instance create"*) rpc InvalidArgument "bad value hunter2-7Qx";;"#);
    lab.run("apply stack.toml --yes --log log --var token=hunter2-7Qx").exits(1);
    let log = fs::read_to_string(lab.path("log")).unwrap();
    assert!(log.contains("bad value ***") && !log.contains("hunter2"), "{log}");
}

#[test]
fn a_log_spoils_no_other_file_and_shares_one_with_standard_error() {
    let lab = Lab::new(&stack("[network.main]"));
    let script = std::fs::read(lab.path("boot.sh")).unwrap();
    lab.run("apply stack.toml --yes --log boot.sh").exits(2).says("other than JSON lines");
    assert_eq!(std::fs::read(lab.path("boot.sh")).unwrap(), script);

    let errors = std::fs::File::create(lab.path("errors")).unwrap();
    assert!(lab.command("apply stack.toml --yes --log /dev/stderr").stderr(errors).output().unwrap().status.success());
    let text = std::fs::read_to_string(lab.path("errors")).unwrap();
    let events: Vec<_> =
        text.lines().filter_map(|line| Some(serde_json::from_str::<Json>(line).ok()?["event"].take())).collect();
    assert_eq!(events, ["run_started", "step_started", "step_ended", "run_ended"]);
    assert!(text.contains("\nstarted   create network.main\n"), "{text}");
}
