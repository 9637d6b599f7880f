//! The options that several commands take.

use std::ffi::OsString;

use clap::ValueEnum;

use super::list;
use crate::backend::{Backtrack, Counter, Language, Learn, Milp, Sat, SatSolver, SolverCommand};
use crate::encode::{Encoding, Formulation};
use crate::engine::{Engine, Question};
use crate::model::MAX_MAGNITUDE;
use crate::puzzle::Solutions;
use crate::puzzles::FAMILIES;
use crate::report::naming::{Batch, Words};
use crate::report::{Error, Named, Stamp, TimeLimit};
use crate::search::{Shard, Value};

/// More threads than this only cost memory.
const MOST_THREADS: u16 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// Stop each instance after this long: 500ms, 30s, 2h or none [default: none, or 10s where a proof is seldom in reach]
    #[arg(short = 't', long, global = true, value_name = "TIME", value_parser = time_limit)]
    pub time_limit: Option<TimeLimit>,
    /// Threads to use [default: all cores]
    #[arg(short = 'p', long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_THREADS)))]
    pub threads: Option<u16>,
    /// The seed of all random choices [default: 0]
    #[arg(short = 'r', long, global = true)]
    pub seed: Option<u64>,
    /// Show statistics
    #[arg(short = 's', long, global = true)]
    pub stats: bool,
    /// Print JSON Lines: a line for each solution, then a summary
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    /// Refuses any of these options, which could have no effect on the command.
    pub fn refuse(&self, command: &str, useless: &[&str]) -> Result<(), Error> {
        let given = [
            ("--time-limit", self.time_limit.is_some()),
            ("--threads", self.threads.is_some()),
            ("--seed", self.seed.is_some()),
            ("--stats", self.stats),
            ("--json", self.json),
        ];
        match given.into_iter().find(|(name, is_given)| *is_given && useless.contains(name)) {
            Some((name, _)) => Err(Error::usage(format!("{name} has no effect on `{command}`, so leave it out"))),
            None => Ok(()),
        }
    }
}

fn time_limit(text: &str) -> Result<TimeLimit, &'static str> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(TimeLimit(None));
    }
    let limit = humantime::parse_duration(text).ok().filter(|_| text.ends_with(char::is_alphabetic));
    limit.map(|limit| TimeLimit(Some(limit))).ok_or("write a number and its unit, as in 500ms, 30s or 2h, or none")
}

#[derive(clap::Args)]
pub(super) struct InstanceArgs {
    /// [FAMILY] [FILE | -] [key=value ...]
    #[arg(value_name = "INSTANCE", required = true, value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
}

impl InstanceArgs {
    pub fn load(&self) -> Result<Batch<Named>, Error> {
        Ok(Words::sort(&self.words)?.load()?)
    }

