//! Checking, before a form is sent, that its fields still hold the values that they were given.

use crate::browser::BrowserError;
use crate::extract::leaves_route;
use crate::page::{ActFailure, Observation, ObservedField, Tab};

/// The fields that were set on a page. A later field, a timer or a reload may reset one.
#[derive(Default)]
pub struct FilledFields(Vec<Filled>);

struct Filled {
    /// What the caller calls the field.
    name: String,
    field: ObservedField,
    value: String,
    url: String,
}

/// A field that no longer holds its value, or that has [gone](ActFailure::Gone) and cannot be read.
pub struct LostValue {
    pub name: String,
    pub why: ActFailure,
}

impl FilledFields {
    /// Notes a field of the page at `url` that has taken its value.
    pub fn add(&mut self, name: &str, field: &ObservedField, value: &str, url: &str) {
        self.0.retain(|one| one.name != name && one.field.element != field.element);
        let (name, value, url) = (name.to_owned(), value.to_owned(), url.to_owned());
        self.0.push(Filled { name, field: field.clone(), value, url });
    }

    /// Reads each field back, and forgets those that it returns and those of other pages.
    pub async fn take_lost(
        &mut self,
        tab: &Tab,
        page: &Observation,
    ) -> Result<Vec<LostValue>, BrowserError> {
        let mut lost = Vec::new();
        for filled in std::mem::take(&mut self.0) {
            let mut held = tab.read_back(&filled.field, &filled.value, false).await?;
            if held == Err(ActFailure::Gone) {
                if leaves_route(&filled.url, &page.url) {
                    continue;
                }
                if let Some(redrawn) = redrawn(&filled.field, page) {
                    held = tab.read_back(redrawn, &filled.value, true).await?;
                }
            }
            match held {
                Ok(()) => self.0.push(filled),
                Err(why) => lost.push(LostValue { name: filled.name, why }),
            }
        }
        Ok(lost)
    }
}

/// The field that has taken the place of one, since the page or a part of it was drawn anew.
fn redrawn<'p>(old: &ObservedField, page: &'p Observation) -> Option<&'p ObservedField> {
    let old = &old.field;
    let is_alike = |one: &&ObservedField| {
        (&one.field.label, &one.field.name, &one.field.kind) == (&old.label, &old.name, &old.kind)
    };
    match page.fields().filter(is_alike).collect::<Vec<_>>()[..] {
        [one] => Some(one),
        _ => page.fields().filter(is_alike).find(|one| one.field.selector == old.selector),
    }
}
