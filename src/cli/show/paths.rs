//! The ways between two pages.

use super::{Reading, Shown, paragraphs, route};
use crate::model::count;
use crate::query::{PathStatus, Paths};
use crate::tools::catalogue::link_paths::Question;
use crate::tools::{Failure, Status};

/// How many of the pages that fit an ambiguous name are listed.
const CANDIDATES_SHOWN: usize = 8;

pub fn paths(paths: &Paths, question: &Question) -> Shown {
    let (Some(from), Some(to)) = (&paths.from, &paths.to) else {
        let at_start = matches!(paths.status, PathStatus::NotFoundFrom | PathStatus::AmbiguousFrom);
        let name = if at_start { &question.from } else { &question.to };
        return Err(unclear(name, paths.candidates.as_deref().unwrap_or_default()));
    };
    let Some(shortest) = &paths.shortest else {
        let line =
            format!("No path leads from {} to {}. Searched: {}.", from.url, to.url, paths.mode);
        return Ok(Reading::answer(vec![line]).warning_of(&paths.warnings));
    };
    let clicks =
        shortest.steps.iter().map(|hop| format!("Click “{}”, to {}", hop.label, hop.to_url));
    let steps: Vec<_> = [format!("Go to {}", from.url)].into_iter().chain(clicks).collect();
    let heading =
        format!("From “{}” to “{}” ({})", from.title, to.title, count(shortest.clicks, "click"));
    let best = [heading].into_iter().chain(route(&steps)).collect();
    let others = paths.all_paths.as_ref().map(|all| {
        let lines =
            all.iter().map(|path| format!("{:>3}  {}", path.clicks, path.nodes.join(" > ")));
        [format!("{}, by clicks:", count(all.len(), "path"))].into_iter().chain(lines).collect()
    });
    Ok(Reading::answer(paragraphs([best].into_iter().chain(others))).warning_of(&paths.warnings))
}

fn unclear(name: &str, candidates: &[String]) -> Failure {
    if candidates.is_empty() {
        return Failure::new(Status::NotFound, format!("no page fits \"{name}\""))
            .hint("Name a page by a part of its URL or title.");
    }
    let some = candidates[..candidates.len().min(CANDIDATES_SHOWN)].join(", ");
    Failure::new(Status::Ambiguous, format!("{} pages fit \"{name}\"", candidates.len()))
        .hint(format!("Name one by more of its URL, such as: {some}"))
}
