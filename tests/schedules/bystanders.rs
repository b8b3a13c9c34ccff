//! The simulated folder, and what other people have in it and do to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use earmark::model::Stack;
use earmark::sim::{Caller, Cloud, Settings, Simulator, Store, StoreError};
use fastrand::Rng;
use jiff::Timestamp;
use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::timeline::Timeline;
use crate::truth;

pub const FOLDER: &str = "b1gsimulatedfolder01";
const OUR_LABELS: &str = "managed-by=earmark,earmark-format=1,earmark-project=shop,earmark-stack=pr,earmark-owner=shop";
const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct Folder {
    pub timeline: Timeline,
    pub store: Store,
    readings: String,
    /// By id, as each must stay.
    pub foreign: Mutex<BTreeMap<String, Json>>,
    /// The ids of the foreign objects that stand in the stack's way.
    intruders: Mutex<Vec<String>>,
    pub log: Mutex<Vec<String>>,
}

/// Someone at a terminal, at one moment.
struct Person(Timestamp);

impl Caller for Person {
    fn now(&self) -> Timestamp {
        self.0
    }

    fn sleep(&self, _: Duration) -> bool {
        false
    }

    fn signal(&self, _: Signal) -> bool {
        false
    }

    fn count(&self, _: usize, _: &str) -> Result<u64, StoreError> {
        unreachable!("people meet no faults")
    }
}

impl Folder {
    pub fn new(readings: String) -> Self {
        let (timeline, store) = (Timeline::default(), Store::Memory(Mutex::default()));
        Self {
            timeline,
            store,
            readings,
            foreign: Mutex::default(),
            intruders: Mutex::default(),
            log: Mutex::default(),
        }
    }

    pub fn log(&self, text: String) {
        self.log.lock().unwrap().push(format!("{:>9.2} {text}", self.timeline.elapsed().as_secs_f64()));
    }

    pub fn settings(&self, faults: &str) -> Settings {
        let value = |name: &str| match name {
            "EARMARK_SIM_TIME_SCALE" => Some("1".to_owned()),
            "EARMARK_SIM_FAULTS" => Some(faults.to_owned()),
            "EARMARK_SIM_READINGS" => Some(self.readings.clone()),
            _ => None,
        };
        Settings::parse(value).unwrap()
    }

    pub fn now(&self) -> Arc<Cloud> {
        self.store.read(self.timeline.time()).unwrap()
    }

    /// The cloud as it will be once all that is under way has ended, if nobody does anything more.
    pub fn future(&self) -> Arc<Cloud> {
        let store = Store::Memory(Mutex::new(self.now()));
        self.call(&store, self.timeline.time() + DAY / 24, "vpc address list");
        store.read(self.timeline.time() + DAY / 12).unwrap()
    }

    pub fn wait_for_calm(&self) {
        self.timeline.skip(DAY / 24);
        self.yc("vpc address list");
        self.timeline.skip(DAY / 24);
    }

    fn call(&self, store: &Store, time: Timestamp, line: &str) -> Option<Json> {
        let words: Vec<_> = line.split(' ').chain(["--format", "json"]).map(OsString::from).collect();
        let reply = Simulator { store, settings: &self.settings(""), caller: &Person(time) }.call(&words);
        serde_json::Deserializer::from_str(&reply.stdout).into_iter().next()?.ok()
    }

    fn yc(&self, line: &str) -> Option<Json> {
        self.call(&self.store, self.timeline.time(), line)
    }

    /// Gives the id of the new object, unless the cloud refuses.
    fn plant(&self, line: &str) -> Option<String> {
        self.log(format!("a stranger runs: yc {line}"));
        let operation = self.yc(&format!("{line} --async"))?;
        let id = truth::text(operation["metadata"].as_object()?.values().next_back()?).to_owned();
        self.foreign.lock().unwrap().insert(id.clone(), truth::find(&self.future(), &id).unwrap().clone());
        Some(id)
    }

