//! URLs with variables where a record's id goes, such as `/issues/{issue}/edit`.

use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{hash_route, parameters};

/// The characters that would end a segment or a parameter, or that mark a variable.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'+')
    .add(b'/')
    .add(b'=')
    .add(b'?')
    .add(b'\\')
    .add(b'{')
    .add(b'}');

/// The segment between a path and its hash route.
const HASH: &str = "#";

/// The value of each variable, decoded.
pub type Variables = BTreeMap<String, String>;

/// One segment of a path or hash route, or one parameter of a query.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UrlPart {
    /// The name of the parameter. A segment has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    pub value: PartValue,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartValue {
    /// A fixed text, decoded.
    Literal(String),
    Variable(String),
    /// A variable for all remaining segments, such as the path of a file.
    Rest(String),
}

/// A URL in which some parts are variables. With none, it stands for one page.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct UrlTemplate {
    /// The origin, if it is not the site's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The segments, and then the parameters.
    pub parts: Vec<UrlPart>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trailing_slash: bool,
}

impl UrlPart {
    pub fn literal(&self) -> Option<&str> {
        match &self.value {
            PartValue::Literal(text) => Some(text),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&str> {
        match &self.value {
            PartValue::Literal(_) => None,
            PartValue::Variable(name) | PartValue::Rest(name) => Some(name),
        }
    }

    /// Whether it only separates the path from a hash route.
    pub fn is_hash(&self) -> bool {
        self.parameter.is_none() && self.literal() == Some(HASH)
    }
}

impl UrlTemplate {
    /// The template of exactly one URL, on the site that starts at `site`.
    pub fn of(url: &Url, site: &Url) -> Self {
        let route = hash_route(url).filter(|(path, query)| path.len() > 1 || !query.is_empty());
        let (route_path, route_query) = route.unwrap_or_default();
        let segments = |path: &str| -> Vec<String> {
            let raw = path.split('/').filter(|segment| !segment.is_empty());
            raw.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into()).collect()
        };
        let hash = route.map(|_| HASH.to_owned());
        let segments = segments(url.path()).into_iter().chain(hash).chain(segments(route_path));
        let query = if route.is_some() { route_query } else { url.query().unwrap_or_default() };
        let parts = segments
            .map(|segment| (None, segment))
            .chain(parameters(query).map(|(name, value)| (Some(name), value)))
            .map(|(parameter, text)| UrlPart { parameter, value: PartValue::Literal(text) });
        Self {
            origin: (url.origin() != site.origin()).then(|| url.origin().ascii_serialization()),
            parts: parts.collect(),
            trailing_slash: url.path().ends_with('/'),
        }
    }

    /// The names of its variables, in order.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.parts.iter().filter_map(UrlPart::variable)
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &UrlPart> {
        self.parts.iter().filter(|part| part.parameter.is_none())
    }

    pub fn parameters(&self) -> impl DoubleEndedIterator<Item = &UrlPart> {
        self.parts.iter().filter(|part| part.parameter.is_some())
    }

    /// The values that a URL has for the variables, if it fits. It may have more parameters.
    pub fn captures(&self, url: &Url, site: &Url) -> Option<Variables> {
        let given = Self::of(url, site);
        if given.origin != self.origin {
            return None;
        }
        let mut segments = given.segments().filter_map(UrlPart::literal);
        let mut found = Variables::new();
        for part in &self.parts {
            let text = match (&part.parameter, &part.value) {
                (None, PartValue::Rest(_)) => segments.by_ref().collect::<Vec<_>>().join("/"),
                (None, _) => segments.next()?.to_owned(),
                (name, _) => {
                    given.parameters().find(|own| own.parameter == *name)?.literal()?.to_owned()
                }
            };
            match part.variable() {
                Some(name) if !text.is_empty() => drop(found.insert(name.to_owned(), text)),
                None if part.literal() == Some(&text) => {}
                _ => return None,
            }
        }
        segments.next().is_none().then_some(found)
    }

    /// The URL with these values. None if one is missing, or would lead to another page, as `..`
    /// does.
    pub fn fill(&self, values: &Variables, site: &Url) -> Option<Url> {
        let text = self.write(|part| {
            let value = values.get(part.variable()?)?;
            let is_rest = matches!(part.value, PartValue::Rest(_));
            let pieces = if is_rest { value.split('/').collect() } else { vec![value.as_str()] };
            Some(pieces.into_iter().map(encode).collect::<Vec<_>>().join("/"))
        })?;
        let url = site.join(&text).ok()?;
        let read = self.captures(&url, site)?;
        read.iter().all(|(name, value)| values.get(name) == Some(value)).then_some(url)
    }

    /// Spells the template, with the text that `variable` gives for each variable.
    fn write(&self, variable: impl Fn(&UrlPart) -> Option<String>) -> Option<String> {
        let spell = |part: &UrlPart| part.literal().map(encode).or_else(|| variable(part));
        let (mut path, mut route) = (String::new(), None::<String>);
        for part in self.segments() {
            match &mut route {
                None if part.is_hash() => route = Some(String::new()),
                None => path += &format!("/{}", spell(part)?),
                Some(route) => *route += &format!("/{}", spell(part)?),
            }
        }
        if self.trailing_slash || path.is_empty() {
            path.push('/');
        }
        let mut text = self.origin.clone().unwrap_or_default() + &path;
        if let Some(route) = route {
            let route = route.strip_prefix("/!").map(|rest| format!("!{rest}")).unwrap_or(route);
            text += &format!("#{}", if route.is_empty() { "/" } else { &route });
        }
        for (index, part) in self.parameters().enumerate() {
            let name = encode(part.parameter.as_deref()?);
            text += &format!("{}{name}={}", if index == 0 { '?' } else { '&' }, spell(part)?);
        }
        Some(text)
    }
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

impl fmt::Display for UrlTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marked = |part: &UrlPart| {
            let rest = if matches!(part.value, PartValue::Rest(_)) { "*" } else { "" };
            Some(format!("{{{}{rest}}}", part.variable()?))
        };
        f.write_str(&self.write(marked).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(path: &str) -> Url {
        Url::parse("http://a.test/").unwrap().join(path).unwrap()
    }

    /// The template of a URL in which the text `ID` is a variable, and `REST` the remaining segments.
    fn template(path: &str) -> UrlTemplate {
        let mut template = UrlTemplate::of(&url(path), &url("/"));
        for part in &mut template.parts {
            match part.literal() {
                Some("ID") => part.value = PartValue::Variable("id".into()),
                Some("REST") => part.value = PartValue::Rest("id".into()),
                _ => {}
            }
        }
        template
    }

    #[test]
    fn a_value_is_read_from_a_url_and_put_back() {
        for (path, shown, example, value) in [
            ("/book/ID/change/", "/book/{id}/change/", "/book/a%20b%2Fc/change/", "a b/c"),
            ("/w.php?do=edit&id=ID", "/w.php?do=edit&id={id}", "/w.php?do=edit&id=x%26y", "x&y"),
            ("/#/runs/ID?tab=a", "/#/runs/{id}?tab=a", "/#/runs/7?tab=a", "7"),
            ("/app#!/runs/ID", "/app#!/runs/{id}", "/app#!/runs/7", "7"),
            ("/src/REST", "/src/{id*}", "/src/docs/a.md", "docs/a.md"),
        ] {
            let template = template(path);
            assert_eq!(template.to_string(), shown);
            let values = template.captures(&url(example), &url("/")).unwrap();
            assert_eq!(values["id"], value);
            assert_eq!(template.fill(&values, &url("/")), Some(url(example)));
        }
    }

    #[test]
    fn other_pages_do_not_fit_and_a_value_cannot_lead_to_one() {
        let template = template("/issues/ID");
        for other in ["/issues", "/issues/1/edit", "/pulls/1", "http://b.test/issues/1"] {
            assert_eq!(template.captures(&url(other), &url("/")), None, "{other}");
        }
        for value in ["..", ".", ""] {
            let values = Variables::from([("id".to_owned(), value.to_owned())]);
            assert_eq!(template.fill(&values, &url("/")), None, "{value}");
        }
    }
}
