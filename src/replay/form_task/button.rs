//! Finding the live form, and the button that sends it.

use super::FormTask;
use crate::extract::submit_buttons;
use crate::lexicon::{ButtonRequest, choose_button};
use crate::page::{ObservedControl, ObservedForm};

impl FormTask<'_, '_> {
    /// The form that was filled, else the one that the answer is about.
    pub(super) fn form(&self) -> Option<&ObservedForm> {
        let forms = self.forms();
        let filled = forms
            .iter()
            .find(|form| form.fields.iter().any(|one| Some(one.element) == self.filled));
        filled.or(forms.first()).copied()
    }

    /// Notes the answer's button before a field is set. Typing may turn "Close" into "Close with
    /// comment".
    pub(super) fn keep_button(&mut self) {
        if self.plan.form().is_some() {
            self.button =
                self.button().ok().flatten().map(|one| (one.element, one.control.locator.css));
        }
    }

    /// The button that sends the form. One that the task names may be any in view: the topmost
    /// dialog's first, then the form's.
    pub(super) fn button(&self) -> Result<Option<ObservedControl>, String> {
        let seen = &self.walker.seen;
        let mut buttons = self.form().map(|form| submit_buttons(form, seen)).unwrap_or_default();
        let name = self.confirming.as_ref().or(self.plan.answer.button.name.as_ref());
        let is_any =
            name.is_some() && (self.confirming.is_some() || name == self.task.button.as_ref());
        if is_any {
            let is_button =
                |one: &&ObservedControl| one.control.href.is_none() && !one.control.navigation;
            buttons.extend(seen.controls.iter().filter(is_button));
            if let Some(dialog) = seen.dialog() {
                buttons.retain(|one| one.layer == Some(dialog.element));
            }
        } else if name.is_some() {
            let own = self.form().into_iter().flat_map(|form| &form.buttons);
            let own = own.filter_map(|element| seen.control(*element));
            buttons.extend(own.filter(|one| Some(&one.control.name) == name));
        }
        buttons.retain(|one| !self.is_of_other_row(one.element));
        let names: Vec<_> = buttons.iter().map(|one| one.control.name.as_str()).collect();
        let chosen = match &self.confirming {
            Some(name) => {
                choose_button(&names, &ButtonRequest { name: Some(name.clone()), goal: None })
            }
            None => self.plan.choose_button(&names),
        };
        let kept = buttons.iter().position(|one| {
            self.button.as_ref().is_some_and(|(element, css)| {
                (element, css) == (&one.element, &one.control.locator.css)
            })
        });
        let Some(at) = chosen.or_else(|cause| kept.map(Some).ok_or(cause))? else {
            return Ok(None);
        };
        let mut namesakes = buttons.iter().filter(|one| one.control.name == names[at]);
        if is_any && namesakes.any(|one| one.control.context != buttons[at].control.context) {
            return Err(format!(
                "several buttons are called “{}”, and none is surely the one",
                names[at]
            ));
        }
        Ok(Some(buttons[at].clone()))
    }
}
