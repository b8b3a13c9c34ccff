//! The Kubernetes driver, with a `kubectl` that replays what a real server answered.

use std::fs;

use serde_json::{Value as Json, json};

use crate::discovery::discover;
use crate::lab::{GATEWAY, Lab, repository};
use crate::providers::column;

const NODES: &str = include_str!("../fixtures/kubernetes/nodes.json");

fn cluster() -> Lab {
    let mut lab = Lab::new(GATEWAY);
    std::os::unix::fs::symlink(repository("tests/fixtures/kubernetes/kubectl"), lab.path("bin/kubectl")).unwrap();
    lab.set("EARMARK_PROVIDER", "kubernetes");
    lab
}

fn replying(reply: &str) -> Lab {
    let mut lab = cluster();
    lab.write("nodes.json", reply);
    lab.set("NODES", "nodes.json");
    lab
}

#[test]
fn classes_of_nodes_are_flavors() {
    let lab = cluster();
    let expected = "\
name,cores,memory_gib,disk_gib,gpus,gpu_model,architecture,zones,machines,usable_machines,id
standard-2,2,4,,0,,amd64,zone-a,1,0,standard-2
standard-4,4,15.6,96.7,0,,amd64,\"zone-a,zone-b\",2,2,standard-4
arm-16,16,59.6,,0,,arm64,zone-b,1,0,arm-16
32cores-119gib,32,119.2,,0,,amd64,zone-c,1,0,32cores-119gib
gpu-96,96,1024,,8,NVIDIA-A100-SXM4-80GB,amd64,zone-a,1,1,gpu-96
";
    assert_eq!(lab.run("discover flavors --format csv").exits(0).stdout, expected);
    for (flags, names) in [
        ("--min-gpus 8", json!(["gpu-96"])),
        ("--gpu-model a100", json!(["gpu-96"])),
        ("--architecture AArch64", json!(["arm-16"])),
        ("--zone zone-b --available", json!(["standard-4"])),
        ("--min-disk-gib 50", json!(["standard-4"])),
        ("--min-memory-gib 60 --limit 1", json!(["32cores-119gib"])),
    ] {
        assert_eq!(column(&discover(&lab, &format!("flavors {flags}")), "name"), names, "{flags}");
    }
    assert_eq!(column(&discover(&lab, "zones"), "available"), json!([true, true, false]));
    assert_eq!(discover(&lab, "regions"), json!([]));
    lab.run("discover images").exits(0).says("0 images in context admin").says("makes no disks");
}

#[test]
fn a_type_is_split_only_where_its_nodes_really_differ() {
    let node = |memory: &str, region: &str| {
        let labels = json!({ "node.kubernetes.io/instance-type": "k3s", "topology.kubernetes.io/region": region });
        json!({ "metadata": { "name": "n", "labels": labels }, "status": { "capacity": { "cpu": "1500m", "memory": memory } } })
    };
    let nodes = [
        node("7.49Gi", "east"),
        node("7.51Gi", "east"),
        node("16Gi", "west"),
        json!({ "metadata": { "name": "bare" } }),
    ];
    let lab = replying(&json!({ "items": nodes }).to_string());
    let flavors = discover(&lab, "flavors");
    assert_eq!(column(&flavors, "id"), json!(["0cores-0gib", "k3s", "k3s#2"]));
    assert_eq!((column(&flavors, "machines"), &flavors[1]["cores"]), (json!([1, 2, 1]), &json!(1.5)));
    assert_eq!(column(&discover(&lab, "regions --region west"), "current"), json!([false, true]));
    assert_eq!(column(&discover(&lab, "flavors --region west"), "memory_gib"), json!([16]));
}

#[test]
fn a_refusal_or_a_bad_reply_is_never_an_empty_cluster() {
    let mut lab = cluster();
    for (context, words) in [
        ("nobody", "may not list nodes"),
        ("expired", "has expired or is not valid"),
        ("missing", "no such context"),
        ("", "current-context is not set"),
    ] {
        lab.set("CURRENT_CONTEXT", context);
        lab.run("discover flavors").exits(1).says(words).says("help: ");
    }
    for reply in ["", "{}", "[]", &NODES[..NODES.len() / 2], &NODES.replace("64G", "64 gigs")] {
        replying(reply).run("discover flavors").exits(1).says("unreadable");
    }
    Lab::new("").run("discover zones --provider kubernetes").exits(1).says("no `kubectl` on PATH");
}

#[test]
fn a_provider_names_a_context_or_a_whole_kubeconfig() {
    let mut lab = cluster();
    let kubeconfig = "token: hunter\r\ncurrent-context: reader\r\n";
    lab.write("config", kubeconfig.replace('\r', ""));
    lab.set("CONFIG", kubeconfig);
    for (name, flag) in
        [("a", "--context reader"), ("b", "--credentials-file config"), ("c", "--credentials-env CONFIG")]
    {
        lab.run(&format!("provider add {name} --driver kubernetes {flag}")).exits(0);
        lab.run(&format!("discover zones --provider {name} -v")).exits(0).says("context reader").never_says("hunter");
        lab.run(&format!("provider check {name}")).exits(0).says("passed 2 checks");
    }
    lab.run("provider add d --driver kubernetes --context nobody").exits(0);
    let checks: Json = lab.run("provider check d --format json").exits(1).json()["checks"].take();
    assert_eq!(column(&checks, "outcome"), json!(["ok", "failed"]));
    lab.run("provider show d").exits(0).says("discovery only");
    lab.run("provider remove d").exits(0);
    lab.run("discover zones --scope default").exits(2).says("has no scopes");
    assert!(!fs::read_to_string(lab.path("kubectl-calls")).unwrap().contains("hunter"));
}

#[test]
fn a_stack_is_told_that_the_driver_does_discovery_only() {
    let lab = cluster();
    for command in ["plan", "apply --yes", "destroy --yes", "status"] {
        lab.run(&format!("{command} stack.toml")).exits(2).says("the kubernetes driver does discovery only");
    }
    lab.run("list-owned").exits(2).says("discovery only");
    assert!(!lab.path("kubectl-calls").exists());
}
