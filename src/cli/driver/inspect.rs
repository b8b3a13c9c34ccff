//! `driver list` and `driver show`, which start no driver.

use crate::cli::console::Console;
use crate::cli::drivers;
use crate::cli::failure::{Exit, Failure};
use crate::provider::install::{Error, shelf};
use crate::provider::{DriverName, Registry, home, installed};
use crate::report::{Complaint, DriverEntry, DriverList, DriverSheet};

pub fn list(console: &Console) -> Exit {
    let entries: Vec<_> = names().iter().map(|name| examine(name)).collect();
    console.finish(&DriverList { entries: &entries, directory: home::drivers_directory() }, &[]);
    console.warn(&entries.iter().filter_map(damage).collect::<Vec<_>>());
    Exit::Done
}

pub fn show(name: &str, console: &Console) -> Result<Exit, Failure> {
    let known = names();
    if !known.iter().any(|it| it == name) {
        return Err(Error::NotInstalled { name: name.to_owned(), known }.into());
    }
    let entry = &examine(name);
    let providers = Registry::users_of(name).map_err(|error| {
        let complaint = Complaint::new(format!("its providers are not known: {error}"));
        console.warn(&[complaint.hint("`earmark provider list` shows the errors")]);
    });
    let (capabilities, complaint) = (&entry.driver.map(drivers::capabilities).unwrap_or_default(), damage(entry));
    console.finish(&DriverSheet { entry, capabilities, providers: providers.ok() }, complaint.as_slice());
    Ok(if complaint.is_none() { Exit::Done } else { Exit::Failed })
}

fn names() -> Vec<String> {
    let (mut names, built_in) = (installed::names(), DriverName::built_in_words());
    names.retain(|name| !built_in.contains(&name.as_str()));
    names.into_iter().chain(built_in.into_iter().map(str::to_owned)).collect()
}

fn examine(name: &str) -> DriverEntry {
    let bare = DriverEntry { name: name.to_owned(), driver: DriverName::built_in(name), pin: None, damage: None };
    if bare.driver.is_some() {
        return bare;
    }
    match installed::find(name) {
        Ok(found) => DriverEntry {
            driver: found.map(DriverName::External),
            pin: found.map(|it| it.pin.clone()),
            damage: found.and_then(|it| it.verify().err()),
            ..bare
        },
        Err(error) => DriverEntry { pin: shelf::pin_of(name), damage: Some(error), ..bare },
    }
}

fn damage(entry: &DriverEntry) -> Option<Complaint> {
    entry.damage.as_ref().map(|error| Complaint::new(error).hint(error.way_out()))
}
