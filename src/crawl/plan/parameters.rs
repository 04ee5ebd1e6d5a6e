//! Learning which query parameters change nothing, like those that stick or differ on every load.
//!
//! A parameter is suspect when it first appears on a link, and the page is loaded without it too. A
//! state takes the plainer URL whenever that shows the same, so its id is the same on every crawl.

use std::collections::HashMap;

use url::Url;

use crate::crawl::job::SuspectParam;
use crate::crawl::url_parts::looks_random;
use crate::model::{drop_parameters, parameters};

/// How many pages must have been the same without a value before it is dropped untested.
const PAGES: u32 = 2;

/// How many different values must have been needless before any is. Words and small numbers never
/// count, since `?tab=info` and `?page=1` are needless only because they are the defaults.
const VALUES: usize = 3;

#[derive(Default)]
struct Evidence {
    mattered: bool,
    /// For each value, on how many pages it was needless.
    needless: HashMap<String, u32>,
}

#[derive(Default)]
pub(super) struct Parameters(HashMap<String, Evidence>);

impl Parameters {
    fn is_noise(&self, name: &str, value: &str) -> bool {
        self.0.get(name).is_some_and(|evidence| {
            let telling = evidence.needless.keys().filter(|value| {
                !value.chars().all(char::is_alphabetic) && !matches!(value.as_str(), "0" | "1")
            });
            let random =
                looks_random(value) && evidence.needless.keys().any(|value| looks_random(value));
            !evidence.mattered
                && (random
                    || telling.count() >= VALUES
                    || evidence.needless.get(value).is_some_and(|pages| *pages >= PAGES))
        })
    }

    /// A URL without the parameters that are known to change nothing.
    pub fn clean(&self, url: &Url) -> Url {
        let mut url = url.clone();
        drop_parameters(&mut url, |name, value| self.is_noise(name, value));
        url
    }

    /// A parameter of a clean URL that may be needless and is worth a test. If the link keeps its
    /// page's path, only a parameter that looks random is suspected.
    pub fn suspect(&self, url: &Url, same_path: bool) -> Option<SuspectParam> {
        let untested = parameters(url.query().unwrap_or_default()).filter(|(name, value)| {
            !value.is_empty() && !self.0.get(name).is_some_and(|evidence| evidence.mattered)
        });
        let mut parameters: Vec<_> = untested.collect();
        let random = parameters.iter().any(|(_, value)| looks_random(value));
        parameters.retain(|(_, value)| if random { looks_random(value) } else { !same_path });
        // One at a time, the last first, as that is where a sticky parameter is appended.
        let (name, value) = parameters.pop()?;
        let mut without = url.clone();
        drop_parameters(&mut without, |other, _| other == name);
        Some(SuspectParam { name, value, without: without.into(), random })
    }

    pub fn learn(&mut self, suspect: &SuspectParam, needless: bool) {
        let evidence = self.0.entry(suspect.name.clone()).or_default();
        evidence.mattered |= !needless;
        *evidence.needless.entry(suspect.value.clone()).or_default() += 1;
    }
}
