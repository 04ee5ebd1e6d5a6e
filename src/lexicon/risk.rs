//! Whether a label or a URL says that using it changes something.

use std::path::Path;

use url::Url;

use super::{Convention, Cue, Phrase};
use crate::model::{Skip, hash_route};

/// A longer label is a title or a sentence, not a command.
const LONGEST_COMMAND: usize = 5;

/// Parameters whose value picks what a script does.
const VERB_PARAMETERS: &[&str] =
    &["a", "act", "action", "cmd", "command", "event", "func", "method", "mode", "op", "task"];

/// The values of such a parameter that say that the script only reads.
const READ_VERBS: &[&str] = &["get", "list", "search", "show", "view"];

/// The extensions of scripts, styles, pictures, fonts, audio and video.
const STATIC_FILES: &[&str] = &[
    "avif", "css", "eot", "gif", "ico", "jpeg", "jpg", "js", "map", "mjs", "mp3", "mp4", "ogg",
    "otf", "png", "svg", "ttf", "wasm", "wav", "webm", "webp", "woff", "woff2",
];

/// Names in URLs for lists that a user has only one of, so `add` cannot mean creating one.
const OWN_LISTS: &[&str] =
    &["bag", "basket", "cart", "compare", "favorites", "favourites", "watchlist", "wishlist"];

/// Names in URLs for lists that a user can also create.
const OTHER_LISTS: &[&str] = &["bookmark", "collection", "list", "playlist", "queue", "wishlist"];

/// Words in a path that say that the next segment is the value of a setting.
const SETTINGS: &[&str] = &[
    "currency",
    "lang",
    "language",
    "locale",
    "mode",
    "pref",
    "preference",
    "prefs",
    "set",
    "skin",
    "status",
    "switch",
    "theme",
    "timezone",
    "tz",
    "unit",
    "units",
];

fn risk_of(phrase: &Phrase, says: impl Fn(&Phrase, Cue) -> bool) -> Option<Skip> {
    if phrase.length() > LONGEST_COMMAND || phrase.is_page_name() {
        None
    } else if phrase.mentions(Cue::SignOut) {
        Some(Skip::SignOut)
    } else if says(phrase, Cue::Destructive) {
        Some(Skip::Destructive)
    } else {
        says(phrase, Cue::Write).then_some(Skip::Write)
    }
}

/// The risk that a control's label indicates.
pub fn label_risk(label: &str) -> Option<Skip> {
    // A name with brackets after it is a function in a manual.
    risk_of(&Phrase::new(label), Phrase::commands).filter(|_| !label.contains("()"))
}

/// The risk that a link's label indicates. A link to a list in the settings names a page:
/// "Regenerate keys" is not a command if it leads to `/settings/keys`.
pub fn link_risk(label: &str, url: &Url) -> Option<Skip> {
    let (phrase, segments) = (Phrase::new(label), segments(url));
    let is_named_by_url = url.query().is_none()
        && phrase.length() > 1
        && matches!(segments[..], [.., "settings" | "preferences", last]
            if last.ends_with('s') && !last.contains(['-', '_']));
    let risk = label_risk(label).filter(|risk| !(*risk == Skip::Write && is_named_by_url));
    risk.or(phrase.adds_to_list().then_some(Skip::Write))
}

/// The risk that a button's label indicates. Unlike on a link, a long label is not a title but a
/// command with its explanation.
pub fn button_risk(label: &str) -> Option<Skip> {
    let start: Vec<_> = label.split_whitespace().take(LONGEST_COMMAND - 2).collect();
    label_risk(label)
        .or_else(|| label_risk(&start.join(" ")).filter(|_| label.starts_with(char::is_uppercase)))
}

/// The risk that the name of a control's icon indicates.
pub fn icon_risk(icon: &str) -> Option<Skip> {
    let phrase = Phrase::new(icon);
    let bin = phrase.words().any(|word| matches!(word, "trash" | "bin"));
    risk_of(&phrase, Phrase::mentions).or(bin.then_some(Skip::Destructive))
}

/// The segments of a URL's path and of its hash route.
fn segments(url: &Url) -> Vec<&str> {
    let (route, route_query) = hash_route(url).unwrap_or_default();
    let all = url.path().split('/').chain(route.split('/')).chain(route_query.split(['/', '?']));
    all.filter(|segment| !segment.is_empty()).collect()
}

/// The words of a segment, without its extension.
fn segment_name(segment: &str) -> Phrase {
    let text = percent_encoding::percent_decode_str(segment).decode_utf8_lossy();
    Phrase::from_identifier(text.rsplit_once('.').map_or(&text, |(stem, _)| stem))
}

