//! What the planner asks of a worker, and what it gets back.
//!
//! Journals store these types, so their serialized names must not change.

use serde::{Deserialize, Serialize};
use url::Url;

use super::action_signs::RowOrder;
use crate::browser::Blocked;
use crate::extract::ExtractedState;
use crate::model::{Address, Control, Skip};

/// The error of a page that asked for a login even after the session was checked or renewed.
pub(super) const NEEDS_LOGIN: &str = "it asks for another login";

/// What the planner starts from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Seeds {
    /// Where the start URL led.
    pub home: Url,
    /// The pages that sitemaps list.
    #[serde(rename = "seeds")]
    pub listed: Vec<Url>,
    /// A hash of the settings that decide the graph.
    pub settings: u64,
    /// The revision of the planner's rules. A resumed crawl keeps the one that it began with, or it
    /// would ask for other jobs than its journal holds.
    #[serde(default)]
    pub revision: u32,
    /// Whether the crawl began with a short time budget, and so spends it on breadth.
    #[serde(default)]
    pub breadth_first: bool,
}

impl Seeds {
    /// Revision 1 looks into menus again on other pages, folds repeated views, makes a page with many
    /// views wait, and follows a link whose address a disabled one has too. From revision 2 on, states
    /// have their script errors and failed requests.
    pub const REVISION: u32 = 2;
}

/// A piece of work. It starts from a fresh page, so any worker can do it at any time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) enum Job {
    Visit(Visit),
    Probe {
        #[serde(rename = "way")]
        click_path: ClickPath,
        controls: Vec<Attempt>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Visit {
    pub url: String,
    pub referrer: Option<String>,
    #[serde(rename = "doubt")]
    pub suspect: Option<SuspectParam>,
    /// Not serialized, so that a job keeps the hash that the journals of earlier releases hold.
    #[serde(skip)]
    pub link: Link,
}

/// What is known of the link that a visit follows, to tell whether it was an action.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Link {
    /// The addresses of the page that it is on. Empty for the start URL and a sitemap's pages.
    pub from: Vec<Address>,
    pub says_create: bool,
    /// Whether it leads to another page of a list.
    pub is_paging: bool,
    /// The list of the page that it is on.
    pub list: Option<RowOrder>,
}

/// A parameter of a URL that may change nothing. The worker also loads the URL without it, and compares.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct SuspectParam {
    pub name: String,
    pub value: String,
    pub without: String,
    /// Whether it looks random, so that a page may echo it and still be the same.
    pub random: bool,
}

/// How to bring a state back: load a URL, then use these controls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct ClickPath {
    pub url: String,
    pub steps: Vec<Control>,
}

/// A control to try.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Attempt {
    pub control: Control,
    /// Whether to hover over it before clicking it.
    pub may_hover: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Finding {
    Page {
        #[serde(rename = "screen")]
        extracted: Box<ExtractedState>,
        /// Whether the page was the same without the suspect parameter.
        needless: bool,
    },
    /// The URL gave no page of the site, for this reason.
    Left(Skip),
    /// A result for each control in order, or for the first few if one hung the page.
    Tried(Vec<Tried>),
}

/// What using a control did.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tried {
    pub effect: Effect,
    pub hover: bool,
    /// How many times it was used, if that loaded more rows.
    #[serde(default)]
    pub times: Option<u16>,
    /// Whether still more rows were loading when the limit was reached.
    #[serde(default)]
    pub has_more_rows: bool,
    /// What appeared when it was pointed at, if it has no name of its own.
    pub tooltip: Option<String>,
    pub sends: Vec<String>,
    /// The blocked requests that an empty dialog or tab was waiting for.
    #[serde(default)]
    pub missed: Vec<Blocked>,
    pub note: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) enum Effect {
    #[default]
    Nothing,
    /// The control acts as this link would.
    Link(Box<Control>),
    Upload,
    Reveals(Box<ExtractedState>),
    /// The control could not be used.
    Failed(Skip),
}

impl Job {
    /// The URL that the job loads.
    pub fn url(&self) -> &str {
        match self {
            Self::Visit(visit) => &visit.url,
            Self::Probe { click_path, .. } => &click_path.url,
        }
    }
}

impl Finding {
    /// Whether the job failed because the site asked for a login.
    pub fn needs_login(&self) -> bool {
        match self {
            Self::Page { extracted, .. } => extracted.state.error.as_deref() == Some(NEEDS_LOGIN),
            Self::Tried(all) => all.iter().any(|tried| tried.note.as_deref() == Some(NEEDS_LOGIN)),
            _ => false,
        }
    }

    /// The states in it.
    pub fn states_mut(&mut self) -> Vec<&mut ExtractedState> {
        match self {
            Self::Page { extracted, .. } => vec![extracted],
            Self::Left(_) => Vec::new(),
            Self::Tried(all) => {
                let revealed = all.iter_mut().filter_map(|tried| match &mut tried.effect {
                    Effect::Reveals(extracted) => Some(&mut **extracted),
                    _ => None,
                });
                revealed.collect()
            }
        }
    }
}
