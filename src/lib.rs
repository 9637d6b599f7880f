//! A puzzle engine: SAT, integer programming and backtracking, each checking the others.

pub mod backend;
pub mod encode;
pub mod model;
pub mod puzzle;
pub mod puzzles;
pub mod search;
