//! The extension's files for each family of browsers.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::browser::Guard;
use crate::model::digest;
use crate::page::content_script;

/// The name under which the extension asks the browser for its native host.
pub const HOST_NAME: &str = "pwg.extension";

/// The public key that gives the unpacked extension the same id in every folder, and that id.
const CHROME_KEY: &str = "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAzqF8wTrMFyz+pHUTc27MyQ/nFA/x7G5fRQELBFvvTt+d0DleAtPRruabFk5eQa6QG2yrOzDNSJbUL9F69kDHDmbw397pUh22VLAEfVL79abXmSN3pZSrKP5c4Blxrqy8v857Z4eE2x7HwL9wM84e3Jleu5gFM0ncsa0qOGXPYqwUH896VZOvDVx5tl1SSzC2vlteGw95ydyE8IlRyeQLNQMQCz9mcX7S8cgvM4bp/cEvs5J4BlSFOAkZ1o3HIQgrMJtiWOYdaIMEZ/b3V49tTX1wck/wV+X3FP1AWPOqM+ckrhOhIZQML9Z1SBMJFnZlemGrULAMuK9Y7tuklOvpAwIDAQAB";
pub const CHROME_ID: &str = "fjfjplllbjjfbhdbghppjdecfcmkocic";

pub const FIREFOX_ID: &str = "{a34b40e8-ea25-48a6-89b7-b2b97b987116}";

#[derive(rust_embed::Embed)]
#[folder = "src/extension/app"]
struct Source;

/// Browsers that load the same files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Chrome,
    Firefox,
}

impl Family {
    pub const ALL: [Self; 2] = [Self::Chrome, Self::Firefox];

    /// The name of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chrome => "chrome",
            Self::Firefox => "firefox",
        }
    }

    /// Each file by its path.
    pub fn files(self) -> BTreeMap<String, Vec<u8>> {
        let mut files = common_files();
        let for_firefox = files.remove("background/platform.firefox.js");
        if let Some(script) = for_firefox.filter(|_| self == Self::Firefox) {
            files.insert("background/platform.js".into(), script);
        }
        files.insert("manifest.json".into(), format!("{:#}\n", self.manifest()).into());
        files.insert("version.js".into(), version_file(&version()).into());
        files
    }

    fn manifest(self) -> Value {
        let mut permissions =
            vec!["activeTab", "cookies", "declarativeNetRequest", "nativeMessaging"];
        permissions.extend(["scripting", "storage", "webRequest"]);
        let mut manifest = json!({
            "manifest_version": 3,
            "name": "pwg",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Maps the sites that you turn it on for, shows how to do things there, and lends a tab to your agent.",
            "icons": { "128": "icon.png" },
            "action": { "default_title": "pwg", "default_icon": "icon.png" },
            "incognito": "not_allowed",
            "optional_host_permissions": ["http://*/*", "https://*/*"],
        });
        let worker = "background/main.js";
        match self {
            Self::Chrome => {
                permissions.extend(["debugger", "sidePanel"]);
                manifest["background"] = json!({ "service_worker": worker, "type": "module" });
                manifest["side_panel"] = json!({ "default_path": "panel/index.html" });
                manifest["minimum_chrome_version"] = json!("125");
                manifest["key"] = json!(CHROME_KEY);
            }
            Self::Firefox => {
                permissions.push("webRequestBlocking");
                manifest["background"] = json!({ "scripts": [worker], "type": "module" });
                manifest["sidebar_action"] = json!({
                    "default_panel": "panel/index.html", "default_icon": "icon.png", "open_at_install": false,
                });
                // Mozilla counts what goes to a native program as collected.
                let data =
                    ["authenticationInfo", "browsingActivity", "websiteActivity", "websiteContent"];
                manifest["browser_specific_settings"] = json!({ "gecko": {
                    "id": FIREFOX_ID, "strict_min_version": "142.0", "data_collection_permissions": { "required": data },
                }});
            }
        }
        manifest["permissions"] = json!(permissions);
        manifest
    }
}

fn common_files() -> BTreeMap<String, Vec<u8>> {
    let is_shipped = |path: &str| !path.ends_with(".d.ts") && path != "tsconfig.json";
    let read = |path: &str| Some((path.to_owned(), Source::get(path)?.data.into_owned()));
    let paths = Source::iter().filter(|path| is_shipped(path));
    let mut files: BTreeMap<_, _> = paths.filter_map(|path| read(&path)).collect();
    files.insert("content.js".into(), content_script().into());
    let sockets = Guard::default().socket_script(false).unwrap_or_default();
    files.insert("sockets.js".into(), sockets.into());
    files.insert("panel/base.css".into(), include_bytes!("../web/app/style/base.css").into());
    files
}

/// pwg's version, and a hash of the extension's files. The extension and its host must have the same.
pub fn version() -> String {
    let hash = digest(common_files().values().map(|bytes| String::from_utf8_lossy(bytes)));
    format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), hash >> 32)
}

fn version_file(version: &str) -> String {
    format!("export const VERSION = \"{version}\";\n")
}

/// The version that a copy's `version.js` names.
pub fn version_in(file: &str) -> Option<&str> {
    file.split('"').nth(1)
}

/// What to tell the user of an extension with this version, if it is not this pwg's.
pub fn mismatch(theirs: &str) -> Option<String> {
    let own = version();
    (theirs != own).then(|| {
        format!("the extension has the version {theirs}, and this pwg needs {own}; run `pwg extension install`")
    })
}
