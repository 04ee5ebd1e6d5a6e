//! Reading a server's response to the request for a file.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::advice::spell_flags;
use crate::browser::Response;
use crate::http::answered;
use crate::lexicon::url_says_sign_in;

/// The reason given when the site sends its login page in place of a file.
pub fn sent_login_page() -> String {
    spell_flags("the site sent its login page; sign in with `pwg login` or --login-config")
}

/// Extensions of server-side scripts, which say nothing about the type of the file served.
const SCRIPTS: &[&str] = &["action", "ashx", "asp", "aspx", "cfm", "cgi", "do", "jsp", "php"];

/// The name in a file's URL, where the browser has only put `.txt` in place of its extension
/// because it was sent as plain text.
pub(super) fn own_name(url: &str, suggested: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let name = percent_decode_str(url.path_segments()?.next_back()?).decode_utf8().ok()?;
    let (stem, extension) = name.rsplit_once('.')?;
    let renamed = suggested.strip_suffix(".txt") == Some(stem) && !SCRIPTS.contains(&extension);
    renamed.then(|| name.into_owned())
}

pub(super) fn is_html(content_type: &str) -> bool {
    let kind = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    matches!(kind.as_str(), "text/html" | "application/xhtml+xml")
}

pub(super) fn not_a_file(url: &str) -> String {
    if url_says_sign_in(url) {
        return sent_login_page();
    }
    "the site sent a page in its place, as it may when nobody is signed in".to_owned()
}

pub(super) fn refusal(status: u64) -> String {
    let advice = if matches!(status, 401 | 403) { "; check that you are signed in" } else { "" };
    answered(status) + advice
}

/// Why the response to a script's request is not a file, and its length if that is known.
pub(super) fn data_fault(response: &Response) -> Option<(String, Option<u64>)> {
    let cause = match response.status {
        status @ 400.. => refusal(status.into()),
        _ if is_html(&response.mime_type) && url_says_sign_in(&response.url) => sent_login_page(),
        _ => return None,
    };
    let length = match response.header("content-encoding") {
        Some(_) => None,
        None => response.header("content-length").and_then(|length| length.parse().ok()),
    };
    Some((cause, length))
}
