//! Each claim under proofs/ as a test of its own.

fn main() {}
