//! CaDiCaL, linked in.

use std::cell::RefCell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Status, Terminator};

use super::drat::Drat;
use super::solver::{Calls, Solver, Verdict};
use crate::encode::{Assignment, Bit, Halt};
use crate::search::{Control, Failure};

/// CaDiCaL takes seeds up to this.
const SEEDS: u64 = 2_000_000_000;

pub(super) struct Cadical {
    solver: CaDiCal,
    control: Control,
    proof: Option<Rc<RefCell<Drat>>>,
}

struct Watch(Control);

impl Terminator for Watch {
    fn terminated(&mut self) -> bool {
        self.0.stopped()
    }
}

impl Cadical {
    pub fn new(calls: Calls, few_restarts: bool, control: Control) -> Self {
        let mut solver = CaDiCal::new();
        solver.set("stabilizeonly", few_restarts.into());
        if control.seed() != 0 {
            // The seed alone changes little before the first random walk.
            for (option, value) in [("seed", (control.seed() % SEEDS) as i32), ("shuffle", 1), ("shufflerandom", 1)] {
                solver.set(option, value);
            }
        }
        if matches!(calls, Calls::Many) {
            // Trying the trivial assignments afresh at each call would take most of the time of a count.
            solver.set("lucky", 0);
        }
        let (control, mut proof) = (control.child(), None);
        if let Calls::One { proof: Some(out) } = calls {
            let tracer = proof.insert(Rc::new(RefCell::new(Drat::new(out, control.clone()))));
            solver.connect_proof_tracer1(tracer.clone(), false, false);
        }
        solver.connect_terminator(Watch(control.clone()));
        Self { solver, control, proof }
    }

    fn effort_left(&self) -> Option<u64> {
        self.control.effort().map(|effort| effort.saturating_sub(self.conflicts().unwrap_or(0)))
    }
}

/// CaDiCaL reads them and cannot be told not to. The program clears them as it starts, which a library may not do.
pub(super) fn refuse_options_in_environment() -> Result<(), Failure> {
    let sets_option = |name: &String| {
        name.strip_prefix("CADICAL_").is_some_and(|name| CaDiCal::is_valid_option(&name.to_lowercase()))
    };
    match std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).find(sets_option) {
        Some(name) => Err(Failure::Refused(format!("{name} would change how CaDiCaL works; unset it"))),
        None => Ok(()),
    }
}

impl Solver for Cadical {
    fn declare(&mut self, variables: u64) {
        self.solver.resize(variables as i32);
    }

    fn add(&mut self, run: &[Bit]) {
        run.iter().for_each(|bit| self.solver.add(bit.dimacs()));
    }

    fn solve(&mut self, assumption: Option<Bit>, patience: Option<u64>) -> Result<Verdict, Halt> {
        if let Some(conflicts) = self.effort_left().into_iter().chain(patience).min() {
            self.solver.limit("conflicts", conflicts.try_into().unwrap_or(i32::MAX));
        }
        if let Some(bit) = assumption {
            self.solver.assume(bit.dimacs());
        }
        let status = self.solver.solve();
        if let Some(proof) = &self.proof {
            proof.borrow_mut().flush()?;
        }
        match status {
            Status::SATISFIABLE => Ok(Verdict::Satisfiable),
            Status::UNSATISFIABLE => Ok(Verdict::Unsatisfiable),
            Status::UNKNOWN if patience.is_none() || self.effort_left() == Some(0) => Err(Halt::Stopped),
            Status::UNKNOWN => Ok(Verdict::Paused),
        }
    }

    fn assignment(&mut self, variables: u64) -> Assignment {
        (1..=variables as i32).map(|variable| self.solver.val(variable) == variable).collect()
    }

    fn conflicts(&self) -> Option<u64> {
        self.solver.get_statistic_value("conflicts").try_into().ok()
    }
}
