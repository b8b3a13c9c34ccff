//! What each kind's file supplies, and the reading, creating, editing and deleting that all kinds share.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::Value as Json;

use super::api::Api;
use super::collection::{Collection, NETWORKS, SUBNETS};
use super::labelling::{self, Head};
use super::service::Service;
use super::wire::{Fields as _, unreadable};
use super::{fit, network};
use crate::driver::creation::unsendable;
use crate::driver::{Amendment, CloudError, Creation, Reason};
use crate::kinds::grammar::is_cloud_id;
use crate::model::{Capability, Claim, DESCRIPTION, Kind, Labels, Object, Status};

/// The services keep whole seconds.
const TICK: Duration = Duration::from_millis(1100);
const LONGEST_WAIT_FOR_TWINS: Duration = Duration::from_secs(30);
/// Only an object that someone has switched off has it as a field.
pub const SWITCH: &str = "admin_state_up";
const PROJECT_KEYS: [&str; 5] =
    ["project_id", "tenant_id", "owner", "os-vol-tenant-attr:tenant_id", "os-extended-snapshot-attributes:project_id"];

/// An object that has just been read, and the reply that it was read from.
pub struct Live {
    pub json: Json,
    pub object: Object,
}

type Delete = fn(&Api<'_>, &Json) -> Result<(), CloudError>;

pub struct Codec {
    pub capability: Capability,
    pub collection: Collection,
    /// Fills in the kind's own parts of an object.
    pub decode: fn(&Api<'_>, &Json, &mut Object) -> Result<(), CloudError>,
    /// Sends the one call that makes it, marked, and gives its id.
    pub create: fn(&Api<'_>, &Creation<'_>) -> Result<String, CloudError>,
    /// Why a create has ended in a wreck, or with nothing.
    pub cause: fn(&Api<'_>, &Creation<'_>, Option<&Live>) -> Option<String>,
    /// Makes some of the changes to the kind's own fields.
    pub amend: fn(&Api<'_>, &Live, &Amendment<'_>) -> Result<(), CloudError>,
    /// It refuses where the cloud would take something else along, or pull the object from under a user.
    pub delete: Option<Delete>,
}

pub const fn capability(kind: Kind) -> Capability {
    Capability { shows_progress: true, ..Capability::of(kind) }
}

pub fn in_use(why: String) -> CloudError {
    CloudError::new(Reason::InUse, format!("nothing was sent, since {why}"))
}

/// The cloud accepted a change, and has not made it.
pub fn failed(why: String) -> CloudError {
    CloudError::new(Reason::Precondition, why)
}

pub fn no_call(amendment: &Amendment<'_>) -> CloudError {
    let fields: Vec<_> = amendment.changes.iter().map(|change| change.field.as_str()).collect();
    unsendable(format!("OpenStack has no call that changes {}", fields.join(", ")))
}

impl Codec {
    pub const fn of(kind: Kind, collection: Collection) -> Self {
        Self {
            capability: capability(kind),
            collection,
            decode: |_, _, _| Ok(()),
            create: |_, creation| Err(creation.lacks("create call")),
            cause: |_, _, _| None,
            amend: |_, _, amendment| Err(no_call(amendment)),
            delete: None,
        }
    }

    /// For a kind's `create`, with the parts of the body that are its own.
    pub fn post(&self, api: &Api<'_>, creation: &Creation<'_>, own: Json) -> Result<String, CloudError> {
        api.create(self.collection, &self.collection.post(labelling::body(self.collection, creation, own)?))
    }

    fn object(&self, api: &Api<'_>, json: &Json) -> Result<Object, CloudError> {
        let id =
            json.optional("id").filter(|id| is_cloud_id(id)).ok_or_else(|| unreadable("an object has no usable id"))?;
        // Cinder's policy may hide the project. It then shows nothing of any other.
        let assumed = if self.collection.service == Service::Cinder { api.project() } else { "" };
        let keys = if self.collection.service == Service::Glance { &["owner"][..] } else { &PROJECT_KEYS };
        let scope = keys.iter().find_map(|key| json.optional(key)).unwrap_or(assumed);
        let Head { name, description, labels } = labelling::read(self.collection, json)?;
        let blank = Object::new(self.capability.kind, id.to_owned(), scope.to_owned());
        let mut object = Object { name, description, labels, created_at: json.created_at(), ..blank };
        (self.decode)(api, json, &mut object)?;
        object.uses.retain(|id| !id.is_empty());
        // Octavia keeps a balancer's port switched off.
        if json[SWITCH] == false && !fit::is_a_balancers_port(json.text(DESCRIPTION)) {
            object.fields.set(SWITCH, false.into());
        }
        if object.scope != api.project() && self.is_shareable() && network::is_shared(api, json)? {
            // It can then be `existing`, and no label on it counts.
            object = Object { scope: api.project().to_owned(), labels: Labels::new(), cloud_made: true, ..object };
        }
        Ok(object)
    }

    fn is_shareable(&self) -> bool {
        [NETWORKS, SUBNETS].contains(&self.collection)
    }

    pub fn read(&self, api: &Api<'_>, id: &str) -> Result<Option<Live>, CloudError> {
        let live = |json| Ok(Live { object: self.object(api, &json)?, json });
        api.find(self.collection, id)?.map(live).transpose()
    }

    /// The project's own, and the networks that are shared with it. An administrator would be shown every project's.
    pub fn list(&self, api: &Api<'_>, filters: &[(&str, &str)]) -> Result<Vec<Object>, CloudError> {
        let list = |more: &[(&str, &str)]| api.list(self.collection, &[more, filters].concat());
        let all = match self.collection.service {
            Service::Neutron if self.is_shareable() && filters.is_empty() => {
                let lent = list(&[("shared", "true")])?.into_iter().filter(|it| it["project_id"] != api.project());
                list(&[("project_id", api.project())])?.into_iter().chain(lent).collect()
            }
            Service::Neutron | Service::Octavia => list(&[("project_id", api.project())])?,
            Service::Nova | Service::Cinder => list(&[])?,
            Service::Glance => {
                [list(&[("owner", api.project())])?, list(&[("owner", api.project()), ("os_hidden", "true")])?].concat()
            }
        };
        api.lookups.are_shared.set(all.len() > 1);
        let objects: Result<Vec<_>, _> = all.iter().map(|json| self.object(api, json)).collect();
        api.lookups.are_shared.set(false);
        Ok(objects?.into_iter().filter(|object| object.scope == api.project()).collect())
    }

    /// `None` once it is gone.
    pub fn at_rest(&self, api: &Api<'_>, id: &str, what: &str) -> Result<Option<Live>, CloudError> {
        api.wait_for(what, || {
            Ok(Some(self.read(api, id)?).filter(|it| !it.as_ref().is_some_and(|it| it.object.status.is_in_motion())))
        })
    }

    pub fn make(&self, api: &Api<'_>, creation: &Creation<'_>) -> Result<Object, CloudError> {
        let began = Instant::now();
        let id = (self.create)(api, creation)?;
        // A rival's create shows once it has ended, and takes about as long as ours.
        let all_shown_at = Instant::now() + began.elapsed().clamp(TICK, LONGEST_WAIT_FOR_TWINS);
        match self.at_rest(api, &id, "the create")? {
            Some(Live { object, .. }) if object.status != Status::Failed => {
                Ok(self.earliest_twin(api, &object, all_shown_at).unwrap_or(object))
            }
            end => {
                let cause =
                    (self.cause)(api, creation, end.as_ref()).unwrap_or_else(|| "it gives no reason".to_owned());
                Err(failed(format!("{:?} took the create, and failed: {cause}", self.collection.service)))
            }
        }
    }

    /// Nothing refuses a namesake, so two applies would each build on their own copy, and neither copy could then go.
    /// So a create answers with the twin that promise 3 makes the winner, once none that is as old can still appear.
    fn earliest_twin(&self, api: &Api<'_>, own: &Object, all_shown_at: Instant) -> Option<Object> {
        let (identity, key) = (own.identity()?, own.key()?);
        api.sleep(all_shown_at.saturating_duration_since(Instant::now())).then_some(())?;
        let by_name: Vec<_> =
            Some(("name", own.name.as_str())).filter(|(_, name)| !name.is_empty()).into_iter().collect();
        let mut twins = self.list(api, &by_name).ok()?;
        twins.retain(|it| it.claim(&identity, api.project()) == Claim::Ours(key.clone()));
        twins.retain(|it| !matches!(it.status, Status::Failed | Status::Deleting));
        let winner =
            twins.into_iter().min_by_key(|it| (!it.in_use, it.created_at.unwrap_or(Timestamp::MAX), it.id.clone()));
        winner.filter(|it| it.id != own.id)
    }

    pub fn remove(&self, api: &Api<'_>, id: &str) -> Result<(), CloudError> {
        match self.delete {
            Some(delete) => delete(api, &api.require(self.collection, id)?),
            None => api.send(&self.collection.delete(id)).map(drop),
        }
    }
}
