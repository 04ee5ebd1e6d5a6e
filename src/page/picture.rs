//! Screenshots. Every one is taken here, so that each has its secrets blacked out.

use std::fmt::Display;
use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde::Deserialize;

use super::{Bounds, Ref, Tab};
use crate::browser::BrowserError;
use crate::secrets::Redactor;

/// How far a letter may reach out of its box, in pixels.
const MARGIN: i32 = 2;

/// What a page shows, as `js/shown.js` reports it.
#[derive(Default, Deserialize)]
struct Shown {
    /// The runs of text, in document order.
    runs: Vec<ShownText>,
    /// The values of fields, and other text that is not in the runs.
    drawn: Vec<ShownText>,
    /// What cannot be read, such as a frame that is out of scope.
    unread: Vec<Bounds>,
    /// The fields that show a password, a one-time code or a card in the clear.
    private_fields: Vec<Bounds>,
    /// The pixels of a screenshot for each CSS pixel.
    scale: f64,
}

#[derive(Deserialize)]
struct ShownText {
    text: String,
    #[serde(rename = "box")]
    bounds: Bounds,
}

/// Where some elements are, as `showTogether` in `js/messages.js` reports it.
#[derive(Deserialize)]
struct View {
    #[serde(rename = "box")]
    bounds: Bounds,
    /// The viewport's, in CSS pixels.
    width: f64,
    is_whole: bool,
}

impl Shown {
    fn add_frame(&mut self, frame: Self) {
        self.runs.extend(frame.runs);
        self.drawn.extend(frame.drawn);
        self.unread.extend(frame.unread);
        self.private_fields.extend(frame.private_fields);
    }

    /// The boxes that show a secret, or may.
    fn secret_boxes(&self, redactor: &Redactor) -> Vec<Bounds> {
        let mut boxes = self.private_fields.clone();
        if redactor.has_registered() {
            boxes.extend(&self.unread);
        }
        let runs: Vec<_> = self.runs.iter().map(|run| run.text.as_str()).collect();
        let masked = self.runs.iter().zip(redactor.pieces(&runs, &[]));
        boxes.extend(masked.filter(|(run, masked)| run.text != *masked).map(|(run, _)| run.bounds));
        boxes.extend(self.drawn.iter().filter(|it| redactor.finds(&it.text)).map(|it| it.bounds));
        boxes
    }
}

