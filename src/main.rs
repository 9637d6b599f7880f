//! The `gordian` program.

#[global_allocator]
static ALLOCATOR: gordian::cli::Allocator = gordian::cli::Allocator;

fn main() -> std::process::ExitCode {
    gordian::cli::main()
}
