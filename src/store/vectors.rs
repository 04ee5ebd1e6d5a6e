//! The embeddings of a snapshot's texts. Each model has its own files, so two are never mixed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::Graph;
use crate::disk;
use crate::encoder::{Encoder, Matrix, Vector};
use crate::model::{ControlId, StateId};

/// Increase this when the choice of encoded texts or the file's layout changes.
const VERSION: u32 = 2;

/// Which texts of a site are meant.
#[derive(Clone, Copy)]
pub enum TextKind {
    /// The names of controls, states and fields, and their words.
    Labels,
    /// Rows, headings and paragraphs.
    Passages,
}

/// The controls and states in which a text appears.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TextSources {
    pub controls: Vec<(StateId, ControlId)>,
    pub states: Vec<StateId>,
    /// Whether the text is one word of the site's vocabulary.
    pub word: bool,
}

/// Some texts of a site, and their embeddings.
pub struct Vectors {
    /// Sorted by the text.
    pub texts: Vec<(String, TextSources)>,
    /// A row for each text.
    pub matrix: Matrix,
}

/// The vectors that a graph has read or computed, by the names of their files.
pub(super) type LoadedVectors = Mutex<HashMap<String, Arc<Vectors>>>;

impl Vectors {
    pub fn position(&self, text: &str) -> Option<usize> {
        self.texts.binary_search_by(|(own, _)| own.as_str().cmp(text)).ok()
    }

    /// A damaged file counts as missing.
    fn read(path: &Path, encoder: &Encoder) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        let (head, numbers) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let texts: Vec<_> = serde_json::from_slice(head).ok()?;
        Some(Self { matrix: Matrix::from_bytes(numbers, texts.len(), encoder.size())?, texts })
    }

    fn write(&self, path: &Path) -> std::io::Result<()> {
        let mut bytes = serde_json::to_vec(&self.texts)?;
        bytes.push(b'\n');
        self.matrix.write(&mut bytes)?;
        disk::replace(path, &bytes)
    }
}

fn file_name(encoder: &Encoder, kind: TextKind) -> String {
    let kind = match kind {
        TextKind::Labels => "labels",
        TextKind::Passages => "passages",
    };
    format!("vectors-{VERSION}-{kind}-{}", encoder.id())
}

impl Graph {
    /// The vectors that were kept for a model.
    pub fn vectors(&self, encoder: &Encoder, kind: TextKind) -> Option<Arc<Vectors>> {
        let (name, mut loaded) = (file_name(encoder, kind), self.loaded_vectors());
        if !loaded.contains_key(&name) {
            loaded.insert(name.clone(), Vectors::read(&self.path.join(&name), encoder)?.into());
        }
        loaded.get(&name).cloned()
    }

    /// The vectors of another snapshot of the site, most of whose texts this one will have too.
    pub fn earlier_vectors(&self, encoder: &Encoder, kind: TextKind) -> HashMap<String, Vector> {
        let site = self.path.ancestors().nth(2).filter(|_| self.path.is_dir());
        let mut folders = site
            .and_then(|site| site.join("snapshots").read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let name = file_name(encoder, kind);
        let found = folders.find_map(|folder| Vectors::read(&folder.path().join(&name), encoder));
        let pairs = |kept: Vectors| kept.texts.into_iter().map(|it| it.0).zip(kept.matrix.rows());
        found.into_iter().flat_map(pairs).collect()
    }

    /// Keeps vectors in memory, and beside the snapshot. Where they cannot be saved, as for a graph
    /// file, the next reader computes them again.
    pub fn keep_vectors(&self, encoder: &Encoder, kind: TextKind, made: Vectors) -> Arc<Vectors> {
        let (name, made) = (file_name(encoder, kind), Arc::new(made));
        made.write(&self.path.join(&name)).ok();
        self.loaded_vectors().insert(name, made.clone());
        made
    }

    fn loaded_vectors(&self) -> MutexGuard<'_, HashMap<String, Arc<Vectors>>> {
        self.vectors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
