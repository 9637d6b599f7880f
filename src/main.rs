//! The `gordian` program.

fn main() -> std::process::ExitCode {
    gordian::cli::main()
}
