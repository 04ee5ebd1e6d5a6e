//! The embeddings of a snapshot's texts. Each model has its own file, so two are never mixed.

use std::collections::{BTreeMap, HashMap};

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Graph;
use crate::disk;
use crate::encoder::{Encoder, Vector};
use crate::model::{ControlId, StateId};

/// Increase this when the choice of encoded texts or the file's layout changes.
const VERSION: u32 = 1;

/// The controls and states in which a text appears.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TextSources {
    pub controls: Vec<(StateId, ControlId)>,
    #[serde(rename = "screens")]
    pub states: Vec<StateId>,
    /// Whether the text is one word of the site's vocabulary.
    pub word: bool,
}

/// The texts of a site, and their embeddings.
pub struct Vectors {
    pub texts: BTreeMap<String, TextSources>,
    /// In the order of the texts.
    pub vectors: Vec<Vector>,
}

fn file_in(folder: &Path, encoder: &Encoder) -> PathBuf {
    folder.join(format!("vectors-{VERSION}-{}", encoder.id()))
}

impl Graph {
    /// The vectors that were kept for a model.
    pub fn vectors(&self, encoder: &Encoder) -> Option<Vectors> {
        Self::read_vectors(&self.path, encoder)
    }

    /// The vectors of another snapshot of the site, most of whose texts this one will have too.
    pub fn earlier_vectors(&self, encoder: &Encoder) -> HashMap<String, Vector> {
        let site = self.path.ancestors().nth(2).filter(|_| self.path.is_dir());
        let mut folders = site
            .and_then(|site| site.join("snapshots").read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let found = folders.find_map(|folder| Self::read_vectors(&folder.path(), encoder));
        found.into_iter().flat_map(|kept| kept.texts.into_keys().zip(kept.vectors)).collect()
    }

    /// A damaged file counts as missing.
    fn read_vectors(folder: &Path, encoder: &Encoder) -> Option<Vectors> {
        let bytes = std::fs::read(file_in(folder, encoder)).ok()?;
        let (head, numbers) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let texts: BTreeMap<String, TextSources> = serde_json::from_slice(head).ok()?;
        let numbers: Vec<f32> =
            numbers.as_chunks().0.iter().map(|&n| f32::from_le_bytes(n)).collect();
        let vectors = numbers.chunks(encoder.size()).map(<[f32]>::to_vec).collect();
        (numbers.len() == texts.len() * encoder.size()).then_some(Vectors { texts, vectors })
    }

    /// Keeps vectors beside a snapshot. This fails for a graph file, which has no folder.
    pub fn keep_vectors(&self, encoder: &Encoder, kept: &Vectors) -> std::io::Result<()> {
        let mut bytes = serde_json::to_vec(&kept.texts)?;
        bytes.push(b'\n');
        bytes.extend(kept.vectors.iter().flatten().flat_map(|number| number.to_le_bytes()));
        disk::replace(&file_in(&self.path, encoder), &bytes)
    }
}
