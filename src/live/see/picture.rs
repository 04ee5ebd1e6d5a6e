//! Screenshots, with secrets blacked out.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Viewer;
use super::{Bounds, ElementBox, Viewport, paint};
use crate::browser::{self, BrowserError};
use crate::live::{Fault, LiveError, Target, ok};
use crate::page::{decode_png, encode_png};

/// The longest side of a picture, in CSS pixels.
const LONGEST_SIDE: i32 = 8000;

/// The most controls that a picture numbers.
const MOST_MARKS: usize = 300;

/// What to take a picture of: the viewport, unless an element is named.
#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Shot {
    #[command(flatten)]
    #[serde(flatten)]
    target: Target,
    /// The whole page, not only the viewport
    #[arg(long)]
    full: bool,
    /// Outline each control and number it with its ref
    #[arg(long)]
    marks: bool,
    /// Only the controls, each after its ref, packed into one small picture
    #[arg(long, conflicts_with = "marks")]
    packed: bool,
}

/// A picture of a page.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Pictured {
    pub status: String,
    pub url: String,
    pub width: u32,
    pub height: u32,
    /// The controls that it numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// The file, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The picture, if no file was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Image {
    mime_type: String,
    /// The image, in base64.
    data: String,
}

impl Pictured {
    /// Moves the picture into a file.
    pub fn save(&mut self, path: &std::path::Path) -> std::io::Result<()> {
        let data = self.image.take().map(|image| image.data).unwrap_or_default();
        std::fs::write(path, BASE64_STANDARD.decode(data).map_err(std::io::Error::other)?)?;
        self.path = Some(path.display().to_string());
        Ok(())
    }
}

impl Viewer<'_> {
    pub async fn screenshot(&self, shot: Shot) -> Result<Pictured, LiveError> {
        let element =
            if shot.target.ways() > 0 { Some(self.scroll_to(&shot.target).await?) } else { None };
        let viewport = self.page.viewport().await?;
        let whole = if shot.full { viewport.page_bounds() } else { viewport.bounds() };
        let mut boxes = self.page.boxes(shot.marks || shot.packed).await?;
        let (mut picture, clip) = self.picture_of(element.unwrap_or(whole)).await?;
        let scale = f64::from(picture.width()) / f64::from(clip.2);
        let placed = |bounds: Bounds| bounds.in_picture(clip, scale);

        boxes.retain(|control| {
            (shot.marks || shot.packed) && !control.covered && control.bounds.within(clip).is_some()
        });
        if boxes.len() > MOST_MARKS {
            self.notes.push(format!(
                "Only the first {MOST_MARKS} of {} controls are numbered.",
                boxes.len()
            ));
            boxes.truncate(MOST_MARKS);
        }
        let pieces = boxes.iter().filter_map(|control| {
            Some((placed(control.bounds.within(clip)?), control.element.to_string()))
        });
        let pieces: Vec<_> = pieces.collect();
        if shot.packed {
            picture = paint::pack(&picture, &pieces);
        } else {
            pieces.iter().for_each(|(bounds, number)| paint::mark(&mut picture, *bounds, number));
        }
        Ok(Pictured {
            status: ok(),
            url: self.masked_url(),
            width: picture.width(),
            height: picture.height(),
            marks: boxes
                .into_iter()
                .map(|control| ElementBox { context: Vec::new(), ..control }.to_string())
                .collect(),
            path: None,
            image: Some(Image {
                mime_type: "image/png".to_owned(),
                data: BASE64_STANDARD.encode(encode_png(&picture)?),
            }),
            notes: self.notes.take(),
        })
    }

    /// A picture of the part of a box that is on the page, with secrets blacked out, and that part.
    pub(super) async fn picture_of(&self, wanted: Bounds) -> Result<(RgbImage, Bounds), LiveError> {
        let viewport = self.page.viewport().await?;
        let clip = wanted
            .within(viewport.page_bounds())
            .and_then(|on| on.within(Bounds(on.0, on.1, LONGEST_SIDE, LONGEST_SIDE)));
        let clip =
            clip.ok_or_else(|| Fault::Unusable.because("that takes up no room on the page"))?;
        if wanted.2.max(wanted.3) > LONGEST_SIDE {
            self.notes.push(format!("The picture stops after {LONGEST_SIDE} pixels."));
        }
        let capture = self.capture(clip, &viewport);
        let png = self.page.tab.masked_picture(&self.secrets.redactor, Some(clip), capture).await?;
        Ok((decode_png(&png)?, clip))
    }

    async fn capture(&self, clip: Bounds, viewport: &Viewport) -> Result<Vec<u8>, BrowserError> {
        let is_in_view =
            viewport.bounds().within(clip).is_some_and(|seen| (seen.2, seen.3) == (clip.2, clip.3));
        let area = json!({ "x": clip.0 + viewport.x, "y": clip.1 + viewport.y, "width": clip.2, "height": clip.3, "scale": 1 });
        let asked =
            json!({ "clip": area, "captureBeyondViewport": !is_in_view, "optimizeForSpeed": true });
        browser::picture(&self.page.send("Page.captureScreenshot", asked).await?)
    }
}
