//! Chooses the provider and the scope, and connects to them.

use std::sync::Arc;

use super::console::Console;
use super::failure::Failure;
use crate::driver::yandex::{Trace, Yandex, Yc};
use crate::driver::{Driver, Reason, watchdog};
use crate::exec::{Cloud, Limits, Permits, Survey, SystemClock};
use crate::model::{Kind, Stack};
use crate::plan::Plan;
use crate::report::text::{PLAIN, line, shell_command};
use crate::report::{Complaint, Place};
use crate::sim;
use crate::stack::Header;

pub struct Connection<'a> {
    pub place: Place,
    driver: Box<dyn Driver>,
    limits: Limits,
    reads: Permits,
    console: &'a Console,
}

impl<'a> Connection<'a> {
    pub fn open(console: &'a Console, header: Option<&Header>) -> Result<Self, Failure> {
        let options = &console.options;
        let chosen = options.provider.as_deref().map(|name| name.trim().to_ascii_lowercase());
        let provider = chosen.filter(|name| !name.is_empty()).or_else(|| header?.provider.clone());
        let provider = provider.ok_or(Failure::NoProvider)?;
        let scope = match (header.and_then(|header| header.scope.clone()), options.scope.clone()) {
            (Some(pinned), Some(given)) if pinned != given => return Err(Failure::ScopeMismatch { pinned, given }),
            (pinned, given) => pinned.or(given),
        };
        let limits =
            Limits { parallelism: options.parallelism.into(), timeout: options.timeout, settle: options.settle };
        let driver = connect(console, &provider, scope, limits)?;

        let kinds = driver.capabilities().iter().map(|capability| capability.kind);
        let is_searched =
            |kind: &Kind| options.services.is_empty() || options.services.iter().any(|it| it == kind.service);
        let kinds: Vec<_> = kinds.filter(is_searched).collect();
        let narrowed = kinds.len() < driver.capabilities().len();
        let place = Place { provider, scope: driver.scope().to_owned(), kinds, narrowed };
        if let Some(header) = header {
            console.stack_json.get_or_init(|| place.stack_json(&header.identity));
        }
        Ok(Self { place, driver, limits, reads: Permits::new(limits.reads_at_once()), console })
    }

    /// As [`Self::open`], and sure to search every kind that the stack declares.
    pub fn open_for(console: &'a Console, header: &Header, stack: &Stack) -> Result<Self, Failure> {
        let connection = Self::open(console, Some(header))?;
        stack.keys().try_for_each(|key| connection.require(key.kind))?;
        Ok(connection)
    }

    pub fn require(&self, kind: Kind) -> Result<(), Failure> {
        let is_searched = self.place.kinds.contains(&kind);
        if is_searched { Ok(()) } else { Err(Failure::KindNotSearched { kind: kind.name, service: kind.service }) }
    }

    pub fn cloud(&self) -> Cloud<'_> {
        self.cloud_in(&self.place)
    }

    /// Searches only the kinds of a place that [`Self::accept`] gave.
    pub fn cloud_in<'c>(&'c self, place: &'c Place) -> Cloud<'c> {
        Cloud {
            driver: self.driver.as_ref(),
            kinds: &place.kinds,
            limits: self.limits,
            reads: &self.reads,
            clock: &SystemClock,
            interrupt: &self.console.interrupt,
            progress: self.console.progress.as_ref(),
        }
    }

    /// Fails on any gap, except that being denied a kind that the stack does not declare is only a warning.
    /// The place that it gives leaves such a kind out.
    pub fn accept(&self, mut survey: Survey, stack: &Stack) -> Result<(Survey, Place), Failure> {
        let gaps = std::mem::take(&mut survey.gaps);
        let is_declared = |kind| stack.keys().any(|key| key.kind == kind);
        if gaps.iter().any(|gap| gap.error.reason != Reason::Denied || is_declared(gap.kind)) {
            return Err(Failure::Unlisted(gaps));
        }
        self.console.warn(&Complaint::of_gaps(&gaps));
        let mut place = self.place.clone();
        place.kinds.retain(|kind| gaps.iter().all(|gap| gap.kind != *kind));
        Ok((survey, place))
    }

    /// `survey` and `place` come from [`Self::accept`].
    pub fn plan(&self, stack: &Stack, survey: &Survey, place: &Place) -> Plan {
        let plan = self.cloud_in(place).plan(stack, survey);
        let all = self.driver.capabilities().iter().map(|capability| capability.kind);
        let unseen: Vec<_> =
            all.filter(|kind| !place.kinds.contains(kind) && !kind.is_part()).map(|it| it.name).collect();
        if !unseen.is_empty() && plan.replaced.len() > 1 {
            let message =
                format!("what is replaced may be in use by a kind that was not searched: {}", unseen.join(", "));
            self.console.warn(&[
                Complaint::new(message).hint("its delete would then fail halfway; make sure, or search those too")
            ]);
        }
        plan
    }

    /// `words` with this provider and scope spelled out, so that it means the same on any machine.
    pub fn command_line(&self, words: &[&str], switches: &[(&str, bool)]) -> String {
        let services = self.console.options.services.join(",");
        let place = ["--provider", &self.place.provider, "--scope", &self.place.scope];
        let mut all: Vec<_> = ["earmark"].iter().chain(words).chain(&place).copied().collect();
        all.extend(["--services", &services].into_iter().filter(|_| !services.is_empty()));
        all.extend(switches.iter().filter(|(_, on)| *on).map(|(switch, _)| switch));
        shell_command(&all.into_iter().map(str::to_owned).collect::<Vec<_>>())
    }
}

fn connect(
    console: &Console,
    provider: &str,
    scope: Option<String>,
    limits: Limits,
) -> Result<Box<dyn Driver>, Failure> {
    let progress = Arc::clone(&console.progress);
    let show = move |arguments: &[String]| progress.print(&line(PLAIN, format!("$ yc {}", shell_command(arguments))));
    let trace = console.options.verbose.then(|| Box::new(show) as Trace);
    let interrupt = console.interrupt.clone();
    let yc = match provider {
        "yandex" => Yc::on_path(interrupt, trace).map_err(Failure::Cloud)?,
        "sim" => {
            sim::Settings::parse(|name| std::env::var(name).ok()).map_err(Failure::SimulatorSetting)?;
            let program =
                std::env::current_exe().map_err(|error| Failure::System("find earmark's own binary", error))?;
            Yc::at(program, &["sim", "yc"], interrupt, trace)
        }
        _ => return Err(Failure::UnknownProvider(provider.to_owned())),
    };
    watchdog::start();
    Ok(Box::new(Yandex::connect(yc, scope, limits.read_timeout()).map_err(Failure::Cloud)?))
}

/// 32 hex digits that name one run.
pub fn new_operation_id() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Failure::System("get random numbers", std::io::Error::other(error.to_string())))?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}
