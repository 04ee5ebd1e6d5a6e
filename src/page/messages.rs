//! What a page says about a form.

use serde::Deserialize;

use super::{Observation, ObservedForm, Ref, Tab};
use crate::browser::BrowserError;

/// A message that a page shows, or that the browser would show for a field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct PageMessage {
    /// The label of the field that it is about.
    pub field: Option<String>,
    pub text: String,
    pub is_error: bool,
    /// Whether it is an alert or a flash message, and not just text in a colour of warning.
    pub is_notice: bool,
}

impl PageMessage {
    /// Sums up why a form was refused, if there are any errors.
    pub fn refusal(errors: &[Self]) -> Option<String> {
        let said = |error: &Self| match &error.field {
            Some(field) => format!("{field}: {}", error.text),
            None => error.text.clone(),
        };
        let summary = errors.iter().map(said).collect::<Vec<_>>().join(" | ");
        (!summary.is_empty()).then(|| format!("the form was refused: {summary}"))
    }

    /// Whether it may be about a click, given what the page `said` before. An old message may be a
    /// standing banner, unless it is about a field of a page that has been `reloaded`.
    pub fn is_new(&self, said: &[Self], reloaded: bool) -> bool {
        !said.contains(self) || (reloaded && self.field.is_some())
    }
}

impl Observation {
    /// The form that has this button or field.
    pub fn form_with(&self, element: Ref) -> Option<&ObservedForm> {
        self.forms.iter().find(|form| {
            form.buttons.contains(&element) || form.fields.iter().any(|one| one.element == element)
        })
    }

    /// Whether a form of an earlier observation is here too, with all of its fields.
    pub fn still_shows(&self, form: &ObservedForm) -> bool {
        let has = |form: &ObservedForm, label: &str| {
            form.fields.iter().any(|one| one.field.label == label)
        };
        self.forms.iter().any(|other| form.fields.iter().all(|one| has(other, &one.field.label)))
    }
}

impl Tab {
    /// The page's messages. With a submit button, also what the browser refuses in its form.
    pub async fn messages(&self, button: Option<Ref>) -> Result<Vec<PageMessage>, BrowserError> {
        self.call_everywhere("readMessages", &button, Vec::extend).await
    }
}
