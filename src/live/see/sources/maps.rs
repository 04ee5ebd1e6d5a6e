//! Following source maps to the files that a script or a style sheet was built from.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;
use sourcemap::{DecodedMap, SourceMap};
use url::Url;

use super::cache::MOST_BYTES;
use super::files::{Budget, File, Kind};
use crate::browser::text;
use crate::lexicon::pattern;
use crate::live::code_place::CodePlace;
use crate::live::see::Viewer;
use crate::model::{cut_to, digest};
use crate::secrets::mask_url;

/// How many maps are fetched at once.
const AT_ONCE: usize = 6;

/// How long one call goes on fetching maps.
const LONGEST_FETCHING: Duration = Duration::from_secs(30);

/// How many maps that could not be read are named.
const NAMED_FAILURES: usize = 3;

/// How many uses of a minified name are passed in search of its definition.
const MOST_USES: usize = 2000;

/// What follows a name to which minified code assigns a function.
static ASSIGNED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^=(async ?)?(function|\([^()]*\)=>|[A-Za-z_$]+=>)"));

/// A parsed source map, and the URL against which the names of its files are resolved.
pub struct Map {
    parsed: Arc<SourceMap>,
    base: Option<Url>,
}

/// A place in an original file, and that file's text if the map holds it.
pub struct Original<'a> {
    pub place: CodePlace,
    pub text: Option<&'a str>,
}

/// Whether a file belongs to a package that the app uses.
pub fn is_library(url: &str) -> bool {
    url.contains("/node_modules/")
}

impl Map {
    fn url_of(&self, source: &str) -> String {
        let joined = self.base.as_ref().and_then(|base| base.join(source).ok());
        joined.map_or_else(|| source.to_owned(), String::from)
    }

    /// The original of a position, which counts from 0 and from the start of the built file.
    fn at(&self, line: u32, column: u32) -> Option<Original<'_>> {
        // The library falls back on an earlier line, which says nothing about this one.
        let token =
            self.parsed.lookup_token(line, column).filter(|it| it.get_dst_line() == line)?;
        let place = CodePlace {
            url: self.url_of(token.get_source()?),
            line: token.get_src_line().checked_add(1)?,
            column: token.get_src_col().checked_add(1)?,
            function: None,
        };
        Some(Original { place, text: self.parsed.get_source_contents(token.get_src_id()) })
    }

    /// The original of a place in a script. A function's name is left out if only a minifier's is known.
    pub fn original(&self, script: &File, place: &CodePlace) -> Option<Original<'_>> {
        let line = place.line.checked_sub(1)?.checked_sub(script.start.0)?;
        let indent = if line == 0 { script.start.1 } else { 0 };
        let column = place.column.checked_sub(1)?.checked_sub(indent)?;
        let mut found = self.at(line, column)?;
        if let Some(name) = place.function.as_deref() {
            let built = script.text.as_deref().ok().and_then(|it| it.lines().nth(line as usize));
            let renamed = built.and_then(|built| self.name_before(built, line, column, name));
            let is_kept = name.len() > 3 && found.text.is_none_or(|text| text.contains(name));
            found.place.function = renamed.or(is_kept.then_some(name)).map(str::to_owned);
        }
        Some(found)
    }

    /// The original name of the last function that a built line defines as `name` before a column.
    fn name_before(&self, built: &str, line: u32, column: u32, name: &str) -> Option<&str> {
        // A map's columns count UTF-16 units.
        let end = if built.is_ascii() {
            built.len().min(column as usize)
        } else {
            let units: Vec<_> = built.encode_utf16().take(column as usize).collect();
            String::from_utf16(&units).ok()?.len()
        };
        let defines = |at: &usize| {
            let (before, after) = (&built[..*at], &built[at + name.len()..]);
            let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || "_$.".contains(c));
            (before.ends_with("function ") && after.starts_with('('))
                || (is_whole && ASSIGNED.is_match(after))
        };
        let uses = built.get(..end)?.rmatch_indices(name).take(MOST_USES);
        let at = uses.map(|(at, _)| at).find(defines)?;
        let column = built[..at].encode_utf16().count() as u32;
        let token = self.parsed.lookup_token(line, column)?;
        if token.get_dst() == (line, column) { token.get_name() } else { None }
    }
}

