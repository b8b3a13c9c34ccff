//! Subnets that ask for a size, and get their range from the provider's pool.

use ipnet::Ipv4Net;

use crate::lab::{Lab, stack};

fn subnets(count: usize, length: u8) -> String {
    stack(&format!("[network.main]\n[subnet.main]\ncount = {count}\nnetwork = \"main\"\nprefix_length = {length}\n"))
}

fn pooled(file: &str, pool: &str) -> Lab {
    let mut lab = Lab::new(file);
    lab.run(&format!("provider add pooled --driver yandex --address-pool {pool}")).exits(0);
    lab.set("EARMARK_PROVIDER", "pooled");
    lab
}

fn ranges(lab: &Lab) -> Vec<Ipv4Net> {
    let subnets = lab.all("vpc subnet");
    let all = subnets.iter().flat_map(|it| it["v4_cidr_blocks"].as_array().unwrap());
    let mut ranges: Vec<_> = all.map(|range| range.as_str().unwrap().parse().unwrap()).collect();
    ranges.sort();
    ranges
}

fn parsed(ranges: &str) -> Vec<Ipv4Net> {
    ranges.split(' ').map(|range| range.parse().unwrap()).collect()
}

#[test]
fn a_range_avoids_the_live_and_the_declared_ones_and_is_kept() {
    let fixed = "[subnet.fixed]\nnetwork = \"main\"\ncidr = \"10.64.3.0/25\"\n[outputs]\nrange = \"{{ subnet['main-0'].cidr }}\"\n";
    let lab = pooled(&(subnets(1, 24) + fixed), "10.64.0.0/22");
    lab.yc("vpc network create --name theirs");
    lab.yc("vpc subnet create --name theirs --network-name theirs --zone ru-central1-a --range 10.64.0.0/23");
    lab.apply().exits(0);
    assert_eq!(ranges(&lab), parsed("10.64.0.0/23 10.64.2.0/24 10.64.3.0/25"));
    assert_eq!(lab.run("output stack.toml range").exits(0).stdout, "10.64.2.0/24\n");

    lab.yc("vpc subnet delete --name theirs");
    lab.run("plan stack.toml --check").exits(0);
    lab.run("plan stack.toml --check --provider yandex").exits(0);
    lab.change_to(&(subnets(3, 24) + fixed)).exits(0);
    assert_eq!(ranges(&lab), parsed("10.64.0.0/24 10.64.1.0/24 10.64.2.0/24 10.64.3.0/25"));
    assert_eq!(lab.the("vpc subnet", "main-0")["v4_cidr_blocks"][0], "10.64.2.0/24");
}

#[test]
fn another_size_is_another_range() {
    let lab = pooled(&subnets(1, 24), "10.64.0.0/22");
    // The last two have room only where it is now.
    for length in [24, 23, 22, 25] {
        lab.change_to(&subnets(1, length)).exits(0);
        assert_eq!(ranges(&lab).iter().map(Ipv4Net::prefix_len).collect::<Vec<_>>(), [length]);
        lab.run("plan stack.toml --check").exits(0);
    }
}

#[test]
fn a_pool_that_is_full_or_missing_changes_nothing() {
    let lab = pooled(&subnets(3, 24), "10.64.0.0/23");
    lab.apply().exits(1).says("subnet.main-2").says("(10.64.0.0/23) has no free /24");
    lab.run("apply stack.toml --yes --provider yandex").exits(1).says("the provider has no `address_pool`");
    assert_eq!(lab.stored().len(), 0);
}

#[test]
fn an_expression_sees_the_range_in_the_plan() {
    let group = "[security_group.main]\nnetwork = \"main\"\ningress = [{ protocol = \"any\", cidrs = [\"{{ subnet['main-0'].cidr }}\"] }]\n";
    let lab = pooled(&(subnets(1, 24) + group), "10.64.7.0/24");
    lab.run("plan stack.toml").exits(0).says("cidrs = [\"10.64.7.0/24\"] }");
    lab.apply().exits(0);
    lab.run("plan stack.toml --check").exits(0);
}
