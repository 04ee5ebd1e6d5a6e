//! A question, and the answer that it should get.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lexicon::{TextPattern, fold};
use crate::model::{Item, State, from_path, spellings, url_contains};

/// One question to a site.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditGoal {
    #[serde(default)]
    pub verb: Verb,
    #[serde(alias = "goal")]
    pub text: String,
    /// The group under which this goal is counted in the totals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrasing: Option<String>,
    /// The URL where its route begins, if not the crawl's start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    #[serde(default)]
    pub expect: Expect,
}

impl AuditGoal {
    pub fn phrasing(&self) -> &str {
        self.phrasing.as_deref().unwrap_or(match self.expect.status {
            Status::Ok => "literal",
            Status::NoMatch => "trap",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    #[default]
    Howto,
    FindContent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Ok,
    NoMatch,
}

/// The expected answer. An unknown key is refused, as a misspelt one would let any answer pass.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<Pattern<false>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_contains: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Pattern<true>>,
    /// Text that a view of `find_content` must show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_fields: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clicks: Option<usize>,
    /// pinchtab-webgraph's roadmap number, which is not scored.
    #[serde(rename = "phase", skip_serializing)]
    pub _phase: serde::de::IgnoredAny,
}

impl Expect {
    /// Whether a last click from the page at `from` that ends at `to` is at the right URL.
    pub fn fits_url(&self, from: &str, to: &str) -> bool {
        self.url
            .as_ref()
            .is_none_or(|url| spellings(&from_path(to)).iter().any(|to| url.0.is_match(to)))
            && self
                .url_contains
                .as_ref()
                .is_none_or(|part| url_contains(from, part) || url_contains(to, part))
    }

    /// Whether a state shows the expected text, whatever its case and spacing.
    pub fn fits_text(&self, state: &State) -> bool {
        let plain = |text: &str| fold(text).replace(char::is_whitespace, "");
        self.text.as_ref().is_none_or(|wanted| {
            let rows = state.collections.iter().flat_map(|list| &list.items).map(Item::line);
            let blocks = state.headings.iter().chain(&state.text).cloned();
            let wanted = plain(wanted);
            blocks.chain(rows).any(|shown| plain(&shown).contains(&wanted))
        })
    }

    /// Whether it tells where the answer is, so that the graph can be searched for it.
    pub fn names_a_place(&self) -> bool {
        let tells = self.url.is_some() || self.url_contains.is_some();
        self.status == Status::Ok && (tells || self.label.is_some() || self.text.is_some())
    }

    pub fn fits_label(&self, label: &str) -> bool {
        self.label.as_ref().is_none_or(|pattern| pattern.0.is_match(label))
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.status == Status::NoMatch).then(|| "no match".to_owned()),
            self.label.as_ref().map(|label| format!("label {}", label.0.as_str())),
            self.url.as_ref().map(|url| format!("URL {}", url.0.as_str())),
            self.url_contains.as_ref().map(|part| format!("URL with {part}")),
            self.text.as_ref().map(|text| format!("text {text}")),
            (!self.fields.is_empty()).then(|| format!("fields {}", self.fields.join(", "))),
            self.min_fields.map(|least| format!("fields: {least} or more")),
            self.clicks.map(|most| format!("clicks: {most}")),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>().join("; ").as_str() {
            "" => f.write_str("any answer"),
            text => f.write_str(text),
        }
    }
}

/// A regular expression that is searched for.
#[derive(Clone, Debug)]
pub struct Pattern<const ANY_CASE: bool>(TextPattern);

impl<const ANY_CASE: bool> Pattern<ANY_CASE> {
    pub fn new(text: &str) -> Result<Self, String> {
        TextPattern::new(text, ANY_CASE).map(Self)
    }
}

impl<const ANY_CASE: bool> Serialize for Pattern<ANY_CASE> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.0.as_str())
    }
}

impl<'de, const ANY_CASE: bool> Deserialize<'de> for Pattern<ANY_CASE> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        Self::new(&text).map_err(|cause| serde::de::Error::custom(format!("\"{text}\" is {cause}")))
    }
}
