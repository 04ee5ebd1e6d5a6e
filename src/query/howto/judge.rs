//! Scoring one candidate against a goal, and deciding whether it is an answer.

use super::gather::Candidate;
use super::goal::ParsedGoal;
use super::semantic::SemanticMatch;
use super::texts::{Hit, Location, Texts, greatest, narrows};
use super::verb::{VerbFit, own_verb, searches, stated, verb_fit};
use crate::lexicon::{Intent, TextPattern, plain_name};
use crate::model::{ControlKind, Form, Skip, State};
use crate::query::rounded;
use crate::query::terms::{Fit, Term, weighted};

/// The share of a goal's weight that an answer must hold.
const ENOUGH_WORDS: f64 = 0.66;

/// The lowest score of an answer. Below it, a candidate that passes each test is still a guess.
const ENOUGH_SCORE: f64 = 0.25;

/// How well an answer must serve the verb.
const ENOUGH_VERB: f64 = 0.55;

/// The share of a goal's weight that is enough if the answer is named for the verb's object.
const ENOUGH_WITH_OBJECT: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Judgement {
    /// From 0 to 1.
    pub score: f64,
    /// Whether the candidate is an answer, not only near one.
    pub confident: bool,
    pub why: Vec<String>,
    /// The goal's words that the candidate lacks.
    pub missing: Vec<String>,
    /// Which of the forms of the state that it opens is meant.
    pub form: Option<usize>,
}

