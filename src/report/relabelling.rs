//! What an adoption or a release is about to do.

use super::text::{CAUTION, GOOD, PLAIN, STRONG, line};
use super::{PlanReport, Preview, Report};
use crate::model::Object;
use crate::plan::{Change, Work};

pub struct RelabellingPlan<'a> {
    pub changes: &'a [Change],
    pub objects: &'a [Object],
    /// What an apply would change after an adoption.
    pub afterwards: Option<PlanReport<'a>>,
}

impl RelabellingPlan<'_> {
    fn change_text(&self, Change { resource, work, notes, .. }: &Change) -> String {
        let object = self.objects.iter().find(|object| Some(object.id.as_str()) == work.id());
        let (Some(object), Work::Relabel(relabelling)) = (object, work) else { return String::new() };
        let mut text = line(GOOD.bold(), format!("> {} {resource} ({}, \"{}\")", work.verb(), object.id, object.name));
        for (key, new) in &relabelling.labels {
            if let (Some(old), Some(new)) = (object.labels.get(key), new) {
                text += &line(CAUTION, format!("    labels.{key}: \"{old}\" -> \"{new}\""));
            }
        }
        text.extend(
            (relabelling.from.is_some() && object.is_protected())
                .then(|| line(CAUTION, "    ! it loses its protection")),
        );
        text.extend(notes.iter().map(|note| line(CAUTION, format!("    ! {note}"))));
        text
    }
}

impl Preview for RelabellingPlan<'_> {
    fn preview(&self) -> String {
        let mut text: String = self.changes.iter().map(|change| self.change_text(change)).collect();
        text += &line(PLAIN, "Only labels change.");
        text.extend(
            self.afterwards
                .iter()
                .map(|plan| format!("\n{}{}", line(STRONG, "The next apply would then do this:"), plan.text())),
        );
        text
    }
}