impl Tab {
    /// The viewport as a PNG.
    pub async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        self.masked_picture(&self.redactor, None, self.watched(self.window.screenshot())).await
    }

    /// The viewport as a PNG, with a ring around an element.
    pub async fn screenshot_marking(&self, element: Ref) -> Result<Vec<u8>, BrowserError> {
        let _frame = self.select_frame_of(element);
        self.centre_in_frame(element).await?;
        self.call::<()>("outline", &element).await?;
        let picture = self.screenshot().await;
        self.call::<()>("outline", &()).await.and(picture)
    }

    /// Puts a ring around an element and brings it into view, or without one takes the ring away.
    pub async fn mark(&self, element: Option<Ref>) -> Result<(), BrowserError> {
        if let Some(element) = element {
            self.centre_in_frame(element).await?;
        }
        self.call("outline", &element).await
    }

    /// A PNG of some elements with a little of what is around them, or of the viewport if they have no
    /// box in it. The `marked` element gets a ring if it is in view.
    pub async fn screenshot_around(
        &self,
        elements: &[Ref],
        marked: Option<Ref>,
        whole_width: bool,
    ) -> Result<Vec<u8>, BrowserError> {
        let Some(View { bounds, width, .. }) = self.bring_into_view(elements).await? else {
            return match marked {
                Some(element) => self.screenshot_marking(element).await,
                None => self.screenshot().await,
            };
        };
        self.call_in::<()>(None, "ring", &marked).await?;
        let png = self.screenshot().await;
        self.call_in::<()>(None, "ring", &()).await?;
        let picture = decode_png(&png?)?;
        let scale = f64::from(picture.width()) / width;
        let viewport = Bounds::of(&picture).in_picture(Bounds::default(), 1.0 / scale);
        let bounds = if whole_width { Bounds(0, bounds.1, viewport.2, bounds.3) } else { bounds };
        let area = bounds.with_surroundings(viewport).in_picture(Bounds::default(), scale);
        encode_png(&crop(&picture, area).unwrap_or(picture))
    }

    /// Whether some elements can all be in the viewport at once.
    pub async fn fit_in_view(&self, elements: &[Ref]) -> Result<bool, BrowserError> {
        Ok(self.bring_into_view(elements).await?.is_none_or(|view| view.is_whole))
    }

    async fn bring_into_view(&self, elements: &[Ref]) -> Result<Option<View>, BrowserError> {
        let in_page = elements.iter().all(|element| self.frame_of(*element).is_none());
        let refs = serde_json::json!({ "refs": if in_page { elements } else { &[] } });
        self.call_in(None, "showTogether", &refs).await
    }

    /// The PNG that `capture` takes of `area`, or else of the viewport, with secrets blacked out.
    pub async fn masked_picture(
        &self,
        redactor: &Redactor,
        area: Option<Bounds>,
        capture: impl Future<Output = Result<Vec<u8>, BrowserError>>,
    ) -> Result<Vec<u8>, BrowserError> {
        // The page is read before and after, as it may change while the picture is taken.
        let before = self.shown(redactor).await?;
        let png = capture.await?;
        let after = self.shown(redactor).await?;
        let boxes = [before.secret_boxes(redactor), after.secret_boxes(redactor)].concat();
        if boxes.is_empty() {
            return Ok(png);
        }
        let mut picture = decode_png(&png)?;
        let scale = match area {
            Some(area) => f64::from(picture.width()) / f64::from(area.2),
            None => before.scale.max(after.scale),
        };
        for bounds in boxes {
            let Bounds(left, top, width, height) =
                bounds.in_picture(area.unwrap_or_default(), scale);
            let grown = |length: i32| length.saturating_add(2 * MARGIN);
            let cover = Bounds(left - MARGIN, top - MARGIN, grown(width), grown(height));
            fill(&mut picture, cover, Rgb([0, 0, 0]));
        }
        encode_png(&picture)
    }

    /// A page without pwg's scripts, such as the browser's error page, cannot be read. It may be
    /// pictured only while there is nothing to hide.
    async fn shown(&self, redactor: &Redactor) -> Result<Shown, BrowserError> {
        // Inner frames go first, so that each document is told which of its frames were read.
        let (mut read, mut frames) = (Vec::new(), Vec::new());
        for frame in self.open_frames().await.into_iter().rev() {
            if let Ok(shown) = self.call_in(Some(&frame), "readShown", &read).await {
                read.push(frame.element);
                frames.push(shown);
            }
        }
        let mut all = match self.call_in(None, "readShown", &read).await {
            Err(BrowserError::Script(_)) if !redactor.has_secrets() => Shown::default(),
            shown => shown?,
        };
        frames.into_iter().for_each(|frame| all.add_frame(frame));
        Ok(all)
    }
}

/// The part of a picture that is in a box, if any is.
pub(super) fn crop(picture: &RgbImage, area: Bounds) -> Option<RgbImage> {
    let Bounds(left, top, width, height) = area.within(Bounds::of(picture))?;
    let [left, top, width, height] = [left, top, width, height].map(i32::unsigned_abs);
    Some(image::imageops::crop_imm(picture, left, top, width, height).to_image())
}

/// Paints the part of a box that is in the picture.
pub fn fill(picture: &mut RgbImage, bounds: Bounds, colour: Rgb<u8>) {
    let Some(Bounds(left, top, width, height)) = bounds.within(Bounds::of(picture)) else { return };
    for y in top..top + height {
        (left..left + width).for_each(|x| picture.put_pixel(x as u32, y as u32, colour));
    }
}

pub fn decode_png(png: &[u8]) -> Result<RgbImage, BrowserError> {
    let picture = image::load_from_memory_with_format(png, ImageFormat::Png);
    Ok(picture.map_err(unreadable_picture)?.into_rgb8())
}

pub fn encode_png(picture: &RgbImage) -> Result<Vec<u8>, BrowserError> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).map_err(unreadable_picture)?;
    Ok(png.into_inner())
}

/// The error for a screenshot that is no valid picture.
fn unreadable_picture(cause: impl Display) -> BrowserError {
    BrowserError::Refused { method: "a screenshot".to_owned(), cause: cause.to_string() }
}
