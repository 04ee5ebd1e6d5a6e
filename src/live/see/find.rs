//! Finding a control by a description.

use serde_json::{Value, json};

use super::ElementBox;
use super::Viewer;
use crate::live::LiveError;
use crate::model::{Control, State};
use crate::query::Description;

const MOST: usize = 8;

/// The score of a control that is covered or disabled is multiplied by this.
const UNUSABLE: f64 = 0.8;

impl Viewer<'_> {
    pub(super) async fn find(&self, query: &str) -> Result<Vec<Value>, LiveError> {
        let mut boxes = self.page.boxes(true).await?;
        boxes.extend(self.page.canvas_texts().await?.into_iter().map(ElementBox::from));
        self.secrets.redactor.clean(&mut boxes)?;
        let controls: Vec<_> = boxes.iter().map(as_control).collect();
        let controls: Vec<_> = controls.iter().map(|control| (control, None)).collect();
        let rated = Description::new(query).rate(&State::default(), &controls);
        let fit = |score: f64, control: &ElementBox| {
            let is_usable = !control.covered && !control.is_disabled();
            (100.0 * score * if is_usable { 1.0 } else { UNUSABLE }).round() / 100.0
        };
        let related = rated.iter().zip(&boxes).filter(|(it, _)| it.is_related || it.has_verb);
        let mut ranked: Vec<_> =
            related.map(|(it, control)| (fit(it.score, control), control)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        if ranked.is_empty() {
            self.notes.push("No control fits. Try other words, or look at the page.");
        }
        let item = |(fit, control): (f64, &ElementBox)| {
            let inputs = boxes.iter().filter(|field| control.inputs.contains(&field.element));
            let inputs: Vec<_> = inputs
                .map(|field| ElementBox { context: Vec::new(), ..field.clone() }.to_string())
                .collect();
            json!({
                "ref": control.element, "role": control.role, "name": control.name, "context": control.context,
                "conditions": control.conditions, "covered": control.covered, "fit": fit, "box": control.bounds,
                "inputs": inputs,
            })
        };
        Ok(ranked.into_iter().take(MOST).map(item).collect())
    }
}

/// A box as the scorer reads it. A description may name its role, as in "the search box".
fn as_control(control: &ElementBox) -> Control {
    let kind = if control.field { "field input box" } else { "" };
    Control {
        name: control.name.clone(),
        hint: control.hint.clone(),
        context: [control.context.clone(), vec![format!("{} {kind}", control.role)]].concat(),
        href: control.href.clone(),
        ..Control::default()
    }
}
