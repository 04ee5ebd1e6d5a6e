//! Session ids that servers write into URLs.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Url;

/// Names of parameters that always carry a session id.
const NAMES: &str = "aspsessionid[a-z]*|cfid|cftoken|jsessionid|oscsid|phpsessid|sessid|zenid";

/// Parameters whose names are also used for records. They count only with a value that looks random.
const AMBIGUOUS_IN_PATH: &str = "(?:sid|sessionid)=[a-z0-9._-]{15,}[a-z0-9]";
const AMBIGUOUS_IN_QUERY: &str = r"sid=[0-9a-f]{32}(?-u:\b)";

/// A parameter's value within any text, without the punctuation that may follow a URL. It may
/// have been masked already.
const VALUE: &str = r#"(?:\[[\w:-]+\]|[^\s/;?#&"'<>()\[\]\\“”]*[^\s/;?#&"'<>()\[\]\\“”.,:])"#;

#[expect(clippy::expect_used, reason = "the pattern is a constant, and the tests compile it")]
static SESSION_ID: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        // A path parameter, as Java servers write it.
        format!(";(?:(?:{NAMES})={VALUE}|{AMBIGUOUS_IN_PATH})"),
        // A percent-encoded path parameter, in a URL that is itself the value of a parameter.
        "%3B(?:jsessionid)%3D[a-z0-9._!-]+".to_owned(),
        // A query parameter.
        format!(r"(?<lead>[?&])(?:(?:{NAMES})={VALUE}|{AMBIGUOUS_IN_QUERY})(?<more>&)?"),
        // A path segment, as ASP.NET writes it for a browser without cookies.
        r"/\((?:[ASFX]\([a-z0-9_-]+\))+\)(?<slash>/)".to_owned(),
    ];
    Regex::new(&format!("(?i){}", forms.join("|"))).expect("a valid pattern")
});

/// A URL, or a text that holds URLs, with the session ids removed. Each URL stays usable.
pub fn without_session_ids(text: &str) -> Cow<'_, str> {
    let separator = |found: &Captures<'_>| {
        let kept = if found.name("more").is_some() { "lead" } else { "slash" };
        found.name(kept).map_or("", |kept| kept.as_str()).to_owned()
    };
    let mut text = Cow::Borrowed(text);
    // Two ids in a row share a separator, so one pass removes only the first.
    while let Cow::Owned(shorter) = SESSION_ID.replace_all(&text, separator) {
        text = Cow::Owned(shorter);
    }
    text
}

/// The session ids in a URL, each as `;name=value`, `name=value` or `/(S(value))`. Those of a URL
/// within a parameter do not count.
pub fn session_ids(url: &str) -> Vec<&str> {
    let (mut ids, mut from) = (Vec::new(), 0);
    while let Some(found) = SESSION_ID.find_at(url, from) {
        let id = found.as_str().trim_end_matches(['&', '/']);
        from = found.start() + id.len();
        if !id.starts_with('%') {
            ids.push(id.trim_start_matches(['?', '&']));
        }
    }
    ids
}

/// A URL with the session ids of `sample` in place of its own, if both have the same origin.
pub fn with_session_ids(url: &str, sample: &Url) -> String {
    let plain = Url::parse(&without_session_ids(url)).ok();
    let Some(mut target) = plain.filter(|plain| plain.origin() == sample.origin()) else {
        return url.to_owned();
    };
    for id in session_ids(sample.as_str()) {
        let path = target.path().to_owned();
        if id.starts_with(';') {
            target.set_path(&(path + id));
        } else if id.starts_with('/') {
            // The segment follows the folder of the application.
            let folder = sample.path().split(id).next().unwrap_or_default();
            if let Some(rest) = path.strip_prefix(folder).filter(|rest| rest.starts_with('/')) {
                target.set_path(&format!("{folder}{id}{rest}"));
            }
        } else {
            let query = target.query().map_or(id.to_owned(), |query| format!("{query}&{id}"));
            target.set_query(Some(&query));
        }
    }
    target.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_gets_the_session_ids_of_another_on_its_origin() {
        for (sample, url, expected) in [
            ("/;jsessionid=NEW.n1", "/a;jsessionid=OLD?b=2#c", "/a;jsessionid=NEW.n1?b=2#c"),
            ("/x?CFID=1&CFTOKEN=2&y=3", "/a?b=2", "/a?b=2&CFID=1&CFTOKEN=2"),
            ("/x?PHPSESSID=k9", "/a", "/a?PHPSESSID=k9"),
            ("/app/(S(k9))/x.aspx", "/app/a/b.aspx", "/app/(S(k9))/a/b.aspx"),
            ("/app/(S(k9))/x.aspx", "/apple/b.aspx", "/apple/b.aspx"),
            ("/;jsessionid=NEW", ":81/a", ":81/a"),
        ] {
            let sample = Url::parse(&format!("http://h{sample}")).unwrap();
            let with = with_session_ids(&format!("http://h{url}"), &sample);
            assert_eq!(with, format!("http://h{expected}"));
        }
    }

    #[test]
    fn session_ids_go_and_the_rest_of_a_url_stays() {
        for (text, expected) in [
            ("/a;JSESSIONID=F00.node1?b=2#c", "/a?b=2#c"),
            ("/a;v=1;jsessionid=F00/b", "/a;v=1/b"),
            ("POST /a;jsessionid=F00, then “/b;sid=0123456789abcdef”.", "POST /a, then “/b”."),
            ("/a?CFID=1&CFTOKEN=2&b=3", "/a?b=3"),
            ("/a?b=3&PHPSESSID=x9#c", "/a?b=3#c"),
            ("/in?next=%2Fa%3Bjsessionid%3DF00&b=3", "/in?next=%2Fa&b=3"),
            ("/app/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/app/a.aspx"),
            ("/t.php?sid=0123456789abcdef0123456789abcdef", "/t.php"),
            ("/view;sid=12", "/view;sid=12"),
            ("/story?sid=12&sessionid=keynote", "/story?sid=12&sessionid=keynote"),
        ] {
            assert_eq!(without_session_ids(text), expected);
        }
    }
}
