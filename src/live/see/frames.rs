//! Joining the outlines of frames from other origins to their page's.

use serde_json::Value;

use super::fit::Line;
use crate::page::Tab;

/// An outline with each frame's own, indented, below the line that has the frame. `options` are
/// those with which the outline was read.
pub async fn with_frames(tab: &Tab, mut lines: Vec<Line>, options: &Value) -> Vec<Line> {
    let mut whole = options.clone();
    let is_part = !whole["within"].take().is_null();
    for (frame, mut inner) in tab.call_in_frames::<Vec<Line>>("readOutline", &whole).await {
        // A page's text cannot pass for this, as its brackets are escaped.
        let token = format!(" [{} frame ", frame.element);
        let found = lines.iter().position(|line| format!(" {}", line.0).contains(&token));
        if found.is_none() && is_part {
            continue;
        }
        let depth = found.map_or(0, |at| lines[at].0.len() - lines[at].0.trim_start().len());
        inner.iter_mut().for_each(|line| line.0.insert_str(0, &" ".repeat(depth + 1)));
        let below = found.map_or(lines.len(), |at| at + 1);
        lines.splice(below..below, inner);
    }
    lines
}
