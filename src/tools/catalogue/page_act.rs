//! The `page_act` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::perform::file_to_upload;
use crate::live::{Action, Changed, Request};
use crate::tools::live::{Element, InSession, narrowed};
use crate::tools::{Context, Failure, FileArg};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Open,
    Click,
    Type,
    Press,
    Hover,
    Scroll,
    Drag,
    Select,
    Check,
    Upload,
    Wait,
    Back,
    Forward,
    Reload,
    Tabs,
    Eval,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// What to do.
    action: Verb,
    #[serde(flatten)]
    element: Element,
    /// For open: a URL, or a path on the current site. For wait: a part of the URL to wait for.
    url: Option<String>,
    /// For type: the text. For select: the option.
    value: Option<String>,
    /// For type: the name of a registered secret, in place of value.
    secret: Option<String>,
    /// For type: keep what the field holds.
    append: Option<bool>,
    /// For type: press Enter afterwards.
    submit: Option<bool>,
    /// For press: a key, such as Enter, Escape or Control+a.
    key: Option<String>,
    /// For click: use the right button.
    right: Option<bool>,
    /// For click: click twice.
    double: Option<bool>,
    /// For check: clear the box.
    off: Option<bool>,
    /// For scroll: pixels down, or up if negative. One screen if left out.
    down: Option<i32>,
    /// For scroll: pixels to the right, or to the left if negative.
    across: Option<i32>,
    /// For drag: where to drop, as a ref, "X,Y" or a text.
    to: Option<String>,
    /// For upload: files in a folder that the operator allows.
    #[serde(default, serialize_with = "none_yet")]
    files: Vec<FileArg>,
    /// For wait: until the text, selector or URL is no longer there.
    gone: Option<bool>,
    /// For wait: the limit, at most 90. 10 if left out.
    seconds: Option<f64>,
    /// For open: use a new tab.
    new_tab: Option<bool>,
    /// For tabs: the number of the tab to switch to.
    tab: Option<usize>,
    /// For tabs: close that tab, or the current one.
    close: Option<bool>,
    /// For eval: a JavaScript expression. Only a session that the operator started for it runs one.
    script: Option<String>,
    /// Let this action write to the site. The session and the operator must allow writes too.
    #[serde(default)]
    allow_writes: bool,
    #[serde(flatten)]
    session: InSession,
}

/// Serialises the files as an empty list. `run` fills in their paths once it has admitted them.
fn none_yet<S: serde::Serializer>(_: &[FileArg], to: S) -> Result<S::Ok, S::Error> {
    [""; 0].serialize(to)
}

pub fn run(args: Args, context: &Context) -> Result<Changed, Failure> {
    if args.allow_writes {
        context.permit_writes()?;
    }
    let mut action = narrowed(&args)?;
    if let Action::Upload { files, .. } = &mut action {
        let admitted = args.files.iter().map(|file| file_to_upload(context.access.admit(file)?));
        *files = admitted.collect::<Result<_, _>>()?;
    }
    args.session.call(&Request::Act { action, may_write: args.allow_writes }, context)
}
