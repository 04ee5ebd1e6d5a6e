//! The words in the pixels of the viewport, an element or a rectangle.

use serde_json::{Value, json};

use super::{Bounds, Viewer};
use crate::live::{Fault, LiveError, Target};
use crate::page::{OcrError, Ref, Tesseract, Word};

impl From<OcrError> for LiveError {
    fn from(error: OcrError) -> Self {
        Fault::Unusable.of(&error)
    }
}

impl Viewer<'_> {
    pub(super) async fn ocr(
        &self,
        target: &Target,
        rect: Option<&str>,
        language: Option<&str>,
    ) -> Result<Vec<Value>, LiveError> {
        let tesseract = Tesseract::find(language.unwrap_or(Tesseract::ENGLISH))?;
        let area = match (rect, target.ways()) {
            (None, 0) => self.page.viewport().await?.bounds(),
            (None, _) => self.scroll_to(target).await?,
            (Some(rect), 0) => parse_rectangle(rect).ok_or_else(|| {
                let error = Fault::Usage.because(format!("\"{rect}\" is not a rectangle"));
                error.hint("Give it as LEFT,TOP,WIDTH,HEIGHT, in whole pixels of the viewport.")
            })?,
            (Some(_), _) => {
                let error = Fault::Usage.because("both an element and a rectangle are given");
                return Err(error.hint("Give one of them."));
            }
        };
        let (picture, clip) = self.picture_of(area).await?;
        let scale = f64::from(clip.2) / f64::from(picture.width());
        let words = tesseract.read(picture).await?;
        if words.is_empty() {
            self.notes.push("Tesseract found no words there.");
        }

        let in_viewport = |bounds: Bounds| {
            let Bounds(left, top, width, height) = bounds.in_picture(Bounds::default(), scale);
            Bounds(left + clip.0, top + clip.1, width, height)
        };
        let boxes: Vec<_> = words.iter().map(|word| in_viewport(word.bounds)).collect();
        let refs: Vec<Option<Ref>> = self.page.tab.call_in(None, "refsOfBoxes", &boxes).await?;
        // A secret may be read as several words.
        let spaced = |word: &Word| format!("{} ", word.text);
        let texts: Vec<_> = words.iter().map(spaced).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let lines = words.chunk_by(|word, next| word.line == next.line);
        let lines: Vec<String> = lines.map(|line| line.iter().map(spaced).collect()).collect();
        let lines: Vec<_> = lines.iter().map(String::as_str).collect();
        let texts = self.secrets.redactor.pieces(&texts, &lines);
        let placed = words.iter().zip(texts).zip(boxes).zip(refs);
        Ok(placed
            .map(|(((word, text), bounds), element)| {
                json!({ "text": text.trim_end(), "box": bounds, "ref": element, "confidence": word.confidence })
            })
            .collect())
    }
}

/// Parses `LEFT,TOP,WIDTH,HEIGHT`.
fn parse_rectangle(typed: &str) -> Option<Bounds> {
    let numbers: Option<Vec<i32>> = typed.split(',').map(|part| part.trim().parse().ok()).collect();
    let [left, top, width, height] = numbers?[..] else { return None };
    (width > 0 && height > 0).then_some(Bounds(left, top, width, height))
}
