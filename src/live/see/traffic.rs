//! A tab's requests and console messages.

use serde_json::{Value, json};

use super::Viewer;
use super::inspect::holds;
use super::view::Portion;
use crate::browser::text;
use crate::live::code_place::CodePlace;
use crate::live::journal::{ConsoleMessage, Exchange, KEPT};
use crate::live::{Fault, LiveError};
use crate::model::cut_to;
use crate::secrets::mask_body;

impl Viewer<'_> {
    pub(super) fn requests(&self, query: Option<&String>, errors: bool) -> Vec<Value> {
        let wanted = |one: &&Exchange| {
            (!errors || one.has_failed())
                && holds(
                    &format!("{} {} {}", one.method, self.secrets.redactor.url(&one.url), one.kind),
                    query,
                )
        };
        self.page.journal.requests.iter().filter(wanted).map(|one| json!(one)).collect()
    }

    /// The console's messages, with their places followed through source maps.
    pub(super) async fn messages(&self, query: Option<&String>, errors: bool) -> Vec<Value> {
        let journal = &self.page.journal;
        let messages = journal.messages.iter().filter(|one| !errors || one.level == "error");
        let messages: Vec<_> =
            messages.filter(|one| holds(&self.secrets.redactor.text(&one.text), query)).collect();
        // An earlier document may have had another build of a script at the same URL.
        let is_current = |one: &ConsoleMessage| one.number > journal.document_start;
        let places_of =
            |one: &ConsoleMessage| Vec::from_iter(one.place.iter().chain(&one.stack).cloned());
        let places = messages.iter().filter(|one| is_current(one)).flat_map(|one| places_of(one));
        let mut originals = self.original_places(places.collect()).await.into_iter();
        let item = |one: &ConsoleMessage| {
            let mut stack = places_of(one);
            if is_current(one) {
                stack = originals.by_ref().take(stack.len()).collect();
            }
            let mut stack = stack.into_iter();
            let place = one.place.as_ref().and_then(|_| stack.next());
            let mut item = json!(one);
            if place != one.place {
                item["original"] = json!(place.as_ref().map(ToString::to_string));
            }
            // A stack that is only the message's own place adds nothing.
            let is_own = |only: &CodePlace| {
                place.as_ref().is_some_and(|it| (&it.url, it.line) == (&only.url, only.line))
            };
            if stack.len() > 1 || !stack.as_slice().iter().all(is_own) {
                item["stack"] = stack.map(|place| place.to_string()).collect();
            }
            item
        };
        messages.into_iter().map(item).collect()
    }

    /// One request with its headers, its body, and the answer's if that is text.
    pub(super) async fn exchange(&self, number: u64, portion: Portion) -> Result<Value, LiveError> {
        let found = self.page.journal.requests.iter().find(|one| one.number == number);
        let one = found.ok_or_else(|| {
            Fault::NotFound
                .because(format!("this tab has no request {number}"))
                .hint(format!("List the requests; the latest {KEPT} are kept."))
        })?;
        let answer =
            self.page.send("Network.getResponseBody", json!({ "requestId": one.detail.id })).await;

        // HTML bodies are withheld: they hold form tokens that cannot be masked by name.
        let body = match answer {
            _ if one.detail.is_withheld => None,
            Ok(answer) if answer["base64Encoded"] != true && !one.detail.resource.is_document() => {
                Some(mask_body(text(&answer["body"])))
            }
            _ => None,
        };
        let mut facts = json!(one);
        facts["request_headers"] = one.detail.request_headers.clone();
        facts["request_body"] = json!(one.detail.body);
        facts["response_headers"] = one.detail.response_headers.clone();
        facts["response_body"] = json!(body);
        self.mask_data(&mut facts).await?;
        if let Value::String(body) = &mut facts["response_body"] {
            *body = cut_to(body, portion.bytes() / 2);
        }
        Ok(facts)
    }
}
