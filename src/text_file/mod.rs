//! Reading text files: UTF-8, or UTF-16 with a byte order mark.

pub mod json;
pub mod spelling;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

/// The largest file that people write, such as a flow or a query, in MiB.
const WRITTEN_MIB: u64 = 16;

/// Reads and [decodes](decode) a file that a person wrote.
pub fn read(path: &Path) -> io::Result<String> {
    read_from(File::open(path)?)
}

/// As [`read`], from an open file or a pipe.
pub fn read_from(file: impl Read) -> io::Result<String> {
    read_up_to(file, WRITTEN_MIB)
}

/// As [`read_from`], but for UTF-8 it ends with the first line, so that a pipe may stay open.
pub fn read_line(mut input: impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    input.by_ref().take(WRITTEN_MIB << 20).read_until(b'\n', &mut line)?;
    let is_utf8 = Encoding::for_bom(&line).is_none_or(|(encoding, _)| encoding == UTF_8);
    if is_utf8 && line.ends_with(b"\n") {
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

/// Decodes text by its byte order mark, or as UTF-8 if it has none. The mark is dropped.
///
/// A NUL is refused like an invalid byte, since UTF-16 without a mark can be valid UTF-8.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    if !has_errors && !text.contains('\0') {
        return Ok(text.trim_start_matches('\u{feff}').to_owned());
    }
    let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().split('\n').count();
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
        for bytes in [&b"{}"[..], b"\xef\xbb\xbf{}", b"\xff\xfe{\0}\0", b"\xfe\xff\0{\0}"] {
            assert_eq!(decode(bytes).unwrap(), "{}");
        }
    }

    #[test]
    fn another_encoding_is_refused_by_line() {
        let error = decode(b"{\n\"caf\xe9\"}").unwrap_err();
        assert!(error.to_string().starts_with("line 2 "), "{error}");
        let unmarked_utf16 = decode(b"{\0}\0").unwrap_err();
        assert!(unmarked_utf16.to_string().ends_with("save the file as UTF-8"));
    }
}
