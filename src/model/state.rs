//! A state of the app.

use serde::{Deserialize, Serialize};

use super::{Collection, Control, Form, StateId, TemplateId};

/// What the app shows at one time: a page, or a dialog, menu, tab or panel that is open on one.
///
/// A state that lies `within` another holds only what opening it brought into view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub id: StateId,
    pub kind: StateKind,
    /// What the address bar shows.
    pub url: String,
    /// The name of the control that first led here; the URL's path for the root.
    pub label: String,
    /// The document's title, or the title of the dialog, menu or tab.
    pub title: String,
    /// The page that this dialog, menu, tab or panel opens on.
    pub within: Option<StateId>,
    pub template: Option<TemplateId>,
    /// The language that the document declares, such as `de` or `pt-BR`.
    pub language: Option<String>,
    /// In document order.
    pub headings: Vec<String>,
    /// The paragraphs and other blocks of text that are in no collection, in document order.
    pub text: Vec<String>,
    pub controls: Vec<Control>,
    /// The main form first.
    pub forms: Vec<Form>,
    pub collections: Vec<Collection>,
    /// The HTTP status, if it was an error.
    pub status: Option<u16>,
    /// Why the page could not be read. Such a state is a dead end, not an answer.
    pub error: Option<String>,
    /// Writes that the page tried while it loaded, as `POST /path`.
    pub sends: Vec<String>,
    /// One sentence for each thing that a limit left out, and for each alert that the page raised.
    pub notes: Vec<String>,
    /// The errors that its scripts threw and did not catch while it loaded or opened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub script_errors: Vec<String>,
    /// Its requests to the app that failed meanwhile, as `GET /path 500` or `GET /path failed`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_requests: Vec<String>,
}

/// The kind of a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    #[default]
    Page,
    Dialog,
    Menu,
    Tab,
    /// Anything else that a click reveals, such as an accordion's section.
    Panel,
}
