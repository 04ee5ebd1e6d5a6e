//! A help centre's folder: `markdown`, `html`, and the instructions that a check follows.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use super::instructions::Instructions;
use super::list::{Entry, GuideList, is_slug};
use super::{GuideError, html, markdown};
use crate::model::parse_typed_url;
use crate::text_file::{self, json};

const RECORD: &str = "routes.json";
const FORMAT: u32 = 1;
const DEFAULT_TITLE: &str = "Help";

/// A file to write, or with no content to remove.
pub struct FileChange {
    pub path: PathBuf,
    pub content: Option<Vec<u8>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Article {
    /// Its title where the writer gives none.
    pub title: String,
    #[serde(flatten)]
    pub instructions: Instructions,
}

/// The content of [`RECORD`].
#[derive(Default, Serialize, Deserialize)]
struct Record {
    guides: u32,
    /// The start URL of the app that was walked.
    app: String,
    articles: BTreeMap<String, Article>,
}

pub struct Folder {
    path: PathBuf,
    record: Record,
}

impl Folder {
    /// Opens a folder, which need not exist yet unless it `must_exist`.
    pub fn open(path: &Path, must_exist: bool) -> Result<Self, GuideError> {
        let file = path.join(RECORD);
        let mut record = Record { guides: FORMAT, ..Record::default() };
        if must_exist || file.exists() {
            record = json::read(&file).map_err(|cause| GuideError::folder(&file, cause))?;
        }
        if record.guides != FORMAT {
            let cause = format!("it has format {}, and this pwg reads {FORMAT}", record.guides);
            return Err(GuideError::folder(&file, cause));
        }
        if let Some(slug) = record.articles.keys().find(|slug| !is_slug(slug)) {
            return Err(GuideError::folder(&file, format!("{slug:?} is no slug")));
        }
        if must_exist && record.articles.is_empty() {
            return Err(GuideError::folder(&file, "it has no article"));
        }
        Ok(Self { path: path.to_owned(), record })
    }

    /// The start URL of the app that its articles were made from.
    pub fn app(&self) -> &str {
        &self.record.app
    }

    pub fn len(&self) -> usize {
        self.record.articles.len()
    }

    pub(super) fn articles(&self) -> impl Iterator<Item = (&String, &Article)> {
        self.record.articles.iter()
    }

    /// Fails if a file that is to be written is wholly somebody's own.
    pub fn check_marks(&self, list: &GuideList) -> Result<(), GuideError> {
        let mut slugs = list.articles.iter().map(|entry| entry.slug.as_str()).chain(["index"]);
        slugs.try_for_each(|slug| self.merged(slug, None, "", "").map(drop))
    }

    /// The files of an article that was walked in the app at `start`.
    pub(super) fn put(
        &mut self,
        list: &GuideList,
        entry: &Entry,
        article: Article,
        pictures: Vec<Vec<u8>>,
        start: &Url,
    ) -> Result<Vec<FileChange>, GuideError> {
        let (slug, instructions) = (&entry.slug, &article.instructions);
        let steps =
            markdown::steps(entry, instructions, &public_url(list, start, &instructions.start));
        let text = self.merged(slug, entry.title.as_deref(), &article.title, &steps)?;
        let mut changes = vec![self.change(&format!("markdown/{slug}.md"), text)];
        let picture = |number| format!("markdown/{}", markdown::picture_path(slug, number));
        let surplus = (pictures.len() + 1..).map(|number| self.path.join(picture(number)));
        changes.extend(
            surplus.take_while(|path| path.exists()).map(|path| FileChange { path, content: None }),
        );
        changes.extend((1..).zip(pictures).map(|(number, png)| self.change(&picture(number), png)));
        self.record.app = start.to_string();
        self.record.articles.insert(slug.clone(), article);
        changes.push(self.record_file());
        Ok(changes)
    }

