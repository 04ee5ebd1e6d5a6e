//! Typing, choosing and ticking.

use serde_json::json;

use super::target::Element;
use crate::browser::{Input, Key, Phase};
use crate::live::session::Session;
use crate::live::{Fault, LiveError, Target};
use crate::page::{ActFailure, ObservedField};

/// A longer text is put in at once, as if it were pasted.
const LONGEST_KEYED: usize = 200;

/// What to type, and how.
pub struct Typing {
    pub value: Option<String>,
    pub secret: Option<String>,
    pub append: bool,
    pub submit: bool,
}

fn refused(why: ActFailure) -> LiveError {
    let fault =
        if matches!(why, ActFailure::Covered(_)) { Fault::Covered } else { Fault::Unusable };
    fault.because(format!("that did not work, as {why}")).hint("Look at the page again.")
}

/// Whether a text is short, and each of its characters has a key.
fn can_be_keyed(text: &str) -> bool {
    text.len() <= LONGEST_KEYED && !text.contains(|c: char| c.is_control() || c.len_utf16() > 1)
}

impl Session {
    pub(super) async fn type_into(
        &mut self,
        target: &Target,
        typing: Typing,
        phase: Phase,
    ) -> Result<(), LiveError> {
        let element = self.locate_among(target, true).await?;
        let text = match (typing.value, &typing.secret) {
            (Some(value), None) => value,
            (None, Some(name)) => self.masks.vault.value_for(name, &element.origin)?,
            _ => return Err(Fault::Usage.because("exactly one of a value and a secret is needed")),
        };
        if element.private {
            self.masks.learn_passwords(std::slice::from_ref(&text));
        }
        if !element.typable && typing.secret.is_none() {
            self.set(&element, &text, phase.clone()).await?;
        } else if !element.typable
            || !self
                .page
                .tab
                .call("takeKeys", &json!({ "ref": element.element, "append": typing.append, "secret": typing.secret.is_some() }))
                .await?
        {
            return Err(refused(ActFailure::Rejected("that element takes no typing now".to_owned())));
        } else if typing.secret.is_some() {
            // At once, so that no request or reading meets a part of it, which would not be masked.
            self.page.tab.input(Input::Type(&text)).await?;
            let signs_in = element.private.then(|| (self.page.now.document.clone(), text));
            self.signing_in = signs_in.or(self.signing_in.take());
        } else if text.is_empty() && !typing.append {
            self.page.tab.input(Input::Press(Key::Delete)).await?;
        } else if element.private || !can_be_keyed(&text) {
            self.page.tab.input(Input::Type(&text)).await?;
        } else {
            // Key by key, because fields that suggest or format listen to keys.
for c in text.chars() { self.page.tab.input(Input::Press(Key::Char(c))).await?; }
        }
        if typing.submit {
            if let Some(phase) = self.sign_in_phase().filter(|_| !matches!(phase, Phase::Writing)) {
                self.page.tab.activity().begin(phase);
            }
            self.page.tab.input(Input::Press(Key::Enter)).await?;
        }
        Ok(())
    }

    /// Gives a field of any kind its value.
    pub(super) async fn set(
        &mut self,
        element: &Element,
        value: &str,
        phase: Phase,
    ) -> Result<(), LiveError> {
        let field: Option<ObservedField> = self.page.tab.call("fieldAt", &element.element).await?;
        let field = field
            .ok_or_else(|| refused(ActFailure::Rejected("that element is no field".to_owned())))?;
        self.page.tab.set_field(&field, value, phase).await?.map_err(refused)
    }

    pub(super) async fn check(&mut self, target: &Target, wanted: bool) -> Result<(), LiveError> {
        let element = self.locate_among(target, true).await?;
        if element.ticked.ok_or_else(|| {
            refused(ActFailure::Rejected("that element cannot be ticked".to_owned()))
        })? == wanted
        {
            return Ok(());
        }
        self.page.tab.input(Input::Click(self.aim(target, &element, false).await?)).await?;
        self.page.settle().await?;
        let after: Option<Element> =
            self.page.tab.call("describeElement", &element.element).await.unwrap_or(None);
        match after.and_then(|after| after.ticked) {
            Some(ticked) if ticked != wanted => {
                Err(refused(ActFailure::Rejected("the click did not change it".to_owned())))
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn upload(
        &mut self,
        target: &Target,
        files: &[std::path::PathBuf],
        phase: Phase,
    ) -> Result<(), LiveError> {
        if files.is_empty() {
            return Err(Fault::Usage.because("no file was given"));
        }
        if let Some(missing) = files.iter().find(|file| !file.is_file()) {
            return Err(Fault::Usage.because(format!("{} is not a file", missing.display())));
        }
        let element = self.locate_among(target, true).await?.element;
        self.page.tab.choose_files(element, files, phase).await?.map_err(refused)
    }
}
