//! Putting the extension in the data folder, and registering its native host with the browsers.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::files::{self, CHROME_ID, FIREFOX_ID, Family, HOST_NAME};
use crate::live::Lender;
use crate::store::{Home, StoreError};
use crate::{disk, text_file};

const FOLDER: &str = "extension";

/// The script that browsers start. They pass on neither arguments of ours nor `PWG_HOME`.
const LAUNCHER: &str = "host.sh";

/// Each browser's name, its folder of settings on Linux and on macOS, and its programs.
const CHROMES: [(&str, &str, &str, &[&str]); 5] = [
    ("Chrome", "google-chrome", "Google/Chrome", &["google-chrome", "google-chrome-stable"]),
    ("Chromium", "chromium", "Chromium", &["chromium", "chromium-browser"]),
    ("Edge", "microsoft-edge", "Microsoft Edge", &["microsoft-edge"]),
    ("Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", &["brave-browser"]),
    ("Vivaldi", "vivaldi", "Vivaldi", &["vivaldi"]),
];

/// A browser that can be told of a native host.
struct Browser {
    name: &'static str,
    family: Family,
    /// The file that registers the host.
    registration: PathBuf,
    is_present: bool,
}

fn browsers() -> Result<Vec<Browser>, StoreError> {
    let (config, user) = dirs::config_dir().zip(dirs::home_dir()).ok_or(StoreError::NoHome)?;
    let is_mac = cfg!(target_os = "macos");
    let browser = |name, family, settings: PathBuf, hosts: &str, programs: &[&str]| Browser {
        name,
        family,
        registration: settings.join(hosts).join(format!("{HOST_NAME}.json")),
        is_present: settings.is_dir() || programs.iter().any(|it| which::which(it).is_ok()),
    };
    let chromes = CHROMES.map(|(name, linux, mac, programs)| {
        let settings = config.join(if is_mac { mac } else { linux });
        browser(name, Family::Chrome, settings, "NativeMessagingHosts", programs)
    });
    let (settings, hosts) = match is_mac {
        true => (config.join("Mozilla"), "NativeMessagingHosts"),
        false => (user.join(".mozilla"), "native-messaging-hosts"),
    };
    let firefox = browser("Firefox", Family::Firefox, settings, hosts, &["firefox", "firefox-esr"]);
    Ok(chromes.into_iter().chain([firefox]).collect())
}

impl Browser {
    fn register(&self, launcher: &Path) -> Result<(), StoreError> {
        let mut host = json!({
            "name": HOST_NAME, "description": "pwg", "type": "stdio", "path": launcher.to_string_lossy(),
        });
        match self.family {
            Family::Chrome => {
                host["allowed_origins"] = json!([format!("chrome-extension://{CHROME_ID}/")])
            }
            Family::Firefox => host["allowed_extensions"] = json!([FIREFOX_ID]),
        }
        write(&self.registration, format!("{host:#}\n").as_bytes())
    }

