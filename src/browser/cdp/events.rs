//! Parsing CDP's events into [`Event`]s. Nothing else reads `Network.*` events.

use serde_json::Value;

use crate::browser::events::{Event, Resource, Response, SentRequest, Stage};
use crate::browser::guard::is_control_frame;
use crate::browser::{FailureKind, NetworkFailure, text};

/// The typed form of an event, if it has one.
pub(super) fn parse(method: &str, params: &Value) -> Option<Event> {
    let time = params["timestamp"].as_f64().unwrap_or_default();
    let stage = match method {
        "Network.requestWillBeSent" => {
            let request = &params["request"];
            Stage::Began(Box::new(SentRequest {
                method: text(&request["method"]).to_owned(),
                url: text(&request["url"]).to_owned(),
                resource: resource(params),
                is_same_site: request["isSameSite"] != false,
                headers: request["headers"].clone(),
                body: request["postData"].as_str().map(str::to_owned),
                time,
                wall_time: params["wallTime"].as_f64().unwrap_or_default(),
                redirect: params.get("redirectResponse").map(|head| response(params, head)),
            }))
        }
        "Network.responseReceived" => Stage::Answered(response(params, &params["response"])),
        "Network.dataReceived" => {
            Stage::Received { bytes: params["dataLength"].as_u64().unwrap_or_default() }
        }
        "Network.loadingFinished" => {
            let bytes = params["encodedDataLength"].as_f64().map(|bytes| bytes as u64);
            Stage::Ended { time, bytes, failure: None }
        }
        "Network.loadingFailed" => {
            Stage::Ended { time, bytes: None, failure: Some(failure(params)) }
        }
        "Network.webSocketFrameSent" => {
            let frame = text(&params["response"]["payloadData"]);
            return (!is_control_frame(frame)).then_some(Event::SocketMessage);
        }
        "Page.frameNavigated" => {
            let frame = &params["frame"];
            let failed_request =
                frame.get("unreachableUrl").map(|_| text(&frame["loaderId"]).to_owned());
            let is_top_frame = frame["parentId"].is_null();
            return Some(Event::Navigated { is_top_frame, failed_request });
        }
        "Target.detachedFromTarget" => return Some(Event::Closed),
        _ => return None,
    };
    Some(Event::Network(text(&params["requestId"]).to_owned(), stage))
}

fn resource(params: &Value) -> Resource {
    Resource { kind: text(&params["type"]).to_lowercase(), frame: text(&params["frameId"]).into() }
}

fn response(params: &Value, head: &Value) -> Response {
    Response {
        url: text(&head["url"]).to_owned(),
        resource: resource(params),
        status: serde_json::from_value(head["status"].clone()).unwrap_or_default(),
        mime_type: text(&head["mimeType"]).to_owned(),
        headers: head["headers"].clone(),
    }
}

fn failure(params: &Value) -> NetworkFailure {
    let mut failure = NetworkFailure::parse(text(&params["errorText"]));
    if params["canceled"] == true {
        failure.kind = FailureKind::Cancelled;
    }
    failure
}
