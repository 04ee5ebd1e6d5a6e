//! Numbered commands and events as JSON, which is how both CDP and WebDriver BiDi talk.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::handshake::client::Request;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use super::{BrowserError, lock};

type Reply = Result<Value, String>;

/// An event from the browser, as opposed to the reply to a command.
pub struct Notification<'a> {
    pub method: &'a str,
    /// The id of the event's session. Empty for the browser itself.
    pub session: &'a str,
    pub params: &'a Value,
}

/// Handles events in the order of their arrival, before any later answer is passed on. It must not
/// wait, but may [`Connection::tell`].
pub trait Listener: Send + Sync + 'static {
    fn event(&self, connection: &Connection, event: Notification<'_>);
}

/// A connection to a browser.
pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    /// The calls that wait for a reply, by id. `None` once the browser has gone.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Reply>>>>,
    next_id: AtomicU64,
}

impl Connection {
    fn new() -> (Arc<Self>, mpsc::UnboundedReceiver<String>) {
        let (outgoing, to_send) = mpsc::unbounded_channel();
        let waiting = Mutex::new(Some(HashMap::new()));
        (Arc::new(Self { outgoing, waiting, next_id: AtomicU64::new(1) }), to_send)
    }

    /// Talks over a pair of pipes or the halves of a socket, with a zero byte after each message.
    pub fn over_pipes(
        mut to: impl AsyncWrite + Unpin + Send + 'static,
        from: impl AsyncRead + Unpin + Send + 'static,
        listener: Arc<dyn Listener>,
    ) -> Arc<Self> {
        let (connection, mut to_send) = Self::new();
        tokio::spawn(async move {
            while let Some(mut message) = to_send.recv().await {
                message.push('\0');
                if to.write_all(message.as_bytes()).await.is_err() {
                    break;
                }
            }
        });
        let reader = connection.clone();
        tokio::spawn(async move {
            let mut messages = BufReader::with_capacity(1 << 16, from).split(0);
            while let Ok(Some(message)) = messages.next_segment().await {
                reader.receive(&message, &*listener);
            }
            reader.give_up();
        });
        connection
    }

    /// Talks over a WebSocket, which stays open for as long as the result is held.
    pub async fn over_websocket(
        request: Request,
        listener: Arc<dyn Listener>,
    ) -> Result<Arc<Self>, tungstenite::Error> {
        crate::http::choose_tls();
        let limits = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let (socket, _) =
            tokio_tungstenite::connect_async_with_config(request, Some(limits), true).await?;
        let (mut to, mut from) = socket.split();
        let (connection, mut to_send) = Self::new();
        let reader = Arc::downgrade(&connection);
        let reading = tokio::spawn(async move {
            while let (Some(Ok(message)), Some(reader)) = (from.next().await, reader.upgrade()) {
                reader.receive(&message.into_data(), &*listener);
            }
            reader.upgrade().inspect(|reader| reader.give_up());
        });
        tokio::spawn(async move {
            while let Some(message) = to_send.recv().await {
                if to.send(Message::text(message)).await.is_err() {
                    return;
                }
            }
            reading.abort();
        });
        Ok(connection)
    }

    /// Fails every call, now and later, as the browser has gone.
    pub fn give_up(&self) {
        *lock(&self.waiting) = None;
    }

    /// Whether the browser is still there.
    pub fn is_open(&self) -> bool {
        lock(&self.waiting).is_some()
    }

    /// Sends a command at once. The future gives its result.
    pub fn call(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value, BrowserError>> + use<> {
        let (sender, answer) = oneshot::channel();
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        if let Some(waiting) = lock(&self.waiting).as_mut() {
            waiting.insert(id, sender);
        }
        self.send(id, session, method, params);
        let method = method.to_owned();
        async move {
            let answer = answer.await.map_err(|_| BrowserError::Closed)?;
            answer.map_err(|cause| BrowserError::Refused { method, cause })
        }
    }

    /// Sends a command whose result does not matter.
    pub fn tell(&self, session: &str, method: &str, params: Value) {
        self.send(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    fn send(&self, id: u64, session: &str, method: &str, params: Value) {
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        // If the writer has ended, the reader is about to fail every call.
        let _ = self.outgoing.send(message.to_string());
    }

    fn receive(&self, message: &[u8], listener: &dyn Listener) {
        let Some(mut message) = parse(message) else {
            return tracing::warn!("a message from the browser was not JSON, and was dropped");
        };
        if let Some(id) = message["id"].as_u64() {
            let caller = lock(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&id));
            let error = message["error"]["message"].as_str().or(message["message"].as_str());
            let answer = match error {
                Some(error) => Err(error.to_owned()),
                None => Ok(message["result"].take()),
            };
            caller.map(|caller| caller.send(answer));
        } else if let Some(method) = message["method"].as_str() {
            let session = message["sessionId"].as_str().unwrap_or_default();
            listener.event(self, Notification { method, session, params: &message["params"] });
        }
    }
}

/// A string in a browser's message, or an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The picture in the answer to a screenshot command.
pub fn picture(answer: &Value) -> Result<Vec<u8>, BrowserError> {
    BASE64_STANDARD.decode(text(&answer["data"])).map_err(|error| BrowserError::Refused {
        method: "a screenshot".to_owned(),
        cause: error.to_string(),
    })
}

/// Reads a message. A page's text can hold half a surrogate pair, which JSON allows and Rust does
/// not; dropping the message for that would leave a request paused or a dialog open for ever.
fn parse(message: &[u8]) -> Option<Value> {
    serde_json::from_slice(message).ok().or_else(|| {
        let surrogate = crate::lexicon::pattern(r"(\\\\)|\\u[dD][89a-fA-F][0-9a-fA-F]{2}");
        serde_json::from_str(&surrogate.replace_all(&String::from_utf8_lossy(message), "$1")).ok()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_a_surrogate_pair_does_not_lose_the_message() {
        assert_eq!(super::parse(br#"{"a":"x\ud83d \\ud83d"}"#).unwrap()["a"], r"x \ud83d");
    }
}
