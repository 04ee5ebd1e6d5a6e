//! From a ref, a text, a selector or a point to an element, and to where input reaches it.

use serde::Deserialize;
use serde_json::json;

use crate::browser::{BrowserError, Point};
use crate::lexicon::fold;
use crate::live::error::gone;
use crate::live::see::{Bounds, Spot, Text};
use crate::live::session::Session;
use crate::live::{Fault, LiveError, Target};
use crate::model::cut_to;
use crate::page::{ActFailure, Gesture, Ref};

/// How many namesakes a refusal lists.
const LISTED: usize = 8;

/// An element, as `describeElement` in `js/live/handling.js` gives it.
#[derive(Deserialize)]
pub struct Element {
    /// For a label, its field.
    #[serde(rename = "ref")]
    pub element: Ref,
    /// What the pointer goes to: for a hidden input, its label.
    pub handle: Ref,
    /// It and what holds it, the innermost first.
    pub path: Vec<Ref>,
    pub origin: String,
    pub typable: bool,
    /// Whether it is for a password or the like.
    pub private: bool,
    pub disabled: bool,
    /// Whether it is ticked, if it can be.
    pub ticked: Option<bool>,
}

/// Reads `X,Y`.
pub fn point(typed: &str) -> Option<Point> {
    let (x, y) = typed.split_once(',')?;
    let number = |part: &str| part.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    Some(Point { x: number(x)?, y: number(y)? })
}

impl Session {
    /// The element that a target names.
    pub(in crate::live) async fn locate(&self, target: &Target) -> Result<Element, LiveError> {
        self.locate_among(target, false).await
    }

    /// The same, where a text names a field before it names any other control.
    pub(super) async fn locate_among(
        &self,
        target: &Target,
        fields: bool,
    ) -> Result<Element, LiveError> {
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
            (Target { selector: Some(selector), .. }, 1) => match tab.select(selector).await {
                Err(BrowserError::Script(_)) => {
                    return Err(
                        Fault::Usage.because(format!("\"{selector}\" is not a CSS selector"))
                    );
                }
                found => found?.ok_or_else(|| missing(format!("selected by {selector}")))?,
            },
            (Target { at: Some(at), .. }, 1) => {
                let Point { x, y } = point(at).ok_or_else(|| {
                    Fault::Usage.because(format!("\"{at}\" is not a point")).hint("Give it as X,Y.")
                })?;
                let found: Option<Ref> = tab.call("refAt", &json!({ "x": x, "y": y })).await?;
                found.ok_or_else(|| missing(format!("at {at} in the viewport")))?
            }
            _ => {
                return Err(Fault::Usage
                    .because("the element must be named in exactly one way")
                    .hint("Give a ref, a text, a selector or a point."));
            }
        };
        let described: Option<Element> = tab.call("describeElement", &element).await?;
        described.ok_or_else(gone)
    }

    /// The one control with a name, else the one whose name holds it, else the same among texts.
    async fn named(&self, text: &str, fields: bool) -> Result<Ref, LiveError> {
        let wanted = fold(text.trim());
        let mut spots = self.page.spots(false).await?;
        self.masks.redactor.clean(&mut spots)?;
        let rank = |spot: &Spot| {
            let names = Vec::from_iter(
                [Some(&spot.name), spot.hint.as_ref()].into_iter().flatten().map(|name| fold(name)),
            );
            let holds = !wanted.is_empty() && names.iter().any(|name| name.contains(&wanted));
            holds.then(|| {
                (
                    fields && spot.field,
                    names.contains(&wanted),
                    spot.in_dialog,
                    spot.field == fields,
                    spot.name == text,
                )
            })
        };
        let best = spots.iter().filter_map(rank).max();
        spots.retain(|spot| best.is_some() && rank(spot) == best);
        if spots.is_empty() {
            let mut texts = self.page.texts().await?;
            self.masks.redactor.clean(&mut texts)?;
            let exact = texts.iter().any(|run| fold(&run.text) == wanted);
            texts.retain(|run| {
                if exact {
                    fold(&run.text) == wanted
                } else {
                    !wanted.is_empty() && fold(&run.text).contains(&wanted)
                }
            });
            let spot = |run: Text| Spot {
                element: run.element,
                role: "text".into(),
                name: cut_to(&run.text, 80),
                ..Spot::default()
            };
            spots.extend(texts.into_iter().map(spot));
        }
        match &spots[..] {
            [] => Err(Fault::NotFound
                .because(format!("nothing on the page says \"{text}\""))
                .hint("Look at the page, or use find.")),
            [first, rest @ ..]
                if rest.iter().all(|other| first.href.is_some() && other.href == first.href) =>
            {
                Ok(first.element)
            }
            _ => {
                let listed =
                    Vec::from_iter(spots.iter().take(LISTED).map(ToString::to_string)).join(", ");
                Err(Fault::Ambiguous
                    .because(format!("{} elements say \"{text}\"", spots.len()))
                    .hint(format!("Give the ref of one: {listed}.")))
            }
        }
    }

    /// Scrolls a target into view, and gives its box.
    pub(in crate::live) async fn reach(&self, target: &Target) -> Result<Bounds, LiveError> {
        let element = self.locate(target).await?.element;
        let bounds: Option<Bounds> = self.page.tab.call("bringIntoView", &element).await?;
        bounds.ok_or_else(gone)
    }

    /// Where input reaches an element. A point that was given stays as it is.
    pub(super) async fn aim(
        &self,
        target: &Target,
        element: &Element,
        hover: bool,
    ) -> Result<Point, LiveError> {
        if let Some(at) = target.at.as_deref().and_then(point) {
            self.page.tab.call::<()>("beginAction", &()).await?;
            return Ok(at);
        }
        let gesture = if hover { Gesture::Hover } else { Gesture::Click };
        match self.page.tab.aim(element.handle, gesture).await? {
            Ok(point) => Ok(point),
            Err(ActFailure::Covered(by)) => Err(Fault::Covered
                .because(format!("that element is covered by: {by}"))
                .hint("Close or answer what covers it first.")),
            Err(_) => Err(gone()),
        }
    }
}
