//! Which instance has an address. The record says so before a hook runs and until one has undone it, so no kill hides one.

use std::time::Duration;

use super::OnPrem;
use super::record::{Attachment, Held, Record, Slot};
use super::store::{Changed, Setback, Store};
use super::survey::Survey;
use crate::driver::{CloudError, Reason};
use crate::kinds::{address, instance};

impl OnPrem {
    /// With `None`, it only takes off the one that it has.
    pub(super) fn attach(&self, store: &Store, held: Held, address: Option<&str>, timeout: Duration) -> Changed<()> {
        let Some(id) = address else { return detach(store, held, timeout).map(drop) };
        let gone = || CloudError::new(Reason::Precondition, format!("the address {id} is gone"));
        let ip = match self.home_of(id).map(|home| home.slot) {
            Some(Slot::Address(ip)) => ip,
            _ => return Err(gone().into()),
        };
        let is_resumed = held.record.attachment.as_ref().is_some_and(|it| it.id == id);
        let has_another = held.record.attachment.is_some() && !is_resumed;
        let held = if has_another { detach(store, held, timeout)? } else { held };
        let attachment = |is_complete| Some(Attachment { id: id.to_owned(), ip, is_complete });
        let held = note(store, &held, attachment(false), timeout).map_err(|it| halfway_if(has_another, it))?;

        // Each writes before it looks, so of two that want one address at least one sees the other.
        let survey = Survey::take(&self.stores, timeout);
        let is_there = survey.claims(address::KIND).iter().any(|it| it.held.id == id);
        let checked = self.require_unused(&survey, id, Some(&held.id));
        if let Err(error) = checked.and_then(|()| is_there.then_some(()).ok_or_else(gone)) {
            if !is_resumed {
                note(store, &held, None, timeout).map_err(halfway)?;
            }
            return Err(halfway_if(has_another, error.into()));
        }
        if let Some(command) = &store.host.hooks.attach {
            store.run_hook(&held, ("attach_command", command), ip, timeout).map_err(halfway)?;
        }
        note(store, &held, attachment(true), timeout).map(drop).map_err(halfway)
    }

    pub(super) fn release_host(&self, store: &Store, held: Held, timeout: Duration) -> Changed<()> {
        if store.host.hooks.detach.is_none() || held.record.attachment.is_none() {
            return store.release(&held, timeout);
        }
        store.release(&detach(store, held, timeout)?, timeout).map_err(halfway)
    }

    pub(super) fn release_address(&self, store: &Store, held: &Held, timeout: Duration) -> Changed<()> {
        self.require_unused(&Survey::take(&self.stores, timeout), &held.id, None)?;
        store.release(held, timeout)
    }

    fn require_unused(&self, survey: &Survey<'_>, address: &str, except_by: Option<&str>) -> Result<(), CloudError> {
        for sighting in survey.claims(instance::KIND).iter().filter(|it| Some(it.held.id.as_str()) != except_by) {
            if let Some(Attachment { ip, .. }) = sighting.held.record.attachment.as_ref().filter(|it| it.id == address)
            {
                let what = format!("has the address {ip}, for the instance {}", sighting.held.id);
                return Err(self.stores[sighting.hosts[0]].error(Reason::InUse, &what));
            }
        }
        survey.gap(instance::KIND).map_or(Ok(()), Err)
    }
}

fn detach(store: &Store, held: Held, timeout: Duration) -> Changed<Held> {
    let Some((attachment, command)) = held.record.attachment.clone().zip(store.host.hooks.detach.as_ref()) else {
        return note(store, &held, None, timeout);
    };
    let ip = attachment.ip;
    let held = note(store, &held, Some(Attachment { is_complete: false, ..attachment }), timeout)?;
    store.run_hook(&held, ("detach_command", command), ip, timeout).map_err(halfway)?;
    note(store, &held, None, timeout).map_err(halfway)
}

fn note(store: &Store, held: &Held, attachment: Option<Attachment>, timeout: Duration) -> Changed<Held> {
    store.rewrite(held, Record { attachment, ..held.record.clone() }, timeout)
}

/// A refusal after a first change cannot say that nothing was changed.
fn halfway(setback: Setback) -> Setback {
    match setback {
        Setback::Refused(error) => Setback::Unknown(CloudError { operation_failed: true, ..error }),
        unknown => unknown,
    }
}

fn halfway_if(has_changed: bool, setback: Setback) -> Setback {
    if has_changed { halfway(setback) } else { setback }
}