/// Whether a segment may name a record: it has a digit, and is not the version of an API.
fn is_id(segment: &&str) -> bool {
    let is_version = segment.strip_prefix('v').is_some_and(|rest| rest.parse::<f32>().is_ok());
    segment.contains(|c: char| c.is_ascii_digit()) && !is_version
}

/// The values of the parameters that pick what a script does.
pub fn query_verbs(url: &Url) -> impl Iterator<Item = Phrase> {
    let pairs = url.query_pairs();
    let verbs =
        pairs.filter(|(key, _)| is_verb_parameter(key.to_lowercase().trim_start_matches('_')));
    verbs.map(|(_, value)| Phrase::from_identifier(&value))
}

/// The risk that a URL's path and query indicate.
pub fn url_risk(url: &Url) -> Option<Skip> {
    let segments = segments(url);
    // In `/deploy/guide` the verb names a section, where in `/deploy/7` it acts.
    let in_path = segments.iter().enumerate().rev().take(3).find_map(|(at, segment)| {
        named(&segment_name(segment))
            .filter(|risk| *risk != Skip::Write || segments[at + 1..].iter().all(is_id))
    });
    // `/orders/7/cancel` acts on a record, where `/archive` and `/archive/2024` are pages.
    let acts_on_record = match segments.as_slice() {
        [.., record, verb] => is_id(record) && segment_name(verb).is(Cue::WeakWrite),
        _ => false,
    };
    let writes = acts_on_record || adds_to_list(url, &segments);
    in_path.or(query_risk(url)).or(writes.then_some(Skip::Write))
}

/// Whether a URL's path gives a setting a value, as `/theme/dark` and `/set-currency/eur` do.
pub fn url_sets_value(url: &Url) -> bool {
    let names_setting =
        |segment: &&str| segment_name(segment).words().any(|word| SETTINGS.contains(&word));
    segments(url).iter().rev().nth(1).is_some_and(names_setting)
}

/// The risk that a part of a URL indicates. A slug of many words is an article's title.
fn named(phrase: &Phrase) -> Option<Skip> {
    risk_of(phrase, Phrase::mentions).filter(|_| phrase.length() <= 3)
}

fn query_risk(url: &Url) -> Option<Skip> {
    let by_verb = query_verbs(url).find_map(|verb| {
        named(&verb).or((verb.is(Cue::WeakWrite) || verb.adds_to_list()).then_some(Skip::Write))
    });
    let by_key =
        |key: Phrase| risk_of(&key, Phrase::is).or(key.adds_to_list().then_some(Skip::Write));
    // In `?_action=list&_unlock=0` the command is to list, and the rest is the framework's own.
    let reads = url.query_pairs().any(|(key, value)| {
        let is_verb = key.strip_prefix('_').is_some_and(is_verb_parameter);
        is_verb && READ_VERBS.contains(&&*value)
    });
    let by_keys = url.query_pairs().filter_map(|(key, _)| {
        let risk = by_key(Phrase::from_identifier(&key))?;
        (!(reads && risk == Skip::Write && key.starts_with('_'))).then_some(risk)
    });
    by_verb.into_iter().chain(by_keys).next()
}

/// Whether a path puts a record on a list, as `/cart/add?id=7` and `/lists/3/add/7` do. With no
/// record named, as in `/lists/add`, it is a form.
fn adds_to_list(url: &Url, segments: &[&str]) -> bool {
    let names: Vec<_> = segments.iter().map(|segment| segment_name(segment)).collect();
    let Some(at) = names.iter().position(|name| name.words().any(|word| word == "add")) else {
        return false;
    };
    let words = || names[..=at].iter().flat_map(Phrase::words);
    let in_path = at + 1 < segments.len();
    let in_query = url.query_pairs().any(|(key, value)| !key.starts_with('_') && is_id(&&*value));
    let is_own = words().any(|word| OWN_LISTS.contains(&word));
    let is_other = words().any(|word| OTHER_LISTS.contains(&word.trim_end_matches('s')));
    (names[at].adds_to_list() && !is_chapter(url))
        || (is_own && (in_path || in_query))
        || (is_other && segments[at + 1..].iter().any(is_id))
}

/// The risk that the URL of a page's resource indicates. File names are ignored, because a page
/// needs its `delete.svg` and its `confirm-remove.html`.
pub fn resource_risk(url: &Url) -> Option<Skip> {
    let is_template = (is_html_path(url.path()) || url.path().ends_with(".json"))
        && !segments(url).iter().any(|segment| segment.bytes().all(|byte| byte.is_ascii_digit()));
    match url_risk(url) {
        Some(Skip::SignOut) if is_template => Some(Skip::SignOut),
        Some(_) if is_template || is_static_file(url) => query_risk(url),
        risk => risk,
    }
}

