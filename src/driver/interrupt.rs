//! SIGINT, SIGTERM and SIGHUP, as something that running work can ask about.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

#[derive(Clone, Default)]
pub struct Interrupt {
    signal: Arc<AtomicUsize>,
    noticed_at: Arc<OnceLock<Instant>>,
    cancelled: Arc<AtomicBool>,
    shielded: Arc<AtomicBool>,
}

impl Interrupt {
    /// How long after a signal a mutation may still take to answer.
    pub const MUTATION_GRACE: Duration = Duration::from_secs(2);
    /// How long after a signal looking goes on. CI systems follow with SIGKILL after about seven seconds.
    pub const LOOKING_GRACE: Duration = Duration::from_secs(4);

    /// From now on a first signal is only recorded. A second one ends the process at once.
    pub fn arm(&self) -> io::Result<()> {
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&signalled))?;
            flag::register(signal, Arc::clone(&signalled))?;
            flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
        }
        // A closing terminal sends it twice, so it never counts as a second signal. `nohup` keeps its meaning.
        if !is_ignored(SIGHUP) {
            flag::register_usize(SIGHUP, Arc::clone(&self.signal), SIGHUP as usize)?;
        }
        // An output file at its size limit must be a failed write, and not the end of the process.
        flag::register(SIGXFSZ, Arc::default()).map(drop)
    }

    /// As if the signal had come.
    pub fn raise(&self, signal: u8) {
        self.signal.store(signal.into(), Ordering::SeqCst);
    }

    /// Ends running work at once and with no report of a signal, until [`Self::shield`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    /// From now on work takes no notice of a first signal, past or future.
    pub fn shield(&self) {
        self.shielded.store(true, Ordering::SeqCst);
        self.cancelled.store(false, Ordering::SeqCst);
    }

    pub fn received(&self) -> Option<u8> {
        u8::try_from(self.signal.load(Ordering::SeqCst)).ok().filter(|signal| *signal != 0)
    }

    /// The signal that work must give way to.
    pub fn signal(&self) -> Option<u8> {
        self.received().filter(|_| !self.shielded.load(Ordering::SeqCst))
    }

    /// Whether nothing new may start.
    pub fn is_stopping(&self) -> bool {
        self.signal().is_some() || self.cancelled.load(Ordering::SeqCst)
    }

    /// Whether work that has `grace` after a signal must end now.
    pub fn is_past(&self, grace: Duration, now: Instant) -> bool {
        let since_signal = self.signal().map(|_| now.saturating_duration_since(*self.noticed_at.get_or_init(|| now)));
        since_signal.is_some_and(|time| time >= grace) || self.cancelled.load(Ordering::SeqCst)
    }
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
