//! Fetching a file as the window's user, by its URL or by a click.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use url::Url;

use super::{Gesture, Ref, Tab};
use crate::browser::{
    BrowserError, DownloadResult, DownloadTrigger, DownloadWatcher, Phase, sent_login_page,
};
use crate::lexicon::pattern;
use crate::secrets::Redactor;

/// The longest name of a file, in bytes, which leaves room for a number after it.
const LONGEST_NAME: usize = 200;

/// How much of a file is searched for a login form, in bytes.
const SNIFFED: u64 = 256 << 10;

/// How long a window that waits for nothing may still take to begin a file.
const GRACE: Duration = Duration::from_millis(1500);

/// How long a page that a click has led to may take to begin a file, as it may count down first.
const COUNTDOWN: Duration = Duration::from_secs(8);

/// A file that has come whole. It is the caller's to move or remove.
#[derive(Clone, Debug)]
pub struct Downloaded {
    /// A staging file in the folder that was given.
    pub path: PathBuf,
    /// The name that the site gave it, as [`safe_file_name`] leaves it.
    pub name: String,
    /// Where it came from, after redirects. Of a `data:` URL, only the start.
    pub url: String,
    /// The file's size in bytes.
    pub size: u64,
}

impl Downloaded {
    /// The same file, with no secret in its name or its URL.
    pub fn masked(&self, redactor: &Redactor) -> Self {
        // An e-mail address before the extension would otherwise take the extension with it.
        let (stem, extension) = split_extension(&self.name);
        let name = redactor.text(&(redactor.text(stem) + extension));
        Self { name, url: redactor.text(&self.url), ..self.clone() }
    }

    /// Moves it into a folder under its name, or under `name (2).ext` and so on if that is taken.
    pub fn move_into(&self, folder: &Path) -> io::Result<PathBuf> {
        let name = safe_file_name(&self.name);
        let (stem, extension) = split_extension(&name);
        let mut target = folder.join(&name);
        for number in 2.. {
            match File::create_new(&target) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    target = folder.join(format!("{stem} ({number}){extension}"));
                }
                reserved => {
                    reserved?;
                    break;
                }
            }
        }
        let copy = |_| fs::copy(&self.path, &target).and_then(|_| fs::remove_file(&self.path));
        let moved = fs::rename(&self.path, &target).or_else(copy);
        if moved.is_err() {
            let _ = fs::remove_file(&target); // The first error is the one to report.
        }
        moved.map(|()| target)
    }
}

/// One plain name for a file, which names no other folder, hidden file or option.
pub fn safe_file_name(name: &str) -> String {
    let is_odd = |c: char| {
        c.is_control()
            || r#"/\:*?"<>|"#.contains(c)
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = name.replace(is_odd, "_");
    let name = name.trim_start_matches(['.', '_', '-', '~', ' ']).trim_end_matches(['.', ' ']);
    let (stem, extension) = split_extension(if name.is_empty() { "download" } else { name });
    let room = LONGEST_NAME - extension.len();
    let fits = stem.char_indices().take_while(|(at, c)| at + c.len_utf8() <= room);
    fits.map(|(_, c)| c).chain(extension.chars()).collect()
}

/// A file's name as its stem and its extension, which keeps its dot and may be empty.
pub fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |at: &usize| {
        let end = &name[at + 1..];
        *at > 0 && (1..=12).contains(&end.len()) && end.chars().all(|c| c.is_ascii_alphanumeric())
    };
    name.split_at(name.rfind('.').filter(is_extension).unwrap_or(name.len()))
}

impl Tab {
    /// Fetches the file at an absolute URL into `folder`, which is made if need be. The page stays.
    pub async fn download_url(
        &mut self,
        url: &str,
        folder: &Path,
    ) -> Result<Option<Downloaded>, BrowserError> {
        let failed = |cause: &str| BrowserError::Download(format!("at {}, {cause}", brief(url)));
        let mut target = Url::parse(url).map_err(|_| failed("there is no valid URL"))?;
        if !matches!(target.scheme(), "http" | "https" | "blob" | "data") {
            return Err(failed("there is no web address"));
        }
        let (staging, watcher) = self.watch_downloads(folder, DownloadTrigger::Url).await?;
        if target.scheme().starts_with("http") {
            target.set_fragment(None);
            // An error page has none of pwg's scripts.
            let page = self.call::<String>("saveBlobs", &false).await.ok();
            let referrer = page.as_deref().filter(|page| page.starts_with("http"));
            self.activity().begin(Phase::Loading);
            match self
                .watched(self.window.navigate(&self.with_session_id(target.as_str()), referrer))
                .await
            {
                // Going to a file counts as a navigation that failed.
                Ok(()) | Err(BrowserError::Navigation(_)) => {}
                Err(error) => return Err(error),
            }
        } else {
            self.call::<()>("saveUrl", &url).await?;
        }
        let caught = watcher.wait(self.timeouts.answer, GRACE).await?;
        land(caught, &staging, folder).map_err(|cause| failed(&cause))
    }

