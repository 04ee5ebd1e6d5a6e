//! An article as plain data, for a page that makes its own elements and takes no markup.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Tag};
use serde::Serialize;

use super::html::events;

/// Each piece but a text opens an element, which the matching [`Piece::End`] closes.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// The name of an HTML element.
    Element(&'static str),
    Link(String),
    /// A data URL. The text inside describes the picture.
    Picture(String),
    Text(String),
    End,
}

/// The pieces of some Markdown, less any HTML in it. `picture` gives the PNG file at a path.
pub fn pieces_of(markdown: &str, picture: impl Fn(&str) -> Option<Vec<u8>>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for event in events(markdown) {
        pieces.push(match event {
            Event::Start(Tag::Link { dest_url, .. }) => Piece::Link(dest_url.to_string()),
            Event::Start(Tag::Image { dest_url, .. }) => {
                match picture(&percent_decode_str(&dest_url).decode_utf8_lossy()) {
                    Some(png) => {
                        Piece::Picture(format!("data:image/png;base64,{}", STANDARD.encode(png)))
                    }
                    None => Piece::Element("em"),
                }
            }
            Event::Start(tag) => Piece::Element(element_of(&tag)),
            Event::End(_) => Piece::End,
            Event::Text(text) | Event::Code(text) => Piece::Text(text.to_string()),
            Event::SoftBreak | Event::HardBreak => Piece::Text(" ".to_owned()),
            _ => continue,
        });
    }
    pieces
}

fn element_of(tag: &Tag<'_>) -> &'static str {
    match tag {
        Tag::Paragraph => "p",
        Tag::Heading { level: HeadingLevel::H1, .. } => "h2",
        Tag::Heading { .. } => "h3",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Strong => "strong",
        Tag::Emphasis => "em",
        Tag::CodeBlock(_) => "pre",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        // A template's content is not shown.
        Tag::MetadataBlock(_) => "template",
        _ => "div",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_and_pictures_from_elsewhere_are_left_out() {
        let text = |text: &str| Piece::Text(text.to_owned());
        let (p, em) = (Piece::Element("p"), Piece::Element("em"));
        assert_eq!(
            pieces_of("a<img src=x>![b](../c.png)", |_| None),
            [p, text("a"), em, text("b"), Piece::End, Piece::End]
        );
    }
}
