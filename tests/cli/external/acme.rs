//! A cloud in the test's memory, behind a driver that is a real program. A test can make it misbehave in any way.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::lab::{Lab, Ran, repository};

pub const TOKEN: &str = "s3cret-of-the-provider";
pub const SAMPLE: &str = include_str!("../../fixtures/drivers/acme/sample.toml");

/// Gives the shell code that the driver ends with, or leaves the request to the cloud.
type Quirk = Box<dyn FnMut(&mut Cloud, &Json) -> Option<String> + Send>;

#[derive(Default)]
pub struct Cloud {
    pub objects: Vec<Json>,
    pub requests: Vec<Json>,
    serial: usize,
    quirk: Option<Quirk>,
}

pub fn print(mut reply: Json) -> String {
    reply["protocol"] = json!(1);
    format!("printf %s {}", shlex::try_quote(&reply.to_string()).unwrap())
}

pub fn refusal(code: &str, message: &str) -> Json {
    json!({ "refused": { "code": code, "message": message } })
}

impl Cloud {
    pub fn serve(&mut self, request: &Json) -> Json {
        let call = request["call"].as_str().unwrap();
        let id = if call == "attach" { &request["instance"] } else { &request["id"] };
        let at = self.objects.iter().position(|object| object["id"] == *id);
        let of_kind = self.objects.iter().filter(|object| object["kind"] == request["kind"]);
        let is_used = |it: &Json| it["fields"].as_object().unwrap().values().any(|value| value == id);
        match (call, at) {
            _ if request["settings"]["token"] != TOKEN => return refusal("unauthenticated", "wrong token"),
            ("connect", _) => return json!({ "scope": request["settings"]["site"] }),
            ("discover", _) => return json!({ "regions": ["north"], "zones": [], "flavors": [], "images": [] }),
            ("console", _) => return json!({ "text": "login:\n" }),
            ("list", _) => return json!({ "objects": of_kind.collect::<Vec<_>>(), "complete": true }),
            ("get", _) => return json!({ "object": at.map(|at| &self.objects[at]) }),
            ("create", _) if request["kind"] == "pool" && of_kind.clone().any(|it| it["name"] == request["name"]) => {
                return refusal("already_exists", "the name is taken");
            }
            ("create" | "allocate", _) => return json!({ "object": self.create(request) }),
            (_, None) => return refusal("not_found", "there is no such object"),
            ("delete" | "release", _) if self.objects.iter().any(is_used) => return refusal("in_use", "it is in use"),
            ("delete" | "release", Some(at)) => _ = self.objects.remove(at),
            ("attach", _) if self.objects.iter().any(|it| it["fields"].get("address") == Some(&request["address"])) => {
                return refusal("invalid", "the address is taken");
            }
            ("attach", Some(at)) => {
                let fields = self.objects[at]["fields"].as_object_mut().unwrap();
                fields.insert("address".to_owned(), request["address"].clone());
                fields.retain(|_, value| !value.is_null());
            }
            ("update", Some(at)) => assign(&mut self.objects[at], request),
            (other, _) => panic!("{other} is no call of the protocol"),
        }
        json!({ "done": true })
    }

    pub fn create(&mut self, request: &Json) -> Json {
        self.serial += 1;
        let mut object = json!({
            "kind": request["kind"],
            "id": format!("acme-{}", self.serial),
            "scope": "north",
            "facts": { "public_ip": format!("192.0.2.{}", self.serial), "private_ip": format!("10.0.0.{}", self.serial) },
        });
        assign(&mut object, request);
        self.objects.push(object.clone());
        object
    }

    pub fn the(&self, kind: &str) -> Json {
        let found: Vec<_> = self.objects.iter().filter(|object| object["kind"] == kind).collect();
        assert_eq!(found.len(), 1, "{kind}: {found:#?}");
        found[0].clone()
    }

    /// As "call kind", and an update with what it changes.
    pub fn take_mutations(&mut self) -> Vec<String> {
        let is_mutation = |it: &Json| !["connect", "list", "get"].contains(&it["call"].as_str().unwrap());
        let words = |it: Json| {
            let changed = it["changed"].as_array().into_iter().flatten();
            [&it["call"], &it["kind"]].into_iter().chain(changed).filter_map(Json::as_str).collect::<Vec<_>>().join(" ")
        };
        self.requests.drain(..).filter(is_mutation).map(words).collect()
    }

    fn answer(&mut self, request: &Json) -> String {
        self.requests.push(request.clone());
        let mut quirk = self.quirk.take();
        let answer = quirk.as_mut().and_then(|quirk| quirk(self, request));
        self.quirk = quirk;
        answer.unwrap_or_else(|| print(self.serve(request)))
    }
}

fn assign(object: &mut Json, request: &Json) {
    ["name", "description", "labels", "fields"].into_iter().for_each(|key| object[key] = request[key].clone());
    object["status"] = request["fields"].get("state").cloned().unwrap_or(json!("ready"));
}

pub struct Acme {
    pub lab: Lab,
    cloud: Arc<Mutex<Cloud>>,
    is_over: Arc<AtomicBool>,
}

impl Acme {
    /// With the driver installed, and the provider `hall` chosen.
    pub fn new(stack_file: &str) -> Self {
        let mut lab = Lab::new(stack_file);
        fs::create_dir(lab.path("spool")).unwrap();
        lab.set("HALL_TOKEN", TOKEN);
        lab.run(&format!("driver install '{}'", repository("tests/fixtures/drivers/acme").display())).exits(0);
        lab.run("provider add hall --driver acme --setting-env token=HALL_TOKEN").exits(0);
        lab.set("EARMARK_PROVIDER", "hall");
        let acme = Self { lab, cloud: Arc::default(), is_over: Arc::default() };
        let (spool, cloud, is_over) = (acme.lab.path("spool"), Arc::clone(&acme.cloud), Arc::clone(&acme.is_over));
        std::thread::spawn(move || {
            while !is_over.load(Ordering::SeqCst) {
                answer_all(&spool, &cloud);
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        acme
    }

    pub fn applied(stack_file: &str) -> Self {
        let acme = Self::new(stack_file);
        acme.lab.apply().exits(0);
        acme.cloud().take_mutations();
        acme
    }

    pub fn cloud(&self) -> MutexGuard<'_, Cloud> {
        self.cloud.lock().unwrap()
    }

    pub fn misbehave(&self, quirk: impl FnMut(&mut Cloud, &Json) -> Option<String> + Send + 'static) {
        self.cloud().quirk = Some(Box::new(quirk));
    }

    pub fn behave(&self) {
        self.cloud().quirk = None;
    }

    pub fn destroy(&self) -> Ran {
        self.lab.run("destroy --project demo --stack acme --yes --settle 300ms")
    }
}

impl Drop for Acme {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::SeqCst);
    }
}

fn answer_all(spool: &Path, cloud: &Mutex<Cloud>) {
    let paths = fs::read_dir(spool).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "request")) {
        let request = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        fs::write(&path, cloud.lock().unwrap().answer(&request)).unwrap();
        fs::rename(&path, path.with_extension("answer")).unwrap();
    }
}
