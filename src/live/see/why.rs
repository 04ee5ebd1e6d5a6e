//! The likely causes of a change of the page.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Viewer;
use super::sources::is_library;
use crate::live::code_place::CodePlace;
use crate::live::journal::Exchange;
use crate::live::{LiveError, Target};
use crate::model::cut_to;
use crate::page::Ref;
use crate::secrets::mask_url;

const LONGEST_TEXT: usize = 80;
const LONGEST_CAUSE: usize = 200;

/// How many of the latest responses are searched for the new text.
const SEARCHED_RESPONSES: usize = 10;
/// How many words of the new text are looked for, and the length that a word needs.
const SOUGHT_WORDS: usize = 30;
const SHORTEST_WORD: usize = 4;

/// The page's clock and the browser's may give a request's start this many ms apart.
const CLOCK_SLACK: f64 = 1000.0;

/// An element, as `describeChanged` in `js/live/changes.js` gives it. One that is gone has no ref.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Described {
    #[serde(rename = "ref")]
    element: Option<Ref>,
    tag: String,
    text: String,
}

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tag, text) = (&self.tag, cut_to(&self.text, LONGEST_TEXT));
        match self.element {
            Some(element) => write!(f, "[{element} {tag} {text:?}]"),
            None if text.is_empty() => f.write_str("an element that is gone"),
            None => write!(f, "{tag} {text:?}, which is gone"),
        }
    }
}

/// A change and what ran before it, as `readCauses` in `js/live/why.js` gives them.
#[derive(Deserialize)]
struct Traced {
    changed: Described,
    how: String,
    ms_ago: u64,
    /// When it was made, in ms since 1970.
    at: f64,
    stack_id: String,
    /// Whether it was the first change of its task, of which the browser keeps the stack.
    is_first: bool,
    link: Link,
    /// Each possible cause, followed by what led to it.
    chains: Vec<Vec<Cause>>,
    stores: Vec<String>,
    /// How many later changes were routine or minor.
    passed_over: usize,
}

/// How a change is tied to its nearest cause.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Link {
    /// The cause's own task made it.
    Task,
    /// The cause's task put the work off, and nothing else ran meanwhile.
    Deferred,
    /// The work was put off, and other tasks ran meanwhile.
    Shared,
    /// The cause merely ran shortly before.
    Time,
}

#[derive(Deserialize)]
struct Cause {
    id: u64,
    kind: String,
    what: String,
    ms_before: u64,
    #[serde(default)]
    repeats: bool,
    #[serde(default)]
    is_parent_guess: bool,
    /// The stack of the script that started it, as an error gives it.
    stack: String,
    request: Option<Request>,
    /// The element that got an input.
    on: Option<Described>,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    url: String,
    /// In ms since 1970.
    began: f64,
}

