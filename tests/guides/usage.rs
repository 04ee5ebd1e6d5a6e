//! Whether what a guide says to type exists, without running it.

use std::collections::HashMap;

use super::page::captures;
use crate::help::subcommands;
use crate::support::{Sandbox, repo};

/// The help page of each command of `pwg`, by its words.
pub struct Usage {
    sandbox: Sandbox,
    help: HashMap<Vec<String>, String>,
}

impl Usage {
    pub fn read() -> Self {
        let mut usage = Self { sandbox: Sandbox::new(), help: HashMap::new() };
        let mut waiting = vec![Vec::new()];
        while let Some(command) = waiting.pop() {
            let mut asked = usage.sandbox.command(&[]);
            let help = usage.sandbox.finish(asked.args(&command).arg("-h")).success().stdout;
            let below = |name: &str| [&command[..], &[name.to_owned()]].concat();
            waiting.extend(subcommands(&help).into_iter().map(below));
            usage.help.insert(command, help);
        }
        usage
    }

    /// What is wrong with a command, or with a part of one that stands in a sentence.
    pub fn fault(&self, text: &str) -> Option<String> {
        let words = shlex::split(text).unwrap_or_default();
        let words = words.iter().map(String::as_str).skip_while(|word| word.contains('='));
        let words = Vec::from_iter(words);
        words.split(|word| ["|", "&&"].contains(word)).find_map(|words| match words {
            ["pwg", rest @ ..] => self.fault_of_pwg(rest),
            ["make", target, ..] if !targets().iter().any(|known| known == target) => {
                Some(format!("the Makefile has no target {target}"))
            }
            [script, ..] if script.starts_with("scripts/") && !repo(script).exists() => {
                Some(format!("there is no {script}"))
            }
            [first, ..] if first.starts_with("--") => {
                let unknown = flags(words).find(|flag| !self.is_known_anywhere(flag));
                unknown.map(|flag| format!("no command takes {flag}"))
            }
            _ => None,
        })
    }

    fn fault_of_pwg(&self, words: &[&str]) -> Option<String> {
        let mut command = Vec::new();
        // Capitals and `…` stand for any word.
        for word in words.iter().take_while(|word| word.starts_with(char::is_lowercase)) {
            match subcommands(&self.help[&command]).as_slice() {
                [] => break,
                known if known.contains(word) => command.push((*word).to_owned()),
                _ => return Some(format!("there is no command {word}")),
            }
        }
        let unknown = flags(words).find(|flag| !self.takes(&command, flag));
        unknown.map(|flag| format!("`pwg {}` does not take {flag}", command.join(" ")))
    }

    fn takes(&self, command: &[String], flag: &str) -> bool {
        lists(&self.help[command], flag) || self.takes_unlisted(command, flag)
    }

    /// Some flags of pinchtab-webgraph are accepted and left out of the help.
    fn takes_unlisted(&self, command: &[String], flag: &str) -> bool {
        let mut asked = self.sandbox.command(&[]);
        let answer = self.sandbox.finish(asked.args(command).args([flag, "-h"]));
        !answer.to_string().contains("unexpected argument")
    }

    fn is_known_anywhere(&self, flag: &str) -> bool {
        let mut commands = self.help.keys().filter(|command| command.len() == 1);
        self.help.values().any(|help| lists(help, flag))
            || commands.any(|command| self.takes_unlisted(command, flag))
    }
}

fn flags<'w>(words: &[&'w str]) -> impl Iterator<Item = &'w str> {
    words.iter().filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next())
}

fn lists(help: &str, flag: &str) -> bool {
    help.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == flag)
}

fn targets() -> Vec<String> {
    let makefile = std::fs::read_to_string(repo("Makefile")).unwrap();
    let rules = captures(r"(?m)^([a-z][a-z -]*):", &makefile);
    rules.iter().flat_map(|rule| rule.split(' ')).map(String::from).collect()
}
