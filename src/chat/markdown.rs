//! A model's Markdown as a tree of text and a few elements, which has no link, image or markup.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

/// Elements that are nested deeper give only their text.
const MOST_LEVELS: usize = 16;

/// A list of nodes. A node is a text, or `{"tag": …, "children": […]}`.
pub fn tree(markdown: &str) -> Value {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    children(&mut Parser::new_ext(markdown, options), 0).into()
}

/// The nodes up to the end of the current element.
fn children(events: &mut Parser<'_>, level: usize) -> Vec<Value> {
    let (mut nodes, mut flattened) = (Vec::new(), 0);
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if level == MOST_LEVELS => flattened += 1,
            Event::Start(tag) => nodes.push(element(&tag, children(events, level + 1))),
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(json!(&*text));
            }
            Event::Code(text) => nodes.push(json!({"tag": "code", "children": [&*text]})),
            Event::SoftBreak | Event::HardBreak => nodes.push(json!({"tag": "br", "children": []})),
            Event::Rule => nodes.push(json!({"tag": "hr", "children": []})),
            _ => {}
        }
    }
    nodes
}

fn element(tag: &Tag<'_>, mut children: Vec<Value>) -> Value {
    let name = match tag {
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(Some(start)) => return json!({"tag": "ol", "start": start, "children": children}),
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        // A page may have told the model to put the site's data into a URL.
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            if children != [json!(&**dest_url)] {
                children.push(json!(format!(" ({dest_url})")));
            }
            "span"
        }
        _ => "span",
    };
    json!({"tag": name, "children": children})
}
