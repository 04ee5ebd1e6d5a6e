//! Scoring one candidate against a goal, and deciding whether it is an answer.

use regex::Regex;

use super::gather::Candidate;
use super::goal::Goal;
use super::verb::{VerbFit, own_verb, title_parts, verb_fit};
use crate::lexicon::{Intent, url_words};
use crate::model::{ControlKind, Form, Skip, State};
use crate::query::rounded;
use crate::query::terms::{Fit, weighted};

/// The share of a goal's weight that an answer must hold.
const ENOUGH_WORDS: f64 = 0.66;

/// How well an answer must serve the verb.
const ENOUGH_VERB: f64 = 0.55;

/// What a click takes from a score, so that distance decides between like candidates.
const CLICK: f64 = 0.02;

#[derive(Clone, Debug)]
pub struct Judgement {
    /// From 0 to 1.
    pub score: f64,
    /// Whether the candidate is an answer, not only near one.
    pub confident: bool,
    pub why: Vec<String>,
    /// Which of the forms of the state that it opens is meant.
    pub form: Option<usize>,
}

/// Where a candidate can hold a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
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
    fn describe(self) -> (f64, &'static str) {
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
struct Texts<'g> {
    goal: &'g Goal,
    all: Vec<(Place, Vec<String>)>,
}

