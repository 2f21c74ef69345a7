//! Floating-point results against exact values.
