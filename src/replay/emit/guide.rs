//! A how-to guide in Markdown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use crate::lexicon::is_way_out;
use crate::model::markdown;
use crate::query::with_row;
use crate::replay::Plan;
use crate::replay::fields::quoted;

/// How many of a field's choices are named.
const CHOICES: usize = 8;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The guide for a plan. `pictures` are the captions and paths of a walk's screenshots, which stand for
/// the steps if there are any.
pub fn markdown_guide(plan: &Plan, pictures: &[(String, String)]) -> String {
    let picture = |(caption, path): &(String, String)| {
        format!("![{}]({})", markdown(caption), utf8_percent_encode(path, IN_PATH))
    };
    let by_id = plan.answer.action.as_ref().filter(|_| plan.answer.is_by_id);
    let title = by_id.map_or(&plan.goal, |action| &action.name);
    let mut lines = vec![format!("# How to: {}", markdown(title)), String::new()];
    // A parsed URL holds no space and no angle bracket.
    let (start, _) = plan.shown_route();
    let url = Url::parse(&start).ok().filter(|url| url.scheme().starts_with("http"));
    let start = url.map_or_else(|| markdown(&start), |url| format!("<{url}>"));
    let mut steps = vec![format!("Go to {start}")];
    match pictures.split_last() {
        Some((_, clicks)) => steps.extend(
            clicks
                .iter()
                .map(|scene| format!("{}\n\n    {}\n", markdown(&scene.0), picture(scene))),
        ),
        None => steps.extend(plan.answer.steps.iter().skip(1).map(|step| markdown(step))),
    }
    if let Some(form) = &plan.answer.form {
        let choice =
            plan.record.as_ref().filter(|it| it.set.kind.in_row && it.route.row_click.is_none());
        let row = choice.and_then(|choice| choice.record.as_ref()?.name());
        let mut step = markdown(&with_row("Fill in the form".to_owned(), row))
            + ".\n\n    | Field | Type | Required | Choices |\n    | --- | --- | --- | --- |\n";
        for field in &form.fields {
            let options = field.options.as_deref().unwrap_or_default();
            let mut choices: Vec<_> = options
                .iter()
                .take(CHOICES)
                .chain(&field.accept)
                .map(|text| markdown(text))
                .collect();
            choices.extend((options.len() > CHOICES).then(|| "…".to_owned()));
            let required = if field.required { "yes" } else { "" };
            step += &format!(
                "    | {} | {} | {required} | {} |\n",
                markdown(&field.label),
                markdown(&field.kind),
                choices.join(", ")
            );
        }
        steps.extend((!form.fields.is_empty()).then_some(step));
        let mut buttons = form.submit_buttons.iter().filter(|name| !is_way_out(name)).peekable();
        let button = match plan.answer.confirmation() {
            Some(_) => {
                plan.confirming_button().map(|name| Some(name.to_owned())).ok_or_else(String::new)
            }
            None => plan.stored_button(),
        };
        steps.extend(match button {
            Ok(button) => button.map(|name| format!("Click “{}”", markdown(&name))),
            Err(_) if buttons.peek().is_none() => None,
            Err(_) => Some(format!(
                "Click the one that you need of {}",
                quoted(buttons.map(|name| markdown(name)))
            )),
        });
    }
    lines.extend(
        (1..).zip(steps).map(|(number, step)| format!("{:<4}{step}", format!("{number}."))),
    );
    lines.extend(pictures.last().map(|scene| format!("\n{}", picture(scene))));
    lines.join("\n").trim_end().to_owned() + "\n"
}
