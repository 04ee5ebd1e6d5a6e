//! Fetching a model from Hugging Face, and remembering which is in use.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::{FILES, Fallible, ModelError, unusable};
use crate::http;

/// The file that names the model in use.
const CURRENT: &str = "current";

/// A model of sentence-transformers that the ranking was measured with.
pub struct Model {
    pub name: &'static str,
    /// The commit of its repository that is fetched.
    revision: &'static str,
    /// The size of its weights.
    pub bytes: usize,
    /// The SHA-256 of each of its files.
    sums: [&'static str; 3],
}

/// The English model, then the multilingual one.
pub const MODELS: [Model; 2] = [
    Model {
        name: "all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        bytes: 90_868_376,
        sums: [
            "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ],
    },
    Model {
        name: "paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        bytes: 470_641_600,
        sums: [
            "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ],
    },
];

impl Model {
    pub fn megabytes(&self) -> usize {
        self.bytes.div_ceil(1_000_000)
    }
}

/// The folder of the model in use, among those in `models`.
pub fn installed(models: &Path) -> Option<PathBuf> {
    Some(models.join(fs::read_to_string(models.join(CURRENT)).ok()?.trim()))
}

/// Fetches a model's missing or damaged files, and makes it the model in use. `progress` receives
/// each file's name and the number of bytes downloaded so far, and says whether to go on.
pub fn install(
    model: &Model,
    models: &Path,
    progress: &dyn Fn(&str, usize) -> bool,
) -> Result<PathBuf, ModelError> {
    let folder = models.join(model.name);
    fs::create_dir_all(&folder).map_err(|cause| unusable(&folder, &cause))?;
    let hub = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    let hub = hub.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
    for (name, sum) in FILES.into_iter().zip(model.sums) {
        let path = folder.join(name);
        let check = |file| copy_checked(file, std::io::sink(), sum, &|_| true).is_ok();
        if !fs::File::open(&path).is_ok_and(check) {
            let url = format!(
                "{hub}/sentence-transformers/{}/resolve/{}/{name}",
                model.name, model.revision
            );
            let fetch = || -> Fallible<()> {
                let mut file = NamedTempFile::new_in(&folder)?;
                let body = get(&url)?.take(model.bytes as u64);
                copy_checked(body, &mut file, sum, &|bytes| progress(name, bytes))?;
                Ok(file.persist(&path).map(drop)?)
            };
            fetch().map_err(|cause| ModelError::Fetch { url, cause: http::root_cause(&*cause) })?;
        }
    }
    crate::disk::replace(&models.join(CURRENT), model.name.as_bytes())
        .map_err(|cause| unusable(&folder, &cause))?;
    Ok(folder)
}

fn get(url: &str) -> Fallible<impl Read + use<>> {
    let settings = reqwest::blocking::ClientBuilder::from(http::builder())
        .connect_timeout(Duration::from_secs(10))
        // This limits each read of the body, and not the whole download.
        .timeout(Duration::from_secs(60));
    let response = settings.build()?.get(url).send()?;
    if !response.status().is_success() {
        return Err(http::answered(response.status().as_u16()).into());
    }
    Ok(response)
}

fn copy_checked(
    mut from: impl Read,
    mut to: impl Write,
    sum: &str,
    progress: &dyn Fn(usize) -> bool,
) -> Fallible<()> {
    let (mut hash, mut buffer, mut done) = (Sha256::new(), vec![0; 1 << 16], 0);
    while let count @ 1.. = from.read(&mut buffer)? {
        hash.update(&buffer[..count]);
        to.write_all(&buffer[..count])?;
        done += count;
        if !progress(done) {
            return Err("it was interrupted".into());
        }
    }
    if format!("{:x}", hash.finalize()) != sum {
        return Err("what came is not the file that was published".into());
    }
    Ok(())
}
