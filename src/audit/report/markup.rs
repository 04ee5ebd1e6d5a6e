//! Building HTML in which text stays text.

use crate::export::markup;

/// Markup. Text becomes markup only through [`text`], which escapes it.
#[derive(Default)]
pub struct Markup(pub(super) String);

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
