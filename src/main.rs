//! The `gordian` program.

fn main() {}
