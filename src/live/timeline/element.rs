//! Naming an element in a way that outlives its document, and finding it again.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::Point;
use crate::live::error::gone;
use crate::live::page::Page;
use crate::live::{Fault, LiveError};
use crate::model::{Control, Locator, cut_to};
use crate::page::{
    Bounds, Gesture, Observation, ObservedControl, Ref, is_same_record, mask_volatile,
    without_numbers,
};
use crate::secrets::{Redactor, holds_mask};

/// How many characters of a long name identify a link whose address is unchanged.
const NAME_START: usize = 60;

/// An element as a step stores it. The first fields are those of a stored [`Control`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredElement {
    /// Its role in the outline. Empty if it is no control or field.
    pub role: String,
    pub tag: String,
    /// Its name, or the short text of an element that is no control.
    pub name: String,
    pub context: Vec<String>,
    pub href: Option<String>,
    pub locator: Locator,
    /// Where the pointer went, from the element's top left corner, if that matters.
    pub offset: Option<(i32, i32)>,
    /// The text that a canvas showed at that point.
    pub drawn_text: Option<String>,
    /// How many other elements had its name.
    pub namesakes: usize,
    /// Whether one of those had its role and context too, so that only its place identifies it.
    pub has_twin: bool,
    /// Its ARIA role, if that and its name identify it in the accessibility tree.
    pub aria_role: Option<String>,
    /// Whether its accessible name also holds characters of an icon font.
    pub icon_in_name: bool,
    /// Whether a label or widget is drawn in its place.
    pub hidden: bool,
    /// Whether it is in a frame from another origin.
    pub in_foreign_frame: bool,
    /// The selector of its row, whose text holds the first part of `context`.
    pub row: Option<String>,
    /// For a field, the selector of the button that Enter presses.
    pub submit: Option<String>,
}

/// An element of the present document, as `js/live/targets.js` describes it.
#[derive(Deserialize)]
pub struct Found {
    #[serde(rename = "ref")]
    pub element: Ref,
    #[serde(flatten)]
    pub stored: StoredElement,
}

impl Found {
    /// Describes an element, or the link, button or SVG drawing that it is a part of.
    pub async fn describe(page: &Page, element: Ref) -> Result<Self, LiveError> {
        let found: Option<Self> = page.tab.call("describeStepTarget", &element).await?;
        let mut found = found.ok_or_else(gone)?;
        found.stored.in_foreign_frame = page.tab.frame_of(element).is_some();
        Ok(found)
    }

    /// Keeps the point at which the pointer reached it.
    pub async fn keep_point(&mut self, page: &Page, at: Point) -> Result<(), LiveError> {
        let bounds: Option<Bounds> = page.tab.call("stepTargetBox", &self.element).await?;
        let Bounds(left, top, ..) = bounds.ok_or_else(gone)?;
        let offset = (at.x.round() as i32 - left, at.y.round() as i32 - top);
        let point = json!({ "ref": self.element, "offset": offset });
        self.stored.drawn_text = page.tab.call("drawnTextAt", &point).await?;
        self.stored.offset = Some(offset);
        Ok(())
    }
}

impl std::fmt::Display for StoredElement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.role.is_empty() { &self.tag } else { &self.role })?;
        let name = if self.name.is_empty() { &self.locator.css } else { &self.name };
        write!(f, " {:?}", cut_to(name, 80))?;
        if let Some(context) = self.context.first().filter(|_| self.namesakes > 0) {
            write!(f, " in {:?}", cut_to(context, 80))?;
        }
        if let Some(text) = &self.drawn_text {
            write!(f, " on {:?}", cut_to(text, 80))?;
        }
        self.offset.map_or(Ok(()), |(x, y)| write!(f, " at {x},{y}"))
    }
}

impl StoredElement {
    /// Whether different points of it may do different things, as on a canvas or a slider.
    pub fn is_surface(&self) -> bool {
        matches!(&*self.role, "" | "clickable" | "slider" | "range")
            || matches!(&*self.tag, "canvas" | "img" | "svg")
    }

    /// Whether its name or context has had a secret masked.
    pub fn is_masked(&self) -> bool {
        self.context.iter().chain([&self.name]).any(|text| holds_mask(text))
    }

    fn control(&self) -> Control {
        Control {
            role: self.role.clone(),
            name: self.name.clone(),
            context: self.context.clone(),
            locator: self.locator.clone(),
            ..Control::default()
        }
    }

