//! Finding a page's function, or a name, in a project's files, and judging how sure that is.

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde::Serialize;

use super::folder::{Project, ProjectFile};
use crate::live::see::handlers::{Component, Function};

/// A shorter line of code is in too many files to say which is meant.
const TELLING_LINE: usize = 20;
const SHORTEST_LINE: usize = 4;

/// The most places that one search keeps.
const MOST_MATCHES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// The file is the very one that the page was built from or runs.
    Certain,
    /// One place fits, but the page may run another version of it.
    Likely,
    /// Several places fit, or only a name does.
    Possible,
}

pub struct Match<'a> {
    pub file: &'a ProjectFile,
    pub line: usize,
    pub confidence: Confidence,
    pub why: &'static str,
}

/// Whether two texts are the same but for their line endings.
pub fn is_same_text(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| text.trim_start_matches('\u{feff}').trim_end());
    one.lines().eq(other.lines())
}

impl Project {
    /// The files whose paths end most like a URL or a path. They have at least its last name.
    fn at_path(&self, url: &str) -> Vec<&ProjectFile> {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let path = percent_decode_str(path).decode_utf8_lossy();
        let shared = |file: &ProjectFile| {
            let pairs = file.path.rsplit('/').zip(path.rsplit(['/', '\\']));
            pairs.take_while(|(own, other)| own == other).count()
        };
        let most = self.files.iter().map(shared).max().unwrap_or(0);
        self.files.iter().filter(|file| most > 0 && shared(file) == most).collect()
    }

    /// Where a function of the page is written: by its whole file, else by its first line, else by its path.
    pub fn function(&self, function: &Function) -> Vec<Match<'_>> {
        let named = function.place().map(|place| self.at_path(&place.url)).unwrap_or_default();
        let mut wanted = function.code.as_str();
        if let Some((text, line)) = &function.file {
            let is_same = |file: &&ProjectFile| is_same_text(&file.text, text);
            let mut same: Vec<_> = named.iter().copied().filter(is_same).collect();
            if same.is_empty() {
                same.extend(self.files.iter().filter(is_same));
            }
            if !same.is_empty() {
                let places = same.into_iter().map(|file| (file, *line));
                return rated(places, Confidence::Certain, "the page has this very file");
            }
            wanted = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        }
        let wanted =
            wanted.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        if wanted.len() >= SHORTEST_LINE {
            let within = lines_with(named.iter().copied(), |text| text.contains(wanted));
            if !within.is_empty() {
                let why = "the path and this line fit, but the file may differ from the page's";
                return rated(within, Confidence::Likely, why);
            }
            let anywhere = lines_with(self.files.iter(), |text| text.contains(wanted));
            if !anywhere.is_empty() && (named.is_empty() || wanted.len() >= TELLING_LINE) {
                let is_telling = wanted.len() >= TELLING_LINE;
                let best = if is_telling { Confidence::Likely } else { Confidence::Possible };
                return rated(anywhere, best, "this line has the same code as the page");
            }
        }
        // Without a source map, the line is that of a build, which may share only its name with a source.
        let Some(original) = &function.original else { return Vec::new() };
        let line = original.line as usize;
        let named = named.into_iter().filter(|file| line <= file.text.lines().count());
        let why = "only the path fits, so the line may be wrong";
        rated(named.map(|file| (file, line)), Confidence::Possible, why)
    }

    /// Where a component is defined: by its function, else by the file that its build records, else by its name.
    pub fn component(&self, component: &Component) -> Vec<Match<'_>> {
        let found = self.function(&component.function);
        if found.iter().any(|one| one.confidence != Confidence::Possible) {
            return found;
        }
        let files = component.file.as_ref().map(|file| self.at_path(file)).unwrap_or_default();
        if !files.is_empty() {
            let places = files.into_iter().map(|file| (file, component.line.unwrap_or(1)));
            return rated(places, Confidence::Likely, "the build names this file");
        }
        // A minifier's names are short.
        let name = component.function.original.as_ref().and(component.function.name.as_ref());
        let name = name.unwrap_or(&component.name);
        let by_name = if name.len() > 3 { self.symbol(name) } else { Vec::new() };
        if by_name.is_empty() { found } else { by_name }
    }

    /// The definitions of a name, else the files that are called by it.
    pub fn symbol(&self, name: &str) -> Vec<Match<'_>> {
        let Some(definition) = definition_of(name) else { return Vec::new() };
        let files = self.files.iter().filter(|file| file.text.contains(name));
        let defines =
            |line: &str| line.contains(name) && !is_comment(line) && definition.is_match(line);
        let found = lines_with(files, defines);
        if !found.is_empty() {
            return rated(found, Confidence::Likely, "this line defines that name");
        }
        let letters = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        let is_called = |file: &&ProjectFile| {
            let stem = file.path.rsplit('/').next().and_then(|last| last.split('.').next());
            stem.is_some_and(|stem| letters(stem) == letters(name))
        };
        let places = self.files.iter().filter(is_called).map(|file| (file, 1));
        rated(places, Confidence::Possible, "the file has that name")
    }
}

/// Matches for some places. One alone gets the `best` confidence, and several only the least.
fn rated<'a>(
    places: impl IntoIterator<Item = (&'a ProjectFile, usize)>,
    best: Confidence,
    why: &'static str,
) -> Vec<Match<'a>> {
    let places: Vec<_> = places.into_iter().take(MOST_MATCHES).collect();
    let confidence = if places.len() == 1 { best } else { Confidence::Possible };
    places.into_iter().map(|(file, line)| Match { file, line, confidence, why }).collect()
}

fn lines_with<'a>(
    files: impl Iterator<Item = &'a ProjectFile>,
    fits: impl Fn(&str) -> bool,
) -> Vec<(&'a ProjectFile, usize)> {
    let lines = files.flat_map(|file| file.text.lines().zip(1..).map(move |line| (file, line)));
    let found = lines.filter(|(_, (text, _))| fits(text)).map(|(file, (_, line))| (file, line));
    found.take(MOST_MATCHES).collect()
}

/// Whether a line begins as a comment does. Prose such as "let users know" looks like a definition.
fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// A pattern for a line that defines a name, in the usual languages of web apps.
fn definition_of(name: &str) -> Option<Regex> {
    let name = regex::escape(name);
    let keywords = r"function\*?|class|const|let|var|interface|type|enum|struct|def|fn|func|fun";
    let forms = [
        // `function save`, and Go's `func (s *Shop) save`.
        format!(r"(^|[\s;(=])({keywords})\s+(\([^)]*\)\s*)?{name}([^\w$]|$)"),
        // `save: function`, and `this.save = () =>`.
        format!(r"(^|[^\w$]){name}\s*[:=]\s*(async\s*)?(function\b|\([^)]*\)[^=;]*=>|[\w$]+\s*=>)"),
        // A method.
        format!(
            r"^\s*((async|static|public|private|protected|get|set)\s+)*{name}\s*\([^()]*\)\s*(:[^{{;]+)?\{{"
        ),
        // A component that is registered under a name.
        format!(r#"\b(define|component|data)\(\s*["']{name}["']|\bselector:\s*["']{name}["']"#),
    ];
    Regex::new(&forms.join("|")).ok()
}
