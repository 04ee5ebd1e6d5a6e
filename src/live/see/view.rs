//! The views of a page besides its outline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sources::{CodeQuery, SourcesQuery};
use crate::live::Target;

const DEFAULT_BYTES: usize = 16_000;
const LEAST_BYTES: usize = 200;

/// How much of a long result to give.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Portion {
    /// The most bytes to give; 16000 if left out.
    #[arg(long, value_name = "N")]
    pub max_bytes: Option<usize>,
    /// Begin after this many lines, as a result that was cut advises.
    #[arg(long, value_name = "N")]
    pub from: Option<usize>,
}

impl Portion {
    pub fn bytes(self) -> usize {
        self.max_bytes.unwrap_or(DEFAULT_BYTES).max(LEAST_BYTES)
    }
}

/// A view. As JSON it is one flat object, which is how the `page_inspect` tool takes it.
#[derive(Clone, Serialize, Deserialize, clap::Subcommand)]
#[serde(tag = "view", rename_all = "snake_case")]
pub enum View {
    /// Show the page's text, each run with its box in the viewport
    Text {
        /// Only the runs that hold this
        query: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Search the text of every tab
    Search {
        /// What a run of text must hold
        query: String,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Rank the controls that fit a description, with the fields that each sends
    Find {
        /// A few words, such as "save the customer"
        query: String,
    },
    /// Say what appeared, went, moved or scrolled since the last look
    Changes {
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Give the likely causes of the last change to the page, or to one element
    Why {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
    },
    /// List the page's canvases, and map the objects in its stores that have coordinates
    Canvas {
        /// Only the objects whose label holds this
        query: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Read the words in the pixels of the viewport, an element or a rectangle, with Tesseract
    Ocr {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// A rectangle of the viewport
        #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT")]
        rect: Option<String>,
        /// Tesseract's languages, such as eng+deu [default: eng]
        #[arg(long)]
        language: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Show the browser's accessibility tree
    Tree {
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// Show an element's box, attributes and styles, the CSS rules behind them, and what a click would run
    Element {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// Only this CSS property and the rules that set it; repeats
        #[arg(long = "property", value_name = "NAME")]
        #[serde(default)]
        properties: Vec<String>,
    },
    /// List the tab's latest requests, or show one with its headers and bodies
    Network {
        /// Only those whose method, URL or type holds this
        query: Option<String>,
        /// The number of the request to show
        #[arg(long, value_name = "N")]
        request: Option<u64>,
        /// Only those that failed
        #[arg(long)]
        #[serde(default)]
        errors: bool,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// List the tab's latest console messages and uncaught errors
    Console {
        /// Only those that hold this
        query: Option<String>,
        /// Only errors
        #[arg(long)]
        #[serde(default)]
        errors: bool,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// List the page's cookies, web storage and databases, with credentials masked
    Storage {
        /// Only those whose name holds this
        query: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
    /// List, read, search or save the page's scripts and styles, and the files that they were built from
    Sources(SourcesQuery),
    /// Show the lines of your project that define a symbol, or an element's handlers and component
    Code(CodeQuery),
    /// Show how fast the page loaded and answers
    Vitals,
    /// Name the page's frameworks, and show their components, stores and routers
    Framework {
        /// Only the components whose name holds this
        query: Option<String>,
        /// Only the components around this element, the nearest first
        #[arg(long, value_name = "REF")]
        around: Option<u32>,
        /// How many levels of props and state to read [default: 2]
        #[arg(long, value_name = "N")]
        depth: Option<u8>,
        #[command(flatten)]
        #[serde(flatten)]
        portion: Portion,
    },
}

impl View {
    /// Whether a content script cannot give it.
    pub(in crate::live) fn needs_devtools(&self) -> bool {
        matches!(
            self,
            Self::Tree { .. }
                | Self::Why { .. }
                | Self::Canvas { .. }
                | Self::Element { .. }
                | Self::Console { .. }
                | Self::Sources(_)
                | Self::Code(_)
                | Self::Vitals
                | Self::Framework { .. }
        )
    }
}
