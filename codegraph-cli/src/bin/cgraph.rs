//! The command line of cgraph.

fn main() -> std::process::ExitCode {
    codegraph_cli::run(std::env::args_os())
}