/// Whether a URL's extension is that of a script, style, picture, font, audio or video.
pub fn is_static_file(url: &Url) -> bool {
    let extension = Path::new(url.path()).extension().unwrap_or_default();
    STATIC_FILES.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a URL is a plain document. A manual has chapters called "Deploy" and "Publish".
pub fn is_chapter(url: &Url) -> bool {
    is_html_path(url.path())
        && !url[url::Position::BeforePath..].contains(|c: char| c.is_ascii_digit())
        && url.query().is_none()
}

/// Whether a URL's path has the extension of an HTML file.
pub fn is_html_path(path: &str) -> bool {
    [".html", ".htm"].iter().any(|end| path.ends_with(end))
}

/// Whether a URL, or a part of one, says that it is for signing in.
pub fn url_says_sign_in(url: &str) -> bool {
    Phrase::from_identifier(url).mentions(Cue::SignIn)
}

/// The risk that a page's URL indicates.
pub fn page_risk(url: &Url) -> Option<Skip> {
    url_risk(url).filter(|risk| !(*risk == Skip::Write && is_chapter(url)))
}

fn is_verb_parameter(name: &str) -> bool {
    VERB_PARAMETERS.contains(&name) || Convention::CommandParameter.has(name)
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
            "/api/v1/trash",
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
    fn a_frameworks_own_parameter_does_not_turn_a_read_into_a_write() {
        assert_eq!(risk("/?_action=list&_unlock=7"), None);
        for path in [
            "/?_action=list&unlock=7",
            "/?_unlock=7",
            "/?_action=move&_unlock=7",
            "/?mode=list&_approve=7",
            "/?_action=edit-list&_publish=7",
        ] {
            assert_eq!(risk(path), Some(Skip::Write), "{path}");
        }
        for path in ["/?_action=list&_delete=7", "/?_action=purge"] {
            assert_eq!(risk(path), Some(Skip::Destructive), "{path}");
        }
    }

    #[test]
    fn adding_a_record_to_a_list_is_a_write_and_adding_a_list_is_a_form() {
        for path in [
            "/lists/k3x9/add/1/",
            "/cart/add/blue-kettle",
            "/cart/add?id=7",
            "/shop?add_to_wishlist=7",
            "/index.php?action=addToBasket&id=7",
            "/books/7/add-to-shelf",
        ] {
            assert_eq!(risk(path), Some(Skip::Write), "{path}");
        }
        for path in ["/lists/add", "/lists/3/add", "/orders/add/7", "/admin/cart/add/?_popup=1"] {
            assert_eq!(risk(path), None, "{path}");
        }
        let url = Url::parse("http://h/go/7").unwrap();
        for label in [
            "Add to 'Spring firing' list",
            "Add the large blue kettle to my wish list",
            "Zur Merkliste hinzufügen",
            "Añadir a mi lista de deseos",
            "Ajouter à ma liste d'envies",
            "Добавить в избранное",
            "お気に入りに追加",
            "أضف إلى السلة",
        ] {
            assert_eq!(link_risk(label, &url), Some(Skip::Write), "{label}");
        }
        for label in ["Add list", "Add to-do", "Add a member to the team", "Liste hinzufügen"] {
            assert_eq!(link_risk(label, &url), None, "{label}");
        }
    }

    #[test]
    fn a_settings_page_may_start_with_a_verb() {
        let risk = |label, path| {
            let url = Url::parse("http://h/").unwrap().join(path).unwrap();
            link_risk(label, &url).or(url_risk(&url))
        };
        assert_eq!(risk("Deploy Keys", "/shop/settings/deploy_keys"), None);
        assert_eq!(risk("Deploy-Schlüssel", "/shop/settings/keys"), None);
        assert_eq!(risk("Disable comments", "/posts/7/comments"), Some(Skip::Write));
        assert_eq!(risk("Restart policy", "/apps/7/restart-policy"), None);
        assert_eq!(risk("Deploy now", "/apps/7/go"), Some(Skip::Write));
        assert_eq!(risk("Restart services", "/restart/services"), Some(Skip::Write));
        assert_eq!(risk("Regenerate keys", "/settings/regenerate_keys"), Some(Skip::Write));
        assert_eq!(risk("Enable alerts", "/settings/alerts?on=1"), Some(Skip::Write));
        assert_eq!(risk("Delete keys", "/settings/keys"), Some(Skip::Destructive));
    }

    #[test]
    fn a_resource_is_judged_by_its_url_unless_it_is_a_file() {
        let risk = |path| resource_risk(&Url::parse("http://h/").unwrap().join(path).unwrap());
        for path in ["/icons/delete.svg", "/chunks/logout/page.js", "/views/remove.html"] {
            assert_eq!(risk(path), None, "{path}");
        }
        for path in
            ["/pots/1/delete", "/pots/1/delete.json", "/pixel.gif?do=delete", "/logout.json"]
        {
            assert!(risk(path).is_some(), "{path}");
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
