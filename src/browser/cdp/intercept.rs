//! Passing or failing each request that the browser has paused.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::context::Context;
use super::text;
use crate::browser::guard::{PausedRequest, Purpose, Verdict};
use crate::browser::http_auth::Challenge;
use crate::browser::rpc::Connection;
use crate::browser::{Guard, Phase};

/// Lets a paused request go on or fails it. One from no known window is guarded all the same.
pub(super) fn answer(
    connection: &Connection,
    guard: &Guard,
    context: Option<&Context>,
    params: &Value,
) {
    let mut reply = json!({ "requestId": params["requestId"] });
    if params.get("responseStatusCode").or(params.get("responseErrorReason")).is_some() {
        let result =
            context.and_then(|context| context.update_download(|download| download.answer(params)));
        let (method, reply) = result.unwrap_or(("Fetch.continueRequest", reply));
        return connection.tell("", method, reply);
    }
    let request = read(context, params);
    let verdict = match (&request, context) {
        (Some(request), Some(context)) => context.activity.judge(request),
        (Some(request), None) if guard.permits(request) => Verdict::Pass,
        _ => Verdict::Block,
    };
    if let Some(context) = context
        && params["resourceType"] == "Document"
    {
        context.activity.announce_navigation(false);
        if verdict == Verdict::Pass
            && context.update_download(|download| download.expect(params)).is_some()
        {
            reply["interceptResponse"] = true.into();
        }
    }
    match (verdict, request) {
        (Verdict::Pass, Some(request)) => {
            if let Some(all) = guard.outgoing_headers(&request, None) {
                reply["headers"] = all
                    .iter()
                    .map(|(name, value)| json!({ "name": name, "value": value }))
                    .collect();
            }
            connection.tell("", "Fetch.continueRequest", reply);
        }
        (verdict, _) => {
            reply["errorReason"] =
                if verdict == Verdict::Hold { "Aborted" } else { "BlockedByClient" }.into();
            connection.tell("", "Fetch.failRequest", reply);
        }
    }
}

/// Answers a server's demand for a password, or turns it down so that its 401 arrives. One that may
/// be a person's to answer, or that comes from a proxy, is left to the browser.
pub(super) fn answer_challenge(
    connection: &Connection,
    guard: &Guard,
    context: Option<&Context>,
    params: &Value,
) {
    let (asked, url) = (&params["authChallenge"], Url::parse(text(&params["request"]["url"])));
    let response = match (context, url) {
        (Some(context), Ok(url)) if asked["source"] != "Proxy" && !guard.is_off() => {
            let challenge = Challenge {
                request: text(&params["requestId"]),
                url,
                scheme: text(&asked["scheme"]),
                realm: text(&asked["realm"]),
                is_page: params["resourceType"] == "Document"
                    && context.is_main(text(&params["frameId"])),
            };
            match context.activity.answer_challenge(&challenge) {
                Some(account) => json!({
                    "response": "ProvideCredentials",
                    "username": account.username,
                    "password": account.password,
                }),
                None if matches!(context.activity.phase(), Phase::ByHand) => {
                    json!({ "response": "Default" })
                }
                None => json!({ "response": "CancelAuth" }),
            }
        }
        _ => json!({ "response": "Default" }),
    };
    let reply = json!({ "requestId": params["requestId"], "authChallengeResponse": response });
    connection.tell("", "Fetch.continueWithAuth", reply);
}

/// Whether a guard lets a paused request of no known window go on.
pub fn permits_paused(guard: &Guard, params: &Value) -> bool {
    read(None, params).is_some_and(|request| guard.permits(&request))
}

fn read<'a>(context: Option<&Context>, params: &'a Value) -> Option<PausedRequest<'a>> {
    let (request, frame) = (&params["request"], text(&params["frameId"]));
    let purpose = match (text(&params["resourceType"]), context) {
        ("Document", Some(context)) if context.is_main(frame) => Purpose::Page,
        // A popup that is to bring a file may go where the window itself may.
        ("Document", Some(context)) if context.is_popup(frame) => {
            if context.download.borrow().is_some() { Purpose::Page } else { Purpose::Popup }
        }
        ("XHR" | "Fetch", _) => Purpose::Data,
        ("Script" | "Stylesheet", _) => Purpose::Code,
        _ => Purpose::Other,
    };
    let headers = request["headers"].as_object().into_iter().flatten();
    Some(PausedRequest {
        method: request["method"].as_str()?,
        url: Url::parse(&[text(&request["url"]), text(&request["urlFragment"])].concat()).ok()?,
        headers: headers.map(|(name, value)| (name.as_str(), text(value))).collect(),
        body: body(request),
        purpose,
    })
}

/// A request's body. `None` if any part is a file or a stream, whose bytes the browser withholds.
fn body(request: &Value) -> Option<Vec<u8>> {
    if request["hasPostData"] != true {
        return Some(Vec::new());
    }
    let parts = request["postDataEntries"].as_array().filter(|parts| !parts.is_empty())?;
    let parts = parts.iter().map(|part| BASE64_STANDARD.decode(part["bytes"].as_str()?).ok());
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}
