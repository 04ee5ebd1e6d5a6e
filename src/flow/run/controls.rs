//! Choosing among a page's controls.

use serde_json::{Value, json};
use url::Url;

use crate::interact::{TextQuery, is_download, url_writes};
use crate::lexicon::{Cue, Phrase, button_risk, fold, icon_risk};
use crate::model::ControlKind;
use crate::page::{Observation, ObservedControl};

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

/// A control's kind in `for_each`: `download`, `link` or `button`.
pub(super) fn kind_of(seen: &ObservedControl) -> Option<&'static str> {
    match seen.control.kind {
        ControlKind::Upload | ControlKind::Frame => None,
        _ if is_download(seen) => Some("download"),
        _ if seen.control.href.is_some() => Some("link"),
        _ => Some("button"),
    }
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

/// The first of the controls that best match a text, and a warning if the choice was not the only one.
pub(super) fn first_named<'p>(
    page: &'p Observation,
    text: &str,
) -> Result<(&'p ObservedControl, Option<String>), String> {
    let matches = TextQuery::new(text).best_controls(page);
    let Some(&first) = matches.first() else {
        let suggestion = suggestion(page, text);
        return Err(format!("no link or button on {} says “{text}”{suggestion}", page.url));
    };
    let href = &first.control.href;
    let is_one_link = href.is_some() && matches.iter().all(|other| other.control.href == *href);
    let warning = (matches.len() > 1 && !is_one_link).then(|| {
        let count = matches.len();
        format!("{count} controls match “{text}”, and the first was taken; a selector can name one")
    });
    Ok((first, warning))
}

/// A hint that names the control most similar to a text, if any is similar enough.
fn suggestion(page: &Observation, text: &str) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&fold(name), &fold(text));
    let names = page.controls.iter().map(|seen| &seen.control.name);
    let best = names
        .filter(|name| likeness(name) >= 0.6)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.map(|name| format!("; did you mean “{name}”?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(controls: &[(&str, Option<&str>)]) -> Observation {
        let control = |(at, &(name, href)): (usize, &(&str, Option<&str>))| {
            let mut one = ObservedControl::default();
            one.control.name = name.into();
            one.control.href = href.map(|path| format!("http://h{path}"));
            one.control.locator.css = format!("#c{at}");
            one
        };
        Observation {
            controls: controls.iter().enumerate().map(control).collect(),
            ..Observation::default()
        }
    }

    #[test]
    fn the_first_match_is_taken_with_a_warning_if_another_could_be_meant() {
        let page = page(&[
            ("Delete all", None),
            ("Delete", None),
            ("Delete", None),
            ("Help", Some("/help")),
            ("Help", Some("/help")),
        ]);
        let taken = |text| {
            let (one, warning) = first_named(&page, text).unwrap();
            (one.control.locator.css.as_str(), warning.is_some())
        };
        assert_eq!(taken("delete"), ("#c1", true));
        assert_eq!(taken("all"), ("#c0", false));
        assert_eq!(taken("Help"), ("#c3", false));
        assert!(first_named(&page, "Hepl").unwrap_err().ends_with("did you mean “Help”?"));
    }

    #[test]
    fn a_loop_tells_downloads_links_and_buttons_apart() {
        let page = page(&[
            ("Report", Some("/report.pdf")),
            ("Orders", Some("/orders")),
            ("Refresh", None),
        ]);
        let kinds: Vec<_> = page.controls.iter().filter_map(kind_of).collect();
        assert_eq!(kinds, ["download", "link", "button"]);
    }
}
