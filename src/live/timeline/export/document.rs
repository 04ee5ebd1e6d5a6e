//! An exported document, and what it lacks.

use crate::live::timeline::Step;

/// The result of an export.
#[derive(Default)]
pub struct Exported {
    pub text: String,
    /// The steps that it lacks, each with the reason.
    pub omitted: Vec<String>,
    /// Those of them without which the rest may do something else.
    pub(super) unsupported: Vec<String>,
    pub cut: Vec<String>,
    pub notes: Vec<String>,
}

impl Exported {
    /// Notes that a step is left out, and gives the sentence that says so.
    pub(super) fn omit(&mut self, step: &Step, why: &str, matters: bool) -> String {
        let (number, title) = (step.number, step.title());
        let sentence = format!("Step {number} ({title}) is left out: {why}.");
        self.omitted.push(sentence.clone());
        self.unsupported.extend(matters.then(|| format!("step {number} ({title}), as {why}")));
        sentence
    }
}
