//! What a profile must not reach, as a sites file states it.

use serde::Deserialize;
use wildmatch::WildMatch;

use super::crawls::{Crawl, Crawls, is_screen};
use super::probe::Probe;
use super::table::{Reach, Row, action_rows, reach_of};
use crate::model::{Profile, Skip, first_few, from_path};

/// How many pages or actions a breach names.
const NAMED: usize = 3;

/// Patterns in which `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Forbidden {
    /// Paths.
    pages: Vec<String>,
    /// The ids or names of actions.
    actions: Vec<String>,
}

impl Forbidden {
    /// A sentence for each rule that a profile breaks, or is not known to keep. Without `probes`, a
    /// page that its crawl was not offered may still open.
    pub fn breaches(
        &self,
        profile: &Profile,
        crawls: &Crawls,
        probes: Option<&[Probe]>,
    ) -> Vec<String> {
        let Some(crawl) = crawls.all.iter().find(|crawl| crawl.profile == *profile) else {
            return Vec::new();
        };
        let mut breaches = Vec::new();
        for rule in &self.pages {
            let pattern = WildMatch::new(rule);
            let pages = crawls.all.iter().flat_map(Crawl::pages).map(|(page, _)| page);
            let pages =
                pages.filter(|page| is_screen(page) && is_at(&pattern, &from_path(&page.url)));
            let reach = pages.map(|page| {
                let reach = reach_of(crawl, std::iter::once(page), probes.unwrap_or_default());
                (if reach == Reach::No { Reach::Unknown } else { reach }, from_path(&page.url))
            });
            // A download or a link that writes is never loaded, so only its being offered counts.
            let controls = crawl.graph.states.values().flat_map(|state| &state.controls);
            let unfollowed = controls.filter(|one| {
                matches!(
                    one.outcome.skipped,
                    Some(Skip::Download | Skip::Destructive | Skip::Write | Skip::Action)
                )
            });
            let paths = unfollowed.filter_map(|one| one.href.as_deref().map(from_path));
            let offered = paths.filter(|path| is_at(&pattern, path)).map(|path| (Reach::Yes, path));
            breaches.extend(breach(profile, rule, "a page", reach.chain(offered).collect()));
        }
        let rows = action_rows(crawls, probes.unwrap_or_default(), true);
        for rule in &self.actions {
            let pattern = WildMatch::new_case_insensitive(rule);
            let fits = |row: &&Row| row.ids.iter().chain([&row.name]).any(|it| pattern.matches(it));
            let reach = |row: &Row| Some((*row.access.get(profile)?, format!("“{}”", row.name)));
            breaches.extend(breach(
                profile,
                rule,
                "an action",
                rows.iter().filter(fits).filter_map(reach).collect(),
            ));
        }
        breaches
    }
}

/// Whether a pattern is for a path, with or without its query and its last slash.
fn is_at(pattern: &WildMatch, path: &str) -> bool {
    let bare = path.split('?').next().unwrap_or_default().trim_end_matches('/');
    [path, bare, &format!("{bare}/")].iter().any(|path| pattern.matches(path))
}

/// The breach of a rule, given how far a profile reaches each thing that the rule names.
fn breach(
    profile: &Profile,
    rule: &str,
    kind: &str,
    mut found: Vec<(Reach, String)>,
) -> Option<String> {
    found.sort();
    found.dedup();
    let Some(&(worst, _)) = found.first() else {
        return Some(format!(
            "{profile} must not reach {rule}, but no profile has seen such {kind}"
        ));
    };
    let names: Vec<_> = found.iter().filter(|it| it.0 == worst).map(|it| &it.1).collect();
    let names = first_few(&names, NAMED);
    Some(match worst {
        Reach::Yes => format!("{profile} must not reach {rule}, and reaches {names}"),
        Reach::Unlinked => {
            format!("{profile} must not reach {rule}, and reaches {names} by its URL, with no link")
        }
        Reach::Unsure | Reach::Unknown => format!(
            "{profile} must not reach {rule}, and it is not known whether it reaches {names}"
        ),
        Reach::Refused | Reach::No => return None,
    })
}
