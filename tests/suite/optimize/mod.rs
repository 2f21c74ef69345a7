//! The exact solvers, against brute force and on programs that make pivoting rules cycle.

mod brute_force;
mod examples;
