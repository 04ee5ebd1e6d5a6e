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
