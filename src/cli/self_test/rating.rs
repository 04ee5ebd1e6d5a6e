//! Asking a person to judge an answer, and what their judgement teaches.

use crate::audit::{Answered, Rating, Trial, Verb};
use crate::cli::Ui;
use crate::cli::prompt::{numbered, prompt};
use crate::model::TaughtPhrase;
use crate::model::from_path;
use crate::query::{HowToParams, howto};
use crate::store::Graph;
use crate::tools::Failure;
use crate::tools::catalogue::teach::checked;

/// Sets a trial's rating, and returns the phrase that it teaches, if any.
pub fn rate(trial: &mut Trial, graph: &Graph, ui: &Ui) -> Result<Option<TaughtPhrase>, Failure> {
    let is_right = loop {
        match prompt("Is that right? [y/n, or nothing to skip]", ui)?.to_lowercase().as_str() {
            "" => return Ok(None),
            "y" | "yes" | "pass" => break true,
            "n" | "no" | "fail" => break false,
            _ => {}
        }
    };
    let for_answer = |answer: &Answered| TaughtPhrase {
        action: answer.action_id.clone(),
        control: Some(answer.label.clone()),
        ..TaughtPhrase::default()
    };
    let lesson = if is_right {
        trial.rating = Rating::Pass;
        // Passing a miss teaches nothing, as the pass may be meant for the nearest choice.
        trial.reply.answers.first().map(for_answer)
    } else {
        let note = prompt("What is wrong?", ui)?;
        let numbers = trial.reply.choices.iter().zip(1..);
        ui.lines(numbers.map(|(choice, number)| format!("  {number}. {choice}")))?;
        let question = "The right action's number or id, a part of the right URL, or - if the app cannot do it:";
        let typed = prompt(question, ui)?;
        let meant = match numbered(&typed, &trial.reply.choices) {
            Some(choice) => Some(choice.clone()),
            None if graph.action(&typed)?.is_some() => {
                let by_id = HowToParams { action: Some(typed.clone()), ..HowToParams::default() };
                howto(graph, &by_id)?.results.pop().map(Into::into)
            }
            None => None,
        };
        let no_answer = TaughtPhrase { no_answer: true, ..TaughtPhrase::default() };
        let lesson = meant.as_ref().map(for_answer).or((typed == "-").then_some(no_answer));
        let should_end = meant.map_or(typed, |meant| from_path(&meant.url));
        trial.rating = Rating::Fail { note, should_end };
        lesson
    };
    let lesson = lesson.filter(|_| trial.goal.verb == Verb::Howto);
    Ok(lesson.and_then(|it| checked(TaughtPhrase { phrase: trial.goal.text.clone(), ..it }).ok()))
}