    /// Clicks an element, and fetches the first file that this brings into `folder`, which is made
    /// if need be. If the guard stopped a request, [`Tab::effects`] says so afterwards.
    pub async fn download_by_click(
        &mut self,
        element: Ref,
        phase: Phase,
        folder: &Path,
    ) -> Result<Option<Downloaded>, BrowserError> {
        let failed = BrowserError::Download;
        let (staging, watcher) = self.watch_downloads(folder, DownloadTrigger::Click).await?;
        let _frame = self.select_frame_of(element);
        let before: String = self.call("saveBlobs", &true).await?;
        let clicked = self.act(element, Gesture::Click, phase).await?;
        clicked.map_err(|why| failed(format!("its control cannot be clicked, as {why}")))?;
        let mut caught = watcher.wait(self.timeouts.answer, GRACE).await?;
        let after = self.call::<String>("saveBlobs", &false).await;
        if matches!(caught, DownloadResult::Nothing(None))
            && after.is_ok_and(|after| after != before)
        {
            caught = if self.asks_password().await? {
                DownloadResult::Nothing(Some(sent_login_page()))
            } else {
                watcher.wait(self.timeouts.answer, COUNTDOWN).await?
            };
        }
        drop(watcher);
        let landed = match caught {
            DownloadResult::Shown(blob) => self.download_url(&blob, folder).await,
            caught => land(caught, &staging, folder).map_err(failed),
        };
        self.window.close_popups().await;
        landed
    }

    /// Lets the window save files, in a temporary folder that is removed with any leftovers.
    async fn watch_downloads(
        &self,
        folder: &Path,
        bait: DownloadTrigger,
    ) -> Result<(TempDir, DownloadWatcher), BrowserError> {
        let no_cdp = "only Chromium can save files for pwg; leave out --browser and --webdriver";
        let window = self.devtools().ok_or_else(|| BrowserError::Download(no_cdp.into()))?;
        let staging = fs::create_dir_all(folder)
            .and_then(|()| TempDir::with_prefix_in("pwg-download-", folder.canonicalize()?))
            .map_err(|cause| BrowserError::Download(unwritable(folder, &cause)))?;
        let watcher = self.watched(DownloadWatcher::set(window, staging.path(), bait)).await?;
        Ok((staging, watcher))
    }

    async fn asks_password(&mut self) -> Result<bool, BrowserError> {
        let forms = self.observe(0, false).await?.forms;
        let fields = forms.iter().filter(|form| !form.secondary).flat_map(|form| &form.fields);
        Ok(fields.filter(|seen| seen.field.kind == "password").count() == 1)
    }
}

/// Moves a download out of its staging folder. The error says why it is not the wanted file.
fn land(
    caught: DownloadResult,
    staging: &TempDir,
    folder: &Path,
) -> Result<Option<Downloaded>, String> {
    let (id, url, name, vouched) = match caught {
        DownloadResult::File { id, url, name, vouched } => {
            (safe_file_name(&id), url, name, vouched)
        }
        DownloadResult::Nothing(Some(cause)) => return Err(cause),
        DownloadResult::Nothing(None) | DownloadResult::Shown(_) => return Ok(None),
    };
    let saved = staging.path().join(&id);
    let size = saved.metadata().map(|file| file.len()).map_err(|_| {
        "the browser saved it where pwg cannot see; use a browser on this machine".to_owned()
    })?;
    if !vouched && holds_login_form(&saved).unwrap_or(false) {
        return Err(sent_login_page());
    }
    let path = folder.join(format!("{id}.part"));
    fs::rename(&saved, &path).map_err(|cause| unwritable(folder, &cause))?;
    Ok(Some(Downloaded { path, name: safe_file_name(&name), url: brief(&url).to_owned(), size }))
}

fn holds_login_form(file: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(file)?.take(SNIFFED).read_to_end(&mut start)?;
    let form = r#"(?is)^\x{feff}?\s*<(!doctype html|html|head|body|form|meta|title).*<input[^>]+type=["']?password"#;
    let is_markup = start.iter().take(1024).any(|byte| *byte == b'<');
    Ok(is_markup && pattern(form).is_match(&String::from_utf8_lossy(&start)))
}

fn unwritable(folder: &Path, cause: &io::Error) -> String {
    format!("cannot write in {}: {cause}", folder.display())
}

/// A URL without the file that a `data:` URL holds.
fn brief(url: &str) -> &str {
    url.split(',').next().filter(|_| url.starts_with("data:")).unwrap_or(url)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_name_keeps_what_is_harmless() {
        for (given, safe) in [
            ("Résumé 2024.pdf", "Résumé 2024.pdf"),
            ("../../x", "x"),
            ("Q1/Q2.csv", "Q1_Q2.csv"),
            (".bashrc", "bashrc"),
            ("..", "download"),
        ] {
            assert_eq!(safe_file_name(given), safe);
        }
        assert!(safe_file_name(&format!("{}.pdf", "é".repeat(300))).ends_with("é.pdf"));
    }

    #[test]
    fn a_kept_file_overwrites_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for (content, kept) in [("one", "a.txt"), ("two", "a (2).txt")] {
            let path = folder.path().join("staged");
            fs::write(&path, content).unwrap();
            let file = Downloaded { path, name: "../a.txt".into(), url: String::new(), size: 3 };
            assert_eq!(file.move_into(folder.path()).unwrap(), folder.path().join(kept));
        }
        assert_eq!(fs::read(folder.path().join("a.txt")).unwrap(), b"one");
    }

    proptest! {
        #[test]
        fn any_name_is_one_plain_component(name in "[./\\\\a\\x00é ~-]{0,300}") {
            let safe = safe_file_name(&name);
            prop_assert_eq!(Path::new(&safe).file_name(), Some(safe.as_ref()));
            prop_assert!(safe.len() <= LONGEST_NAME && !safe.starts_with('.'));
        }
    }
}
