//! Plots as SVG. Every point is an exact value, rounded only to place it.

mod axes;
mod captions;
mod draw;
mod series;

pub(crate) use axes::{Axis, Plot, Scale};
pub(crate) use draw::render;
pub(crate) use series::{Series, Stroke};