    /// Finds it on a page. The page's names are masked as the stored ones were.
    pub async fn find(&self, page: &Page, redactor: &Redactor) -> Result<Ref, LiveError> {
        let wanted = json!({ "role": self.role, "tag": self.tag });
        let mut candidates: Vec<Found> =
            page.tab.call_everywhere("listStepTargets", &wanted, Vec::extend).await?;
        for Found { stored, .. } in &mut candidates {
            let texts = stored.context.iter_mut().chain([&mut stored.name]).chain(&mut stored.href);
            texts.for_each(|text| *text = redactor.url(text));
        }
        match self.choose(&candidates) {
            Ok(element) => Ok(element),
            // Such an element, like a hidden file input, is not among the visible ones.
            Err(why)
                if self.hidden
                    && self.role.is_empty()
                    && self.name.is_empty()
                    && self.context.is_empty() =>
            {
                let selected = page.tab.select(&self.locator.css).await?;
                selected.ok_or_else(|| Fault::NotFound.because(why))
            }
            Err(why) => Err(Fault::NotFound.because(why)),
        }
    }

    /// The one candidate that is surely this element. A neighbour in its place is never taken.
    fn choose(&self, candidates: &[Found]) -> Result<Ref, String> {
        let wanted = self.control();
        // A link's name may hold a count or end in a time, and its address says what it is.
        let start_of = |name: &str| cut_to(&without_numbers(name), NAME_START);
        let is_same_link = |other: &Self| {
            self.href.as_ref().is_some_and(|href| !href.ends_with('#') && !holds_mask(href))
                && other.href == self.href
                && self.namesakes == 0
                && start_of(&other.name) == start_of(&self.name)
        };
        let fitting: Vec<_> = (candidates.iter())
            .filter(|one| {
                is_same_record(&wanted, &one.stored.control()) || is_same_link(&one.stored)
            })
            .collect();
        let is_in_place = |one: &Found| one.stored.locator.css == self.locator.css;
        let needs_place = self.has_twin || self.name.is_empty();
        let chosen = match fitting[..] {
            [] if candidates.iter().any(|one| one.stored.name == self.name) => {
                return Err(format!("{self} is not there; one of that name is in another context"));
            }
            [] => return Err(format!("{self} is not on the page")),
            [only] if !needs_place => Some(only),
            // Masked names may be those of different records.
            _ if self.is_masked() => None,
            _ if needs_place => fitting.iter().copied().find(|one| is_in_place(one)),
            _ => {
                let observed = |one: &&Found| ObservedControl {
                    element: one.element,
                    control: one.stored.control(),
                    ..ObservedControl::default()
                };
                let controls = fitting.iter().map(observed).collect();
                let page = Observation { controls, ..Observation::default() };
                let located = page.locate(&wanted).map(|seen| seen.element);
                fitting.iter().copied().find(|one| Some(one.element) == located)
            }
        };
        let unsure = || format!("{self} cannot be told from similar elements of the page");
        chosen.map(|one| one.element).ok_or_else(unsure)
    }

    /// A ref for the recorded point of the element, if that point still shows the same thing.
    /// Without an offset, it is the element's own ref.
    pub async fn point(
        &self,
        page: &Page,
        element: Ref,
        redactor: &Redactor,
    ) -> Result<Ref, LiveError> {
        let Some(offset) = self.offset else { return Ok(element) };
        let point = json!({ "ref": element, "offset": offset });
        if let Some(recorded) = &self.drawn_text {
            let drawn: Option<String> = page.tab.call("drawnTextAt", &point).await?;
            let drawn = drawn.map(|text| redactor.url(&text));
            if drawn.as_deref().map(mask_volatile) != Some(mask_volatile(recorded)) {
                let now = drawn.map_or("no text".to_owned(), |text| format!("“{text}”"));
                return Err(Fault::NotFound.because(format!("the canvas now shows {now} there")));
            }
        }
        let part: Option<Ref> = page.tab.call("refOfOffset", &point).await?;
        let part = part.ok_or_else(gone)?;
        let covered =
            || Fault::Covered.because(format!("another element is at the point of {self}"));
        let Point { x, y } = page.tab.aim(part, Gesture::Hover).await?.map_err(|_| covered())?;
        // Aiming accepts a child of the element, which was not there in the recording. A canvas has none.
        if self.tag != "canvas" {
            let under = page.tab.find_through_frames("refAt", &json!({ "x": x, "y": y })).await?;
            if Found::describe(page, under.ok_or_else(covered)?).await?.element != element {
                return Err(covered());
            }
        }
        Ok(part)
    }
}
