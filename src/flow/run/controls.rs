//! Choosing among a page's controls.

use serde_json::{Value, json};
use url::Url;

use crate::extract::is_file;
use crate::lexicon::{
    Cue, Phrase, button_risk, fold, icon_risk, is_html_path, label_risk, page_risk,
};
use crate::model::ControlKind;
use crate::page::{Observation, ObservedControl};

/// Whether a URL says that loading it changes something. A file's own name says nothing.
pub(super) fn url_writes(url: &Url) -> bool {
    let mut judged = url.clone();
    if let Some(mut path) = judged.path_segments_mut().ok().filter(|_| is_file(url)) {
        path.pop();
    }
    page_risk(&judged).is_some()
}

fn target(seen: &ObservedControl) -> Option<Url> {
    Url::parse(seen.control.href.as_ref()?).ok()
}

/// Whether a control is a form's own button, or is named like one.
pub(super) fn sends_form(seen: &ObservedControl) -> bool {
    let named = seen.control.href.is_none() && Phrase::new(&seen.control.name).is(Cue::Commit);
    seen.control.kind == ControlKind::Submit || named
}

/// Whether a control's markup or name says that it changes something.
pub(super) fn says_write(seen: &ObservedControl) -> bool {
    let label = Phrase::new(&seen.control.name);
    let is_button = seen.control.href.is_none();
    seen.sends
        || sends_form(seen)
        || button_risk(&seen.control.name).or(icon_risk(&seen.icon)).is_some()
        || (is_button && label.is(Cue::WeakWrite))
        || target(seen).is_some_and(|url| url_writes(&url))
}

/// What `for_each` takes a control for: `download`, `link` or `button`.
pub(super) fn kind_of(seen: &ObservedControl) -> Option<&'static str> {
    let control = &seen.control;
    let is_icon = |word| Phrase::new(&seen.icon).mentions(word);
    let worded = Phrase::new(&control.name).commands(Cue::Download) || is_icon(Cue::Download);
    let fetches = match target(seen) {
        _ if matches!(control.kind, ControlKind::Upload | ControlKind::Frame) => return None,
        _ if seen.sends || seen.toggles || control.kind == ControlKind::Tab => false,
        Some(url) if matches!(url.scheme(), "blob" | "data") => true,
        Some(url) => {
            let is_page = is_html_path(url.path());
            let named = is_file(&url) || (worded && !is_page && !control.navigation);
            let warns = url_writes(&url) || (label_risk(&control.name).is_some() && !is_file(&url));
            url.scheme().starts_with("http") && (seen.saves_file || named) && !warns
        }
        None => seen.saves_file || worded,
    };
    Some(match (fetches, &control.href) {
        (true, _) => "download",
        (false, Some(_)) => "link",
        (false, None) => "button",
    })
}

/// A control as the variable of a loop.
pub(super) fn item(seen: &ObservedControl, index: usize) -> Value {
    let (control, kind) = (&seen.control, kind_of(seen));
    let is_download = kind == Some("download");
    json!({
        "selector": control.locator.css,
        "text": control.name,
        "kind": kind,
        "href": control.href.as_ref().filter(|_| is_download),
        "dlKind": is_download.then_some(if control.href.is_some() { "direct" } else { "js" }),
        "index": index,
        "url": control.href,
        "row": control.context.first(),
    })
}

/// A question that offers the control whose name is most like a text, if one is like it.
pub(super) fn suggestion(page: &Observation, text: &str) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&fold(name), &fold(text));
    let names = page.controls.iter().map(|seen| &seen.control.name);
    let best = names
        .filter(|name| likeness(name) >= 0.6)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.map(|name| format!("; did you mean “{name}”?")).unwrap_or_default()
}
