//! A small sentence encoder, which gives texts of similar meaning similar vectors. It runs on the
//! CPU.

mod adapter;
mod install;
mod matrix;
mod weights;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use candle_core::{DType, Device, Module, Tensor};
use candle_nn::LayerNorm;
use candle_transformers::models::bert::{BertEncoder, Config};
use tokenizers::{Tokenizer, TruncationParams};

pub use install::{MODELS, Model, install, installed};
pub use matrix::Matrix;
use weights::Weights;

use crate::advice::{advice, advise};

/// The files of a model, as sentence-transformers saves them.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Texts are truncated to this many tokens.
const MAX_TOKENS: usize = 64;

/// How many texts pass through the model at once.
const BATCH: usize = 64;

/// A model with fewer tokens than this was made for one language.
const MULTILINGUAL_TOKENS: usize = 100_000;

/// The embedding of a text. Its length is 1.
pub type Vector = Vec<f32>;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A failure to fetch or run a model.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    Unusable { folder: PathBuf, cause: String },
    Fetch { url: String, cause: String },
}

advise!(ModelError {
    Self::Unusable { folder, cause } => advice!(
        "cannot use the model in {}: {cause}", folder.display();
        "run `pwg model install`, or set PWG_MODEL to a folder with {}", FILES.join(", ")
    ),
    Self::Fetch { url, cause } => advice!(
        "cannot fetch {url}: {cause}";
        "check the network and the free disk space, or set HF_ENDPOINT to a mirror"
    ),
});

/// A BERT model whose tokens' vectors are averaged.
pub struct Encoder {
    folder: PathBuf,
    tokenizer: Tokenizer,
    weights: Weights,
    /// The embedding that is added to the token at each position.
    positions: Tensor,
    norm: LayerNorm,
    layers: BertEncoder,
    config: Config,
}

impl Encoder {
    /// The encoder in a folder. A process keeps the last one that it loaded, until its file changes.
    pub fn shared(folder: &Path) -> Result<Arc<Self>, ModelError> {
        static LAST: Mutex<Option<(Option<SystemTime>, Arc<Encoder>)>> = Mutex::new(None);
        let [.., weights] = FILES;
        let modified = folder.join(weights).metadata().and_then(|file| file.modified()).ok();
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((then, encoder)) if encoder.folder == folder && *then == modified => {
                Ok(encoder.clone())
            }
            _ => {
                let encoder = Self::read(folder).map_err(|cause| unusable(folder, &cause))?;
                Ok(last.insert((modified, encoder.into())).1.clone())
            }
        }
    }

    fn read(folder: &Path) -> Fallible<Self> {
        let [config, tokenizer, weights] = FILES.map(|name| folder.join(name));
        let config: Config = serde_json::from_str(&fs::read_to_string(config)?)?;
        // Each of the two takes about half of the time.
        let (tokenizer, weights) = std::thread::scope(|scope| {
            let tokenizer = scope.spawn(|| Tokenizer::from_file(tokenizer));
            let weights = Weights::open(&weights);
            (tokenizer.join(), weights)
        });
        let mut tokenizer = tokenizer.map_err(|_| "its tokenizer cannot be read")??;
        let cut = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut))?;
        let (weights, all) = weights?;
        let (size, table) = (config.hidden_size, all.pp("embeddings"));
        let kinds = table.get((config.type_vocab_size, size), "token_type_embeddings.weight")?;
        let positions = table
            .get((config.max_position_embeddings, size), "position_embeddings.weight")?
            .broadcast_add(&kinds.get(0)?)?;
        let norm = candle_nn::layer_norm(size, config.layer_norm_eps, table.pp("LayerNorm"))?;
        let layers = BertEncoder::load(all.pp("encoder"), &config)?;
        Ok(Self { folder: folder.to_owned(), tokenizer, weights, positions, norm, layers, config })
    }

    /// Tells this model from any other, whatever its folder is called.
    pub fn id(&self) -> &str {
        &self.weights.fingerprint
    }

    /// How many numbers a vector has.
    pub fn size(&self) -> usize {
        self.config.hidden_size
    }

    /// Whether it is the model that has the adapter, and that the ranking's weights were fitted with.
    pub fn is_adapted(&self) -> bool {
        self.weights.is_adapted
    }

    pub fn is_multilingual(&self) -> bool {
        self.config.vocab_size >= MULTILINGUAL_TOKENS
    }

    /// The vector of each text.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Vector>, ModelError> {
        self.encode_all(texts).map_err(|cause| unusable(&self.folder, &cause))
    }

    /// Puts vectors into a matrix.
    pub fn matrix(&self, vectors: Vec<Vector>) -> Result<Matrix, ModelError> {
        Matrix::new(vectors, self.size()).map_err(|cause| unusable(&self.folder, &cause))
    }

    /// For each of some texts, its cosine with each row of a matrix.
    pub fn cosines(&self, texts: &[&str], all: &Matrix) -> Result<Vec<Vec<f64>>, ModelError> {
        let products = self.matrix(self.encode(texts)?)?.products(all);
        products.map_err(|cause| unusable(&self.folder, &cause))
    }

    /// The cosine of a text with each of some others.
    pub fn compare(&self, text: &str, others: &[String]) -> Result<Vec<f64>, ModelError> {
        let others = self.encode(&Vec::from_iter(others.iter().map(String::as_str)))?;
        Ok(self.cosines(&[text], &self.matrix(others)?)?.remove(0))
    }

    /// Only texts of one length share a batch, so none is padded.
    fn encode_all(&self, texts: &[&str]) -> Fallible<Vec<Vector>> {
        let mut by_length = BTreeMap::<usize, Vec<(usize, Vec<u32>)>>::new();
        for (at, text) in texts.iter().enumerate() {
            let tokens = self.tokenizer.encode_fast(*text, true)?.get_ids().to_vec();
            by_length.entry(tokens.len()).or_default().push((at, tokens));
        }
        let mut vectors = vec![Vector::new(); texts.len()];
        for (&length, alike) in &by_length {
            let mask = Tensor::zeros((1, 1, 1, length), DType::F32, &Device::Cpu)?;
            for batch in alike.chunks(BATCH) {
                let tokens = batch.iter().flat_map(|(_, tokens)| tokens.iter().copied());
                let input = self.weights.rows(tokens, self.size())?;
                let input = input.reshape((batch.len(), length, self.size()))?;
                let input = input.broadcast_add(&self.positions.narrow(0, 0, length)?)?;
                let sums = self.layers.forward(&self.norm.forward(&input)?, &mask)?.sum(1)?;
                let units = sums.broadcast_div(&sums.sqr()?.sum_keepdim(1)?.sqrt()?)?;
                for ((at, _), vector) in batch.iter().zip(units.to_vec2()?) {
                    vectors[*at] = vector;
                }
            }
        }
        Ok(vectors)
    }
}

