//! Reading the files that people write, however their editor saved them.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The largest text file that pwg reads, in bytes.
const MAX_BYTES: u64 = 1 << 30;

/// Reads a file in UTF-8 or UTF-16, with or without a byte order mark.
pub fn read(path: &Path) -> io::Result<String> {
    read_from(std::fs::File::open(path)?)
}

/// The same, from a file that is open.
pub fn read_from(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("it is larger than 1 GiB"));
    }
    decode(&bytes)
}

/// Decodes what [`read`] accepts.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let body = &bytes[mark..];
    match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(text) => Ok(text.into_owned()),
        None => {
            let (lossy, _) = encoding.decode_without_bom_handling(body);
            let line = lossy.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
            let name = encoding.name();
            let cause = format!("line {line} is not valid {name}; save the file as UTF-8");
            Err(io::Error::new(io::ErrorKind::InvalidData, cause))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marks_and_utf16_give_the_same_text() {
        for bytes in [&b"{}"[..], b"\xef\xbb\xbf{}", b"\xff\xfe{\0}\0", b"{\0}\0", b"\0{\0}"] {
            assert_eq!(decode(bytes).unwrap(), "{}");
        }
    }

    #[test]
    fn another_encoding_is_refused_by_line() {
        let error = decode(b"{\n\"caf\xe9\"}").unwrap_err();
        assert!(error.to_string().starts_with("line 2 "), "{error}");
    }
}
