//! The command that `earmark run` runs.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, test_kill_process_group, waitpid};

use super::console::Console;
use super::failure::Failure;
use super::options::Format;
use super::terminal_loan::TerminalLoan;
use crate::driver::launcher;
use crate::driver::watchdog::Guard;
use crate::exec::Progress;
use crate::report::Complaint;

/// How long the command has to end after a signal. CI systems leave about seven seconds for that and the destroy.
const GRACE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
/// As a shell has it.
pub const CANNOT_EXECUTE: u8 = 126;

pub struct Workload<'a> {
    path: PathBuf,
    words: &'a [OsString],
}

impl<'a> Workload<'a> {
    /// A misspelt command should not cost a whole apply and destroy.
    pub fn find(words: &'a [OsString]) -> Result<Self, Failure> {
        let name = words.first().cloned().unwrap_or_default();
        let is_a_file = name.as_encoded_bytes().contains(&b'/') && Path::new(&name).exists();
        let path = which::which(&name).map_err(|_| Failure::NoSuchCommand { name, is_a_file })?;
        Ok(Self { path, words })
    }

    /// Its status as a shell would give it.
    pub fn run(&self, variables: Vec<(String, String)>, console: &Console) -> Result<u8, Complaint> {
        let mut command = Command::new(&self.path);
        command.arg0(&self.words[0]).args(&self.words[1..]).envs(variables);
        if console.options.format != Format::Table {
            command.stdout(io::stderr());
        }
        // In a group of its own, a signal reaches all that it starts.
        launcher::die_with_parent(command.process_group(0));
        command.spawn().and_then(|child| supervise(&child, console)).map_err(|error| {
            let complaint = Complaint::new(format!("cannot run {}: {error}", self.path.display()));
            complaint.hint("check that it is a program, or a script with a working #! line")
        })
    }
}

fn supervise(child: &Child, console: &Console) -> io::Result<u8> {
    let (group, _guard) = (Pid::from_child(child), Guard::group(child));
    let mut terminal = TerminalLoan::for_group(group);
    let (mut status, mut signalled_at, mut is_killed) = (None, None::<Instant>, false);
    loop {
        if status.is_none()
            && let Some((_, change)) = waitpid(Some(group), WaitOptions::NOHANG | WaitOptions::UNTRACED)?
        {
            change.stopping_signal().into_iter().for_each(|signal| terminal.note_stop(signal));
            status = change.exit_status().or(change.terminating_signal().map(|signal| 128 + signal));
        }
        // After a signal, what it started gets the rest of the grace, and no more.
        let is_lingering = || signalled_at.is_some() && !is_killed && test_kill_process_group(group).is_ok();
        if let Some(status) = status.filter(|_| !is_lingering()) {
            return Ok(status.try_into().unwrap_or(u8::MAX));
        }
        terminal.lend_if_wanted();
        match (console.interrupt.signal().and_then(|number| Signal::from_named_raw(number.into())), signalled_at) {
            (Some(signal), None) => {
                signalled_at = Some(Instant::now());
                [signal, Signal::CONT].into_iter().for_each(|signal| _ = kill_process_group(group, signal));
            }
            (_, Some(time)) if time.elapsed() > GRACE && !is_killed => {
                console.progress.note(&format!("killing what is left of the command, {GRACE:?} after the signal"));
                is_killed = true;
                let _ = kill_process_group(group, Signal::KILL);
            }
            _ => {}
        }
        thread::sleep(TICK);
    }
}
