//! Scoring one candidate, and explaining the score.

use super::candidate::Candidate;
use super::evidence::Evidence;
use super::features::{Features, Similarity};
use super::goal::ParsedGoal;
use super::rules::refusal;
use super::texts::{Hit, Location, Texts, greatest};
use super::verb::{Serves, searches, stated};
use super::weights::Weights;
use crate::lexicon::{ButtonRequest, Intent, TextPattern, choose_button};
use crate::model::{ControlKind, Form, State};
use crate::query::rounded;
use crate::query::terms::{Fit, Term};

/// Log-odds are divided by this for a score, so that the scores of good candidates still differ.
const SPREAD: f64 = 4.0;

/// The log-odds of a name that matches a pattern. Each click takes 1 away.
const BY_PATTERN: f64 = 12.0;

/// What is added if it opens a form or moves a file.
const ACTS: f64 = 2.7;

/// The least similarity that an explanation mentions.
const WORTH_SAYING: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// The log-odds of the candidate against there being no answer. It orders candidates.
    pub log_odds: f64,
    /// The same, from 0 to 1.
    pub score: f64,
    /// Whether the candidate is an answer. For a goal, that is decided among all the candidates.
    pub confident: bool,
    pub features: Features,
    /// Whether it shares a word with the goal, or the verb of a goal that has no other word.
    pub is_related: bool,
    /// Whether its name has one of the goal's terms.
    pub is_named: bool,
    /// Whether it says that it does what the goal's verb asks, for a goal that does more than look.
    pub has_verb: bool,
    /// Whether its name says no more than a verb.
    pub is_bare_name: bool,
    /// The share of the goal that it holds.
    pub coverage: f64,
    pub has_enough_words: bool,
    /// Whether it says just what the goal says.
    pub is_exact: bool,
    /// Whether a rule keeps it from being a sure answer.
    pub is_refused: bool,
    pub why: Vec<String>,
    /// The goal's words that the candidate lacks.
    pub missing: Vec<String>,
    /// Which of the forms of the state that it opens is meant.
    pub form: Option<usize>,
    /// The button of that form that is meant, if a pattern matched it.
    pub button: Option<String>,
}

impl Judgement {
    fn with_log_odds(log_odds: f64) -> Self {
        let score = rounded(1.0 / (1.0 + (-log_odds / SPREAD).exp()));
        Self { log_odds: rounded(log_odds), score, ..Self::default() }
    }
}

/// Judges a candidate by a goal.
pub fn by_goal(
    goal: &ParsedGoal,
    candidate: &Candidate<'_>,
    similarity: Option<&Similarity>,
) -> Judgement {
    let texts = Texts::of(goal, candidate);
    let evidence = Evidence::of(goal, candidate, &texts);
    let features = Features::of(&evidence, similarity);
    let log_odds = Weights::get(similarity.is_some()).log_odds(&features);
    let (refused, has_enough_words) = (refusal(&evidence), evidence.has_enough_words());

    let of_verb = Some(evidence.verb.why).filter(|why| !why.is_empty());
    let mut why = Vec::from_iter(of_verb.map(str::to_owned));
    why.extend(reasons(goal, &evidence.hits));
    let is_alike =
        |it: &&Similarity| it.name.max(it.placed_name).max(it.title).max(it.field) >= WORTH_SAYING;
    let alike = similarity.filter(is_alike).filter(|_| !has_enough_words);
    why.extend(alike.map(|it| format!("the goal is like “{}” in meaning", it.text)));
    why.extend(refused.filter(|_| refused != of_verb).map(str::to_owned));
    let acts = goal.intent.is_some_and(|intent| intent != Intent::View);
    let in_name = |hit: &Hit<'_>| hit.location == Location::Name;
    Judgement {
        features,
        is_related: evidence.is_related(),
        is_named: evidence.telling().any(|(at, _)| evidence.hits[at].as_ref().is_some_and(in_name)),
        has_verb: acts && evidence.verb.serves == Serves::Surely,
        is_bare_name: evidence.is_bare_name,
        coverage: evidence.coverage(),
        has_enough_words,
        is_exact: evidence.is_exact(),
        is_refused: refused.is_some(),
        why,
        missing: missing(goal, &evidence.hits),
        form: candidate.opens.and_then(|state| meant_form(Some(goal), state)),
        ..Judgement::with_log_odds(log_odds)
    }
}

