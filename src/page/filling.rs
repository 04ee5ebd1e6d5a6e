//! Giving fields their values and files.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{ActFailure, Acted, Gesture, ObservedField, Ref, Tab};
use crate::browser::{BrowserError, Phase};

/// How long a button may take to ask for a file.
const CHOOSER_TIME: Duration = Duration::from_secs(3);

/// The input that a field needs.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FillStep {
    Done,
    Type,
    /// Open its list, and click a choice.
    Open,
    Click(Ref),
    #[serde(untagged)]
    Refused(ActFailure),
}

impl Tab {
    /// Gives a field of any kind but a file its value. A choice is named by its text, and a box is
    /// cleared by an empty value, `0`, `false`, `no`, `off`, `none`, `null` or `unchecked`.
    pub async fn set_field(
        &mut self,
        field: &ObservedField,
        value: &str,
        phase: Phase,
    ) -> Result<Acted, BrowserError> {
        if field.field.kind == "password" {
            self.redactor.add_credential(value);
        }
        let request = json!({ "ref": field.element, "kind": field.field.kind, "value": value });
        self.begin_input(&phase).await;
        self.activity().begin(phase.clone());
        self.activity().note_typed(value);
        let documents = self.activity().documents();
        let filled = match self.call("planFill", &request).await? {
            FillStep::Done => Ok(()),
            FillStep::Refused(why) => Err(why),
            FillStep::Type => self.fill(field.element, value).await.map(Ok)?,
            FillStep::Open => self.choose(field.element, value, &phase).await?,
            FillStep::Click(element) => {
                let clicked = self.click_part(element, &phase).await?;
                if field.field.kind == "textarea" {
                    self.type_at_focus(value).await?;
                }
                clicked
            }
        };
        if filled.is_err() {
            return Ok(filled);
        }
        let left = self.call::<()>("leaveField", &()).await;
        self.settle(self.timeouts.render / 3).await?;
        // Some fields load a new page when they change, which makes the ref invalid.
        let fault = match left {
            Err(BrowserError::Replaced) => None,
            _ if self.activity().documents() != documents => None,
            left => left.and(self.call::<Option<String>>("checkFill", &request).await)?,
        };
        Ok(fault.map(ActFailure::Rejected).map_or(Ok(()), Err))
    }

    /// Picks a choice of a combobox: from its list, else from what typing the choice brings up.
    async fn choose(
        &mut self,
        combobox: Ref,
        value: &str,
        phase: &Phase,
    ) -> Result<Acted, BrowserError> {
        if let Err(why) = self.click_part(combobox, phase).await? {
            return Ok(Err(why));
        }
        let listed = self.call("findChoice", &value).await?;
        let searched = match listed {
            FillStep::Refused(_) if self.type_at_focus(value).await? => {
                self.settle(self.timeouts.render).await?;
                Some(self.call("findChoice", &value).await?)
            }
            _ => None,
        };
        match (listed, searched) {
            (FillStep::Click(choice), _) | (_, Some(FillStep::Click(choice))) => {
                self.click_part(choice, phase).await
            }
            (FillStep::Refused(why), _) => Ok(Err(why)),
            _ => Ok(Ok(())),
        }
    }

    async fn type_at_focus(&mut self, text: &str) -> Result<bool, BrowserError> {
        let Some(target) = self.call("typingTarget", &()).await? else { return Ok(false) };
        self.fill(target, text).await.map(|()| true)
    }

    async fn click_part(&mut self, element: Ref, phase: &Phase) -> Result<Acted, BrowserError> {
        self.act(element, Gesture::Click, phase.clone()).await
    }

    /// Chooses files in a file input, hidden or not, or in the dialog that a button opens. The
    /// paths must be absolute.
    pub async fn choose_files(
        &mut self,
        element: Ref,
        files: &[PathBuf],
        phase: Phase,
    ) -> Result<Acted, BrowserError> {
        self.begin_input(&phase).await;
        self.activity().begin(phase.clone());
        self.call::<()>("beginAction", &()).await?;
        if self.call("takesFiles", &element).await? {
            self.watched(self.window.set_files(&element.expression(), files)).await?;
        } else {
            let Some(devtools) = self.devtools() else {
                return Ok(Err(ActFailure::Rejected(
                    "only Chromium can answer a button's file dialog".to_owned(),
                )));
            };
            let mut events = devtools.events();
            if let Err(why) = self.click_part(element, &phase).await? {
                return Ok(Err(why));
            }
            let asked = async {
                loop {
                    if let Some(asked) = events.next().await?.cdp("Page.fileChooserOpened") {
                        break Some(asked["backendNodeId"].clone());
                    }
                }
            };
            let Ok(Some(input)) = tokio::time::timeout(CHOOSER_TIME, asked).await else {
                return Ok(Err(ActFailure::Rejected("it did not ask for a file".to_owned())));
            };
            let choice = json!({ "files": files, "backendNodeId": input });
            devtools.call("DOM.setFileInputFiles", choice).await?;
        }
        self.settle(self.timeouts.render).await.map(Ok)
    }
}
