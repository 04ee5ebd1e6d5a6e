//! Finding the part of a goal that names a record: a URL, an id, a quoted text or a name.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::{Intent, Lexicon, fold, pattern};
use crate::query::records::{RecordSet, find_phrase, is_number};

static URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|\s)((?:https?://|#?!?/)[^\s]*[^\s.,?!])"));
static ID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^\w/-]|[^\x00-\x7f])(#[0-9]+)(?:$|[^0-9a-zA-Z])"));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["“„«「]([^"“”«»「」]+)["”“»」]|(?:^|\s)['‘](.+?)['’](?:$|[\s.,?!])"#)
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\S+"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    Url,
    /// A number with its sign, or after a record's noun.
    Id,
    Quoted,
    /// The rest of the goal after a record's noun and a word like "called".
    Marked,
    /// The rest of the goal after a record's noun, from a capital letter on.
    Capitalised,
    /// The whole name of a stored record.
    Stored,
}

/// A part of a goal that may name a record.
#[derive(Clone, Debug)]
pub struct Mention {
    pub kind: MentionKind,
    pub text: String,
    before: String,
    after: String,
}

/// Reads one goal.
pub struct MentionReader<'g> {
    pub goal: &'g str,
    pub lexicon: &'g Lexicon,
}

impl Mention {
    fn at(kind: MentionKind, goal: &str, whole: Range<usize>, text: &str) -> Self {
        let (before, after) = (goal[..whole.start].to_owned(), goal[whole.end..].to_owned());
        Self { kind, text: text.trim().to_owned(), before, after }
    }

