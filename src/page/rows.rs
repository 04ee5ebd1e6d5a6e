//! The rows of a page's lists, each with the elements in it.

use serde::Deserialize;

use super::{ObservedControl, Ref, Tab};
use crate::browser::BrowserError;
use crate::model::Item;

#[derive(Clone, Debug, Deserialize)]
pub struct ObservedRow {
    pub item: Item,
    /// All of its controls, with those that an observation leaves out as repeats.
    pub controls: Vec<ObservedControl>,
    pub fields: Vec<Ref>,
}

impl ObservedRow {
    pub fn elements(&self) -> impl Iterator<Item = Ref> {
        self.controls.iter().map(|one| one.element).chain(self.fields.iter().copied())
    }
}

impl Tab {
    /// The rows of all the page's collections.
    pub async fn rows_with_controls(&self) -> Result<Vec<ObservedRow>, BrowserError> {
        self.call_everywhere("readRowControls", &(), Vec::extend).await
    }
}
