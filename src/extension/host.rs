//! The native messaging host: the process that a browser starts for the extension.
//!
//! A message on stdin or stdout is its length in four bytes, and then JSON. A request has an `id`. A
//! message with a `client` carries CDP between the extension and one connection to the host's socket.

use std::collections::HashMap;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_util::codec::LengthDelimitedCodec;

use super::requests;
use crate::live::{Lender, LiveError, accept_own};
use crate::store::Home;

/// The most bytes of a message from the extension. `app/background/host.js` has the same value.
const LONGEST_IN: usize = 32 << 20;

/// The most bytes of a message to it, as browsers set it.
const LONGEST_OUT: usize = 1 << 20;

#[derive(Deserialize)]
struct Incoming {
    #[serde(default)]
    id: u64,
    #[serde(default)]
    request: Value,
    client: Option<u64>,
    #[serde(default)]
    cdp: String,
}

/// Serves the extension on stdin and stdout until the browser closes them.
pub async fn serve(home: &Home) -> Result<(), LiveError> {
    let socket = Lender::own_socket(home)?;
    let (listener, _claim) = socket.listen()?;
    let mut codec = LengthDelimitedCodec::builder();
    codec.native_endian().max_frame_length(LONGEST_IN);
    let (mut input, mut output) =
        (codec.new_read(tokio::io::stdin()), codec.new_write(tokio::io::stdout()));
    let (to_browser, mut outgoing) = unbounded_channel::<String>();
    tokio::spawn(async move {
        while let Some(message) = outgoing.recv().await
            && output.send(message.as_bytes()).await.is_ok()
        {}
    });
    let replies = to_browser.clone();
    let (requests, worker) = requests::start(home.clone(), move |id, answer| {
        let _ = replies.send(reply(id, answer)); // The browser may have gone.
    });

    let (mut clients, mut last_client) = (HashMap::<u64, UnboundedSender<String>>::new(), 0);
    let ended = loop {
        tokio::select! {
            frame = input.next() => {
                let frame = match frame {
                    Some(Ok(frame)) => frame,
                    end => break end.transpose().map(drop),
                };
                // A send fails only if its receiver has ended.
                match serde_json::from_slice(&frame) {
                    Ok(Incoming { client: Some(client), cdp, .. }) => {
                        clients.get(&client).map(|to| to.send(cdp));
                    }
                    Ok(Incoming { id, request, .. }) => drop(requests.send((id, request))),
                    Err(_) => tracing::warn!("a message from the extension could not be read"),
                }
            }
            stream = accept_own(&listener) => {
                last_client += 1;
                clients.retain(|_, to| !to.is_closed());
                clients.insert(last_client, relay(last_client, stream, to_browser.clone()));
            }
        }
    };
    socket.remove();
    drop(requests);
    let _ = tokio::task::spawn_blocking(|| worker.join()).await; // What was queued gets recorded.
    Ok(ended?)
}

fn reply(id: u64, answer: Result<Value, LiveError>) -> String {
    let failure = |error: String| json!({ "id": id, "error": error }).to_string();
    match answer.map(|result| json!({ "id": id, "result": result }).to_string()) {
        Ok(reply) if reply.len() <= LONGEST_OUT => reply,
        Ok(_) => failure("The answer is too long.".to_owned()),
        Err(LiveError { message, hint: Some(hint), .. }) => failure(format!("{message}. {hint}")),
        Err(error) => failure(error.message),
    }
}

/// Passes a client's messages to the browser, and returns the sender of those for the client.
fn relay(
    client: u64,
    stream: UnixStream,
    to_browser: UnboundedSender<String>,
) -> UnboundedSender<String> {
    let (from, mut to) = stream.into_split();
    let (to_client, mut outgoing) = unbounded_channel::<String>();
    let refusals = to_client.clone();
    let writer = tokio::spawn(async move {
        while let Some(message) = outgoing.recv().await
            && to.write_all((message + "\0").as_bytes()).await.is_ok()
        {}
    });
    tokio::spawn(async move {
        let mut messages = BufReader::new(from).split(0);
        while let Ok(Some(bytes)) = messages.next_segment().await {
            let cdp: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            let message = json!({ "client": client, "cdp": cdp }).to_string();
            // Either side may have gone, which ends this loop or the process.
            let _ = if message.len() <= LONGEST_OUT {
                to_browser.send(message)
            } else {
                let error =
                    json!({ "message": "a message to an extension may have at most 1 MiB" });
                refusals.send(json!({ "id": cdp["id"], "error": error }).to_string())
            };
        }
        writer.abort();
        let _ = to_browser.send(json!({ "client": client }).to_string()); // With no CDP, it has left.
    });
    to_client
}
