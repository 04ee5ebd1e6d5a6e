//! The `sources` view: listing, reading, searching and saving a page's files.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use serde::Serialize;
use serde_json::{Value, json};

use super::files::{File, Kind};
use super::lines::{Row, matches, parse_range, rows};
use super::maps::is_library;
use super::options::SourcesQuery;
use super::save::save;
use super::source::Source;
use crate::lexicon::pattern;
use crate::live::see::{Inspected, Portion, Viewer};
use crate::live::{Fault, LiveError, ok};
use crate::model::{count, cut_to, digest, first_few};
use crate::secrets::Redactor;

/// How many lines before a named place are shown, and how many rows in all.
const BEFORE_PLACE: usize = 3;
const AROUND_PLACE: usize = 24;

const LONGEST_URL: usize = 1000;

/// A file's name with a line, and perhaps a column, as a stack has it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+?):([0-9]+)(?::([0-9]+))?$"));

/// A source map within a file. Its encoding would hide the secrets in it from the redactor.
static INLINE_MAP: LazyLock<Regex> = LazyLock::new(|| {
    // Percent-encoding leaves apostrophes and asterisks as they are.
    let content = r#"[\w;=-]*,%7[Bb][^\s"`\\]*|[^\s"'`\\*]*"#;
    pattern(&format!("sourceMappingURL=data:[a-z]+/json(?:{content})"))
});

#[derive(Serialize)]
struct Match<'a> {
    id: &'a str,
    url: &'a str,
    #[serde(flatten)]
    row: Row<'a>,
}

impl Viewer<'_> {
    pub(in crate::live::see) async fn sources(
        &self,
        asked: SourcesQuery,
    ) -> Result<Inspected, LiveError> {
        let SourcesQuery { file, lines, query, answers, save: path, portion } = asked;
        if [lines.is_some(), query.is_some(), path.is_some()].iter().filter(|it| **it).count() > 1 {
            return Err(Fault::Usage.because("only one of lines, search and save can be given"));
        }
        let range = lines.map(|typed| {
            parse_range(&typed).ok_or_else(|| {
                Fault::Usage
                    .because(format!("\"{typed}\" is not a range of lines"))
                    .hint("Give it as 10-40, 10- or 10.")
            })
        });
        let range = range.transpose()?;
        let query = query.as_deref().map(literal).transpose()?;

        let all = self.masked_sources(answers).await?;
        let (mut chosen, place) = match &file {
            Some(name) => choose(&all, name)?,
            None => (all.iter().collect(), None),
        };
        if let Some(path) = path {
            let saved = save(&path, &chosen)?;
            self.note_unread(&chosen, "saved");
            return Ok(self.paged(saved, std::iter::empty::<Value>(), portion));
        }
        if let Some(query) = &query {
            self.note_unread(&chosen, "searched");
            // What a person wrote for this app is the most use.
            chosen.sort_by_key(|it| it.kind != Kind::Original || is_library(&it.url));
            let found = chosen.iter().flat_map(|source| {
                let rows = matches(source.text.as_deref().unwrap_or(""), source.first_line, query);
                rows.map(move |row| Match { id: &source.id, url: &source.url, row })
            });
            let mut page = self.paged(json!({ "searched": chosen.len() }), found, portion);
            if page.items.is_empty() && portion.from.is_none() {
                page.notes.push("No line holds that text.".to_owned());
            }
            return Ok(page);
        }
        let source = match chosen[..] {
            [one] if file.is_some() => one,
            _ if range.is_some() => return Err(needs_one_file(&chosen, file.is_some())),
            _ => return Ok(self.paged(json!({ "files": chosen.len() }), chosen.iter(), portion)),
        };
        let text = source.text.as_deref().map_err(|why| {
            Fault::Unusable.because(format!("{} was not read: {why}", source.url))
        })?;
        let rows = rows(text, source.first_line);
        let first = range.as_ref().map(|range| *range.start()).or(place.map(|(line, _)| line));
        if let Some(first) = first.filter(|first| *first > source.last_line()) {
            let last = source.last_line();
            return Err(Fault::NotFound
                .because(format!("{} has no line {first}; its last is {last}", source.url)));
        }
        Ok(match (range, place) {
            (Some(range), _) => {
                self.paged(json!(source), rows.filter(|row| range.contains(&row.line)), portion)
            }
            (None, Some((line, column))) => {
                let is_before = |row: &Row<'_>| match row.column {
                    Some(start) => (row.line, start + row.text.chars().count()) <= (line, column),
                    None => row.line + BEFORE_PLACE < line,
                };
                let near = rows.filter(|row| !is_before(row)).take(AROUND_PLACE);
                self.paged(json!(source), near, portion)
            }
            (None, None) => self.paged(json!(source), rows, portion),
        })
    }

    /// A redactor for code and other data that the page does not display.
    pub(in crate::live::see) async fn strict_redactor(&self) -> Result<Redactor, LiveError> {
        Ok(self.secrets.redactor_with(&self.page.cookies().await?).strict())
    }

    /// Every file, masked as a whole, so that no cut or search can expose a part of a secret.
    async fn masked_sources(&self, with_answers: bool) -> Result<Vec<Source>, LiveError> {
        let mut files = self.scripts(|_, _| true).await?;
        files.extend(self.styles().await?);
        let originals = self.originals(&files).await;
        if with_answers {
            files.extend(self.answers().await);
        }
        files.extend(originals);
        files.retain(|file| !file.text.as_deref().is_ok_and(|text| text.trim().is_empty()));
        let redactor = self.strict_redactor().await?;
        let mut sources: Vec<_> = files.iter().map(|file| masked(file, &redactor)).collect();
        let mut seen = HashSet::new();
        sources.retain(|it| seen.insert((it.id.clone(), it.url.clone())));
        Ok(sources)
    }

    fn note_unread(&self, sources: &[&Source], done: &str) {
        let unread = sources.iter().filter(|source| source.text.is_err()).count();
        if unread > 0 {
            let files = count(unread, "file");
            self.notes.push(format!("{files} could not be {done}; the list of files says why."));
        }
    }

    /// A result with the items that fit a portion. Both must be masked already.
    pub(in crate::live::see) fn paged(
        &self,
        facts: Value,
        all: impl Iterator<Item = impl Serialize>,
        portion: Portion,
    ) -> Inspected {
        let from = portion.from.unwrap_or(0);
        let mut room = portion.bytes().saturating_sub(facts.to_string().len());
        let (mut rest, mut items, mut cut) = (all.skip(from), Vec::new(), Vec::new());
        while let Some(item) = rest.next() {
            let item = json!(item);
            let size = item.to_string().len() + 1;
            if size > room && !items.is_empty() {
                let (left, next) = (rest.count() + 1, from + items.len());
                cut.push(format!("{left} more; ask from {next} to see them."));
                break;
            }
            room = room.saturating_sub(size);
            items.push(item);
        }
        let facts = if let Value::Object(facts) = facts { facts } else { serde_json::Map::new() };
        let (url, notes) = (self.masked_url(), self.notes.take());
        Inspected { status: ok(), url, facts, items, cut, notes }
    }
}

