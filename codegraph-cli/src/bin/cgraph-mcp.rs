//! `cgraph serve`, for clients that want a program without a subcommand.

fn main() -> std::process::ExitCode {
    codegraph_cli::run(["cgraph".into(), "serve".into()].into_iter().chain(std::env::args_os().skip(1)))
}
