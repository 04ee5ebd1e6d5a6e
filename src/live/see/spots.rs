//! Controls and texts with their places, as `js/live/places.js` reports them.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::{BrowserError, Point};
use crate::live::page::Page;
use crate::model::cut_to;
use crate::page::Ref;

/// Left, top, width and height, in CSS pixels from the corner of the viewport.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bounds(pub i32, pub i32, pub i32, pub i32);

impl Bounds {
    pub fn middle(self) -> Point {
        let half = |start: i32, length: i32| f64::from(start) + f64::from(length) / 2.0;
        Point { x: half(self.0, self.2), y: half(self.1, self.3) }
    }

    /// Whether the middle of another box lies in this one.
    pub fn holds(self, other: Self) -> bool {
        let (x, y) = (other.0 + other.2 / 2, other.1 + other.3 / 2);
        (self.0..=self.0 + self.2).contains(&x) && (self.1..=self.1 + self.3).contains(&y)
    }

    /// What two boxes have in common, if anything.
    pub fn within(self, other: Self) -> Option<Self> {
        let (left, top) = (self.0.max(other.0), self.1.max(other.1));
        let right = self.0.saturating_add(self.2).min(other.0.saturating_add(other.2));
        let bottom = self.1.saturating_add(self.3).min(other.1.saturating_add(other.3));
        (right > left && bottom > top).then(|| Self(left, top, right - left, bottom - top))
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{} {}x{}", self.0, self.1, self.2, self.3)
    }
}

/// A control or field.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spot {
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
    /// The fields that using it sends.
    pub inputs: Vec<Ref>,
}

impl std::fmt::Display for Spot {
    /// As an outline has it, with its nearest context.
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
pub struct Text {
    pub text: String,
    #[serde(rename = "box")]
    pub bounds: Bounds,
    #[serde(rename = "ref")]
    pub element: Ref,
}

/// The part of the document that is in view.
#[derive(Deserialize)]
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

    pub fn shows(&self, bounds: Bounds) -> bool {
        self.bounds().within(bounds).is_some()
    }
}

impl Page {
    /// The controls and fields, with secrets as the page shows them. Only with `covers` does each
    /// say whether something lies over it.
    pub(in crate::live) async fn spots(&self, covers: bool) -> Result<Vec<Spot>, BrowserError> {
        self.tab.call("readSpots", &json!({ "covers": covers })).await
    }

    /// The runs of text, with secrets as the page shows them.
    pub(in crate::live) async fn texts(&self) -> Result<Vec<Text>, BrowserError> {
        self.tab.call("readTexts", &()).await
    }

    pub(in crate::live) async fn viewport(&self) -> Result<Viewport, BrowserError> {
        self.tab.call("readViewport", &()).await
    }
}
