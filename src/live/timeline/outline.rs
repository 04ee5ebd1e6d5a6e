//! Choosing the parts of a page's outline that show what a step did.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::pattern;
use crate::live::see::Line;
use crate::model::cut_to;
use crate::page::PageMessage;
use crate::secrets::Redactor;

/// How many headings, how many other texts and how many controls are kept of a change.
const KEPT_OF_EACH: usize = 2;

/// The longest part, in characters.
const LONGEST_PART: usize = 120;

/// A control with its role, its name and the rest.
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\[[0-9]+ ([\w-]+) ("(?:[^"\\]|\\.)*")((?: [a-z]+)*)(?:[^"\]]|"(?:[^"\\]|\\.)*")*\]"#)
});

/// A line that only heads a region, such as `nav:`.
static REGION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(nav|alert|menu|frame):$"));

/// The headings, texts and controls of an outline, without refs and without what fields hold.
/// A heading begins with `# `, and a control is in brackets. They are masked before they are cut.
pub fn parts(lines: &[Line], redactor: &Redactor) -> Vec<String> {
    let mut parts = Vec::new();
    for line in lines.iter().map(|line| line.0.trim()).filter(|line| !REGION.is_match(line)) {
        let line = redactor.text(line);
        let body = line.trim_start_matches('#');
        let (mark, body) = match body.strip_prefix(' ') {
            Some(body) => ("# ", body),
            None => ("", line.as_str()),
        };
        let texts = CONTROL.split(body).flat_map(|text| text.split(" | ")).map(str::trim);
        let texts = texts.filter(|text| text.chars().any(char::is_alphanumeric));
        parts.extend(texts.map(|text| format!("{mark}{}", cut_to(text, LONGEST_PART))));
        for control in CONTROL.captures_iter(body) {
            let is_state = |word: &&str| matches!(*word, "checked" | "selected" | "open");
            let states = control[3].split(' ').filter(is_state).map(|word| format!(" {word}"));
            let (role, name) = (&control[1], cut_to(&control[2], LONGEST_PART));
            parts.push(format!("[{role} {name}{}]", states.collect::<String>()));
        }
    }
    parts
}

/// The parts of the page before and after a step.
pub struct OutlineChange {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl OutlineChange {
    /// The first few parts that are new.
    pub fn appeared(&self) -> Vec<String> {
        first_only_in(&self.after, &self.before)
    }

    /// The first few new texts that belong to a message, such as "Saved".
    pub fn appeared_in(&self, messages: &[PageMessage]) -> Vec<String> {
        let is_said =
            |part: &&String| messages.iter().any(|it| it.text.contains(part.trim_end_matches('…')));
        first_only_in(&self.after.iter().filter(is_said).cloned().collect::<Vec<_>>(), &self.before)
    }

    /// The first few parts that are gone.
    pub fn went(&self) -> Vec<String> {
        first_only_in(&self.before, &self.after)
    }
}

fn first_only_in(parts: &[String], others: &[String]) -> Vec<String> {
    let mut seen: HashSet<_> = others.iter().collect();
    let own: Vec<_> = parts.iter().filter(|part| seen.insert(*part)).collect();
    let kind = |part: &str| (part.starts_with("# "), part.starts_with('['));
    let of_kind = |wanted| own.iter().filter(move |part| kind(part) == wanted).take(KEPT_OF_EACH);
    let kinds = [(true, false), (false, false), (false, true)];
    kinds.into_iter().flat_map(of_kind).map(|part| (*part).clone()).collect()
}
