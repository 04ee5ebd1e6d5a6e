//! Sites with private certificates. `openssl` makes them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::harness::{assert_refused, crawl};
use crate::support::Sandbox;

const FOR_LOOPBACK: &str = "-addext subjectAltName=IP:127.0.0.1";
const NO_CA: &str = "-addext basicConstraints=CA:FALSE";

/// Writes `NAME.pem` and `NAME.key`.
fn make_certificate(sandbox: &Sandbox, name: &str, options: &[&str]) {
    let line = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} -out {name}.pem -keyout {name}.key {}",
        options.join(" ")
    );
    sandbox.finish(sandbox.program("openssl").args(line.split_whitespace())).success();
}

/// Serves a site that sends only this certificate, and gives its URL. Only the sitemap, which pwg
/// fetches without the browser, leads to its second page.
fn serve(sandbox: &Sandbox, name: &str) -> String {
    let leaf = CertificateDer::from_pem_file(sandbox.path(&format!("{name}.pem"))).unwrap();
    let key = PrivateKeyDer::from_pem_file(sandbox.path(&format!("{name}.key"))).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![leaf], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            std::thread::spawn(move || {
                let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
                let head: String = lines.take_while(|line| !line.is_empty()).collect();
                let body = match head.split(' ').nth(1) {
                    Some("/sitemap.xml") => "<urlset><url><loc>/vault</loc></url></urlset>",
                    Some("/vault") => "<title>Vault</title><p>Behind the lock</p>",
                    _ => "<title>Home</title><p>Welcome in</p>",
                };
                let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close";
                // A client that refuses the certificate has gone.
                let _ = write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
            });
        }
    });
    url
}

#[track_caller]
fn assert_crawls(sandbox: &Sandbox, url: &str, flags: &[&str]) {
    let crawl = crawl(sandbox, url, &[flags, &["--workers", "1"]].concat());
    assert!(crawl.holds("Behind the lock") && !crawl.warns(&["robots.txt"]), "{}", crawl.report);
}

#[test]
fn a_private_ca_is_trusted_only_when_named_and_only_for_its_hosts() {
    let sandbox = Sandbox::new();
    make_certificate(&sandbox, "ca", &[]);
    make_certificate(&sandbox, "other", &[]);
    make_certificate(&sandbox, "site", &["-CA ca.pem -CAkey ca.key", FOR_LOOPBACK, NO_CA]);
    let url = serve(&sandbox, "site");
    assert_crawls(&sandbox, &url, &["--ca-cert", "ca.pem"]);

    let untrusted = sandbox.run(&["crawl", &url, "--ca-cert", "other.pem"]);
    assert_refused(&untrusted, &["not trusted", "--ca-cert", "SSL_CERT_FILE", "--insecure"]);
    let wrong_host = url.replace("127.0.0.1", "localhost");
    let refused = sandbox.run(&["crawl", &wrong_host, "--ca-cert", "ca.pem"]);
    assert_refused(&refused, &["for another host"]);
    assert_crawls(&sandbox, &wrong_host, &["--insecure"]);

    let started = sandbox.run(&["session", "start", &url, "--ca-cert", "ca.pem"]);
    let looked = sandbox.run(&["page", "look"]);
    sandbox.run(&["session", "stop", "--all"]);
    assert!(looked.stdout.contains("Welcome in"), "{started}{looked}");
}

#[test]
fn a_self_signed_certificate_is_trusted_whether_or_not_it_says_that_it_is_a_ca() {
    for options in [&[FOR_LOOPBACK][..], &[FOR_LOOPBACK, NO_CA]] {
        let mut sandbox = Sandbox::new();
        make_certificate(&sandbox, "site", options);
        sandbox.set_env("SSL_CERT_FILE", sandbox.path("site.pem"));
        assert_crawls(&sandbox, &serve(&sandbox, "site"), &[]);
    }
}

#[test]
fn a_certificate_that_cannot_be_used_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    make_certificate(&sandbox, "site", &[FOR_LOOPBACK]);
    let url = serve(&sandbox, "site");
    for (flags, cause) in [
        (&["--ca-cert", "missing.pem"][..], "cannot be read"),
        (&["--ca-cert", "/dev/zero"], "over the limit"),
        (&["--ca-cert", "site.key"], "no valid certificate"),
        (&["--ca-cert", "site.pem", "--browser", "firefox"], "Firefox cannot be given"),
    ] {
        assert_refused(&sandbox.run(&[&["crawl", &url], flags].concat()), &[cause]);
    }
}
