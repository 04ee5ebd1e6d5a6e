//! The list of a site's actions.

use super::{Reading, Shown, paragraphs};
use crate::model::{count, first_few, variant_name};
use crate::query::{ActionList, ListedAction};

/// The most inputs of an action that are named.
const INPUTS_SHOWN: usize = 8;

pub fn actions(list: &ActionList) -> Shown {
    if list.actions.is_empty() {
        let lines = std::iter::once("No action fits.".to_owned()).chain(list.more.clone());
        return Ok(Reading::no_answer(lines.collect()).warning_of(&list.warnings));
    }
    let areas = list
        .actions
        .chunk_by(|one, other| one.area == other.area)
        .map(|area| std::iter::once(area[0].area.clone()).chain(area.iter().map(line)).collect());
    let mut total = format!("{} of {}", count(list.total, "action"), list.host);
    if list.pages > 1 {
        total += &format!(", page {} of {}", list.page, list.pages);
    }
    let mut end = vec![total + "."];
    end.extend(
        (list.page < list.pages).then(|| format!("--page {} lists the next.", list.page + 1)),
    );
    end.extend(
        list.more.as_ref().map(|_| {
            "Words, --area or --kind narrow the list, which then shows inputs.".to_owned()
        }),
    );
    Ok(Reading::answer(paragraphs(areas.chain([end]))).warning_of(&list.warnings))
}

/// An action as a call: `close_issue(on, comment)`, with `*` after a required input.
fn line(action: &ListedAction) -> String {
    let inputs = action.details.iter().flat_map(|details| &details.inputs);
    let inputs = inputs.map(|input| input.name.clone() + if input.required { "*" } else { "" });
    let arguments: Vec<_> = action.on.iter().map(|_| "on".to_owned()).chain(inputs).collect();
    let arguments = if arguments.is_empty() {
        String::new()
    } else {
        format!("({})", first_few(&arguments, INPUTS_SHOWN))
    };
    format!("  {:<8} {}{arguments}  {}", variant_name(action.kind), action.id, action.name)
}
