//! A puzzle engine: SAT, integer programming and backtracking, each checking the others.
//!
//! The shortest ways in are a [`query::Query`] from a string, [`Model::solve`](model::Model::solve), and the typed
//! constructors in [`puzzles`]. The manual's page `library.md` shows each.
//!
//! A family can also be named at run time:
//!
//! ```
//! use gordian::engine::Engine;
//! use gordian::puzzle::Solutions;
//! use gordian::search::Control;
//!
//! let queens = gordian::puzzles::family("queens").unwrap().puzzle(&["size=8"])?;
//! let counted = Engine::auto().count(&*queens, Solutions::All, &Control::default())?;
//! assert_eq!(counted.tally.count, 92u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Or write a model of your own and give it to any back end:
//!
//! ```
//! use gordian::backend::{Backend, Backtrack};
//! use gordian::model::{Model, eq};
//! use gordian::search::{Control, first_answer};
//!
//! let mut m = Model::new();
//! let [hens, rabbits] = ["hens", "rabbits"].map(|name| m.int(name, 0..=35));
//! m.require(eq(hens + rabbits, 35));
//! m.require(eq(2 * hens + 4 * rabbits, 94));
//! m.validate()?;
//!
//! let (answer, _) = first_answer(|sink| Backtrack.solve(&m, &Control::default(), sink))?;
//! assert_eq!(answer, Some(vec![23, 12]));
//! # Ok::<(), gordian::search::Failure>(())
//! ```
//!
//! Each module imports only from those before it: [`search`], [`model`], [`lower`], [`encode`], [`backend`],
//! [`puzzle`], [`engine`], [`query`], [`puzzles`], [`cli`].

pub mod backend;
pub mod cli;
pub mod encode;
pub mod engine;
pub mod lower;
pub mod model;
pub mod puzzle;
pub mod puzzles;
pub mod query;
mod report;
pub mod search;
mod serve;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
