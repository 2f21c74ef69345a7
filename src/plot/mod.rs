//! Plots as SVG and PDF. Every point is an exact value, rounded only to place it.

mod axes;
mod captions;
mod draw;
#[cfg(feature = "pdf")]
mod pdf;
mod series;

pub(crate) use axes::{Axis, Plot, Scale};
pub(crate) use draw::render;
#[cfg(feature = "pdf")]
pub(crate) use pdf::{render_pdf, svg_to_pdf};
pub(crate) use series::{Series, Stroke};
