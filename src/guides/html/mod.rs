//! The static site, rendered from the Markdown files so that it has their writer's text too.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::export::html::{self, element, leaf};

pub const STYLE: &str = include_str!("style.css");
pub const SCRIPT: &str = include_str!("search.js");

pub fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(markdown, options).map(|mut event| {
        if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
            && !dest_url.contains(':')
        {
            let (file, anchor) = dest_url.split_at(dest_url.find('#').unwrap_or(dest_url.len()));
            if let Some(name) = file.strip_suffix(".md") {
                *dest_url = format!("{name}.html{anchor}").into();
            }
        }
        event
    })
}

/// The words of some Markdown, less its pictures' captions and its front matter.
pub fn plain_text(markdown: &str) -> String {
    let (mut text, mut is_hidden) = (String::new(), false);
    for event in events(markdown) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::MetadataBlock(_)) => is_hidden = true,
            Event::End(TagEnd::Image | TagEnd::MetadataBlock(_)) => is_hidden = false,
            Event::Text(part) | Event::Code(part) if !is_hidden => text += &part,
            Event::Start(Tag::Paragraph | Tag::Item | Tag::Heading { .. } | Tag::TableCell)
            | Event::SoftBreak => text.push(' '),
            _ => {}
        }
    }
    text.replace('\u{200b}', "").trim().to_owned()
}

/// A page of the help centre called `centre`.
pub fn page(centre: &str, title: &str, markdown: &str) -> String {
    let mut body = String::new();
    pulldown_cmark::html::push_html(&mut body, events(markdown));
    format!(
        include_str!("page.html"),
        title = leaf("title", "", title).0,
        home = element("a", &[("href", "index.html")], [html::text(centre)]).0,
        body = body
    )
}

/// The script that gives `search.js` the articles, each as its slug, its title and its text.
pub fn search_data(articles: &[[String; 3]]) -> String {
    format!("window.articles = {};\n", serde_json::json!(articles))
}
