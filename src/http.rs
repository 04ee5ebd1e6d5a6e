//! HTTP without a browser.

use std::fmt::Display;
use std::sync::Arc;

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// The settings of a client that names pwg and trusts the platform's certificates.
pub fn client() -> ConfigBuilder<AgentScope> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("pwg/", env!("CARGO_PKG_VERSION")))
}

/// Makes TLS work in libraries that take no settings for it. Two providers are compiled in, so
/// rustls picks none by itself, and panics when it needs one.
pub fn choose_tls() {
    // It fails only if one is in place.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
}

/// An error status in plain words.
pub fn answered(status: impl Display) -> String {
    format!("the server answered {status}")
}
