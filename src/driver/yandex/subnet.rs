use serde::Deserialize;
use serde_json::Value as Json;

use super::codec::{Codec, Request, join};
use super::reply;
use crate::driver::{CloudError, Creation};
use crate::kinds::subnet::{KIND, Subnet};
use crate::model::{Capability, Object, ZONE};

pub const CODEC: Codec = Codec {
    capability: Capability { unique_names: true, replace_fields: &[ZONE, "network"], ..Capability::of(KIND) },
    has_label_verbs: true,
    encode,
    decode,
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
    };
    object.describe(&subnet);
    object.uses = vec![wire.network_id, wire.route_table_id];
    Ok(())
}
