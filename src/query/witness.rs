//! Judging the values that someone gives. Where they leave unknowns open, a search looks for the rest.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use itertools::Itertools;

use super::claim::{Given, agrees, cells};
use super::compiler::{Algebra, Item, Sort, Symbol};
use super::datum::Datum;
use super::interpreter::Assignment;
use super::limits::MAX_VALUE;
use super::meter::Meter;
use super::{Output, Program};
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{IntVar, Lit, Model, Symmetries};
use crate::puzzle::{Fault, InputError, Judgement, Puzzle, counted};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Sink, Value, first_answer, lock};

/// The time spent on bettering the objective of a solution that shows the given values.
const TIME_TO_IMPROVE: Duration = Duration::from_secs(1);

impl Program {
    /// Values for the `exists` lines that go with an answer. The interpreter then checks them as it does the answer.
    pub(super) fn witness(&self, answer: &[Value], algebra: &Algebra, pins: &[Lit]) -> Option<Vec<Value>> {
        let (wires, compiled) = (self.compiled.answer(), &self.compiled);
        let fixed = wires.iter().zip(answer).map(|(wire, &value)| wire.is(value));
        let mut lowering = algebra.lower(fixed.chain(compiled.rule()).chain(pins.iter().copied()), []).ok()?;
        let vars = compiled.witness.iter().map(|&wire| lowering.variable(&wire.into())).collect_vec();
        let (model, control) = (lowering.into_model().with_every_var_in_answer(), Control::default().with_threads(1));
        let values = first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, &control, sink)).ok()?.0?;
        Some(vars.iter().map(|var| values[var.index()]).collect())
    }

    pub(super) fn judge_given(&self, given: &Given, control: &Control) -> Result<Judgement, InputError> {
        let invalid = |fault| Ok(Judgement { answer: Vec::new(), verdict: Some(Err(Fault(fault))) });
        for ((shown, item), values) in self.tree().labelled().zip(&self.compiled.labelled).zip(given) {
            if let (Some(values), Some(cells)) = (values, cells(item))
                && values.len() != cells.len()
            {
                return invalid(format!(
                    "`{}` is given {}, but has {}",
                    shown.label,
                    counted(values.len(), "value"),
                    cells.len()
                ));
            }
        }
        let answer = self.whole_answer(given);
        let missing = self.tree().shown.iter().zip(given).find(|(_, values)| values.is_none());
        if let (None, Some((shown, _))) = (&answer, missing) {
            return invalid(format!("no value is given for `{}`", shown.label));
        }
        let pins = LazyPins { program: self, given, pins: OnceLock::new() };
        let answer = match answer {
            Some(answer) => answer,
            None => match self.search(&pins, control).map_err(|failure| InputError::new(failure.to_string()))? {
                (Some(answer), _) => answer,
                (None, Ending::Exhausted) => return invalid("no solution shows these values".into()),
                (None, _) => return Ok(Judgement { answer: Vec::new(), verdict: None }),
            },
        };
        Ok(Judgement { verdict: Some(self.shows(&answer, &pins)), answer })
    }

    /// Each cell that is filled in, with its value.
    fn filled<'a>(&'a self, given: &'a Given) -> impl Iterator<Item = (Item, &'a Output)> {
        let all = self
            .compiled
            .labelled
            .iter()
            .zip(given)
            .flat_map(|(item, values)| cells(item).into_iter().flatten().zip(values.iter().flatten()));
        all.filter(|(_, value)| **value != Output::Undefined)
    }

    /// The answer, if every unknown can be read off a cell. Of two cells the later wins, since `shows` compares both.
    fn whole_answer(&self, given: &Given) -> Option<Vec<Value>> {
        let (wires, coded) = (self.compiled.answer(), &self.compiled.algebra.coded);
        let mut answer = vec![None; wires.len()];
        let read = |cell: &Item, value: &Output| -> Option<(IntVar, Value)> {
            let number = value.numbers().pop();
            match cell {
                Datum::Open(Symbol::Truth(lit)) => {
                    let values = self.compiled.algebra.circuit.wires().domain(lit.var).values().take(3).collect_vec();
                    let fitting =
                        values.iter().filter(|&&own| Some(lit.admits(own).into()) == number).exactly_one().ok();
                    fitting.filter(|_| values.len() == 2).map(|&own| (lit.var, own))
                }
                Datum::Open(Symbol::Scalar(scalar)) if let [(1, wire)] = *scalar.sum.terms() => {
                    let code = || coded.iter().position(|constant| agrees(constant, value)).map(|code| code as Value);
                    let total = if let Sort::Text | Sort::Mixed = scalar.sort { code() } else { number };
                    Some((wire, total?.checked_sub(scalar.sum.constant())?))
                }
                _ => None,
            }
        };
        for (wire, value) in self.filled(given).filter_map(|(cell, value)| read(&cell, value)) {
            if let Ok(position) = wires.binary_search(&wire) {
                answer[position] = Some(value);
            }
        }
        answer.into_iter().collect()
    }

    /// The conditions that the shown values are those given, as far as a model can tell.
    pub(super) fn pins(&self, given: &Given) -> Pins {
        let (mut algebra, mut lits) = (self.compiled.algebra.clone(), Vec::new());
        algebra.meter = Meter::new(u64::MAX, false);
        let mut is_exact =
            self.compiled.labelled.iter().zip(given).all(|(item, values)| values.is_none() || cells(item).is_some());
        for (cell, value) in self.filled(given) {
            let mut candidates = match (Sort::of(&cell), value.numbers().pop()) {
                (Some(Sort::Prose), _) => {
                    is_exact = false;
                    continue;
                }
                (Some(Sort::Number), Some(number)) if number.unsigned_abs() <= MAX_VALUE.unsigned_abs() => {
                    vec![Output::Number(number)]
                }
                (Some(Sort::Truth), Some(number @ 0..=1)) => vec![Output::Truth(number == 1)],
                (Some(Sort::Text | Sort::Mixed), _) => {
                    cell.output().map_or_else(|| algebra.coded.clone(), |constant| vec![constant])
                }
                _ => Vec::new(),
            };
            candidates.retain(|candidate| agrees(candidate, value));
            let matches =
                candidates.iter().filter_map(|candidate| algebra.equal(&cell, &Datum::of(candidate)).ok()).collect();
            lits.push(algebra.circuit.any(matches));
        }
        Pins { algebra, lits, is_exact }
    }

    /// Whether an answer is a solution that shows the given values.
    fn shows(&self, answer: &[Value], pins: &LazyPins) -> Result<(), Fault> {
        let mut witness = None;
        if self.compiled.needs_witness {
            witness = self.witness(answer, &pins.get().algebra, &pins.get().lits);
            if witness.is_none() {
                return self.check(answer).and(Err(Fault("no solution shows these values".into())));
            }
        }
        let values = Assignment { answer, witness: witness.as_deref() };
        self.interpreter.check(values)?;
        let mut run = self.interpreter.assign(values)?;
        for (shown, claimed) in
            self.tree().labelled().zip(pins.given).filter_map(|(shown, values)| Some((shown, values.as_ref()?)))
        {
            let actual = run.output(&shown.value);
            let leaves = actual.leaves();
            if leaves.len() != claimed.len()
                || !leaves.iter().zip(claimed).all(|(actual, claimed)| agrees(actual, claimed))
            {
                return Err(Fault(format!("`{}` comes to {actual}, not {}", shown.label, claimed.iter().format(", "))));
            }
        }
        Ok(())
    }

    fn search(&self, lazy: &LazyPins, control: &Control) -> Result<(Option<Vec<Value>>, Ending), Failure> {
        let (pins, solver) = (lazy.get(), Auto::new(Symmetries::default()));
        let conditions =
            self.compiled.conditions.iter().map(|condition| condition.holds).chain(pins.lits.iter().copied());
        let model = pins.algebra.model(conditions, self.compiled.objective.as_ref())?;
        if !pins.is_exact {
            // What the model cannot compare, the interpreter does, solution by solution.
            let sieve = |sink: Sink| {
                solver.enumerate(&model, control, &|answer| {
                    if self.shows(answer, lazy).is_ok() { sink(answer) } else { Flow::Continue(()) }
                })
            };
            return first_answer(sieve);
        }
        let (answer, ending) = first_answer(|sink| solver.solve(&model, control, sink))?;
        Ok((answer.map(|answer| self.improved(&solver, &model, answer, control)).transpose()?, ending))
    }

    /// The best solution that a short search finds, so that the objective reported is seldom an arbitrary one.
    fn improved(
        &self,
        solver: &Auto,
        model: &Model,
        answer: Vec<Value>,
        control: &Control,
    ) -> Result<Vec<Value>, Failure> {
        let (Some(objective), Some(score)) = (model.objective(), self.score(&answer)) else { return Ok(answer) };
        let (control, best) = (control.child().within(TIME_TO_IMPROVE), Mutex::new(Vec::new()));
        let keep = |better: &[Value], _| {
            *lock(&best) = better.to_vec();
            Flow::Continue(())
        };
        let incumbent = Incumbent::new(objective.sense, &control, &keep);
        _ = incumbent.offer(&answer, score);
        solver.optimize(model, &control, &incumbent)?;
        Ok(lock(&best).clone())
    }
}

/// Conditions on a query's wires besides its own.
pub struct Pins {
    pub algebra: Algebra,
    pub lits: Vec<Lit>,
    /// Whether they say all that was given.
    pub is_exact: bool,
}

struct LazyPins<'a> {
    program: &'a Program,
    given: &'a Given,
    pins: OnceLock<Pins>,
}

impl LazyPins<'_> {
    fn get(&self) -> &Pins {
        self.pins.get_or_init(|| self.program.pins(self.given))
    }
}
