use super::args::ListOwned;
use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::model::Identity;
use crate::report::{Complaint, OwnedListing};
use crate::{kinds, plan};

pub fn run(arguments: &ListOwned, console: &Console) -> Result<Exit, Failure> {
    let mut connection = Connection::open(console, None)?;
    let kind = arguments.kind.as_deref().and_then(kinds::kind_named);
    if let Some(kind) = kind {
        connection.require(kind)?;
        // Whether a stack has expired depends on its objects of every kind.
        connection.place.kinds.retain(|searched| arguments.expired || *searched == kind);
    }
    let cloud = connection.cloud();
    let survey = cloud.survey();
    let complete = survey.gaps.is_empty();
    let expired = arguments.expired.then(|| {
        let proof = if complete { &survey.objects[..] } else { &[] };
        plan::expired_stacks(proof, &connection.place.scope, cloud.clock.time())
    });

    let is_wanted = |identity @ Identity { project, stack, owner }: &Identity| {
        let filters = [(&arguments.project, project), (&arguments.stack, stack), (&arguments.owner, owner)];
        filters.iter().all(|(wanted, actual)| wanted.as_ref().is_none_or(|wanted| wanted == *actual))
            && expired.as_ref().is_none_or(|expired| expired.iter().any(|(it, _)| it == identity))
    };
    let of_kind = survey.objects.iter().filter(|object| kind.is_none_or(|kind| kind == object.kind));
    let mut objects: Vec<_> =
        of_kind.filter_map(|object| Some((object.identity().filter(is_wanted)?, object))).collect();
    let rank = |kind| connection.place.kinds.iter().position(|listed| *listed == kind);
    objects.sort_by_cached_key(|(identity, object)| (identity.clone(), rank(object.kind), object.key(), &object.id));

    console.finish(&OwnedListing { place: &connection.place, objects, complete }, &Complaint::of_gaps(&survey.gaps));
    Ok(if complete { Exit::Done } else { Exit::Failed })
}
