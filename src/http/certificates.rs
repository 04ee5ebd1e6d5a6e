//! The certificates in a PEM file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use crate::text_file::check_size;

/// The largest file that is read. The bundle of every public CA has a quarter of a MiB.
const MOST_MIB: u64 = 16;

/// The DER tags of a sequence, and of a certificate's version and extensions.
const SEQUENCE: u8 = 0x30;
const VERSION: u8 = 0xa0;
const EXTENSIONS: u8 = 0xa3;

/// The DER of the basic constraints' OID, and of `TRUE`.
const BASIC_CONSTRAINTS: &[u8] = b"\x06\x03\x55\x1d\x13";
const TRUE: &[u8] = b"\x01\x01\xff";

/// Certificates to trust, as DER.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Certificates(pub(super) Vec<Vec<u8>>);

impl Certificates {
    /// Reads a file that has at least one valid certificate. Keys in it are ignored.
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut text = Vec::new();
        let read =
            File::open(path).and_then(|it| it.take((MOST_MIB << 20) + 1).read_to_end(&mut text));
        let size = read.map_err(|error| format!("it cannot be read: {error}"))?;
        check_size(size as u64, MOST_MIB).map_err(|error| error.to_string())?;
        let is_valid = |der: &CertificateDer<'_>| RootCertStore::empty().add(der.clone()).is_ok();
        let valid = CertificateDer::pem_slice_iter(&text).map_while(Result::ok).filter(is_valid);
        let all: Vec<_> = valid.map(|der| der.to_vec()).collect();
        if all.is_empty() {
            return Err(
                "it has no valid certificate in PEM, which starts with BEGIN CERTIFICATE".into()
            );
        }
        Ok(Self(all))
    }

    /// Each certificate in a form that Chromium accepts as a trust anchor.
    pub fn anchors(&self) -> impl Iterator<Item = Vec<u8>> {
        self.0.iter().map(|der| self_signed_anchor(der).unwrap_or_else(|| der.clone()))
    }
}

/// For a self-signed certificate that says that it is no CA, the same without its extensions.
/// Chromium refuses such an anchor even for the server that sends that very certificate, and it
/// does not check an anchor's signature.
fn self_signed_anchor(der: &[u8]) -> Option<Vec<u8>> {
    let [signed, algorithm, signature] = parts(der)?[..] else { return None };
    let mut fields = parts(signed)?;
    let extensions = fields.pop().filter(|last| last.first() == Some(&EXTENSIONS))?;
    let is_ca =
        parts(parts(extensions)?.first()?)?.into_iter().filter_map(parts).any(|extension| {
            extension.first() == Some(&BASIC_CONSTRAINTS)
                && extension.last().is_some_and(|value| value.windows(3).any(|bytes| bytes == TRUE))
        });
    fields.retain(|field| field.first() != Some(&VERSION));
    let [_serial, _algorithm, issuer, _validity, subject, _key] = fields[..] else { return None };
    (issuer == subject && !is_ca).then(|| sequence(&[&sequence(&fields), algorithm, signature]))
}

/// The length of a DER value's header, and that of its contents.
fn lengths(der: &[u8]) -> Option<(usize, usize)> {
    let first = usize::from(*der.get(1)?);
    if first < 0x80 {
        return Some((2, first));
    }
    let digits = der.get(2..2 + (first - 0x80)).filter(|digits| digits.len() <= 3)?;
    Some((2 + digits.len(), digits.iter().fold(0, |sum, digit| (sum << 8) | usize::from(*digit))))
}

/// The values inside a DER value, each with its header.
fn parts(der: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut rest, mut all) = (der.get(lengths(der)?.0..)?, Vec::new());
    while !rest.is_empty() {
        let (header, contents) = lengths(rest)?;
        let (part, after) = rest.split_at_checked(header + contents)?;
        all.push(part);
        rest = after;
    }
    Some(all)
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    let digits = contents.len().to_be_bytes().into_iter().skip_while(|digit| *digit == 0);
    let mut length: Vec<_> = digits.collect();
    if contents.len() >= 0x80 {
        length.insert(0, 0x80 | length.len() as u8);
    }
    [vec![SEQUENCE], length, contents].concat()
}
