use std::sync::Arc;

use super::{Definition, Draft, instance};
use crate::model::{Fields, Kind, Link, Spec, Value};
use crate::source::Table;

pub const KIND: Kind = Kind::new("target_group", "balancer");
pub const DEFINITION: Definition = Definition::of(KIND, read);

const MOST_TARGETS: usize = 254;

#[derive(Debug)]
pub struct TargetGroup {
    /// Each is reached at the private address of its first interface.
    pub instances: Vec<Link>,
    /// Of a live group: the targets that are no instance's.
    pub strays: Vec<Target>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub subnet_id: String,
    pub address: String,
}

impl Spec for TargetGroup {
    fn fields(&self) -> Fields {
        let stray = |Target { subnet_id, address }: &Target| {
            Value::Record(Fields::default().with("subnet", subnet_id.as_str()).with("address", address.as_str()))
        };
        let instances = self.instances.iter().cloned().map(Value::from);
        Fields::default().with_some("instances", Value::set(instances.chain(self.strays.iter().map(stray))))
    }
}

impl TargetGroup {
    /// The inverse of [`Spec::fields`].
    pub fn from_fields(fields: &Fields) -> Self {
        let mut group = Self { instances: Vec::new(), strays: Vec::new() };
        let Some(Value::Set(members)) = fields.get("instances") else { return group };
        for member in members {
            match member {
                Value::Link(link) => group.instances.push(link.clone()),
                Value::Record(it) => group.strays.extend(it.text("subnet").zip(it.text("address")).map(Target::new)),
                _ => {}
            }
        }
        group
    }
}

impl Target {
    pub fn new((subnet_id, address): (&str, &str)) -> Self {
        Self { subnet_id: subnet_id.to_owned(), address: address.to_owned() }
    }
}

fn read(table: &mut Table<'_>, draft: &mut Draft<'_>) -> Arc<dyn Spec> {
    table.suggest_for("instances", &["target", "targets"]);
    let list = table.require("instances", "[\"web\"]");
    let instances = list.map(|item| draft.refer_to_each(item, instance::KIND)).unwrap_or_default();
    if instances.len() > MOST_TARGETS {
        let message = format!("a target group takes {MOST_TARGETS} instances at most");
        table.diagnostics.error(table.span_of("instances"), message, "split the group");
    }
    Arc::new(TargetGroup { instances: instances.into_iter().map(Link::Resource).collect(), strays: Vec::new() })
}
