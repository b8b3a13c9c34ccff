use super::args::ListOwned;
use super::connection::Connection;
use super::console::Console;
use super::failure::{Exit, Failure};
use crate::kinds;
use crate::model::Identity;
use crate::report::{Complaint, OwnedListing};

pub fn run(arguments: &ListOwned, console: &Console) -> Result<Exit, Failure> {
    let mut connection = Connection::open(console, None)?;
    if let Some(definition) = arguments.kind.as_deref().and_then(kinds::by_name) {
        connection.require(definition.kind)?;
        connection.place.kinds = vec![definition.kind];
    }
    let survey = connection.cloud().survey();

    let is_wanted = |Identity { project, stack, owner }: &Identity| {
        let filters = [(&arguments.project, project), (&arguments.stack, stack), (&arguments.owner, owner)];
        filters.iter().all(|(wanted, actual)| wanted.as_ref().is_none_or(|wanted| wanted == *actual))
    };
    let mut objects: Vec<_> =
        survey.objects.iter().filter_map(|object| Some((object.identity().filter(is_wanted)?, object))).collect();
    let rank = |kind| connection.place.kinds.iter().position(|listed| *listed == kind);
    objects.sort_by_cached_key(|(identity, object)| (identity.clone(), rank(object.kind), object.key(), &object.id));

    let complete = survey.gaps.is_empty();
    console.finish(&OwnedListing { place: &connection.place, objects, complete }, &Complaint::of_gaps(&survey.gaps));
    Ok(if complete { Exit::Done } else { Exit::Failed })
}
