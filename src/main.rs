//! The `calibrex` command.

fn main() {}