    /// Whether it starts this launcher, and not that of another data folder.
    fn starts(&self, launcher: &Path) -> bool {
        let text = text_file::read(&self.registration).unwrap_or_default();
        serde_json::from_str(&text)
            .is_ok_and(|host: Value| host["path"] == *launcher.to_string_lossy())
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError::Io { path: path.to_owned(), cause }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let folder = path.parent().unwrap_or(path);
    disk::create_private(folder).and_then(|()| disk::replace(path, bytes)).map_err(at(path))
}

fn folder(home: &Home) -> Result<PathBuf, StoreError> {
    Ok(std::path::absolute(home.path()).map_err(at(home.path()))?.join(FOLDER))
}

/// The launcher's text, for this program and data folder.
fn launcher_script(home: &Home) -> io::Result<String> {
    let quoted = |path: PathBuf| {
        let text = path.to_str().ok_or_else(|| io::Error::other("a path is not UTF-8"))?;
        shlex::try_quote(text).map(String::from).map_err(io::Error::other)
    };
    let (data, program) = (std::path::absolute(home.path())?, std::env::current_exe()?);
    let (data, program) = (quoted(data)?, quoted(program)?);
    Ok(format!("#!/bin/sh\nPWG_HOME={data} exec {program} extension host\n"))
}

/// What an install has done.
#[derive(Serialize)]
pub struct Installed {
    pub status: &'static str,
    pub version: String,
    /// The folders that Chrome and Firefox load.
    pub chrome: PathBuf,
    pub firefox: PathBuf,
    /// The browsers that have been told of the native host.
    pub registered: Vec<&'static str>,
    /// The running browsers that were told to load the new files.
    pub reloaded: Vec<String>,
}

/// Writes or updates the extension, and registers its host with each browser that is found.
pub fn install(home: &Home) -> Result<Installed, StoreError> {
    let folder = folder(home)?;
    for family in Family::ALL {
        for (path, bytes) in family.files() {
            write(&folder.join(family.name()).join(path), &bytes)?;
        }
    }
    let launcher = folder.join(LAUNCHER);
    write(&launcher, launcher_script(home).map_err(at(&launcher))?.as_bytes())?;
    fs::set_permissions(&launcher, Permissions::from_mode(0o700)).map_err(at(&launcher))?;
    let mut registered = Vec::new();
    for browser in browsers()?.iter().filter(|browser| browser.is_present) {
        browser.register(&launcher)?;
        registered.push(browser.name);
    }
    let version = files::version();
    let is_old = |one: &Lender| one.version != version || one.problem.is_some();
    let old = Lender::all(home).into_iter().filter(is_old);
    let reloaded = old.filter(|one| one.reload().is_ok()).map(|one| one.browser).collect();
    let [chrome, firefox] = Family::ALL.map(|family| folder.join(family.name()));
    Ok(Installed { status: "ok", version, chrome, firefox, registered, reloaded })
}

/// Removes the extension's files and registrations, and returns what it removed. Graphs and saved
/// sessions stay.
pub fn uninstall(home: &Home) -> Result<Vec<PathBuf>, StoreError> {
    let (folder, mut removed) = (folder(home)?, Vec::new());
    for browser in browsers()?.into_iter().filter(|it| it.starts(&folder.join(LAUNCHER))) {
        fs::remove_file(&browser.registration).map_err(at(&browser.registration))?;
        removed.push(browser.registration);
    }
    for running in Lender::all(home) {
        let _ = running.reload(); // That ends its host. If it fails, the host ends with the browser.
    }
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(at(&folder))?;
        removed.push(folder);
    }
    Ok(removed)
}

/// Whether the extension is installed, and what the connected browsers say.
#[derive(Default, Serialize)]
pub struct Status {
    /// The version of the installed files.
    pub installed: Option<String>,
    pub registered: Vec<&'static str>,
    pub connected: Vec<Lender>,
    pub problems: Vec<String>,
}

impl Status {
    pub fn of(home: &Home) -> Self {
        let folder = folder(home).unwrap_or_default();
        let read = |path: &Path| text_file::read(path).unwrap_or_default();
        let file = read(&folder.join(Family::Chrome.name()).join("version.js"));
        let Some(installed) = files::version_in(&file) else { return Self::default() };
        let launcher = folder.join(LAUNCHER);
        let browsers = browsers().unwrap_or_default().into_iter();
        let registered: Vec<_> =
            browsers.filter(|browser| browser.starts(&launcher)).map(|it| it.name).collect();
        let connected = Lender::all(home);

        let mut problems = Vec::from_iter(files::mismatch(installed));
        if launcher_script(home).is_ok_and(|script| script != read(&launcher)) {
            problems.push("browsers start another copy of pwg; run `pwg extension install`".into());
        }
        if registered.is_empty() {
            problems.push("no browser knows the native host; run `pwg extension install`".into());
        }
        let of_running =
            |one: &Lender| Some(format!("in {}, {}", one.browser, files::mismatch(&one.version)?));
        problems.extend(connected.iter().filter_map(of_running));
        Self { installed: Some(installed.to_owned()), registered, connected, problems }
    }
}
