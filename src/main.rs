//! The `pwg` program.

fn main() -> std::process::ExitCode {
    pwg::run_cli(std::env::args_os())
}
