//! Starting a local Firefox, through geckodriver.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use url::Url;

use super::{Server, Sessions};
use crate::browser::chromium::on_path;
use crate::browser::process::Supervised;
use crate::browser::{BrowserError, Launch};

/// Where else `firefox` may be.
const OTHER_NAMES: [&str; 2] = ["firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

/// How long geckodriver may take to listen.
const LISTEN_TIME: Duration = Duration::from_secs(10);

/// Whether a program's name says that it is a Firefox.
pub fn is_firefox(program: &Path) -> bool {
    program
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().contains("firefox"))
}

/// Starts one Firefox, which all windows share.
pub async fn start_firefox(name: &Path, settings: &Launch) -> Result<Sessions, BrowserError> {
    settings.refuse_ca_cert("Firefox")?;
    let others = OTHER_NAMES.iter().filter(|_| name == Path::new("firefox")).map(Path::new);
    let firefox = std::iter::once(name).chain(others).find_map(on_path);
    let firefox = firefox.ok_or_else(|| BrowserError::NoSuchProgram(name.to_owned()))?;
    let driver = std::env::var_os("PWG_GECKODRIVER").filter(|name| !name.is_empty());
    let driver = on_path(&driver.map_or_else(|| "geckodriver".into(), PathBuf::from));
    let driver = driver.ok_or(BrowserError::NoGeckodriver)?;

    let failed = |cause| BrowserError::Start { program: firefox.display().to_string(), cause };
    let (process, url) = spawn(&driver, &firefox).map_err(|error| failed(error.to_string()))?;
    let settings = Launch { program: Some("firefox".into()), ..settings.clone() };
    let began = Instant::now();
    let server = loop {
        match Server::at(&url, &settings).await {
            Ok(server) => break server,
            Err(cause) if began.elapsed() > LISTEN_TIME => {
                return Err(failed(format!(
                    "geckodriver: {}",
                    process.last_words().unwrap_or(cause)
                )));
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
        }
    };
    Sessions::start(server, Some(process)).await.map_err(failed)
}

fn spawn(driver: &Path, firefox: &Path) -> io::Result<(Supervised, Url)> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
    let make = |folder: &Path| {
        let mut command = Command::new(driver);
        command.args(["--host", "127.0.0.1", "--websocket-port", "0"]);
        command.arg("--port").arg(address.port().to_string());
        command.arg("--binary").arg(firefox).arg("--profile-root").arg(folder);
        // Firefox writes to these whatever its profile.
        command.env("HOME", folder).env("TMPDIR", folder);
        Ok(command)
    };
    let url = Url::parse(&format!("http://{address}/")).map_err(io::Error::other)?;
    Ok((Supervised::start(make, Vec::new())?, url))
}
