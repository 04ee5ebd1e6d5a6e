//! The pages that a site's sitemaps list, as XML, as an RSS or Atom feed, or one to a line.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::GzDecoder;
use roxmltree::{Document, Error, Node, ParsingOptions};
use url::Url;

use super::fetch::{Fetched, Fetcher};

/// The size and the pages that the sitemap protocol allows one file.
const MAX_MIB: u64 = 50;
const MAX_PAGES: usize = 50_000;
const MAX_SITEMAPS: usize = 50;

/// The most XML nodes that are parsed. A node takes about 20 times the memory of its shortest
/// markup.
const MAX_NODES: u32 = 2_000_000;

/// The pages that a site's sitemaps list, with any warnings.
#[derive(Default)]
pub(super) struct Listing {
    pub pages: Vec<Url>,
    /// What was not read, and why.
    pub warnings: Vec<String>,
    maps: Vec<Url>,
}

impl Listing {
    /// Reads the sitemaps that robots.txt names, else the usual one, and those that they name.
    pub async fn of(site: &Url, named: &[String], fetcher: &Fetcher) -> Self {
        let usual = named.is_empty().then_some("/sitemap.xml");
        let maps = named.iter().map(String::as_str).chain(usual);
        let maps = maps.filter_map(|map| site.join(map).ok());
        let mut all = Self { maps: maps.collect(), ..Self::default() };
        let mut read = 0;
        while let Some(map) = all.maps.get(read).cloned() {
            if read == MAX_SITEMAPS || all.pages.len() > MAX_PAGES {
                break;
            }
            read += 1;
            if !fetcher.is_site(&map) {
                all.warnings
                    .push(format!("The sitemap {map} was not read: it is on another host."));
                continue;
            }
            let file = fetcher.get(&map, MAX_MIB << 20).await;
            // The default sitemap need not exist, and many apps serve a page for any path.
            let is_guess =
                usual.is_some() && read == 1 && file.as_ref().ok().is_none_or(|it| it.is_html);
            let file = file.map_err(|error| error.to_string());
            if let (Err(cause), false) = (file.and_then(|file| all.add(&map, file)), is_guess) {
                all.warnings.push(format!("The sitemap {map} was not read: {cause}."));
            }
            all.maps.truncate(MAX_SITEMAPS + 1);
        }
        if read < all.maps.len() || all.pages.len() > MAX_PAGES {
            all.pages.truncate(MAX_PAGES);
            all.warnings.push(format!(
                "Only {} pages were taken from sitemaps, as the limits are {MAX_PAGES} pages and {MAX_SITEMAPS} sitemaps.",
                all.pages.len()
            ));
        }
        all
    }

    fn add(&mut self, map: &Url, mut file: Fetched) -> Result<(), String> {
        if !file.is_cut && file.body.starts_with(b"\x1f\x8b") {
            let mut plain = Vec::new();
            let mut packed = GzDecoder::new(file.body.as_slice()).take((MAX_MIB << 20) + 1);
            packed.read_to_end(&mut plain).map_err(|error| format!("it is not gzip ({error})"))?;
            (file.is_cut, file.body) = (plain.len() as u64 > MAX_MIB << 20, plain);
        }
        if file.is_cut {
            return Err(format!("it is over the limit of {MAX_MIB} MiB"));
        }
        let (text, encoding, is_malformed) = file.encoding.decode(&file.body);
        if is_malformed {
            return Err("it is not UTF-8 and its Content-Type names no other charset".to_owned());
        }
        if !text.trim_start().starts_with('<') {
            return self.add_lines(map, &text);
        }
        let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
        let xml = Document::parse_with_options(text.trim_start(), options);
        let xml = xml.map_err(|error| match error {
            Error::DtdDetected => "it has a DOCTYPE, whose entities could make it any size".into(),
            Error::NodesLimitReached => format!("it is over the limit of {MAX_NODES} XML nodes"),
            error => format!("it is not XML ({error})"),
        })?;
        // A query that is not escaped is sent as a link on one of the site's pages would send it.
        let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|query| encoding.encode(query).0;
        let parser = Url::options().base_url(Some(map)).encoding_override(Some(encode));
        for (entry, place) in xml.descendants().filter_map(place_of) {
            let url = parser.parse(place.trim()).ok();
            if entry == "sitemap" {
                self.maps.extend(url);
            } else if self.pages.len() <= MAX_PAGES {
                self.pages.extend(url);
            }
        }
        Ok(())
    }

    /// Reads a text file that has one absolute URL on each line.
    fn add_lines(&mut self, map: &Url, text: &str) -> Result<(), String> {
        let (known, mut others) = (self.pages.len(), 0);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match Url::parse(line).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
                Some(_) if self.pages.len() > MAX_PAGES => break,
                Some(url) => self.pages.push(url),
                None => others += 1,
            }
        }
        if self.pages.len() == known {
            return Err("it is not XML, and no line of it is a URL".to_owned());
        }
        if others > 0 {
            self.warnings.push(format!(
                "In the sitemap {map}, lines that are no URL were left out: {others}."
            ));
        }
        Ok(())
    }
}

/// If a node gives the URL of an entry, the entry's tag and that URL.
fn place_of<'a>(node: Node<'a, '_>) -> Option<(&'a str, &'a str)> {
    let entry = node.parent_element()?.tag_name().name();
    let place = match (entry, node.tag_name().name()) {
        ("sitemap" | "url", "loc") | ("item", "link") => node.text(),
        // An Atom entry's other links are for files, comments and editing.
        ("entry", "link") if matches!(node.attribute("rel"), None | Some("alternate")) => {
            node.attribute("href")
        }
        _ => None,
    };
    Some((entry, place?))
}
