//! What people and programs read. Text from a file or a cloud passes through [`text::clean`] on its way here.

mod complaint;
mod diagnostics;
pub mod env_file;
mod life;
mod listing;
pub mod outputs;
mod plan;
mod progress;
mod reap;
mod run;
mod status;
mod table;
pub mod text;

use std::fmt;

use serde_json::{Value as Json, json};

pub use complaint::Complaint;
pub use diagnostics::Validation;
pub use life::LifeReport;
pub use listing::OwnedListing;
pub use plan::{PlanReport, conflicts_json};
pub use progress::ProgressDisplay;
pub use reap::{ReapPlan, ReapReport};
pub use run::{Job, RunReport};
pub use status::StatusReport;
pub use table::Rows;

use crate::model::{Identity, Kind};

/// The result of a command, in each of the three formats.
pub trait Report {
    /// May hold colour codes.
    fn text(&self) -> String;
    /// An object. `format` and `errors` are added to it on the way out.
    fn json(&self) -> Json;
    fn rows(&self) -> Rows;
}

/// Where a command looked.
#[derive(Clone)]
pub struct Place {
    pub provider: String,
    pub scope: String,
    pub kinds: Vec<Kind>,
    /// The driver has kinds that were not searched.
    pub narrowed: bool,
}

impl Place {
    pub fn stack_json(&self, identity: &Identity) -> Json {
        let Identity { project, stack, owner } = identity;
        json!({ "project": project, "stack": stack, "owner": owner, "provider": self.provider, "scope": self.scope })
    }

    fn kind_names(&self) -> Vec<&'static str> {
        self.kinds.iter().map(|kind| kind.name).collect()
    }

    fn searched(&self) -> String {
        format!("Searched {self} for: {}.", self.kind_names().join(", "))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scope {} of provider {}", self.scope, self.provider)
    }
}
