//! Lends the terminal to a command that runs in a process group of its own, as a shell does for a job.
//!
//! The system stops such a command when it first uses the terminal. Only then does it get it, so Ctrl-C goes to a
//! command that is interactive, and to earmark otherwise.

use std::fs::File;

use rustix::process::{Pid, Signal, getpgrp, kill_current_process_group, kill_process_group};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr, tcsetpgrp};

pub struct TerminalLoan {
    terminal: Option<File>,
    group: Pid,
    /// How the terminal was set when it was lent.
    settings: Option<Termios>,
    is_wanted: bool,
}

impl TerminalLoan {
    pub fn for_group(group: Pid) -> Self {
        Self { terminal: File::open("/dev/tty").ok(), group, settings: None, is_wanted: false }
    }

    /// The command has been stopped by this signal.
    pub fn note_stop(&mut self, signal: i32) {
        if [Signal::TTIN, Signal::TTOU].map(Signal::as_raw).contains(&signal) {
            self.is_wanted = true;
        } else if self.take_back() {
            // Ctrl-Z was meant for the whole job. This returns when the shell resumes it.
            let _ = kill_current_process_group(Signal::TSTP);
            self.is_wanted = true;
        }
    }

    /// In the background earmark has no terminal to lend, and the command waits.
    pub fn lend_if_wanted(&mut self) {
        let Some(terminal) = self.terminal.as_ref().filter(|it| self.is_wanted && tcgetpgrp(it) == Ok(getpgrp()))
        else {
            return;
        };
        (self.settings, self.is_wanted) = (tcgetattr(terminal).ok(), false);
        let _ = tcsetpgrp(terminal, self.group);
        let _ = kill_process_group(self.group, Signal::CONT);
    }

    /// Whether it had been lent. A command that was killed may have left it without echo.
    fn take_back(&mut self) -> bool {
        let Some((terminal, settings)) = self.terminal.as_ref().zip(self.settings.take()) else { return false };
        without_being_stopped(|| {
            let _ = tcsetpgrp(terminal, getpgrp());
            let _ = tcsetattr(terminal, OptionalActions::Drain, &settings);
        });
        true
    }
}

impl Drop for TerminalLoan {
    fn drop(&mut self) {
        self.take_back();
    }
}

/// The system stops a background process that sets the terminal, unless it blocks SIGTTOU.
#[allow(unsafe_code)]
fn without_being_stopped(work: impl FnOnce()) {
    // SAFETY: all zeroes is a valid `sigset_t`, and each call gets pointers to live ones.
    unsafe {
        let (mut blocked, mut before) = std::mem::zeroed();
        libc::sigemptyset(&mut blocked);
        libc::sigaddset(&mut blocked, libc::SIGTTOU);
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
        work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
    }
}
