//! The `pwg` program.

/// Queries spend much of their time allocating, and this is quicker at it than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pwg::run_cli(std::env::args_os())
}
