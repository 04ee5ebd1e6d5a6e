//! The embeddings of many texts. They are stored as 16-bit numbers.

use std::io;

use candle_core::{DType, Device, Result, Tensor};

/// An embedding in each row.
pub struct Matrix(Tensor);

impl Matrix {
    /// The numbers are rounded as in a file, so that a matrix gives the same cosines when it is read again.
    pub(super) fn new(rows: Vec<Vec<f32>>, size: usize) -> Result<Self> {
        let all = Tensor::from_vec(rows.concat(), (rows.len(), size), &Device::Cpu)?;
        Ok(Self(all.to_dtype(DType::F16)?.to_dtype(DType::F32)?))
    }

    /// None if there are not just as many bytes as so many rows of this size take.
    pub fn from_bytes(bytes: &[u8], rows: usize, size: usize) -> Option<Self> {
        let read = || Tensor::from_raw_buffer(bytes, DType::F16, &[rows, size], &Device::Cpu);
        let numbers = (bytes.len() == rows * size * 2).then(read)?;
        numbers.and_then(|numbers| numbers.to_dtype(DType::F32)).ok().map(Self)
    }

    pub fn write(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.0.to_dtype(DType::F16).and_then(|half| half.write_bytes(out)).map_err(io::Error::other)
    }

    pub fn rows(&self) -> Vec<Vec<f32>> {
        self.0.to_vec2().unwrap_or_default()
    }

    /// For each row of this matrix, its dot product with each row of another.
    pub(super) fn products(&self, other: &Self) -> Result<Vec<Vec<f64>>> {
        if other.0.elem_count() == 0 {
            return Ok(vec![Vec::new(); self.0.dim(0)?]);
        }
        self.0.matmul(&other.0.t()?)?.to_dtype(DType::F64)?.to_vec2()
    }
}
