//! What a user wants done at a route's end.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

use super::Paging;
use crate::advice::spell_flags;
use crate::browser::Phase;

/// Why a write was skipped.
pub fn no_submit() -> String {
    spell_flags("it needs --allow-submit")
}

/// Why an upload was skipped.
pub fn no_upload() -> String {
    spell_flags("it needs --allow-upload or --allow-submit")
}

/// What to do once a route is walked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Task {
    /// Fields by their labels, and their values. A field with an empty value is left alone.
    pub values: Vec<(String, String)>,
    /// The absolute path of a file to upload.
    pub file: Option<PathBuf>,
    /// The label of the field that takes it, where there are several.
    pub file_field: Option<String>,
    /// The name of the button that sends the form, or that confirms an action.
    pub button: Option<String>,
    /// Where a download goes. Without it, the control is only found.
    pub out_dir: Option<PathBuf>,
    /// Whether to send the form, or use a control that writes.
    pub allow_submit: bool,
    pub allow_upload: bool,
    /// Which rows of a list to return. Without it, no list, record or account of the page is returned.
    pub paging: Option<Paging>,
}

impl Task {
    pub(super) fn given(&self) -> impl Iterator<Item = &(String, String)> {
        self.values.iter().filter(|(_, value)| !value.is_empty())
    }

    pub(super) fn phase(&self) -> Phase {
        if self.allow_submit { Phase::Writing } else { Phase::Walking }
    }

    /// The upload in words, if there is one.
    pub(super) fn upload_line(&self) -> Option<String> {
        Some(format!("Upload “{}”", self.file.as_ref()?.file_name()?.to_string_lossy()))
    }
}

/// The line that describes the step which sends a form.
pub(super) fn submit_line(button: Option<&str>) -> String {
    button.map_or("Submit the form".to_owned(), |name| format!("Submit with “{name}”"))
}
