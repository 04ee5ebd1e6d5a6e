//! The lines of text in pictures, remembered so that a crawl reads each picture once.

use std::collections::HashMap;
use std::sync::Mutex;

use image::RgbImage;

use super::ocr::{OcrError, Tesseract, Word};
use crate::browser::lock;

/// Tesseract finds words in any photograph, but is seldom this sure of them.
const LEAST_CONFIDENCE: u8 = 70;

/// Reads pictures for all the tabs of a crawl, each picture once.
#[derive(Debug)]
pub struct PictureReader {
    tesseract: Tesseract,
    /// The lines of each picture, by the hash of its source and by that of its pixels.
    known: Mutex<HashMap<[u8; 32], Vec<String>>>,
}

impl PictureReader {
    pub fn new(tesseract: Tesseract) -> Self {
        Self { tesseract, known: Mutex::default() }
    }

    /// Each line's words of which Tesseract is sure, unless they are only a stray letter or sign.
    pub(super) async fn sure_lines(&self, pixels: RgbImage) -> Result<Vec<String>, OcrError> {
        let words = self.tesseract.read(pixels).await?;
        let join = |line: &[Word]| {
            let sure = line.iter().filter(|word| word.confidence >= LEAST_CONFIDENCE);
            sure.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
        };
        let lines = words.chunk_by(|word, next| word.line == next.line).map(join);
        Ok(lines.filter(|line| line.chars().filter(|c| c.is_alphanumeric()).count() > 1).collect())
    }

    pub(super) fn remember(&self, hashes: impl Iterator<Item = [u8; 32]>, lines: &[String]) {
        lock(&self.known).extend(hashes.map(|hash| (hash, lines.to_vec())));
    }

    pub(super) fn remembered(&self, hash: &[u8; 32]) -> Option<Vec<String>> {
        lock(&self.known).get(hash).cloned()
    }
}
