//! The browser's own accessibility tree, as indented lines.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Viewer;
use crate::browser::text;
use crate::live::LiveError;
use crate::model::cut_to;
use crate::secrets::Redactor;

/// The properties that are shown, unless they are false.
const PROPERTIES: &[&str] = &[
    "checked", "disabled", "expanded", "focused", "hasPopup", "invalid", "level", "modal",
    "pressed", "readonly", "required", "selected",
];

/// The deepest level of indentation. Deeper nodes are indented no further.
const DEEPEST: usize = 30;

impl Viewer<'_> {
    /// The top document's tree, then that of each frame in its process.
    pub(super) async fn tree(&self) -> Result<Vec<String>, LiveError> {
        let boxes = self.page.boxes(false).await?;
        // The tree does not say which field is which, so one private field hides all values.
        let shows_values = !boxes.iter().any(|control| control.private && control.value.is_some());
        let redactor = &self.secrets.redactor;
        let texts = if redactor.has_secrets() { self.page.texts().await? } else { Vec::new() };
        let shown: Vec<_> = texts.iter().map(|run| run.text.as_str()).collect();
        let mut frames =
            vec![self.page.send("Page.getFrameTree", json!({})).await?["frameTree"].take()];
        let mut lines = Vec::new();
        while let Some(frame) = frames.pop() {
            frames.extend(frame["childFrames"].as_array().into_iter().flatten().rev().cloned());
            let asked = json!({ "frameId": frame["frame"]["id"] });
            match self.page.send("Accessibility.getFullAXTree", asked).await {
                Ok(tree) => {
                    let tree = Tree::new(tree["nodes"].as_array().map_or(&[], Vec::as_slice));
                    let names = tree.masked_names(redactor, &shown);
                    write_tree(&tree, &names, redactor, shows_values, &mut lines);
                }
                Err(_) if !lines.is_empty() => {} // The frame has gone.
                Err(error) => return Err(error.into()),
            }
        }
        Ok(lines)
    }
}

/// The accessibility nodes of one frame.
struct Tree<'a> {
    root: Option<&'a Value>,
    by_id: HashMap<&'a str, &'a Value>,
}

impl<'a> Tree<'a> {
    fn new(nodes: &'a [Value]) -> Self {
        let by_id = nodes.iter().map(|node| (text(&node["nodeId"]), node)).collect();
        Self { root: nodes.first(), by_id }
    }

    fn children(&self, node: &'a Value) -> impl DoubleEndedIterator<Item = &'a Value> {
        let ids = node["childIds"].as_array().into_iter().flatten();
        ids.filter_map(|id| self.by_id.get(text(id)).copied())
    }

    fn parent(&self, node: &Value) -> Option<&'a Value> {
        self.by_id.get(text(&node["parentId"])).copied()
    }

    /// The names that hold a part of a secret, masked, by node id. Markup can split a secret over
    /// several text nodes, and a link or a heading repeats their text in its own name.
    fn masked_names(&self, redactor: &Redactor, shown: &[&str]) -> HashMap<&'a str, String> {
        let mut pending: Vec<_> = self.root.into_iter().collect();
        let mut texts = Vec::new();
        while let Some(node) = pending.pop() {
            if node["role"]["value"] == "StaticText" {
                texts.push(node);
            }
            pending.extend(self.children(node).rev());
        }
        let pieces: Vec<_> = texts.iter().map(|node| name_of(node)).collect();
        let mut names = HashMap::new();
        for (node, masked) in texts.into_iter().zip(redactor.pieces(&pieces, shown)) {
            if masked == name_of(node) {
                continue;
            }
            for holder in std::iter::successors(Some(node), |node| self.parent(node)) {
                let name = names.entry(text(&holder["nodeId"]));
                let name = name.or_insert_with(|| name_of(holder).to_owned());
                if !redactor.finds(name_of(holder)) || std::ptr::eq(holder, node) {
                    *name = name.replacen(name_of(node).trim(), masked.trim(), 1);
                }
            }
        }
        names
    }
}

fn name_of(node: &Value) -> &str {
    text(&node["name"]["value"])
}

fn write_tree(
    tree: &Tree<'_>,
    masked_names: &HashMap<&str, String>,
    redactor: &Redactor,
    shows_values: bool,
    lines: &mut Vec<String>,
) {
    // Masking comes first, because a secret that has been cut may no longer be found.
    let quoted = |text: &str| format!("{:?}", cut_to(&redactor.text(text), 300));
    let mut pending: Vec<_> = tree.root.map(|root| (root, 0, "")).into_iter().collect();
    while let Some((node, depth, above)) = pending.pop() {
        let (role, name) = (text(&node["role"]["value"]), name_of(node).trim());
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
            let masked = masked_names.get(text(&node["nodeId"])).map_or(name, |name| name.trim());
            line.extend((!name.is_empty()).then(|| format!(" {}", quoted(masked))));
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
                value => Some(format!(" ={}", quoted(value))),
            });
            lines.push(line);
        }
        // A field's child nodes only repeat its value.
        if !properties
            .iter()
            .any(|one| one["name"] == "editable" && one["value"]["value"] == "plaintext")
        {
            let (depth, above) = if is_mute { (depth, above) } else { (depth + 1, name) };
            pending.extend(tree.children(node).rev().map(|child| (child, depth, above)));
        }
    }
}
