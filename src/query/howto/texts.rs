//! A candidate's words, by where they stand.

use super::gather::Candidate;
use super::goal::Goal;
use super::verb::{own_verb, title_parts};
use crate::lexicon::{Intent, url_words};
use crate::model::Form;
use crate::query::terms::{Fit, weighted};

/// Where a candidate can hold a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Name,
    Hint,
    Title,
    Context,
    Url,
    Field,
    Page,
    Heading,
    Aside,
}

impl Place {
    /// What a word there is worth, and what the place is called.
    pub fn describe(self) -> (f64, &'static str) {
        match self {
            Self::Name => (1.0, "its name"),
            Self::Title => (0.9, "the title of what it opens"),
            Self::Hint => (0.8, "its tooltip"),
            Self::Context => (0.78, "its row or section"),
            Self::Url => (0.74, "the URL that it leads to"),
            Self::Field => (0.68, "the form"),
            Self::Page => (0.62, "the title or URL of its page"),
            Self::Heading => (0.55, "a heading of what it opens"),
            Self::Aside => (0.4, "a choice or a side form of what it opens"),
        }
    }
}

/// A candidate's words, a text at a time.
pub struct Texts<'g> {
    goal: &'g Goal,
    all: Vec<(Place, Vec<String>)>,
}

impl<'g> Texts<'g> {
    pub fn of(goal: &'g Goal, candidate: &Candidate<'_>) -> Self {
        let mut texts = Self { goal, all: Vec::new() };
        if let Some(control) = candidate.control {
            texts.add(Place::Name, [&control.name]);
            texts.add(Place::Hint, &control.hint);
            texts.add(Place::Context, &control.context);
            // A link in the navigation does the same on every page, unless its URL names the page.
            let names_page = |href: &String| {
                let own = url_words(href);
                url_words(&candidate.host.url).iter().all(|word| own.contains(word))
            };
            if !control.navigation || control.href.as_ref().is_none_or(names_page) {
                for page in [candidate.host].into_iter().chain(candidate.page) {
                    texts.add(
                        Place::Page,
                        [&page.title, &page.label].into_iter().chain(page.headings.first()),
                    );
                    texts.all.push((Place::Page, url_words(&page.url)));
                }
            }
        }
        // A dialog has the URL of its page, which says nothing about the dialog.
        let url =
            candidate.url().filter(|&url| candidate.control.is_none() || url != candidate.host.url);
        texts.all.extend(url.map(|url| (Place::Url, url_words(url))));
        if let Some(state) = candidate.opens {
            texts.add(Place::Title, title_parts(&state.title));
            texts.add(Place::Title, state.headings.first());
            // Words strewn over the headings of a long page say nothing, so only one heading counts.
            let headings = state.headings.iter().skip(1).map(|text| goal.lexicon.words(text));
            let held = |words: &[String]| {
                weighted(&goal.terms, |_, term| f64::from(term.best(words).is_some()))
            };
            let best =
                headings.map(|words| (held(&words), words)).min_by(|a, b| b.0.total_cmp(&a.0));
            texts.all.extend(best.map(|(_, words)| (Place::Heading, words)));
            state.forms.iter().for_each(|form| texts.add_form(form));
        }
        texts
    }

    pub fn of_form(goal: &'g Goal, form: &Form) -> Self {
        let mut texts = Self { goal, all: Vec::new() };
        texts.add_form(form);
        texts
    }

    fn add(&mut self, place: Place, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        self.all
            .extend(texts.into_iter().map(|text| (place, self.goal.lexicon.words(text.as_ref()))));
    }

    fn add_form(&mut self, form: &Form) {
        let (title, field) = if form.secondary {
            (Place::Aside, Place::Aside)
        } else {
            (Place::Title, Place::Field)
        };
        self.add(title, [&form.title]);
        self.add(field, &form.submit_buttons);
        for one in &form.fields {
            self.add(field, [&one.label, &one.placeholder]);
            self.add(Place::Aside, one.options.iter().flatten());
        }
    }

    /// For each term, its best occurrence.
    pub fn hits(&self) -> Vec<Option<Hit<'_>>> {
        let hits = self.goal.terms.iter().map(|term| {
            let all = self.all.iter().filter_map(|(place, words)| {
                let (fit, word) = term.best(words)?;
                Some(Hit { value: fit.value() * place.describe().0, place: *place, fit, word })
            });
            all.max_by(|a, b| a.value.total_cmp(&b.value))
        });
        hits.collect()
    }

    /// The words of a text that say what it is about.
    pub fn subject<'w>(&self, words: &'w [String]) -> Vec<&'w String> {
        let lexicon = &self.goal.lexicon;
        let verb = own_verb(self.goal, words).map_or(0..0, |verb| verb.at);
        let telling = |(at, word): &(usize, &String)| {
            let slight = word.len() < 2 || lexicon.is_stop(word) || lexicon.is_filler(word);
            !verb.contains(at) && (!slight || self.is_asked(word))
        };
        words.iter().enumerate().filter(telling).map(|(_, word)| word).collect()
    }

    fn is_asked(&self, word: &str) -> bool {
        self.goal.terms.iter().any(|term| term.fit(word).is_some())
    }

    /// The largest share of a text in this place that the goal accounts for.
    pub fn precision(&self, place: Place) -> f64 {
        let shares = self.all.iter().filter(|text| text.0 == place).map(|(_, words)| {
            let subject = self.subject(words);
            subject.iter().filter(|word| self.is_asked(word)).count() as f64
                / subject.len().max(1) as f64
        });
        shares.fold(0.0, f64::max)
    }

    /// Whether the candidate is about the goal, and does not only stand near its words. "Delete
    /// account" on the page "Roles" deletes no role, and a form with the field "Team" creates no team.
    pub fn is_about_goal(&self, bare_name: bool, has_verb: bool, verb_fit: f64) -> bool {
        let intent = self.goal.intent;
        let makes = matches!(intent, Some(Intent::Create | Intent::Delete));
        let acts = intent.is_some_and(|intent| intent != Intent::View) && verb_fit > 0.9;
        [
            (Place::Name, true),
            (Place::Hint, true),
            (Place::Title, true),
            (Place::Url, !makes || bare_name || !has_verb),
            (Place::Field, !makes),
            (Place::Heading, !makes),
            (Place::Context, bare_name || (acts && !makes)),
            (Place::Page, acts && (bare_name || intent == Some(Intent::Download))),
        ]
        .into_iter()
        .any(|(place, counts)| counts && self.holds(place))
    }

    /// Whether a text in this place holds a term that says something.
    fn holds(&self, place: Place) -> bool {
        let only_fillers = self.goal.terms.iter().all(|term| term.filler);
        let terms = || self.goal.terms.iter().filter(|term| only_fillers || !term.filler);
        self.all
            .iter()
            .any(|(own, words)| *own == place && terms().any(|term| term.best(words).is_some()))
    }
}

/// Where and how a candidate holds a term.
pub struct Hit<'t> {
    pub value: f64,
    pub place: Place,
    pub fit: Fit,
    pub word: &'t str,
}
