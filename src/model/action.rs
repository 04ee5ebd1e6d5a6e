//! Actions: what a user can do in an app. `docs/actions.md` describes them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Control, Field, StateId, UrlTemplate};

/// One thing that a user can do, however many records, pages or routes offer it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Action {
    /// Lower-case ASCII letters, digits and `_`, such as `close_issue`. A re-crawl keeps it.
    pub id: String,
    /// Text from the site, such as "Close issue".
    pub name: String,
    pub kind: ActionType,
    /// The part of the app that it belongs to, such as "issues".
    pub area: String,
    /// The URLs of the pages on which it is carried out.
    pub pattern: UrlTemplate,
    /// The state at which it is carried out. If it takes a record, this is only a sample.
    pub state: StateId,
    /// Every state that was seen to offer it.
    pub states: Vec<StateId>,
    pub trigger: Trigger,
    pub inputs: Vec<Input>,
    /// What it acts on, if it can be carried out on several records.
    pub record: Option<RecordType>,
    /// Whether it changes the site, or may.
    pub writes: bool,
    /// The request that it sends, if that is known, as `POST /issues/{issue}/close`.
    pub request: Option<String>,
    /// Whether it only changes what is shown, leaves the site, or has no known effect. Lists and
    /// manuals leave such actions out unless they are asked for.
    pub secondary: bool,
}

/// What an action does.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum ActionType {
    List,
    Search,
    View,
    Create,
    Edit,
    Delete,
    Download,
    Upload,
    /// Any other command, such as "Close issue" or "Star".
    #[default]
    Command,
}

/// What carries an action out, once its state is reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// Nothing is clicked, because the state shows the data.
    #[default]
    Read,
    /// A control of the state.
    Control(Box<Control>),
    /// A form of the state, by its position, and the name of the button that sends it. A form with
    /// no button is sent by Enter.
    Form { position: usize, button: Option<String> },
}

/// A field that an action takes a value for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The field's label in snake case, unique in the action and never one of [`Input::RESERVED`].
    /// A search box is always called [`Input::QUERY`].
    pub name: String,
    pub field: Field,
}

impl Input {
    pub const QUERY: &str = "query";

    /// The arguments that a site's tool has beside its inputs.
    pub const RESERVED: &[&str] =
        &["on", "limit", "page", "button", "allow_submit", "dry_run", "brief", "profile"];
}

/// The records that an action can be carried out on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordType {
    /// What one record is called, such as "issue".
    pub noun: String,
    /// The URLs that lists link a record to. It has every variable of the action's pattern, under
    /// the same name. None if the records have no page, and are only rows.
    pub pattern: Option<UrlTemplate>,
    /// The states whose lists hold such records, the best for finding one first.
    pub lists: Vec<StateId>,
    /// Whether the record is chosen by a control in its row of a list: the trigger, or a click on the
    /// way from the list to the action's state.
    pub in_row: bool,
    /// Whether a record must be named. If not, the app's own navigation leads to the one that is
    /// meant, such as the user's own profile.
    pub required: bool,
}

impl Action {
    /// The name of the control or button that carries it out.
    pub fn trigger_name(&self) -> Option<&str> {
        match &self.trigger {
            Trigger::Read => None,
            Trigger::Control(control) => Some(&control.name),
            Trigger::Form { button, .. } => button.as_deref(),
        }
    }

    /// Whether it returns what a page shows.
    pub fn returns_data(&self) -> bool {
        matches!(self.kind, ActionType::List | ActionType::Search | ActionType::View)
    }
}
