//! The `calibrex` command.

fn main() -> std::process::ExitCode {
    calibrex::cli::main()
}
