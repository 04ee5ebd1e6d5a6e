//! Adding the text of a page's pictures and canvases to an observation, for `crawl --ocr`.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::observation::Block;
use super::ocr::{Tesseract, Word};
use super::picture::crop;
use super::{Bounds, Observation, Ref, Tab, decode_png};
use crate::browser::{BrowserError, lock};

/// The most pictures that are read of one page.
const MOST_PICTURES: usize = 12;

/// Tesseract finds words in any photograph, but is seldom this sure of them.
const LEAST_CONFIDENCE: u8 = 70;

/// Reads pictures for all the tabs of a crawl, each picture once.
#[derive(Debug)]
pub struct PictureReader {
    tesseract: Tesseract,
    /// The lines of each picture, by the hash of its source and by that of its pixels.
    known: Mutex<HashMap<[u8; 32], Vec<String>>>,
}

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

impl PictureReader {
    pub fn new(tesseract: Tesseract) -> Self {
        Self { tesseract, known: Mutex::default() }
    }

    pub(super) async fn add_texts(
        &self,
        tab: &Tab,
        seen: &mut Observation,
    ) -> Result<(), BrowserError> {
        let pictures: Vec<Picture> = tab.call_in(None, "listPictures", &()).await?;
        if pictures.len() > MOST_PICTURES {
            let all = pictures.len();
            seen.cuts.push(format!("Only the first {MOST_PICTURES} of {all} pictures were read."));
        }
        for picture in pictures.iter().take(MOST_PICTURES) {
            let navigation = picture.navigation;
            let lines = self.lines_of(tab, picture, &mut seen.cuts).await?;
            let block = |text| Block { text, navigation, ..Block::default() };
            seen.blocks.extend(lines.into_iter().map(block));
        }
        Ok(())
    }

    async fn lines_of(
        &self,
        tab: &Tab,
        picture: &Picture,
        cuts: &mut Vec<String>,
    ) -> Result<Vec<String>, BrowserError> {
        let by_source = picture.source.as_ref().map(|source| Sha256::digest(source).into());
        if let Some(lines) = by_source.and_then(|hash| self.remembered(&hash)) {
            return Ok(lines);
        }
        let shown: Option<InView> = tab.call_in(None, "showPicture", &picture.element).await?;
        let png = if shown.is_some() { tab.screenshot().await? } else { Vec::new() };
        tab.call_in::<()>(None, "restoreScroll", &()).await?;
        let Some(InView { bounds, width }) = shown else { return Ok(Vec::new()) };

        let screen = decode_png(&png)?;
        let area = bounds.in_picture(Bounds::default(), f64::from(screen.width()) / width);
        let Some(pixels) = crop(&screen, area) else { return Ok(Vec::new()) };
        if pixels.width() + 1 < area.2.unsigned_abs() || pixels.height() + 1 < area.3.unsigned_abs()
        {
            cuts.push("Only a part of a picture that is larger than the window was read.".into());
        }
        let by_pixels = Sha256::digest(pixels.as_raw()).into();
        let lines = match self.remembered(&by_pixels) {
            Some(lines) => lines,
            None => match self.tesseract.read(pixels).await {
                Ok(words) => sure_lines(&words),
                Err(error) => {
                    cuts.push(format!("A picture was not read: {error}."));
                    Vec::new()
                }
            },
        };
        let hashes = by_source.into_iter().chain([by_pixels]);
        lock(&self.known).extend(hashes.map(|hash| (hash, lines.clone())));
        Ok(lines)
    }

    fn remembered(&self, hash: &[u8; 32]) -> Option<Vec<String>> {
        lock(&self.known).get(hash).cloned()
    }
}

/// Each line's words of which Tesseract is sure, unless they are only a stray letter or sign.
fn sure_lines(words: &[Word]) -> Vec<String> {
    let join = |line: &[Word]| {
        let sure = line.iter().filter(|word| word.confidence >= LEAST_CONFIDENCE);
        sure.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    };
    let lines = words.chunk_by(|word, next| word.line == next.line).map(join);
    lines.filter(|line| line.chars().filter(|c| c.is_alphanumeric()).count() > 1).collect()
}
