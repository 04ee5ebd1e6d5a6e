//! Building HTML in which text stays text.

use super::markup;

/// Markup. Text becomes markup only through [`text`], which escapes it.
#[derive(Default)]
pub struct Markup(pub String);

pub fn text(text: impl ToString) -> Markup {
    Markup(markup(&text.to_string()))
}

pub fn element(
    name: &'static str,
    attributes: &[(&'static str, &str)],
    children: impl IntoIterator<Item = Markup>,
) -> Markup {
    let attributes = attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", text(value).0));
    let children: String = children.into_iter().map(|child| child.0).collect();
    Markup(format!("<{name}{}>{children}</{name}>\n", String::from_iter(attributes)))
}

/// An element that holds only text.
pub fn leaf(name: &'static str, class: &str, content: impl ToString) -> Markup {
    let class = [("class", class)].into_iter().filter(|_| !class.is_empty());
    element(name, &Vec::from_iter(class), [text(content)])
}

pub fn list(name: &'static str, items: &[impl std::fmt::Display]) -> Markup {
    match items {
        [] => Markup::default(),
        _ => element(name, &[], items.iter().map(|item| leaf("li", "", item))),
    }
}

/// A table of these headings and of rows of cells, each of which is a `td` element.
pub fn table(
    headings: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = Vec<Markup>>,
) -> Markup {
    let head = element("tr", &[], headings.into_iter().map(|heading| leaf("th", "", heading)));
    let rows = rows.into_iter().map(|cells| element("tr", &[], cells));
    let table = element("table", &[], std::iter::once(head).chain(rows));
    element("div", &[("class", "scroll")], [table])
}

/// A report as one file, with no script and nothing to fetch.
pub fn page(title: &str, body: Vec<Markup>) -> String {
    let body = element("body", &[], std::iter::once(leaf("h1", "", title)).chain(body));
    format!(
        include_str!("page.html"),
        title = leaf("title", "", title).0,
        style = include_str!("page.css"),
        body = body.0
    )
}
