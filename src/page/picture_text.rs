//! Adding the text of a page's pictures and canvases to an observation, for `crawl --ocr`.

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::observation::Block;
use super::picture::crop;
use super::{Bounds, Observation, PictureReader, Ref, Tab, decode_png};
use crate::browser::BrowserError;

/// The most pictures that are read of one page.
const MOST_PICTURES: usize = 12;

/// A picture, as `listPictures` in `js/pictures.js` reports it.
#[derive(Deserialize)]
struct Picture {
    #[serde(rename = "ref")]
    element: Ref,
    /// None if only its pixels tell whether it has changed.
    source: Option<String>,
    navigation: bool,
}

/// Where a picture is shown, and the viewport's width.
#[derive(Deserialize)]
struct InView {
    #[serde(rename = "box")]
    bounds: Bounds,
    width: f64,
}

impl Tab {
    pub(super) async fn add_picture_texts(
        &self,
        reader: &PictureReader,
        seen: &mut Observation,
    ) -> Result<(), BrowserError> {
        let pictures: Vec<Picture> = self.call_in(None, "listPictures", &()).await?;
        if pictures.len() > MOST_PICTURES {
            let all = pictures.len();
            seen.cuts.push(format!("Only the first {MOST_PICTURES} of {all} pictures were read."));
        }
        for picture in pictures.iter().take(MOST_PICTURES) {
            let navigation = picture.navigation;
            let lines = self.picture_lines(reader, picture, &mut seen.cuts).await?;
            let block = |text| Block { text, navigation, ..Block::default() };
            seen.blocks.extend(lines.into_iter().map(block));
        }
        Ok(())
    }

    async fn picture_lines(
        &self,
        reader: &PictureReader,
        picture: &Picture,
        cuts: &mut Vec<String>,
    ) -> Result<Vec<String>, BrowserError> {
        let by_source = picture.source.as_ref().map(|source| Sha256::digest(source).into());
        if let Some(lines) = by_source.and_then(|hash| reader.remembered(&hash)) {
            return Ok(lines);
        }
        let shown: Option<InView> = self.call_in(None, "showPicture", &picture.element).await?;
        let png = if shown.is_some() { self.screenshot().await? } else { Vec::new() };
        self.call_in::<()>(None, "restoreScroll", &()).await?;
        let Some(InView { bounds, width }) = shown else { return Ok(Vec::new()) };

        let screen = decode_png(&png)?;
        let area = bounds.in_picture(Bounds::default(), f64::from(screen.width()) / width);
        let Some(pixels) = crop(&screen, area) else { return Ok(Vec::new()) };
        if pixels.width() + 1 < area.2.unsigned_abs() || pixels.height() + 1 < area.3.unsigned_abs()
        {
            cuts.push("Only a part of a picture that is larger than the window was read.".into());
        }
        let by_pixels = Sha256::digest(pixels.as_raw()).into();
        let lines = match reader.remembered(&by_pixels) {
            Some(lines) => lines,
            None => match reader.sure_lines(pixels).await {
                Ok(lines) => lines,
                Err(error) => {
                    cuts.push(format!("A picture was not read: {error}."));
                    Vec::new()
                }
            },
        };
        reader.remember(by_source.into_iter().chain([by_pixels]), &lines);
        Ok(lines)
    }
}
