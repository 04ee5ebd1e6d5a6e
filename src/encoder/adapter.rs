//! The adapter: a low-rank change to the layers of all-MiniLM-L6-v2, which brings questions nearer
//! to the labels that answer them. `train/adapter.py` makes it.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use sha2::{Digest, Sha256};

use super::Fallible;

const ADAPTER: &[u8] = include_bytes!("adapter.safetensors");

/// The fingerprint of the model that it was trained on.
pub const BASE: &str = "0ea9b4cbb2e5d953";

/// Adds the adapter to the tensors of its model, and returns a text that tells it from other adapters.
pub fn apply(tensors: &mut HashMap<String, Tensor>) -> Fallible<String> {
    let adapter = candle_core::safetensors::load_buffer(ADAPTER, &Device::Cpu)?;
    for (name, up) in &adapter {
        let Some(layer) = name.strip_suffix(".up") else { continue };
        let down = adapter.get(&format!("{layer}.down")).ok_or("the adapter is incomplete")?;
        let weight = tensors.get_mut(&format!("{layer}.weight")).ok_or("a layer is missing")?;
        *weight = weight.add(&up.to_dtype(DType::F32)?.matmul(&down.to_dtype(DType::F32)?)?)?;
    }
    Ok(format!("{:.8x}", Sha256::digest(ADAPTER)))
}
