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
    /// They differ in synonyms, or in verbs of the same intent. "Empty" is not quite "delete".
    Synonyms,
    /// They differ in a typo, or in verbs that mean just the same.
    Spelling,
    /// A noun is singular in one and plural in the other.
    Number,
    /// They differ in words that say nothing, or in an "-ing" of the first word.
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
        let of_words = |asked: &[String], taught: &[String]| {
            let each = asked
                .iter()
                .zip(taught)
                .map(|(asked, taught)| of_word(asked, taught, lexicon, site));
            each.chain([(asked.len() == taught.len()).then_some(Agreement::SameWords)]).min()?
        };
        let ((own, rest), (other, others)) =
            (self.words.split_first()?, taught.words.split_first()?);
        let is_gerund =
            [own, other].iter().any(|word| word.ends_with("ing")) && lexicon.same_stem(own, other);
        let of_first = match of_word(own, other, lexicon, site) {
            None if is_gerund
                && !(rest.is_empty() || own.ends_with("ed") || other.ends_with("ed")) =>
            {
                Some(Agreement::SameWords)
            }
            // "Order a book" does something, and "orders" is a list.
            Some(Agreement::Number) => None,
            agreement => agreement,
        };
        let of_verb = match (self.verb.join(" "), taught.verb.join(" ")) {
            _ if self.intent.is_none() || self.intent != taught.intent || self.rest.is_empty() => {
                None
            }
            (own, other) if own == other => Some(Agreement::SameWords),
            (own, other) if lexicon.are_interchangeable(&own, &other) => Some(Agreement::Spelling),
            _ => Some(Agreement::Synonyms),
        };
        let in_order = of_first.min(of_words(rest, others));
        let by_verb = of_verb.min(of_words(&self.rest, &taught.rest));

        let [mut short, mut long] = [&self.words, &taught.words];
        if short.len() > long.len() {
            (short, long) = (long, short);
        }
        let is_extra = |at: usize| {
            let may_matter =
                lexicon.turns_meaning(&long[at]) || long[at].contains(char::is_numeric);
            !may_matter
                && of_words(short, &[&long[..at], &long[at + 1..]].concat())
                    >= Some(Agreement::Number)
        };
        let has_one_more = short.len() >= SHARED_WORDS && (0..long.len()).any(is_extra);
        in_order.max(by_verb).max(has_one_more.then_some(Agreement::OneWordMore))
    }
}

/// A shared stem is not enough: "booking" is no book, and "deleted posts" is a list.
fn of_word(
    asked: &String,
    taught: &str,
    lexicon: &Lexicon,
    site: &Vocabulary<'_>,
) -> Option<Agreement> {
    if asked == taught {
        return Some(Agreement::SameWords);
    }
    if lexicon.is_english() && lexicon.differ_in_number(asked, taught) {
        return Some(Agreement::Number);
    }
    let term = Term::new(lexicon, std::slice::from_ref(asked), &Vocabulary::new(taught));
    match term.fit(taught)? {
        Fit::Typo if !site.has(asked) => Some(Agreement::Spelling),
        // "German" finds the language setting, and "ascending" the sort, but neither is the same as it.
        Fit::Synonym if !(term.sense.is_cue() || term.sense.action) => Some(Agreement::Synonyms),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Agreement::*;
    use super::*;

    #[test]
    fn only_what_keeps_the_meaning_agrees() {
        for (taught, asked, expected) in [
            ("kick a member out", "Kick a member out!", Some(Verbatim)),
            ("kick a member out", "How do I kick the member out, please?", Some(SameWords)),
            ("bin the old post", "binning an old post", Some(SameWords)),
            ("reset a password", "password reset", Some(SameWords)),
            ("kick a member out", "kick members out", Some(Number)),
            ("add a berth", "create a berth", Some(Spelling)),
            ("chase a borrower", "chase a borower", Some(Spelling)),
            ("add a picture", "create a photo", Some(Synonyms)),
            ("empty a mailbox", "delete a mailbox", Some(Synonyms)),
            ("delete a book", "delete a booking", None),
            ("sort by price ascending", "sort by price descending", None),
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
