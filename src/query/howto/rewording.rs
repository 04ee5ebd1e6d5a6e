//! Whether a goal says what a taught phrase says. A wrong match would be a sure and wrong answer, so
//! the words keep their order, and only those are ignored that the lexicon lists as saying nothing.

use std::ops::Range;

use crate::lexicon::{Intent, Lexicon, spell_symbols};
use crate::query::terms::{Fit, Term, Vocabulary, question_words};

/// The fewest words that two texts must share for one of them to have a word more.
const SHARED_WORDS: usize = 3;

/// How closely two texts agree, the loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// One has a word more. Only the encoder can tell whether that matters.
    OneWordMore,
    /// They differ in a verb that edits or deletes. "Reset" is not quite "edit", nor "empty" "delete".
    SameIntent,
    /// They differ in synonyms, typos, or another verb of the same intent.
    Synonyms,
    /// They differ in inflections, and in words that say nothing.
    SameWords,
    /// They differ in case and punctuation at most.
    Verbatim,
}

/// The words of a text.
pub struct Wording {
    all: Vec<String>,
    /// Those that say something.
    words: Vec<String>,
    intent: Option<Intent>,
    verb: Vec<String>,
    /// Those that say something and are not the verb.
    rest: Vec<String>,
}

impl Wording {
    pub fn of(lexicon: &Lexicon, text: &str) -> Self {
        let all = question_words(lexicon, &spell_symbols(text));
        let telling = |words: &[String]| {
            Vec::from_iter(words.iter().filter(|word| !lexicon.says_nothing(word)).cloned())
        };
        let mut rest = lexicon.without_opening(&all).to_vec();
        let words = telling(&rest);
        // In English a verb that does not come first is a noun, except in a pair like "password reset".
        let is_verb =
            |at: &Range<usize>| at.start == 0 || words.len() <= 2 || !lexicon.is_english();
        let found = lexicon.verb(&rest).filter(|verb| is_verb(&verb.at));
        let intent = found.as_ref().map(|verb| verb.intent);
        let verb = found.map(|verb| rest.drain(verb.at).collect()).unwrap_or_default();
        Self { all, words, intent, verb, rest: telling(&rest) }
    }

    /// How this goal agrees with a phrase. A word that the site has is no typo.
    pub fn agreement(
        &self,
        taught: &Self,
        lexicon: &Lexicon,
        site: &Vocabulary<'_>,
    ) -> Option<Agreement> {
        if self.all == taught.all {
            return Some(Agreement::Verbatim);
        }
        let same = |a: &[String], b: &[String]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_inflection(lexicon, a, b))
        };
        // "Order a book" does something, and "orders" is a list.
        let (own, other) = (self.words.first()?, taught.words.first()?);
        let begins_alike = own == other || [own, other].iter().any(|word| word.ends_with("ing"));
        let has_same_verb = !self.verb.is_empty() && self.verb == taught.verb;
        if (begins_alike && same(&self.words, &taught.words))
            || (has_same_verb && same(&self.rest, &taught.rest))
        {
            return Some(Agreement::SameWords);
        }
        if self.intent != taught.intent {
            return None;
        }
        let is_alike = |(asked, taught): (&String, &String)| {
            let term = Term::new(lexicon, std::slice::from_ref(asked), &Vocabulary::new(taught));
            match term.fit(taught) {
                Some(Fit::Exact | Fit::Inflected) => is_inflection(lexicon, asked, taught),
                Some(Fit::Typo) => !site.has(asked),
                // "German" finds the language setting, and is not the same as "language".
                Some(Fit::Synonym) => {
                    !term.sense.is_cue() && is_participle(asked) == is_participle(taught)
                }
                _ => false,
            }
        };
        let is_plural = self.verb.is_empty() && !begins_alike && lexicon.same_stem(own, other);
        let has_rest = !self.rest.is_empty() && self.rest.len() == taught.rest.len();
        if has_rest && !is_plural && self.rest.iter().zip(&taught.rest).all(is_alike) {
            let is_loose =
                !has_same_verb && matches!(self.intent, Some(Intent::Edit | Intent::Delete));
            return Some(if is_loose { Agreement::SameIntent } else { Agreement::Synonyms });
        }
        let [mut short, mut long] = [&self.words, &taught.words];
        if short.len() > long.len() {
            (short, long) = (long, short);
        }
        let is_extra = |at: usize| {
            let may_matter =
                lexicon.turns_meaning(&long[at]) || long[at].contains(char::is_numeric);
            !may_matter && same(short, &[&long[..at], &long[at + 1..]].concat())
        };
        (short.len() >= SHARED_WORDS && (0..long.len()).any(is_extra))
            .then_some(Agreement::OneWordMore)
    }
}

/// "Deleted posts" is a list, so a participle does not stand for its verb.
fn is_inflection(lexicon: &Lexicon, a: &str, b: &str) -> bool {
    a == b
        || (lexicon.is_english() && lexicon.same_stem(a, b) && is_participle(a) == is_participle(b))
}

fn is_participle(word: &str) -> bool {
    word.ends_with("ed")
}

#[cfg(test)]
mod tests {
    use super::Agreement::*;
    use super::*;

    #[test]
    fn only_what_keeps_the_meaning_agrees() {
        for (taught, asked, expected) in [
            ("kick a member out", "Kick a member out!", Some(Verbatim)),
            ("kick a member out", "How do I kick members out, please?", Some(SameWords)),
            ("bin the old post", "binning old posts", Some(SameWords)),
            ("reset a password", "password reset", Some(SameWords)),
            ("add a picture", "create a photo", Some(Synonyms)),
            ("chase a borrower", "chase a borower", Some(Synonyms)),
            ("empty a mailbox", "delete a mailbox", Some(SameIntent)),
            ("chase late borrowers", "chase late borrowers today", Some(OneWordMore)),
            ("renew a contact", "renew a contract", None),
            ("turn alerts on", "turn alerts off", None),
            ("kick a member out", "do not kick a member out", None),
            ("wipe the old posts", "wipe all the old posts", None),
            ("close a ticket", "closed tickets", None),
            ("order", "orders", None),
            ("close my account", "close an account", None),
            ("assigned to me", "assigned by me", None),
            ("archive orders > 100", "archive orders < 100", None),
            ("pin a note", "unpin a note", None),
            ("add a picture", "delete a picture", None),
            ("move inbox to archive", "move archive to inbox", None),
            ("wrap up ticket 7", "wrap up ticket 8", None),
            ("switch to German", "switch to French", None),
            ("add a table", "add a menu", None),
            ("the", "a", None),
        ] {
            let lexicon = Lexicon::new(&[], asked);
            let [goal, phrase] = [asked, taught].map(|it| Wording::of(&lexicon, it));
            let agreement = goal.agreement(&phrase, &lexicon, &Vocabulary::new("contract"));
            assert_eq!(agreement, expected, "{asked}");
        }
    }
}
