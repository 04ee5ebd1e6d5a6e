//! The requests that a user lets through.

use std::str::FromStr;

use url::Url;
use wildmatch::WildMatchPattern;

/// A method and a path of the site or a whole URL, where `*` stands for any text: `POST /api/*`.
#[derive(Clone, Debug)]
pub struct RequestPattern {
    method: String,
    /// A question mark starts a query here, so nothing stands for one character.
    place: WildMatchPattern<'*', '\0'>,
}

impl RequestPattern {
    /// `place` is the URL's path if it is on the site, else its origin and path.
    pub(super) fn matches(&self, method: &str, place: &str, url: &Url) -> bool {
        let with_query = format!("{place}?{}", url.query().unwrap_or_default());
        (self.method == "*" || self.method == method)
            && [place, &with_query, url.as_str()].iter().any(|text| self.place.matches(text))
    }
}

impl FromStr for RequestPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_method = |word: &str| word == "*" || word.chars().all(|c| c.is_ascii_alphabetic());
        let is_place = |word: &str| word.starts_with('/') || word.starts_with("http");
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [method, place] if is_method(method) && is_place(place) => Ok(Self {
                method: method.to_ascii_uppercase(),
                place: WildMatchPattern::new(place),
            }),
            _ => Err("give a method and a path or URL, such as 'POST /api/search/*'".to_owned()),
        }
    }
}
