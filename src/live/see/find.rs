//! Finding a control by a description.

use serde_json::{Value, json};

use super::ElementBox;
use super::Viewer;
use crate::live::LiveError;
use crate::query::Description;

const MOST: usize = 8;

/// Controls that fit less well than this are left out.
const LEAST_FIT: f64 = 0.25;

impl Viewer<'_> {
    pub(super) async fn find(&self, query: &str) -> Result<Vec<Value>, LiveError> {
        let mut boxes = self.page.boxes(true).await?;
        self.secrets.redactor.clean(&mut boxes)?;
        let description = Description::new(query);
        let fit = |control: &ElementBox| {
            let context = control.context.join(" ");
            let kind =
                format!("{} {}", control.role, if control.field { "field input box" } else { "" });
            let place = control
                .href
                .as_deref()
                .and_then(|href| href.splitn(4, '/').nth(3))
                .unwrap_or_default();
            let hint = control.hint.as_deref().unwrap_or_default();
            let fit = description.fit(&[
                (&control.name, 1.0),
                (hint, 0.8),
                (&context, 0.7),
                (&kind, 0.6),
                (place, 0.5),
            ]);
            let is_usable = !control.covered && !control.is_disabled();
            (fit * if is_usable { 100.0 } else { 80.0 }).round() / 100.0
        };
        let mut ranked: Vec<_> = boxes
            .iter()
            .map(|control| (fit(control), control))
            .filter(|(fit, _)| *fit >= LEAST_FIT)
            .collect();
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
