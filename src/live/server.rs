//! The process that holds a session: it answers calls in turn, and watches the browser in between.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::screen::Screen;
use super::session::Session;
use super::socket::{Socket, accept_own};
use super::{About, Fault, LiveError, Options, Request, Running};
use crate::record::StateRef;
use crate::store::Home;

/// How often the browser is looked at between calls.
const TICK: Duration = Duration::from_millis(200);

/// The longest that one call may take. The reference UTCP client gives up after 120 s.
const LONGEST_CALL: Duration = Duration::from_secs(110);

/// How long a caller may take to read its reply.
const DELIVERY: Duration = Duration::from_secs(10);

/// The longest request, in bytes.
const LONGEST_REQUEST: u64 = 16 << 20;

/// What a session tells whoever started it.
pub enum News<'a> {
    /// The session now accepts calls.
    Ready(&'a Running),
    /// Browsing has added this state to the graph.
    Learnt(&'a StateRef),
}

/// Runs a session until it is stopped, has been idle too long, or a person closes its last tab.
pub async fn serve(
    home: &Home,
    options: Options,
    stop: &CancellationToken,
    mut tell: impl FnMut(News<'_>),
) -> Result<Running, LiveError> {
    let socket = Socket::of(home, &options.name)?;
    let (listener, claim) = socket.listen()?;
    let idle = Duration::from_secs(options.idle);
    let about = About { profile: options.profile.clone(), sign_in_at: options.sign_in_at.clone() };
    let screen = Screen::start();
    let mut session = Session::start(home, options, screen.clone()).await.inspect_err(|_| {
        let _ = std::fs::remove_file(&socket.path); // The first error is the one to report.
    })?;
    session.update_screen();
    let status = watch::Sender::new(session.status());
    tell(News::Ready(&status.borrow()));

    let (calls, mut waiting) = mpsc::unbounded_channel();
    let (stoppers, mut stopping) = mpsc::unbounded_channel();
    let acceptor = Acceptor {
        calls,
        stoppers,
        status: status.subscribe(),
        stop: stop.clone(),
        about,
        screen: screen.clone(),
    };
    let accepting = tokio::spawn(acceptor.accept(listener));
    stop.run_until_cancelled(async {
        while idle.is_zero() || session.idle_time() < idle {
            if let Ok(Some((request, stream))) = timeout(TICK, waiting.recv()).await {
                let late = || Fault::Timeout.because("the call took too long and was given up");
                let (acts, only_watches) = (request.acts(), matches!(request, Request::Logs));
                let reply = timeout(LONGEST_CALL, session.answer(request)).await;
                status.send_replace(session.status());
                if acts {
                    screen.update(|state| state.working_calls -= 1);
                }
                tokio::spawn(deliver(stream, reply.unwrap_or_else(|_| Err(late()))));
                if !only_watches {
                    session.end_call().await;
                }
            } else if !session.watch().await {
                break;
            }
            status.send_replace(session.status());
            session.update_screen();
            session.take_added().iter().for_each(|state| tell(News::Learnt(state)));
        }
    })
    .await;

    accepting.abort();
    let _ = std::fs::remove_file(&socket.path); // The next start would remove it too.
    session.end().await;
    session.take_added().iter().for_each(|state| tell(News::Learnt(state)));
    drop(claim);
    let last = session.status();
    while let Ok(stream) = stopping.try_recv() {
        deliver(stream, Ok(json!(last))).await;
    }
    Ok(last)
}

/// Accepts calls. Calls that need no browser are answered at once, even while the browser is busy.
#[derive(Clone)]
struct Acceptor {
    calls: mpsc::UnboundedSender<(Request, UnixStream)>,
    /// Callers that wait until the session has ended.
    stoppers: mpsc::UnboundedSender<UnixStream>,
    status: watch::Receiver<Running>,
    stop: CancellationToken,
    about: About,
    screen: Screen,
}

impl Acceptor {
    async fn accept(self, listener: UnixListener) {
        loop {
            tokio::spawn(self.clone().receive(accept_own(&listener).await));
        }
    }

    async fn receive(self, mut stream: UnixStream) {
        let mut line = String::new();
        let read = BufReader::new((&mut stream).take(LONGEST_REQUEST)).read_line(&mut line).await;
        // Sending fails only once the session has ended, which the caller then sees.
        match read.ok().and_then(|_| serde_json::from_str(&line).ok()) {
            Some(Request::Status) => {
                let status = json!(*self.status.borrow());
                deliver(stream, Ok(status)).await;
            }
            Some(Request::Stop) => {
                drop(self.stoppers.send(stream));
                self.stop.cancel();
            }
            Some(Request::About) => deliver(stream, Ok(json!(self.about))).await,
            Some(Request::Screen { known }) => {
                let state = self.screen.after(known).await;
                deliver(stream, Ok(json!(state))).await;
            }
            // After the call, the input would reach a page that the person has not seen.
            Some(Request::Input(_)) if self.screen.has_working_call() => {
                let error = Fault::Unusable.because("another call is using the session");
                deliver(stream, Err(error.hint("Your input was not sent."))).await;
            }
            Some(request) => {
                if request.acts() {
                    self.screen.update(|state| state.working_calls += 1);
                }
                drop(self.calls.send((request, stream)));
            }
            None => {
                let error = Fault::Usage.because("the session cannot read this call");
                let hint = "If pwg was updated since it started, stop it and start another.";
                deliver(stream, Err(error.hint(hint))).await;
            }
        }
    }
}

async fn deliver(mut stream: UnixStream, reply: Result<Value, LiveError>) {
    let line = serde_json::to_string(&reply).unwrap_or_default() + "\n";
    let _ = timeout(DELIVERY, stream.write_all(line.as_bytes())).await; // The caller may have left.
}
