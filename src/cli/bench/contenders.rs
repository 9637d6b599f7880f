//! The solvers that a benchmark compares.

use std::fmt;

use clap::ValueEnum;
use itertools::Itertools;

use super::worker::Task;
use crate::backend::{Language, SatSolver, SolverCommand};
use crate::cli::list;
use crate::cli::options::{BackendName, method_named};
use crate::encode::{Encoding, Formulation};
use crate::puzzle::Entry;
use crate::report::Error;
use crate::search::TaskKind;

#[derive(clap::Args)]
pub(super) struct ContenderOptions {
    /// The back ends, with commas between [default: all, or with --encoding the best SAT solver, or with --solver none]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAMES")]
    backend: Vec<BackendName>,
    /// Encodings for the SAT solvers: `all`, or kinds with their choices, as in int=all,amo=pairwise,product. May be repeated
    #[arg(long, value_name = "ENCODINGS", value_parser = Encodings::parse)]
    encoding: Vec<Encodings>,
    /// Formulations for `ilp` and LP solvers, with commas between: all, plain, tight or cuts
    #[arg(long, value_delimiter = ',', value_name = "NAMES", value_parser = Formulations::parse)]
    formulation: Vec<Formulations>,
    /// An outside SAT, MaxSAT or LP solver, as for `solve`. May be repeated
    #[arg(long, value_name = "COMMAND", value_parser = |text: &str| text.parse::<SolverCommand>().map(|_| text.to_owned()))]
    solver: Vec<String>,
    /// The family's own methods to run alone, with commas between [default: all of a named FAMILY's, if no solver is named]
    #[arg(long, value_delimiter = ',', value_name = "NAMES", value_parser = method_named)]
    method: Vec<&'static str>,
}

/// A solver, with an encoding or a formulation if one was named that it takes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Contender {
    /// The option that chooses it: `backend`, `method` or `solver`.
    option: &'static str,
    solver: String,
    /// The option that chooses that, and its value.
    variant: Option<(&'static str, String)>,
}

impl ContenderOptions {
    /// Each SAT solver with each encoding, and each other back end and method once.
    pub fn contenders(&self, family: Option<&'static Entry>, task: Task) -> Result<Vec<Contender>, Error> {
        let is_linked =
            |name: &BackendName| *name != BackendName::Cadical || SatSolver::linked().contains(&SatSolver::Cadical);
        let takes_clauses = |name: &BackendName| matches!(name, BackendName::Cadical | BackendName::Varisat);
        let linked = BackendName::value_variants().iter().copied().filter(is_linked);
        let (mut backends, mut methods) = (self.backend.clone(), self.method.clone());
        match (&self.backend[..], &self.solver[..], &self.encoding[..]) {
            ([], [], []) if methods.is_empty() && self.formulation.is_empty() => {
                backends.extend(linked.filter(|&name| name != BackendName::Counter || task == Task::Count));
                let kinds =
                    if task == Task::Count { &[TaskKind::Count][..] } else { &[TaskKind::Solve, TaskKind::Optimize] };
                let own = family.into_iter().flat_map(list::methods);
                methods.extend(own.filter(|own| own.tasks.iter().any(|kind| kinds.contains(kind))).map(|own| own.name));
            }
            ([], [], [_, ..]) => backends.extend(linked.filter(takes_clauses).take(1)),
            _ => {}
        }
        if self.backend.is_empty() && self.solver.is_empty() && !self.formulation.is_empty() {
            backends.push(BackendName::Ilp);
        }
        // Each solver comes with the option that chooses what it is given.
        let built_in = backends.iter().filter_map(|name| {
            let takes =
                if *name == BackendName::Ilp { Some("formulation") } else { takes_clauses(name).then_some("encoding") };
            Some((name.to_possible_value()?.get_name().into(), "backend", takes))
        });
        let outside = self.solver.iter().map(|command| {
            let reads_lp = command.parse::<SolverCommand>().is_ok_and(|command| command.language() == Language::Lp);
            (command.clone(), "solver", Some(if reads_lp { "formulation" } else { "encoding" }))
        });
        let solvers =
            built_in.chain(methods.into_iter().map(|name| (name.into(), "method", None))).chain(outside).collect_vec();
        let encodings =
            self.encoding.iter().flat_map(|named| &named.0).map(|encoding| ("encoding", encoding.to_string()));
        let formulations =
            self.formulation.iter().flat_map(|named| &named.0).map(|named| ("formulation", named.name().into()));
        let variants = encodings.chain(formulations).collect_vec();
        match variants.iter().find(|(kind, _)| solvers.iter().all(|(.., takes)| *takes != Some(kind))) {
            Some(("encoding", _)) => {
                Err(Error::usage("--encoding chooses clauses, so it needs cadical, varisat or a --solver"))
            }
            Some(_) => Err(Error::usage("--formulation chooses an integer program, so it needs ilp or an LP solver")),
            None => Ok(()),
        }?;
        let with_variants = |(solver, option, takes): (String, &'static str, Option<&'static str>)| {
            let own =
                variants.iter().filter(move |(kind, _)| takes == Some(kind)).cloned().map(Some).pad_using(1, |_| None);
            own.map(move |variant| Contender { solver: solver.clone(), option, variant })
        };
        Ok(solvers.into_iter().flat_map(with_variants).unique().collect())
    }
}

