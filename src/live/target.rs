//! The ways in which a caller names an element.

use serde::{Deserialize, Serialize};

use crate::browser::Point;

/// Names an element in one of four ways.
#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Target {
    /// The element's number, from look, find or a screenshot's marks
    #[arg(value_name = "REF")]
    #[serde(rename = "ref")]
    pub element: Option<String>,
    /// The control or field with this name, else the element that shows this text
    #[arg(long)]
    pub text: Option<String>,
    /// The first visible element that this CSS selector finds; ' >>> ' enters a frame or shadow root
    #[arg(long, value_name = "CSS")]
    pub selector: Option<String>,
    /// A point of the viewport
    #[arg(long, value_name = "X,Y")]
    pub at: Option<String>,
}

impl Target {
    /// In how many ways it names an element.
    pub(super) fn ways(&self) -> usize {
        [&self.element, &self.text, &self.selector, &self.at].into_iter().flatten().count()
    }

    /// Takes back a positional word that was parsed as the ref although a flag names the element.
    pub(super) fn take_stray(&mut self) -> Option<String> {
        if self.ways() > 1 { self.element.take() } else { None }
    }
}

/// Parses `X,Y`.
pub fn parse_point(typed: &str) -> Option<Point> {
    let (x, y) = typed.split_once(',')?;
    let number = |part: &str| part.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    Some(Point { x: number(x)?, y: number(y)? })
}
