//! Passing or failing each request that the browser has paused.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::contexts::Context;
use crate::browser::guard::{PausedRequest, Purpose, Verdict};
use crate::browser::http_auth::Challenge;
use crate::browser::rpc::Connection;
use crate::browser::{Guard, lock, text};

/// How long the browser may take to hand over a request's body.
const BODY_TIME: Duration = Duration::from_secs(2);

/// Lets a paused request go on or fails it. One from no known window is guarded all the same.
pub(super) fn answer(
    connection: Arc<Connection>,
    guard: &Guard,
    context: Option<Arc<Context>>,
    params: &Value,
) {
    let request = &params["request"];
    if request["bodySize"] == 0 || matches!(text(&request["method"]), "GET" | "HEAD") {
        return decide(&connection, guard, context.as_deref(), params, Some(Vec::new()));
    }
    let wanted = json!({ "request": request["request"], "dataType": "request" });
    let (guard, params) = (guard.clone(), params.clone());
    tokio::spawn(async move {
        let data = tokio::time::timeout(BODY_TIME, connection.call("", "network.getData", wanted));
        let body = data.await.ok().and_then(Result::ok).and_then(|data| bytes(&data["bytes"]));
        decide(&connection, &guard, context.as_deref(), &params, body);
    });
}

fn decide(
    connection: &Connection,
    guard: &Guard,
    context: Option<&Context>,
    params: &Value,
    body: Option<Vec<u8>>,
) {
    let paused = &params["request"];
    let mut reply = json!({ "request": paused["request"] });
    let purpose = context.map_or(Purpose::Other, |context| context.purpose(params));
    let request = Url::parse(text(&paused["url"])).ok().map(|url| PausedRequest {
        method: text(&paused["method"]),
        url,
        headers: headers(paused).collect(),
        body,
        purpose,
    });
    let passed = request.filter(|request| match context {
        Some(context) => context.activity.judge(request) == Verdict::Pass,
        None => guard.permits(request),
    });
    if let Some(context) = context
        && matches!(purpose, Purpose::Page | Purpose::Popup)
    {
        context.activity.announce_navigation(false);
    }
    let Some(request) = passed else {
        context.inspect(|context| context.activity.request_ended(text(&paused["request"])));
        return connection.tell("", "network.failRequest", reply);
    };
    let referrer = match context {
        Some(context) if purpose == Purpose::Page => lock(&context.referrer).take(),
        _ => None,
    };
    if let Some(all) = guard.outgoing_headers(&request, referrer.map(|url| ("Referer".into(), url)))
    {
        let pair =
            |(name, value)| json!({ "name": name, "value": { "type": "string", "value": value } });
        reply["headers"] = all.into_iter().map(pair).collect();
    }
    connection.tell("", "network.continueRequest", reply);
}

/// Answers a server's demand for a password, or turns it down so that its 401 arrives.
pub(super) fn answer_challenge(connection: &Connection, context: Option<&Context>, params: &Value) {
    let (request, response) = (&params["request"], &params["response"]);
    let asked = &response["authChallenges"][0];
    let account = context.filter(|_| response["status"] != 407).and_then(|context| {
        context.activity.answer_challenge(&Challenge {
            request: text(&request["request"]),
            url: Url::parse(text(&request["url"])).ok()?,
            scheme: asked["scheme"].as_str().unwrap_or("basic"),
            realm: text(&asked["realm"]),
            is_page: context.purpose(params) == Purpose::Page,
        })
    });
    let mut reply = json!({ "request": request["request"], "action": "cancel" });
    if let Some(account) = account {
        reply["action"] = "provideCredentials".into();
        reply["credentials"] = json!({ "type": "password", "username": account.username, "password": account.password });
    }
    connection.tell("", "network.continueWithAuth", reply);
}

/// A header of a request or a response.
pub(super) fn header<'a>(message: &'a Value, wanted: &str) -> Option<&'a str> {
    headers(message).find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
}

fn headers(message: &Value) -> impl Iterator<Item = (&str, &str)> {
    let headers = message["headers"].as_array().into_iter().flatten();
    headers.map(|header| (text(&header["name"]), text(&header["value"]["value"])))
}

fn bytes(data: &Value) -> Option<Vec<u8>> {
    let value = data["value"].as_str()?;
    if data["type"] == "base64" { BASE64_STANDARD.decode(value).ok() } else { Some(value.into()) }
}
