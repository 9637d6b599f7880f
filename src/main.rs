//! The `gordian` program.

#[global_allocator]
static ALLOCATOR: gordian::cli::Allocator = gordian::cli::Allocator;

fn main() -> std::process::ExitCode {
    // CaDiCaL would take options from these, some of which abort it or change the format of its proofs.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CADICAL_")) {
        // SAFETY: no other thread has been started.
        unsafe { std::env::remove_var(name) };
    }
    gordian::cli::main()
}
