//! Reading one list or one record of a page.

use serde::Deserialize;
use serde_json::json;

use super::{Observation, Tab};
use crate::browser::BrowserError;

/// What a page, or the dialog on it, shows outside its navigation.
#[derive(Debug, Default, Deserialize)]
pub struct SeenRecord {
    pub headings: Vec<String>,
    /// Labels, and their values that cannot be edited.
    pub shown: Vec<(String, String)>,
    /// The labels of form fields, and what those hold. Credentials are never read.
    pub held: Vec<(String, String)>,
    /// Its other text, a block to a line.
    pub lines: Vec<String>,
}

impl Tab {
    /// Reads only the lists that have a [shape](crate::model::Collection::shape).
    pub async fn lists_with_shape(
        &self,
        shape: &str,
        rows: usize,
    ) -> Result<Observation, BrowserError> {
        let merge = |all: &mut Observation, frame: Observation| {
            all.collections.extend(frame.collections);
            all.cuts.extend(frame.cuts);
        };
        let wanted = json!({ "shape": shape, "rows": rows });
        let mut seen = self.call_everywhere("readLists", &wanted, merge).await?;
        seen.drop_placeholder_rows();
        Ok(seen)
    }

    /// Reads only the lists of which a CSS selector finds the rows, the list or a box around it.
    pub async fn lists_at(&self, selector: &str, rows: usize) -> Result<Observation, BrowserError> {
        let wanted = json!({ "selector": selector, "rows": rows });
        let mut seen: Observation = self.call_with_selector("readLists", selector, &wanted).await?;
        seen.drop_placeholder_rows();
        Ok(seen)
    }

    pub async fn record(&self) -> Result<SeenRecord, BrowserError> {
        let merge = |all: &mut SeenRecord, frame: SeenRecord| {
            all.headings.extend(frame.headings);
            all.shown.extend(frame.shown);
            all.held.extend(frame.held);
            all.lines.extend(frame.lines);
        };
        self.call_everywhere("readRecord", &(), merge).await
    }
}
