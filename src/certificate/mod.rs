//! The certificate writer.
