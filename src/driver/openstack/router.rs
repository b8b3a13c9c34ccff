use serde_json::{Value as Json, json};

use super::api::Api;
use super::codec::{Codec, no_call};
use super::collection::ROUTERS;
use super::network;
use crate::driver::CloudError;
use crate::kinds::implied::ROUTER;
use crate::model::Fields;

/// It has a gateway on an external network.
pub const EXTERNAL: &str = "external";

/// Neutron refuses to delete one that has an interface.
pub const CODEC: Codec = Codec {
    decode: |_, json, object| {
        object.fields = Fields::default().with(EXTERNAL, json["external_gateway_info"].is_object());
        Ok(())
    },
    create: |api, creation| CODEC.post(api, creation, gateway(api)?),
    amend: |api, live, amendment| {
        amendment.of(EXTERNAL).ok_or_else(|| no_call(amendment))?;
        api.send(&ROUTERS.put(&live.object.id, gateway(api)?)).map(drop)
    },
    ..Codec::of(ROUTER, ROUTERS)
};

fn gateway(api: &Api<'_>) -> Result<Json, CloudError> {
    Ok(json!({ "external_gateway_info": { "network_id": network::external(api)? } }))
}
