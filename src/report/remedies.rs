//! A finding in words: what is wrong, and what to do about it.

use super::Searched;
use super::coverage::moment;
use super::text::{count, shell_command};
use crate::audit::{Damage, Entry, Fault, Finding, Term};
use crate::model::Identity;

pub struct Case<'a> {
    pub place: &'a Searched,
    pub finding: &'a Finding,
    pub services: &'a [String],
}

impl Case<'_> {
    pub fn message(&self) -> String {
        let entries = &self.finding.entries;
        let Entry { kind, id, name, usage, .. } = &entries[0];
        let object = if name.is_empty() { format!("{kind} {id}") } else { format!("{kind} {id} (\"{name}\")") };
        let ids = || entries.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>().join(", ");
        match &self.finding.fault {
            Fault::Expired(Term::Over(time)) => {
                format!("the stack expired at {}, and still has {}", moment(*time), count(entries.len(), "object"))
            }
            Fault::Expired(Term::OverInPart(time, without)) => {
                format!(
                    "the stack expired at {}, but no reap will take it: it has {} with no expiry",
                    moment(*time),
                    count(*without, "object")
                )
            }
            Fault::Twins(in_use) => {
                format!("{} objects stand for this resource, {in_use} of them in use: {}", entries.len(), ids())
            }
            Fault::Labels(damage) => {
                format!("{object}: {}", damage.iter().map(damage_text).collect::<Vec<_>>().join("; "))
            }
            Fault::Wreck => format!("{object} has failed"),
            Fault::IdleAddress => format!("{object} is reserved, and nothing uses it"),
            Fault::UnattachedDisk => format!("{object}, of {} GiB, is attached to nothing", usage.capacity.disk_gib),
            Fault::Open { opening, is_unused, .. } => {
                let ports: Vec<_> = opening.ports.iter().map(|(port, service)| format!("{port} ({service})")).collect();
                let ranges = opening.ranges.iter().cloned().collect::<Vec<_>>().join(", ");
                let unused = if *is_unused { "; nothing uses it yet" } else { "" };
                format!("{object} lets {ranges} reach {}{unused}", ports.join(", "))
            }
        }
    }

    pub fn remedy(&self) -> String {
        let entries = &self.finding.entries;
        let identity = entries[0].identity();
        let either = |owned: &str, unowned: &str| if identity.is_some() { owned } else { unowned }.to_owned();
        match &self.finding.fault {
            Fault::Expired(Term::Over(_)) if entries.iter().any(|entry| entry.is_protected) => format!(
                "apply it again to renew it; or lift `protect` from what need not stay, and run: {}",
                self.command("reap", identity)
            ),
            Fault::Expired(Term::Over(_)) => format!("apply it again to renew it, or run: {}", self.command("reap", identity)),
            Fault::Expired(Term::OverInPart(..)) => {
                format!("apply it again to renew all of it, or run: {}", self.command("destroy", identity))
            }
            Fault::Twins(2..) => "move their users to one of them; the next apply deletes the rest".to_owned(),
            Fault::Twins(_) => {
                format!("apply the stack again, which keeps {}; where they hold data, that needs --allow-data-loss", entries[0].id)
            }
            Fault::Labels(damage) => match damage[..] {
                [Damage::LaterFormat(_)] => "upgrade earmark, which otherwise never changes it",
                [Damage::Garbled] => "mend the mark from another object of its stack, or take it out of the description",
                _ if damage.iter().any(Damage::strands) => {
                    "no destroy deletes it as it is: mend its labels from another object of its stack, or remove them all"
                }
                _ => "apply the stack again, or mend that label in the cloud",
            }
            .to_owned(),
            Fault::Wreck => either(
                "apply the stack again, which replaces it; where it holds data, that needs --allow-data-loss",
                "have its owner mend or delete it",
            ),
            Fault::IdleAddress | Fault::UnattachedDisk => either(
                "use it; or take it out of the stack file, and apply with --allow-data-loss, which deletes it for good",
                "find its owner, and delete it in the cloud or take it into a stack with `earmark adopt`",
            ),
            Fault::Open { is_default: true, .. } => {
                "it is the network's default, and guards each instance that names no group: give those `security_groups`".to_owned()
            }
            Fault::Open { .. } => either(
                "narrow that rule's `cidrs` in the stack file, and apply; that also removes a rule that was added by hand",
                "narrow that rule in the cloud to the ranges that need it",
            ),
        }
    }

    /// A reap takes every expired stack of a project and an owner.
    fn command(&self, verb: &str, identity: Option<&Identity>) -> String {
        let mut words = vec!["earmark", verb];
        if let Some(Identity { project, stack, owner }) = identity {
            words.extend(["--project", project]);
            words.extend(["--stack", stack].into_iter().filter(|_| verb != "reap"));
            words.extend(["--owner", owner]);
        }
        let services = self.services.join(",");
        words.extend(["--provider", &self.place.provider, "--scope", self.place.scope()]);
        words.extend(["--services", &services].into_iter().filter(|_| !services.is_empty()));
        shell_command(&words.into_iter().map(str::to_owned).collect::<Vec<_>>())
    }
}

fn damage_text(damage: &Damage) -> String {
    match damage {
        Damage::Missing(key) => format!("the label `{key}` is missing"),
        Damage::Malformed(key, value) => format!("the label `{key}` cannot be \"{value}\""),
        Damage::LaterFormat(format) => format!("its labels are of format {format}, from a later earmark"),
        Damage::Garbled => "the mark in its description cannot be read".to_owned(),
    }
}
