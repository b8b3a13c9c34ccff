//! What each call of the simulator takes, on a clock of the test's own. The benchmark's bounds rest on these.

use std::cell::Cell;
use std::ffi::OsString;
use std::time::Duration;

use earmark::sim::{Caller, Settings, Simulator, Store, StoreError};
use jiff::Timestamp;
use rustix::process::Signal;

#[derive(Default)]
struct Stopwatch(Cell<Duration>);

impl Caller for Stopwatch {
    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH + self.0.get()
    }

    fn sleep(&self, duration: Duration) -> bool {
        self.0.update(|elapsed| elapsed + duration);
        true
    }

    fn signal(&self, _: Signal) -> bool {
        false
    }

    fn count(&self, _: usize, _: &str) -> Result<u64, StoreError> {
        Ok(0)
    }
}

#[test]
fn calls_take_the_documented_times_at_any_scale() {
    let calls = [
        ("vpc network create it", 0, 2000),
        ("vpc network create it", 1, 400),
        ("vpc network list", 0, 400),
        ("vpc network get it", 0, 400),
        ("vpc network get other", 1, 400),
        ("config get folder-id", 0, 0),
        ("vpc subnet create it --network-name it --range 10.0.0.0/24", 0, 1500),
        ("vpc security-group create it --network-name it", 0, 2000),
        ("vpc address create it --external-ipv4 zone=ru-central1-a", 0, 1500),
        ("compute disk create it", 0, 10_000),
        ("compute instance create it --use-boot-disk disk-name=it --network-interface subnet-name=it", 0, 35_000),
        ("compute instance delete it", 0, 30_000),
        ("compute disk delete it", 0, 8000),
        ("vpc address delete it", 0, 1500),
        ("vpc security-group delete it", 0, 2000),
        ("vpc subnet delete it", 0, 1500),
        ("vpc network delete it", 0, 2000),
    ];
    for (scale, divisor) in [("1", 1), ("0.25", 4)] {
        let settings = &Settings::parse(|name| (name == "EARMARK_SIM_TIME_SCALE").then(|| scale.to_owned())).unwrap();
        let (store, caller) = (&Store::Memory(Default::default()), &Stopwatch::default());
        for (line, code, milliseconds) in calls {
            let before = caller.0.get();
            let reply =
                Simulator { store, settings, caller }.call(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
            let took = (caller.0.get() - before).as_millis();
            assert_eq!((reply.code, took), (Some(code), milliseconds / divisor), "{line}: {}", reply.stderr);
        }
    }
}
