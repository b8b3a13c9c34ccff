//! Restates a stack for OpenStack. What the cloud would make unmarked becomes a resource of its own, so that it is
//! planned, marked, verified and destroyed like any other.

mod balancer;
mod machine;
mod offer;
mod plumbing;
mod preconditions;
mod settings;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use self::offer::Offer;
use self::plumbing::{Attachment, Plumbing};
pub use self::plumbing::{interface_of, is_a_balancers_port};
use super::api::Api;
use crate::driver::{Misfit, Purpose};
use crate::kinds::instance::Instance;
use crate::kinds::load_balancer::LoadBalancer;
use crate::kinds::{subnet, target_group};
use crate::model::{Flaw, Identity, Key, Resource, Stack};

/// What restating one resource needs to know of the file and the cloud. It lives on in the formulas.
struct Context {
    identity: Identity,
    /// As the file declares them.
    declared: HashMap<Key, Resource>,
    /// `None` where no setting is compared.
    offer: Option<Offer>,
}

pub fn fit(api: &Api<'_>, stack: &mut Stack, purpose: Purpose) -> Result<(), Misfit> {
    let offer = (purpose == Purpose::Planning).then(|| Offer::read(api, stack)).transpose()?;
    let declared = stack.resources.iter().map(|resource| (resource.key.clone(), resource.clone())).collect();
    let context = &Arc::new(Context { identity: stack.identity.clone(), declared, offer });
    let mut plumbing = Plumbing::new(context, &stack.resources);
    let (mut fitted, mut flaws) = (Vec::new(), Vec::new());
    for declared in stack.resources.iter().filter(|it| it.key.kind != target_group::KIND) {
        let resource = &plumbing.reading_from_ports(declared);
        let own = restate(context, resource, settings::restate);
        let all = match resource.key.kind {
            kind if kind == subnet::KIND => [own].into_iter().chain(plumbing.routing(resource)).collect(),
            _ => plumbing.ports(resource).into_iter().chain([own]).collect::<Vec<_>>(),
        };
        for result in all {
            match result {
                Ok(resource) => fitted.push(resource),
                Err(_) if purpose == Purpose::Finding => fitted.push(declared.clone()),
                Err(flaw) => flaws.push((declared.key.clone(), flaw)),
            }
        }
    }
    let mut keys: HashSet<_> = stack.existing.iter().map(|existing| existing.key.clone()).collect();
    for twice in fitted.extract_if(.., |it| !keys.insert(it.key.clone())).filter(|_| purpose == Purpose::Planning) {
        flaws.push((
            twice.key,
            Flaw::new("the OpenStack driver needs that name for a resource of its own", "rename it"),
        ));
    }
    stack.resources = fitted;
    if purpose == Purpose::Planning {
        flaws.extend(preconditions::unmet(api, stack)?);
    }
    flaws.dedup_by(|a, b| a.0 == b.0 && a.1.message == b.1.message);
    if flaws.is_empty() { Ok(()) } else { Err(Misfit::Refused(flaws)) }
}

fn restate(
    context: &Arc<Context>,
    resource: &Resource,
    how: impl Fn(&Context, &Resource) -> Result<Resource, Flaw> + Send + Sync + 'static,
) -> Result<Resource, Flaw> {
    let context = Arc::clone(context);
    resource.restated(move |resource| how(&context, resource))
}

impl Context {
    /// Where an instance or a balancer meets its subnets.
    fn attachments(&self, resource: &Resource) -> Vec<Attachment> {
        match (resource.spec.downcast::<Instance>(), resource.spec.downcast::<LoadBalancer>()) {
            (Some(instance), _) => machine::attachments(self, instance),
            (_, Some(balancer)) => balancer::attachment(self, balancer).into_iter().collect(),
            _ => Vec::new(),
        }
    }
}