fn unusable(folder: &Path, cause: &dyn std::fmt::Display) -> ModelError {
    let cause = cause.to_string().lines().next().unwrap_or_default().to_owned();
    ModelError::Unusable { folder: folder.to_owned(), cause }
}

/// The folder of the small model that `scripts/setup.sh model` fetches.
#[cfg(test)]
pub fn test_model() -> PathBuf {
    let folder = std::env::var_os("PWG_TEST_MODEL");
    folder.expect("PWG_TEST_MODEL is not set; run the tests with `make test`").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_model_gets_the_adapter_and_is_loaded_once() {
        let [first, second] = [(); 2].map(|()| Encoder::shared(&test_model()).unwrap());
        assert!(first.is_adapted() && Arc::ptr_eq(&first, &second));
    }

    #[test]
    fn the_weights_give_what_candles_whole_model_gives() {
        let (folder, text) = (test_model(), "Return the bicycle");
        let encoder = Encoder::shared(&folder).unwrap();
        let ours = encoder.encode(&["Other words here", text, "One"]).unwrap().remove(1);
        let mut tensors =
            candle_core::safetensors::load(folder.join(FILES[2]), &Device::Cpu).unwrap();
        adapter::apply(&mut tensors).unwrap();
        let all = candle_nn::VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        let whole = candle_transformers::models::bert::BertModel::load(all, &encoder.config);
        let tokens = encoder.tokenizer.encode(text, true).unwrap();
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu).unwrap().unsqueeze(0).unwrap();
        let out = whole.unwrap().forward(&ids, &ids.zeros_like().unwrap(), None).unwrap();
        let theirs = out.sum(1).unwrap().to_vec2::<f32>().unwrap().remove(0);
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
        assert!((dot(&ours, &theirs) / dot(&theirs, &theirs).sqrt() - 1.0).abs() < 1e-4);
    }
}
