//! Raw CDP on one window, for what only Chromium can do.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::{join_all, try_join_all};
use serde_json::{Value, json};

use super::context::Context;
use super::setup::keeping_bodies;
use crate::browser::guard::{HOLD_SOCKETS, HOLD_TIME, ISOLATE_SOCKETS, RELEASE_SOCKETS};
use crate::browser::rpc::Connection;
use crate::browser::{BrowserError, Events, Guard, Responses, lock, text};

/// A CDP session with one window's page.
#[derive(Clone)]
pub struct Devtools {
    pub(super) connection: Arc<Connection>,
    pub(super) context: Arc<Context>,
    pub(super) context_id: String,
    pub(super) session: String,
}

impl Devtools {
    /// Sends a command to the page.
    pub async fn call(&self, method: &str, params: Value) -> Result<Value, BrowserError> {
        self.connection.call(&self.session, method, params).await
    }

    /// Whether both are for one window.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.context, &other.context)
    }

    /// Sends commands to the page in order, without waiting in between.
    pub(super) async fn call_all(
        &self,
        commands: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Result<(), BrowserError> {
        let mut calls = Vec::new();
        for (method, params) in commands {
            calls.push(self.connection.call(&self.session, method, params));
        }
        try_join_all(calls).await.map(drop)
    }

    /// Sends a command to the browser about the window's browser context.
    pub async fn call_in_context(
        &self,
        method: &str,
        mut params: Value,
    ) -> Result<Value, BrowserError> {
        if !self.context_id.is_empty() {
            params["browserContextId"] = self.context_id.as_str().into();
        }
        self.connection.call("", method, params).await
    }

    /// Closes the page, without asking it.
    pub fn close_page(&self) {
        if let Some(page) = &*self.context.page.borrow() {
            self.connection.tell("", "Target.closeTarget", json!({ "targetId": page.id }));
        }
    }

    /// Lets the sockets of the window's documents and workers send again.
    pub async fn release_sockets(&self) {
        self.hold_sockets(false).await;
    }

    /// Holds or releases sockets, and gives the URLs of those that have tried to send.
    pub(super) async fn hold_sockets(&self, held: bool) -> Vec<String> {
        self.context.sockets_held.store(held, Ordering::SeqCst);
        let mut places: Vec<_> = lock(&self.context.others)
            .keys()
            .chain([&self.session])
            .map(|it| (it.clone(), None))
            .collect();
        let inner = lock(&self.context.inner_frames).clone().into_values();
        places.extend(inner.map(|(session, document)| (session, Some(document))));
        let expression = if self.context.activity.is_isolated() {
            ISOLATE_SOCKETS
        } else if held {
            HOLD_SOCKETS
        } else {
            RELEASE_SOCKETS
        };
        let calls = places.iter().map(|(session, document)| {
            let (method, hold) = evaluation(document.as_ref(), expression, true);
            tokio::time::timeout(HOLD_TIME, self.connection.call(session, method, hold))
        });
        let answers = join_all(calls.collect::<Vec<_>>()).await.into_iter().flatten().flatten();
        let urls = |mut answer: Value| {
            serde_json::from_value::<Vec<String>>(answer["result"]["value"].take())
        };
        answers.flat_map(urls).flatten().collect()
    }

    /// Lists the page's responses from now on, and has the browser keep their bodies.
    pub async fn keep_responses(&self) -> Result<(), BrowserError> {
        *lock(&self.context.responses) = Some(Responses::default());
        self.call("Network.enable", keeping_bodies()).await.map(drop)
    }

    /// What the present document has received.
    pub fn responses(&self) -> Responses {
        lock(&self.context.responses).clone().unwrap_or_default()
    }

    /// The present document's failed requests to the app, oldest first.
    pub fn failed_requests(&self, guard: &Guard) -> Vec<String> {
        lock(&self.context.responses).as_ref().map(|all| all.failures(guard)).unwrap_or_default()
    }

    /// The body of the response to a request, if the browser still has it.
    pub async fn body(&self, request: &str) -> Option<String> {
        let wanted = json!({ "requestId": request });
        let answer = self.call("Network.getResponseBody", wanted).await.ok()?;
        if answer["base64Encoded"] != true {
            return Some(text(&answer["body"]).to_owned());
        }
        let bytes = BASE64_STANDARD.decode(text(&answer["body"])).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Subscribes to the window's events.
    pub fn events(&self) -> Events {
        Events(self.context.events.subscribe())
    }
}

/// The command that evaluates an expression in the document with this object id, else in the top
/// document of a session. It gives a JSON value, or without `by_value` an object id.
pub(super) fn evaluation(
    document: Option<&Value>,
    expression: &str,
    by_value: bool,
) -> (&'static str, Value) {
    let mut params = json!({ "awaitPromise": true, "returnByValue": by_value });
    let Some(document) = document else {
        params["expression"] = expression.into();
        return ("Runtime.evaluate", params);
    };
    params["objectId"] = document.clone();
    params["functionDeclaration"] = format!("() => ({expression})").into();
    ("Runtime.callFunctionOn", params)
}
