//! Whether a candidate does what a goal's verb asks.

use self::Serves::{Likely, No, Possibly, Surely};
use super::candidate::Candidate;
use super::goal::ParsedGoal;
use crate::lexicon::{FoundVerb, Intent, plain_name, url_words};
use crate::model::{ControlKind, Field, Form, Skip, State};

/// How surely a candidate does what the verb asks, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Serves {
    No,
    Possibly,
    Likely,
    Surely,
}

/// The evidence for the verb.
#[derive(Clone, Copy)]
pub struct VerbFit {
    pub serves: Serves,
    /// The name of its feature.
    pub feature: &'static str,
    /// Its explanation, which may be empty.
    pub why: &'static str,
}

const OTHER: &str = "it does something else";

impl VerbFit {
    /// For a name that has the goal's own first words, whatever they mean.
    pub const QUOTED: Self = Self::new(Surely, "verb_quoted", "");

    const fn new(serves: Serves, feature: &'static str, why: &'static str) -> Self {
        Self { serves, feature, why }
    }
}

/// The verb in a control's name, unless the goal uses that word as a noun.
pub fn own_verb(goal: &ParsedGoal, name: &[String]) -> Option<FoundVerb> {
    let asked =
        |word: &String| goal.terms.iter().any(|term| !term.filler && term.fit(word).is_some());
    let verb = goal.lexicon.verb(name)?;
    (Some(verb.intent) == goal.intent || !name[verb.at.clone()].iter().all(asked)).then_some(verb)
}

/// The intent of a title or a button that begins or ends with its verb.
pub fn stated(goal: &ParsedGoal, text: &str) -> Option<Intent> {
    let words = goal.lexicon.words(text);
    let verb = goal.lexicon.verb(&words)?;
    (verb.at.start == 0 || verb.at.end == words.len()).then_some(verb.intent)
}

/// Whether a button has a generic label such as "Save", which any form may have.
fn only_saves(goal: &ParsedGoal, button: &str) -> bool {
    let verb = goal.lexicon.verb(&goal.lexicon.words(button));
    verb.is_some_and(|verb| verb.weak && verb.intent == Intent::Edit)
}

/// Whether a form changes something. A form with the method GET counts only in a dialog or with a
/// save button, since a script may send it.
fn changes(goal: &ParsedGoal, form: &Form) -> bool {
    let saves = form.submit_buttons.iter().any(|button| only_saves(goal, button));
    let only_shows = form.method.as_deref() == Some("GET") && !form.is_dialog && !saves;
    !(form.secondary || form.fields.is_empty() || only_shows)
}

/// Whether a form has a box or a button to search with.
pub fn searches(goal: &ParsedGoal, form: &Form) -> bool {
    let says = |text: &String| stated(goal, text) == Some(Intent::Search);
    let is_box = |field: &Field| field.kind == "search" || field.name.iter().any(says);
    form.fields.iter().any(is_box) || form.submit_buttons.iter().any(says)
}

/// The intents that a state's titles, main forms and URL express.
fn purposes(goal: &ParsedGoal, state: &State) -> Vec<Intent> {
    let forms = state.forms.iter().filter(|form| !form.secondary).flat_map(|form| {
        let buttons = form.submit_buttons.iter().filter(|button| !only_saves(goal, button));
        [&form.title].into_iter().chain(buttons)
    });
    // A form called "Add comment" on an invoice adds no invoice.
    let concerns_goal = |text: &&String| {
        let (lexicon, words) = (&goal.lexicon, goal.lexicon.words(text));
        let verb = lexicon.verb(&words).map_or(0, |verb| verb.at.len());
        let telling =
            words.iter().filter(|word| !lexicon.is_stop(word) && !lexicon.is_filler(word));
        goal.is_bare()
            || telling.count() <= verb
            || goal.terms.iter().any(|term| term.best(&words).is_some())
    };
    let forms = forms.filter(concerns_goal);
    let texts = state.headings.first().into_iter().chain(forms).map(String::as_str);
    let texts = texts.chain(goal.split_title(&state.title).0);
    texts.filter_map(|text| stated(goal, text)).chain(in_url(goal, &state.url)).collect()
}

/// The intent that a URL ends with.
fn in_url(goal: &ParsedGoal, url: &str) -> Option<Intent> {
    let route = url_words(url);
    goal.lexicon.verb(&route[route.len().saturating_sub(2)..]).map(|verb| verb.intent)
}

/// Whether a name begins with a verb that can stand for the goal's, as "invite" can for "add".
fn has_similar_verb(goal: &ParsedGoal, name: &str) -> bool {
    let words = goal.lexicon.words(plain_name(name));
    goal.similar_verbs.iter().any(|verb| words.starts_with(verb))
}

/// Whether a name is a command like "Suspend a member", whose verb the goal does not have.
fn is_other_command(goal: &ParsedGoal, name: &str) -> bool {
    let words = goal.lexicon.words(plain_name(name));
    goal.lexicon.is_command(&words)
        && goal.lexicon.sense(&words[..1]).action
        && goal.terms.iter().all(|term| term.best(&words[..1]).is_none())
}

