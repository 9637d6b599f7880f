//! The engine on a puzzle of its own, small enough to judge every row by brute force.

use std::collections::BTreeSet;
use std::sync::Mutex;

use itertools::Itertools;

use super::*;
use crate::backend::{Backend, Backtrack, Ilp, Sat, SatSolver};
use crate::encode::Encoding;
use crate::model::{Expr, Model, Sense, Symmetries, Value, ne};
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, Flow, Method, Scope, Task, TaskKind, first_answer};

/// Colour the beads of a ring so that neighbours differ, perhaps with the least sum of colours.
#[derive(Clone, Copy)]
struct Ring {
    beads: usize,
    colors: Value,
    minimize: bool,
}

impl Ring {
    const fn new(beads: usize, colors: Value) -> Self {
        Self { beads, colors, minimize: false }
    }

    fn brute_force(&self) -> BTreeSet<Vec<Value>> {
        let rows = vec![0..self.colors; self.beads].into_iter().multi_cartesian_product();
        rows.filter(|row| self.check(row).is_ok()).min_set_by_key(|row| self.score(row)).into_iter().collect()
    }
}

impl Puzzle for Ring {
    fn model(&self) -> Result<Model, Failure> {
        let mut m = Model::new();
        let beads = (0..self.beads).map(|bead| m.int(format!("b{bead}"), 0..self.colors)).collect_vec();
        for (&bead, &next) in beads.iter().circular_tuple_windows() {
            m.require(ne(bead, next));
        }
        if self.minimize {
            m.optimize(Sense::Minimize, beads.into_iter().sum::<Expr>());
        }
        Ok(m)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        match (0..self.beads).find(|&bead| answer[bead] == answer[(bead + 1) % self.beads]) {
            Some(bead) => Err(Fault(format!("bead {bead} is like the next"))),
            None => Ok(()),
        }
    }

    fn read_answer(&self, _: &Claim) -> Result<Vec<Value>, InputError> {
        unreachable!("the engine reads nothing")
    }

    fn write_text(&self, _: &[Value], _: Detail, _: &mut String) {
        unreachable!("the engine prints nothing")
    }

    fn write_json(&self, _: &[Value], _: &mut Vec<u8>) -> serde_json::Result<()> {
        unreachable!("the engine prints nothing")
    }

    fn symmetries(&self) -> Symmetries {
        let (mut turns, beads) = (Symmetries::default(), self.beads);
        turns.add(move |(bead, color)| ((bead + 1) % beads, color));
        turns
    }

    fn sense(&self) -> Option<Sense> {
        self.minimize.then_some(Sense::Minimize)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.minimize.then(|| answer.iter().sum())
    }
}

/// The backtracker on a model that was tampered with, as a faulty encoder would.
struct Tampering(fn(&mut Model) -> Result<(), Failure>);

