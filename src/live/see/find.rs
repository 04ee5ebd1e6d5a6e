//! Finding a control by a description.

use serde_json::{Value, json};

use super::Spot;
use super::Viewer;
use crate::live::LiveError;
use crate::query::Description;

const MOST: usize = 8;

/// Controls that fit less well than this are left out.
const LEAST_FIT: f64 = 0.25;

impl Viewer<'_> {
    pub(super) async fn find(&self, query: &str) -> Result<Vec<Value>, LiveError> {
        let mut spots = self.page.spots(true).await?;
        self.masks.redactor.clean(&mut spots)?;
        let description = Description::new(query);
        let fit = |spot: &Spot| {
            let context = spot.context.join(" ");
            let kind = format!("{} {}", spot.role, if spot.field { "field input box" } else { "" });
            let place = spot
                .href
                .as_deref()
                .and_then(|href| href.splitn(4, '/').nth(3))
                .unwrap_or_default();
            let hint = spot.hint.as_deref().unwrap_or_default();
            let fit = description.fit(&[
                (&spot.name, 1.0),
                (hint, 0.8),
                (&context, 0.7),
                (&kind, 0.6),
                (place, 0.5),
            ]);
            let is_usable = !spot.covered && !spot.is_disabled();
            (fit * if is_usable { 100.0 } else { 80.0 }).round() / 100.0
        };
        let mut ranked: Vec<_> = spots
            .iter()
            .map(|spot| (fit(spot), spot))
            .filter(|(fit, _)| *fit >= LEAST_FIT)
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        if ranked.is_empty() {
            self.notes.push("No control fits. Try other words, or look at the page.");
        }
        let item = |(fit, spot): (f64, &Spot)| {
            let inputs = spots.iter().filter(|field| spot.inputs.contains(&field.element));
            let inputs = Vec::from_iter(
                inputs.map(|field| Spot { context: Vec::new(), ..field.clone() }.to_string()),
            );
            json!({
                "ref": spot.element, "role": spot.role, "name": spot.name, "context": spot.context,
                "conditions": spot.conditions, "covered": spot.covered, "fit": fit, "box": spot.bounds,
                "inputs": inputs,
            })
        };
        Ok(ranked.into_iter().take(MOST).map(item).collect())
    }
}
