//! An audit's result as Markdown, for a job summary or a pull request.

use crate::audit::outcome::Outcome;
use crate::model::markdown;
use crate::query::diff_report::markdown_lines;

pub fn summary(outcome: &Outcome) -> String {
    let regressions: Vec<_> =
        outcome.regressions().map(|it| format!("- {}", markdown(&it))).collect();
    let verdict = if regressions.is_empty() { outcome.all_clear() } else { "Regression." };
    let (right, goals) = (outcome.total.right, outcome.total.goals);
    let mut lines = vec!["## pwg audit".to_owned(), String::new()];
    lines.extend([format!("**{verdict}** {right} of {goals} goals are right."), String::new()]);
    lines.extend(regressions);
    for site in &outcome.sites {
        let changes = markdown_lines(&site.changes, &site.not_compared);
        if !changes.is_empty() {
            lines.extend([String::new(), format!("### {}", markdown(&site.name))]);
            lines.extend(changes);
        }
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}
