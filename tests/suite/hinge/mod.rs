//! Polyhedral surrogates, and the families of losses beyond the paper's.

mod calibration;
mod definition;
mod families;
mod manual;
