//! Controls and texts with their places, as `js/live/places.js` reports them.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::BrowserError;
use crate::live::page::Page;
use crate::model::cut_to;
use crate::page::{Bounds, Ref};

/// A control or field.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ElementBox {
    #[serde(rename = "ref")]
    pub element: Ref,
    pub role: String,
    pub name: String,
    pub hint: Option<String>,
    pub href: Option<String>,
    pub field: bool,
    pub value: Option<String>,
    pub conditions: Vec<String>,
    pub context: Vec<String>,
    #[serde(rename = "box")]
    pub bounds: Bounds,
    pub in_dialog: bool,
    pub covered: bool,
    /// Whether it shows a password or the like in the clear.
    pub private: bool,
    /// The fields whose values are sent when this control is used.
    pub inputs: Vec<Ref>,
}

impl ElementBox {
    pub fn is_disabled(&self) -> bool {
        self.conditions.iter().any(|condition| condition == "disabled")
    }
}

impl std::fmt::Display for ElementBox {
    /// Formats the control as in an outline, followed by its nearest context.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{} {} {:?}", self.element, self.role, self.name)?;
        self.conditions.iter().try_for_each(|condition| write!(f, " {condition}"))?;
        self.value.iter().try_for_each(|value| write!(f, " ={:?}", cut_to(value, 120)))?;
        f.write_str("]")?;
        self.context.first().map_or(Ok(()), |context| write!(f, " in {context:?}"))
    }
}

/// A run of text.
#[derive(Serialize, Deserialize)]
pub struct TextRun {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Bounds,
    #[serde(rename = "ref")]
    pub element: Ref,
}

impl From<TextRun> for ElementBox {
    fn from(TextRun { text, bounds, element }: TextRun) -> Self {
        Self { element, role: "text".into(), name: text, bounds, ..Self::default() }
    }
}

/// The part of the document that is in view.
#[derive(Default, Deserialize)]
pub struct Viewport {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub page_width: i32,
    pub page_height: i32,
}

impl Viewport {
    pub fn bounds(&self) -> Bounds {
        Bounds(0, 0, self.width, self.height)
    }

    /// The whole document, from the corner of the viewport.
    pub fn page_bounds(&self) -> Bounds {
        Bounds(-self.x, -self.y, self.page_width.max(self.width), self.page_height.max(self.height))
    }

    pub fn shows(&self, bounds: Bounds) -> bool {
        self.bounds().within(bounds).is_some()
    }
}

impl Page {
    /// The controls and fields, with secrets as the page shows them. Only with `covers` does each
    /// say whether something lies over it.
    pub async fn boxes(&self, covers: bool) -> Result<Vec<ElementBox>, BrowserError> {
        self.tab.call_everywhere("readSpots", &json!({ "covers": covers }), Vec::extend).await
    }

    /// The runs of text, with secrets as the page shows them.
    pub async fn texts(&self) -> Result<Vec<TextRun>, BrowserError> {
        self.tab.call_everywhere("readTexts", &(), Vec::extend).await
    }

    /// Those runs of text that are drawn on canvases.
    pub async fn canvas_texts(&self) -> Result<Vec<TextRun>, BrowserError> {
        self.tab.call_everywhere("readCanvasTexts", &(), Vec::extend).await
    }

    pub async fn viewport(&self) -> Result<Viewport, BrowserError> {
        self.tab.call("readViewport", &()).await
    }
}
