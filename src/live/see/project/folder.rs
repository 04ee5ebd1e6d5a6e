//! Reading the source files of a project's folder, and nothing else.

use std::path::Path;

use ignore::{DirEntry, WalkBuilder};

use crate::live::{Fault, LiveError};

/// The endings of the files that can hold a page's code. Data and settings are never read.
const EXTENSIONS: &[&str] = &[
    "astro", "cjs", "coffee", "cs", "cshtml", "cts", "ejs", "elm", "erb", "ex", "go", "gohtml",
    "haml", "hbs", "heex", "htm", "html", "j2", "java", "jinja", "jinja2", "js", "jsp", "jsx",
    "kt", "liquid", "mdx", "mjs", "mts", "njk", "php", "pug", "py", "razor", "rb", "rs", "svelte",
    "tmpl", "ts", "tsx", "twig", "vue",
];

const LARGEST_FILE: u64 = 1 << 20;
const MOST_BYTES: usize = 128 << 20;
const MOST_ENTRIES: usize = 200_000;

/// A file whose lines are longer than this on average was minified.
const MINIFIED_LINE: usize = 1000;

/// A file of the project. It is not masked.
pub struct ProjectFile {
    /// Its path within the folder.
    pub path: String,
    pub text: String,
}

#[derive(Default)]
pub struct Project {
    pub files: Vec<ProjectFile>,
    /// How many source files were too large, or could not be read.
    pub unread: usize,
    /// Whether the folder was too large to read to its end.
    pub is_cut: bool,
}

impl Project {
    /// Reads a folder, less its links, its packages, and what is hidden or ignored.
    pub fn read(folder: &Path) -> Result<Self, LiveError> {
        if !folder.is_dir() {
            return Err(Fault::Usage
                .because(format!("{} is not a folder", folder.display()))
                .hint("Name the folder that holds the app's source."));
        }
        // An ignore file can let a hidden file in again, so the walker's own rule is not enough.
        let is_open = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        };
        let mut walk = WalkBuilder::new(folder);
        walk.require_git(false).git_global(false).follow_links(false).filter_entry(is_open);
        walk.sort_by_file_name(Ord::cmp);
        let (mut project, mut bytes) = (Self::default(), 0);
        for (seen, entry) in walk.build().enumerate() {
            if seen == MOST_ENTRIES || bytes > MOST_BYTES {
                project.is_cut = true;
                break;
            }
            match entry {
                Ok(entry) if is_source(&entry) => bytes += project.add(folder, &entry),
                Ok(_) => {}
                Err(_) => project.unread += 1,
            }
        }
        if project.files.is_empty() {
            return Err(Fault::NotFound
                .because(format!("{} holds no source file that may be read", folder.display()))
                .hint("Hidden files, links and what a .gitignore names are left out."));
        }
        Ok(project)
    }

    /// Adds a file, and says how many bytes it read.
    fn add(&mut self, folder: &Path, entry: &DirEntry) -> usize {
        let is_small = entry.metadata().is_ok_and(|about| about.len() <= LARGEST_FILE);
        let Some(bytes) = is_small.then(|| std::fs::read(entry.path()).ok()).flatten() else {
            self.unread += 1;
            return 0;
        };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if text.len() <= text.lines().count() * MINIFIED_LINE {
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            self.files.push(ProjectFile { path: path.to_string_lossy().into_owned(), text });
        }
        bytes.len()
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let extension = entry.path().extension().and_then(|extension| extension.to_str());
    entry.file_type().is_some_and(|kind| kind.is_file())
        && extension.is_some_and(|extension| EXTENSIONS.contains(&extension))
}
