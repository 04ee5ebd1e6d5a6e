//! Parsing a goal into its verb and its terms.

use std::sync::Arc;

use crate::lexicon::{FoundVerb, Intent, Lexicon, is_unspaced, title_parts};
use crate::query::terms::{Term, Vocabulary, question_words, terms};

pub struct ParsedGoal {
    pub text: String,
    pub words: Vec<String>,
    pub lexicon: Arc<Lexicon>,
    pub intent: Option<Intent>,
    /// The verb as it was written.
    pub verb: Vec<String>,
    /// Synonyms of the verb that have no intent of their own, such as "invite" for "add".
    pub similar_verbs: Vec<&'static [String]>,
    pub terms: Vec<Term>,
    /// The term that is the verb, where that is an action with no intent, like "merge".
    pub action: Option<usize>,
    /// The verb's object: the terms of the first phrase after the verb.
    pub object: Vec<usize>,
    /// The parts of titles that name the site.
    pub site_names: Vec<String>,
}

impl ParsedGoal {
    /// Reads a goal for a site that has these words. Its terms are not yet weighed by their rarity.
    pub fn read(text: &str, lexicon: Arc<Lexicon>, vocabulary: &Vocabulary<'_>) -> Self {
        let all = question_words(&lexicon, text);
        let mut words = all.clone();
        let mut values = take_values(&lexicon, text, &mut words);
        let found = find_verb(&lexicon, &words, vocabulary);
        let mut intent = found.as_ref().map(|verb| verb.intent);
        let verb: Vec<_> = found.map(|verb| words.drain(verb.at).collect()).unwrap_or_default();
        let leads = if intent == Some(Intent::Download) { words.first().cloned() } else { None };
        words.retain(|word| {
            let Some(other) = lexicon.verb(std::slice::from_ref(word)) else { return true };
            let echoes = Some(other.intent) == intent && (other.weak || is_unspaced(word));
            !(echoes || (other.weak && leads.as_ref() == Some(word)))
        });
        let mut terms = terms(&lexicon, &words, vocabulary);
        if terms.is_empty() && intent.is_none_or(|intent| intent == Intent::View) {
            // A goal with no terms left, such as "about", can only be the name of a page.
            let term = |word| Term::new(&lexicon, std::slice::from_ref(word), vocabulary);
            (terms, intent) = (all.iter().take(8).map(term).collect(), None);
            values.clear();
        }
        for term in &mut terms {
            let sought = intent == Some(Intent::Search) && term.is_absent();
            let enters = matches!(intent, Some(Intent::Create | Intent::SignUp | Intent::Search));
            let entered = values.contains(&term.word)
                && (enters || (intent == Some(Intent::Edit) && term.is_absent()));
            term.filler |= sought || entered;
        }

        // In "switch the editor to German", the value tells which setting is meant.
        if let (Some(Intent::Edit), [rest @ .., last]) = (intent, terms.as_mut_slice()) {
            let before = words.iter().rev().nth(last.word.split(' ').count());
            if last.sense.is_cue() && before.is_some_and(|word| lexicon.is_stop(word)) {
                rest.iter_mut().for_each(|term| term.filler = true);
            }
        }

        // "Save as PDF" changes nothing, so its verb is not an edit.
        let saves =
            lexicon.verb(&verb).is_some_and(|verb| verb.weak && verb.intent == Intent::Edit);
        if saves && terms.iter().any(|term| term.sense.file) {
            intent = Some(Intent::View);
        }
        let telling = || (0..terms.len()).filter(|&at| !terms[at].filler);
        let last = if lexicon.is_english() { None } else { telling().next_back() };
        let mut ends = telling().next().into_iter().chain(last);
        // A verb that the lexicon lacks is recognised by its position: "email a customer" is no
        // customer's email.
        let said = lexicon.without_opening(&all);
        let is_verb = |at: usize| lexicon.is_command(said) && said.first() == Some(&terms[at].word);
        let action = ends.find(|&at| intent.is_none() && (terms[at].sense.action || is_verb(at)));
        let phrase =
            words.iter().skip_while(|word| lexicon.is_stop(word) || lexicon.is_filler(word));
        let phrase: Vec<_> = phrase.take_while(|word| !lexicon.is_stop(word)).collect();
        let in_phrase =
            |term: &Term| term.word.split(' ').any(|own| phrase.iter().any(|word| *word == own));
        let object = telling().filter(|&at| in_phrase(&terms[at])).collect();
        terms.iter_mut().for_each(|term| term.weigh(0, 0));
        Self {
            site_names: Vec::new(),
            text: text.to_owned(),
            words: all,
            similar_verbs: lexicon.sense(&verb).synonyms,
            lexicon,
            intent,
            verb,
            terms,
            action,
            object,
        }
    }

