//! `earmark audit`: what needs a person.

use clap::{Args, ValueEnum};

use super::console::Console;
use super::failure::{Exit, Failure};
use super::reach::Reach;
use super::rounds::{self, Rounds};
use crate::audit::{self, Fault, Finding, Severity};
use crate::report::{AuditReport, Complaint, Searched};

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    reach: Reach,
    /// Exit with 4 if there is a finding of this severity or a higher one
    #[arg(long, value_name = "SEVERITY", default_value = "high", ignore_case = true)]
    fail_on: Threshold,
    /// Leave out a check, or the findings about an id or a reference: WHAT, or CHECK:WHAT for one check alone
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Low,
    Medium,
    High,
    Never,
}

pub fn run(arguments: &Audit, console: &Console) -> Result<Exit, Failure> {
    let sources = &arguments.reach.sources(console)?;
    let rounds = Rounds { console, sources, is_wide: arguments.reach.is_wide(), needed: None, is_needed_alone: false };
    let visits = rounds.make(|seen| {
        let mut findings = audit::examine(seen.objects, &seen.inventory, seen.searched.listed_at.unwrap_or_default());
        findings.retain(|finding| finding.concerns(arguments.reach.selection()));
        findings
    })?;
    let mut found = rounds.gather(visits, |it| format!("{} {}", it.fault.check(), it.entries[0].id));

    let rules: Vec<_> = arguments.ignore.iter().map(|rule| rule.trim()).collect();
    for rule in rules.iter().filter(|rule| !Fault::CHECKS.iter().any(|check| rule.eq_ignore_ascii_case(check))) {
        if !found.iter().any(|(place, finding)| ignores(rule, place, finding)) {
            let hint = format!("give an id or a reference of a finding, or one of: {}", Fault::CHECKS.join(", "));
            console.warn(&[Complaint::new(format!("--ignore \"{rule}\" fits no finding")).hint(hint)]);
        }
    }
    let all = found.iter().count();
    for (place, findings) in found.coverage.scopes.iter().zip(&mut found.items) {
        findings.retain(|finding| !rules.iter().any(|rule| ignores(rule, place, finding)));
    }
    let report =
        AuditReport { found: &found, ignored: all - found.iter().count(), services: &console.options.services };
    console.finish(&report, &found.coverage.complaints());

    let least = match arguments.fail_on {
        Threshold::Low => Some(Severity::Low),
        Threshold::Medium => Some(Severity::Medium),
        Threshold::High => Some(Severity::High),
        Threshold::Never => None,
    };
    let is_grave = least.is_some_and(|least| found.iter().any(|(_, finding)| finding.fault.severity() >= least));
    Ok(if is_grave && found.coverage.is_complete() { Exit::Changes } else { rounds::exit(&found.coverage) })
}

fn ignores(rule: &str, place: &Searched, finding: &Finding) -> bool {
    let check = finding.fault.check();
    let what = rule.split_once(':').filter(|(it, _)| it.eq_ignore_ascii_case(check)).map_or(rule, |(_, what)| what);
    let is_about_it = matches!(&finding.entries[..], [only] if only.id == what);
    rule.eq_ignore_ascii_case(check)
        || is_about_it
        || finding.reference(&place.provider, place.scope()).is_some_and(|it| it == what)
}
