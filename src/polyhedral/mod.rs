//! The polyhedral module.
