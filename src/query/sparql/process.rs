//! Running a query in a child process: the parent's side and the child's.

use std::io::{self, BufRead, Read, Write};
use std::os::unix::process::ExitStatusExt;

use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::SparqlAnswer;
use super::evaluate::evaluate;
use super::resources::{files_for_stores, limit_memory};
use crate::query::{ExploreError, Language, Limits, NamedQuery};
use crate::store::Handle;

/// The hidden command of this program that calls [`serve_sparql`].
pub const WORKER_COMMAND: &str = "sparql-worker";

/// How often a running query looks whether its caller has stopped it.
const STOP_CHECK: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
struct Request {
    graphs: Vec<Handle>,
    query: String,
    limits: Limits,
    megabytes: u64,
}

/// Runs a query, given as text or by name, over all of these graphs, until it ends or `stop` is
/// cancelled.
pub fn sparql(
    graphs: Vec<Handle>,
    query: &str,
    limits: Limits,
    megabytes: u64,
    stop: &CancellationToken,
) -> Result<SparqlAnswer, ExploreError> {
    let query = NamedQuery::called(query)?.map_or(query, |named| named.text(Language::Sparql));
    ask_child(&Request { graphs, query: query.to_owned(), limits, megabytes }, stop)
        .unwrap_or_else(|cause| Err(ExploreError::Failed(format!("its process broke: {cause}"))))
}

fn ask_child(
    request: &Request,
    stop: &CancellationToken,
) -> io::Result<Result<SparqlAnswer, ExploreError>> {
    let line = serde_json::to_string(request)? + "\n";
    let mut child = Command::new(std::env::current_exe()?)
        .arg(WORKER_COMMAND)
        .env_remove("RUST_BACKTRACE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (mut input, output, errors) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (sender, receiver) = mpsc::channel();
    let complaints = thread::spawn(move || read_all(errors));
    thread::spawn(move || {
        // Write errors are ignored, as the child's exit reports them. Stdin stays open until then.
        let _ = input.as_mut().map(|input| input.write_all(line.as_bytes()));
        sender.send((read_all(output), input))
    });
    let began = Instant::now();
    let reply = loop {
        let reply = receiver.recv_timeout(STOP_CHECK);
        let may_go_on = !stop.is_cancelled() && began.elapsed() < request.limits.time;
        if !(may_go_on && matches!(reply, Err(RecvTimeoutError::Timeout))) {
            break reply;
        }
    };
    if reply.is_err() {
        child.kill()?;
    }
    let exit = child.wait()?;
    let Ok((reply, _input)) = reply else {
        let timeout = ExploreError::Timeout(request.limits.time.as_secs());
        return Ok(Err(if stop.is_cancelled() { ExploreError::Stopped } else { timeout }));
    };
    if exit.success() {
        return Ok(serde_json::from_str(&reply)?);
    }
    Ok(Err(cause_of_death(exit, &complaints.join().unwrap_or_default(), request.megabytes)))
}

fn read_all(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)); // What came is all there is.
    String::from_utf8_lossy(&bytes).into_owned()
}

fn cause_of_death(exit: ExitStatus, complaints: &str, megabytes: u64) -> ExploreError {
    let killed = exit.signal() == Some(Signal::KILL.as_raw());
    if complaints.contains("overflowed its stack") {
        ExploreError::TooDeep
    } else if killed || complaints.contains("memory allocation") || complaints.contains("bad_alloc")
    {
        ExploreError::Memory(megabytes)
    } else {
        ExploreError::Failed(format!("its process ended ({exit}) {}", complaints.trim()))
    }
}

/// Reads one request on stdin, and writes the reply.
pub fn serve_sparql(out: &mut dyn Write) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    // Stdin closes whenever the parent ends, and a runaway query must not outlive the parent.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1)
    });
    let graphs = Handle::open_all(&request.graphs, files_for_stores());
    limit_memory(request.megabytes);
    let reply = graphs
        .map_err(|error| ExploreError::Failed(error.to_string()))
        .and_then(|graphs| evaluate(graphs, &request.query, request.limits));
    Ok(serde_json::to_writer(out, &reply)?)
}
