//! The stack that the suite applies, under identities that nobody else has.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Test;
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::{disposable, fitting};
use crate::driver::onprem;
use crate::model::{Identity, Stack};
use crate::provider::{DriverName, Provider};
use crate::report::Complaint;
use crate::source::Severity;
use crate::stack::{self, Inputs};

pub const PROJECT: &str = "earmark-test";
const FILE_NAME: &str = "sample.toml";

/// One copy of the sample, as it is first made and as it is then changed.
pub struct Specimen {
    pub made: Stack,
    pub changed: Stack,
}

enum Source {
    File(PathBuf),
    BuiltIn(&'static str),
}

/// Two copies, which differ in their owner alone.
pub fn load(test: &Test, provider: &Provider, operation: &str, console: &Console) -> Result<[Specimen; 2], Failure> {
    let source = choose(test, provider)?;
    let ttl = disposable::default_ttl(provider, PROJECT);
    let stack: String = "t-".chars().chain(operation.chars().take(8)).collect();
    let mut has_warned = false;
    let mut read = |owner: &str, round: Option<&str>| {
        let identity = Identity { project: PROJECT.to_owned(), stack: stack.clone(), owner: owner.to_owned() };
        let mut inputs = fitting::for_provider(test.variables.inputs(), Some(provider.name.clone()), console);
        if matches!(source, Source::BuiltIn(_)) && provider.driver.is_yandex() {
            let zone = provider.zone.as_deref().unwrap_or("ru-central1-a");
            inputs = inputs.suggesting("zone", zone).suggesting("image", "ubuntu-2404-lts");
        }
        let inputs = round.into_iter().fold(inputs, |inputs, round| inputs.suggesting("round", round));
        let shows_warnings = !std::mem::replace(&mut has_warned, true);
        source.read(&inputs.under(identity), ttl, shows_warnings, console)
    };
    let mut specimen =
        |owner| Ok::<_, Failure>(Specimen { made: read(owner, None)?, changed: read(owner, Some("2"))? });
    Ok([specimen("first")?, specimen("second")?])
}

fn choose(test: &Test, provider: &Provider) -> Result<Source, Failure> {
    Ok(match (&test.sample, provider.driver) {
        (Some(path), _) => Source::File(path.clone()),
        (None, DriverName::External(installed)) => {
            let path = installed.directory.join(FILE_NAME);
            if !path.is_file() {
                let complaint = Complaint::new(format!("the {} driver brings no {FILE_NAME}", provider.driver));
                return Err(Failure::Usage(complaint.hint("name a small stack file of its kinds with --sample FILE")));
            }
            Source::File(path)
        }
        (None, DriverName::OnPrem) => Source::BuiltIn(onprem::SAMPLE),
        (None, _) => Source::BuiltIn(include_str!("sample.toml")),
    })
}

impl Source {
    fn read(&self, inputs: &Inputs, ttl: Duration, shows_warnings: bool, console: &Console) -> Result<Stack, Failure> {
        let (loaded, mut findings) = match self {
            Self::File(path) => stack::load(path, inputs),
            Self::BuiltIn(text) => stack::load_text(Path::new(FILE_NAME), text, inputs),
        };
        findings.diagnostics.retain(|it| shows_warnings || it.severity == Severity::Error);
        let (_, stack) = console.accept((loaded, findings))?;
        disposable::check_unprotected(&stack)?;
        Ok(Stack { ttl: Some(ttl), ..stack })
    }
}
