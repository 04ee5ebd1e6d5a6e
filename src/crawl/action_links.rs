//! Links that showed no sign of writing, and turned out to be actions when they were loaded.
//!
//! Each is written at once to a file of the site, so that no later visit or crawl loads it again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use url::Url;

use super::action_signs::{LinkAction, RowOrder, url_creates};
use super::url_parts::{UrlParts, is_id};
use crate::advice::spell_flags;
use crate::browser::lock;
use crate::model::{Address, SiteKey, first_few};
use crate::secrets::Redactor;
use crate::store::{Home, StoreError};
use crate::text_file;

/// The folder of these files. It is outside the site's own, so they survive clearing its graph.
const FOLDER: &str = "action-links";

/// Room for about 100,000 links.
const FILE_MIB: u64 = 16;

/// The most links that one warning names. Each may have changed data, so there is room for many.
const MOST_NAMED: usize = 50;

/// One site's action links. The file has one to a line: a URL, or a pattern with `*` for its ids.
/// A link that only redirected may be a page for another user, so its line ends with `for USER`.
pub(super) struct ActionLinks {
    file: PathBuf,
    /// The end of the lines that hold only for this crawl's user.
    for_user: String,
    redactor: Redactor,
    /// The file's lines when this crawl began, without this user's suffix.
    earlier: HashSet<String>,
    found: Mutex<Found>,
    /// Held while a link is loaded that may create a record.
    pub creating: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Found {
    /// What this crawl has found, by URL.
    actions: BTreeMap<String, LinkAction>,
    /// The patterns of the links that created a record.
    creators: HashSet<String>,
    /// The patterns of the URLs that gave a page.
    pages: HashSet<String>,
    /// The orders that links have stored.
    orders: HashSet<RowOrder>,
    /// The lines of the file that have kept this crawl from a link.
    used: BTreeSet<String>,
    write_error: Option<io::Error>,
}

impl ActionLinks {
    pub fn open(
        home: &Home,
        site: &SiteKey,
        user: &str,
        redactor: Redactor,
    ) -> Result<Self, StoreError> {
        let name = format!("{}.txt", site.as_str().trim_start_matches("www.").replace(':', "+"));
        let file = home.path().join(FOLDER).join(name);
        let text = match File::open(&file).and_then(|file| text_file::read_up_to(file, FILE_MIB)) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.map_err(|cause| StoreError::Io { path: file.clone(), cause })?,
        };
        let for_user = redactor.text(&format!(" for {}", user.escape_debug()));
        let lines = text.lines().map(str::trim);
        Ok(Self {
            file,
            earlier: lines.map(|line| line.trim_end_matches(&for_user).to_owned()).collect(),
            for_user,
            redactor,
            found: Mutex::default(),
            creating: tokio::sync::Mutex::default(),
        })
    }

    /// Whether a URL is known to be an action.
    pub fn leaves_alone(&self, url: &Url) -> bool {
        let found = &mut *lock(&self.found);
        if self.earlier.is_empty() && found.actions.is_empty() {
            return false;
        }
        let (exact, pattern) = self.lines_for(url);
        let mut lines = vec![exact.clone(), pattern];
        // If `/boards/new` makes a record, so does `/boards/new?from=menu`.
        if let Some(bare) = url.join(url.path()).ok().filter(url_creates) {
            lines.push(self.lines_for(&bare).1);
        }
        let listed = lines.iter().find(|line| self.earlier.contains(*line));
        found.used.extend(listed.cloned());
        listed.is_some()
            || found.actions.contains_key(&exact)
            || lines.iter().any(|line| found.creators.contains(line))
    }

    /// Notes that a URL gave a page.
    pub fn note_page(&self, url: &Url) {
        lock(&self.found).pages.insert(self.lines_for(url).1);
    }

    /// Notes an order that the app has stored, and says whether it is new. Later links only show it.
    pub fn note_order(&self, order: RowOrder) -> bool {
        lock(&self.found).orders.insert(order)
    }

    /// Notes that a URL was an action. Later crawls also leave alone those that differ from it only
    /// in their ids, unless one of them has given a page before.
    pub fn remember(&self, url: &Url, action: LinkAction) {
        let (exact, pattern) = self.lines_for(url);
        let found = &mut *lock(&self.found);
        let line = if found.pages.contains(&pattern) { exact.clone() } else { pattern };
        let end = if action == LinkAction::Redirected { &self.for_user } else { "" };
        if let Err(error) = self.append(&format!("{line}{end}")) {
            found.write_error = Some(error);
        }
        if action == LinkAction::Created {
            found.creators.insert(line);
        }
        found.actions.insert(exact, action);
    }

    /// Appends a line to the file. One short write in append mode needs no lock.
    fn append(&self, line: &str) -> io::Result<()> {
        self.file.parent().map_or(Ok(()), crate::disk::create_private)?;
        let mut file = File::options().create(true).append(true).open(&self.file)?;
        // An editor may have left the last line without a newline.
        let is_open = std::fs::read(&self.file)?.last().is_some_and(|byte| *byte != b'\n');
        file.write_all(format!("{}{line}\n", if is_open { "\n" } else { "" }).as_bytes())
    }

    /// The lines that would stand for a URL: itself, and its pattern.
    fn lines_for(&self, url: &Url) -> (String, String) {
        let place = UrlParts::of(&Address::of(url));
        let line = |blank_ids: bool| {
            let part =
                |text: &String| if blank_ids && is_id(text) { "*".into() } else { text.clone() };
            let path: Vec<_> = place.path.iter().skip(1).map(part).collect();
            let pairs = place.query.iter().map(|(name, value)| (name, part(value)));
            let query =
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
            let origin = place.path.first().map_or("", String::as_str);
            let line = format!("{origin}/{}?{query}", path.join("/"));
            self.redactor.text(line.trim_end_matches('?'))
        };
        (line(false), line(true))
    }

    /// The warnings about action links to show to the user.
    pub fn warnings(&self) -> Vec<String> {
        let found = lock(&self.found);
        let file = self.file.display();
        let later = match &found.write_error {
            None => format!("Later crawls leave alone what is listed in {file}."),
            Some(error) => {
                let exclude = spell_flags("--exclude");
                format!("Use {exclude} next time, as {file} could not be written: {error}.")
            }
        };
        let of =
            |wanted| named(found.actions.iter().filter(|(_, it)| **it == wanted).map(|it| it.0));
        let created = of(LinkAction::Created).map(|links| {
            format!("Loading {links} seems to have created a record. Check the app. {later}")
        });
        let redirected = of(LinkAction::Redirected).map(|links| {
            format!(
                "Loading {links} gave no page of its own, so it may have changed something. {later}"
            )
        });
        let reordered = of(LinkAction::Reordered).map(|links| {
            format!("Loading {links} sorted a list, and the app has kept that order. {later}")
        });
        let used = named(found.used.iter()).map(|links| {
            format!("Left alone, as an earlier crawl found it to be an action: {links}. To visit one, remove its line from {file}.")
        });
        [created, redirected, reordered, used].into_iter().flatten().collect()
    }
}

/// The first few links, listed for a warning. `None` if there are none.
fn named<'a>(links: impl Iterator<Item = &'a String>) -> Option<String> {
    let links: Vec<_> = links.collect();
    (!links.is_empty()).then(|| first_few(&links, MOST_NAMED))
}
