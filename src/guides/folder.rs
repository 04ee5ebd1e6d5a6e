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

const ROUTES: &str = "routes.json";
const FORMAT: u32 = 1;
const DEFAULT_TITLE: &str = "Help";

/// A file to write, or with no content to remove.
pub struct FileChange {
    pub path: PathBuf,
    pub content: Option<Vec<u8>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Article {
    /// Its title where the writer gives none.
    pub title: String,
    /// The goal or action that it was written for.
    pub question: String,
    /// A hash of its steps' words, and how many pictures they have.
    pub digest: String,
    pub pictures: usize,
    #[serde(flatten)]
    pub instructions: Instructions,
}

/// The content of [`ROUTES`].
#[derive(Default, Serialize, Deserialize)]
struct Routes {
    guides: u32,
    /// The start URL of the app that was walked.
    app: String,
    /// The public URL that was last given.
    base_url: Option<String>,
    articles: BTreeMap<String, Article>,
}

pub struct Folder {
    path: PathBuf,
    routes: Routes,
}

impl Folder {
    /// Opens a folder, which need not exist yet unless it `must_exist`.
    pub fn open(path: &Path, must_exist: bool) -> Result<Self, GuideError> {
        let file = path.join(ROUTES);
        let mut routes = Routes { guides: FORMAT, ..Routes::default() };
        if must_exist || file.exists() {
            routes = json::read(&file).map_err(|cause| GuideError::folder(&file, cause))?;
        }
        if routes.guides != FORMAT {
            let cause = format!("it has format {}, and this pwg reads {FORMAT}", routes.guides);
            return Err(GuideError::folder(&file, cause));
        }
        if let Some(slug) = routes.articles.keys().find(|slug| !is_slug(slug)) {
            return Err(GuideError::folder(&file, format!("{slug:?} is no slug")));
        }
        if must_exist && routes.articles.is_empty() {
            return Err(GuideError::folder(&file, "it has no article"));
        }
        Ok(Self { path: path.to_owned(), routes })
    }

    /// The start URL of the app that its articles were made from.
    pub fn app(&self) -> &str {
        &self.routes.app
    }

    pub fn base_url(&self) -> Option<&String> {
        self.routes.base_url.as_ref()
    }

    pub fn len(&self) -> usize {
        self.routes.articles.len()
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn article(&self, slug: &str) -> Option<&Article> {
        self.routes.articles.get(slug)
    }

    pub(super) fn articles(&self) -> impl Iterator<Item = (&String, &Article)> {
        self.routes.articles.iter()
    }

    /// Fails if a file that is to be written is wholly somebody's own.
    pub fn check_marks(&self, list: &GuideList) -> Result<(), GuideError> {
        let index = self.path.join("html/index.html");
        if index.exists() && !self.path.join(ROUTES).exists() {
            return Err(GuideError::Foreign(index));
        }
        let mut slugs = list.articles.iter().map(|entry| entry.slug.as_str()).chain(["index"]);
        slugs.try_for_each(|slug| self.merged(slug, None, "", "").map(drop))
    }

    /// Why an article's files are not those that its instructions were written as.
    pub(super) fn mismatch(
        &self,
        slug: &str,
        article: &Article,
    ) -> Result<Option<String>, GuideError> {
        let mut pictures =
            (1..=article.pictures).map(|number| markdown::picture_path(slug, number));
        let missing = pictures.find(|name| !self.path.join("markdown").join(name).exists());
        Ok(match self.read(slug)? {
            None => Some(format!("{slug}.md is missing")),
            Some(text) if markdown::digest_of_part(&text).as_ref() != Some(&article.digest) => {
                Some("its steps were edited by hand, and so cannot be checked".to_owned())
            }
            Some(_) => missing.map(|name| format!("{name} is missing")),
        })
    }

    /// The articles that a list no longer has.
    pub(super) fn dropped(&self, list: &GuideList) -> Vec<String> {
        let slugs = self.routes.articles.keys();
        slugs.filter(|slug| list.articles.iter().all(|it| it.slug != **slug)).cloned().collect()
    }

    /// The files of an article that was walked in the app at `start`.
    pub(super) fn put(
        &mut self,
        list: &GuideList,
        entry: &Entry,
        mut article: Article,
        pictures: Vec<Vec<u8>>,
        start: &Url,
    ) -> Result<Vec<FileChange>, GuideError> {
        let (slug, instructions) = (&entry.slug, &article.instructions);
        let steps =
            markdown::steps(entry, instructions, &public_url(list, start, &instructions.start));
        // A title that pwg chose for another goal is not the writer's.
        let earlier = self.routes.articles.get(slug).map(|earlier| markdown::text(&earlier.title));
        let has_default = earlier.is_some()
            && self.read(slug)?.as_deref().and_then(markdown::title) == earlier.as_deref();
        let title = entry.title.as_ref().or(has_default.then_some(&article.title));
        let text = self.merged(slug, title.map(String::as_str), &article.title, &steps)?;
        (article.digest, article.pictures) =
            (markdown::digest_of_part(&text).unwrap_or_default(), pictures.len());
        let mut changes = vec![self.change(&format!("markdown/{slug}.md"), text)];
        let picture = |number| format!("markdown/{}", markdown::picture_path(slug, number));
        let surplus = (pictures.len() + 1..).map(|number| self.path.join(picture(number)));
        changes.extend(
            surplus.take_while(|path| path.exists()).map(|path| FileChange { path, content: None }),
        );
        changes.extend((1..).zip(pictures).map(|(number, png)| self.change(&picture(number), png)));
        (self.routes.app, self.routes.base_url) = (start.to_string(), list.base_url.clone());
        self.routes.articles.insert(slug.clone(), article);
        changes.push(self.routes_file());
        Ok(changes)
    }

    /// The index and the static site, for the list's articles that have ever been written. The
    /// Markdown of any other stays, since it may hold a writer's text.
    pub fn publish(&mut self, list: &GuideList) -> Result<Vec<FileChange>, GuideError> {
        let dropped = self.dropped(list);
        self.routes.articles.retain(|slug, _| !dropped.contains(slug));
        let page = |slug: &str| format!("html/{slug}.html");
        let removal =
            |slug: &String| FileChange { path: self.path.join(page(slug)), content: None };
        let mut changes: Vec<_> = dropped.iter().map(removal).collect();
        let mut written = Vec::new();
        for entry in &list.articles {
            if let (Some(article), Some(text)) =
                (self.routes.articles.get(&entry.slug), self.read(&entry.slug)?)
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
            self.change("markdown/index.md", index),
            self.routes_file(),
        ]);
        // The style sheet is the writer's to change.
        changes.extend(
            Some(self.change("html/style.css", html::STYLE)).filter(|it| !it.path.exists()),
        );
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

    fn routes_file(&self) -> FileChange {
        self.change(ROUTES, format!("{:#}\n", serde_json::json!(self.routes)))
    }

    pub(super) fn markdown_file(&self, slug: &str) -> PathBuf {
        self.path.join(format!("markdown/{slug}.md"))
    }

    pub(super) fn read(&self, slug: &str) -> Result<Option<String>, GuideError> {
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
