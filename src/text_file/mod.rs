//! Reading the files that people write, however their editor saved them.

pub mod json;
pub mod spelling;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The largest file that people write, such as a flow or a query, in MiB.
const WRITTEN_MIB: u64 = 16;

/// Reads a file in UTF-8 or UTF-16, with or without a byte order mark.
pub fn read(path: &Path) -> io::Result<String> {
    read_from(File::open(path)?)
}

/// The same, from a file that is open.
pub fn read_from(file: impl Read) -> io::Result<String> {
    read_up_to(file, WRITTEN_MIB)
}

/// As [`read_from`], but for UTF-8 it ends with the first line, so that a pipe may stay open.
pub fn read_line(mut input: impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    input.by_ref().take(WRITTEN_MIB << 20).read_until(b'\n', &mut line)?;
    if line.ends_with(b"\n") && !line.contains(&0) && str::from_utf8(&line).is_ok() {
        return decode(&line);
    }
    read_from(line.as_slice().chain(input))
}

/// As [`read_from`], for a kind of file that may have this many MiB.
pub fn read_up_to(file: impl Read, mib: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take((mib << 20) + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, mib)?;
    decode(&bytes)
}

/// Refuses a file of more than so many MiB.
pub fn check_size(bytes: u64, mib: u64) -> io::Result<()> {
    if bytes > mib << 20 {
        let cause = format!("it is over the limit of {mib} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

/// Decodes what [`read`] accepts.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let body = &bytes[mark..];
    let text = encoding.decode_without_bom_handling_and_without_replacement(body);
    if let Some(text) = text.filter(|text| !text.starts_with('\0')) {
        // A program that takes the mark for text saves it again, behind its own.
        return Ok(text.trim_start_matches('\u{feff}').to_owned());
    }
    let (lossy, _) = encoding.decode_without_bom_handling(body);
    let line = lossy.split(['\u{fffd}', '\0']).next().unwrap_or_default().split('\n').count();
    let cause = format!("line {line} is not text in {}; save the file as UTF-8", encoding.name());
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

#[cfg(test)]
mod tests {
    use super::{decode, read_line};

    #[test]
    fn a_line_of_utf8_leaves_the_rest_unread() {
        let mut input = &b"a\nb"[..];
        assert_eq!((read_line(&mut input).unwrap().as_str(), input), ("a\n", &b"b"[..]));
        assert_eq!(read_line(&b"\xff\xfea\0\n\0"[..]).unwrap(), "a\n");
    }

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
