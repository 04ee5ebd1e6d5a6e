//! Which private certificates the operator trusts.

use std::path::Path;

use reqwest::ClientBuilder;
use serde::{Deserialize, Serialize};

use super::{Certificates, verifier};

/// The flags for private certificates. `SSL_CERT_FILE` and `PWG_INSECURE` add to them, which is how
/// the operator of a server sets them for its tools.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
pub struct Trust {
    /// Also trust the CA or self-signed certificates in this PEM file, as with SSL_CERT_FILE
    #[arg(long, value_name = "FILE", value_parser = |path: &str| Certificates::read(Path::new(path)))]
    ca_cert: Option<Certificates>,
    /// Accept any certificate, as with PWG_INSECURE=1
    #[arg(long)]
    insecure: bool,
}

impl Trust {
    pub fn is_insecure(&self) -> bool {
        self.insecure || std::env::var_os("PWG_INSECURE").is_some_and(|value| value == "1")
    }

    /// The certificates of `--ca-cert`.
    pub fn named(&self) -> Certificates {
        self.ca_cert.clone().unwrap_or_default()
    }

    /// The certificates of `--ca-cert` and of `SSL_CERT_FILE`.
    pub fn all(&self) -> Certificates {
        let mut all = self.named();
        if let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) {
            match Certificates::read(Path::new(&path)) {
                Ok(more) => all.0.extend(more.0),
                Err(cause) => tracing::warn!("SSL_CERT_FILE is ignored, as {cause}"),
            }
        }
        all
    }

    /// Makes an HTTP client trust the same.
    pub fn configure(&self, client: ClientBuilder) -> ClientBuilder {
        if self.is_insecure() {
            return client.tls_danger_accept_invalid_certs(true);
        }
        let certificates = self.all();
        if certificates.0.is_empty() {
            return client;
        }
        match verifier::tls_config(certificates) {
            Ok(config) => client.tls_backend_preconfigured(config),
            Err(error) => {
                tracing::warn!(%error, "the private certificates could not be used");
                client
            }
        }
    }
}
