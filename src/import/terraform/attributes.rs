//! The attributes of the Yandex provider's resources, as the API documents that they were read from.
//!
//! A state spells "not set" as null, "" or -1, holds a single block as a list of one, and gives sizes in GiB.

use serde_json::{Value as Json, json};

use crate::kinds;
use crate::model::Kind;

pub fn kind_of(type_name: &str) -> Option<Kind> {
    let name = match type_name.strip_prefix("yandex_")? {
        "vpc_gateway" => "nat_gateway",
        "vpc_default_security_group" => "security_group",
        "lb_target_group" => "target_group",
        "lb_network_load_balancer" => "load_balancer",
        "dns_zone" => "dns_zone",
        "iam_service_account" => "service_account",
        other => other.strip_prefix("vpc_").or_else(|| other.strip_prefix("compute_"))?,
    };
    kinds::by_name(name).map(|definition| definition.kind)
}

pub fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Json) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn each(blocks: &Json, convert: impl Fn(&Json) -> Json) -> Json {
    list(blocks).iter().map(convert).collect()
}

fn bytes(gib: &Json) -> Json {
    gib.as_f64().map(|gib| (gib * f64::from(1 << 30)) as i64).into()
}

fn upper(word: &Json) -> Option<String> {
    text(word).map(str::to_ascii_uppercase)
}

/// `rules` are those that resources of their own add to a group.
pub fn document(kind: Kind, type_name: &str, it: &Json, rules: &[&Json]) -> Json {
    let mut document = match kind.name {
        "subnet" => json!({ "v4_cidr_blocks": it["v4_cidr_blocks"], "route_table_id": it["route_table_id"] }),
        "security_group" => {
            let inline = ["ingress", "egress"].map(|way| list(&it[way]).iter().map(move |it| rule(it, &way.into())));
            let all = inline.into_iter().flatten().chain(rules.iter().map(|it| rule(it, &it["direction"])));
            json!({ "rules": all.collect::<Json>(), "default_for_network": type_name.contains("default") })
        }
        "address" => json!({
            "reserved": it["reserved"].as_bool().unwrap_or(true),
            "external_ipv4_address": it["external_ipv4_address"][0],
        }),
        "route_table" => json!({ "static_routes": it["static_route"] }),
        "disk" => json!({
            "type_id": it["type"],
            "size": bytes(&it["size"]),
            "source_image_id": it["image_id"],
            "source_snapshot_id": it["snapshot_id"],
        }),
        "instance" => instance(it),
        "snapshot" => json!({ "source_disk_id": it["source_disk_id"] }),
        "image" => json!({ "family": it["family"] }),
        "target_group" => json!({ "targets": it["target"] }),
        "load_balancer" => balancer(it),
        "dns_zone" => json!({
            "zone": it["zone"],
            "private_visibility": { "network_ids": it["private_networks"] },
            "public_visibility": (it["public"] == true).then(|| json!({})),
        }),
        _ => json!({}),
    };
    for key in ["id", "folder_id", "name", "description", "labels", "network_id"] {
        document[key] = it[key].clone();
    }
    document["zone_id"] = text(&it["zone"]).filter(|_| kind != kinds::dns_zone::KIND).into();
    document["status"] = upper(&it["status"]).unwrap_or_else(|| "READY".to_owned()).into();
    drop_nulls(&mut document);
    document
}

/// The attributes that a `yandex_compute_disk` would have, of the boot disk that an instance describes.
pub fn boot_disk(instance: &Json) -> Option<Json> {
    let attachment = &instance["boot_disk"][0];
    let mut disk = Some(attachment["initialize_params"][0].clone()).filter(Json::is_object)?;
    disk["id"] = text(&attachment["disk_id"])?.into();
    ["folder_id", "zone"].into_iter().for_each(|key| disk[key] = instance[key].clone());
    Some(disk)
}

fn rule(it: &Json, direction: &Json) -> Json {
    let port = |key: &str| it["port"].as_u64().filter(|port| *port > 0).or(it[key].as_u64());
    let protocol = text(&it["protocol"]).unwrap_or("ANY");
    json!({
        "direction": upper(direction),
        "description": it["description"],
        "protocol_name": protocol,
        "ports": { "from_port": port("from_port"), "to_port": port("to_port") },
        "cidr_blocks": { "v4_cidr_blocks": it["v4_cidr_blocks"], "v6_cidr_blocks": it["v6_cidr_blocks"] },
        "security_group_id": it["security_group_id"],
        "predefined_target": it["predefined_target"],
    })
}

fn instance(it: &Json) -> Json {
    let resources = &it["resources"][0];
    let interface = |it: &Json| {
        let nat = (it["nat"] == true).then(|| json!({ "address": text(&it["nat_ip_address"]) }));
        json!({
            "index": it["index"],
            "subnet_id": it["subnet_id"],
            "security_group_ids": it["security_group_ids"],
            "primary_v4_address": { "address": it["ip_address"], "one_to_one_nat": nat },
        })
    };
    json!({
        "platform_id": it["platform_id"],
        "resources": {
            "cores": resources["cores"],
            "core_fraction": resources["core_fraction"],
            "memory": bytes(&resources["memory"]),
        },
        "boot_disk": it["boot_disk"][0],
        "secondary_disks": it["secondary_disk"],
        "network_interfaces": each(&it["network_interface"], interface),
        "fqdn": it["fqdn"],
        "scheduling_policy": it["scheduling_policy"][0],
        "service_account_id": it["service_account_id"],
        "metadata": it["metadata"],
    })
}

fn balancer(it: &Json) -> Json {
    let listener = |it: &Json| {
        let (inner, outer) = (&it["internal_address_spec"][0], &it["external_address_spec"][0]);
        json!({
            "name": it["name"],
            "port": it["port"],
            "target_port": it["target_port"],
            "protocol": text(&it["protocol"]).unwrap_or("tcp"),
            "address": text(&outer["address"]).or(text(&inner["address"])),
            "subnet_id": inner["subnet_id"],
        })
    };
    let check = |it: &Json| {
        let seconds = |key: &str| it[key].as_u64().map(|seconds| format!("{seconds}s"));
        json!({
            "interval": seconds("interval"),
            "timeout": seconds("timeout"),
            "healthy_threshold": it["healthy_threshold"],
            "unhealthy_threshold": it["unhealthy_threshold"],
            "tcp_options": it["tcp_options"][0],
            "http_options": it["http_options"].get(0).map(|it| json!({ "port": it["port"], "path": text(&it["path"]) })),
        })
    };
    let group = |it: &Json| json!({ "target_group_id": it["target_group_id"], "health_checks": each(&it["healthcheck"], check) });
    json!({
        "type": upper(&it["type"]),
        "listeners": each(&it["listener"], listener),
        "attached_target_groups": each(&it["attached_target_group"], group),
    })
}

/// The API leaves out what is not set.
fn drop_nulls(value: &mut Json) {
    match value {
        Json::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
