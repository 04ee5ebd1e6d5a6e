//! Giving the user's headers to the handshakes of the site's WebSockets.
//!
//! Chromium can only add headers to everything that a page sends. So `handshakes.js` creates each
//! socket between two synchronous requests, and the headers are set only between those of a socket
//! to the site. Any other request that gets them meanwhile is marked, and the guard removes them.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::sync::oneshot;
use url::Url;

use super::context::Context;
use crate::browser::guard::ADDED_MARK;
use crate::browser::rpc::Connection;
use crate::browser::{Guard, lock, text};

const TURN_HEADER: &str = "X-Pwg-Turn";

/// When a turn ends if its script does not say so, as when its worker has been ended.
const LONGEST_TURN: Duration = Duration::from_secs(5);

/// What only `handshakes.js` knows. There is none if the system has no random numbers.
static TOKEN: LazyLock<Option<String>> =
    LazyLock::new(|| getrandom::u64().ok().map(|number| format!("{number:x}")));

/// The turns of one window's sockets.
#[derive(Default)]
pub(super) struct Turns {
    current: tokio::sync::Mutex<()>,
    /// Takes the id of the request that ends the current turn.
    end: Mutex<Option<oneshot::Sender<Value>>>,
}

/// The script for each document and worker. Empty if there are no headers to add.
pub(super) fn script(guard: &Guard) -> String {
    let has_headers = guard.site.as_ref().is_some_and(|site| !guard.added_headers(site).is_empty());
    match &*TOKEN {
        Some(token) if has_headers => format!(
            "(() => {{{}\ntakeTurns({TURN_HEADER:?}, {token:?});}})();",
            include_str!("handshakes.js")
        ),
        _ => String::new(),
    }
}

/// If a paused request begins a turn, its socket's URL. Empty if it ends one.
pub(super) fn turn_of(paused: &Value) -> Option<&str> {
    let headers = paused["request"]["headers"].as_object()?;
    let (_, value) = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(TURN_HEADER))?;
    text(value).strip_prefix(TOKEN.as_deref()?).map(str::trim)
}

/// Answers a request that begins the turn of the `socket` with this URL, or ends a turn.
pub(super) fn answer(
    connection: Arc<Connection>,
    context: Option<Arc<Context>>,
    socket: &str,
    request: Value,
) {
    let Some(context) = context else { return fulfil(&connection, request) };
    let Ok(url) = Url::parse(socket) else {
        let unanswered = match lock(&context.turns.end).take() {
            Some(turn) => turn.send(request).err(),
            None => Some(request),
        };
        return unanswered.into_iter().for_each(|request| fulfil(&connection, request));
    };
    tokio::spawn(async move {
        let _turn = context.turns.current.lock().await;
        let added = context.activity.guard().added_headers(&url);
        let mut headers: Map<_, _> =
            added.into_iter().map(|(name, value)| (name, value.into())).collect();
        let page = context.page.borrow().clone().filter(|_| !headers.is_empty());
        // The browser applies these at once. Its reply would wait for the page, which is blocked.
        let set = |headers: Map<String, Value>| {
            if let Some(page) = &page {
                let params = json!({ "headers": headers });
                connection.tell(&page.session, "Network.setExtraHTTPHeaders", params);
            }
        };
        let (end, ended) = oneshot::channel();
        *lock(&context.turns.end) = Some(end);
        headers.insert(ADDED_MARK.to_owned(), "1".into());
        set(headers);
        fulfil(&connection, request);
        let ended = tokio::time::timeout(LONGEST_TURN, ended).await;
        set(Map::new());
        if let Ok(Ok(request)) = ended {
            fulfil(&connection, request);
        }
    });
}

fn fulfil(connection: &Connection, request: Value) {
    connection.tell(
        "",
        "Fetch.fulfillRequest",
        json!({ "requestId": request, "responseCode": 204 }),
    );
}
