//! Finding the browsers whose extension is connected, and asking them what they share.
//!
//! The extension's native host listens on a private socket, and passes CDP messages on. The extension
//! adds two methods: `Extension.status` and `Extension.reload`.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::socket::Socket;
use super::{Fault, LiveError};
use crate::store::Home;

const FOLDER: &str = "extension/hosts";

const ANSWER_TIME: Duration = Duration::from_secs(5);

/// A browser whose extension is connected, as it describes itself.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lender {
    /// The browser's name and version.
    pub browser: String,
    /// The extension's version.
    pub version: String,
    /// Why pwg cannot work with it, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The origins on which it is turned on.
    pub sites: Vec<String>,
    pub paused: bool,
    /// How many tabs are shared.
    pub tabs: usize,
    /// Whether a session has those tabs.
    pub is_lent: bool,
    #[serde(skip)]
    socket: PathBuf,
}

impl Lender {
    /// The socket at which this process is to listen as a native host.
    pub fn own_socket(home: &Home) -> Result<Socket, LiveError> {
        Socket::within(home, FOLDER, &std::process::id().to_string())
    }

    /// Every connected browser. The files of a host that was killed are removed.
    pub fn all(home: &Home) -> Vec<Self> {
        let describe = |name: &String| {
            let socket = Socket::within(home, FOLDER, name).ok()?;
            if socket.claim().is_ok() {
                socket.remove();
                return None;
            }
            let lender = Self { socket: socket.path, ..Self::default() };
            let status = serde_json::from_value(lender.call("Extension.status").ok()?).ok()?;
            Some(Self { socket: lender.socket, ..status })
        };
        Socket::names_within(home, FOLDER).iter().filter_map(describe).collect()
    }

    /// The socket of the one browser that has tabs to lend.
    pub(super) fn choose(home: &Home) -> Result<PathBuf, LiveError> {
        let mut all = Self::all(home);
        if all.is_empty() {
            return Err(Fault::Browser.because("no browser's extension is connected").hint(
                "Run `pwg extension install`, open pwg's panel in the browser, and share a tab.",
            ));
        }
        let problem = all.iter().find_map(|one| one.problem.clone());
        let is_lent = all.iter().any(|one| one.is_lent);
        all.retain(|one| one.tabs > 0 && !one.is_lent && one.problem.is_none());
        match (&all[..], problem) {
            ([one], _) => Ok(one.socket.clone()),
            ([], Some(problem)) => Err(Fault::Browser.because(problem)),
            ([], None) if is_lent => Err(Fault::Running
                .because("another session has the shared tabs")
                .hint("Use it, or stop it with `pwg session stop`.")),
            ([], None) => Err(no_shared_tab()),
            _ => Err(Fault::Ambiguous
                .because("several browsers share tabs")
                .hint("Take back the tabs of all but one.")),
        }
    }

    /// Has the extension load its files again.
    pub fn reload(&self) -> io::Result<()> {
        self.call("Extension.reload").map(drop)
    }

    fn call(&self, method: &str) -> io::Result<Value> {
        let mut stream = UnixStream::connect(&self.socket)?;
        stream.set_read_timeout(Some(ANSWER_TIME))?;
        write!(stream, "{}\0", json!({ "id": 1, "method": method }))?;
        let reply = BufReader::new(stream).split(0).next().transpose()?.unwrap_or_default();
        Ok(serde_json::from_slice::<Value>(&reply)?["result"].take())
    }
}

pub(super) fn no_shared_tab() -> LiveError {
    Fault::Forbidden
        .because("no tab is shared: the person has not shared one, has taken it back, or it has left its site")
        .hint("Ask them to click “Share this tab” in pwg's panel.")
}
