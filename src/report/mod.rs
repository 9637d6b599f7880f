//! Requests and reports: naming an instance, running a task on it, and summing up. Nothing here prints.
//!
//! A caller opens a [`Run`] for each instance, with an [`Audience`] that takes its output. The run starts a [`Job`], a
//! task such as [`count`] turns that into a [`Summary`], and closing the run gives the audience its [`Report`].

pub(crate) mod answers;
mod check;
mod closing;
mod count;
mod crosscheck;
mod data;
mod decode;
mod destination;
mod draft;
mod error;
mod export;
mod forced;
mod generate;
mod hint;
mod job;
mod merge;
pub(crate) mod naming;
mod proof;
mod question;
mod run;
pub(crate) mod schema;
mod shard;
mod solve;
mod summary;
mod unique;

pub(crate) use check::check;
pub(crate) use closing::Report;
pub(crate) use count::count;
pub(crate) use crosscheck::crosscheck;
pub(crate) use decode::decode;
pub(crate) use destination::{Destination, without_packing};
pub(crate) use error::{Error, Exit};
pub(crate) use export::export;
pub(crate) use forced::forced;
pub(crate) use generate::{Picture, generate};
pub(crate) use hint::hint;
pub(crate) use job::Job;
pub(crate) use merge::merge;
pub(crate) use naming::Named;
pub(crate) use proof::refute;
pub(crate) use run::{Audience, Run, TimeLimit};
pub(crate) use shard::Stamp;
pub(crate) use solve::Solve;
pub(crate) use summary::{Summary, Verdict};
pub(crate) use unique::unique;
