//! The most that a provider lets one project own.

use serde_json::json;

use crate::lab::{BASE, GATEWAY, Lab, MACHINE, id, stack};
use crate::providers::{configure, with_provider};

fn disk(gib: u64) -> String {
    stack(&format!("[disk.data]\nsize_gib = {gib}\n"))
}

fn allocate(lab: &Lab, settings: &str) {
    configure(lab, format!("[provider.work]\ndriver = \"yandex\"\n{settings}\n"));
}

#[test]
fn each_limit_admits_exactly_what_it_names() {
    let lab = with_provider(GATEWAY, "");
    for (limit, total) in
        [("cores = 1", "2"), ("memory_gib = 1.5", "2"), ("disk_gib = 19", "20"), ("addresses = 0", "1")]
    {
        allocate(&lab, &format!("allocation.demo.{limit}"));
        let said = format!("allows `{}, and adding {total} would make it {total}\n", limit.replace(" =", "` of"));
        lab.apply().exits(1).says(&said);
    }
    allocate(&lab, "allocation.demo.monthly_cost = 1700");
    lab.run("run stack.toml --yes -- /bin/true").exits(1).says("of 1700.00 RUB, and adding 1700.29 RUB would make it");
    lab.run("plan stack.toml --format markdown").exits(1).says("allocation refuses this plan");
    let plan = lab.run("plan stack.toml --check --out plan.json --format json").exits(1).json();
    assert_eq!(
        json!([plan["allocation"]["allowed"], plan["allocation"]["limits"][0]["after"]["total"]]),
        json!([false, 1700.29])
    );
    assert!(!lab.path("plan.json").exists() && lab.take_mutations().is_empty());

    allocate(
        &lab,
        "allocation.demo = { cores = 2, memory_gib = 2, disk_gib = 20, addresses = 1, monthly_cost = 1700.3 }",
    );
    lab.apply()
        .exits(0)
        .says("Allocation of project demo, afterwards: cores 2 of 2, memory_gib 2 of 2, disk_gib 20 of 20");
    lab.the("compute instance", "gateway");
}

#[test]
fn every_stack_and_owner_of_the_project_counts_in_every_scope() {
    let lab = with_provider("", "scopes = [\"b1gone\", \"b1gtwo\"]\nallocation.demo.disk_gib = 100");
    let apply = |file: &str, scope: &str| {
        lab.write("stack.toml", file);
        lab.run(&format!("apply stack.toml --yes --scope {scope}"))
    };
    lab.yc("compute disk create bare --size 500 --folder-id b1gone");
    apply(&disk(500).replace("demo", "another"), "b1gone").exits(0);
    apply(&disk(30).replace("[stack]", "[stack]\nowner = \"ann\""), "b1gone").exits(0);
    apply(&disk(40), "b1gtwo").exits(0);
    apply(&disk(31), "b1gone").exits(1).says("adding 31 would make it 101");
    apply(&disk(30), "b1gone").exits(0);
    apply(&disk(41), "b1gtwo").exits(1).says("adding 1 would make it 101");
    assert_eq!(lab.stored_as("disk").len(), 5);

    lab.hook("*\"disk list\"*b1gone*) rpc PermissionDenied 'Permission denied';;");
    apply(&format!("{}[disk.more]\nsize_gib = 1", disk(40)), "b1gtwo")
        .exits(1)
        .says("cannot be checked: scope b1gone: could not list disk");
    apply(&format!("{}[network.free]", disk(40)), "b1gtwo").exits(0);
}

