//! A person's browser with the installed extension, driven by WebDriver.

use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use base64::Engine;
use serde_json::{Value, json};

use crate::crawl::harness::installed;
use crate::support::{Running, Sandbox, wait_for};

/// Firefox gives an extension a random host name unless it is told one.
const FIREFOX_HOST: &str = "11111111-2222-4333-8444-555555555555";

pub struct Browser<'a> {
    pub sandbox: &'a Sandbox,
    pub is_firefox: bool,
    session: String,
    /// The extension's id, and the URL of its files.
    id: String,
    files: String,
    /// The handles of the tab that the person uses, and of the panel.
    pub tab: Value,
    panel: Value,
    driver: Running,
}

impl<'a> Browser<'a> {
    /// Runs `pwg extension install`, starts a browser with what that wrote, and opens the panel.
    pub fn start(sandbox: &'a Sandbox, is_firefox: bool) -> Self {
        let folders = sandbox.run(&["extension", "install", "--json"]).success().json();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let gecko = std::env::var("PWG_GECKODRIVER").unwrap_or("geckodriver".to_owned());
        let mut driver = sandbox.program(if is_firefox { &gecko } else { "chromedriver" });
        driver.arg(format!("--port={port}")).args(is_firefox.then_some("--allow-system-access"));
        let driver = driver.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let driver = Running(driver.expect("run `scripts/setup.sh backends`"));
        wait_for("the driver", || TcpStream::connect(("127.0.0.1", port)).ok());

        let profile = sandbox.path(".config/chromium");
        let options = match is_firefox {
            true => json!({"moz:firefoxOptions": {"args": ["-headless"], "prefs": {
                "extensions.webextOptionalPermissionPrompts": false,
                "extensions.webextensions.uuids": json!({firefox_id(sandbox): FIREFOX_HOST}).to_string(),
            }}}),
            false => {
                // The usual new tab page now and then never loads, and ChromeDriver waits for it.
                let prefs = json!({"session.restore_on_startup": 4, "session.startup_urls": ["about:blank"]});
                json!({"goog:chromeOptions": {"binary": installed(&["chromium", "chromium-browser"]), "prefs": prefs, "args": [
                    "--headless", "--no-sandbox", "--window-size=1280,900", format!("--user-data-dir={}", profile.display()),
                    format!("--load-extension={}", folders["chrome"].as_str().unwrap()),
                ]}})
            }
        };
        let id = if is_firefox { firefox_id(sandbox) } else { chrome_id(sandbox) };
        let files = match is_firefox {
            true => format!("moz-extension://{FIREFOX_HOST}"),
            false => format!("chrome-extension://{id}"),
        };
        let (session, none) = (format!("http://127.0.0.1:{port}/session"), Value::Null);
        let mut browser = Self {
            sandbox,
            is_firefox,
            session,
            id,
            files,
            tab: none.clone(),
            panel: none,
            driver,
        };
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": options}}));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        if is_firefox {
            browser
                .post("/moz/addon/install", json!({"path": folders["firefox"], "temporary": true}));
        }
        browser.tab = browser.send("/window", None).unwrap();
        browser.panel = browser.post("/window/new", json!({"type": "window"}))["handle"].take();
        browser.open_panel();
        browser
    }

    /// WebDriver cannot enter a side panel, so its page gets a window, as in a browser that has none.
    pub fn open_panel(&self) {
        self.in_panel();
        self.go(&format!("{}/panel/index.html", self.files));
        let others = "const own = await chrome.windows.getCurrent(); return (await chrome.windows.getAll()).find(({id}) => id !== own.id).id";
        self.go(&format!("{}/panel/index.html?window={}", self.files, self.run(others)));
    }

    fn send(&self, path: &str, body: Option<Value>) -> Result<Value, Value> {
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let (agent, url) = (agent.build().new_agent(), format!("{}{path}", self.session));
        let mut response = match body {
            Some(body) => agent.post(url).content_type("application/json").send(body.to_string()),
            None => agent.get(url).call(),
        }
        .unwrap();
        let mut answer: Value = response.body_mut().read_to_string().unwrap().parse().unwrap();
        if response.status().is_success() { Ok(answer["value"].take()) } else { Err(answer) }
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send(path, Some(body)).unwrap()
    }

    pub fn in_tab(&self) -> &Self {
        self.post("/window", json!({"handle": self.tab}));
        self
    }

    pub fn in_panel(&self) -> &Self {
        self.post("/window", json!({"handle": self.panel}));
        self
    }

    #[track_caller]
    pub fn go(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    /// Runs the body of an async function.
    #[track_caller]
    pub fn run(&self, body: &str) -> Value {
        let script = format!("return (async () => {{ {body} }})()");
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// Sends a command to the element that a selector finds, as soon as that works.
    fn on(&self, selector: &str, command: &str, body: Option<Value>) -> Value {
        wait_for(selector, || {
            let wanted = json!({"using": "css selector", "value": selector});
            let found = self.send("/element", Some(wanted)).ok()?;
            let element = found.as_object()?.values().next()?.as_str()?;
            self.send(&format!("/element/{element}/{command}"), body.clone()).ok()
        })
    }

    pub fn click(&self, selector: &str) {
        self.on(selector, "click", Some(json!({})));
    }

    pub fn fill(&self, selector: &str, text: &str) {
        self.on(selector, "clear", Some(json!({})));
        self.on(selector, "value", Some(json!({"text": text})));
    }

    /// Waits until an element shows a text, and gives all that it shows.
    pub fn shows(&self, selector: &str, part: &str) -> String {
        wait_for(&format!("{part} in {selector}"), || {
            let text = self.on(selector, "text", None).as_str()?.to_owned();
            text.contains(part).then_some(text)
        })
    }

    /// Waits until the toolbar button has this badge for the person's tab.
    pub fn has_badge(&self, text: &str) {
        let badge = "const [tab] = await chrome.tabs.query({active: true, windowId: Number(location.search.split('=')[1])});
            return chrome.action.getBadgeText({tabId: tab.id})";
        wait_for(&format!("the badge {text}"), || {
            (self.in_panel().run(badge) == text).then_some(())
        });
    }

    /// Does what WebDriver cannot: clicks the toolbar button in Firefox, and in Chromium gives the
    /// site's permission on the page of extensions, in place of the prompt.
    pub fn permit(&self, origin: &str) {
        if self.is_firefox {
            self.in_tab().post("/moz/context", json!({"context": "chrome"}));
            self.run(&format!(
                "const {{extension}} = WebExtensionPolicy.getByID('{}'); extension.apiManager.global.browserActionFor(extension).triggerAction(window)",
                self.id
            ));
            self.post("/moz/context", json!({"context": "content"}));
        } else {
            self.in_panel().go("chrome://extensions");
            self.run(&format!(
                "await chrome.developerPrivate.addHostPermission('{}', '{origin}/*')",
                self.id
            ));
            self.open_panel();
            self.run(&format!(
                "window.onclick = () => chrome.permissions.request({{origins: ['{origin}/*']}})"
            ));
            self.click("h1");
            self.open_panel();
        }
    }

    /// Turns the extension on for the tab's site.
    pub fn turn_on(&self, origin: &str, profile: &str) {
        self.permit(origin);
        self.in_panel().fill("#profile", profile);
        self.save_picture("off");
        self.click("#turn-on");
        self.shows("#mode", "Recording");
        self.has_badge("REC");
    }

    /// Stops the background script, as the browser does when it is idle.
    pub fn stop_background(&self) {
        if self.is_firefox {
            self.post("/moz/context", json!({"context": "chrome"}));
            let id = &self.id;
            self.run(&format!("await WebExtensionPolicy.getByID('{id}').extension.terminateBackground({{disableResetIdleForTest: true}})"));
            self.post("/moz/context", json!({"context": "content"}));
        } else {
            self.cdp("ServiceWorker.enable", json!({}));
            self.cdp("ServiceWorker.stopAllWorkers", json!({}));
        }
    }

    fn cdp(&self, method: &str, params: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": method, "params": params}));
    }

    /// With `PWG_PICTURES` set to a folder, saves the window there, in Chromium light and dark.
    pub fn save_picture(&self, name: &str) {
        let Ok(folder) = std::env::var("PWG_PICTURES") else { return };
        self.post("/window/rect", json!({"width": 500, "height": 900}));
        for scheme in if self.is_firefox { &["firefox"][..] } else { &["dark", "light"] } {
            if !self.is_firefox {
                let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
                self.cdp("Emulation.setEmulatedMedia", json!({"features": features}));
            }
            let png = self.send("/screenshot", None).unwrap();
            let png = base64::prelude::BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap();
            std::fs::write(format!("{folder}/{name}-{scheme}.png"), png).unwrap();
        }
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.sandbox.run(&["session", "stop", "--all"]);
        let group = format!("-{}", self.driver.0.id());
        let _ = self.sandbox.program("kill").args(["-KILL", "--", &group]).status();
    }
}

fn registration(sandbox: &Sandbox, folder: &str) -> Value {
    sandbox.read(&format!("{folder}/pwg.extension.json")).parse().unwrap()
}

fn firefox_id(sandbox: &Sandbox) -> String {
    let host = registration(sandbox, ".mozilla/native-messaging-hosts");
    host["allowed_extensions"][0].as_str().unwrap().to_owned()
}

fn chrome_id(sandbox: &Sandbox) -> String {
    let host = registration(sandbox, ".config/chromium/NativeMessagingHosts");
    host["allowed_origins"][0].as_str().unwrap().split('/').nth(2).unwrap().to_owned()
}
