//! What a page says about a form, and pictures of a page.

use serde::Deserialize;

use super::{Ref, Tab};
use crate::browser::BrowserError;

/// A message that a page shows, or that the browser would show for a field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Remark {
    /// The label of the field that it is about.
    pub field: Option<String>,
    pub text: String,
    pub is_error: bool,
    /// Whether it is an alert or a flash message, and not just text in a colour of warning.
    pub is_notice: bool,
}

impl Remark {
    /// Sums up why a form was refused, if there are any errors.
    pub fn refusal(errors: &[Self]) -> Option<String> {
        let said = |error: &Self| match &error.field {
            Some(field) => format!("{field}: {}", error.text),
            None => error.text.clone(),
        };
        let summary = Vec::from_iter(errors.iter().map(said)).join(" | ");
        (!summary.is_empty()).then(|| format!("the form was refused: {summary}"))
    }
}

impl Tab {
    /// The page's messages. With a submit button, also what the browser refuses in its form.
    pub async fn remarks(&self, button: Option<Ref>) -> Result<Vec<Remark>, BrowserError> {
        self.call("readRemarks", &button).await
    }

    /// The viewport as a PNG.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        self.watched(self.window.screenshot()).await
    }

    /// The same, with a ring around an element.
    pub async fn screenshot_marking(&self, element: Ref) -> Result<Vec<u8>, BrowserError> {
        self.call::<()>("outline", &element).await?;
        let picture = self.screenshot().await;
        self.call::<()>("outline", &()).await.and(picture)
    }
}
