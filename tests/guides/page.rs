//! A guide, read as far as the tests need: its prose, its commands and its example files.

use std::path::Path;

use regex::Regex;

use crate::support::repo;

/// The languages of blocks that hold no commands.
const DATA: [&str; 8] = ["json", "sparql", "python", "rust", "toml", "turtle", "yaml", "text"];

pub struct Page {
    /// From the repository's root.
    pub path: String,
    /// All that is outside fenced blocks.
    pub prose: String,
    pub commands: Vec<Command>,
    /// The name and text of each block that follows a name in code and a colon.
    pub files: Vec<(String, String)>,
}

/// A line of an `sh` block, or a `$` line of a `console` block, with the lines that continue it.
pub struct Command {
    /// Without its comment.
    pub text: String,
    /// 0, unless its comment says `exits with N`.
    pub code: i32,
    /// Whether its comment says that it `warns`.
    pub may_warn: bool,
    /// The lines that a `console` block shows it to print.
    pub shown: Vec<String>,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let docs = std::fs::read_dir(repo("docs")).unwrap();
        let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
        let mut paths = Vec::from_iter(docs.filter(|path| path.ends_with(".md")));
        paths.extend(["README.md", "SKILL.md"].map(String::from));
        paths.sort();
        paths.iter().map(|path| Self::read(Path::new(path))).collect()
    }

    pub fn read(path: &Path) -> Self {
        Self::parse(&path.to_string_lossy(), &std::fs::read_to_string(repo("").join(path)).unwrap())
    }

    pub fn parse(path: &str, text: &str) -> Self {
        let (prose, commands, files) = Default::default();
        let mut page = Self { path: path.to_owned(), prose, commands, files };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(language) = line.strip_prefix("```") {
                let body = Vec::from_iter(lines.by_ref().take_while(|&line| line != "```"));
                page.add_block(language.split(',').next().unwrap(), &body);
            } else {
                page.prose += &format!("{line}\n");
            }
        }
        page
    }

    fn add_block(&mut self, language: &str, body: &[&str]) {
        if matches!(language, "sh" | "console") {
            return self.add_commands(if language == "sh" { "" } else { "$ " }, body);
        }
        assert!(DATA.contains(&language), "{}: a block is in {language:?}", self.path);
        let text = body.join("\n");
        if language == "json" {
            let parsed = serde_json::from_str::<serde_json::Value>(&text);
            assert!(parsed.is_ok(), "{}: {parsed:?} in\n{text}", self.path);
        }
        if let Some(name) = captures(r"`([\w-]+\.\w+)`:\s*\z", &self.prose).pop() {
            self.files.push((name, text));
        }
    }

    fn add_commands(&mut self, prompt: &str, body: &[&str]) {
        let mut lines = body.iter();
        while let Some(line) = lines.next() {
            let Some(first) = line.strip_prefix(prompt) else {
                self.commands.last_mut().unwrap().shown.push((*line).to_owned());
                continue;
            };
            let mut whole = first.to_owned();
            // No words come of an open quote, or of a backslash at the end.
            while shlex::split(&whole).is_none() {
                whole = format!("{whole}\n{}", lines.next().expect("a quote is never closed"));
            }
            let (text, comment) = whole.split_once("  # ").unwrap_or((&whole, ""));
            let code = captures(r"exits with (\d+)", comment).pop();
            let code = code.map_or(0, |code| code.parse().unwrap());
            if !text.trim().is_empty() {
                let (text, may_warn) = (text.trim().to_owned(), comment.contains("warns"));
                self.commands.push(Command { text, code, may_warn, shown: Vec::new() });
            }
        }
    }

    pub fn inline_code(&self) -> Vec<String> {
        captures("`([^`]+)`", &self.prose)
    }

    pub fn links(&self) -> Vec<String> {
        captures(r"\]\(([^)\s]+)\)", &self.prose)
    }

    /// Those that GitHub makes of the headings.
    pub fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &String| {
            let kept = |c: char| c.is_alphanumeric() || "-_".contains(c);
            heading.to_lowercase().replace(' ', "-").replace(|c| !kept(c), "")
        };
        captures("(?m)^#+ (.+)", &self.prose).iter().map(anchor).collect()
    }
}

/// The first group of each match.
pub fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}
