//! The exact core against naive code on num-rational, which shares no arithmetic with it.

mod elementary;
mod families;
mod formulas;
mod irrationals;
mod matrices;
mod naive;
mod precision;
mod rationals;
mod sorting;
mod special;
mod stopping;
mod terms;
