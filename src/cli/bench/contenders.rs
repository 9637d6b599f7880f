//! The solvers that a benchmark compares.

use std::fmt;

use clap::ValueEnum;
use itertools::Itertools;

use super::worker::Task;
use crate::backend::{SatSolver, SolverCommand};
use crate::cli::list;
use crate::cli::options::{BackendName, method_named};
use crate::encode::Encoding;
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
    /// An outside SAT solver, as for `solve`. May be repeated
    #[arg(long, value_name = "COMMAND", value_parser = |text: &str| text.parse::<SolverCommand>().map(|_| text.to_owned()))]
    solver: Vec<String>,
    /// The family's own methods to run alone, with commas between [default: all of a named FAMILY's, if no solver is named]
    #[arg(long, value_delimiter = ',', value_name = "NAMES", value_parser = method_named)]
    method: Vec<&'static str>,
}

/// A solver, with an encoding if it takes clauses and one was named.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Contender {
    /// The option that chooses it: `backend`, `method` or `solver`.
    option: &'static str,
    solver: String,
    pub encoding: Option<Encoding>,
}

impl ContenderOptions {
    /// Each SAT solver with each encoding, and each other back end and method once.
    pub fn contenders(&self, family: Option<&Entry>, task: Task) -> Result<Vec<Contender>, Error> {
        let is_linked =
            |name: &BackendName| *name != BackendName::Cadical || SatSolver::linked().contains(&SatSolver::Cadical);
        let takes_clauses = |name: &BackendName| matches!(name, BackendName::Cadical | BackendName::Varisat);
        let linked = BackendName::value_variants().iter().copied().filter(is_linked);
        let (mut backends, mut methods) = (self.backend.clone(), self.method.clone());
        match (&self.backend[..], &self.solver[..], &self.encoding[..]) {
            ([], [], []) if methods.is_empty() => {
                backends.extend(linked);
                let kinds =
                    if task == Task::Count { &[TaskKind::Count][..] } else { &[TaskKind::Solve, TaskKind::Optimize] };
                let own = family.into_iter().flat_map(list::methods);
                methods.extend(own.filter(|own| own.tasks.iter().any(|kind| kinds.contains(kind))).map(|own| own.name));
            }
            ([], [], [_, ..]) => backends.extend(linked.filter(takes_clauses).take(1)),
            _ => {}
        }
        let encodings = self.encoding.iter().flat_map(|named| named.0.iter().copied().map(Some)).collect_vec();
        if !encodings.is_empty() && self.solver.is_empty() && !backends.iter().any(takes_clauses) {
            return Err(Error::usage("--encoding chooses clauses, so it needs cadical, varisat or a --solver"));
        }
        let built_in = backends
            .iter()
            .filter_map(|name| Some((name.to_possible_value()?.get_name().into(), "backend", takes_clauses(name))));
        let outside = self.solver.iter().map(|command| (command.clone(), "solver", true));
        let own = methods.into_iter().map(|name| (name.into(), "method", false));
        let with_encodings = |(solver, option, takes_clauses): (String, &'static str, bool)| {
            let encodings = if takes_clauses && !encodings.is_empty() { &encodings[..] } else { &[None] };
            encodings.iter().map(move |&encoding| Contender { solver: solver.clone(), option, encoding })
        };
        Ok(built_in.chain(own).chain(outside).flat_map(with_encodings).unique().collect())
    }
}

impl Contender {
    /// The name without the encoding. An outside `cadical` must not pass for the built-in one.
    pub fn name(&self) -> String {
        if self.option == "solver" { format!("external {}", self.solver) } else { self.solver.clone() }
    }

    /// The options that choose it, as `solve` takes them.
    pub fn options(&self) -> impl Iterator<Item = String> {
        let solver = format!("--{}={}", self.option, self.solver);
        [solver].into_iter().chain(self.encoding.map(|encoding| format!("--encoding={encoding}")))
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name())?;
        self.encoding.map_or(Ok(()), |encoding| write!(f, " {encoding}"))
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
