//! The file in which a crawl leaves its findings for the next refresh, as lines of JSON.
//!
//! It is only a cache. Whatever is missing from it or damaged is found again by clicking.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::requests::StoredRequest;
use crate::disk;
use crate::model::digest;
use crate::secrets::Redactor;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line {
    Response { request: StoredRequest, digest: u64 },
    Probe(StoredProbe),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredProbe {
    /// A hash of the job and the crawl's settings.
    pub job: u64,
    /// The layout of the job's page.
    pub layout: u64,
    /// The keys of the requests whose responses it depends on.
    pub responses: BTreeSet<u64>,
    /// The finding as JSON.
    pub finding: String,
    /// A hash of that text. The planner trusts a finding.
    pub checksum: u64,
}

/// What the last finished crawl left.
#[derive(Default)]
pub(super) struct Earlier {
    /// Each request with the digest of its response, by its key.
    pub responses: HashMap<u64, (StoredRequest, u64)>,
    pub probes: HashMap<u64, StoredProbe>,
}

pub(super) struct ProbeFile {
    folder: PathBuf,
    /// Whether an interrupted crawl's lines stay.
    resumes: bool,
    open: Option<File>,
}

const FINISHED: &str = "probes-1.jsonl";
const UNFINISHED: &str = "probes-1.jsonl.part";

impl ProbeFile {
    pub fn new(site_folder: &Path, resumes: bool) -> Self {
        Self { folder: site_folder.to_owned(), resumes, open: None }
    }

    /// Reads the lines that are whole, and hold no secret that has been registered since.
    pub fn read(&self, redactor: &Redactor) -> Earlier {
        let mut earlier = Earlier::default();
        let Ok(file) = File::open(self.folder.join(FINISHED)) else { return earlier };
        for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
            if redactor.has_secrets() && redactor.finds(&String::from_utf8_lossy(&line)) {
                continue;
            }
            match serde_json::from_slice(&line) {
                Ok(Line::Response { request, digest }) => {
                    let key = request.key();
                    // A resumed crawl has had another response, so the findings before it are outdated.
                    if earlier
                        .responses
                        .insert(key, (request, digest))
                        .is_some_and(|it| it.1 != digest)
                    {
                        earlier.probes.retain(|_, probe| !probe.responses.contains(&key));
                    }
                }
                Ok(Line::Probe(probe)) if digest([&probe.finding]) == probe.checksum => {
                    drop(earlier.probes.insert(probe.job, probe))
                }
                _ => {}
            }
        }
        earlier
    }

    pub fn append(&mut self, line: &Line) {
        let written = self.file().and_then(|file| {
            // The line break comes first, since a killed crawl may have left half a line.
            file.write_all(format!("\n{}", serde_json::to_string(line)?).as_bytes())
        });
        if let Err(error) = written {
            tracing::warn!("a finding was not kept for the next refresh: {error}");
        }
    }

    /// Replaces the last crawl's file.
    pub fn finish(&mut self) {
        let (from, to) = (self.folder.join(UNFINISHED), self.folder.join(FINISHED));
        if let Err(error) = self.file().and_then(|_| fs::rename(from, to)) {
            tracing::warn!("the findings were not kept for the next refresh: {error}");
        }
    }

    fn file(&mut self) -> io::Result<&mut File> {
        let file = match self.open.take() {
            Some(file) => file,
            None => {
                disk::create_private(&self.folder)?;
                let mut options = OpenOptions::new();
                options.create(true).write(true).append(self.resumes).truncate(!self.resumes);
                options.open(self.folder.join(UNFINISHED))?
            }
        };
        Ok(self.open.insert(file))
    }
}
