//! A JSON object whose long lists wait in temporary files, so that no export holds them in memory.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use serde_json::Value;

/// A list that is being filled. Its first error is reported by [`write_object`].
pub struct Spool {
    file: io::Result<BufWriter<File>>,
    pub count: usize,
}

/// The value of a key.
pub enum Member {
    Value(Value),
    List(Spool),
}

/// A value as it is printed at some depth. A line break in JSON is never part of a string.
fn indented(value: &Value, margin: &str) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(value)?.replace('\n', margin))
}

impl Spool {
    pub fn new() -> Self {
        Self { file: tempfile::tempfile().map(BufWriter::new), count: 0 }
    }

    pub fn push(&mut self, entry: &Value) {
        let Ok(file) = &mut self.file else { return };
        let comma = if self.count > 0 { "," } else { "" };
        let written =
            indented(entry, "\n    ").and_then(|text| write!(file, "{comma}\n    {text}"));
        match written {
            Ok(()) => self.count += 1,
            Err(error) => self.file = Err(error),
        }
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let in_temporary = |error: io::Error| {
            let folder = std::env::temp_dir();
            io::Error::other(format!("a temporary file in {} failed: {error}", folder.display()))
        };
        let file = self.file.and_then(|file| Ok(file.into_inner()?));
        let mut file = file.map_err(in_temporary)?;
        file.rewind()?;
        write!(out, "[")?;
        io::copy(&mut file, out)?;
        write!(out, "{}]", if self.count > 0 { "\n  " } else { "" })
    }
}

pub fn write_object<const N: usize>(
    members: [(&str, Member); N],
    out: &mut dyn Write,
) -> io::Result<()> {
    for (position, (key, member)) in members.into_iter().enumerate() {
        write!(out, "{}\n  \"{key}\": ", if position == 0 { '{' } else { ',' })?;
        match member {
            Member::Value(value) => write!(out, "{}", indented(&value, "\n  ")?)?,
            Member::List(list) => list.write(out)?,
        }
    }
    writeln!(out, "\n}}")
}