impl Viewer<'_> {
    /// Follows source maps. A place that has none is given back as it is.
    pub(in crate::live) async fn original_places(&self, places: Vec<CodePlace>) -> Vec<CodePlace> {
        if places.is_empty() {
            return places;
        }
        let urls: HashSet<_> = places.iter().map(|place| mask_url(&place.url)).collect();
        let scripts = match self.scripts(|url, _| urls.contains(&mask_url(url))).await {
            Ok(scripts) => scripts,
            Err(error) => {
                self.notes.push(format!("Source maps were not followed: {error}."));
                return places;
            }
        };
        let maps = self.maps_of(&scripts).await;
        let follow = |place: &CodePlace| {
            let (script, map) = scripts.iter().zip(&maps).rfind(|(it, _)| it.holds(place))?;
            Some(map.as_ref()?.original(script, place)?.place)
        };
        let mut followed = HashMap::new();
        let original = |place: CodePlace| {
            let known = followed.entry(place.clone()).or_insert_with(|| follow(&place));
            known.clone().unwrap_or(place)
        };
        places.into_iter().map(original).collect()
    }

    /// The original of a position in the style sheet with this CDP header.
    pub(in crate::live::see) async fn original_rule(
        &self,
        sheet: &Value,
        (line, column): (u32, u32),
    ) -> Result<Option<CodePlace>, String> {
        let (url, map) = (text(&sheet["sourceURL"]), text(&sheet["sourceMapURL"]));
        if map.is_empty() {
            return Ok(None);
        }
        let length = sheet["length"].as_f64().unwrap_or(0.0) as usize;
        Ok(self.map(url, map, length, None).await?.at(line, column).map(|found| found.place))
    }

    /// The map of each file that has one. The notes name those that could not be read.
    pub(in crate::live::see) async fn maps_of(&self, files: &[File]) -> Vec<Option<Map>> {
        let began = Instant::now();
        let (mut maps, mut failures) = (Vec::new(), Vec::new());
        for some in files.chunks(AT_ONCE) {
            let is_late = began.elapsed() > LONGEST_FETCHING;
            for found in join_all(some.iter().map(|file| self.map_of(file, is_late))).await {
                maps.push(found.unwrap_or_else(|failure| {
                    failures.push(failure);
                    None
                }));
            }
        }
        let more = failures.len().saturating_sub(NAMED_FAILURES);
        failures.into_iter().take(NAMED_FAILURES).for_each(|failure| self.notes.push(failure));
        if more > 0 {
            self.notes.push(format!("{more} more source maps were not read."));
        }
        maps
    }

    async fn map_of(&self, file: &File, is_late: bool) -> Result<Option<Map>, String> {
        let Some(map) = &file.map else { return Ok(None) };
        if is_late {
            return Err(not_read(&file.url, "time ran out; ask again to go on"));
        }
        let text = file.text.as_deref().ok();
        let script = text.filter(|_| file.kind == Kind::Script && file.start == (0, 0));
        self.map(&file.url, map, text.map_or(0, str::len), script).await.map(Some)
    }

    /// Fetches a map, unless the server no longer has the `script` at `file` that the page runs.
    async fn fetch_map(
        &self,
        map: &Url,
        file: &str,
        script: Option<&str>,
    ) -> Result<Vec<u8>, String> {
        let fetched = self.fetch(map.as_str()).await?;
        // The browser may have decoded the script in another encoding than UTF-8.
        let ascii = |text: &str| text.bytes().filter(u8::is_ascii).collect::<Vec<_>>();
        if let Some(script) = script
            && self.fetch(file).await.is_ok_and(|served| ascii(&served) != ascii(script))
        {
            return Err("the script has changed since the page loaded it; reload the page".into());
        }
        Ok(fetched.into_bytes())
    }

    /// Reads the map that a file names, once for each document. `length` tells two builds apart.
    async fn map(
        &self,
        file: &str,
        named: &str,
        length: usize,
        script: Option<&str>,
    ) -> Result<Map, String> {
        let now = &self.page.now;
        let own = Url::parse(file).or_else(|_| Url::parse(&now.url)).ok();
        let inline = named.strip_prefix("data:");
        let base = if inline.is_some() { own } else { own.and_then(|own| own.join(named).ok()) };
        let cache = &self.page.sources.maps;
        let key = digest([now.document.as_str(), file, named, length.to_string().as_str()]);
        let parsed = if let Some(known) = cache.get(key) {
            known
        } else {
            let bytes = match (inline, &base) {
                (Some(data), _) => decode_data(data).ok_or("it is damaged".to_owned()),
                (None, Some(url)) if url.scheme().starts_with("http") => {
                    self.fetch_map(url, file, script).await
                }
                _ => Err("it has no HTTP URL".to_owned()),
            };
            let size = bytes.as_ref().map_or(0, Vec::len);
            let parsed = bytes.and_then(|bytes| parse(&bytes)).map(Arc::new);
            cache.insert(key, parsed.clone(), if parsed.is_ok() { size } else { 0 });
            parsed
        };
        parsed.map(|parsed| Map { parsed, base }).map_err(|why| not_read(file, &why))
    }

    /// The files that some scripts and style sheets were built from, the app's own first.
    pub(in crate::live::see) async fn originals(&self, built: &[File]) -> Vec<File> {
        let maps = self.maps_of(built).await;
        let mut named = Vec::new();
        for map in maps.iter().flatten() {
            let sources = map.parsed.sources().zip(0..);
            named.extend(
                sources.map(|(it, at)| (map.url_of(it), map.parsed.get_source_contents(at))),
            );
        }
        named.sort_by_key(|(url, _)| is_library(url));
        let mut budget = Budget::new();
        let file = |(url, content): (String, Option<&str>)| {
            let content = content.ok_or("its source map does not hold its text");
            let content = content.and_then(|it| budget.take(it.len()).map(|()| Arc::from(it)));
            File::new(Kind::Original, &url, content)
        };
        named.into_iter().map(file).collect()
    }
}

fn not_read(file: &str, why: &str) -> String {
    format!("The source map of {} was not read: {why}.", cut_to(&mask_url(file), 300))
}

/// The content of a `data:` URL, given without its scheme.
fn decode_data(data: &str) -> Option<Vec<u8>> {
    let (kind, content) = data.split_once(',')?;
    if kind.ends_with(";base64") {
        BASE64_STANDARD.decode(content).ok()
    } else {
        Some(percent_decode_str(content).collect())
    }
}

fn parse(bytes: &[u8]) -> Result<SourceMap, String> {
    if bytes.len() > MOST_BYTES {
        return Err("it is larger than 64 MB".to_owned());
    }
    let map = match sourcemap::decode_slice(bytes) {
        Ok(DecodedMap::Regular(map)) => Some(map),
        Ok(DecodedMap::Index(index)) => index.flatten().ok(),
        _ => None,
    };
    map.ok_or_else(|| "it is not a valid source map".to_owned())
}