impl Viewer<'_> {
    pub(super) async fn why(&self, target: &Target) -> Result<Value, LiveError> {
        let element = if target.ways() > 0 { Some(self.locate(target).await?) } else { None };
        let question = json!({ "ref": element.as_ref().map(|it| it.element) });
        let traced: Option<Traced> = self.page.tab.call("readCauses", &question).await?;
        let Some(mut traced) = traced else {
            let what = if element.is_some() { "that element" } else { "the page" };
            self.notes.push(format!("No change to {what} has been seen since its document was parsed. What a field holds and what a canvas shows are not traced."));
            return Ok(json!({}));
        };
        let redactor = &self.secrets.redactor;
        redactor.clean(&mut traced.changed)?;
        for cause in traced.chains.iter_mut().flatten() {
            redactor.clean(&mut cause.on)?;
        }
        let stacks = &self.page.journal.stacks;
        let stack = stacks.iter().rfind(|stack| stack.id == traced.stack_id);
        let parts = stack.map_or(&[][..], |stack| &stack.parts);
        let source = self.source_of_text(&traced).await;

        // Of several guesses, the one that brought the text comes first, and a poll last.
        let brought_text = |chain: &[Cause]| {
            source.is_some()
                && chain.iter().any(|it| self.number_of(it) == source.map(|it| it.number))
        };
        traced
            .chains
            .sort_by_key(|chain| (!brought_text(chain), chain.iter().any(|it| it.repeats)));
        let (mut items, mut given) = (Vec::new(), HashSet::new());
        for (rank, chain) in traced.chains.iter().enumerate() {
            let mut evidence = Evidence::of_link(traced.link);
            // Of the other guesses, only the nearest cause is given.
            for cause in chain.iter().take(if rank == 0 { usize::MAX } else { 1 }) {
                if !given.insert(cause.id) {
                    continue;
                }
                let is_in_stack = CodePlace::in_stack(&cause.stack).first().is_some_and(|start| {
                    parts.iter().skip(1).flatten().any(|frame| is_same_place(frame, start))
                });
                evidence.add_if(is_in_stack, "the browser's async stack leads back to its start");
                let has_text = source.is_some_and(|it| self.number_of(cause) == Some(it.number));
                evidence.add_if(has_text, "its response holds the new text");
                items.push(self.cause_item(cause, &evidence).await);
                evidence = Evidence::of_parent(evidence.is_guess || cause.is_parent_guess);
            }
        }
        if let Some(source) = source.filter(|_| !traced.chains.iter().any(|it| brought_text(it))) {
            items.push(json!({
                "kind": "request", "what": source.summary(), "request": source.number, "guess": true,
                "evidence": "its response holds the new text",
            }));
        }
        items.extend(traced.stores.iter().map(|update| {
            json!({ "kind": "store", "what": update, "evidence": "it was updated on the way to the change" })
        }));
        items.extend(self.script_item(parts, traced.is_first).await);

        if traced.chains.is_empty() {
            self.notes.push("No input, request, timer or message ran just before the change.");
        }
        if traced.passed_over > 0 {
            self.notes.push("Later changes by polls or clocks, or with no content, were passed over. Name an element to ask about one.");
        }
        let Traced { changed, how, ms_ago, .. } = traced;
        Ok(json!({ "changed": changed.to_string(), "how": how, "ms_ago": ms_ago, "items": items }))
    }

    async fn cause_item(&self, cause: &Cause, evidence: &Evidence) -> Value {
        let exchange = cause.request.as_ref().and_then(|request| self.exchange_of(request));
        let what = match (exchange, &cause.on) {
            (Some(exchange), _) => exchange.summary(),
            (None, Some(on)) => format!("{} on {on}", cause.what),
            (None, None) => cut_to(&self.secrets.redactor.url(&cause.what), LONGEST_CAUSE),
        };
        json!({
            "kind": cause.kind, "what": what, "request": exchange.map(|it| it.number),
            "repeats": cause.repeats, "ms_before": cause.ms_before,
            "started_at": self.own_code(CodePlace::in_stack(&cause.stack)).await,
            "guess": evidence.is_guess, "evidence": evidence.reasons.join("; "),
        })
    }

    /// Where the change was made. If only a library's code is there, the app's code that led to it.
    async fn script_item(&self, parts: &[Vec<CodePlace>], is_first: bool) -> Option<Value> {
        let evidence = if is_first {
            "the browser's async stack"
        } else {
            "the browser's async stack for an earlier change of the same task"
        };
        let place = self.own_code(parts.concat()).await?;
        Some(json!({ "kind": "script", "what": place, "guess": !is_first, "evidence": evidence }))
    }

    /// The first frame that is in no library, as far as source maps and file names tell, else the first.
    async fn own_code(&self, stack: Vec<CodePlace>) -> Option<String> {
        let places = self.original_places(stack).await;
        let is_own = |place: &&CodePlace| !is_library(&place.url) && !place.url.contains(".min.js");
        let place = places.iter().find(is_own).or(places.first())?;
        // A script in the page itself has the page's URL, with any token in it.
        Some(CodePlace { url: mask_url(&place.url), ..place.clone() }.to_string())
    }

    fn number_of(&self, cause: &Cause) -> Option<u64> {
        Some(self.exchange_of(cause.request.as_ref()?)?.number)
    }

    /// The journal's entry for a request that the page's script saw. The browser sends it a moment later.
    fn exchange_of(&self, request: &Request) -> Option<&Exchange> {
        let gap = |one: &Exchange| (one.detail.wall_time * 1000.0 - request.began).abs();
        let same = |one: &&Exchange| one.is_for(&request.method, &request.url);
        let all = self.page.journal.requests.iter().filter(same);
        all.filter(|one| gap(one) < CLOCK_SLACK).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The latest of the responses that hold most of the new text's words, if any holds half of them.
    async fn source_of_text(&self, traced: &Traced) -> Option<&Exchange> {
        let words = traced.changed.text.split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> =
            words.filter(|word| word.len() >= SHORTEST_WORD).take(SOUGHT_WORDS).collect();
        if words.is_empty() || !["it was added", "its text changed"].contains(&&*traced.how) {
            return None;
        }
        let earlier = self.page.journal.requests.iter().rev().filter(|one| {
            one.detail.resource.is_data() && one.detail.wall_time * 1000.0 <= traced.at
        });
        let (mut best, mut most) = (None, (words.len() - 1) / 2);
        for exchange in earlier.take(SEARCHED_RESPONSES) {
            let body = self.page.cdp.body(&exchange.detail.id).await.unwrap_or_default();
            let found = words.iter().filter(|word| body.contains(**word)).count();
            if found > most {
                (best, most) = (Some(exchange), found);
            }
        }
        best
    }
}

/// Why something is taken for a cause.
struct Evidence {
    reasons: Vec<&'static str>,
    is_guess: bool,
}

impl Evidence {
    fn of_link(link: Link) -> Self {
        let reason = match link {
            Link::Task => "its task made the change",
            Link::Deferred => "its task scheduled the work that made the change",
            Link::Shared => "it is one of several tasks that ran while that work was scheduled",
            Link::Time => "it ran shortly before the change",
        };
        Self { reasons: vec![reason], is_guess: matches!(link, Link::Shared | Link::Time) }
    }

    fn of_parent(is_guess: bool) -> Self {
        Self { reasons: vec!["it started the cause above"], is_guess }
    }

    fn add_if(&mut self, holds: bool, reason: &'static str) {
        if holds {
            self.reasons.push(reason);
        }
    }
}

/// A call and the `await` of its result are on one line, in different columns.
fn is_same_place(one: &CodePlace, other: &CodePlace) -> bool {
    (&one.url, one.line, &one.function) == (&other.url, other.line, &other.function)
}