    /// The goal with something else in its place.
    pub fn replaced_by(&self, text: &str) -> String {
        let parts = [self.before.trim(), text, self.after.trim()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl MentionReader<'_> {
    pub fn intent(&self) -> Option<Intent> {
        self.lexicon.verb(&self.lexicon.words(self.goal)).map(|verb| verb.intent)
    }

    /// Whether the goal's verb takes new values, which need not be on the site.
    pub fn enters_values(&self) -> bool {
        use Intent::{Create, Search, SignUp, Upload};
        matches!(self.intent(), Some(Create | Search | SignUp | Upload))
    }

    /// The first URL, else id, else quoted text.
    pub fn explicit(&self) -> Option<Mention> {
        let patterns =
            [(MentionKind::Url, &URL), (MentionKind::Id, &ID), (MentionKind::Quoted, &QUOTED)];
        patterns.into_iter().find_map(|(kind, pattern)| {
            let found = pattern.captures(self.goal)?;
            let text = found.get(1).or(found.get(2))?;
            let whole = if kind == MentionKind::Quoted { found.get(0)? } else { text };
            Some(Mention::at(kind, self.goal, whole.range(), text.as_str()))
        })
    }

    /// The number or name that follows one of these nouns.
    pub fn after_noun(&self, nouns: &[&str]) -> Option<Mention> {
        let words: Vec<_> = WORD.find_iter(self.goal).collect();
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        (1..words.len()).find_map(|at| {
            let noun = words[at - 1].as_str();
            nouns.iter().find(|own| self.says_noun(noun, own))?;
            let rest = self.goal[words[at].start()..].trim_end_matches(['?', '.', ' ']);
            let first = words[at].as_str().trim_end_matches(['?', '.', ',']);
            let whole = words[at].start()..self.goal.len();
            let mark = self.lexicon.value_mark(&self.lexicon.words(rest));
            let goes_on = words.get(at + 1).is_some_and(|next| is_capital(next.as_str()));
            if is_number(first) && !goes_on {
                Some(Mention::at(MentionKind::Id, self.goal, words[at].range(), first))
            } else if let Some(name) = mark.and_then(|length| words.get(at + length)) {
                let text = rest.get(name.start() - whole.start..)?;
                Some(Mention::at(MentionKind::Marked, self.goal, whole, text))
            } else {
                // In "Edit Book Price" a capital says nothing.
                let stands_out = !(self.lexicon.is_english() && is_capital(noun));
                ((is_capital(first) || is_number(first)) && stands_out)
                    .then(|| Mention::at(MentionKind::Capitalised, self.goal, whole, rest))
            }
        })
    }

    /// Whether a word can be what tells a record's name. `general` are words that name none.
    fn may_name(&self, word: &String, general: &[String]) -> bool {
        let lexicon = self.lexicon;
        let is_general = general.iter().any(|own| lexicon.same_stem(own, word));
        let is_verb = lexicon.verb(std::slice::from_ref(word)).is_some();
        !(is_general
            || is_verb
            || is_number(word)
            || lexicon.is_stop(word)
            || lexicon.is_filler(word))
    }

    /// Whether the goal has any such word. If not, [`Self::stored`] finds nothing.
    pub fn may_name_record(&self, general: &[String]) -> bool {
        self.lexicon.words(self.goal).iter().any(|word| self.may_name(word, general))
    }

    /// The longest name of a stored record that the goal has. `general` are words that name none.
    pub fn stored(&self, set: &RecordSet, general: &[String]) -> Option<Mention> {
        let (lexicon, goal) = (self.lexicon, fold(self.goal));
        let tells = |word: &String| self.may_name(word, general);
        // The name "tide" is not in "tide-tables".
        let stands_alone = |at: &Range<usize>| {
            let joiners = ['-', '_', '/', '@'];
            !goal[..at.start].ends_with(joiners) && !goal[at.end..].starts_with(joiners)
        };
        let names = set.stored.iter().flat_map(|record| &record.names);
        let found = names.filter_map(|name| Some((find_phrase(&goal, name)?, name)));
        let found =
            found.filter(|(at, name)| stands_alone(at) && lexicon.words(name).iter().any(tells));
        let (at, name) = found.max_by_key(|(at, _)| at.len())?;
        Some(Mention::at(MentionKind::Stored, &goal, at, name))
    }

    /// Whether a stored name is where a longer one begins or ends, as "Dune" in "the book Dune Two".
    pub fn is_part_of(&self, stored: &Mention, longer: &Mention) -> bool {
        let (name, run) = (fold(&stored.text), fold(&longer.text));
        let next = run.strip_prefix(&name).map(|rest| self.lexicon.words(rest).into_iter().next());
        match next {
            Some(next) => next.is_some_and(|word| !self.lexicon.is_stop(&word)),
            None => run.contains(&name),
        }
    }

    /// Whether a text has a record's noun, in any form or as a synonym.
    pub fn says_noun(&self, text: &str, noun: &str) -> bool {
        let Some(noun) = self.lexicon.words(noun).pop() else { return false };
        let synonyms = self.lexicon.sense(std::slice::from_ref(&noun)).synonyms;
        let all = || synonyms.iter().filter_map(|phrase| phrase.last()).chain([&noun]);
        self.lexicon
            .words(text)
            .iter()
            .any(|word| all().any(|own| self.lexicon.same_stem(own, word)))
    }

    /// Whether a record's noun comes just before a mention, as in "the pull request called X".
    pub fn follows_noun(&self, mention: &Mention, noun: &str) -> bool {
        let words = self.lexicon.words(&mention.before);
        let near = words.iter().rev().take(2);
        let mut near = near.take_while(|word| !self.lexicon.is_stop(word));
        near.any(|word| self.says_noun(word, noun))
    }

    /// Whether a mention is the object of the goal's verb, as in "close #7" or "comment on #7".
    pub fn follows_verb(&self, mention: &Mention) -> bool {
        let words = self.lexicon.words(&mention.before);
        words.iter().filter(|word| !self.lexicon.is_stop(word)).count() <= 1
    }

    /// Whether a word like "to" or "on" comes just before a mention.
    pub fn follows_stop_word(&self, mention: &Mention) -> bool {
        self.lexicon.words(&mention.before).last().is_some_and(|word| self.lexicon.is_stop(word))
    }

    /// The goal's numbers and URLs.
    pub fn ids(&self) -> Vec<String> {
        let urls = URL.captures_iter(self.goal).map(|found| found[1].to_owned());
        let words = self.lexicon.words(&URL.replace_all(self.goal, " "));
        let is_whole = |word: &String| find_phrase(&fold(self.goal), word).is_some();
        urls.chain(words.into_iter().filter(|word| is_number(word) && is_whole(word))).collect()
    }

    /// Whether the goal writes a word as a name: in quotes, with a capital or a digit, or after a
    /// word like "called".
    pub fn is_name(&self, word: &str) -> bool {
        let has = |text: &str| self.lexicon.words(text).iter().any(|own| own == word);
        let words = self.lexicon.words(self.goal);
        let mark = (1..words.len()).find(|&at| self.lexicon.value_mark(&words[at..]).is_some());
        let mut later = self.goal.split_whitespace().skip(1);
        QUOTED.find_iter(self.goal).any(|quoted| has(quoted.as_str()))
            || mark.is_some_and(|at| words[at..].iter().any(|own| own == word))
            || later.any(|own| {
                has(own) && own.contains(|c: char| c.is_uppercase() || c.is_numeric() || c == '@')
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a goal names, and the rest of it.
    fn read(goal: &str) -> Option<(String, String)> {
        let reader = MentionReader { goal, lexicon: &Lexicon::new(&[], goal) };
        let mention = reader.explicit().or_else(|| reader.after_noun(&["book"]))?;
        Some((mention.text.clone(), mention.replaced_by("")))
    }

    #[test]
    fn a_record_is_taken_out_of_its_goal() {
        for (goal, record, rest) in [
            ("close ticket #1", "#1", "close ticket"),
            ("close http://h/tickets/1.", "http://h/tickets/1", "close ."),
            ("delete the book “It's 9” now", "It's 9", "delete the book now"),
            ("lend book 12 to Ada", "12", "lend book to Ada"),
            ("delete the book called the end", "the end", "delete the book"),
            (
                "how do I delete the book Children of Dune?",
                "Children of Dune",
                "how do I delete the book",
            ),
        ] {
            assert_eq!(read(goal), Some((record.to_owned(), rest.to_owned())), "{goal}");
        }
        for goal in
            ["edit the book price", "Edit Book Price", "import / export", "a book's author's name"]
        {
            assert_eq!(read(goal), None, "{goal}");
        }
    }
}
