//! Reading a help centre's folder: its contents, one article, and the files to publish.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use serde::Serialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::pieces::{Piece, pieces_of};
use super::{Folder, GuideError, GuideList, html, markdown};

/// An article of a list.
#[derive(Serialize)]
pub struct Listed<'a> {
    pub slug: &'a str,
    goal: Option<&'a str>,
    action: Option<&'a str>,
    section: &'a str,
    /// None until it has been written.
    title: Option<String>,
}

impl Folder {
    pub fn contents<'a>(&self, list: &'a GuideList) -> Result<Vec<Listed<'a>>, GuideError> {
        let mut all = Vec::new();
        for entry in &list.articles {
            let title = self.written(&entry.slug)?.map(|text| {
                html::plain_text(&format!("# {}", markdown::title(&text).unwrap_or(&entry.slug)))
            });
            let (goal, action) = (entry.goal.as_deref(), entry.action.as_deref());
            all.push(Listed { slug: &entry.slug, goal, action, section: &entry.section, title });
        }
        Ok(all)
    }

    /// A written article, with the pictures that pwg took for it.
    pub fn pieces(&self, slug: &str) -> Result<Option<Vec<Piece>>, GuideError> {
        let count = self.article(slug).map_or(0, |article| article.pictures);
        let picture = |path: &str| {
            let mut own = (1..=count).map(|number| markdown::picture_path(slug, number));
            fs::read(self.path().join("markdown").join(own.find(|own| own == path)?)).ok()
        };
        Ok(self.written(slug)?.map(|text| pieces_of(&text, picture)))
    }

    /// A ZIP file of `markdown` and `html`, less what dropped articles have left there. The
    /// instructions are not in it, since they name sample records.
    pub fn archive(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for part in ["html", "markdown"] {
            self.pack(Path::new(part), &mut zip)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn pack(&self, folder: &Path, zip: &mut ZipWriter<Cursor<Vec<u8>>>) -> io::Result<()> {
        let mut entries = self.path().join(folder).read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            if self.is_of_dropped(&entry.file_name().to_string_lossy()) {
                continue;
            }
            if kind.is_dir() {
                self.pack(&name, zip)?;
            } else if kind.is_file() {
                zip.start_file(name.to_string_lossy().into_owned(), SimpleFileOptions::default())?;
                zip.write_all(&fs::read(entry.path())?)?;
            }
        }
        Ok(())
    }

    /// Whether a name is that of a dropped article's Markdown, or of its folder of pictures.
    fn is_of_dropped(&self, name: &str) -> bool {
        let slug = name.strip_suffix(".md").unwrap_or(name);
        !["index", "images"].contains(&slug)
            && self.article(slug).is_none()
            && self.markdown_file(slug).exists()
    }

    fn written(&self, slug: &str) -> Result<Option<String>, GuideError> {
        self.article(slug).map_or(Ok(None), |_| self.read(slug))
    }
}
