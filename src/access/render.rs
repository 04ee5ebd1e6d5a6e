//! The access table as rows of text, as CSV and as HTML.

use std::io::{self, Write};

use super::judging::ProbeResult;
use super::probe::Probe;
use super::table::{AccessTable, Row, RowKind};
use crate::export::html::{self, element, leaf};
use crate::model::{first_few, from_path, is_formula, variant_name};

/// How many of the records that a profile opens with no link are named.
const NAMED_RECORDS: usize = 5;

impl AccessTable {
    pub const LEGEND: &str = "yes: offered. no: not offered. refused: tried, and turned away. unlinked: opens by its \
        URL, with no link. unknown: the crawl stopped early. unsure: it failed, or showed only a part.";

    pub fn headings(&self) -> Vec<String> {
        let profiles = self.profiles.iter().map(ToString::to_string);
        ["Page", "Action"].map(str::to_owned).into_iter().chain(profiles).collect()
    }

    /// The cells under [`Self::headings`].
    pub fn cells(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(|Row { page, kind, name, access, .. }| {
            let action = if *kind == RowKind::Action { name.clone() } else { String::new() };
            let reach = self.profiles.iter().map(|profile| variant_name(access.get(profile)));
            [page.clone(), action].into_iter().chain(reach).collect()
        })
    }

    /// A sentence for each probe that opened a page with no link to it, or that could not tell.
    pub fn findings(&self) -> Vec<String> {
        let sentence = |probe @ Probe { profile, url, reason, .. }: &Probe| match probe.result {
            _ if probe.is_unlinked() => {
                Some(format!("{profile} opens {}, although nothing links to it", from_path(url)))
            }
            ProbeResult::Unsure => Some(format!("{profile} may open {}: {reason}", from_path(url))),
            _ => None,
        };
        let probes = || self.probes.iter().flatten();
        let mut findings: Vec<_> = probes().filter_map(sentence).collect();
        for profile in &self.profiles {
            let opened =
                probes().filter(|it| it.profile == *profile && it.result == ProbeResult::Opens);
            let records = opened.filter(|it| it.has_similar && !it.linked && it.page.contains('*'));
            let paths: Vec<_> = records.map(|probe| from_path(&probe.url)).collect();
            if !paths.is_empty() {
                let paths = first_few(&paths, NAMED_RECORDS);
                findings.push(format!("{profile} opens other records of its own kinds of page, to which its crawl saw no link: {paths}"));
            }
        }
        findings
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        for row in std::iter::once(self.headings()).chain(self.cells()) {
            let inert = |cell: String| if is_formula(&cell) { format!("'{cell}") } else { cell };
            csv.write_record(row.into_iter().map(inert))?;
        }
        csv.flush()
    }

    pub fn to_html(&self) -> String {
        let row = |cells: Vec<String>| {
            let cell =
                |(at, text): (usize, &String)| leaf("td", if at < 2 { "" } else { text }, text);
            cells.iter().enumerate().map(cell).collect()
        };
        let body = vec![
            html::list("ul", &[self.findings(), self.warnings.clone()].concat()),
            leaf("p", "aside", Self::LEGEND),
            element(
                "div",
                &[("class", "access")],
                [html::table(self.headings(), self.cells().map(row))],
            ),
        ];
        html::page(&format!("Access to {}", self.host), body)
    }
}
