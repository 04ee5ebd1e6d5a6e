//! Reading the site's labels and titles, and making names from them.

use crate::lexicon::{
    Cue, Intent, Lexicon, Phrase, fold, plain_name, site_names, title_parts, words,
};
use crate::model::State;

/// The most words of a name.
const LONGEST_NAME: usize = 6;

/// "And" in the languages whose buttons read like "Save and continue".
const CONJUNCTIONS: &[&str] = &["and", "e", "en", "et", "und", "y", "и"];

/// The endings of English plurals, each with that of the singular.
const ENDINGS: [(&str, &str); 7] = [
    ("eys", "ey"),
    ("ies", "y"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("sses", "ss"),
    ("xes", "x"),
    ("s", ""),
];

/// The pairs of marks around a quoted record or an aside.
const BRACKETS: [(char, char); 6] =
    [('"', '"'), ('“', '”'), ('«', '»'), ('「', '」'), ('(', ')'), ('[', ']')];

/// The languages and the name of one site.
pub struct Wording {
    lexicon: Lexicon,
    site_names: Vec<String>,
}

impl Wording {
    pub fn new<'s>(pages: impl Iterator<Item = &'s State> + Clone) -> Self {
        let mut languages: Vec<_> =
            pages.clone().filter_map(|page| page.language.clone()).collect();
        languages.sort();
        languages.dedup();
        let titles: Vec<_> = pages.map(|page| page.title.as_str()).collect();
        let site_names = match titles[..] {
            [first, _, ..] if titles.iter().all(|title| *title == first) => {
                title_parts(first).into_iter().map(str::to_owned).collect()
            }
            _ => site_names(titles),
        };
        Self { lexicon: Lexicon::new(&languages, ""), site_names }
    }

    /// The first part of a title that is not the site's name.
    pub fn title<'t>(&self, title: &'t str) -> &'t str {
        let mut parts = title_parts(title).into_iter();
        parts.find(|part| !self.site_names.iter().any(|name| name == part)).unwrap_or_default()
    }

    /// The intent of a text that begins or ends with its verb.
    pub fn intent(&self, text: &str) -> Option<Intent> {
        let words = self.lexicon.words(text);
        let verb = self.lexicon.verb(&words)?;
        let is_last = verb.at.end == words.len() && !self.lexicon.is_english();
        // In "New export" and "New ticket: Save", the first word says what is done.
        let first = || Some(self.lexicon.verb(&words[..1])?.intent);
        if verb.at.start == 0 || is_last { Some(verb.intent) } else { first() }
    }

    /// Whether a text tells the user to do something other than look.
    pub fn is_command(&self, text: &str) -> bool {
        let (phrase, words) = (Phrase::new(text), self.lexicon.words(text));
        match self.intent(text) {
            Some(intent) => !matches!(intent, Intent::View | Intent::Search),
            None => {
                [Cue::Destructive, Cue::Write].into_iter().any(|cue| phrase.commands(cue))
                    || words.get(..1).is_some_and(|verb| {
                        self.lexicon.knows(&verb[0]) && self.lexicon.sense(verb).action
                    })
            }
        }
    }

    /// Whether a button only says to send its form, as "Save", "OK" and "Save and continue" do.
    pub fn only_sends(&self, button: &str) -> bool {
        let words = self.lexicon.words(button);
        let is_plain = |text: &str| Phrase::new(text).is(Cue::Commit);
        let continues =
            words.len() > 2 && is_plain(&words[0]) && CONJUNCTIONS.contains(&words[1].as_str());

        words.is_empty() || is_plain(button) || continues || Phrase::new(button).is(Cue::NextStep)
    }

    /// Whether a text is a verb with no object, such as "Delete" or "Close".
    pub fn lacks_object(&self, text: &str) -> bool {
        let words = self.lexicon.words(text);
        let verb = self.lexicon.verb(&words).filter(|verb| verb.at.start == 0);
        let is_session =
            |intent| matches!(intent, Intent::SignIn | Intent::SignOut | Intent::SignUp);
        !verb.as_ref().is_some_and(|verb| is_session(verb.intent))
            && words
                .iter()
                .skip(verb.map_or(1, |verb| verb.at.len()))
                .all(|word| self.lexicon.is_article(word) || word == "all")
    }

    /// Whether a text says only that something is new, as "New label" does.
    pub fn says_new(&self, text: &str) -> bool {
        let verb = self.lexicon.verb(self.lexicon.words(text).get(..1).unwrap_or_default());
        verb.is_some_and(|verb| verb.weak && verb.intent == Intent::Create)
    }

    /// Whether a text says to copy something, which a button mostly does to the clipboard.
    pub fn says_copy(&self, text: &str) -> bool {
        let words = self.lexicon.words(text);
        let synonyms = self.lexicon.sense(words.get(..1).unwrap_or_default()).synonyms;
        !words.is_empty()
            && synonyms.first().is_some_and(|usual| *usual == ["copy"])
            && !matches!(words[0].as_str(), "clone" | "duplicate")
    }

    /// Whether a text is only the name of a file format, such as "CSV".
    pub fn says_file_format(&self, text: &str) -> bool {
        self.lexicon.sense(&self.lexicon.words(text)).file
    }

    /// Whether a segment of a URL can name a thing: it is made of words, and is no verb.
    pub fn is_noun(&self, segment: &str) -> bool {
        let words = self.telling_words(segment);
        let is_verb = self.lexicon.verb(&words).is_some_and(|verb| verb.at.len() == words.len());
        !words.is_empty() && !is_verb && !segment.contains('.')
    }

    /// Whether two texts have a word in common, in any inflection.
    pub fn share_a_word(&self, one: &str, other: &str) -> bool {
        let others = self.telling_words(other);
        let is_shared = |word: &String| others.iter().any(|own| self.lexicon.same_stem(word, own));
        self.telling_words(one).iter().any(is_shared)
    }

    /// The words of a text that say what it is about, and can be part of an id.
    pub fn telling_words(&self, text: &str) -> Vec<String> {
        let mut words = self.id_words(text);
        words.retain(|word| !self.lexicon.is_stop(word));
        words
    }

    /// The words of a name that go into its id: those in ASCII, less the articles.
    pub fn id_words(&self, text: &str) -> Vec<String> {
        let mut words = words(text);
        words.retain(|word| {
            word.is_ascii()
                && word.starts_with(|c: char| c.is_alphabetic())
                && !self.lexicon.is_article(word)
        });
        words
    }

    /// The plural of an English noun. Any other text is left as it is.
    pub fn plural(&self, noun: &str) -> String {
        let mut plurals = ENDINGS
            .iter()
            .filter_map(|(many, one)| Some(format!("{}{many}", noun.strip_suffix(one)?)));
        plurals.next().filter(|_| self.lexicon.is_english()).unwrap_or_else(|| noun.to_owned())
    }

    /// The singular of an English noun. Any other text is left as it is.
    pub fn singular(&self, noun: &str) -> String {
        if !self.lexicon.is_english() || ["ss", "us", "is"].iter().any(|end| noun.ends_with(end)) {
            return noun.to_owned();
        }

        let single =
            |(many, one): &(&str, &str)| Some(format!("{}{one}", noun.strip_suffix(many)?));
        ENDINGS.iter().find_map(single).unwrap_or_else(|| noun.to_owned())
    }
}

/// A label without what differs between records or crawls: quotations, asides, counts, ids, and
/// whatever follows a colon.
pub fn steady(label: &str) -> String {
    let mut text = plain_name(label).split(": ").next().unwrap_or_default().to_owned();
    for (open, close) in BRACKETS {
        while let Some((before, (_, after))) =
            text.split_once(open).and_then(|(before, rest)| Some((before, rest.split_once(close)?)))
        {
            text = format!("{before} {after}");
        }
    }
    let is_word = |word: &&str| {
        let digits = word.chars().filter(|c| c.is_numeric()).count();
        word.contains(char::is_alphabetic) && digits <= 1 && !word.contains('@')
    };
    let kept: Vec<_> = text.split_whitespace().filter(is_word).take(LONGEST_NAME).collect();
    kept.join(" ").trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

/// [`steady`], for comparing.
pub fn key(label: &str) -> String {
    fold(&steady(label))
}
