//! Things that can be clicked, and what clicking them does.

use serde::{Deserialize, Serialize};

use super::{Address, StateId};

/// A link, button, tab or menu item. Equal controls on many states are stored once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    pub kind: ControlKind,
    /// The ARIA role; `generic` for an element that is clickable only by listener or cursor.
    pub role: String,
    pub tag: String,
    /// The accessible name, else one made from a tooltip, an icon or the URL.
    pub name: String,
    /// Whether the control has no accessible name, so that `name` was made up.
    pub unnamed: bool,
    /// Its tooltip or description, where that says more than the name.
    pub hint: Option<String>,
    /// The texts that distinguish it from controls of the same name, nearest first: its row, then
    /// its section, menu or dialog.
    pub context: Vec<String>,
    /// Whether it sits in a header, footer, sidebar or navigation landmark.
    pub navigation: bool,
    /// Whether it sits in running text, like a link in a paragraph.
    pub inline: bool,
    /// Whether it opens by hovering rather than by a click.
    pub hover: bool,
    /// How it is used, if neither by a click nor by hovering.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gesture: Option<Gesture>,
    /// How many times in a row it was used, if that loaded more rows of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<u16>,
    /// The absolute URL that it points at.
    pub href: Option<String>,
    /// The file types that an upload takes.
    pub accept: Option<String>,
    pub locator: Locator,
    pub outcome: Outcome,
}

/// What a person does to a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Click,
    Hover,
    RightClick,
    /// Choosing an option of a select. The control's locator is the select's.
    Choose,
    /// Scrolling to the end of a list.
    Scroll,
    /// Opening a branch of a tree. The control has the branch's name and its arrow's locator.
    Expand,
    /// Ticking a row of a list. The control has the row's name and its checkbox's locator.
    Select,
}

impl Gesture {
    /// The words with which an instruction to do it begins.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Click => "Click",
            Self::Hover => "Hover over",
            Self::RightClick => "Right-click",
            Self::Choose => "Choose",
            Self::Scroll => "Scroll to the end of",
            Self::Expand => "Expand",
            Self::Select => "Select",
        }
    }
}

impl Control {
    /// How it is used.
    pub fn gesture(&self) -> Gesture {
        self.gesture.unwrap_or(if self.hover { Gesture::Hover } else { Gesture::Click })
    }

    /// Whether it is a row or tree item that is right-clicked or selected, and so stands for the others too.
    pub fn stands_for_row(&self) -> bool {
        matches!(self.gesture(), Gesture::RightClick | Gesture::Select)
            && self.context.first() == Some(&self.name)
    }

    /// Whether it says that it writes, and its target is the dialog that asks for a confirmation.
    pub fn opens_confirmation(&self) -> bool {
        matches!(self.outcome.skipped, Some(Skip::Destructive | Skip::Write))
            && matches!(self.outcome.target, Some(Target::State(_)))
    }

    /// Whether two controls have the same role, name and context, so that a person would take them
    /// for one.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.role, &self.name, &self.context) == (&other.role, &other.name, &other.context)
            && self.gesture == other.gesture
    }

    /// The position of this control in a list that was read at another time. Of several with its
    /// role, name and context, the closest in URL and locator is taken.
    pub fn position_among(&self, others: &[Self]) -> Option<usize> {
        let like = others.iter().enumerate().filter(|(_, other)| self.is_like(other));
        let differences =
            |other: &Self| (other != self, other.href != self.href, other.locator != self.locator);
        like.min_by_key(|(_, other)| differences(other)).map(|(at, _)| at)
    }
}

/// What a control is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlKind {
    /// Leads to its `href`.
    Link,
    #[default]
    Button,
    Tab,
    /// Opens a menu or other popup.
    Menu,
    /// Sends a form. Never clicked.
    Submit,
    /// Fetches a file, from `href` if that is known. Never clicked.
    Download,
    /// Picks a file to send. Never clicked.
    Upload,
    /// A frame from another origin, shown at `href`.
    Frame,
}

/// Ways to find a control again, beside its role, name and context.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
    /// The value of `data-testid` or a similar attribute.
    pub test_id: Option<String>,
    /// A CSS selector. ` >>> ` steps into the shadow root or frame of the element before it.
    pub css: String,
}

/// What using a control does, as far as the crawl knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub target: Option<Target>,
    /// Whether the outcome was copied from similar controls, and not observed for this one.
    pub predicted: bool,
    /// Why the control was not used.
    pub skipped: Option<Skip>,
    /// Writes that it tried and the guard stopped, as `POST /path`.
    pub sends: Vec<String>,
    /// The text of an alert or confirmation that it raised, what covered it, or its error.
    pub note: Option<String>,
    /// Whether it really changed the site when it was recorded. Format 1 has it only while true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wrote: bool,
}

impl Outcome {
    /// How a note begins if the click brought only a script error, or a failed request.
    pub const THREW: &str = "its script threw ";
    pub const FAILED: &str = "its request failed: ";
}

/// Where a control leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A URL, which shows a state once the crawl has been there.
    Address(Address),
    State(StateId),
}

/// Why a control was not used, or an address not visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    /// Its name or URL says that it signs the user out.
    SignOut,
    /// Its name or URL says that it deletes or undoes something.
    Destructive,
    /// Its name or URL says that it changes something, or it carries a CSRF token.
    Write,
    /// It, or a similar link, created a record or only led back to its page.
    Action,
    Submit,
    /// It fetches a file. For an address: it answered with a file, not a page.
    Download,
    Upload,
    Disabled,
    /// Another element covered it.
    Covered,
    /// It was gone when the crawl came back to use it.
    Missing,
    /// The app kept answering its requests with 429.
    RateLimited,
    /// A frame from another origin, whose content was not read as a part of its page.
    Frame,
    /// It leads out of the crawl's scope.
    External,
    /// The crawl's settings leave it out.
    Excluded,
    Robots,
    /// One of a family of sorts, facets, dates or similar controls that was sampled.
    Folded,
    /// A limit on states, visits, depth or time was reached first.
    Budget,
}

impl Skip {
    /// The reason's name, as it is stored and printed.
    pub fn name(self) -> String {
        super::variant_name(self)
    }
}
