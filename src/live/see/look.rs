//! The outline of a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Viewer;
use super::fit::{Fitted, Line, fit};
use super::frames::with_frames;
use super::layout;
use super::view::Portion;
use crate::live::error::gone;
use crate::live::{LiveError, ok};
use crate::record::StateRef;

/// What to look at.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[serde(default)]
pub struct Look {
    /// Only the part of the page that has this ref, such as a folded list.
    #[arg(long, value_name = "REF")]
    within: Option<u32>,
    /// Only headings, controls and fields.
    #[arg(long)]
    controls: bool,
    /// Give each link's URL too.
    #[arg(long)]
    urls: bool,
    /// Draw the viewport as a grid of characters, in place of the outline.
    #[arg(long)]
    layout: bool,
    #[command(flatten)]
    #[serde(flatten)]
    portion: Portion,
}

impl Look {
    /// Whether it asks for the outline that is kept of each page.
    pub fn is_whole_page(&self) -> bool {
        self.within.is_none() && !self.controls && !self.urls
    }
}

/// A page.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Looked {
    pub status: String,
    pub url: String,
    pub title: String,
    /// The state of the site's graph that this is.
    pub state: Option<StateRef>,
    /// A few values from the app's stores, such as how many items a list has.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub key_values: Map<String, Value>,
    /// Lines of text, in which a control is written as [ref role "name" conditions].
    pub outline: String,
    /// What was left out, and how to get it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cut: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Viewer<'_> {
    pub async fn look(&self, look: Look) -> Result<Looked, LiveError> {
        let whole = look.is_whole_page();
        let Look { within, controls, urls, layout, portion } = look;
        let fitted = |lines: &[Line]| fit(lines, portion.bytes(), portion.from.unwrap_or(0));
        let Fitted { lines, cut } = if layout {
            Fitted { lines: self.layout().await?, cut: Vec::new() }
        } else if whole {
            fitted(&self.page.now.lines)
        } else {
            let options = json!({ "within": within, "controls": controls, "urls": urls });
            let lines: Option<Vec<Line>> = self.page.tab.call("readOutline", &options).await?;
            fitted(&with_frames(&self.page.tab, lines.ok_or_else(gone)?, &options).await)
        };
        if whole {
            self.mark_look(self.page.now.lines.clone()).await?;
        }
        Ok(Looked {
            status: ok(),
            url: self.masked_url(),
            title: self.page.now.title.clone(),
            state: self.page.position.state(),
            key_values: self.key_values().await?,
            outline: lines.join("\n"),
            cut,
            notes: self.notes.take(),
        })
    }

    async fn layout(&self) -> Result<Vec<String>, LiveError> {
        let mut boxes = self.page.boxes(true).await?;
        let mut texts = self.page.texts().await?;
        // The grid cuts texts anywhere, and a part of a secret would no longer be found.
        self.secrets.redactor.clean(&mut boxes)?;
        self.secrets.redactor.clean(&mut texts)?;
        Ok(layout::draw(&self.page.viewport().await?, &boxes, &texts))
    }
}