/// Judges a candidate by a goal. None if they have nothing in common.
pub fn by_goal(
    goal: &ParsedGoal,
    candidate: &Candidate<'_>,
    semantic: Option<&SemanticMatch>,
) -> Option<Judgement> {
    let texts = Texts::of(goal, candidate);
    let hits = texts.hits();
    let name = candidate
        .control
        .map(|control| goal.lexicon.words(plain_name(&control.name)))
        .unwrap_or_default();
    let quoted = name.starts_with(&goal.words) || (name.len() > 2 && goal.words.ends_with(&name));
    let named = own_verb(goal, &name).map(|verb| verb.intent);
    let VerbFit(verb, verb_why) = match goal.action.and_then(|at| goal.terms[at].best(&name)) {
        Some(_) => VerbFit(1.0, None),
        None if quoted && goal.intent == Some(Intent::View) => VerbFit(1.0, None),
        None => verb_fit(goal, candidate, named),
    };
    let bare_name = texts.subject(&name).iter().all(|word| goal.lexicon.is_filler(word));
    let mut coverage = weighted(&goal.terms, |at, term| {
        // A missing filler word neither helps nor harms the candidate.
        hits[at].as_ref().map_or(if term.filler { ENOUGH_WORDS } else { 0.0 }, Hit::credit)
    });
    let mut strength = texts.value();
    let in_name = texts.precision(Location::Name);
    let of_field = if matches!(goal.intent, None | Some(Intent::Edit)) { 0.8 } else { 0.0 };
    let mut precision =
        [(Location::Title, 0.9), (Location::Form, 0.8), (Location::Field, of_field)]
            .into_iter()
            .fold(in_name, |most, (location, worth)| most.max(worth * texts.precision(location)));
    if bare_name {
        precision = precision.max(0.8 * texts.precision(Location::Context)).max(0.8);
    }

    // "New release" makes a release, whatever its page is called.
    let makes_other = named == Some(Intent::Create)
        && goal.intent == named
        && !bare_name
        && in_name == 0.0
        && texts.precision(Location::Hint) == 0.0;
    let mut about = !makes_other && texts.is_about_goal(bare_name, named.is_some(), verb);
    if goal.is_bare() {
        if verb == 0.0 {
            return None;
        }
        (about, coverage, strength) =
            (verb > 0.8 || goal.intent == Some(Intent::Search), 1.0, 0.9 + 0.1 * strength);
    } else if !about {
        strength *= 0.5;
    }
    let held = |at: usize| match goal.action {
        Some(action) if action == at => {
            texts.names(&goal.terms[at]) && !only_lists(goal, &goal.terms[at], candidate, &name)
        }
        _ => hits[at].is_some(),
    };
    let complete = (0..hits.len()).all(|at| !goal.requires(at) || held(at));
    let has = |at: &usize| texts.names(&goal.terms[*at]);
    // The page "Bikes" is named for the object of "clean a bike", and says nothing of the rest.
    let says_what = |at: &usize| hits[*at].as_ref().is_some_and(|hit| hit.fit == Fit::Synonym);
    let serves = goal.action.is_some_and(|at| goal.terms[at].sense.action)
        || (goal.intent.is_some_and(|intent| intent != Intent::View) && verb > 0.9)
        || goal.object.iter().all(says_what);
    let named_for_object = serves && !goal.object.is_empty() && goal.object.iter().all(has);
    let enough = if named_for_object { ENOUGH_WITH_OBJECT } else { ENOUGH_WORDS };
    let mut confident = about && coverage >= enough;
    // Only the name of an external link is known, so the name must cover the goal.
    let is_external =
        candidate.control.is_some_and(|one| one.outcome.skipped == Some(Skip::External));
    let is_known = !is_external || (coverage >= 0.9 && in_name >= 0.5);
    let mut relevance = strength * coverage.sqrt() * (0.7 + 0.3 * precision);
    let mut why: Vec<_> =
        verb_why.map(str::to_owned).into_iter().chain(reasons(goal, &hits)).collect();
    if let Some(similarity) =
        semantic.and_then(|semantic| semantic.similarity(goal, candidate, &hits))
    {
        if !confident
            && similarity.is_enough(
                coverage,
                about && goal.object.first().into_iter().chain(goal.object.last()).any(has),
            )
        {
            why.push(format!("the goal is like “{}” in meaning", similarity.text));
            confident = true;
        }
        // Similarity that comes from one shared word counts for less.
        let explained = coverage.max(2.0 * similarity.rest).min(1.0);
        relevance = 0.6 * relevance + 0.4 * similarity.whole.max(0.0) * (0.5 + 0.5 * explained);
    } else if semantic.is_some() {
        relevance *= 0.75;
    }
    if relevance == 0.0 {
        return None;
    }

    // For the goal "open repairs", the page "Repairs" is better than the control "Open repairs".
    let same_verb = match goal.intent {
        Some(Intent::View) => named.is_none(),
        _ => !goal.verb.is_empty() && name.starts_with(&goal.verb),
    };

    let score = relevance
        * if bare_name || in_name > 0.0 { 1.0 } else { 0.95 }
        * role_factor(goal, &name, &hits)
        * (0.15 + 0.85 * verb)
        * kind_factor(goal, candidate)
        * if same_verb { 1.0 } else { 0.98 }
        * if quoted { 1.0 } else { 0.95 }
        * if complete { 1.0 } else { 0.5 }
        * distance_factor(candidate, relevance);
    Some(Judgement {
        score: rounded(score),
        confident: confident
            && complete
            && is_known
            && verb >= ENOUGH_VERB
            && score >= ENOUGH_SCORE,
        why,
        missing: missing(goal, &hits),
        form: candidate.opens.and_then(|state| meant_form(Some(goal), state)),
    })
}

/// Judges a candidate by a pattern for its name. Forms and files come before plain pages.
pub fn by_pattern(pattern: &TextPattern, candidate: &Candidate<'_>) -> Option<Judgement> {
    let control = candidate.control.filter(|control| pattern.is_match(&control.name))?;
    let form = candidate.opens.and_then(|state| meant_form(None, state));
    let acts =
        form.is_some() || matches!(control.kind, ControlKind::Download | ControlKind::Upload);
    Some(Judgement {
        score: rounded(if acts { 1.0 } else { 0.75 } * distance_factor(candidate, 1.0)),
        confident: true,
        why: vec!["its name matches the pattern".to_owned()],
        missing: Vec::new(),
        form,
    })
}