    /// The parts of a title that name its page, and those that name the site.
    pub fn split_title<'t>(&self, title: &'t str) -> (Vec<&'t str>, Vec<&'t str>) {
        let names_page = |part: &&str| self.site_names.iter().all(|name| name != part);
        title_parts(title).into_iter().partition(names_page)
    }

    /// Whether it names a kind of file.
    pub fn wants_file(&self) -> bool {
        self.terms.iter().any(|term| term.sense.file)
    }

    /// Whether every answer must have this term: the action, or the format that is asked for.
    pub fn requires(&self, at: usize) -> bool {
        self.action == Some(at) || (self.terms[at].sense.format && !self.terms[at].filler)
    }

    /// Whether the goal is only a verb, as in "sign in" or "upload a file".
    pub fn is_bare(&self) -> bool {
        self.intent.is_some_and(|intent| intent != Intent::View)
            && self.terms.iter().all(|term| term.filler)
    }

    /// Whether its verb comes before any other telling word. Further on, it may belong to a side remark.
    pub fn leads_with_verb(&self) -> bool {
        let first = self.words.iter().find(|word| !self.lexicon.is_stop(word));
        self.action.is_some() || (first.is_some() && first == self.verb.first())
    }

    /// Whether the goal writes a term as a name: with a digit, or with a capital letter after a word
    /// that has none.
    pub fn writes_as_name(&self, term: &Term) -> bool {
        let parts: Vec<_> = self.text.split_whitespace().collect();
        let is_capital =
            |part: &str| self.lexicon.is_english() && part.contains(char::is_uppercase);
        let stands_out = |at: &usize| {
            parts[*at].contains(char::is_numeric)
                || (is_capital(parts[*at]) && parts[..*at].iter().any(|part| !is_capital(part)))
        };
        (0..parts.len())
            .filter(stands_out)
            .any(|at| self.lexicon.words(parts[at]).contains(&term.word))
    }
}

/// The words that may be a value to enter, and so need not be on the site: those in quotes, those
/// of an email address, and those after a word like "called", which is itself removed.
fn take_values(lexicon: &Lexicon, text: &str, words: &mut Vec<String>) -> Vec<String> {
    let quoted = text.split(['"', '“', '”', '„', '«', '»', '「', '」']).skip(1).step_by(2);
    let addresses = text.split(' ').filter(|part| part.contains('@'));
    let mut values: Vec<_> = quoted.chain(addresses).flat_map(|part| lexicon.words(part)).collect();
    let mark = (1..words.len()).find_map(|at| Some((at, lexicon.value_mark(&words[at..])?)));
    if let Some((at, length)) = mark {
        words.drain(at..at + length);
        values.extend(words[at..].iter().take_while(|word| !lexicon.is_stop(word)).cloned());
    }
    values
}

fn find_verb(lexicon: &Lexicon, words: &[String], site: &Vocabulary<'_>) -> Option<FoundVerb> {
    let first = words.iter().position(|word| !lexicon.is_stop(word))?;
    let found = lexicon.verb(words);
    let phrase = lexicon.phrase_length(&words[first..]).unwrap_or(1);
    // In "invite a user to edit this" and "switch off alerts", the first words say what to do.
    let overruled = |verb: &FoundVerb| {
        let leads = verb.at.start > first || verb.at.len() < phrase;
        leads && lexicon.is_english() && lexicon.sense(&words[first..first + phrase]).action
    };
    if found.as_ref().is_some_and(overruled) {
        return None;
    }
    // "Adding a user" has a verb, but "settings" or "updates" is the site's own word for a page.
    let inflected = || {
        let word = words[first].as_str();
        let foreign = !site.has(word) && !lexicon.knows(word) && first + 1 < words.len();
        let intent = lexicon.inflected_verb(word).filter(|_| foreign)?;
        Some(FoundVerb { intent, at: first..first + 1, weak: false })
    };
    found.clone().filter(|verb| verb.at.start <= first).or_else(inflected).or(found)
}
