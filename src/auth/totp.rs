//! Time-based one-time codes (RFC 6238) from a stored seed.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use totp_rs::{Algorithm, Secret, TOTP};
use url::Url;

use crate::disk;
use crate::store::{Home, StoreError};

/// Where the data folder notes the last period that each seed was used in.
const FOLDER: &str = "totp";

/// The shortest seed that sites hand out, in bytes. A shorter text is more likely a code.
const SHORTEST_SEED: usize = 10;

/// A code with fewer seconds left might expire on its way.
const SECONDS_TO_SEND: u64 = 2;

/// The longest period, in seconds. A login may have to wait for a whole one.
const LONGEST_PERIOD: u64 = 300;

/// How many logins may wait for a code at once. A later period was noted by a clock that was wrong.
const MOST_WAITING: u64 = 4;

/// A seed, with the settings of its codes. It has no `Debug`, so that it cannot be logged.
pub struct Totp {
    generator: TOTP,
    home: Home,
}

impl Totp {
    /// Reads a seed in base32, in any case and grouping, or an `otpauth://totp/` URI. The error
    /// says what is wrong, and quotes none of it.
    pub fn parse(text: &str, home: &Home) -> Result<Self, &'static str> {
        let text = text.trim();
        let generator = if text.contains("://") {
            from_uri(text)?
        } else {
            // The checked constructor wants 128 bits, and many sites hand out 80.
            TOTP::new_unchecked(Algorithm::SHA1, 6, 0, 30, decode(text)?)
        };
        Ok(Self { generator, home: home.clone() })
    }

    /// The seed as pages show it: whole, and in groups of four.
    pub fn spellings(&self) -> [String; 2] {
        let whole = self.generator.get_secret_base32();
        let groups: Vec<_> = whole.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        [groups.join(" "), whole]
    }

    /// A code that no login from this data folder has used, as servers take each code once. If the
    /// present one is spent, this waits for the next.
    pub async fn fresh_code(&self) -> Result<String, StoreError> {
        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let folder = self.home.private_dir(FOLDER)?;
        let period = self.claim_period(&folder, now().as_secs());
        let period = period.map_err(|cause| StoreError::Io { path: folder, cause })?;
        let begins = period * self.generator.step;
        let wait = Duration::from_secs(begins).saturating_sub(now());
        if !wait.is_zero() {
            tracing::info!(seconds = wait.as_secs(), "waiting for the next one-time code");
            tokio::time::sleep(wait).await;
        }
        Ok(self.generator.generate(begins))
    }

    /// Takes the first period from now on whose code is unused.
    fn claim_period(&self, folder: &Path, now: u64) -> io::Result<u64> {
        let hash = format!("{:x}", Sha256::digest(&self.generator.secret));
        let (file, _lock) = (folder.join(&hash[..8]), disk::lock(&folder.join("lock"))?);
        let present = (now + SECONDS_TO_SEND) / self.generator.step;
        let last = std::fs::read_to_string(&file).ok().and_then(|text| text.parse::<u64>().ok());
        let period = match last {
            Some(last) if (present..present + MOST_WAITING).contains(&last) => last + 1,
            _ => present,
        };
        disk::replace(&file, period.to_string().as_bytes()).map(|()| period)
    }
}

fn decode(text: &str) -> Result<Vec<u8>, &'static str> {
    let bare = text.replace(|c: char| c.is_whitespace() || matches!(c, '-' | '='), "");
    let secret = Secret::Encoded(bare.to_ascii_uppercase())
        .to_bytes()
        .or(Err("it is not base32, which has only letters and the digits 2 to 7"))?;
    if secret.len() < SHORTEST_SEED {
        return Err("it has fewer than 16 characters");
    }
    Ok(secret)
}

/// totp-rs has a parser for these, but it refuses seeds in lower case or with padding.
fn from_uri(text: &str) -> Result<TOTP, &'static str> {
    let uri = Url::parse(text).ok().filter(|uri| {
        uri.scheme() == "otpauth"
            && uri.host_str().is_some_and(|it| it.eq_ignore_ascii_case("totp"))
    });
    let uri = uri.ok_or("it is a URI that does not start with otpauth://totp/")?;
    let value = |name: &str| {
        uri.query_pairs().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let algorithm = match value("algorithm").map(|name| name.to_ascii_uppercase()).as_deref() {
        None | Some("SHA1") => Algorithm::SHA1,
        Some("SHA256") => Algorithm::SHA256,
        Some("SHA512") => Algorithm::SHA512,
        Some(_) => return Err("its algorithm is not SHA1, SHA256 or SHA512"),
    };
    let digits = value("digits").as_deref().unwrap_or("6").parse().ok();
    let digits = digits.filter(|digits| (6..=8).contains(digits));
    let period = value("period").as_deref().unwrap_or("30").parse().ok();
    let period = period.filter(|period| (1..=LONGEST_PERIOD).contains(period));
    Ok(TOTP::new_unchecked(
        algorithm,
        digits.ok_or("its codes do not have 6 to 8 digits")?,
        0,
        period.ok_or("its period is not between 1 and 300 seconds")?,
        decode(&value("secret").ok_or("its URI has no secret")?)?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The SHA-1 seed of the test vectors in RFC 6238.
    const SEED: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    fn parse(text: &str) -> Result<Totp, &'static str> {
        Totp::parse(text, &Home::at("".into()))
    }

    #[test]
    fn a_seed_is_read_as_people_copy_it() {
        let code = |text: &str| parse(text).unwrap().generator.generate(1_111_111_109);
        for text in [
            SEED,
            " gezd gnbv gy3t qojq\u{a0}gezd gnbv gy3t qojq\r\n",
            "GEZD-GNBV-GY3T-QOJQ-GEZD-GNBV-GY3T-QOJQ====",
            "otpauth://totp/Shop:ada?issuer=Other&secret=gezdgnbvgy3tqojqgezdgnbvgy3tqojq%3D",
        ] {
            assert_eq!(code(text), "081804", "{text}");
        }
        let sha256 = format!("otpauth://totp/a?secret={SEED}GEZDGNBVGY3TQOJQGEZA&algorithm=sha256");
        assert_eq!(code(&format!("{sha256}&digits=8")), "68084774");
    }

    #[test]
    fn a_bad_seed_is_refused_with_its_fault() {
        for (text, fault) in [
            ("234567", "fewer"),
            ("GEZDGNBVGY3TQOJ0", "base32"),
            ("otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ", "otpauth://totp/"),
            ("otpauth://totp/a", "no secret"),
            ("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=0", "period"),
            ("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&digits=40", "digits"),
        ] {
            assert!(parse(text).err().unwrap().contains(fault), "{text}");
        }
    }

    #[test]
    fn no_period_is_used_twice() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |now| parse(SEED).unwrap().claim_period(folder.path(), now).unwrap();
        assert_eq!([3000, 3001, 3031, 3149, 30].map(claim), [100, 101, 102, 105, 1]);
    }
}