impl Method<Model> for Tampering {
    fn scope(&self) -> Scope {
        Scope::new("tampering", "", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        let mut model = model.clone();
        self.0(&mut model)?;
        Backtrack.run(&model, task, control)
    }
}

const RINGS: [Ring; 5] =
    [Ring::new(5, 2), Ring::new(6, 2), Ring::new(6, 3), Ring::new(4, 4), Ring { minimize: true, ..Ring::new(5, 3) }];

fn listed(engine: &Engine, ring: &Ring, which: Solutions, control: &Control) -> Vec<Vec<Value>> {
    let found = Mutex::new(Vec::new());
    let sink = |answer: &[Value]| {
        found.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    };
    assert_eq!(engine.enumerate(ring, which, control, &sink).unwrap().tally.ending, Ending::Exhausted);
    found.into_inner().unwrap().into_iter().sorted().collect()
}

#[test]
fn shards_together_list_each_solution_once() {
    for (ring, total) in RINGS.into_iter().cartesian_product([1, 3, 50]) {
        let shards =
            (1..=total).map(|index| Control::default().with_shard(format!("{index}/{total}").parse().unwrap()));
        let found = shards.flat_map(|control| listed(&Engine::auto(), &ring, Solutions::All, &control));
        assert_eq!(found.sorted().collect_vec(), Vec::from_iter(ring.brute_force()));
    }
}

#[test]
fn up_to_symmetry_lists_the_least_of_each_class() {
    for ring in RINGS {
        let least_turn = |row: Vec<Value>| (0..row.len()).map(|cut| [&row[cut..], &row[..cut]].concat()).min().unwrap();
        let classes: BTreeSet<_> = ring.brute_force().into_iter().map(least_turn).collect();
        assert_eq!(
            listed(&Engine::auto(), &ring, Solutions::UpToSymmetry, &Control::default()),
            Vec::from_iter(classes)
        );
    }
}

#[test]
fn every_contender_agrees_with_brute_force() {
    for ring in RINGS {
        let comparison = crosscheck(&ring, &contenders(&ring), Solutions::All, &Control::default()).unwrap();
        assert_eq!(comparison.agreement, Agreement::Agree);
        assert_eq!(comparison.runs[0].result.as_ref().unwrap().count, ring.brute_force().len().into());
    }
}

#[test]
fn unique_tells_none_from_several() {
    for engine in [Engine::auto(), Engine::using(Backtrack)] {
        assert_eq!(engine.unique(&Ring::new(5, 2), &Control::default()), Ok(Uniqueness::Impossible));
        let Ok(Uniqueness::Multiple(first, second)) = engine.unique(&Ring::new(6, 2), &Control::default()) else {
            panic!()
        };
        assert_eq!(BTreeSet::from([first, second]), Ring::new(6, 2).brute_force());
    }
}

#[test]
fn a_wrong_answer_never_leaves_the_engine() {
    let careless = Engine::using(Tampering(|model| {
        model.take_constraints();
        model.answer_vars().to_vec().into_iter().for_each(|bead| model.restrict(bead, 0..=0));
        Ok(())
    }));
    for ring in RINGS {
        assert!(matches!(careless.solve(&ring, &Control::default()), Err(Failure::Wrong(_))));
        let listing = careless.enumerate(&ring, Solutions::All, &Control::default(), &|_| panic!("it got out"));
        assert!(matches!(listing, Err(Failure::Wrong(_))));
    }
}

#[test]
fn crosscheck_notices_a_back_end_that_loses_solutions() {
    let lossy = Tampering(|model| {
        model.clause([!model.has((0, 0)), !model.has((1, 2))]);
        Ok(())
    });
    let pair = [("auto".into(), Engine::auto()), ("lossy".into(), Engine::using(lossy))];
    let comparison = crosscheck(&Ring::new(6, 3), &pair, Solutions::All, &Control::default()).unwrap();
    assert!(matches!(comparison.agreement, Agreement::Disagree(how) if how.contains("lossy")));
}

#[test]
fn auto_falls_back_on_the_backtracker_and_says_so() {
    // Eight pigeons in seven holes, as clauses: a model that `auto` gives to its SAT solver.
    let mut m = Model::new();
    let perches = (0..8).map(|_| (0..7).map(|_| m.int("in", 0..=1).is(1)).collect_vec()).collect_vec();
    perches.iter().for_each(|holes| m.clause(holes.iter().copied()));
    for [first, second] in perches.iter().array_combinations() {
        first.iter().zip(second).for_each(|(&one, &other)| m.clause([!one, !other]));
    }
    let auto = Auto::with_sat(Symmetries::default(), Tampering(|_| Err(Failure::Refused("it is too large".into()))));
    let control = Control::default().with_threads(1);
    assert_eq!(first_answer(|sink| auto.solve(&m, &control, sink)), Ok((None, Ending::Exhausted)));
    assert_eq!(control.monitor().credited().unwrap().backend, "backtrack");
    assert!(control.monitor().notes()[0].contains("backtrack was used: it is too large"));
}

#[test]
fn a_stopped_search_proves_nothing() {
    let control = Control::default();
    control.cancel();
    for (label, engine) in contenders(&Ring::new(40, 3)) {
        let counted = engine.count(&Ring::new(40, 3), Solutions::UpToSymmetry, &control).unwrap();
        assert_eq!(counted.tally.ending, Ending::Stopped, "{label}");
    }
}

#[test]
fn a_bound_that_an_answer_beats_is_an_error_and_no_optimum() {
    struct Boasting;
    impl Method<Model> for Boasting {
        fn scope(&self) -> Scope {
            Scope::new("boasting", "", TaskKind::ALL)
        }

        fn run(&self, _: &Model, task: Task, _: &Control) -> Result<Ending, Failure> {
            let Task::Optimize(incumbent) = task else { return Err(Failure::Declined) };
            incumbent.prove(5);
            _ = incumbent.offer(&[0, 1, 0, 1, 2], 4);
            Ok(Ending::Exhausted)
        }
    }
    let solved = Engine::using(Boasting).solve(&RINGS[4], &Control::default());
    assert!(matches!(solved, Err(Failure::Wrong(how)) if how.contains("better than 5")));
}

#[test]
fn no_back_end_runs_on_a_model_that_could_overflow() {
    let mut m = Model::new();
    let x = m.int("x", 0..=1 << 40);
    m.require(ne((1 << 40) * x, 0));
    let sat = Sat::new(SatSolver::Varisat, Encoding::default());
    for backend in [&Backtrack as &dyn Backend, &Ilp, &sat, &Auto::new(Symmetries::default())] {
        assert!(matches!(backend.count(&m, &Control::default()), Err(Failure::Refused(_))), "{}", backend.name());
    }
}
