//! The JSON files in a site's folder that hold what users said. Each is replaced whole, and no crawl
//! touches it.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::At;
use super::{Graph, Home, StoreError};
use crate::disk;
use crate::model::{PhraseFile, SiteKey};
use crate::text_file::json;

pub struct UserFile<T> {
    pub path: PathBuf,
    content: PhantomData<T>,
}

impl<T: Default + Serialize + DeserializeOwned> UserFile<T> {
    pub fn new(home: &Home, site: &SiteKey, name: &str) -> Self {
        Self { path: home.site_path(site).join(name), content: PhantomData }
    }

    /// A missing file is an empty one. A damaged file is an error, so that it is never overwritten.
    pub fn read(&self) -> io::Result<T> {
        if !self.path.try_exists()? {
            return Ok(T::default());
        }
        json::read(&self.path).map_err(io::Error::other)
    }

    /// Keeps other writers out until the result is dropped.
    pub fn lock(&self) -> Result<File, StoreError> {
        let made = self.path.parent().map_or(Ok(()), disk::create_private);
        made.and_then(|()| disk::lock(&self.path.with_extension("lock"))).at(&self.path)
    }

    pub fn save(&self, content: &T) -> Result<(), StoreError> {
        let save = || disk::replace(&self.path, &serde_json::to_vec_pretty(content)?);
        save().at(&self.path)
    }
}

impl Home {
    /// The phrases that were taught for a site.
    pub fn phrases(&self, site: &SiteKey) -> Result<PhraseFile, StoreError> {
        let file = self.phrase_file(site);
        let repair = "correct the file, or delete it and teach the phrases again";
        let damaged = |cause: io::Error| StoreError::Damaged(cause.to_string());
        file.read().map_err(|cause| damaged(cause).in_path(&file.path, repair))
    }

    /// Gives a graph the phrases of its site, or a warning if they cannot be read.
    pub fn with_phrases_of(&self, site: &SiteKey, mut graph: Graph) -> Graph {
        match self.phrases(site) {
            Ok(file) => return graph.with_phrases(file.phrases),
            Err(error) => graph.warnings.push(format!("no taught phrase is used, because {error}")),
        }
        graph
    }

    pub fn phrase_file(&self, site: &SiteKey) -> UserFile<PhraseFile> {
        UserFile::new(self, site, "phrases.json")
    }
}