impl Contender {
    /// The name without the encoding. An outside `cadical` must not pass for the built-in one.
    pub fn name(&self) -> String {
        if self.option == "solver" { format!("external {}", self.solver) } else { self.solver.clone() }
    }

    /// Its encoding or formulation.
    pub fn encoding(&self) -> Option<&str> {
        self.variant.as_ref().map(|(_, value)| &**value)
    }

    /// The options that choose it, as `solve` takes them.
    pub fn options(&self) -> impl Iterator<Item = String> {
        let solver = format!("--{}={}", self.option, self.solver);
        [solver].into_iter().chain(self.variant.as_ref().map(|(option, value)| format!("--{option}={value}")))
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name())?;
        self.encoding().map_or(Ok(()), |encoding| write!(f, " {encoding}"))
    }
}

#[derive(Clone)]
struct Formulations(Vec<Formulation>);

impl Formulations {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(Self(if text.eq_ignore_ascii_case("all") { Formulation::ALL.into() } else { vec![text.parse()?] }))
    }
}

/// Every combination of the choices that one `--encoding` lists.
#[derive(Clone)]
struct Encodings(Vec<Encoding>);

impl Encodings {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(' ', "");
        match &*text {
            "all" => return Ok(Self(Encoding::variants())),
            "default" => return Ok(Self(vec![Encoding::default()])),
            _ => {}
        }
        let known = Encoding::variants().iter().map(Encoding::to_string).collect_vec();
        let mut kinds: Vec<(&str, Vec<String>)> = Vec::new();
        let mut kind = "";
        for item in text.split([',', '|']) {
            let name;
            (kind, name) = item.split_once('=').unwrap_or((kind, item));
            let mut choices = known
                .iter()
                .filter(|known| name == "all" && known.split('=').next() == Some(kind))
                .cloned()
                .collect_vec();
            if choices.is_empty() {
                choices.push(if kind.is_empty() { name.into() } else { format!("{kind}={name}") });
            }
            choices.iter().try_for_each(|choice| choice.parse::<Encoding>().map(drop))?;
            match kinds.iter_mut().find(|(earlier, _)| *earlier == kind) {
                Some((_, earlier)) => earlier.extend(choices),
                None => kinds.push((kind, choices)),
            }
        }
        let combinations = kinds.iter().map(|(_, choices)| choices.iter().unique()).multi_cartesian_product();
        combinations.map(|parts| parts.iter().join(",").parse()).try_collect().map(Self)
    }
}

#[test]
fn choices_of_different_kinds_multiply() {
    let names = |text| Encodings::parse(text).map(|encodings| encodings.0.iter().join(" "));
    assert_eq!(names("int=all").unwrap(), "int=direct int=order int=log");
    assert_eq!(names("amo=binary,product, INT=log").unwrap(), "int=log,amo=binary int=log,amo=product");
    assert_eq!(names("sum=bdd|adder").unwrap(), names("sum=bdd,sum=adder,bdd").unwrap());
    assert_eq!(Encodings::parse("int=all,amo=all,sum=all").unwrap().0.len(), 3 * 5 * 4);
    for wrong in ["", "order", "int=unary", "size=all", "amo=binary,log"] {
        assert!(names(wrong).is_err(), "{wrong}");
    }
}
