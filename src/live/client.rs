//! Starting and calling a session from another process. Only `call_async` needs a runtime.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};

use super::socket::Socket;
use super::{Action, DEFAULT_NAME, Fault, LiveError, Options, Request, Running};
use crate::store::Home;

/// The hidden command that runs a session. It reads its options, and prints one line on how its start went.
pub const SERVER_COMMAND: &str = "session-server";

/// A client of one session, which need not be running.
pub struct Client(Socket);

impl Client {
    pub fn new(home: &Home, name: Option<&str>) -> Result<Self, LiveError> {
        Socket::of(home, name.unwrap_or(DEFAULT_NAME)).map(Self)
    }

    /// Every session that runs.
    pub fn all(home: &Home) -> Vec<Running> {
        let status = |name: &String| Self::new(home, Some(name))?.call(&Request::Status);
        Socket::names(home).iter().flat_map(status).collect()
    }

    /// Starts a session in a process of its own, and waits until it is ready.
    pub fn start(options: &Options) -> Result<Running, LiveError> {
        let home = Home::locate()?;
        let log = home.path().join("logs").join(Socket::of(&home, &options.name)?.name + ".log");
        let mut server = Command::new(std::env::current_exe()?)
            .arg(SERVER_COMMAND)
            .env(crate::logging::FILE_VARIABLE, log)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = server.stdin.take().zip(server.stdout.take());
        // Reap the child, or a long-lived caller such as a server would collect zombies.
        std::thread::spawn(move || server.wait());
        let (to, from) = pipes.ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        exchange(to, options, from)
    }

    /// Starts a guarded session of this client's name, unless another process has just done so.
    pub(super) fn start_guarded(&self) -> Result<(), LiveError> {
        match Self::start(&Options::named(&self.0.name)) {
            Err(error) if error.fault != Fault::Running => Err(error),
            _ => Ok(()),
        }
    }

    /// Makes a call and waits for its reply. Opening a page starts a guarded session if none runs.
    pub fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, LiveError> {
        let mut connected = UnixStream::connect(&self.0.path);
        if connected.is_err() && matches!(request, Request::Act { action: Action::Open { .. }, .. })
        {
            self.start_guarded()?;
            connected = UnixStream::connect(&self.0.path);
        }
        let stream = connected.map_err(|_| self.not_running())?;
        exchange(&stream, request, &stream)
    }

    /// Makes a call to a running session. Dropping the future gives up waiting, not the call.
    pub async fn call_async<T: DeserializeOwned>(&self, request: &Request) -> Result<T, LiveError> {
        let connected = tokio::net::UnixStream::connect(&self.0.path).await;
        let mut stream = tokio::io::BufReader::new(connected.map_err(|_| self.not_running())?);
        let (message, mut reply) = (serde_json::to_string(request)? + "\n", String::new());
        let read = async {
            stream.write_all(message.as_bytes()).await?;
            stream.read_line(&mut reply).await
        };
        let read = read.await;
        parse_reply(read, &reply)
    }

    fn not_running(&self) -> LiveError {
        Fault::NoSession
            .because(format!("no session called {} is running", self.0.name))
            .hint("Open a URL, which starts one, or run `pwg session start`.")
    }
}

fn exchange<T: DeserializeOwned>(
    mut to: impl Write,
    message: &impl serde::Serialize,
    from: impl io::Read,
) -> Result<T, LiveError> {
    let (message, mut reply) = (serde_json::to_string(message)? + "\n", String::new());
    let sent = to.write_all(message.as_bytes());
    let read = sent.and_then(|()| BufReader::new(from).read_line(&mut reply));
    parse_reply(read, &reply)
}

fn parse_reply<T: DeserializeOwned>(read: io::Result<usize>, reply: &str) -> Result<T, LiveError> {
    match read {
        Ok(1..) => serde_json::from_str::<Result<T, LiveError>>(reply)?,
        _ => Err(Fault::NoSession
            .because("the session ended before it answered")
            .hint("Start it again with `pwg session start`.")),
    }
}
