//! The `page_inspect` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::live::{Inspected, Portion, Request};
use crate::tools::live::{Element, InSession, narrowed};
use crate::tools::{Context, Failure, FileArg};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum View {
    Find,
    Text,
    Search,
    Changes,
    Why,
    Canvas,
    Ocr,
    Tree,
    Element,
    Network,
    Console,
    Sources,
    Code,
    Storage,
    Vitals,
    Framework,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// What to show.
    view: View,
    /// For find: a description of the control. For search, which reads every tab, and the other lists: a text that items must hold. For code: the name of a symbol.
    query: Option<String>,
    #[serde(flatten)]
    element: Element,
    /// For element: the CSS properties to trace.
    properties: Option<Vec<String>>,
    /// For ocr: a rectangle of the viewport, as "LEFT,TOP,WIDTH,HEIGHT".
    rect: Option<String>,
    /// For ocr: Tesseract's languages, such as "eng+deu". English if left out.
    language: Option<String>,
    /// For network: the number of one request, to see its headers and bodies.
    request: Option<u64>,
    /// For network and console: only failures.
    errors: Option<bool>,
    /// For sources: the file to read, by its id or a part of its URL, perhaps with :LINE or :LINE:COLUMN.
    file: Option<String>,
    /// For sources: only these lines of the file, as in "10-40".
    lines: Option<String>,
    /// For sources: include the answers to the page's API requests.
    answers: Option<bool>,
    /// For sources: a new folder or .zip file to save them in, in a folder that the operator allows.
    #[serde(skip_serializing)]
    save: Option<FileArg>,
    /// For code: the folder with the app's source, which the operator must allow.
    #[serde(skip_serializing)]
    project: Option<FileArg>,
    /// For framework: only the components around the element with this ref, the nearest first.
    around: Option<u32>,
    /// For framework: how many levels of props and state to read. 2 if left out.
    depth: Option<u8>,
    #[serde(flatten)]
    portion: Portion,
    #[serde(flatten)]
    session: InSession,
}

pub fn run(args: Args, context: &Context) -> Result<Inspected, Failure> {
    let mut given: serde_json::Value = narrowed(&args)?;
    for (name, named) in [("save", &args.save), ("project", &args.project)] {
        if let Some(named) = named {
            // A session has another working folder than its caller.
            let path = context.access.admit_visible_folder(named)?;
            let path = std::path::absolute(path).map_err(Failure::usage)?;
            let path = path.to_str().ok_or_else(|| Failure::usage("the path is not UTF-8"))?;
            given[name] = path.into();
        }
    }
    args.session.call(&Request::Inspect(narrowed(&given)?), context)
}
