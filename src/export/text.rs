//! Text from a page, made fit for formats that cannot hold every character.

use crate::model::{cut_to, printable};

/// Text for an XML or HTML element or quoted attribute.
pub fn markup(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One short line for a drawing.
pub fn caption(text: &str) -> String {
    const LONGEST: usize = 40;
    cut_to(&printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")), LONGEST)
}