/// Judges a candidate by a pattern for its name, or for a button of a form that it opens.
pub fn by_pattern(pattern: &TextPattern, candidate: &Candidate<'_>) -> Option<Judgement> {
    let clicks = candidate.clicks.unwrap_or(0) as f64;
    let found = |log_odds, why, form, button| {
        Some(Judgement {
            confident: true,
            why: vec![why],
            form,
            button,
            ..Judgement::with_log_odds(log_odds)
        })
    };
    if let Some(control) = candidate.control.filter(|control| pattern.is_match(&control.name)) {
        let form = candidate.opens.and_then(|state| meant_form(None, state));
        let acts =
            form.is_some() || matches!(control.kind, ControlKind::Download | ControlKind::Upload);
        let log_odds = BY_PATTERN + ACTS * f64::from(acts) - clicks;
        return found(log_odds, "its name matches the pattern".to_owned(), form, None);
    }
    let mut forms = candidate.opens?.forms.iter().enumerate().filter(|it| !it.1.fields.is_empty());
    let (at, button) = forms.find_map(|(at, form)| {
        Some((at, form.submit_buttons.iter().find(|name| pattern.is_match(name))?))
    })?;
    let why = format!("the button “{button}” of its form matches the pattern");
    found(-clicks, why, Some(at), Some(button.clone()))
}

/// The form that holds most of the goal, and whose button does as it asks. A side form counts only
/// if the goal is to search.
fn meant_form(goal: Option<&ParsedGoal>, state: &State) -> Option<usize> {
    let searching = goal.is_some_and(|goal| goal.intent == Some(Intent::Search));
    let value = |(_, form): &(usize, &Form)| {
        let Some(goal) = goal else { return 0.0 };
        let does: Vec<_> = form.submit_buttons.iter().map(|button| stated(goal, button)).collect();
        let by_button = match does.as_slice() {
            _ if searching && searches(goal, form) => 0.1,
            _ if goal.intent.is_some() && does.contains(&goal.intent) => 0.1,
            [Some(Intent::Delete)] => -0.3,
            _ => 0.0,
        };
        Texts::of_form(goal, form).value() + by_button
    };
    let forms = state.forms.iter().enumerate().filter(|(_, form)| searching || !form.secondary);
    greatest(forms, value).map(|(at, _)| at)
}

/// The form that a goal means on a state, and its button if the goal names one.
pub fn meant_submit<'s>(
    goal: Option<&ParsedGoal>,
    state: &'s State,
) -> Option<(usize, Option<&'s str>)> {
    let position = meant_form(goal, state)?;
    let names = &state.forms[position].submit_buttons;
    let may_name_one = |goal: &&ParsedGoal| {
        let is_asked = |name: &String| {
            let words = goal.lexicon.words(name);
            (goal.intent.is_some() && stated(goal, name) == goal.intent)
                || goal.terms.iter().any(|term| term.best(&words).is_some())
        };
        names.len() > 1 && names.iter().any(is_asked)
    };
    let request = goal
        .filter(may_name_one)
        .map(|goal| ButtonRequest::new(None, Some(goal.text.clone()), names));
    let chosen = request.and_then(|request| choose_button(names, &request).ok().flatten());
    Some((position, chosen.map(|at| names[at].as_str())))
}

fn missing(goal: &ParsedGoal, hits: &[Option<Hit<'_>>]) -> Vec<String> {
    let lacking = goal.terms.iter().zip(hits).filter(|(_, hit)| hit.is_none());
    let words = lacking.map(|(term, _)| term.word.clone());
    words.filter(|word| !goal.lexicon.is_filler(word)).collect()
}

fn reasons(goal: &ParsedGoal, hits: &[Option<Hit<'_>>]) -> Vec<String> {
    let reason = |(term, hit): (&Term, &Option<Hit<'_>>)| {
        let asked = &term.word;
        let Some(Hit { location, fit, word, .. }) = hit else {
            return (!term.filler).then(|| format!("nothing here says “{asked}”"));
        };
        let location = location.describe().2;
        Some(match fit {
            Fit::Exact => format!("“{asked}” is in {location}"),
            Fit::Inflected | Fit::Part => format!("“{asked}” is in {location}, as “{word}”"),
            Fit::Typo => format!("“{asked}” is taken as a slip for “{word}”, in {location}"),
            Fit::Near => format!("“{asked}” is like “{word}” in meaning, in {location}"),
            Fit::Synonym => format!("“{asked}” can mean “{word}”, in {location}"),
        })
    };
    goal.terms.iter().zip(hits).filter_map(reason).collect()
}
