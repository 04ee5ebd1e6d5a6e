//! Whether a task only reads, and what it returns. The run and the dry run decide alike, from the graph.

use crate::actions::search_box;
use crate::interact::says_search;
use crate::lexicon::{Cue, Intent, Lexicon, Phrase, button_risk, fold, label_risk, words};
use crate::model::{Action, ActionType, Field, Form, Input, main_list};
use crate::query::ActionKind;
use crate::replay::fields::pick;
use crate::replay::{Plan, Task};

/// What a task returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    List,
    Record,
}

impl Plan {
    /// What the task returns, if it only looks.
    pub(in crate::replay) fn reading(&self, task: &Task) -> Option<Reading> {
        if self.search_form(task).is_some() {
            return Some(Reading::List);
        }
        let sets_nothing =
            task.given().next().is_none() && task.button.is_none() && task.file.is_none();
        if !self.ends_at_state() || !sets_nothing {
            return None;
        }
        match (self.reading_action().map(|action| action.kind), self.answer.action_kind) {
            (Some(ActionType::List), ActionKind::Page) => Some(Reading::List),
            (Some(ActionType::View), ActionKind::Page) => Some(Reading::Record),
            (_, ActionKind::Page) => {
                let list = main_list(&self.last_state().collections);
                let is_list = list.is_some_and(|list| !list.secondary);
                Some(if is_list { Reading::List } else { Reading::Record })
            }
            _ => None,
        }
    }

    /// The form that the task sends, if that only searches or filters, and so needs no permission.
    pub(in crate::replay) fn search_form(&self, task: &Task) -> Option<&Form> {
        let takes_values = |form: &&Form| {
            let fields = [form.fields.iter().collect::<Vec<_>>()];
            task.given().all(|(label, _)| match self.query_field(label) {
                Some(field) => form.fields.contains(field),
                None => pick(&fields, self.inputs(), label, |field| field).is_ok(),
            })
        };
        let form = match self.form() {
            Some(form) => Some(form).filter(takes_values),
            None if task.given().next().is_none() => None,
            None => self.last_state().forms.iter().find(takes_values),
        };
        form.filter(|form| self.ends_at_state() && task.file.is_none() && self.searches(form, task))
    }

    /// The search box, if `label` is [`Input::QUERY`] and no other field is called so.
    pub(in crate::replay) fn query_field(&self, label: &str) -> Option<&Field> {
        if label != Input::QUERY {
            return None;
        }
        let forms = self.form().map_or(&self.last_state().forms[..], std::slice::from_ref);
        let fields = || forms.iter().flat_map(|form| &form.fields);
        let inputs = self.reading_action().map_or(&[][..], |action| &action.inputs);
        if let Some(input) = inputs.iter().find(|input| input.name == Input::QUERY) {
            let same = fields().find(|field| field.selector == input.field.selector);
            let alike = || fields().find(|field| field.label == input.field.label);
            if let Some(field) = same.or_else(alike) {
                return Some(field);
            }
        }
        if fields().any(|field| fold(&field.label) == Input::QUERY) {
            return None;
        }
        forms.iter().filter(|form| form.secondary || self.form().is_some()).find_map(search_box)
    }

    fn ends_at_state(&self) -> bool {
        matches!(self.answer.action_kind, ActionKind::Page | ActionKind::Form)
            && self.last_to_find().is_none()
    }

    fn reading_action(&self) -> Option<&Action> {
        self.answer.action.as_deref().filter(|action| action.returns_data() && !action.writes)
    }

    /// Whether a form only searches or filters. A form whose method is GET can still write, so its
    /// fields or its button must show that it does not.
    fn searches(&self, form: &Form, task: &Task) -> bool {
        let filters = |name: &str| says_search(name) || words(name).iter().any(|it| it == "filter");
        let button = self.answer.button.name.as_ref().or(task.button.as_ref());
        let is_own = |name: &String| form.submit_buttons.iter().any(|own| fold(own) == fold(name));
        // If no button is chosen, Enter sends the form by its first.
        let chosen = self.choose_button(&form.submit_buttons).ok().flatten();
        let pressed = form.submit_buttons.get(chosen.unwrap_or(0));
        if form.method.as_deref() == Some("POST")
            || button.is_some_and(|name| !is_own(name))
            || pressed.is_some_and(|name| may_write(name))
        {
            return false;
        }
        let query = search_box(form);
        let narrows = |field: &Field| {
            query == Some(field)
                || field.options.is_some()
                || matches!(&*field.kind, "checkbox" | "toggle" | "dropdown" | "date" | "month")
        };
        // A list's bulk form has only choices too, but they are commands such as "Delete selected".
        let mut options = form.fields.iter().flat_map(|field| field.options.iter().flatten());
        let only_narrows =
            form.fields.iter().all(narrows) && options.all(|option| label_risk(option).is_none());
        pressed.is_some_and(|name| filters(name))
            || (only_narrows && form.secondary && query.is_some())
            || (only_narrows && form.method.is_some() && self.reading_action().is_some())
    }
}

/// Whether a button's name says that it does more than send a search, as "Save filter" does.
pub(in crate::replay) fn may_write(name: &str) -> bool {
    /// The words that send a form, whatever the form does.
    const NEUTRAL: [&str; 8] = ["apply", "execute", "go", "ok", "okay", "run", "start", "submit"];
    let lexicon = Lexicon::new(&[], name);
    let commands = |words: &[String], cue| Phrase::new(&words.join(" ")).commands(cue);
    let mut words = lexicon.words(name);
    words.retain(|word| !NEUTRAL.contains(&word.as_str()));
    if button_risk(name).is_some() || commands(&words, Cue::WeakWrite) {
        return true;
    }
    if let Some(search) = lexicon.verb(&words).filter(|verb| verb.intent == Intent::Search) {
        words.drain(search.at);
    }
    let only_looks = |intent| matches!(intent, Intent::View | Intent::Search | Intent::Download);
    commands(&words, Cue::Commit) || lexicon.verb(&words).is_some_and(|it| !only_looks(it.intent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_button_that_names_a_search_may_still_write() {
        for name in ["Search", "Search archive", "Start search", "Apply filter", "Go", "Suchen"] {
            assert!(!may_write(name), "{name}");
        }
        for name in ["Delete filter", "Save search", "Search and replace", "Subscribe", "Add"] {
            assert!(may_write(name), "{name}");
        }
    }
}
