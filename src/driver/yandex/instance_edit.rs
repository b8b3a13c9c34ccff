//! The calls that change a live instance, in the order in which they can be made. What goes, goes first.

use super::codec::{self, Request, join, part, words};
use super::edit::new_word;
use super::instance::{CODEC, with_metadata};
use crate::driver::{Amendment, CloudError};
use crate::kinds::instance::metadata_key;
use crate::kinds::interface::{ADDRESS, MOST_INTERFACES, field};
use crate::model::{FieldChange, Fields, Object, PRIVATE_IP, PUBLIC_IP, Value};

const ATTACH_DISK: &str = "attach-disk";
const INDEX: &str = "--network-interface-index";
const GROUPS: &str = "security_groups";
const CONNECTION: [&str; 3] = ["subnet", PRIVATE_IP, GROUPS];
const ANY_ADDRESS: &str = "auto";
const SHAPE: [&str; 5] = ["platform", "cores", "core_fraction", "memory_gib", "preemptible"];

type Call = Option<Result<Request, CloudError>>;

pub fn amend(instance: &Object, amendment: &Amendment<'_>) -> Result<Option<Request>, CloudError> {
    let edit = Edit { instance, amendment, wanted: instance.fields.after(amendment.changes) };
    let each_interface = || 0..MOST_INTERFACES;
    (edit.detach_disk())
        .or_else(|| each_interface().rev().find_map(|index| edit.strip_interface(index)))
        .or_else(|| edit.connect_interfaces())
        .or_else(|| each_interface().find_map(|index| edit.add_public_address(index)))
        .or_else(|| edit.reshape())
        .or_else(|| edit.change_account())
        .or_else(|| edit.change_metadata())
        .or_else(|| edit.attach_disk())
        .transpose()
}

/// The cloud refuses it while the guest is booting, in words that are not known.
pub fn waits_for_the_guest(request: &Request) -> bool {
    request.words.contains(&ATTACH_DISK)
}

struct Edit<'a> {
    instance: &'a Object,
    amendment: &'a Amendment<'a>,
    wanted: Fields,
}

