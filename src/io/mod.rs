//! Readers for the matrix and tree files that users bring.
