//! From what a scope holds to what an auditor asks: whose it is, what it costs, what changed, and what needs a person. No I/O.

mod changes;
mod entry;
mod estimate;
mod exposure;
mod findings;
mod inventory;
mod labelling;
mod totals;

pub use changes::{Comparison, Difference, Movement, compare};
pub use entry::{Entry, Holder};
pub use estimate::Estimate;
pub use exposure::Opening;
pub use findings::{Fault, Finding, Severity, examine};
pub use inventory::{Inventory, Section, Term};
pub use labelling::Damage;
pub use totals::Total;

use crate::model::Identity;

/// The stacks that a person asks about. A part that is `None` fits all.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub project: Option<&'a str>,
    pub stack: Option<&'a str>,
    pub owner: Option<&'a str>,
}

impl Selection<'_> {
    pub fn has(&self, Identity { project, stack, owner }: &Identity) -> bool {
        self.fits([project, stack, owner].map(|part| Some(part.as_str())))
    }

    /// What is damaged is had where no part of it says otherwise, and what is nobody's only where nothing is chosen.
    pub fn concerns(&self, holder: &Holder) -> bool {
        match holder {
            Holder::Stack(identity) => self.has(identity),
            Holder::Damaged(parts) => self.fits(parts.each_ref().map(Option::as_deref)),
            Holder::Nobody => [self.project, self.stack, self.owner] == [None; 3],
        }
    }

    fn fits(&self, parts: [Option<&str>; 3]) -> bool {
        let mut pairs = [self.project, self.stack, self.owner].into_iter().zip(parts);
        pairs.all(|(wanted, part)| wanted.zip(part).is_none_or(|(wanted, part)| wanted == part))
    }
}