fn masked(file: &File, redactor: &Redactor) -> Source {
    let url = cut_to(&redactor.url(&file.url), LONGEST_URL);
    let text = file.text.as_deref().map_err(|why| *why);
    let text = text
        .map(|text| redactor.code(&INLINE_MAP.replace_all(text, "sourceMappingURL=[left out]")));
    // The hash is of the masked text, so a short secret cannot be guessed from it.
    let id = format!("{:012x}", digest([text.as_ref().unwrap_or(&url)]) >> 16);
    Source::new(id, file.kind, url, file.start.0 as usize + 1, text)
}

/// A pattern for a text in any case.
fn literal(text: &str) -> Result<Regex, LiveError> {
    let built = RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
    built.ok().filter(|_| !text.is_empty() && !text.contains('\n')).ok_or_else(|| {
        Fault::Usage.because("the text to search for must be one short line, and not empty")
    })
}

/// The files that a name fits best, and the line and column that it names.
type Chosen<'a> = (Vec<&'a Source>, Option<(usize, usize)>);

fn choose<'a>(all: &'a [Source], name: &str) -> Result<Chosen<'a>, LiveError> {
    let whole = named(all, name);
    if !whole.is_empty() {
        return Ok((whole, None));
    }
    let at_place = PLACE.captures(name).and_then(|parts| {
        let line: usize = parts[2].parse().ok()?;
        let column: usize = parts.get(3).map_or(Some(1), |it| it.as_str().parse().ok())?;
        let mut found = named(all, &parts[1]);
        // The scripts and styles within a page's markup all have its URL.
        if found.len() > 1 {
            found.retain(|it| (it.first_line..=it.last_line()).contains(&line));
        }
        (!found.is_empty()).then_some((found, Some((line, column))))
    });
    at_place.ok_or_else(|| {
        Fault::NotFound
            .because(format!("the page has no file called \"{}\"", cut_to(name, 200)))
            .hint("List its sources. API answers are included only if you ask for them.")
    })
}

/// The file with an id, else those whose URL ends with a name, else those whose URL holds it.
fn named<'a>(all: &'a [Source], name: &str) -> Vec<&'a Source> {
    if let Some(source) = all.iter().find(|source| source.id == name) {
        return vec![source];
    }
    let end = format!("/{}", name.trim_start_matches('/'));
    let is_end = |source: &&Source| {
        source.url == name || source.url.split('?').next().is_some_and(|path| path.ends_with(&end))
    };
    let ending: Vec<_> = all.iter().filter(is_end).collect();
    if ending.is_empty() { all.iter().filter(|it| it.url.contains(name)).collect() } else { ending }
}

fn needs_one_file(chosen: &[&Source], is_named: bool) -> LiveError {
    if !is_named {
        return Fault::Usage.because("lines need a file").hint("Give its id or a part of its URL.");
    }
    let listed: Vec<_> = chosen.iter().map(|it| format!("{} ({})", it.id, it.url)).collect();
    Fault::Ambiguous
        .because(format!("{} files have that name", chosen.len()))
        .hint(format!("Give the id of one: {}.", first_few(&listed, 5)))
}
