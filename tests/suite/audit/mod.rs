//! Spectra, metrics, and audits of floating-point code.

mod spectrum;
