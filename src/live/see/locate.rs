//! Finding the element that a ref, a text, a selector or a point names.

use serde::Deserialize;
use serde_json::json;

use super::{Bounds, ElementBox, TextRun, Viewer};
use crate::browser::Point;
use crate::interact::{Candidate, TextQuery};
use crate::live::error::gone;
use crate::live::target::parse_point;
use crate::live::{Fault, LiveError, Target};
use crate::model::cut_to;
use crate::page::Ref;

/// How many matches the error for an ambiguous text lists.
const LISTED: usize = 8;

/// An element, as `describeElement` in `js/live/handling.js` gives it.
#[derive(Deserialize)]
pub struct Element {
    /// The element's ref. For a label, the ref of its field.
    #[serde(rename = "ref")]
    pub element: Ref,
    /// The element that the pointer aims at. For a hidden input, this is its label.
    pub handle: Ref,
    /// Whether `handle` names a part of the element, such as a word in a picture.
    pub is_part: bool,
    /// The element and its ancestors, the innermost first.
    pub path: Vec<Ref>,
    pub origin: String,
    pub typable: bool,
    /// Whether it is for a password or the like.
    pub private: bool,
    pub disabled: bool,
    /// Whether it is ticked, if it can be.
    pub ticked: Option<bool>,
}

impl Viewer<'_> {
    /// The element that a target names.
    pub async fn locate(&self, target: &Target) -> Result<Element, LiveError> {
        self.locate_among(target, false).await
    }

    /// The element that a target names, where a text names a field before any other control.
    pub async fn locate_field(&self, target: &Target) -> Result<Element, LiveError> {
        self.locate_among(target, true).await
    }

    async fn locate_among(&self, target: &Target, fields: bool) -> Result<Element, LiveError> {
        let tab = &self.page.tab;
        let missing = |what: String| {
            Fault::NotFound.because(format!("nothing is {what}")).hint("Look at the page again.")
        };
        let element = match (target, target.ways()) {
            (Target { element: Some(typed), .. }, 1) => {
                serde_json::from_str(typed.trim_matches(['[', ']', '@'])).map_err(|_| {
                    Fault::Usage
                        .because(format!("\"{typed}\" is not a ref"))
                        .hint("Give a number from look, or name the element by its text.")
                })?
            }
            (Target { text: Some(text), .. }, 1) => self.named(text, fields).await?,
            (Target { selector: Some(selector), .. }, 1) => tab
                .select(selector)
                .await?
                .ok_or_else(|| missing(format!("selected by {selector}")))?,
            (Target { at: Some(at), .. }, 1) => {
                let Point { x, y } = parse_point(at).ok_or_else(|| {
                    Fault::Usage.because(format!("\"{at}\" is not a point")).hint("Give it as X,Y.")
                })?;
                let found = tab.find_through_frames("refAt", &json!({ "x": x, "y": y })).await?;
                found.ok_or_else(|| missing(format!("at {at} in the viewport")))?
            }
            _ => {
                return Err(Fault::Usage
                    .because("the element must be named in exactly one way")
                    .hint("Give a ref, a text, a selector or a point."));
            }
        };
        let described: Option<Element> = tab.call("describeElement", &element).await?;
        let mut described = described.ok_or_else(gone)?;
        // A secret is typed only on its own origin, so a third party's frame must not name that itself.
        if let Some(frame) = tab.frame_of(element) {
            described.origin = frame.url.origin().ascii_serialization();
        }
        Ok(described)
    }

    /// The one control that matches a text best, else the one run of text. Several are an error,
    /// unless they are links to one URL.
    async fn named(&self, text: &str, prefer_fields: bool) -> Result<Ref, LiveError> {
        let query = TextQuery { text, prefer_fields };
        let mut boxes = self.page.boxes(false).await?;
        self.secrets.redactor.clean(&mut boxes)?;
        let mut boxes = query.best_matches(boxes, |control| Candidate {
            name: &control.name,
            hint: control.hint.as_deref(),
            is_field: control.field,
            in_dialog: control.in_dialog,
            disabled: control.is_disabled(),
        });
        if boxes.is_empty() {
            let mut texts = self.page.texts().await?;
            self.secrets.redactor.clean(&mut texts)?;
            let runs = query
                .best_matches(texts, |run| Candidate { name: &run.text, ..Candidate::default() });
            let shortened = |run: TextRun| TextRun { text: cut_to(&run.text, 80), ..run };
            boxes.extend(runs.into_iter().map(shortened).map(ElementBox::from));
        }
        match &boxes[..] {
            [] => Err(Fault::NotFound
                .because(format!("nothing on the page says \"{text}\""))
                .hint("Look at the page, or use find.")),
            [first, rest @ ..]
                if rest.iter().all(|other| first.href.is_some() && other.href == first.href) =>
            {
                Ok(first.element)
            }
            _ => {
                let listed = boxes
                    .iter()
                    .take(LISTED)
                    .map(ElementBox::to_string)
                    .collect::<Vec<_>>()
                    .join(", ");
                Err(Fault::Ambiguous
                    .because(format!("{} elements say \"{text}\"", boxes.len()))
                    .hint(format!("Give the ref of one: {listed}.")))
            }
        }
    }

    /// Scrolls a target into view, and gives its box.
    pub async fn scroll_to(&self, target: &Target) -> Result<Bounds, LiveError> {
        let element = self.locate(target).await?.element;
        self.page.tab.centre_in_frame(element).await?;
        let bounds: Option<Bounds> = self.page.tab.call("bringIntoView", &element).await?;
        bounds.ok_or_else(gone)
    }
}
