//! Whether the name of an endpoint or an operation says that it reads.

use crate::lexicon::{Cue, Phrase};

/// Verbs that name a read when they lead a name, as in `getUsers`.
const READ_VERBS: &[&str] =
    &["count", "describe", "fetch", "find", "get", "list", "lookup", "query", "search"];

/// Names of endpoints that read, with no other word.
const READ_NAMES: &[&str] =
    &["autocomplete", "count", "find", "get", "lookup", "msearch", "search", "suggest"];

/// Words that keep a name from counting as a read, as in `getOrCreate` and `saved/search`.
const WRITE_WORDS: &[&str] = &[
    "add", "alter", "and", "append", "assign", "clear", "create", "drop", "edit", "import",
    "insert", "mark", "mutation", "new", "or", "put", "replace", "reset", "save", "saved", "send",
    "set", "store", "update", "upload", "upsert", "write",
];

/// Whether the end of a URL's path is plainly named as a read.
pub(super) fn is_read_endpoint(path: &str) -> bool {
    let path = [".php", ".json", ".aspx", ".do"]
        .iter()
        .fold(path.trim_end_matches('/'), |path, end| path.trim_end_matches(end));
    let (owner, name) = split(path);
    let words: Vec<_> = name.words().collect();
    let reads = match words[..] {
        // `/todo/list` could make a list, and a bare `/query` could run anything.
        ["list" | "query"] => owner.words().next_back().is_some_and(|noun| noun.ends_with('s')),
        [name] => READ_NAMES.contains(&name),
        [verb, ..] => READ_VERBS.contains(&verb),
        [] => false,
    };
    reads && !has_write_word(&name) && !has_write_word(&owner)
}

/// Whether the name of a remote procedure says that it reads. Unlike a path it always has a verb, so
/// `task.list` and `torrent-get` are reads too.
pub(super) fn is_read_operation(name: &str) -> bool {
    let (owner, own) = split(name);
    let words: Vec<_> = own.words().collect();
    let reads = matches!(words[..], ["list" | "read"] | [_, .., "get"]);
    is_read_endpoint(name) || (reads && !has_write_word(&own) && !has_write_word(&owner))
}

/// Whether a GraphQL operation is named as Relay asks of queries: `OrdersPageQuery`.
pub(super) fn is_query_by_convention(name: &str) -> bool {
    let name = Phrase::from_identifier(name);
    let words: Vec<_> = name.words().collect();
    matches!(words[..], [first, .., "query"] if !matches!(first, "execute" | "run"))
        && !has_write_word(&name)
        && !name.commands(Cue::WeakWrite)
}

/// Whether the name of an operation says that it writes: `addStar`, `user.delete`, `StarMutation`.
pub(super) fn is_write(name: &str) -> bool {
    let (_, name) = split(name);
    let words: Vec<_> = name.words().collect();
    match words[..] {
        [.., "mutation"] => true,
        [_, .., "query"] | [] => false,
        [verb, ..] => {
            !matches!(verb, "new" | "saved" | "store") && WRITE_WORDS.contains(&verb)
                || [Cue::Destructive, Cue::Write, Cue::SignOut]
                    .iter()
                    .any(|cue| name.commands(*cue))
        }
    }
}

/// The last two parts of a name such as `users.list` or `/pkg.Shop/ListOrders`.
fn split(name: &str) -> (Phrase, Phrase) {
    let mut parts = name.rsplit(['/', ':']).filter(|part| !part.is_empty());
    let last = parts.next().unwrap_or_default();
    let (owner, own) = last.rsplit_once('.').unwrap_or((parts.next().unwrap_or_default(), last));
    (Phrase::from_identifier(owner), Phrase::from_identifier(own))
}

pub(super) fn has_write_word(phrase: &Phrase) -> bool {
    phrase.words().any(|word| WRITE_WORDS.contains(&word))
        || [Cue::Destructive, Cue::Write, Cue::SignOut].iter().any(|cue| phrase.mentions(*cue))
}
