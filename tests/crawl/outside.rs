//! The parts around a crawl that pwg does not control: installed browsers, proxies and robots.txt.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use super::harness::{assert_refused, browsers, crawl, hits, link, other_origin, page, set};
use crate::support::{Reply, Request, Sandbox, Server};

#[test]
fn a_browser_that_cannot_start_is_passed_over_unless_it_was_named() {
    let (mut sandbox, server) = (Sandbox::new(), Server::new(|_| Some(page("Home", ""))));
    let start = server.url("/");
    let install = |sandbox: &Sandbox, name: &str, script: &str| {
        let path = sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    };
    install(&sandbox, "chromium-headless-shell", "echo libnss3.so is missing >&2; exit 127");
    install(&sandbox, "chromium", "echo the snap is not mounted >&2; exit 1");
    sandbox.set_env("PATH", sandbox.path("bin"));
    sandbox.set_env("PWG_BROWSER", "");
    // On macOS, browsers are also found outside PATH.
    if cfg!(target_os = "linux") {
        let causes = [
            "bin/chromium-headless-shell did not start: libnss3.so is missing",
            "bin/chromium: the snap is not mounted",
        ];
        assert_refused(&sandbox.run(&["crawl", &start]), &causes);
    }

    let (path, real) = (std::env::var("PATH").unwrap(), browsers().pop().unwrap());
    install(&sandbox, "google-chrome", &format!("PATH='{path}' exec '{real}' \"$@\""));
    crawl(&sandbox, &start, &[]).assert_complete();
    assert!(sandbox.run(&["doctor"]).success().stdout.contains("bin/google-chrome"));
    assert_refused(&sandbox.run(&["crawl", &start, "--browser", "chromium"]), &["not mounted"]);
}

fn shop(request: &Request) -> Option<Reply> {
    let origin = format!("http://{}", request.header("Host")?);
    Some(match request.path.trim_start_matches(&origin) {
        "/" => page("Home", link("/open", "Open") + &link("/private", "Private")),
        "/robots.txt" => Reply::redirect("/Rules.txt"),
        "/Rules.txt" => Reply::new(200, "text/plain", "User-agent: *\nDisallow: /private"),
        path @ ("/open" | "/private") => page(path, ""),
        _ => return None,
    })
}

#[test]
fn a_robots_file_that_gives_a_server_error_allows_nothing() {
    let broken = Server::new(|request| match request.path.as_str() {
        "/robots.txt" => Some(Reply::new(503, "text/plain", "")),
        _ => shop(request),
    });
    let (sandbox, origin) = (Sandbox::new(), other_origin(&broken));
    let refusal = sandbox.run(&["crawl", &broken.url("/")]);
    assert_refused(&refusal, &["robots.txt", "503", "--ignore-robots"]);

    let partner = Server::new(move |_| Some(page("Partner", link(&origin, "Shop"))));
    let warnings =
        crawl(&sandbox, &partner.url("/"), &["--cross-host"]).report["warnings"].to_string();
    assert!(warnings.contains("503") && warnings.contains("--ignore-robots"), "{warnings}");
    assert_eq!(hits(&broken, "/"), hits(&broken, "/robots.txt"));

    assert_eq!(crawl(&sandbox, &broken.url("/"), &["--ignore-robots"]).paths().len(), 3);
}

#[test]
fn a_site_that_refuses_connections_is_unreachable_and_not_forbidden() {
    // A port that is bound and does not listen refuses, and nothing else can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let output =
        Sandbox::new().run(&["crawl", &format!("http://{}/", socket.local_addr().unwrap())]);
    assert_refused(&output, &["cannot open", "the connection was refused"]);
    assert!(!output.stderr.contains("robots"), "{output}");
}

#[test]
fn a_robots_file_behind_redirects_is_obeyed_and_only_the_site_gets_the_headers() {
    let other = Server::new(shop);
    let elsewhere = other_origin(&other) + "/Rules.txt";
    let server = Server::new(move |request| match request.path.as_str() {
        "/Rules.txt" => Some(Reply::redirect(&elsewhere)),
        _ => shop(request),
    });
    let sandbox = Sandbox::new();
    assert_eq!(
        set(crawl(&sandbox, &server.url("/"), &["--header", "X-Team: docs"]).paths()),
        set(["/", "/open"])
    );
    assert!(server.requests().iter().all(|request| request.header("X-Team") == Some("docs")));
    let asked = other.requests();
    assert_eq!((asked.len(), asked[0].header("X-Team")), (1, None));
}

/// Starts a SOCKS5 proxy that knows the server as `shop.test`, and refuses any other target.
fn socks_proxy(server: &Server) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, target) = (listener.local_addr().unwrap(), server.host());
    let serve = |mut near: TcpStream, target: String| -> std::io::Result<()> {
        let mut greeting = [0; 2];
        near.read_exact(&mut greeting)?;
        near.read_exact(&mut vec![0; greeting[1].into()])?;
        near.write_all(&[5, 0])?;
        // CONNECT, to a name of nine bytes and port 80.
        let mut request = *b"\x05\x01\x00\x03\x09shop.test\x00\x50";
        let expected = request;
        near.read_exact(&mut request)?;
        if request != expected {
            return Ok(());
        }
        let mut far = TcpStream::connect(target)?;
        near.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let (mut from, mut to) = (far.try_clone()?, near.try_clone()?);
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        std::io::copy(&mut near, &mut far)?;
        far.shutdown(Shutdown::Both)
    };
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let target = target.clone();
            std::thread::spawn(move || serve(near, target));
        }
    });
    format!("socks5://{address}")
}

#[test]
fn pages_and_robots_come_through_a_socks_proxy_which_resolves_the_name() {
    let (sandbox, server) = (Sandbox::new(), Server::new(shop));
    let flags = ["--proxy", &socks_proxy(&server), "--delay", "0"];
    assert_eq!(set(crawl(&sandbox, "http://shop.test/", &flags).paths()), set(["/", "/open"]));
}

/// The proxy answers by itself. On macOS, Chromium takes its proxy from the system's settings.
#[test]
#[cfg(target_os = "linux")]
fn robots_comes_through_the_proxy_of_the_environment_as_pages_do() {
    let (mut sandbox, proxy) = (Sandbox::new(), Server::new(shop));
    sandbox.set_env("http_proxy", proxy.url(""));
    let paths = crawl(&sandbox, "http://shop.test/", &["--delay", "0"]).paths();
    assert_eq!(set(paths), set(["/", "/open"]));
}

#[test]
fn a_site_on_this_machine_is_not_reached_through_the_proxy_of_the_environment() {
    let (mut sandbox, server, proxy) = (Sandbox::new(), Server::new(shop), Server::new(shop));
    sandbox.set_env("http_proxy", proxy.url(""));
    assert_eq!(set(crawl(&sandbox, &server.url("/"), &[]).paths()), set(["/", "/open"]));
    assert_eq!(hits(&server, "/robots.txt"), 1);
}