/// The fields of some forms that take a file.
pub fn file_fields(forms: &[Form]) -> impl Iterator<Item = &Field> {
    forms.iter().flat_map(|form| &form.fields).filter(|field| field.kind == "file")
}

pub fn verb_fit(goal: &ParsedGoal, candidate: &Candidate<'_>, named: Option<Intent>) -> VerbFit {
    let control = candidate.control;
    let by_kind = control.and_then(|control| match (control.kind, control.outcome.skipped) {
        (ControlKind::Download, _) | (_, Some(Skip::Download)) => Some(Intent::Download),
        (ControlKind::Upload, _) => Some(Intent::Upload),
        _ => None,
    });
    let purposes = match candidate.opens {
        Some(state) => purposes(goal, state),
        None => Vec::from_iter(candidate.url().and_then(|url| in_url(goal, url))),
    };
    let does = by_kind.or(named).filter(|&intent| intent != Intent::View);
    let Some(wanted) = goal.intent.filter(|&intent| intent != Intent::View) else {
        let acts =
            does.is_none() && control.is_some_and(|control| is_other_command(goal, &control.name));
        if acts && goal.intent.is_some() {
            return VerbFit::new(No, "view_of_command", OTHER);
        }
        return passive_fit(goal, does, &purposes);
    };
    let forms = candidate.opens.map_or(&[][..], |state| &state.forms);
    let says = |text: Option<&String>| text.is_some_and(|text| stated(goal, text) == Some(wanted));
    let sends = |form: &Form| form.submit_buttons.iter().any(|button| says(Some(button)));
    let edits = |form: &Form| named != Some(Intent::View) && changes(goal, form);
    let (serves, feature, why) = match (wanted, does) {
        _ if named == Some(wanted) => (Surely, "verb_in_name", "its name has the verb"),
        _ if by_kind == Some(wanted) => (Surely, "verb_by_kind", "it transfers a file"),
        (Intent::Upload, None | Some(Intent::Create)) if file_fields(forms).next().is_some() => {
            (Possibly, "verb_by_file_field", "its form takes a file")
        }
        (Intent::Create, Some(Intent::Upload | Intent::SignUp))
        | (Intent::SignUp, Some(Intent::Create))
            if !goal.is_bare() =>
        {
            (Possibly, "verb_related", "its name has a like verb")
        }
        (_, None) if control.is_some_and(|control| has_similar_verb(goal, &control.name)) => {
            (Likely, "verb_similar", "its name has a like verb")
        }
        // "Edit profile" may well hold the form that deletes it.
        (Intent::Delete, Some(Intent::Edit))
            if forms.iter().any(sends) && purposes.contains(&wanted) =>
        {
            (Possibly, "verb_in_edit_form", "a form there has the verb")
        }
        (_, Some(_)) => (No, "verb_differs", OTHER),
        _ if says(control.and_then(|control| control.hint.as_ref())) => {
            (Surely, "verb_in_tooltip", "its tooltip has the verb")
        }
        (Intent::Download, _) if purposes.contains(&wanted) => {
            (Possibly, "verb_by_download_page", "the screen that it opens offers a file")
        }
        _ if purposes.contains(&wanted) => {
            (Likely, "verb_on_screen", "the screen that it opens has the verb")
        }
        (Intent::Edit, _) if forms.iter().any(edits) && !purposes.contains(&Intent::Create) => {
            (Possibly, "verb_by_form", "it opens a form")
        }
        (Intent::Search, _) if forms.iter().any(|form| searches(goal, form)) => {
            (Possibly, "verb_by_search_box", "the screen has a search box")
        }
        (Intent::Create | Intent::Download | Intent::Upload, _)
            if says(control.and_then(|control| control.context.first()))
                || (control.is_some()
                    && candidate.page.is_some()
                    && says(Some(&candidate.host.label))) =>
        {
            (Possibly, "verb_in_section", "its menu or section has the verb")
        }
        (Intent::Search, _) if !goal.is_bare() => {
            (Possibly, "verb_by_showing", "it shows what is looked for")
        }
        _ => (No, "verb_absent", "nothing says that it does this"),
    };
    VerbFit::new(serves, feature, why)
}

/// The fit for a goal that only wants to see something, or has no verb that is known.
fn passive_fit(goal: &ParsedGoal, does: Option<Intent>, purposes: &[Intent]) -> VerbFit {
    let viewing = goal.intent.is_some();
    let (serves, feature) = match does {
        Some(Intent::Download) if goal.wants_file() => (Surely, "view_of_wanted_file"),
        None if goal.wants_file() => (Possibly, "view_without_file"),
        None if viewing && purposes.first() == Some(&Intent::Create) => {
            (Possibly, "view_of_new_form")
        }
        None => (Surely, "view_of_page"),
        Some(Intent::Download | Intent::Search) => (Likely, "view_of_download_or_search"),
        Some(Intent::Delete | Intent::SignOut) => (No, "view_of_delete"),
        Some(Intent::Edit) => (Possibly, "view_of_edit"),
        Some(_) if viewing => (No, "view_of_command"),
        Some(_) => (Possibly, "no_verb_for_command"),
    };
    VerbFit::new(serves, feature, if serves == No { OTHER } else { "" })
}
