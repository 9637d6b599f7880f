//! Pictures of a mobile, for the terminal and as SVG.

pub mod ascii;
mod layout;
pub mod picture;
