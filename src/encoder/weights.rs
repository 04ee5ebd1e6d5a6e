//! A safetensors file, read in part. The table of tokens is most of it and a text needs a few of
//! its rows, so those are read when they are needed.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};
use sha2::{Digest, Sha256};

use super::{Fallible, adapter};

const TOKENS: &str = "embeddings.word_embeddings.weight";

/// How many bytes of each tensor go into the fingerprint.
const SAMPLE: usize = 256;

pub struct Weights {
    file: Mutex<File>,
    /// Where the table of tokens begins.
    table: u64,
    /// Tells this model, with its adapter, from any other.
    pub fingerprint: String,
    pub is_adapted: bool,
}

impl Weights {
    /// Opens a file, and reads every tensor but the table of tokens. The model that the adapter was
    /// trained on gets the adapter.
    pub fn open(path: &Path) -> Fallible<(Self, VarBuilder<'static>)> {
        let file = File::open(path)?;
        let length = u64::from_le_bytes(read(&file, 0, 8)?.as_slice().try_into()?);
        let header: Metadata = serde_json::from_slice(&read(&file, 8, length)?)?;
        // The fingerprint takes the tensors in the order of their names.
        let header: BTreeMap<_, _> = header.tensors().into_iter().collect();
        let (mut tensors, mut table, mut hash) = (HashMap::new(), None, Sha256::new());
        for (name, TensorInfo { dtype, shape, data_offsets: (start, end) }) in header {
            let name = name.trim_start_matches("bert.");
            let at = (*start as u64).saturating_add(8 + length);
            if *dtype != Dtype::F32 {
                continue;
            } else if name == TOKENS {
                table = Some(at);
                continue;
            }
            let bytes = read(&file, at, (end - start) as u64)?;
            hash.update(&bytes[..bytes.len().min(SAMPLE)]);
            tensors.insert(name.to_owned(), floats(&bytes, shape)?);
        }
        let table = table.ok_or("it is no BERT model of 32-bit numbers")?;
        let mut fingerprint = format!("{:.16x}", hash.finalize());
        let is_adapted = fingerprint == adapter::BASE;
        if is_adapted {
            fingerprint = format!("{fingerprint}-{}", adapter::apply(&mut tensors)?);
        }
        let all = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        Ok((Self { file: file.into(), table, fingerprint, is_adapted }, all))
    }

    /// The vectors of some tokens, one after another.
    pub fn rows(&self, tokens: impl Iterator<Item = u32>, size: usize) -> Fallible<Tensor> {
        let (row, mut bytes) = (4 * size as u64, Vec::new());
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for token in tokens {
            bytes.append(&mut read(&file, self.table + u64::from(token) * row, row)?);
        }
        floats(&bytes, &[bytes.len() / 4])
    }
}

fn floats(bytes: &[u8], shape: &[usize]) -> Fallible<Tensor> {
    Ok(Tensor::from_raw_buffer(bytes, DType::F32, shape, &Device::Cpu)?)
}

fn read(mut file: &File, at: u64, length: u64) -> Fallible<Vec<u8>> {
    if at.saturating_add(length) > file.metadata()?.len() {
        return Err("its weights are cut short or damaged".into());
    }
    let mut bytes = vec![0; usize::try_from(length)?];
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
