//! Finding and starting a local Chromium.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::unix::pipe;

use super::cdp::{Cdp, Targets};
use super::process::{Supervised, pass_descriptors};
use super::rpc::Connection;
use super::{BrowserError, Launch, VIEWPORT, chosen_program};

/// Builds without a user interface. They take little more than half the time for a page.
const SHELLS: &[&str] = &["chromium-headless-shell", "chrome-headless-shell"];

const BROWSERS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--no-pings",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-ipc-flooding-protection",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    // Prerendering and prefetching would follow links that the crawl leaves alone, and reports
    // and background fetches are sent from outside any page.
    "--disable-features=AutofillServerCommunication,BackgroundFetch,HttpsUpgrades,MediaRouter,\
     NetworkErrorLogging,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,Prerender2,\
     Prerender2FallbackPrefetchSpecRules,RenderDocument,Reporting,Translate",
    // The prefetches of speculation rules cannot be intercepted or switched off, so these two features
    // set the limit on concurrent prefetches to 0. Either is enough.
    "--enable-features=PrefetchMultipleActiveSetSizeLimitForBase:\
     prefetch_multiple_active_set_size_limit_for_base_value/0,PrefetchSchedulerTesting:\
     kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/\
     kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0",
];

const START_TIME: Duration = Duration::from_secs(60);

/// The browsers to try, in order: the one that the user named, else all that are installed.
fn candidates(settings: &Launch) -> Result<Vec<PathBuf>, BrowserError> {
    if let Some(name) = chosen_program(settings.program.as_deref()) {
        return Ok(vec![on_path(&name).ok_or(BrowserError::NoSuchProgram(name))?]);
    }
    let shells = if settings.headed { &[] } else { SHELLS };
    let mut found: Vec<_> =
        shells.iter().chain(BROWSERS).map(Path::new).filter_map(on_path).collect();
    if settings.certificate_preferences().is_some() {
        found.sort_by_key(|program| is_shell(program));
    }
    // Packages install one browser under several names.
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(found)
}

/// Whether a program is a headless shell, which reads no preferences.
fn is_shell(program: &Path) -> bool {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    real.file_name().is_some_and(|name| name.to_string_lossy().contains("headless"))
}

/// Calls `start` with each candidate until one starts. The error names every browser that failed.
pub(super) async fn start_first<T, F: Future<Output = Result<T, BrowserError>>>(
    settings: &Launch,
    start: impl Fn(PathBuf) -> F,
) -> Result<T, BrowserError> {
    let mut failure = BrowserError::NotFound;
    for candidate in candidates(settings)? {
        match (start(candidate).await, &mut failure) {
            (
                Err(BrowserError::Start { program, cause }),
                BrowserError::Start { cause: all, .. },
            ) => all.push_str(&format!("; nor did {program}: {cause}")),
            (Err(first @ BrowserError::Start { .. }), _) => failure = first,
            (result, _) => return result,
        }
    }
    Err(failure)
}

/// Finds a program as a shell would.
pub(super) fn on_path(name: &Path) -> Option<PathBuf> {
    which::which(name).ok()
}

pub(super) async fn start(settings: &Launch) -> Result<Cdp, BrowserError> {
    start_first(settings, |program| start_program(program, settings)).await
}

async fn start_program(program: PathBuf, settings: &Launch) -> Result<Cdp, BrowserError> {
    let failed = |cause| BrowserError::Start { program: program.display().to_string(), cause };
    if is_shell(&program) {
        settings.refuse_ca_cert("Chromium's headless shell")?;
    }
    let targets = Arc::new(Targets::new(settings.guard.clone()));
    let (process, connection) =
        spawn(&program, settings, targets.clone()).map_err(|error| failed(error.to_string()))?;
    match tokio::time::timeout(START_TIME, Cdp::take_over(connection, targets)).await {
        Ok(Ok(browser)) => Ok(browser.owning(process)),
        Ok(Err(error)) => Err(failed(process.last_words().unwrap_or_else(|| error.to_string()))),
        Err(_) => Err(failed(format!("it was silent for {} s", START_TIME.as_secs()))),
    }
}

/// The flags of a Chromium that crawls, whoever starts it.
pub(super) fn arguments(settings: &Launch) -> Vec<String> {
    let mut flags: Vec<_> = FLAGS.iter().map(|&flag| flag.to_owned()).collect();
    flags.push(format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1));
    if !settings.headed {
        flags.extend(["--headless", "--disable-gpu", "--hide-scrollbars"].map(str::to_owned));
    }
    if settings.saves_processor {
        flags.push("--js-flags=--max-optimized-bytecode-size=0 --no-flush-bytecode".to_owned());
    }
    // Without a mouse, pages would hide what they show only to devices that can hover.
    flags.push("--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4".to_owned());
    if settings.trust.is_insecure() {
        flags.push("--ignore-certificate-errors".to_owned());
    }
    if let Some((scheme, address)) = settings.proxy_parts() {
        flags.push(format!("--proxy-server={scheme}://{address}"));
        flags.push("--proxy-bypass-list=<-loopback>".to_owned());
    }
    flags
}

fn spawn(
    program: &Path,
    settings: &Launch,
    targets: Arc<Targets>,
) -> io::Result<(Supervised, Arc<Connection>)> {
    let (its_input, our_output) = io::pipe()?;
    let (our_input, its_output) = io::pipe()?;
    let lifelines = vec![our_output.try_clone()?.into(), our_input.try_clone()?.into()];
    let make = |folder: &Path| {
        let mut command = Command::new(program);
        command.args(["--remote-debugging-pipe", "--no-startup-window"]).args(arguments(settings));
        command.arg(format!("--user-data-dir={}", folder.join("profile").display()));
        if let Some(preferences) = settings.certificate_preferences() {
            let profile = folder.join("profile/Default");
            std::fs::create_dir_all(&profile)?;
            std::fs::write(profile.join("Preferences"), preferences.to_string())?;
        }
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox"); // Chromium's sandbox refuses to run as root.
        }
        pass_descriptors(&mut command, vec![its_input.into(), its_output.into()])?;
        Ok(command)
    };
    let process = Supervised::start(make, lifelines)?;
    let to = pipe::Sender::from_owned_fd(our_output.into())?;
    let from = pipe::Receiver::from_owned_fd(our_input.into())?;
    Ok((process, Connection::over_pipes(to, from, targets)))
}