/// Whether a link has the word of a command only to sort or filter by it: the column "Email" emails
/// nobody, and the filter "Shipped" ships nothing.
fn only_lists(
    goal: &ParsedGoal,
    action: &Term,
    candidate: &Candidate<'_>,
    name: &[String],
) -> bool {
    let does = candidate.control.and_then(|control| narrows(control, &candidate.host.url));
    let Some(does) = does.filter(|does| action.fit(does).is_none()) else { return false };
    let is_state = action.best(name).is_some_and(|(fit, _)| fit == Fit::Inflected);
    goal.lexicon.is_command(&goal.words) && (does == "sort" || is_state)
}

/// A factor below 1 for a candidate that has the goal's words in the wrong roles: it is named for
/// the object's owner, or has the object only as a field.
fn role_factor(goal: &ParsedGoal, name: &[String], hits: &[Option<Hit<'_>>]) -> f64 {
    let in_name = |at: &usize| !goal.terms[*at].filler && goal.terms[*at].best(name).is_some();
    // "The crew of Tern" is not the link "Tern".
    let names_owner = !goal.object.is_empty()
        && goal.action.is_none()
        && !goal.object.iter().any(in_name)
        && (0..hits.len()).any(|at| in_name(&at) && !goal.requires(at));
    // In "create a boat class" the head noun is "class", and a field called "Class" creates none.
    let head = if goal.lexicon.is_english() { goal.object.last() } else { None };
    let only_asks = goal.intent == Some(Intent::Create)
        && head
            .and_then(|&at| hits[at].as_ref())
            .is_some_and(|hit| hit.location == Location::Field);
    (if names_owner { 0.8 } else { 1.0 }) * if only_asks { 0.75 } else { 1.0 }
}

/// A factor that falls with the number of clicks, and faster for a loose fit: a vague goal more
/// often means a main page than something deep in the site.
fn distance_factor(candidate: &Candidate<'_>, relevance: f64) -> f64 {
    let clicks = candidate.clicks.unwrap_or(0).min(6) as i32;
    (0.78 + 0.12 * relevance).powi((clicks - 1).max(0)) * if clicks > 0 { 0.98 } else { 1.0 }
}

/// A factor for how likely this kind of control is to be meant, whatever its words.
fn kind_factor(goal: &ParsedGoal, candidate: &Candidate<'_>) -> f64 {
    let Some(control) = candidate.control else {
        let offers = candidate.host.main_form().is_some() || goal.intent == Some(Intent::View);
        return if offers { 0.95 } else { 0.5 };
    };
    let untried = control.outcome.skipped.is_none_or(Skip::is_passable);
    let sorts = narrows(control, &candidate.host.url) == Some("sort");
    let unseen = candidate.opens.is_none();
    let fills = matches!(goal.intent, Some(Intent::Create | Intent::Edit));
    let factors = [
        (fills && candidate.opens.is_some_and(|state| state.main_form().is_none()), 0.95),
        (control.inline, 0.9),
        (!control.name.contains(char::is_alphabetic), 0.85),
        (unseen, 0.97),
        (unseen && candidate.url().is_none() && control.outcome.sends.is_empty() && untried, 0.75),
        (candidate.opens.is_some_and(|state| state.url == candidate.host.url), 0.98),
        (sorts && goal.terms.iter().all(|term| !term.sense.action), 0.45),
        (control.kind == ControlKind::Menu, 0.95),
        (control.outcome.skipped == Some(Skip::Disabled), 0.85),
        (control.outcome.skipped == Some(Skip::External), 0.65),
        // A sort or a filter of a page is seldom meant where the page itself fits as well.
        (candidate.url().is_some_and(|url| url.contains('?')), 0.98),
        (candidate.host.url.contains('?'), 0.98),
    ];
    factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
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
        let location = location.describe().1;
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
