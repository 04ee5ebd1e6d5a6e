//! Reading words from pixels, with Tesseract.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use image::{DynamicImage, ImageFormat, RgbImage, imageops::FilterType};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::Bounds;
use crate::advice::{advice, advise};

/// Tesseract reads letters best at about twice the size that a screen gives them.
const ENLARGED: u32 = 2;

const LONGEST_RUN: Duration = Duration::from_secs(60);

/// A failure to read a picture.
#[derive(Debug, thiserror::Error)]
pub enum OcrError {
    NotInstalled,
    NoLanguage { wanted: String, installed: Vec<String> },
    Failed(String),
}

advise!(OcrError {
    Self::NotInstalled => advice!(
        "reading pixels needs Tesseract, and no tesseract is on PATH";
        "install it with `apt install tesseract-ocr` or `brew install tesseract`"
    ),
    Self::NoLanguage { wanted, installed } => advice!(
        "Tesseract has no language \"{wanted}\", only {}", installed.join(", ");
        "install its data, as with `apt install tesseract-ocr-deu`"
    ),
    Self::Failed(cause) => advice!("Tesseract failed: {cause}"; "try a smaller area"),
});

fn failed(cause: impl ToString) -> OcrError {
    OcrError::Failed(cause.to_string())
}

/// A word of a picture.
pub struct Word {
    pub text: String,
    /// In the picture's pixels.
    pub bounds: Bounds,
    /// From 0 to 100.
    pub confidence: u8,
    /// The same for the words of one line.
    pub line: [u32; 3],
}

/// A row of Tesseract's TSV output.
#[derive(Deserialize)]
struct Row {
    block_num: u32,
    par_num: u32,
    line_num: u32,
    left: i32,
    top: i32,
    width: i32,
    height: i32,
    conf: f32,
    text: String,
}

/// An installed Tesseract, and the languages that it reads.
#[derive(Clone, Debug)]
pub struct Tesseract {
    program: PathBuf,
    languages: String,
}

impl Tesseract {
    pub const ENGLISH: &str = "eng";

    /// Finds it on the PATH. `languages` are its own codes, joined as in `eng+deu`.
    pub fn find(languages: &str) -> Result<Self, OcrError> {
        let program = which::which("tesseract").map_err(|_| OcrError::NotInstalled)?;
        let listed = std::process::Command::new(&program).arg("--list-langs").output();
        let listed = String::from_utf8_lossy(&listed.map_err(failed)?.stdout).into_owned();
        let installed: Vec<_> = listed.lines().skip(1).map(str::to_owned).collect();
        match languages.split('+').find(|wanted| !installed.iter().any(|it| it == wanted)) {
            Some(wanted) => Err(OcrError::NoLanguage { wanted: wanted.to_owned(), installed }),
            None => Ok(Self { program, languages: languages.to_owned() }),
        }
    }

    /// The words of a picture, line by line.
    pub async fn read(&self, picture: RgbImage) -> Result<Vec<Word>, OcrError> {
        let (width, height) = (picture.width() * ENLARGED, picture.height() * ENLARGED);
        let grey = DynamicImage::from(picture).grayscale();
        let mut png = std::io::Cursor::new(Vec::new());
        let enlarged = grey.resize_exact(width, height, FilterType::CatmullRom);
        enlarged.write_to(&mut png, ImageFormat::Png).map_err(failed)?;
        let running = tokio::time::timeout(LONGEST_RUN, self.run(png.get_ref()));
        let table = running.await.map_err(|_| failed("it took over a minute"))??;

        let mut rows =
            csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_reader(&table[..]);
        let rows: Vec<Row> = rows.deserialize().collect::<Result<_, _>>().map_err(failed)?;
        let word = |row: Row| Word {
            bounds: Bounds(row.left, row.top, row.width, row.height)
                .in_picture(Bounds::default(), 1.0 / f64::from(ENLARGED)),
            confidence: row.conf.round() as u8,
            line: [row.block_num, row.par_num, row.line_num],
            text: row.text,
        };
        Ok(rows.into_iter().filter(|row| !row.text.trim().is_empty()).map(word).collect())
    }

    async fn run(&self, png: &[u8]) -> Result<Vec<u8>, OcrError> {
        let mut child = Command::new(&self.program)
            // Mode 11 finds text anywhere, where the others expect a document's columns.
            .args(["stdin", "stdout", "-l", &self.languages, "--psm", "11", "tsv"])
            .env("OMP_THREAD_LIMIT", "1") // Its threads make it slower on a busy machine.
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(failed)?;
        if let Some(mut input) = child.stdin.take() {
            input.write_all(png).await.map_err(failed)?;
        }
        let output = child.wait_with_output().await.map_err(failed)?;
        if !output.status.success() {
            return Err(failed(String::from_utf8_lossy(&output.stderr).trim()));
        }
        Ok(output.stdout)
    }
}
