//! Help, the version, and how arguments are read.

use crate::support::Sandbox;

#[test]
fn every_way_to_ask_lists_the_commands() {
    let sandbox = Sandbox::new();
    for args in [&[][..], &["-h"], &["--help"], &["help"]] {
        assert!(sandbox.run(args).success().stdout.contains("Commands:"), "{args:?}");
    }
}

#[test]
fn every_way_to_ask_prints_the_version() {
    let sandbox = Sandbox::new();
    for flag in ["-V", "--version", "--vers", "version"] {
        let expected = concat!("pwg ", env!("CARGO_PKG_VERSION"), "\n");
        assert_eq!(sandbox.run(&[flag]).success().stdout, expected);
    }
}

#[test]
fn an_unknown_command_is_a_usage_error() {
    let output = Sandbox::new().run(&["fly"]);
    assert_eq!((output.code, output.stdout.as_str()), (2, ""));
    assert!(output.stderr.contains("'fly'"), "{output}");
}

/// The names under a help page's first heading, if that lists subcommands.
pub fn subcommands(help: &str) -> Vec<&str> {
    let is_heading = |line: &&str| ["Commands:", "Ops:", "Tools:"].contains(line);
    let listed = help.lines().skip_while(|line| !is_heading(line)).skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect()
}

fn help_tree(sandbox: &Sandbox, command: &[&str]) -> String {
    let mut asked = sandbox.command(&[command, &["-h"]].concat());
    let help = sandbox.finish(asked.env_remove("PWG_BROWSER")).success().stdout;
    let below =
        subcommands(&help).into_iter().map(|name| help_tree(sandbox, &[command, &[name]].concat()));
    format!(
        "$ {} -h\n{help}\n{}",
        [&["pwg"], command].concat().join(" "),
        below.collect::<String>()
    )
}

#[test]
fn help_of_every_command() {
    insta::assert_snapshot!(help_tree(&Sandbox::new(), &[]));
}

#[test]
fn bash_completes_flags_and_each_command_has_a_man_page() {
    let sandbox = Sandbox::new();
    let script = "source <(pwg completions bash); COMP_WORDS=(pwg perform --allow-s); COMP_CWORD=2
        _pwg pwg --allow-s perform; echo $COMPREPLY";
    let completed = sandbox.finish(sandbox.program("bash").args(["-c", script])).success();
    assert_eq!(completed.stdout.trim(), "--allow-submit");

    sandbox.run(&["man", "man1"]).success();
    let page = std::fs::read_to_string(sandbox.path("man1/pwg-crawl.1")).unwrap();
    assert!(page.contains(".SH SYNOPSIS") && page.contains(r"\-\-max\-states"), "{page}");
}
