//! Polyhedral surrogates, and the families of losses beyond the paper's.

mod families;
