//! The requests of a session's tabs as the entries of a HAR file, masked as the network view is.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::browser::text;
use crate::live::journal::{Exchange, KEPT};
use crate::live::page::Page;
use crate::live::tabs::BRIEFLY;
use crate::model::cut_to;
use crate::secrets::{Redactor, mask_body, mask_url};

/// The most that is kept of one response's body, in characters, and of all of them, in bytes.
const LONGEST_BODY: usize = 64_000;
const ALL_BODIES: usize = 8 << 20;

/// The network log of a session.
#[derive(Default, Serialize, Deserialize)]
pub struct NetworkLog {
    /// Entries of HAR 1.2.
    pub entries: Vec<Value>,
    /// What a limit left out.
    pub cut: Vec<String>,
    #[serde(skip)]
    body_bytes: usize,
}

impl NetworkLog {
    /// Adds the requests that a tab has kept. `redactor` must know the tab's cookies.
    pub async fn add(&mut self, page: &Page, redactor: &Redactor) {
        if page.journal.requests.len() >= KEPT {
            self.cut.push(format!("Tab {} kept only its last {KEPT} requests.", page.number));
        }
        let (mut answers, mut bodiless) = (true, 0);
        for one in &page.journal.requests {
            let has_body =
                one.detail.resource.is_data() && one.bytes.is_some() && !one.detail.is_withheld;
            let mut body = None;
            if has_body && answers && self.body_bytes < ALL_BODIES {
                let wanted = json!({ "requestId": one.detail.id });
                match timeout(BRIEFLY, page.cdp.call("Network.getResponseBody", wanted)).await {
                    Ok(Ok(answer)) if answer["base64Encoded"] != true => {
                        body = Some(mask_body(text(&answer["body"])));
                    }
                    Ok(_) => {}
                    Err(_) => answers = false,
                }
            }
            bodiless += usize::from(has_body && body.is_none());
            let entry = entry(one, body, redactor);
            self.body_bytes += text(&entry["response"]["content"]["text"]).len();
            self.entries.push(entry);
        }
        if bodiless > 0 {
            self.cut.push(format!(
                "{bodiless} responses to scripts in tab {} have no body: it is binary, over the limit, or no longer in the browser.",
                page.number
            ));
        }
    }
}

fn entry(one: &Exchange, body: Option<String>, redactor: &Redactor) -> Value {
    // Headers are masked by their names, so before they become HAR's lists.
    let mut masked = json!({
        "url": one.url,
        "sent": one.detail.request_headers,
        "received": one.detail.response_headers,
        "posted": one.detail.body,
        "body": body,
    });
    redactor.hidden_data(&mut masked);
    let (sent, received) = (&masked["sent"], &masked["received"]);
    let query = Url::parse(text(&masked["url"])).into_iter().flat_map(|url| {
        let pairs = url.query_pairs();
        pairs.map(|(name, value)| json!({ "name": name, "value": value })).collect::<Vec<_>>()
    });
    let mut request = json!({
        "method": one.method,
        "url": masked["url"],
        "httpVersion": "",
        "cookies": [],
        "headers": header_list(sent),
        "queryString": query.collect::<Vec<_>>(),
        "headersSize": -1,
        "bodySize": -1,
    });
    if let Some(posted) = masked["posted"].as_str() {
        request["postData"] = json!({ "mimeType": header(sent, "content-type"), "text": posted });
    }
    let size = masked["body"].as_str().map_or(one.bytes.unwrap_or(0), |body| body.len() as u64);
    let mut content = json!({ "size": size, "mimeType": header(received, "content-type") });
    if let Some(body) = masked["body"].as_str() {
        content["text"] = cut_to(body, LONGEST_BODY).into();
        if content["text"] != body {
            content["comment"] = format!("Cut after {LONGEST_BODY} characters.").into();
        }
    }
    let started =
        UNIX_EPOCH + Duration::try_from_secs_f64(one.detail.wall_time).unwrap_or_default();
    let ms = one.ms.unwrap_or(0);
    let mut entry = json!({
        "startedDateTime": humantime::format_rfc3339_millis(started).to_string(),
        "time": ms,
        "request": request,
        "response": {
            "status": one.status.unwrap_or(0),
            "statusText": "",
            "httpVersion": "",
            "cookies": [],
            "headers": header_list(received),
            "content": content,
            "redirectURL": mask_url(header(received, "location")),
            "headersSize": -1,
            "bodySize": -1,
        },
        "cache": {},
        // Only the total is known.
        "timings": { "send": 0, "wait": ms, "receive": 0 },
        "_resourceType": one.kind,
    });
    if let Some(failure) = &one.failure {
        entry["response"]["_error"] = failure.as_str().into();
    }
    entry
}

fn header<'a>(headers: &'a Value, wanted: &str) -> &'a str {
    let mut all = headers.as_object().into_iter().flatten();
    all.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map_or("", |(_, value)| text(value))
}

/// The browser joins the values of a repeated header with line breaks.
fn header_list(headers: &Value) -> Vec<Value> {
    let mut list = Vec::new();
    for (name, values) in headers.as_object().into_iter().flatten() {
        list.extend(text(values).split('\n').map(|value| json!({ "name": name, "value": value })));
    }
    list
}
