//! The options that several commands take.

use std::time::Duration;

use clap::ValueEnum;

use super::exit::Error;
use crate::backend::{Backtrack, Ilp, Sat, SatSolver, SolverCommand};
use crate::encode::Encoding;
use crate::engine::Engine;
use crate::puzzle::Solutions;

/// More threads than this only cost memory.
const MOST_THREADS: u16 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Common {
    /// Stop each instance after this long: 500ms, 30s, 2h or none [default: none, or 10s where a proof is seldom in reach]
    #[arg(short = 't', long, global = true, value_name = "TIME", value_parser = TimeLimit::parse)]
    pub time_limit: Option<TimeLimit>,
    /// Threads to use [default: all cores]
    #[arg(short = 'p', long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_THREADS)))]
    pub threads: Option<u16>,
    /// The seed of all random choices
    #[arg(short = 'r', long, global = true, default_value_t = 0)]
    pub seed: u64,
    /// Show statistics
    #[arg(short = 's', long, global = true)]
    pub stats: bool,
    /// Print JSON Lines: a line for each solution, then a summary
    #[arg(long, global = true)]
    pub json: bool,
}

/// A time limit as the user gave it, where `none` lifts a family's default.
#[derive(Clone, Copy)]
pub(super) struct TimeLimit(pub Option<Duration>);

impl TimeLimit {
    fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self(None));
        }
        let limit = humantime::parse_duration(text).ok().filter(|_| text.ends_with(char::is_alphabetic));
        limit
            .map(|limit| Self(Some(limit)))
            .ok_or_else(|| "write a number and its unit, as in 500ms, 30s or 2h, or none".into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum BackendName {
    /// The fastest way known for the puzzle and the task
    Auto,
    /// The SAT solver CaDiCaL
    Cadical,
    /// The SAT solver varisat, in pure Rust
    Varisat,
    /// Integer programming, by good_lp and microlp
    Ilp,
    /// Our own propagation and backtracking, on all cores
    Backtrack,
}

#[derive(clap::Args)]
pub(super) struct SolverOptions {
    /// The solver. One that is named is used or the run is refused; it is never swapped
    #[arg(long, value_enum, default_value_t = BackendName::Auto)]
    pub backend: BackendName,
    /// Use a SAT solver on this encoding: any of int=…, amo=… and sum=…, with commas between (see `gordian list`)
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Run this SAT solver, without a shell. The DIMACS path replaces {input} or is appended; the answer is read from {output} if that is named, else from standard output
    #[arg(long, value_name = "COMMAND", conflicts_with = "backend")]
    pub solver: Option<SolverCommand>,
}

impl SolverOptions {
    /// The SAT solver that the options ask for, if they ask for one.
    pub fn sat_solver(&self) -> Result<Option<SatSolver>, Error> {
        if let Some(command) = &self.solver {
            return Ok(Some(SatSolver::External(command.clone())));
        }
        match (self.backend, self.encoding) {
            (BackendName::Auto | BackendName::Ilp | BackendName::Backtrack, None) => Ok(None),
            (BackendName::Ilp | BackendName::Backtrack, Some(_)) => {
                Err(Error::usage("--encoding chooses clauses, so it needs a SAT back end: auto, cadical or varisat"))
            }
            (BackendName::Auto, Some(_)) => Ok(SatSolver::linked().into_iter().next()),
            (BackendName::Varisat, _) => Ok(Some(SatSolver::Varisat)),
            #[cfg(feature = "cadical")]
            (BackendName::Cadical, _) => Ok(Some(SatSolver::Cadical)),
            #[cfg(not(feature = "cadical"))]
            (BackendName::Cadical, _) => Err(Error::usage("this build has no CaDiCaL; use --backend varisat")),
        }
    }

    /// The back end that writes a proof.
    pub fn prover(&self) -> Result<Sat, Error> {
        if matches!(self.backend, BackendName::Ilp | BackendName::Backtrack) {
            return Err(Error::usage("--proof refutes clauses, so it needs a SAT back end: auto, cadical or varisat"));
        }
        let solver = self.sat_solver()?.unwrap_or_else(|| SatSolver::linked().swap_remove(0));
        Ok(Sat::new(solver, self.encoding.unwrap_or_default()))
    }

    pub fn engine(&self) -> Result<Engine, Error> {
        Ok(match (self.sat_solver()?, self.backend) {
            (Some(solver), _) => Engine::using(Sat::new(solver, self.encoding.unwrap_or_default())),
            (None, BackendName::Ilp) => Engine::using(Ilp),
            (None, BackendName::Backtrack) => Engine::using(Backtrack),
            (None, _) => Engine::auto(),
        })
    }
}

#[derive(clap::Args)]
pub(super) struct SymmetryOption {
    /// Take solutions that a turn, reflection or renaming makes alike as one
    #[arg(long)]
    up_to_symmetry: bool,
}

impl SymmetryOption {
    pub fn solutions(&self) -> Solutions {
        if self.up_to_symmetry { Solutions::UpToSymmetry } else { Solutions::All }
    }
}
