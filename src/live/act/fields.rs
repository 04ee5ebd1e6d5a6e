//! Typing, choosing, ticking and uploading.

use std::path::PathBuf;

use serde_json::json;

use super::Actor;
use crate::browser::{Input, Key, Phase};
use crate::live::see::Element;
use crate::live::{Fault, LiveError, Target};
use crate::page::{ActFailure, Gesture, ObservedField, Ref};

/// The longest text that is typed key by key. A longer one is inserted at once, as if pasted.
const LONGEST_KEYED: usize = 200;

/// What to type, and how.
pub struct Typing {
    pub value: Option<String>,
    pub secret: Option<String>,
    pub append: bool,
    pub submit: bool,
}

fn failed(why: ActFailure) -> LiveError {
    let fault =
        if matches!(why, ActFailure::Covered(_)) { Fault::Covered } else { Fault::Unusable };
    fault.because(format!("that did not work, as {why}")).hint("Look at the page again.")
}

fn rejected(why: &str) -> LiveError {
    failed(ActFailure::Rejected(why.to_owned()))
}

/// Whether a text is short, and each of its characters has a key.
fn can_be_keyed(text: &str) -> bool {
    text.len() <= LONGEST_KEYED && !text.contains(|c: char| c.is_control() || c.len_utf16() > 1)
}

impl Actor<'_> {
    /// The field that a target names, which is noted for the timeline.
    async fn field(&mut self, target: &Target) -> Result<Element, LiveError> {
        let element = self.viewer().locate_field(target).await?;
        self.trace_element(&element).await?;
        Ok(element)
    }

    pub(super) async fn type_into(
        &mut self,
        target: &Target,
        typing: Typing,
    ) -> Result<(), LiveError> {
        let element = self.field(target).await?;
        let is_secret = typing.secret.is_some();
        let text = match (typing.value, &typing.secret) {
            (Some(value), None) => value,
            (None, Some(name)) => self.secrets.vault.value_for(name, &element.origin)?,
            _ => return Err(Fault::Usage.because("exactly one of a value and a secret is needed")),
        };
        if element.private {
            self.secrets.learn_passwords(std::slice::from_ref(&text));
        }
        self.page.tab.call_everywhere("watchValues", &(), |_: &mut (), ()| ()).await?;
        let is_read_back = element.typable && !is_secret && !element.private;
        let typed = json!({ "ref": element.element, "append": typing.append, "value": text });
        let focus = json!({ "ref": element.element, "append": typing.append, "secret": is_secret });
        if !element.typable && !is_secret {
            self.set(&element, &text).await?;
        } else if !element.typable || !self.page.tab.call("takeKeys", &focus).await? {
            return Err(rejected("that element takes no typing now"));
        } else if is_secret {
            // Insert a secret at once: a part of it in a request or a reading would not be masked.
            self.input(Input::Type(&text)).await?;
            if element.private {
                self.typed_password.0 = Some((self.page.now.document.clone(), text));
            }
        } else if text.is_empty() && !typing.append {
            self.input(Input::Press(Key::Delete)).await?;
        } else if element.private || !can_be_keyed(&text) {
            self.input(Input::Type(&text)).await?;
        } else {
            // Key by key, because fields that suggest or format listen to keys.
            for c in text.chars() {
                self.input(Input::Press(Key::Char(c))).await?;
            }
        }
        if is_read_back {
            self.page.settle().await?;
            // A field that loads another page as it is typed into cannot be read.
            let fault: Option<String> =
                self.page.tab.call("checkTyped", &typed).await.unwrap_or(None);
            fault.map_or(Ok(()), |why| Err(rejected(&why)))?;
        }
        self.note_lost_values().await;
        if typing.submit {
            self.refuse_lost_values(element.element).await?;
            if let Some(signing_in) = self.typed_password.sign_in_phase(self.page)
                && !matches!(self.phase, Phase::Writing)
            {
                self.page.tab.activity().begin(signing_in);
            }
            self.input(Input::Press(Key::Enter)).await?;
        }
        Ok(())
    }

    pub(super) async fn select(
        &mut self,
        target: &Target,
        value: Option<String>,
    ) -> Result<(), LiveError> {
        let value = value.ok_or_else(|| Fault::Usage.because("no option was given"))?;
        let element = self.field(target).await?;
        self.page.tab.call_everywhere("watchValues", &(), |_: &mut (), ()| ()).await?;
        self.set(&element, &value).await?;
        self.note_lost_values().await;
        Ok(())
    }

    /// Says which fields this action has reset. A page that it has replaced has none.
    async fn note_lost_values(&self) {
        let lost: Vec<String> = self
            .page
            .tab
            .call_everywhere("newlyLostValues", &(), Vec::extend)
            .await
            .unwrap_or_default();
        for label in lost {
            self.notes.push(format!("“{label}” has lost the value that it was given."));
        }
    }

    /// Refuses, once, to send the form around an element if one of its fields has lost its value.
    async fn refuse_lost_values(&self, element: Ref) -> Result<(), LiveError> {
        let lost: Vec<String> =
            self.page.tab.call("takeLostValues", &element).await.unwrap_or_default();
        let Some(label) = lost.first() else { return Ok(()) };
        Err(Fault::Unusable
            .because(format!("the form was not sent, as “{label}” has lost its value"))
            .hint("Set it again, or repeat this call to send the form as it is."))
    }

    /// Checks the values of the form that a click on an element would send, if it would send one.
    pub(super) async fn check_before_submit(&mut self, element: Ref) -> Result<(), LiveError> {
        if self.page.tab.call("leaveBeforeSubmit", &element).await? {
            self.page.settle().await?;
            self.note_lost_values().await;
            self.refuse_lost_values(element).await?;
        }
        Ok(())
    }

    /// Gives a field of any kind its value.
    async fn set(&mut self, element: &Element, value: &str) -> Result<(), LiveError> {
        let field: Option<ObservedField> = self.page.tab.call("fieldAt", &element.element).await?;
        let field = field.ok_or_else(|| rejected("that element is no field"))?;
        self.page.tab.set_field(&field, value, self.phase.clone()).await?.map_err(failed)?;
        // A field that loads another page when it is set cannot be read.
        let values = self.page.tab.call("nativeValues", &element.element).await;
        self.trace.values = values.unwrap_or_default();
        Ok(())
    }

    pub(super) async fn check(&mut self, target: &Target, wanted: bool) -> Result<(), LiveError> {
        let element = self.field(target).await?;
        if element.ticked.ok_or_else(|| rejected("that element cannot be ticked"))? == wanted {
            return Ok(());
        }
        self.input(Input::Click(self.aim(target, &element, Gesture::Click).await?)).await?;
        self.page.settle().await?;
        let after: Option<Element> =
            self.page.tab.call("describeElement", &element.element).await.unwrap_or(None);
        match after.and_then(|after| after.ticked) {
            Some(ticked) if ticked != wanted => Err(rejected("the click did not change it")),
            _ => Ok(()),
        }
    }

    pub(super) async fn upload(
        &mut self,
        target: &Target,
        files: &[PathBuf],
    ) -> Result<(), LiveError> {
        if files.is_empty() {
            return Err(Fault::Usage.because("no file was given"));
        }
        if let Some(missing) = files.iter().find(|file| !file.is_file()) {
            return Err(Fault::Usage.because(format!("{} is not a file", missing.display())));
        }
        let element = self.field(target).await?.element;
        self.page.tab.choose_files(element, files, self.phase.clone()).await?.map_err(failed)
    }
}
