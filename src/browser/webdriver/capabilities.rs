//! The capabilities that pwg asks of a new WebDriver session.

use fantoccini::wd::Capabilities;
use serde_json::{Value, json};

use crate::browser::{Launch, chromium};

/// The capabilities for a browser with this WebDriver name. `local` says that it runs on this machine.
pub(super) fn of(name: &str, settings: &Launch, local: bool) -> Capabilities {
    let mut wanted = Capabilities::new();
    let mut want = |key: &str, value| wanted.insert(key.to_owned(), value);
    want("browserName", name.into());
    want("unhandledPromptBehavior", "ignore".into());
    want("acceptInsecureCerts", settings.trust.is_insecure().into());
    match name {
        "chrome" => want("goog:chromeOptions", chromium_options(settings, local)),
        "MicrosoftEdge" => want("ms:edgeOptions", chromium_options(settings, local)),
        _ => {
            if name == "firefox" {
                want("moz:firefoxOptions", firefox_options(settings));
            }
            if let Some((scheme, address)) = settings.proxy_parts() {
                want("proxy", proxy(scheme, &address));
            }
            want("webSocketUrl", true.into())
        }
    };
    wanted
}

fn chromium_options(settings: &Launch, local: bool) -> Value {
    let mut args = chromium::arguments(settings);
    if local && rustix::process::geteuid().is_root() {
        args.push("--no-sandbox".to_owned());
    }
    let mut options = json!({ "args": args, "excludeSwitches": ["disable-popup-blocking"] });
    if let Some(preferences) = settings.certificate_preferences() {
        options["prefs"] = preferences;
    }
    options
}

fn firefox_options(settings: &Launch) -> Value {
    let prefs = json!({
        // These send from outside any page, or follow links that the crawl leaves alone.
        "browser.send_pings": false,
        "dom.reporting.enabled": false,
        "dom.serviceWorkers.enabled": settings.guard.is_off(),
        "network.prefetch-next": false,
        "security.csp.reporting.enabled": false,
        // Firefox's own traffic.
        "browser.region.network.url": "",
        "media.gmp-manager.updateEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.dns.disablePrefetch": true,
        "network.trr.mode": 5,
        // Report a mouse, or pages would hide what they show only on hover.
        "ui.allPointerCapabilities": 6,
        "ui.primaryPointerCapabilities": 6,
        "browser.sessionhistory.max_total_viewers": 0,
        "dom.security.https_first": false,
        "general.smoothScroll": false,
        "network.proxy.allow_hijacking_localhost": settings.proxy.is_some(),
        "pdfjs.disabled": true,
    });
    json!({ "args": if settings.headed { &[][..] } else { &["-headless"] }, "prefs": prefs })
}

fn proxy(scheme: &str, address: &str) -> Value {
    match scheme.strip_prefix("socks").and_then(|version| version.parse::<u8>().ok()) {
        Some(version) => {
            json!({ "proxyType": "manual", "socksProxy": address, "socksVersion": version })
        }
        None => json!({ "proxyType": "manual", "httpProxy": address, "sslProxy": address }),
    }
}
