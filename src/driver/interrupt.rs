//! SIGINT and SIGTERM, as something that running work can ask about.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Clone, Default)]
pub struct Interrupt {
    signal: Arc<AtomicUsize>,
    noticed_at: Arc<OnceLock<Instant>>,
    armed: Arc<AtomicBool>,
}

impl Interrupt {
    /// How long after a signal a mutation may still take to answer.
    pub const MUTATION_GRACE: Duration = Duration::from_secs(2);
    /// How long after a signal looking goes on. CI systems follow with SIGKILL after about seven seconds.
    pub const LOOKING_GRACE: Duration = Duration::from_secs(4);

    /// From now on a first signal is only recorded. A second one ends the process at once.
    pub fn arm(&self) -> io::Result<()> {
        if self.armed.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&signalled))?;
            flag::register(signal, Arc::clone(&signalled))?;
            flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
        }
        Ok(())
    }

    pub fn signal(&self) -> Option<u8> {
        u8::try_from(self.signal.load(Ordering::SeqCst)).ok().filter(|signal| *signal != 0)
    }

    /// Whether a signal came, and `grace` has passed since.
    pub fn is_past(&self, grace: Duration) -> bool {
        self.signal().is_some() && self.noticed_at.get_or_init(Instant::now).elapsed() >= grace
    }
}
