//! Writing a large edit whole or not at all, several times as fast as a transaction does.
//!
//! Its additions are one bulk load, which is atomic and cannot remove anything. Its removals are first
//! put in a file, and the bulk load adds a marker quad. If that is there after a crash, [`finish`] applies them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::{Literal, Quad};
use oxigraph::store::Store;

use super::StoreError;
use super::builder::bulk_load;
use super::edit::Edit;
use super::encode::quad;
use super::error::At;
use super::vocab::{self as v, Names};
use crate::disk;

fn mark(names: &Names) -> Quad {
    quad(v::DERIVED, &names.site, v::REMOVALS_DUE, Literal::from(true))
}

/// Applies an edit. `file` is where its removals wait.
pub fn write(store: &Store, names: &Names, edit: Edit, file: &Path) -> Result<(), StoreError> {
    add(store, names, edit, file)?;
    finish(store, names, file)
}

fn add(store: &Store, names: &Names, Edit(edits): Edit, file: &Path) -> Result<(), StoreError> {
    // Only the last thing that the edit does to a quad counts.
    let mut removed = HashSet::new();
    let mut added = vec![mark(names)];
    for (inserts, quad) in edits.into_iter().rev() {
        if !inserts {
            removed.insert(quad);
        } else if !removed.contains(&quad) {
            added.push(quad);
        }
    }
    for quad in &added {
        removed.remove(quad);
    }
    let lines: String = removed.iter().map(|quad| format!("{quad} .\n")).collect();
    disk::replace(file, lines.as_bytes()).at(file)?;
    bulk_load(store, added)
}

/// Makes the removals of the last large edit, if they are due.
pub fn finish(store: &Store, names: &Names, file: &Path) -> Result<(), StoreError> {
    if !store.contains(&mark(names))? {
        return Ok(());
    }
    let (lines, mut transaction) = (fs::read(file).at(file)?, store.start_transaction()?);
    for removed in RdfParser::from_format(RdfFormat::NQuads).lenient().for_slice(&lines) {
        let damaged = |error| StoreError::Damaged(format!("{}: {error}", file.display()));
        transaction.remove(&removed.map_err(damaged)?);
    }
    transaction.remove(&mark(names));
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_was_cut_short_after_its_additions_is_finished_later() {
        let (folder, names) = (tempfile::tempdir().unwrap(), Names::of("h"));
        let (store, file) =
            (Store::open(folder.path().join("store")).unwrap(), folder.path().join("due"));
        let fact = |text: &str| quad(v::CRAWL, &names.site, v::LABEL, Literal::from(text));
        let [old, back, brief, new] = ["\"old\"\n", "back", "brief", "new"].map(fact);
        store.extend([old.clone(), back.clone()]).unwrap();
        let mut edit = Edit::default();
        edit.insert([brief.clone()]);
        edit.remove([old, back.clone(), brief]);
        edit.insert([back.clone(), new.clone()]);
        add(&store, &names, edit, &file).unwrap();
        for _ in 0..2 {
            finish(&store, &names, &file).unwrap();
            assert_eq!(store.len().unwrap(), 2);
            assert!(store.contains(&back).unwrap() && store.contains(&new).unwrap());
        }
    }
}