#[test]
fn a_project_over_its_limit_can_shrink_and_renew() {
    let disks = |sizes: [u64; 2]| {
        stack(&format!("ttl = \"1h\"\n[disk.a]\nsize_gib = {}\n[disk.b]\nsize_gib = {}\n", sizes[0], sizes[1]))
    };
    let lab = with_provider(&disks([30, 30]), "");
    lab.apply().exits(0);
    allocate(&lab, "allocation.demo = { disk_gib = 10, monthly_cost = 1, longest_ttl = \"1h\" }");
    lab.apply().exits(0);
    lab.change_to(&disks([31, 30])).exits(1).says("adding 1 would make it 61");
    lab.change_to(&disks([35, 20])).exits(0);
    assert_eq!(lab.the("compute disk", "a")["size"], (35_u64 << 30).to_string());
    lab.destroy().exits(0);
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let lab = with_provider(
        &stack(&format!("{BASE}[instance.web]\npublic_ip = true\n{MACHINE}")),
        "allocation.demo.disk_gib = 999",
    );
    lab.apply().exits(1).says("it limits `disk_gib`, and this is not known: the size of disk.web-boot");
    allocate(&lab, "allocation.demo.addresses = 9");
    lab.run("apply stack.toml --yes --services network,compute")
        .exits(1)
        .says("count, and were not listed: load_balancer");
    lab.hook("*\"network-load-balancer list\"*) rpc PermissionDenied 'Permission denied';;");
    lab.apply().exits(1).says("count, and were not listed: load_balancer");
    lab.unhook();

    allocate(&lab, "allocation.demo.monthly_cost = 9999");
    lab.write("stack.toml", stack("[dns_zone.shop]\ndomain = \"shop.example\"\npublic = true"));
    lab.apply().exits(1).says("this is not known: the price of dns_zone");
    assert!(lab.take_mutations().is_empty());
    allocate(&lab, "prices = \"prices.toml\"\nallocation.demo.monthly_cost = 9999");
    lab.write("home/prices.toml", "currency = \"RUB\"\ndate = 2026-11-01\nper_month.dns_zone = 40");
    lab.apply().exits(0).says("monthly_cost 40.00 RUB of 9999.00 RUB");
}

#[test]
fn the_longest_ttl_holds_for_files_and_for_run() {
    let lab = with_provider(&stack("[network.main]"), "allocation.\"*\".longest_ttl = \"90m\"");
    lab.apply().exits(1).says("demands a ttl of at most 1h30m, and the stack has none");
    lab.run("run stack.toml --yes --ttl 91m -- /bin/true").exits(1).says("the stack has 1h31m");
    lab.change_to(&stack("ttl = \"2h\"\n[network.main]")).exits(1).says("the stack has 2h");
    assert!(lab.take_mutations().is_empty());
    lab.run("run stack.toml --yes --ttl 90m -- /bin/true").exits(0);
    lab.write("stack.toml", stack("[network.main]"));
    lab.run("run stack.toml --yes -- /bin/true").exits(0);
    lab.change_to(&stack("ttl = \"90m\"\n[network.main]")).exits(0);
}

#[test]
fn a_project_is_found_by_its_slug_and_its_own_allocation_outranks_the_default() {
    let own = "allocation.\"Team Ä\".disk_gib = 5\nallocation.Shop.disk_gib = 6\nallocation.free = {}\n";
    let lab = with_provider("", &format!("{own}allocation.\"*\".disk_gib = 7"));
    for (project, limit) in [("Team Ä", 5), ("Shop", 6), ("shop", 6), ("other", 7)] {
        lab.change_to(&disk(8).replace("demo", project)).exits(1).says(&format!("allows `disk_gib` of {limit},"));
    }
    lab.change_to(&disk(8).replace("demo", "free")).exits(0);
}

#[test]
fn adopt_counts_the_object_as_it_is() {
    let lab = with_provider(&disk(10), "allocation.demo.disk_gib = 20");
    let [large, small] = [21, 20].map(|size| lab.yc(&format!("compute disk create --size {size}")));
    let adopt = |disk| lab.run(&format!("adopt stack.toml disk.data {} --yes", id(disk)));
    adopt(&large).exits(1).says("adding 21 would make it 21");
    assert!(lab.take_mutations().is_empty());
    adopt(&small).exits(0);
    assert_eq!(lab.the("compute disk", "data")["id"], small["id"]);
}

