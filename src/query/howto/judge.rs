//! Scoring one candidate against a goal, and deciding whether it is an answer.

use regex::Regex;

use super::gather::Candidate;
use super::goal::Goal;
use super::texts::{Hit, Place, Texts};
use super::verb::{VerbFit, own_verb, verb_fit};
use crate::lexicon::Intent;
use crate::model::{ControlKind, Form, Skip, State};
use crate::query::rounded;
use crate::query::terms::{Fit, Term, weighted};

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

    let mut about = texts.is_about_goal(bare_name, named.is_some(), verb);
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
            Texts::of_form(goal, form).hits().iter().flatten().map(|hit| hit.value).sum()
        })
    };
    let forms = state.forms.iter().enumerate().filter(|(_, form)| searching || !form.secondary);
    forms.map(|(at, form)| (at, value(form))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
}

fn reasons(goal: &Goal, hits: &[Option<Hit<'_>>]) -> Vec<String> {
    let reason = |(term, hit): (&Term, &Option<Hit<'_>>)| {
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
