//! A crawl that is held at a known page, so that a test can act on it there.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use rustix::process::{Pid, Signal, kill_process};

use super::harness::{arguments, link, page};
use crate::support::{Process, Running, Sandbox, Server, processes, wait_for};

const ROOMS: [&str; 6] = ["hall", "study", "gallery", "gate", "attic", "tower"];

/// Each page tries to write all the time, and as it goes.
const RESTLESS: &str = "<script>onpagehide = () => navigator.sendBeacon('/notes', 'x');
    setInterval(() => fetch('/notes', { method: 'POST' }).catch(() => {}), 100)</script>";

/// A site of six rooms in a row. The fourth answers only while the gate is open.
pub struct House {
    pub server: Server,
    shut: Arc<AtomicBool>,
    waiting: Arc<AtomicUsize>,
}

impl House {
    pub fn new() -> Self {
        let (shut, waiting) = (Arc::<AtomicBool>::default(), Arc::<AtomicUsize>::default());
        let (is_shut, arrivals) = (shut.clone(), waiting.clone());
        let server = Server::new(move |request| {
            let at = ROOMS.iter().position(|room| *room == &request.path[1..])?;
            if ROOMS[at] == "gate" && is_shut.load(SeqCst) {
                arrivals.fetch_add(1, SeqCst);
                wait_for("the gate", || (!is_shut.load(SeqCst)).then_some(()));
            }
            let doors = String::from_iter(ROOMS.iter().take(at + 2).map(|room| link(room, room)));
            let dialog = format!(
                "<button onclick='this.nextSibling.showModal()'>Add {0} lamp</button><dialog>\
                 <form method=post><label>Watts <input></label><button>Save</button></form></dialog>",
                ROOMS[at]
            );
            let dialog = if at % 3 == 1 { dialog.as_str() } else { "" };
            let body = format!("<p>Dust in the {}</p>{doors}{dialog}{RESTLESS}", ROOMS[at]);
            Some(page(ROOMS[at], body))
        });
        Self { server, shut, waiting }
    }

    pub fn start(&self) -> String {
        self.server.url("/hall")
    }

    /// Starts a crawl, and returns when it stands at the shut gate.
    pub fn crawl_to_gate(&self, sandbox: &Sandbox, url: &str, flags: &[&str]) -> Held {
        self.shut.store(true, SeqCst);
        self.waiting.store(0, SeqCst);
        let mut command = sandbox.command(&arguments(url, flags));
        let mut held = Held::start(&mut command);
        wait_for("the crawl to reach the gate", || {
            assert!(held.0.0.try_wait().unwrap().is_none(), "it ended early: {:?}", held.finish());
            (self.waiting.load(SeqCst) > 0).then_some(())
        });
        held
    }

    pub fn open_gate(&self) {
        self.shut.store(false, SeqCst);
    }
}

/// A running `pwg`.
pub struct Held(pub Running);

impl Held {
    pub fn start(command: &mut Command) -> Self {
        Self(Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0.0), signal).unwrap();
    }

    /// The processes that it has started, and theirs.
    pub fn descendants(&self) -> Vec<Process> {
        let (mut family, mut rest) = (Vec::<Process>::new(), processes());
        let root: i32 = self.0.0.id().try_into().unwrap();
        let is_kin = |family: &[Process], id| id == root || family.iter().any(|one| one.id == id);
        while let Some(at) = rest.iter().position(|one| is_kin(&family, one.parent)) {
            family.push(rest.swap_remove(at));
        }
        family
    }

    /// Waits for its end, and gives its exit code, stdout and stderr.
    pub fn finish(&mut self) -> (Option<i32>, String, String) {
        let child = &mut self.0.0;
        let status = wait_for("pwg to end", || child.try_wait().unwrap());
        let (mut stdout, mut stderr) = (String::new(), String::new());
        child.stdout.as_mut().unwrap().read_to_string(&mut stdout).unwrap();
        child.stderr.as_mut().unwrap().read_to_string(&mut stderr).unwrap();
        (status.code(), stdout, stderr)
    }
}
