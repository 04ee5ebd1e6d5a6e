//! Giving fields their values and files.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{ActFailure, Acted, Gesture, ObservedField, Ref, Tab};
use crate::browser::{BrowserError, Input, Key, Phase};

/// How long a button may take to ask for a file.
const CHOOSER_TIME: Duration = Duration::from_secs(3);

/// What the page's script needs next in order to fill a field. `js/fill_steps.js` has the same list.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FillStep {
    /// The field holds the value.
    Done,
    Click(Ref),
    /// Click something that only may be a part of the field, with its writes blocked.
    TryClick(Ref),
    /// Enter a text at once.
    Insert(String),
    /// Enter a text key by key.
    Keys(String),
    Delete,
    Escape,
    /// Wait for the page to react to what the script did.
    Settle,
    /// Wait longer, for a list that typing may bring up.
    AwaitList,
    /// The input that follows completes the value, so the page may answer by loading another.
    LastInput,
    #[serde(untagged)]
    Refused(ActFailure),
}

impl Tab {
    /// Gives a field of any kind but a file its value, and reads it back. A choice is named by its
    /// text, and a box is cleared by an empty value, `0`, `false`, `no`, `off`, `none`, `null` or
    /// `unchecked`.
    pub async fn set_field(
        &mut self,
        field: &ObservedField,
        value: &str,
        phase: Phase,
    ) -> Result<Acted, BrowserError> {
        let _frame = self.select_frame_of(field.element);
        let kind = &field.field.kind;
        if kind == "password" {
            self.redactor.add_credential(value);
        }
        // A part of a secret, as typing key by key may send it, would not be masked.
        let secret = kind == "password" || self.redactor.finds(value);
        let mut request =
            Some(json!({ "ref": field.element, "kind": kind, "value": value, "secret": secret }));
        self.begin_input(&phase).await;
        self.activity().begin(phase.clone());
        self.activity().note_typed(value);
        let mut is_complete = false;
        loop {
            let is_first = request.is_some();
            let step = match self.call("nextFillStep", &request.take()).await {
                Err(BrowserError::Replaced) if !is_first => {
                    self.settle(self.timeouts.render).await?;
                    FillStep::Refused(ActFailure::Gone)
                }
                step => step?,
            };
            match step {
                FillStep::Done => return Ok(Ok(())),
                // Some fields load a new page when they change, in which no filling is under way.
                FillStep::Refused(ActFailure::Gone) if is_complete => return Ok(Ok(())),
                FillStep::Refused(why) => return Ok(Err(why)),
                FillStep::LastInput => is_complete = true,
                FillStep::Click(element) => {
                    if let Err(why) = self.click_part(element, &phase).await? {
                        return Ok(Err(why));
                    }
                }
                FillStep::TryClick(element) => self.try_click(element, &phase).await?,
                FillStep::Insert(text) => self.enter([Input::Type(&text)]).await?,
                FillStep::Keys(text) => {
                    let keys: Vec<_> = text.chars().map(|c| Input::Press(Key::Char(c))).collect();
                    self.enter(keys).await?;
                }
                FillStep::Delete => self.enter([Input::Press(Key::Delete)]).await?,
                FillStep::Escape => self.enter([Input::Press(Key::Escape)]).await?,
                FillStep::Settle => self.settle(self.timeouts.render / 3).await?,
                FillStep::AwaitList => {
                    // The timer that delays a look-up may have been learnt as one that brings nothing.
                    let learnt = std::mem::take(&mut self.waits);
                    let settled = self.settle(self.timeouts.render).await;
                    self.waits = learnt;
                    settled?;
                }
            }
        }
    }

    /// Checks that a field still holds the value that [`Self::set_field`] gave it. With `is_redrawn`,
    /// the field has taken the place of that one.
    pub async fn read_back(
        &self,
        field: &ObservedField,
        value: &str,
        is_redrawn: bool,
    ) -> Result<Acted, BrowserError> {
        let request = json!({
            "ref": field.element, "kind": field.field.kind, "value": value, "redrawn": is_redrawn,
        });
        Ok(match self.call("readBack", &request).await? {
            FillStep::Refused(why) => Err(why),
            _ => Ok(()),
        })
    }

    async fn enter(
        &mut self,
        inputs: impl IntoIterator<Item = Input<'_>>,
    ) -> Result<(), BrowserError> {
        for input in inputs {
            self.input(input).await?;
        }
        self.settle(self.timeouts.render / 3).await
    }

    /// Sockets are not held, since they would stay so for the rest of the filling.
    async fn try_click(&mut self, element: Ref, phase: &Phase) -> Result<(), BrowserError> {
        let Ok(point) = self.aim(element, Gesture::Click).await? else { return Ok(()) };
        let may_write = matches!(phase, Phase::Writing);
        self.activity().begin(if may_write { Phase::Walking } else { phase.clone() });
        self.input(Input::Click(point)).await?;
        self.settle(self.timeouts.render).await?;
        self.activity().begin(phase.clone());
        Ok(())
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
        let _frame = self.select_frame_of(element);
        let handle = self.handle(self.frame_of(element).as_ref());
        self.call::<()>("beginAction", &()).await?;
        if self.call("takesFiles", &element).await? {
            self.watched(handle.set_files(&element.expression(), files)).await?;
        } else {
            let Some(devtools) = handle.devtools() else {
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
