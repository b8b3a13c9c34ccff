//! The command that `earmark run` runs.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::args::Format;
use super::console::Console;
use super::failure::Failure;
use crate::driver::watchdog::Guard;
use crate::driver::{Interrupt, process};
use crate::report::Complaint;

/// How long the command has to end after a signal. CI systems leave about seven seconds for that and the destroy.
const GRACE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
/// As a shell has it.
const CANNOT_EXECUTE: u8 = 126;

pub struct Workload<'a> {
    path: PathBuf,
    words: &'a [OsString],
}

impl<'a> Workload<'a> {
    /// A misspelt command should not cost a whole apply and destroy.
    pub fn find(words: &'a [OsString]) -> Result<Self, Failure> {
        let name = words.first().cloned().unwrap_or_default();
        Ok(Self { path: which::which(&name).map_err(|_| Failure::NoSuchCommand(name))?, words })
    }

    /// Its status as a shell would give it, and the complaint if it could not be run.
    pub fn run(&self, variables: Vec<(String, String)>, console: &Console) -> Result<u8, (u8, Complaint)> {
        let mut command = Command::new(&self.path);
        command.arg0(&self.words[0]).args(&self.words[1..]).envs(variables);
        if console.options.format != Format::Table {
            command.stdout(io::stderr());
        }
        // At a terminal it must stay in our group to read the keyboard. Elsewhere a group of its own lets a signal
        // reach all that it starts.
        let is_at_terminal = File::open("/dev/tty").is_ok();
        if !is_at_terminal {
            command.process_group(0);
        }
        process::die_with_parent(&mut command);
        let status = command.spawn().and_then(|child| supervise(child, is_at_terminal, &console.interrupt));
        let code = |status: ExitStatus| status.code().or(status.signal().map(|signal| 128 + signal));
        status.map(|status| code(status).and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX)).map_err(|error| {
            let complaint = Complaint::new(format!("cannot run {}: {error}", self.path.display()));
            (CANNOT_EXECUTE, complaint.hint("check that it is a program, or a script with a working #! line"))
        })
    }
}

fn supervise(mut child: Child, is_at_terminal: bool, interrupt: &Interrupt) -> io::Result<ExitStatus> {
    let _guard = (!is_at_terminal).then(|| Guard::group(&child));
    let pid = Pid::from_child(&child);
    let send = |signal| _ = if is_at_terminal { kill_process(pid, signal) } else { kill_process_group(pid, signal) };
    let mut signalled_at = None;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        match (interrupt.signal().and_then(|number| Signal::from_named_raw(number.into())), signalled_at) {
            (Some(signal), None) => {
                signalled_at = Some(Instant::now());
                // Ctrl-C has reached it already, and many programs take a second one for "stop cleaning up".
                if !(is_at_terminal && signal == Signal::INT) {
                    send(signal);
                }
            }
            (_, Some(time)) if Instant::now().duration_since(time) > GRACE => send(Signal::KILL),
            _ => {}
        }
        thread::sleep(TICK);
    }
}