impl Edit<'_> {
    fn request(&self, verb: &'static str) -> Request {
        Request::about(&CODEC, verb, self.instance)
    }

    /// By device name.
    fn disks(&self) -> impl Iterator<Item = (&str, &FieldChange)> {
        self.amendment.changes.iter().filter_map(|change| Some((change.field.strip_prefix("disks.")?, change)))
    }

    fn detach_disk(&self) -> Call {
        let id = self.disks().find_map(|(_, change)| change.old.as_ref()?.word())?;
        Some(Ok(self.request("detach-disk").flag("--disk-id", id)))
    }

    fn attach_disk(&self) -> Call {
        let (device, change) = self.disks().next()?;
        Some(Ok(self.request(ATTACH_DISK).flag("--disk-id", new_word(change)).flag("--device-name", device)))
    }

    fn change(&self, index: usize, name: &str) -> Option<&FieldChange> {
        self.amendment.of(&field(index, name))
    }

    /// For an interface that is there.
    fn cloud_index(&self, index: usize) -> Option<&str> {
        let subnet = field(index, "subnet");
        self.instance.member_ids.iter().find(|(field, ..)| *field == subnet).map(|(.., index)| index.as_str())
    }

    fn strip_interface(&self, index: usize) -> Call {
        let (cloud_index, live) = (self.cloud_index(index)?, &self.instance.fields);
        let is_public = live.get(&field(index, ADDRESS)).is_some() || is_dynamic(live, index);
        let verb = match self.change(index, ADDRESS).or(self.change(index, PUBLIC_IP)) {
            _ if self.wanted.get(&field(index, "subnet")).is_none() => "detach-network-interface",
            Some(_) if is_public => "remove-one-to-one-nat",
            _ => return None,
        };
        Some(Ok(self.request(verb).flag(INDEX, cloud_index)))
    }

    /// Fixed addresses go first, or the cloud might choose one of them for another interface.
    fn connect_interfaces(&self) -> Call {
        let is_changed = |index: &usize| CONNECTION.iter().any(|name| self.change(*index, name).is_some());
        // New ones are numbered as they are attached, so only the next of them has its turn.
        let is_due = |index: &usize| index.checked_sub(1).is_none_or(|before| self.cloud_index(before).is_some());
        let changed = (0..MOST_INTERFACES).filter(is_changed).filter(is_due);
        let (fixed, others): (Vec<_>, Vec<_>) = changed.partition(|&index| self.change(index, PRIVATE_IP).is_some());
        let ready = fixed.iter().find(|&&index| self.holder_of_address_for(index).is_none()).or(others.first());
        // Where they wait for each other, one steps aside to an address of the cloud's choice.
        let aside = fixed.iter().filter_map(|&index| self.holder_of_address_for(index)).find(|it| fixed.contains(it));
        Some(Ok(match (ready, aside) {
            (None, Some(index)) => self.connect_interface(index, Some(ANY_ADDRESS)),
            _ => {
                let index = *ready.or(fixed.first())?;
                self.connect_interface(index, self.change(index, PRIVATE_IP).map(new_word))
            }
        }))
    }

    /// The interface that now has the private address that this one is to get.
    fn holder_of_address_for(&self, index: usize) -> Option<usize> {
        let same = |at, name| self.instance.fields.get(&field(at, name)) == self.wanted.get(&field(index, name));
        (0..MOST_INTERFACES).find(|&at| same(at, "subnet") && same(at, PRIVATE_IP))
    }

    /// A subnet and the groups of its network go in one call.
    fn connect_interface(&self, index: usize, ip: Option<&str>) -> Request {
        let [subnet, _, regrouping] = CONNECTION.map(|name| self.change(index, name));
        let groups = words(self.wanted.members(&field(index, GROUPS)));
        let request = match self.cloud_index(index) {
            Some(cloud_index) => (self.request("update-network-interface").flag(INDEX, cloud_index))
                .switch("--clear-security-groups", groups.is_empty() && regrouping.is_some()),
            None => {
                let taken = self.instance.member_ids.iter().filter_map(|(.., index)| index.parse::<u64>().ok());
                self.request("attach-network-interface").flag(INDEX, taken.max().map_or(0, |last| last + 1))
            }
        };
        request
            .flag_some("--subnet-id", subnet.map(new_word))
            .flag_some("--ipv4-address", ip.or(subnet.map(|_| ANY_ADDRESS)))
            .flag_some("--security-group-id", (!groups.is_empty()).then(|| join(groups)))
    }

    fn add_public_address(&self, index: usize) -> Call {
        self.change(index, ADDRESS).or(self.change(index, PUBLIC_IP))?;
        let request = self.request("add-one-to-one-nat").flag(INDEX, self.cloud_index(index)?);
        let request = request.flag("--nat-ip-version", "ipv4");
        match self.wanted.word(&field(index, ADDRESS)) {
            Some(id) => {
                Some(self.amendment.object(id).and_then(codec::public_ip).map(|ip| request.flag("--nat-address", ip)))
            }
            None => is_dynamic(&self.wanted, index).then_some(Ok(request)),
        }
    }

    /// The platform sells only some shapes, so the whole one is sent.
    fn reshape(&self) -> Call {
        SHAPE.iter().find_map(|name| self.amendment.of(name))?;
        let Some(&Value::Size(memory)) = self.wanted.get("memory_gib") else { return None };
        let mut request = Ok(self.request("update").flag("--memory", codec::size(memory)));
        for (flag, name) in ["--platform", "--cores", "--core-fraction"].into_iter().zip(SHAPE) {
            request = request.and_then(|request| Ok(request.flag(flag, part(&self.wanted, name)?)));
        }
        let preemptible = self.amendment.of("preemptible").and_then(|change| change.new.as_ref());
        Some(
            request.map(|request| {
                preemptible.iter().fold(request, |it, on| it.switch(&format!("--preemptible={on}"), true))
            }),
        )
    }

    fn change_account(&self) -> Call {
        Some(Ok(self.request("update").flag("--service-account-id", new_word(self.amendment.of("service_account")?))))
    }

    fn change_metadata(&self) -> Call {
        let changes = self.amendment.changes.iter().filter_map(|it| Some((metadata_key(&it.field)?, it.new.as_ref())));
        let removed: Vec<_> = changes.clone().filter(|(_, new)| new.is_none()).map(|(key, _)| key).collect();
        if !removed.is_empty() {
            return Some(Ok(self.request("remove-metadata").flag("--keys", join(removed))));
        }
        changes.clone().next()?;
        let added =
            changes.filter_map(|(key, new)| if let Value::Secret(text) = new? { Some((key, text)) } else { None });
        Some(with_metadata(self.request("add-metadata"), added))
    }
}

fn is_dynamic(instance: &Fields, index: usize) -> bool {
    instance.get(&field(index, PUBLIC_IP)) == Some(&true.into())
}
