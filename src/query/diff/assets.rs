//! Which scripts and style sheets differ between two crawls. They never count as a change of the site.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::Serialize;

use crate::lexicon::pattern;
use crate::model::{AssetHashes, CrawlReport, MOST_ASSETS};

/// A part of a path that may name one build: a bundler's hash before the ending, a long word, or a version.
static BUILD_PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[.-][A-Za-z0-9_-]{8}\.(m?js|css)$|[A-Za-z0-9]{8,}|[0-9]+(\.[0-9]+)+")
});

/// A script or a style sheet that differs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct AssetChange {
    /// How it differs.
    pub change: AssetHow,
    /// Its path on the site, or its URL elsewhere.
    pub url: String,
    /// Its earlier name, if a new build renamed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

/// How a script or a style sheet differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AssetHow {
    /// Its content differs.
    Changed,
    /// Only the later crawl loaded it.
    Added,
    /// Only the earlier crawl loaded it.
    Removed,
    /// A crawl could not read it, or may have missed it.
    NotCompared,
}

impl fmt::Display for AssetChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.change {
            AssetHow::Changed => "changed",
            AssetHow::Added => "added",
            AssetHow::Removed => "removed",
            AssetHow::NotCompared => "not compared",
        };
        write!(f, "{how}: {}", self.url)?;
        self.was.iter().try_for_each(|was| write!(f, " (was {was})"))
    }
}

/// A URL without its query and the parts that change with each build.
fn without_build(url: &str) -> String {
    let blank = |found: &Captures<'_>| {
        let has_digit = found[0].contains(|c: char| c.is_ascii_digit());
        if !has_digit && found[0].matches(|c: char| c.is_ascii_uppercase()).count() < 2 {
            return found[0].to_owned();
        }
        found.get(1).map_or("*".to_owned(), |ending| format!("*.{}", ending.as_str()))
    };
    BUILD_PART.replace_all(url.split('?').next().unwrap_or(url), blank).into_owned()
}

/// Whether a crawl would have recorded a file if the site loaded it.
fn would_record(report: &CrawlReport, recorded: &AssetHashes, url: &str) -> bool {
    // A refresh does not learn what the controls that it skips would load from elsewhere.
    let may_be_skipped = report.reused.is_some_and(|reused| reused > 0) && !url.starts_with('/');
    report.complete && recorded.len() < MOST_ASSETS && !may_be_skipped
}

/// Compares the assets of two crawls, the earlier first.
pub fn compare_assets(sides: [&AssetHashes; 2], reports: [&CrawlReport; 2]) -> Vec<AssetChange> {
    let [old, new] = sides;
    let mut changes = Vec::new();
    let mut push = |change, url: &String, was: Option<&String>| {
        changes.push(AssetChange { change, url: url.clone(), was: was.cloned() });
    };
    let how = |before: &String, after: &String| match (&old[before], &new[after]) {
        (Some(before), Some(after)) => (before != after).then_some(AssetHow::Changed),
        _ => Some(AssetHow::NotCompared),
    };
    for url in new.keys().filter(|url| old.contains_key(*url)) {
        how(url, url).into_iter().for_each(|change| push(change, url, None));
    }

    // The files that only one side has, by their names without the build. One that was only renamed is left out.
    let mut groups = BTreeMap::<_, [Vec<&String>; 2]>::new();
    for (side, other) in [(0, new), (1, old)] {
        let others: BTreeSet<_> =
            other.iter().map(|(url, hash)| (without_build(url), hash)).collect();
        for (url, hash) in sides[side].iter().filter(|(url, _)| !other.contains_key(*url)) {
            let name = without_build(url);
            if hash.is_none() || !others.contains(&(name.clone(), hash)) {
                groups.entry(name).or_default()[side].push(url);
            }
        }
    }
    for [gone, come] in groups.into_values() {
        if let ([before], [after]) = (&gone[..], &come[..]) {
            how(before, after).into_iter().for_each(|change| push(change, after, Some(before)));
            continue;
        }
        for (urls, change, other) in [(gone, AssetHow::Removed, 1), (come, AssetHow::Added, 0)] {
            for url in urls {
                let is_known = would_record(reports[other], sides[other], url);
                push(if is_known { change } else { AssetHow::NotCompared }, url, None);
            }
        }
    }
    changes.sort();
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(old: &[(&str, &str)], new: &[(&str, &str)], complete: [bool; 2]) -> Vec<String> {
        let [old, new]: [AssetHashes; 2] = [old, new].map(|side| {
            let hash = |hash: &str| (!hash.is_empty()).then(|| hash.to_owned());
            side.iter().map(|(url, own)| ((*url).to_owned(), hash(own))).collect()
        });
        let reports = complete.map(|complete| CrawlReport { complete, ..CrawlReport::default() });
        compare_assets([&old, &new], reports.each_ref()).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn files_are_paired_across_builds() {
        let old = [("/app-Bx_3a-fQ.js", "1"), ("/a.css?v=1", "2"), ("/page-settings.js", "3")];
        let new = [("/app-DkwpZenq.js", "4"), ("/a.css?v=2", "2"), ("/page-overview.js", "5")];
        let expected = [
            "changed: /app-DkwpZenq.js (was /app-Bx_3a-fQ.js)",
            "added: /page-overview.js",
            "removed: /page-settings.js",
        ];
        assert_eq!(compared(&old, &new, [true; 2]), expected);
    }

    #[test]
    fn what_a_crawl_did_not_read_or_reach_is_not_compared() {
        let changes = compared(&[("/a.js", "1"), ("/b.js", "2")], &[("/a.js", "")], [true, false]);
        assert_eq!(changes, ["not compared: /a.js", "not compared: /b.js"]);
    }
}
