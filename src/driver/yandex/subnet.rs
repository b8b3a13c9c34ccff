use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, join};
use super::edit::new_word;
use super::reply;
use crate::driver::{Amendment, CloudError, Creation};
use crate::kinds::subnet::{KIND, Subnet, overlap, ranges};
use crate::model::{Capability, Object, ZONE};

pub const CODEC: Codec = Codec {
    capability: Capability {
        unique_names: true,
        replace_fields: &[ZONE, "network"],
        detachable_fields: &["route_table"],
        ..Capability::of(KIND)
    },
    has_label_verbs: true,
    encode,
    decode,
    amend,
    ..Codec::of(KIND, ["vpc", "subnet"])
};

fn encode(request: Request, creation: &Creation<'_>) -> Result<Request, CloudError> {
    let subnet: &Subnet = creation.spec()?;
    Ok(request
        .flag("--zone", creation.zone()?)
        .flag("--network-id", creation.id(subnet.network.as_ref())?)
        .flag("--range", join(&subnet.cidrs))
        .flag_some("--route-table-id", creation.optional_id(subnet.route_table.as_ref())?))
}

/// It cannot be without a range, so what fits beside the old ones comes first.
fn amend(subnet: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let request = |verb| Request::about(&CODEC, verb, subnet);
    let (old, new) = (ranges(&subnet.fields), ranges(&subnet.fields.after(amendment.changes)));
    let fitting: Vec<_> = new.iter().filter(|range| !old.iter().any(|it| overlap(it, range))).collect();
    let dropped: Vec<_> = old.iter().filter(|range| !new.contains(range)).collect();
    Ok(match amendment.of("route_table").map(new_word) {
        Some("") => Some(request("update").switch("--disassociate-route-table", true)),
        Some(id) => Some(request("update").flag("--route-table-id", id)),
        None if !fitting.is_empty() => Some(request("add-range").flag("--range", join(fitting))),
        None => (!dropped.is_empty()).then(|| request("remove-range").flag("--range", join(dropped))),
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    network_id: String,
    v4_cidr_blocks: Vec<String>,
    route_table_id: String,
}

fn decode(json: &Json, object: &mut Object) -> Result<(), CloudError> {
    let wire: Wire = reply::read(json)?;
    let subnet = Subnet {
        network: reply::link(&wire.network_id),
        cidrs: wire.v4_cidr_blocks.iter().filter_map(|range| range.parse().ok()).collect(),
        route_table: reply::link(&wire.route_table_id),
        ..Subnet::default()
    };
    object.describe(&subnet);
    object.uses = vec![wire.network_id, wire.route_table_id];
    Ok(())
}
