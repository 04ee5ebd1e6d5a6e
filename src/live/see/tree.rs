//! The browser's own accessibility tree, as indented lines.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::browser::text;
use crate::live::LiveError;
use crate::live::session::Session;
use crate::model::cut_to;

/// The properties that are shown, unless they are false.
const PROPERTIES: &[&str] = &[
    "checked", "disabled", "expanded", "focused", "hasPopup", "invalid", "level", "modal",
    "pressed", "readonly", "required", "selected",
];

/// Deeper nodes are indented no further.
const DEEPEST: usize = 30;

impl Session {
    /// The top document's tree, then that of each frame in its process.
    pub(super) async fn tree(&self) -> Result<Vec<String>, LiveError> {
        let spots = self.page.spots(false).await?;
        // The tree does not say which field is which, so one private field hides all values.
        let shows_values = !spots.iter().any(|spot| spot.private && spot.value.is_some());
        let mut frames =
            vec![self.page.send("Page.getFrameTree", json!({})).await?["frameTree"].take()];
        let mut lines = Vec::new();
        while let Some(frame) = frames.pop() {
            frames.extend(frame["childFrames"].as_array().into_iter().flatten().rev().cloned());
            let asked = json!({ "frameId": frame["frame"]["id"] });
            match self.page.send("Accessibility.getFullAXTree", asked).await {
                Ok(tree) => write_tree(
                    tree["nodes"].as_array().map_or(&[], Vec::as_slice),
                    shows_values,
                    &mut lines,
                ),
                Err(_) if !lines.is_empty() => {} // The frame has gone.
                Err(error) => return Err(error.into()),
            }
        }
        Ok(lines)
    }
}

fn write_tree(nodes: &[Value], shows_values: bool, lines: &mut Vec<String>) {
    let by_id: HashMap<_, _> = nodes.iter().map(|node| (text(&node["nodeId"]), node)).collect();
    let mut pending = Vec::from_iter(nodes.first().map(|root| (root, 0, "")));
    while let Some((node, depth, above)) = pending.pop() {
        let (role, name) = (text(&node["role"]["value"]), text(&node["name"]["value"]).trim());
        let is_mute = match role {
            "InlineTextBox" | "LineBreak" | "ListMarker" => true,
            "StaticText" => above.contains(name),
            _ => {
                node["ignored"] == true
                    || (name.is_empty() && matches!(role, "generic" | "none" | "LabelText"))
            }
        };
        let properties = node["properties"].as_array().map_or(&[][..], Vec::as_slice);
        if !is_mute {
            let mut line = " ".repeat(depth.min(DEEPEST)) + role;
            line.extend((!name.is_empty()).then(|| format!(" {:?}", cut_to(name, 300))));
            for property in properties.iter().filter(|one| PROPERTIES.contains(&text(&one["name"])))
            {
                let (name, value) =
                    (text(&property["name"]), property["value"]["value"].to_string());
                match value.trim_matches('"') {
                    "false" => {}
                    "true" => line += &format!(" {name}"),
                    value => line += &format!(" {name}={value}"),
                }
            }
            line.extend(match text(&node["value"]["value"]) {
                "" => None,
                value if !shows_values || value.starts_with('•') => Some(" =\"•••\"".to_owned()),
                value => Some(format!(" ={:?}", cut_to(value, 300))),
            });
            lines.push(line);
        }
        // The inside of a field says its value again.
        if !properties
            .iter()
            .any(|one| one["name"] == "editable" && one["value"]["value"] == "plaintext")
        {
            let children = node["childIds"].as_array().into_iter().flatten().rev();
            let (depth, above) = if is_mute { (depth, above) } else { (depth + 1, name) };
            pending.extend(children.filter_map(|id| Some((*by_id.get(text(id))?, depth, above))));
        }
    }
}
