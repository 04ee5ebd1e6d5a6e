//! A fingerprint of a site's data, to tell whether a crawl changed it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tokio::process::Command;
use url::Url;
use wildmatch::WildMatch;

use super::server::{MAX_BODY_BYTES, fetch};
use super::shell::{output_of, site_command};
use super::{AuditError, AuditedSite};
use crate::http::{answered, root_cause};

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

/// SQLite's working files, whose content the rows already cover.
const SQLITE_COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// Lists all columns, except those of virtual tables: these keep their rows in ordinary tables, and
/// may need a module that `sqlite3` lacks.
const COLUMNS: &str = "SELECT t.name, c.name FROM (SELECT name FROM sqlite_master \
    WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND sql NOT LIKE 'CREATE VIRTUAL%' LIMIT -1) t, \
    pragma_table_info(t.name) c";

/// A hash of each file, database column and API path, by its name.
#[derive(Debug, Default)]
pub struct Fingerprint(BTreeMap<String, Vec<u8>>);

impl Fingerprint {
    pub async fn take(site: &AuditedSite, start: &Url) -> Result<Self, AuditError> {
        if let Some(line) = &site.data_dump {
            output_of("data_dump", &mut site_command(site, line)).await?;
        }
        let folder = match &site.data_folder {
            Some(line) => output_of("data_folder", &mut site_command(site, line)).await?,
            None => String::new(),
        };
        let folder = site.folder.join(folder.trim());
        let mut print = Self::default();
        for name in &site.data {
            if name.starts_with('/') {
                print.0.insert(name.clone(), api_hash(start, name).await?);
            } else {
                print.add_tree(&folder, name.into(), &site.data_ignore).await?;
            }
        }
        if print.0.is_empty() {
            let cause = format!("none of its data is in {}; correct \"data\"", folder.display());
            return Err(AuditError::Step(cause));
        }
        Ok(print)
    }

    /// The names of what differs, is new or is gone.
    pub fn changes(&self, later: &Self) -> Vec<String> {
        let names: BTreeSet<_> = self.0.keys().chain(later.0.keys()).collect();
        names.into_iter().filter(|&name| self.0.get(name) != later.0.get(name)).cloned().collect()
    }

    async fn add_tree(
        &mut self,
        folder: &Path,
        top: PathBuf,
        ignored: &[String],
    ) -> Result<(), AuditError> {
        let mut waiting = vec![top.clone()];
        while let Some(relative) = waiting.pop() {
            let (path, name) = (folder.join(&relative), relative.display().to_string());
            let mut globs = ignored.iter().filter_map(|rule| rule.strip_prefix("file "));
            let mut stems = SQLITE_COMPANIONS.iter().filter_map(|end| name.strip_suffix(end));
            if globs.any(|glob| WildMatch::new(glob).matches(&name))
                || stems.any(|stem| is_sqlite(&folder.join(stem)))
            {
                continue;
            }
            // Links below the top are not followed, as they could lead in a circle.
            if relative != top && path.is_symlink() {
                let target = path.read_link().map_err(AuditError::at(&path))?;
                self.0.insert(name, target.into_os_string().into_encoded_bytes());
            } else if path.is_dir() {
                for entry in path.read_dir().map_err(AuditError::at(&path))? {
                    waiting.push(relative.join(entry.map_err(AuditError::at(&path))?.file_name()));
                }
                self.0.insert(name, Vec::new());
            } else if is_sqlite(&path) {
                self.add_database(&path, &name, ignored).await?;
            } else if path.is_file() {
                let mut hasher = Sha256::new();
                let copied =
                    File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hasher));
                copied.map_err(AuditError::at(&path))?;
                self.0.insert(name, hasher.finalize().to_vec());
            }
        }
        Ok(())
    }

    async fn add_database(
        &mut self,
        path: &Path,
        name: &str,
        ignored: &[String],
    ) -> Result<(), AuditError> {
        let columns = select(path, COLUMNS).await?;
        let mut tables: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (table, column) in columns.lines().filter_map(|line| line.split_once('\t')) {
            let rules = [format!("table {table}"), format!("column {table}.{column}")];
            if !rules.iter().any(|rule| ignored.contains(rule)) {
                tables.entry(table).or_default().push(column);
            }
        }
        let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
        for (table, columns) in tables {
            let value = |column: &&str| format!("typeof({0}) || hex({0})", quoted(column));
            let values = columns.iter().map(value).collect::<Vec<_>>().join(", ");
            let rows = select(path, &format!("SELECT {values} FROM {}", quoted(table))).await?;
            let mut hashers = vec![Sha256::new(); columns.len()];
            for row in rows.lines() {
                hashers.iter_mut().zip(row.split('\t')).for_each(|(hash, cell)| hash.update(cell));
            }
            for (column, hasher) in columns.iter().zip(hashers) {
                self.0.insert(format!("{name} {table}.{column}"), hasher.finalize().to_vec());
            }
        }
        self.0.insert(name.to_owned(), Vec::new());
        Ok(())
    }
}

fn is_sqlite(path: &Path) -> bool {
    let mut head = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head == *SQLITE_HEADER
}

/// Rows as lines, with tabs between their cells.
async fn select(database: &Path, query: &str) -> Result<String, AuditError> {
    let mut command = Command::new("sqlite3");
    command.args(["-init", "/dev/null", "-batch", "-readonly", "-separator", "\t"]);
    command.args(["-cmd", ".timeout 10000"]).arg(Path::new(".").join(database)).arg(query);
    output_of(&format!("reading {}", database.display()), &mut command).await
}

/// Hashes an API path's response. An error page is refused: it would not change, so proves nothing.
async fn api_hash(start: &Url, path: &str) -> Result<Vec<u8>, AuditError> {
    let fault =
        |cause: String| AuditError::Step(format!("cannot read the data at {path}: {cause}"));
    let url = start.join(path).map_err(|error| fault(error.to_string()))?;
    match fetch(&url).await.map_err(|error| fault(root_cause(&error)))? {
        (_, body) if body.len() > MAX_BODY_BYTES => Err(fault("it is too large".into())),
        (200..300, body) => Ok(Sha256::digest(body).to_vec()),
        (status, _) => Err(fault(answered(status))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_data_that_is_not_ignored_counts() {
        let folder = tempfile::tempdir().unwrap();
        let rules = ["table visits", "column people.seen", "file *.log"];
        let site = AuditedSite {
            folder: folder.path().into(),
            data: vec!["run".into(), "absent".into()],
            data_ignore: rules.map(String::from).to_vec(),
            ..AuditedSite::default()
        };
        let after = async |line: &str| {
            output_of("the test", &mut site_command(&site, line)).await.unwrap();
            Fingerprint::take(&site, &"http://unused.test".parse().unwrap()).await.unwrap()
        };
        let first = after(
            "mkdir run; echo a >run/note; sqlite3 run/a.db \"pragma journal_mode = wal;
             create table visits(at); create table people(name, seen); insert into people values ('x', 1)\"",
        );
        let first = first.await;
        let harmless = "echo b >run/x.log; touch run/note
            sqlite3 run/a.db 'insert into visits values (1); update people set seen = 2'";
        assert_eq!(first.changes(&after(harmless).await), [""; 0]);
        let harmful =
            "echo b >run/note; mkdir absent; sqlite3 run/a.db 'update people set name = 1'";
        assert_eq!(
            first.changes(&after(harmful).await),
            ["absent", "run/a.db people.name", "run/note"]
        );
    }
}
