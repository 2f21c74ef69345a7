//! Looking for the input on which an audit does worst, and for a small one on which it fails.

mod exploration;
mod hangs;
mod outcome;
mod settings;
mod sweep;
mod trial;
mod zeros;

pub use outcome::Outcome;
pub use settings::{Search, search};
pub use sweep::Sweep;
pub use trial::Trial;
