//! Telling from a live control or a URL whether it fetches a file.

use url::Url;

use crate::extract::is_file;
use crate::lexicon::{Cue, Phrase, is_html_path, label_risk, page_risk};
use crate::model::ControlKind;
use crate::page::ObservedControl;

/// Whether a URL's words suggest that loading it writes. A file name at its end is ignored.
pub fn url_writes(url: &Url) -> bool {
    let mut judged = url.clone();
    if is_file(url)
        && let Ok(mut path) = judged.path_segments_mut()
    {
        path.pop();
    }
    page_risk(&judged).is_some()
}

/// Whether a control fetches a file, by its markup, its name or its URL.
pub fn is_download(seen: &ObservedControl) -> bool {
    let control = &seen.control;
    let is_icon = |word| Phrase::new(&seen.icon).mentions(word);
    let worded = Phrase::new(&control.name).commands(Cue::Download) || is_icon(Cue::Download);
    match control.href.as_deref().and_then(|href| Url::parse(href).ok()) {
        _ if matches!(control.kind, ControlKind::Upload | ControlKind::Frame) => false,
        _ if seen.sends || seen.toggles || control.kind == ControlKind::Tab => false,
        Some(url) if matches!(url.scheme(), "blob" | "data") => true,
        Some(url) => {
            let is_page = is_html_path(url.path());
            let named = is_file(&url) || (worded && !is_page && !control.navigation);
            let warns = url_writes(&url) || (label_risk(&control.name).is_some() && !is_file(&url));
            url.scheme().starts_with("http") && (seen.saves_file || named) && !warns
        }
        None => seen.saves_file || worded,
    }
}
