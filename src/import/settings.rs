//! Finds the settings that earmark neither writes nor compares. Whatever is not known to be covered is named, so a
//! setting that the cloud gains later is too.

use std::collections::BTreeSet;

use serde_json::Value as Json;

/// Dotted paths without indices, each with all below it. `path=value` covers only that value, in any letter case.
const EVERYWHERE: &str = "id folder_id created_at name description labels status network_id route_table_id \
    v4_cidr_blocks default_security_group_id reserved used region_id shared_egress_gateway zone type size product_ids \
    block_size=4096 hardware_generation platform_id fqdn service_account_id metadata scheduling_policy.preemptible \
    resources.cores resources.memory resources.core_fraction boot_disk.disk_id boot_disk.device_name \
    boot_disk.auto_delete boot_disk.mode=READ_WRITE external_ipv4_address.address external_ipv4_address.zone_id \
    family storage_size disk_size min_disk_size source_disk_id";

pub const OF_THE_API: &str = "zone_id type_id ip_version instance_ids source_image_id source_snapshot_id \
    default_for_network os.type=LINUX last_authenticated_at private_visibility public_visibility targets \
    static_routes.destination_prefix static_routes.next_hop_address static_routes.gateway_id \
    rules.id rules.description rules.direction rules.ports rules.protocol_name rules.protocol_number rules.cidr_blocks \
    rules.security_group_id rules.predefined_target network_settings.type=STANDARD \
    secondary_disks.disk_id secondary_disks.device_name secondary_disks.auto_delete secondary_disks.mode=READ_WRITE \
    network_interfaces.index network_interfaces.mac_address network_interfaces.subnet_id \
    network_interfaces.security_group_ids network_interfaces.primary_v4_address.address \
    network_interfaces.primary_v4_address.one_to_one_nat.address \
    network_interfaces.primary_v4_address.one_to_one_nat.ip_version \
    metadata_options.gce_http_endpoint=ENABLED metadata_options.gce_http_token=ENABLED \
    metadata_options.aws_v1_http_endpoint=ENABLED metadata_options.aws_v1_http_token=DISABLED \
    serial_port_settings.ssh_authorization=INSTANCE_METADATA gpu_settings \
    listeners.name listeners.address listeners.port listeners.target_port listeners.protocol listeners.subnet_id \
    listeners.ip_version=IPV4 attached_target_groups";

pub const OF_TERRAFORM: &str = "timeouts allow_recreate allow_stopping_for_update subnet_ids hostname image_id \
    snapshot_id os_type=linux source_disk source_family source_image source_snapshot target_group_id target public \
    private_networks static_route network_acceleration_type=standard maintenance_policy=unspecified \
    rule.id rule.description rule.protocol rule.port rule.from_port rule.to_port rule.v4_cidr_blocks \
    rule.v6_cidr_blocks rule.security_group_id rule.predefined_target \
    boot_disk.initialize_params.name boot_disk.initialize_params.description boot_disk.initialize_params.size \
    boot_disk.initialize_params.type boot_disk.initialize_params.image_id boot_disk.initialize_params.snapshot_id \
    boot_disk.initialize_params.block_size=4096 \
    secondary_disk.disk_id secondary_disk.device_name secondary_disk.auto_delete secondary_disk.mode=READ_WRITE \
    network_interface.index network_interface.mac_address network_interface.subnet_id network_interface.ipv4 \
    network_interface.ip_address network_interface.nat network_interface.nat_ip_address \
    network_interface.nat_ip_version network_interface.security_group_ids \
    metadata_options.gce_http_endpoint=1 metadata_options.gce_http_token=1 \
    metadata_options.aws_v1_http_endpoint=1 metadata_options.aws_v1_http_token=2 \
    listener.name listener.port listener.target_port listener.protocol listener.external_address_spec.address \
    listener.external_address_spec.ip_version=ipv4 listener.internal_address_spec.address \
    listener.internal_address_spec.subnet_id listener.internal_address_spec.ip_version=ipv4 attached_target_group";

/// It names the settings and never their values.
pub fn remark(document: &Json, covered: &str) -> Option<String> {
    let covered: Vec<_> = EVERYWHERE.split(' ').chain(covered.split(' ')).collect();
    let mut found = BTreeSet::new();
    walk(document, "", &covered, &mut found);
    let names = found.into_iter().collect::<Vec<_>>().join(", ");
    (!names.is_empty()).then(|| format!("the file has no place for {names}: kept, but lost if it is ever replaced"))
}

fn walk(value: &Json, path: &str, covered: &[&str], found: &mut BTreeSet<String>) {
    let text = match value {
        _ if covered.contains(&path) => return,
        Json::Array(items) => return items.iter().for_each(|item| walk(item, path, covered, found)),
        Json::Object(entries) => {
            let below = |key: &str| match (path, key) {
                ("", "ingress" | "egress") => "rule".to_owned(),
                ("", _) => key.to_owned(),
                _ => format!("{path}.{key}"),
            };
            return entries.iter().for_each(|(key, value)| walk(value, &below(key), covered, found));
        }
        Json::String(text) => text.clone(),
        other => other.to_string(),
    };
    let setting = format!("{path}={text}");
    if !matches!(text.as_str(), "" | "0" | "false" | "null")
        && !covered.iter().any(|it| it.eq_ignore_ascii_case(&setting))
    {
        found.insert(path.to_owned());
    }
}
