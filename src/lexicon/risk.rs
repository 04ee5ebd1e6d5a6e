//! Whether a label or a URL says that using it changes something.

use url::Url;

use super::{Cue, Phrase};
use crate::model::{Skip, hash_route};

/// A longer label is a title or a sentence, not a command.
const LONGEST_COMMAND: usize = 5;

/// Parameters whose value picks what a script does.
const VERB_PARAMETERS: &[&str] = &[
    "a", "act", "action", "cmd", "command", "do", "event", "func", "method", "mode", "op", "task",
];

fn risk_of(phrase: &Phrase, says: impl Fn(&Phrase, Cue) -> bool) -> Option<Skip> {
    if phrase.length() > LONGEST_COMMAND {
        None
    } else if phrase.mentions(Cue::SignOut) {
        Some(Skip::SignOut)
    } else if says(phrase, Cue::Destructive) {
        Some(Skip::Destructive)
    } else {
        says(phrase, Cue::Write).then_some(Skip::Write)
    }
}

/// What a control's label warns of.
pub fn label_risk(label: &str) -> Option<Skip> {
    // A name with brackets after it is a function in a manual.
    risk_of(&Phrase::new(label), Phrase::commands).filter(|_| !label.contains("()"))
}

/// What a button's label warns of. Unlike a link's, a long one is no title, but a command with its
/// explanation.
pub fn button_risk(label: &str) -> Option<Skip> {
    let start: Vec<_> = label.split_whitespace().take(LONGEST_COMMAND - 2).collect();
    label_risk(label)
        .or_else(|| label_risk(&start.join(" ")).filter(|_| label.starts_with(char::is_uppercase)))
}

/// What the name of a control's icon warns of.
pub fn icon_risk(icon: &str) -> Option<Skip> {
    let phrase = Phrase::new(icon);
    let bin = phrase.words().any(|word| matches!(word, "trash" | "bin"));
    risk_of(&phrase, Phrase::mentions).or(bin.then_some(Skip::Destructive))
}

/// What a URL's path and query warn of.
pub fn url_risk(url: &Url) -> Option<Skip> {
    let (route, route_query) = hash_route(url).unwrap_or_default();
    let segments: Vec<_> = url
        .path()
        .split('/')
        .chain(route.split('/'))
        .chain(route_query.split(['/', '?']))
        .filter(|s| !s.is_empty())
        .collect();
    let name = |text: &str| {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        Phrase::from_identifier(text.rsplit_once('.').map_or(&text, |(stem, _)| stem))
    };
    let is_id = |segment: &&str| segment.contains(|c: char| c.is_ascii_digit());
    // A slug of many words is an article's title.
    let named =
        |phrase: &Phrase| risk_of(phrase, Phrase::mentions).filter(|_| phrase.length() <= 3);
    // In `/deploy/guide` the verb names a section, where in `/deploy/7` it acts.
    let in_path = segments.iter().enumerate().rev().take(3).find_map(|(at, segment)| {
        named(&name(segment))
            .filter(|risk| *risk != Skip::Write || segments[at + 1..].iter().all(is_id))
    });
    // `/orders/7/cancel` acts on a record, where `/archive` and `/archive/2024` are pages.
    let acts_on_record = match segments.as_slice() {
        [.., record, verb] => is_id(record) && name(verb).is(Cue::WeakWrite),
        _ => false,
    };
    let in_query = url.query_pairs().find_map(|(key, value)| {
        if VERB_PARAMETERS.contains(&key.to_ascii_lowercase().as_str()) {
            let verb = Phrase::from_identifier(&value);
            named(&verb).or(verb.is(Cue::WeakWrite).then_some(Skip::Write))
        } else {
            risk_of(&Phrase::from_identifier(&key), Phrase::is)
        }
    });
    in_path.or(in_query).or(acts_on_record.then_some(Skip::Write))
}

/// Whether a URL is a plain document. A manual has chapters called "Deploy" and "Publish".
pub fn is_chapter(url: &Url) -> bool {
    is_html_path(url.path())
        && !url[url::Position::BeforePath..].contains(|c: char| c.is_ascii_digit())
        && url.query().is_none()
}

/// Whether a URL's path ends as that of a file of HTML does.
pub fn is_html_path(path: &str) -> bool {
    [".html", ".htm"].iter().any(|end| path.ends_with(end))
}

/// Whether a URL, or a part of one, says that it is for signing in.
pub fn url_says_sign_in(url: &str) -> bool {
    Phrase::from_identifier(url).mentions(Cue::SignIn)
}

/// What the URL of a page warns of.
pub fn page_risk(url: &Url) -> Option<Skip> {
    url_risk(url).filter(|risk| !(*risk == Skip::Write && is_chapter(url)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn risk(path: &str) -> Option<Skip> {
        url_risk(&Url::parse("http://h/").unwrap().join(path).unwrap())
    }

    #[test]
    fn urls_that_act_are_told_from_urls_that_show() {
        for path in
            ["/user/logout", "/index.php?do=logout", "/Account/LogOff", "/?logout", "/abmelden.php"]
        {
            assert_eq!(risk(path), Some(Skip::SignOut), "{path}");
        }
        for path in [
            "/books/3/delete/",
            "/delete/3",
            "/post.php?action=deletePost",
            "/#/a/1/remove",
            "/list?delete=4",
        ] {
            assert_eq!(risk(path), Some(Skip::Destructive), "{path}");
        }
        for path in ["/posts/3/publish", "/orders/7/cancel", "/t?op=lock"] {
            assert_eq!(risk(path), Some(Skip::Write), "{path}");
        }
        for path in [
            "/archive/2024",
            "/deploy/guide",
            "/help/how-to-delete-a-user",
            "/users?deleted=1",
            "/search?q=delete",
            "/books/3/change/",
        ] {
            assert_eq!(risk(path), None, "{path}");
        }
    }

    #[test]
    fn labels_and_icons_warn() {
        assert_eq!(label_risk("Cerrar sesión"), Some(Skip::SignOut));
        assert_eq!(label_risk("Unpublish"), Some(Skip::Destructive));
        assert_eq!(label_risk("remove() (list method)"), None);
        assert_eq!(icon_risk("trash alt"), Some(Skip::Destructive));
        assert_eq!(icon_risk("sign out alt"), Some(Skip::SignOut));
    }
}