#[test]
fn allocations_are_added_shown_and_checked_for_mistakes() {
    let lab = Lab::new("");
    let flags = "--allocation shop:cores=16,monthly_cost=99.5 --allocation '*:longest_ttl=4h' --prices p.toml";
    lab.run(&format!("provider add work --driver sim {flags}")).exits(0);
    lab.run("provider show work --offline").exits(0).says("shop (cores: 16; monthly_cost: 99.5)").says("p.toml");
    let listed = lab.run("provider list --format json").json()["providers"][0]["allocation"].take();
    assert_eq!(listed, json!({ "*": { "longest_ttl": "4h" }, "shop": { "cores": 16, "monthly_cost": 99.5 } }));
    lab.run("provider add more --driver sim --allocation shop:coers=1").exits(2).says("did you mean `cores`?");
    for (settings, message) in [
        ("allocation.cores = 4", "stands where a project's name belongs"),
        ("allocation.shop.cores = -1", "cannot be below zero"),
        ("allocation.shop.memory = 4", "did you mean `memory_gib`?"),
        ("allocation.shop.longest_ttl = \"soon\"", "is not a time"),
        ("allocation = { shop = {}, \" shop\" = {} }", "has two allocations"),
    ] {
        allocate(&lab, settings);
        lab.run("provider list").exits(2).says("providers.toml:3").says(message);
    }
    allocate(&lab, "[provider.work.allocation.shop]\ncores = 1");
    lab.run("provider remove work").exits(0);
    assert_eq!(std::fs::read_to_string(lab.path("home/providers.toml")).unwrap().trim(), "");
}

#[test]
fn a_replacement_that_a_rerun_could_not_finish_is_refused_before_its_delete() {
    let lab = with_provider(&stack(&format!("{BASE}[instance.web]\n{MACHINE}")), "");
    lab.apply().exits(0);
    allocate(&lab, "allocation.demo.disk_gib = 1000");
    lab.take_calls();
    lab.run("apply stack.toml --yes --allow-data-loss --replace instance.web")
        .exits(1)
        .says("the size of disk.web-boot");
    assert!(lab.take_mutations().is_empty());
}

#[test]
fn a_stopped_instance_keeps_its_room() {
    let lab = with_provider(GATEWAY, "allocation.demo.monthly_cost = 2700");
    lab.apply().exits(0);
    lab.yc(&format!("compute instance stop --id {}", id(&lab.the("compute instance", "gateway"))));
    lab.write("other.toml", GATEWAY.replace("name = \"gateway\"", "name = \"other\""));
    lab.run("apply other.toml --yes").exits(1).says("would make it 3400.59 RUB");
    allocate(&lab, "allocation.demo.monthly_cost = 1");
    lab.apply().exits(0);
    assert_eq!(lab.the("compute instance", "gateway")["status"], "RUNNING");
    lab.change_to(&format!("{GATEWAY}state = \"stopped\"")).exits(0);

    allocate(&lab, "allocation.demo.addresses = 1");
    lab.change_to(&format!("{GATEWAY}[instance.web]\n{MACHINE}public_ip = true\nstate = \"stopped\""))
        .exits(1)
        .says("`addresses`");
}

#[test]
fn a_capital_letter_in_the_stack_escapes_no_limit() {
    let lab = with_provider(&disk(10).replace("\"demo\"", "\"Demo\""), "allocation.demo.disk_gib = 5");
    lab.apply().exits(1).says("allows `disk_gib` of 5");
    assert!(lab.stored().is_empty());
}

#[test]
fn a_stack_from_before_the_longest_ttl_may_stay_or_shrink() {
    let lab = with_provider(&stack(BASE), "");
    lab.apply().exits(0);
    allocate(&lab, "allocation.demo.longest_ttl = \"1h\"");
    lab.run("plan stack.toml --check").exits(0);
    lab.change_to(&stack("[network.main]")).exits(0);
    lab.change_to(&stack(BASE)).exits(1).says("demands a ttl");
    lab.change_to(&stack(&format!("ttl = \"1h\"\n{BASE}"))).exits(0);
    lab.change_to(&stack(BASE)).exits(1).says("demands a ttl");
}

#[test]
fn outranking_a_provider_with_limits_draws_a_warning() {
    let lab = with_provider(&stack("provider = \"work\"\n[network.main]"), "read_only = true");
    lab.run("plan stack.toml --provider yandex").exits(0).says("provider yandex outranks the file's work");
    for provider in ["work", "sim"] {
        lab.run(&format!("plan stack.toml --provider {provider}")).exits(0).never_says("outranks");
    }
    lab.run("provider add new --driver sim --allocation shop:cores=2 --allocation shop:cores=1").exits(2).says("twice");
}
