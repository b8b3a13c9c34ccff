//! A finding in words: what is wrong, and what to do about it.

use super::Searched;
use super::coverage::moment;
use super::text::{count, shell_command, some_of};
use crate::audit::{Damage, Entry, Fault, Finding};
use crate::model::Identity;

pub struct Case<'a> {
    pub place: &'a Searched,
    pub finding: &'a Finding,
}

impl Case<'_> {
    pub fn message(&self) -> String {
        let entries = &self.finding.entries;
        let object = named(&entries[0]);
        let all = |entries: &[Entry]| some_of(&entries.iter().map(named).collect::<Vec<_>>());
        let lead = if self.place.is_narrowed { "as far as the searched kinds show, " } else { "" };
        match &self.finding.fault {
            Fault::Expired(time) => {
                format!(
                    "{lead}the stack expired at {}, and still has {}",
                    moment(*time),
                    count(entries.len(), "object")
                )
            }
            Fault::Unexpiring(time) => {
                format!(
                    "a part of the stack expired at {}, but no reap will take it, for lack of an expiry on {}",
                    moment(*time),
                    all(entries)
                )
            }
            Fault::Twins(held) => {
                let age =
                    |it: &Entry| it.created_at().map(|time| format!(", made at {}", moment(time))).unwrap_or_default();
                let twins: Vec<_> = entries.iter().map(|it| format!("{} ({}{})", it.id, it.status, age(it))).collect();
                format!("{} stand for this resource, and other objects use {held} of them", some_of(&twins))
            }
            Fault::Labels(damage) => {
                format!("{object}: {}", damage.iter().map(damage_text).collect::<Vec<_>>().join("; "))
            }
            Fault::Wreck => format!("{object} has failed"),
            Fault::IdleAddress => format!("{object} is reserved, and nothing uses it"),
            Fault::UnattachedDisk => {
                format!("{object}, of {} GiB, is attached to nothing", entries[0].usage.capacity.disk_gib)
            }
            Fault::Open { opening, guarded, .. } => {
                let ports: Vec<_> = opening.ports.iter().map(|(port, service)| format!("{port} ({service})")).collect();
                let ranges = opening.ranges.iter().cloned().collect::<Vec<_>>().join(", ");
                let users =
                    if guarded.is_empty() { "nothing that was listed in this scope".to_owned() } else { all(guarded) };
                format!("{object} lets {ranges} reach {}; it guards {users}", ports.join(", "))
            }
        }
    }

    pub fn remedy(&self) -> String {
        let entries = &self.finding.entries;
        let (identity, is_protected) = (entries[0].identity(), entries.iter().any(|entry| entry.is_protected));
        let remedy = match (&self.finding.fault, identity) {
            (Fault::Expired(_), Some(identity)) => {
                let kept = if is_protected { ", but for what is protected" } else { "" };
                let reap = self.reap(identity);
                return format!(
                    "apply it again to renew it; or, to delete every expired stack of this project and owner{kept}, run: {reap}"
                );
            }
            (Fault::Expired(_) | Fault::Unexpiring(_), _) => {
                "ask its owner whether it should stay: an apply gives every object the file's `ttl`, or takes it from all"
            }
            (Fault::Twins(2..), _) => {
                "apply refuses until only one is in use: decide which stays, and move or delete what uses the others"
            }
            (Fault::Twins(_), _) => {
                let kept = &entries[0].id;
                return format!(
                    "plan and apply the stack again, which keeps {kept} and deletes the rest, with any data on them"
                );
            }
            (Fault::Labels(damage), _) => match damage[..] {
                [Damage::LaterFormat(_)] => "upgrade earmark, which otherwise never changes it",
                [Damage::Garbled] => {
                    "mend the mark from another object of its stack, or take it out of the description"
                }
                _ if damage.iter().any(Damage::strands) => {
                    "no destroy deletes it as it is: mend its labels from another object of its stack, or remove them all"
                }
                _ => "apply the stack again, or mend that label in the cloud",
            },
            (Fault::Wreck, Some(_)) => {
                "apply the stack again, which replaces it; where it holds data, that needs --allow-data-loss"
            }
            (Fault::Wreck, None) => "have its owner mend or delete it",
            (Fault::IdleAddress | Fault::UnattachedDisk, _) if is_protected => {
                "it is protected, so ask its owner whether it is still needed; if so, --ignore it"
            }
            (Fault::IdleAddress | Fault::UnattachedDisk, Some(_)) => {
                "use it; or take it out of the stack file, and apply with --allow-data-loss, which deletes it for good"
            }
            (Fault::IdleAddress | Fault::UnattachedDisk, None) => {
                "have its owner delete it, or take it into a stack with `earmark adopt`"
            }
            (Fault::Open { is_default: true, .. }, _) => {
                "it is the network's default, and guards each instance that names no group: give those `security_groups`"
            }
            (Fault::Open { .. }, Some(_)) => {
                "narrow that rule's `cidrs` in the stack file, and apply; that also removes a rule that was added by hand"
            }
            (Fault::Open { .. }, None) => "narrow that rule in the cloud to the ranges that need it",
        };
        remedy.to_owned()
    }

    /// Without `--services`, so that it judges by all that the provider can see.
    fn reap(&self, Identity { project, owner, .. }: &Identity) -> String {
        let (provider, scope) = (&self.place.provider, self.place.scope());
        let words =
            ["earmark", "reap", "--project", project, "--owner", owner, "--provider", provider, "--scope", scope];
        shell_command(&words.map(str::to_owned))
    }
}

fn named(Entry { kind, id, name, .. }: &Entry) -> String {
    if name.is_empty() { format!("{kind} {id}") } else { format!("{kind} {id} (\"{name}\")") }
}

fn damage_text(damage: &Damage) -> String {
    match damage {
        Damage::Missing(key) => format!("the label `{key}` is missing"),
        Damage::Malformed(key, value) => format!("the label `{key}` cannot be \"{value}\""),
        Damage::LaterFormat(format) => format!("its labels are of format {format}, from a later earmark"),
        Damage::Garbled => "the mark in its description cannot be read".to_owned(),
    }
}
