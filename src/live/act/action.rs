//! The things that a caller can do to a page.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::live::Target;

/// An action. As JSON it is one flat object, which is how the `page_act` tool takes it.
#[derive(Clone, Serialize, Deserialize, clap::Subcommand)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Go to a URL, in a new guarded session if none is running
    Open {
        /// A web URL, or a path on the current site
        url: String,
        /// Open it in a new tab
        #[arg(long)]
        #[serde(default)]
        new_tab: bool,
    },
    /// Click an element
    Click {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// Use the right button
        #[arg(long, conflicts_with = "double")]
        #[serde(default)]
        right: bool,
        /// Click twice
        #[arg(long)]
        #[serde(default)]
        double: bool,
    },
    /// Replace what a field holds, key by key
    Type {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// The text to type
        value: Option<String>,
        /// Type the registered secret of this name
        #[arg(long, value_name = "NAME")]
        secret: Option<String>,
        /// Keep what the field holds
        #[arg(long)]
        #[serde(default)]
        append: bool,
        /// Press Enter afterwards
        #[arg(long)]
        #[serde(default)]
        submit: bool,
    },
    /// Press a key, such as Enter, Escape or Control+a
    Press {
        /// The key, after any that are held with it
        key: String,
    },
    /// Move the pointer onto an element
    Hover {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
    },
    /// Scroll down one screen, bring an element into view, or turn the wheel over it
    Scroll {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// How far to scroll down; up if negative
        #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
        down: Option<i32>,
        /// How far to scroll to the right; to the left if negative
        #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
        across: Option<i32>,
    },
    /// Drag an element onto another
    Drag {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// Where to drop it: a ref, a point X,Y, or a text
        #[arg(long, value_name = "WHERE")]
        to: String,
    },
    /// Choose an option of a list or dropdown
    Select {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// The option's text
        value: Option<String>,
    },
    /// Tick a checkbox, radio button or switch
    Check {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// Clear it instead
        #[arg(long)]
        #[serde(default)]
        off: bool,
    },
    /// Give files to a file field, or to the button that asks for them
    Upload {
        #[command(flatten)]
        #[serde(flatten)]
        target: Target,
        /// The files
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Wait for a text, an element or a URL, or else for some seconds
    Wait {
        /// Until the page shows this text
        #[arg(long)]
        text: Option<String>,
        /// Until this CSS selector finds a visible element
        #[arg(long, value_name = "CSS")]
        selector: Option<String>,
        /// Until the URL holds this text
        #[arg(long, value_name = "TEXT")]
        url: Option<String>,
        /// Until that is no longer so
        #[arg(long)]
        #[serde(default)]
        gone: bool,
        /// How long to wait, at most 90 [default: 10, or until the page has settled]
        #[arg(long)]
        seconds: Option<f64>,
    },
    /// Go back in the tab's history
    Back,
    /// Go forward in the tab's history
    Forward,
    /// Load the page again
    Reload,
    /// List the tabs, or switch to or close one
    Tabs {
        /// The number of the tab to switch to
        tab: Option<usize>,
        /// Close that tab, or the current one
        #[arg(long)]
        #[serde(default)]
        close: bool,
    },
    /// Run JavaScript in the page, if the session was started with --allow-eval
    Eval {
        /// An expression; a promise is waited for
        script: String,
    },
}

impl Action {
    /// How it names its element, if it has one.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Click { target, .. }
            | Self::Type { target, .. }
            | Self::Hover { target }
            | Self::Scroll { target, .. }
            | Self::Drag { target, .. }
            | Self::Select { target, .. }
            | Self::Check { target, .. }
            | Self::Upload { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The text that it types, selects or waits for, or the URL that it opens.
    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Open { url, .. } => Some(url),
            Self::Type { value: text, .. }
            | Self::Select { value: text, .. }
            | Self::Wait { text, .. } => text.as_mut(),
            _ => None,
        }
    }

    /// Puts a command line's positional words in the right fields. In `type --text Name Ada`, the parser took
    /// "Ada" for a ref. File paths are made absolute for the session's process.
    pub fn with_words_placed(mut self) -> std::io::Result<Self> {
        match &mut self {
            Self::Type { target, value: value @ None, .. }
            | Self::Select { target, value: value @ None } => {
                *value = target.take_stray();
            }
            Self::Upload { target, files } => {
                let all = target.take_stray().map(PathBuf::from).into_iter().chain(files.drain(..));
                *files = all.map(std::path::absolute).collect::<Result<_, _>>()?;
            }
            _ => {}
        }
        Ok(self)
    }
}
