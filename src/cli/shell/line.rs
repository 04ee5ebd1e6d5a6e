//! Which command a line names, and which argument each of its words is.
//!
//! clap's parser says neither for a line that is unfinished, so this walks clap's definitions.

use clap::{Arg, Command};

use super::words::Word;

/// A value on a line.
pub struct Value<'a> {
    /// None if the command has no place for it.
    pub arg: Option<&'a Arg>,
    pub text: &'a str,
    /// The index of its word.
    pub word: usize,
    /// The `--flag=` before it in that word, if any.
    pub prefix: &'a str,
}

/// A line, read against the definitions of the commands.
pub struct Line<'a> {
    /// The innermost subcommand.
    pub command: &'a Command,
    /// The names that lead to it, such as `page` and `click`.
    pub path: Vec<&'a str>,
    /// The index of the word after its name.
    pub after_name: usize,
    pub values: Vec<Value<'a>>,
    flags: Vec<&'a Arg>,
    /// The flag that the next word is a value of, and how many more values it can take.
    open_flag: Option<(&'a Arg, usize)>,
    positionals: usize,
    /// Whether `--` has ended the flags.
    is_past_flags: bool,
}

impl<'a> Line<'a> {
    /// `root` must have been built, so that global flags have reached its subcommands.
    pub fn read(root: &'a Command, words: &'a [Word<'_>]) -> Self {
        let mut line = Self {
            command: root,
            path: Vec::new(),
            after_name: 0,
            values: Vec::new(),
            flags: Vec::new(),
            open_flag: None,
            positionals: 0,
            is_past_flags: false,
        };
        words.iter().enumerate().for_each(|(index, word)| line.add(index, &word.text));
        line
    }

    fn add(&mut self, word: usize, text: &'a str) {
        let is_flag = self.is_flag(text) && text != "-";
        let open_flag = self.open_flag.take();
        if is_flag {
            self.add_flag(word, text);
        } else if let Some((arg, room)) = open_flag {
            self.values.push(Value { arg: Some(arg), text, word, prefix: "" });
            self.open_flag = (room > 1).then(|| (arg, room - 1));
        } else if let Some(inner) = self.command.find_subcommand(text) {
            (self.command, self.after_name, self.positionals) = (inner, word + 1, 0);
            self.path.push(inner.get_name());
        } else {
            self.values.push(Value { arg: self.next_arg(), text, word, prefix: "" });
            self.positionals += 1;
        }
    }

    fn add_flag(&mut self, word: usize, text: &'a str) {
        self.is_past_flags = text == "--";
        let (name, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        let arg = self.find_flag(name);
        self.flags.extend(arg);
        if let Some(value) = value {
            self.values.push(Value { arg, text: value, word, prefix: &text[..=name.len()] });
        } else if let Some(arg) =
            arg.filter(|arg| most_values(arg) > 0 && !arg.is_require_equals_set())
        {
            self.open_flag = Some((arg, most_values(arg)));
        }
    }

    /// Whether the next word would be a flag, if it were this text.
    pub fn is_flag(&self, text: &str) -> bool {
        !self.is_past_flags
            && text.starts_with('-')
            && text.parse::<f64>().is_err()
            && !self.next_arg().is_some_and(Arg::is_allow_hyphen_values_set)
    }

    /// The flag that is spelt `-s`, `--long`, or as the start of only one long name.
    pub fn find_flag(&self, spelt: &str) -> Option<&'a Arg> {
        let all = || self.command.get_arguments();
        let Some(long) = spelt.strip_prefix("--") else {
            return all().find(|arg| arg.get_short().is_some_and(|c| spelt == format!("-{c}")));
        };
        let mut begun = all().filter(|arg| long_names(arg).any(|name| name.starts_with(long)));
        self.flag(long).or_else(|| begun.next().filter(|_| begun.next().is_none()))
    }

    /// The command's flag with exactly this long name or alias.
    pub fn flag(&self, long: &str) -> Option<&'a Arg> {
        self.command.get_arguments().find(|arg| long_names(arg).any(|name| name == long))
    }

    /// Whether the next word is the value of a flag.
    pub fn awaits_value(&self) -> bool {
        self.open_flag.is_some()
    }

    /// The argument that the next word would be a value of.
    pub fn next_arg(&self) -> Option<&'a Arg> {
        let positionals = || self.command.get_positionals();
        let repeating = || positionals().last().filter(|arg| most_values(arg) > 1);
        let open_flag = self.open_flag.map(|(arg, _)| arg);
        open_flag.or_else(|| positionals().nth(self.positionals)).or_else(repeating)
    }

    /// Whether the line gives the argument of this name.
    pub fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|arg| is_named(arg, name)) || self.value(name).is_some()
    }

    /// The last value that the line gives the argument of this name.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        let is_its = |value: &&Value<'_>| value.arg.is_some_and(|arg| is_named(arg, name));
        self.values.iter().rfind(is_its).map(|value| value.text)
    }

    /// Whether a flag names the element to act on, so that no positional is a ref.
    pub fn names_element_by_flag(&self) -> bool {
        ["text", "selector", "at"].iter().any(|flag| self.has(flag))
    }
}

/// Whether an argument has this long name or alias, or is a positional with this id.
pub fn is_named(arg: &Arg, name: &str) -> bool {
    long_names(arg).any(|long| long == name) || (arg.is_positional() && arg.get_id() == name)
}

/// What the help calls an argument's value, such as `FILE`.
pub fn value_name(arg: &Arg) -> &str {
    arg.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str())
}

/// Whether an argument names a crawled site. A server's `--host` is its address, and has a default.
pub fn takes_site(arg: &Arg) -> bool {
    ["host", "site", "old-host"].iter().any(|name| is_named(arg, name))
        && arg.get_default_values().is_empty()
}

fn long_names(arg: &Arg) -> impl Iterator<Item = &str> {
    arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default())
}

fn most_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |range| range.max_values())
}