    /// Objects that look like the stack's, and that stand in nobody's way.
    pub fn populate(&self, rng: &mut Rng, stack: &Stack) {
        for _ in 0..rng.usize(0..5) {
            let named: Vec<_> = stack.resources.iter().filter(|it| !it.key.kind.is_part()).collect();
            let resource = rng.choice(named).unwrap();
            let ours = format!("--labels {OUR_LABELS},earmark-expires=1,earmark-resource={}", resource.key.name);
            let creates =
                ["vpc network create", "compute disk create", "vpc address create --external-ipv4 zone=ru-central1-a"];
            let create = rng.choice(creates).unwrap();
            let twists = ["earmark-owner=shop2", "earmark-stack=pr-1", "earmark-project=sho", "managed-by=terraform"];
            match rng.usize(0..4) {
                0 => self.plant(&format!("{create} --name {} {ours} --folder-id b1gother", resource.name)),
                1 if !create.contains(resource.key.kind.name) => {
                    self.plant(&format!("{create} --name {}", resource.name))
                }
                2 => self.plant(&format!("{create} --name {}-old", resource.name)),
                _ => self.plant(&format!("{create} {ours},{}", rng.choice(twists).unwrap())),
            };
        }
        self.wait_for_calm();
    }

    /// Takes a wanted name, moves into the stack's network, or stops one of its instances.
    pub fn intrude(&self, rng: &mut Rng, stack: &Stack) {
        let cloud = self.now();
        if !truth::is_calm(&cloud) || truth::is_busy(&cloud) {
            return;
        }
        let first = |noun| truth::ours(&cloud).find(|(name, _)| name.0 == noun).map(|(_, it)| truth::text(&it["id"]));
        let intruder = match (rng.usize(0..3), first("network"), first("instance")) {
            (0, Some(network), _) => {
                self.plant(&format!("vpc subnet create --network-id {network} --range 10.99.0.0/24"))
            }
            (1, _, Some(instance)) => {
                self.log(format!("a stranger stops {instance}"));
                self.yc(&format!("compute instance stop --id {instance} --async"));
                return;
            }
            _ => self.plant(&format!("vpc network create --name {}", stack.resources[0].name)),
        };
        self.intruders.lock().unwrap().extend(intruder);
        self.wait_for_calm();
    }

    /// Gives one of the stack's objects to another owner, unless a request for it may be on its way.
    pub fn hand_over(&self, id: &str) {
        let cloud = self.now();
        if truth::is_calm(&cloud) && !truth::is_busy(&cloud) && truth::ours(&cloud).any(|(_, it)| it["id"] == id) {
            self.log(format!("{id} is given to another owner"));
            self.tamper(|cloud| cloud.edit(id, |body| body["labels"]["earmark-owner"] = json!("heir")));
            self.foreign.lock().unwrap().insert(id.to_owned(), truth::find(&self.now(), id).unwrap().clone());
            self.intruders.lock().unwrap().push(id.to_owned());
        }
    }

    pub fn land_straggler(&self) {
        self.log("a disk of an earlier run lands".to_owned());
        self.yc(&format!(
            "compute disk create --name shop-pr-late --labels {OUR_LABELS},earmark-resource=late --async"
        ));
    }

    pub fn has_intruders(&self) -> bool {
        !self.intruders.lock().unwrap().is_empty()
    }

    /// What a person would do on reading earmark's complaints.
    pub fn evict_intruders(&self) {
        for id in self.intruders.lock().unwrap().drain(..) {
            let body = self.foreign.lock().unwrap().remove(&id).unwrap();
            self.tamper(|cloud| match body["labels"]["earmark-owner"].as_str() {
                Some("heir") => cloud.edit(&id, |body| body["labels"]["earmark-owner"] = json!("shop")),
                _ => cloud.remove(|other| other["id"] == id || other["network_id"] == id),
            });
        }
    }

    fn tamper(&self, change: impl FnOnce(&mut Cloud)) {
        let Store::Memory(cloud) = &self.store else { unreachable!() };
        change(Arc::make_mut(&mut cloud.lock().unwrap()));
    }
}