    /// The index and the static site, for the list's articles that have ever been written. The
    /// Markdown of any other stays, since it may hold a writer's text.
    pub(super) fn publish(&mut self, list: &GuideList) -> Result<Vec<FileChange>, GuideError> {
        let is_dropped = |slug: &String, _: &mut _| list.articles.iter().all(|it| it.slug != *slug);
        let dropped: Vec<_> =
            self.record.articles.extract_if(.., is_dropped).map(|it| it.0).collect();
        let page = |slug: &str| format!("html/{slug}.html");
        let removal =
            |slug: &String| FileChange { path: self.path.join(page(slug)), content: None };
        let mut changes: Vec<_> = dropped.iter().map(removal).collect();
        let mut written = Vec::new();
        for entry in &list.articles {
            if let (Some(article), Some(text)) =
                (self.record.articles.get(&entry.slug), self.read(&entry.slug)?)
            {
                let title = markdown::title(&text)
                    .map_or_else(|| markdown::text(&article.title), Into::into);
                written.push((entry, title, text));
            }
        }
        let links: Vec<_> =
            written.iter().map(|(it, title, _)| (&*it.section, title.clone(), &*it.slug)).collect();
        let index =
            self.merged("index", list.title.as_deref(), DEFAULT_TITLE, &markdown::links(&links))?;
        let centre = html::plain_text(markdown::title(&index).unwrap_or(DEFAULT_TITLE));
        let mut searched = Vec::new();
        for (entry, title, text) in &written {
            let title = html::plain_text(&format!("# {title}"));
            changes.push(self.change(&page(&entry.slug), html::page(&centre, &title, text)));
            searched.push([entry.slug.clone(), title, html::plain_text(text)]);
        }
        changes.extend([
            self.change(&page("index"), html::page(&centre, &centre, &index)),
            self.change("html/articles.js", html::search_data(&searched)),
            self.change("html/search.js", html::SCRIPT),
            self.change("html/style.css", html::STYLE),
            self.change("markdown/index.md", index),
            self.record_file(),
        ]);
        self.copy_pictures(Path::new("images"), &mut changes)?;
        Ok(changes)
    }

    /// Adds a copy for the static site of all that is in a folder below `markdown`, the writer's own too.
    fn copy_pictures(
        &self,
        folder: &Path,
        changes: &mut Vec<FileChange>,
    ) -> Result<(), GuideError> {
        let source = self.path.join("markdown").join(folder);
        for entry in source.read_dir().into_iter().flatten().flatten() {
            let name = folder.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.copy_pictures(&name, changes)?;
            } else {
                let content = std::fs::read(entry.path())
                    .map_err(|cause| GuideError::folder(&entry.path(), cause))?;
                changes.push(FileChange {
                    path: self.path.join("html").join(name),
                    content: Some(content),
                });
            }
        }
        Ok(())
    }

    fn change(&self, name: &str, content: impl Into<Vec<u8>>) -> FileChange {
        FileChange { path: self.path.join(name), content: Some(content.into()) }
    }

    fn record_file(&self) -> FileChange {
        self.change(RECORD, format!("{:#}\n", serde_json::json!(self.record)))
    }

    fn markdown_file(&self, slug: &str) -> PathBuf {
        self.path.join(format!("markdown/{slug}.md"))
    }

    fn read(&self, slug: &str) -> Result<Option<String>, GuideError> {
        match text_file::read(&self.markdown_file(slug)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => {
                read.map(Some).map_err(|cause| GuideError::folder(&self.markdown_file(slug), cause))
            }
        }
    }

    fn merged(
        &self,
        slug: &str,
        own_title: Option<&str>,
        default_title: &str,
        part: &str,
    ) -> Result<String, GuideError> {
        markdown::merge(self.read(slug)?.as_deref(), own_title, default_title, part)
            .ok_or_else(|| GuideError::Unmarked(self.markdown_file(slug)))
    }
}

/// Where readers find the page at `path`. A base URL with a path of its own is that page's URL.
fn public_url(list: &GuideList, start: &Url, path: &str) -> Url {
    match list.base_url.as_deref().and_then(|base| parse_typed_url(base).ok()) {
        Some(base) if base.path() != "/" => base,
        base => base.as_ref().unwrap_or(start).join(path).unwrap_or_else(|_| start.clone()),
    }
}