    pub fn reads_standard_input(&self) -> bool {
        self.words.iter().any(|word| word == "-")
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
    /// Our own propagation with clause learning
    Learn,
    /// Our own counter, which visits no solution, for `count` alone
    Counter,
}

#[derive(clap::Args)]
pub(super) struct SolverOptions {
    /// The solver. One that is named is used or the run is refused; it is never swapped
    #[arg(long, value_enum, default_value_t = BackendName::Auto)]
    pub backend: BackendName,
    /// Use a SAT solver on this encoding: any of int=…, amo=… and sum=…, with commas between (see `gordian list`)
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Solve an integer program in this formulation: plain, tight or cuts [default: cuts]
    #[arg(long, value_name = "NAME", conflicts_with = "encoding")]
    formulation: Option<Formulation>,
    /// Run this SAT, MaxSAT or LP solver, without a shell. The file's path replaces {input}, {wcnf} or {lp}, or is appended; the answer is read from {output} if that is named, else from standard output. highs, cbc, glpsol and rc2.py need only be named
    #[arg(long, value_name = "COMMAND", conflicts_with = "backend")]
    pub solver: Option<SolverCommand>,
    /// Use just this one of the family's own methods (see `gordian list`)
    #[arg(long, value_name = "NAME", value_parser = method_named, conflicts_with_all = ["backend", "encoding", "formulation", "solver"])]
    method: Option<&'static str>,
}

pub(super) fn method_named(name: &str) -> Result<&'static str, &'static str> {
    let mut names = FAMILIES.iter().flat_map(list::methods).map(|method| method.name);
    names.find(|known| known.eq_ignore_ascii_case(name)).ok_or("no family has such a method: see `gordian list`")
}

impl SolverOptions {
    /// The SAT solver that the options ask for, if they ask for one.
    pub fn sat_solver(&self) -> Result<Option<SatSolver>, Error> {
        if let Some(command) = &self.solver {
            return Ok(Some(SatSolver::External(command.clone())));
        }
        match (self.backend, self.encoding) {
            (
                BackendName::Auto
                | BackendName::Ilp
                | BackendName::Backtrack
                | BackendName::Learn
                | BackendName::Counter,
                None,
            ) => Ok(None),
            (BackendName::Ilp | BackendName::Backtrack | BackendName::Learn | BackendName::Counter, Some(_)) => {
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
        if matches!(self.backend, BackendName::Ilp | BackendName::Backtrack | BackendName::Learn | BackendName::Counter)
            || self.formulation.is_some()
        {
            return Err(Error::usage("--proof refutes clauses, so it needs a SAT back end: auto, cadical or varisat"));
        }
        let solver = self.sat_solver()?.unwrap_or_else(|| SatSolver::linked().swap_remove(0));
        Ok(Sat::new(solver, self.encoding.unwrap_or_default()))
    }

    /// The integer-programming back end that the options ask for, if they ask for one.
    fn milp(&self) -> Result<Option<Milp>, Error> {
        let milp = Milp::new(self.formulation.unwrap_or_default());
        match (&self.solver, self.backend) {
            (Some(command), _) if command.language() == Language::Lp => match self.encoding {
                Some(_) => Err(Error::usage("--encoding chooses clauses, and this solver reads an LP file")),
                None => Ok(Some(milp.with_solver(command.clone()))),
            },
            (None, BackendName::Ilp) if self.encoding.is_none() => Ok(Some(milp)),
            _ if self.formulation.is_none() => Ok(None),
            (None, BackendName::Auto) => Ok(Some(milp)),
            _ => Err(Error::usage("--formulation chooses an integer program, so it needs ilp or an LP solver")),
        }
    }

    pub fn engine(&self) -> Result<Engine, Error> {
        if let Some(milp) = self.milp()? {
            return Ok(Engine::using(milp));
        }
        Ok(match (self.sat_solver()?, self.backend) {
            (Some(solver), _) => Engine::using(Sat::new(solver, self.encoding.unwrap_or_default())),
            (None, BackendName::Counter) => Engine::using(Counter),
            (None, BackendName::Backtrack) => Engine::using(Backtrack),
            (None, BackendName::Learn) => Engine::using(Learn),
            (None, _) => self.method.map_or_else(Engine::auto, Engine::only),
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

#[derive(clap::Args)]
#[group(id = "question")]
pub(super) struct QuestionOptions {
    /// Ask for an objective of K or better
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = clap::value_parser!(Value).range(-MAX_MAGNITUDE..=MAX_MAGNITUDE))]
    bound: Option<Value>,
    /// Add clauses that rule out symmetric copies of solutions
    #[arg(long)]
    break_symmetry: bool,
}

impl QuestionOptions {
    pub fn get(&self) -> Question {
        Question { bound: self.bound, breaks_symmetry: self.break_symmetry }
    }
}

#[derive(clap::Args)]
pub(super) struct ShardOption {
    /// Do only part I of N. `gordian merge` combines the --json results of all N
    #[arg(long, value_name = "I/N", conflicts_with = "method")]
    pub shard: Option<Shard>,
}

impl ShardOption {
    /// The instances to work on. `merge` takes the shards of one search, so a shard has just one.
    pub fn load(&self, instance: &InstanceArgs) -> Result<Batch<Named>, Error> {
        let batch = instance.load()?;
        match batch.instances.len() {
            total @ 2.. if self.shard.is_some() => {
                Err(Error::usage(format!("--shard cuts up one instance, and this file holds {total}")))
            }
            _ => Ok(batch),
        }
    }

    pub fn stamp(&self, named: &Named, engine: &Engine, which: Solutions) -> Option<Stamp> {
        self.shard.map(|shard| Stamp::new(shard, named, engine, which))
    }
}