impl<'g> Texts<'g> {
    fn of(goal: &'g Goal, candidate: &Candidate<'_>) -> Self {
        let mut texts = Self { goal, all: Vec::new() };
        if let Some(control) = candidate.control {
            texts.add(Place::Name, [&control.name]);
            texts.add(Place::Hint, &control.hint);
            texts.add(Place::Context, &control.context);
            // A link in the navigation does the same whichever page it is on.
            if !(control.navigation && control.href.is_some()) {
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
            texts.add(Place::Heading, state.headings.iter().skip(1));
            state.forms.iter().for_each(|form| texts.add_form(form));
        }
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
    fn hits(&self) -> Vec<Option<Hit<'_>>> {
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
    fn subject<'w>(&self, words: &'w [String]) -> Vec<&'w String> {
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
    fn precision(&self, place: Place) -> f64 {
        let shares = self.all.iter().filter(|text| text.0 == place).map(|(_, words)| {
            let subject = self.subject(words);
            subject.iter().filter(|word| self.is_asked(word)).count() as f64
                / subject.len().max(1) as f64
        });
        shares.fold(0.0, f64::max)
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

struct Hit<'t> {
    value: f64,
    place: Place,
    fit: Fit,
    word: &'t str,
}

/// Judges a candidate by a goal. None if they have nothing in common.
pub fn by_goal(goal: &Goal, candidate: &Candidate<'_>) -> Option<Judgement> {
    let texts = Texts::of(goal, candidate);
    let hits = texts.hits();
    let name =
        candidate.control.map(|control| goal.lexicon.words(&control.name)).unwrap_or_default();
    let named = own_verb(goal, &name).map(|verb| verb.intent);
    let VerbFit(verb, verb_why) = verb_fit(goal, candidate, named);
    let bare_name = texts.subject(&name).is_empty();
    let mut coverage = weighted(&goal.terms, |at, _| f64::from(hits[at].is_some()));
    let mut strength =
        weighted(&goal.terms, |at, _| hits[at].as_ref().map_or(0.0, |hit| hit.value));
    let mut precision = texts.precision(Place::Name).max(0.9 * texts.precision(Place::Title));
    if bare_name {
        precision = precision.max(0.8 * texts.precision(Place::Context)).max(0.6);
    }

    // The candidate must be about the goal, not only stand near its words: "Delete account" on the
    // page "Roles" deletes no role, and a form with the field "Team" creates no team.
    let makes = matches!(goal.intent, Some(Intent::Create | Intent::Delete));
    let acts = goal.intent.is_some_and(|intent| intent != Intent::View) && verb > 0.9;
    let mut about = [Place::Name, Place::Hint, Place::Title, Place::Url]
        .into_iter()
        .any(|place| texts.holds(place))
        || (!makes && (texts.holds(Place::Field) || texts.holds(Place::Heading)))
        || (texts.holds(Place::Context) && (bare_name || (acts && !makes)))
        || (texts.holds(Place::Page)
            && acts
            && (bare_name || goal.intent == Some(Intent::Download)));
    if goal.is_bare() {
        if verb == 0.0 {
            return None;
        }
        (about, coverage, strength) =
            (verb > 0.8 || goal.intent == Some(Intent::Search), 1.0, 0.9 + 0.1 * strength);
    } else if !about {
        strength *= 0.5;
    }
    if coverage == 0.0 {
        return None;
    }

    let same_verb = !goal.verb.is_empty() && name.starts_with(&goal.verb);
    let relevance = strength * coverage.sqrt() * (0.7 + 0.3 * precision) * (0.3 + 0.7 * verb);
    let score = relevance
        * trust(goal, candidate)
        * if same_verb { 1.0 } else { 0.99 }
        * nearness(candidate);
    Some(Judgement {
        score: rounded(score),
        confident: about && coverage >= ENOUGH_WORDS && verb >= ENOUGH_VERB,
        why: verb_why.map(str::to_owned).into_iter().chain(reasons(goal, &hits)).collect(),
        form: candidate.opens.and_then(|state| meant_form(Some(goal), state)),
    })
}

/// Judges a candidate by a pattern for its name. Forms and files come before plain pages.
pub fn by_pattern(pattern: &Regex, candidate: &Candidate<'_>) -> Option<Judgement> {
    let control = candidate.control.filter(|control| pattern.is_match(&control.name))?;
    let form = candidate.opens.and_then(|state| meant_form(None, state));
    let acts =
        form.is_some() || matches!(control.kind, ControlKind::Download | ControlKind::Upload);
    Some(Judgement {
        score: rounded(if acts { 1.0 } else { 0.75 } * nearness(candidate)),
        confident: true,
        why: vec!["its name matches the pattern".to_owned()],
        form,
    })
}

fn nearness(candidate: &Candidate<'_>) -> f64 {
    1.0 / (1.0 + CLICK * candidate.clicks.unwrap_or(0) as f64)
}

/// How far a kind of control is likely to be what a person means.
fn trust(goal: &Goal, candidate: &Candidate<'_>) -> f64 {
    let Some(control) = candidate.control else { return 0.95 };
    let unseen = candidate.opens.is_none();
    let fills = matches!(goal.intent, Some(Intent::Create | Intent::Edit));
    let factors = [
        (fills && candidate.opens.is_some_and(|state| state.main_form().is_none()), 0.95),
        (control.inline, 0.96),
        (unseen, 0.97),
        (control.kind == ControlKind::Menu, 0.95),
        (control.outcome.skipped == Some(Skip::Disabled), 0.85),
        (control.outcome.skipped == Some(Skip::External), 0.85),
        // A sort or a filter of a page is seldom meant where the page itself fits as well.
        (candidate.url().is_some_and(|url| url.contains('?')), 0.98),
    ];
    factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
}

/// The form that holds most of the goal. A side form counts only if the goal is to search.
fn meant_form(goal: Option<&Goal>, state: &State) -> Option<usize> {
    let searching = goal.is_some_and(|goal| goal.intent == Some(Intent::Search));
    let value = |form: &Form| {
        goal.map_or(0.0, |goal| {
            let mut texts = Texts { goal, all: Vec::new() };
            texts.add_form(form);
            texts.hits().iter().flatten().map(|hit| hit.value).sum()
        })
    };
    let forms = state.forms.iter().enumerate().filter(|(_, form)| searching || !form.secondary);
    forms.map(|(at, form)| (at, value(form))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
}

fn reasons(goal: &Goal, hits: &[Option<Hit<'_>>]) -> Vec<String> {
    let reason = |(term, hit): (&crate::query::terms::Term, &Option<Hit<'_>>)| {
        let asked = &term.word;
        let Some(Hit { place, fit, word, .. }) = hit else {
            return (!term.filler).then(|| format!("nothing here says “{asked}”"));
        };
        let place = place.describe().1;
        Some(match fit {
            Fit::Exact => format!("“{asked}” is in {place}"),
            Fit::Inflected | Fit::Part => format!("“{asked}” is in {place}, as “{word}”"),
            Fit::Typo => format!("“{asked}” is taken as a slip for “{word}”, in {place}"),
            Fit::Synonym => format!("“{asked}” can mean “{word}”, in {place}"),
        })
    };
    goal.terms.iter().zip(hits).filter_map(reason).collect()
}
