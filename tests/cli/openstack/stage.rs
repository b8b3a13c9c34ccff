//! earmark in front of a tape. With `RECORD_OPENSTACK` naming the lab's clouds.yaml, in front of the lab, and the tape is made.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value as Json, json};

use super::server::{self, Reply, Request};
use super::tape::{ORIGIN, Tape};
use crate::lab::{Lab, Ran, repository};

pub const KEYSTONE: &str = "/18770/v3";
pub const NEUTRON: &str = "/18771/v2.0";
pub const NOVA: &str = "/18774/v2.1";
const LOOPBACK: &str = "http://127.0.0.1:";

/// Stands between earmark and the cloud, to which it may pass a request.
type Hook = Arc<dyn Fn(Request, &dyn Fn(&Request) -> Reply) -> Option<Reply> + Send + Sync>;

struct State {
    tape: Tape,
    hook: Option<Hook>,
    requests: Vec<Request>,
    surprises: Vec<String>,
    token: String,
}

pub struct Stage {
    pub lab: Lab,
    pub origin: String,
    is_recording: bool,
    /// It plays only the beginning of another test's tape.
    is_borrowed: bool,
    state: Arc<Mutex<State>>,
}

impl Stage {
    /// `user` is one of the lab's.
    pub fn new(tape: &str, user: &str, stack_file: &str) -> Self {
        Self::open(tape, user, stack_file, std::env::var("RECORD_OPENSTACK").ok())
    }

    pub fn borrowing(tape: &str, stack_file: &str) -> Self {
        let mut stage = Self::open(tape, "alpha", stack_file, None);
        stage.is_borrowed = true;
        stage
    }

    fn open(tape: &str, user: &str, stack_file: &str, lab_clouds: Option<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (origin, is_recording) = (format!("http://{}", listener.local_addr().unwrap()), lab_clouds.is_some());
        let path = repository(&format!("tests/fixtures/openstack/{tape}.jsonl"));
        let tape = if is_recording { Tape::blank(path) } else { Tape::load(path) };
        let state = Arc::new(Mutex::new(State {
            tape,
            hook: None,
            requests: Vec::new(),
            surprises: Vec::new(),
            token: String::new(),
        }));
        let (shared, own) = (Arc::clone(&state), origin.clone());
        server::serve(listener, move |request| {
            let hook = {
                let mut state = shared.lock().unwrap();
                state.requests.push(request.clone());
                state.hook.clone()
            };
            let pass = |request: &Request| {
                let reply = shared.lock().unwrap().answer(request, is_recording);
                Reply { body: reply.body.replace(ORIGIN, &own), ..reply }
            };
            hook.map_or_else(|| Some(pass(&request)), |hook| hook(request.clone(), &pass))
        });

        let clouds =
            lab_clouds.map(|path| serde_saphyr::from_str::<Json>(&std::fs::read_to_string(path).unwrap()).unwrap());
        let password = clouds.map_or("a-password".into(), |it| it["clouds"][user]["auth"]["password"].clone());
        let auth = json!({ "auth_url": format!("{origin}{KEYSTONE}"), "username": user, "password": password, "project_name": user });
        let mut lab = Lab::new(stack_file);
        lab.write("clouds.yaml", json!({ "clouds": { "lab": { "auth": auth } } }).to_string());
        lab.set("EARMARK_PROVIDER", "openstack");
        lab.set("OS_CLOUD", "lab");
        Self { lab, origin, is_recording, is_borrowed: false, state }
    }

    pub fn hook(&self, hook: impl Fn(Request, &dyn Fn(&Request) -> Reply) -> Option<Reply> + Send + Sync + 'static) {
        self.state.lock().unwrap().hook = Some(Arc::new(hook));
    }

    pub fn unhook(&self) {
        self.state.lock().unwrap().hook = None;
    }

    /// One call at a time, so that the changes come in one order.
    pub fn run(&self, line: &str) -> Ran {
        let ran = self.lab.run(&format!("--parallelism 1 --settle 1s {line}"));
        let mut state = self.state.lock().unwrap();
        if !self.is_borrowed {
            assert_eq!(state.surprises, [""; 0], "{}", ran.transcript());
            assert_eq!(state.tape.outstanding().filter(|_| !self.is_recording), None, "{}", ran.transcript());
            if self.is_recording { state.tape.record_next_command() } else { state.tape.play_next_command() }
        }
        ran.never_says("a-password").never_says("a-token").never_says("a-root-password")
    }

    /// Someone else's call, which is on the tape like any other.
    pub fn by_hand(&self, method: &str, path: &str, body: Json) -> Json {
        let mut state = self.state.lock().unwrap();
        let headers = [("x-auth-token", &*state.token), ("content-type", "application/json")];
        let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let reply = state
            .answer(&Request { method: method.to_owned(), path: path.to_owned(), headers, body }, self.is_recording);
        assert!(reply.status < 300, "{method} {path}: {reply:?}");
        serde_json::from_str(&reply.body).unwrap_or_default()
    }

    /// What earmark has sent since the last time.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    pub fn take_changes(&self) -> Vec<Request> {
        self.take_requests().into_iter().filter(Request::is_change).collect()
    }
}

impl State {
    fn answer(&mut self, request: &Request, is_recording: bool) -> Reply {
        if !is_recording {
            let mut reply = self.tape.play(request).unwrap_or_else(|surprise| {
                self.surprises.push(surprise.clone());
                Reply::new(418, surprise)
            });
            reply.headers.extend(request.is_login().then(|| ("X-Subject-Token".to_owned(), "a-token".to_owned())));
            return reply;
        }
        let reply = forward(request);
        reply.headers.iter().for_each(|(_, token)| self.token.clone_from(token));
        self.tape.record(request, &reply);
        reply
    }
}

/// A path starts with the port of the lab's service.
fn forward(request: &Request) -> Reply {
    let start =
        ureq::http::Request::builder().method(&*request.method).uri(format!("{LOOPBACK}{}", &request.path[1..]));
    let headers = request.headers.iter().filter(|(name, _)| !["host", "content-length"].contains(&name.as_str()));
    let built = headers.fold(start, |built, (name, value)| built.header(name, value));
    let agent: ureq::Agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
    let mut reply = if request.body.is_empty() {
        agent.run(built.body(()).unwrap())
    } else {
        agent.run(built.body(&request.body).unwrap())
    }
    .unwrap();
    let token = reply
        .headers()
        .get("X-Subject-Token")
        .map(|it| ("X-Subject-Token".to_owned(), it.to_str().unwrap().to_owned()));
    let body = reply.body_mut().read_to_string().unwrap().replace(LOOPBACK, &format!("{ORIGIN}/"));
    Reply { status: reply.status().as_u16(), headers: token.into_iter().collect(), body }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if self.is_recording && !std::thread::panicking() {
            self.state.lock().unwrap().tape.save();
        }
    }
}
