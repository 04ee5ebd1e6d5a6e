//! The `page_screenshot` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::live::{Pictured, Request};
use crate::tools::live::{Element, InSession, narrowed};
use crate::tools::{Context, Failure, FileArg};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    element: Element,
    /// The whole page, not only the viewport.
    full: Option<bool>,
    /// Outline each control and number it with its ref.
    marks: Option<bool>,
    /// Only the controls, each after its ref, packed into one small picture.
    packed: Option<bool>,
    /// A PNG file to write, in a folder that the operator allows. Else the result holds the picture.
    #[serde(skip_serializing)]
    out: Option<FileArg>,
    #[serde(flatten)]
    session: InSession,
}

pub fn run(args: Args, context: &Context) -> Result<Pictured, Failure> {
    let out = args.out.as_ref().map(|out| context.access.admit(out)).transpose()?;
    let mut pictured: Pictured =
        args.session.call(&Request::Screenshot(narrowed(&args)?), context)?;
    if let Some(out) = out {
        pictured.save(&out).map_err(|cause| Failure::file("write", &out, &cause))?;
    }
    Ok(pictured)
}
