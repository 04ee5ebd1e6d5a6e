//! Refuses Cypher that is unsafe from an untrusted caller even though it writes nothing.
//!
//! Read mode still lets a query read the server's files and URLs, run its plug-ins and manage it.
//! The check errs towards refusing.

use crate::query::ExploreError;

/// Words that begin a clause which reaches beyond the graph.
const CLAUSES: [&str; 4] = ["use", "show", "terminate", "cypher"];

/// The keywords that a query may begin with. Server administration commands begin with others.
const OPENINGS: [&str; 6] = ["match", "optional", "with", "unwind", "return", "call"];

const PROCEDURES: [&str; 6] = [
    "db.labels",
    "db.relationshiptypes",
    "db.propertykeys",
    "db.schema.visualization",
    "db.schema.nodetypeproperties",
    "db.schema.reltypeproperties",
];

/// The namespaces of built-in functions.
const NAMESPACES: [&str; 8] =
    ["date", "datetime", "localdatetime", "localtime", "time", "duration", "point", "vector"];

/// Stands for a name in backticks, which can spell anything.
const QUOTED: &str = "`…`";

pub fn check(query: &str) -> Result<(), ExploreError> {
    let forbid = |what: &str| Err(ExploreError::Forbidden(what.to_owned()));
    // Neo4j expands these before it reads the query, so they can spell keywords and quotes.
    if query.to_lowercase().contains("\\u") {
        return forbid("a \\u escape");
    }
    let tokens = tokens(query);
    let opening = tokens.iter().find(|word| !["explain", "profile"].contains(&word.as_str()));
    for (at, word) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |at| tokens[at].as_str());
        let after = tokens.get(at + 1).map_or("", String::as_str);
        let is_name =
            ["$", ":"].contains(&before) && !after.starts_with(char::is_alphabetic) || after == ":";
        if word.ends_with("load") && after == "csv" {
            return forbid("LOAD CSV");
        }
        if CLAUSES.contains(&word.as_str()) && !is_name {
            return forbid(&word.to_uppercase());
        }
        if word == "call"
            && !is_name
            && !["{", "("].contains(&after)
            && !PROCEDURES.contains(&after)
        {
            return forbid(&format!("the procedure {after}"));
        }
        let namespace = word.split_once('.').map(|(namespace, _)| namespace);
        let is_plugin = namespace.map_or(word == QUOTED, |it| !NAMESPACES.contains(&it));
        if after == "(" && is_plugin && before != "call" {
            return forbid(&format!("the function {word}"));
        }
    }
    match opening.map(String::as_str) {
        Some(word) if OPENINGS.contains(&word) => Ok(()),
        Some("create" | "merge" | "insert" | "drop" | "alter" | "foreach") => {
            Err(ExploreError::ReadOnly)
        }
        _ => Err(ExploreError::Syntax(format!(
            "it must begin with one of {}",
            OPENINGS.join(", ").to_uppercase()
        ))),
    }
}

/// The query's signs and words in lower case, without comments and the insides of quotes. A dotted
/// name is one word.
fn tokens(query: &str) -> Vec<String> {
    let mut tokens = Vec::<String>::new();
    let mut rest = query;
    while let Some(first) = rest.chars().next() {
        let through =
            |from: usize, end: &str| rest[from..].find(end).map(|at| from + at + end.len());
        let (length, token) = match first {
            '/' if rest.starts_with("//") => (rest.find(['\n', '\r']), None),
            '/' if rest.starts_with("/*") => (through(2, "*/"), None),
            '`' => (through(1, "`"), Some(QUOTED.to_owned())),
            '\'' | '"' => (end_of_string(rest, first), Some("'".to_owned())),
            first if first.is_alphabetic() || first == '_' => {
                let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
                (length, Some(rest[..length.unwrap_or(rest.len())].to_lowercase()))
            }
            // Non-printing and non-ASCII symbols are dropped, as Neo4j treats many as spaces.
            first => (Some(first.len_utf8()), first.is_ascii_graphic().then(|| first.to_string())),
        };
        rest = &rest[length.unwrap_or(rest.len())..];
        let is_word =
            |token: &str| token.starts_with(|c: char| c.is_alphabetic() || "_`".contains(c));
        match (tokens.as_mut_slice(), token) {
            ([.., name, dot], Some(token)) if dot == "." && is_word(name) && is_word(&token) => {
                *name = format!("{name}.{token}");
                tokens.pop();
            }
            (_, token) => tokens.extend(token),
        }
    }
    tokens
}

fn end_of_string(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let closing = text.char_indices().skip(1).find(|&(_, c)| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    closing.map(|(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::query::{ExploreError, Language, NAMED_QUERIES};

    #[test]
    fn questions_pass() {
        let named = NAMED_QUERIES.iter().map(|query| query.text(Language::Cypher));
        for query in named.chain([
            "MATCH (c {name: 'Load CSV, it\\'s a CALL x.y()'}) RETURN c // USE it",
            "EXPLAIN MATCH (n:Show {use: $load}) RETURN n.call, date.truncate('day', date())",
            "CALL db.labels() YIELD label RETURN label",
            "MATCH (s) CALL (s) { RETURN 1 AS one } CALL { RETURN 2 AS two } RETURN one AS `a b`",
        ]) {
            assert_eq!(check(query).map_err(|error| error.to_string()), Ok(()), "{query}");
        }
    }

    #[test]
    fn files_plugins_and_commands_are_refused_however_they_are_spelt() {
        for query in [
            "LOAD CSV FROM 'file:///a' AS row RETURN row",
            "WITH '//' AS a Load/* ' */cSv FROM a AS row RETURN row",
            "WITH '\\\\' AS a // '\rLOAD\u{a0}CSV FROM a AS row RETURN row",
            "WITH 1 AS `'` LOAD\u{1c}CSV FROM 'a' AS row RETURN row",
            "WITH 1 AS a \\u004cOAD CSV FROM 'a' AS row RETURN row",
            "CALL apoc.load.json('a')",
            "CALL `db`.labels()",
            "CALL db.labels.other()",
            "CALL db.labelsé()",
            "CALL dbms.listConfig",
            "RETURN apoc . cypher/**/.runFirstColumn ('a')",
            "RETURN `apoc.text.join`([], '')",
            "RETURN é.f()",
            "SHOW SETTINGS",
            "USE system RETURN 1",
            "TERMINATE TRANSACTIONS 'a'",
        ] {
            assert!(matches!(check(query), Err(ExploreError::Forbidden(_))), "{query}");
        }
        assert!(matches!(check("DROP USER a"), Err(ExploreError::ReadOnly)));
        assert!(matches!(check("STOP DATABASE a"), Err(ExploreError::Syntax(_))));
    }
}
