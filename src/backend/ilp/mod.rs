//! Solving a model as an integer program, with microlp.
//!
//! microlp works in floating point. Each point that it returns is checked in exact arithmetic, and its "infeasible"
//! and its bounds are believed only for a program whose numbers are small.

mod slices;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Instant;

use self::slices::{Columns, Progress, Slices};
use super::loose::Loose;
use super::worker::Worker;
use crate::encode::{Affine, Halt, Program, Row, Wide};
use crate::model::{IntVar, Model, Value};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Method, Scope, Sink, Stat, Task, TaskKind};

/// The most entries in a program.
const MAX_ENTRIES: u64 = 2_000_000;
/// With more entries than this, microlp may overrun its time limit by a noticeable time.
const MOST_PROMPT_ENTRIES: usize = 5000;
/// The greatest coefficient with which "infeasible" is believed.
const MAX_TRUSTED_COEFFICIENT: Wide = 1_000_000;
/// The greatest value of a row with which it is.
const MAX_TRUSTED_SUM: Wide = 10_000_000_000;
/// The branches between reports of the best point and the bound.
const NODES_PER_SLICE: u64 = 100;

/// The back end that hands an integer program to microlp.
#[derive(Clone, Copy, Debug)]
pub struct Ilp;

impl Method<Model> for Ilp {
    fn scope(&self) -> Scope {
        Scope::new("ilp", "integer programming, by good_lp and microlp", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        match task {
            Task::Optimize(incumbent) => Run::with(model, control, |run| run.optimize(incumbent)),
            _ => {
                Loose::perform(model, task, control, |tied, sink| Run::with(model, control, |run| run.list(tied, sink)))
            }
        }
    }
}

/// One call to microlp: the program within some bounds, perhaps with one more row.
#[derive(Clone, Default)]
struct Question {
    columns: Columns,
    cost: Affine,
    cutoff: Option<Row>,
}

struct Run<'a> {
    model: &'a Model,
    control: &'a Control,
    program: Program,
    rows: Arc<[Row]>,
    /// Whether the rows are within the range where microlp's "infeasible" is believed.
    is_trusted: bool,
    solver: Worker<Slices>,
    nodes: u64,
}

impl<'a> Run<'a> {
    fn with(
        model: &'a Model,
        control: &'a Control,
        task: impl FnOnce(&mut Self) -> Result<Ending, Halt>,
    ) -> Result<Ending, Failure> {
        Self::new(model, control).and_then(|mut run| task(&mut run)).or_else(Halt::ending)
    }

    fn new(model: &'a Model, control: &'a Control) -> Result<Self, Halt> {
        let (started, mut rows, monitor) = (Instant::now(), Vec::new(), control.monitor());
        let program = Program::new(model, MAX_ENTRIES, control, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        monitor.add(Stat::EncodingMicros, started.elapsed().as_micros() as u64);
        monitor.add(Stat::Variables, program.columns.len() as u64);
        monitor.add(Stat::Clauses, rows.len() as u64);
        let entries = program.columns.len() + rows.iter().map(|row| row.sum.terms.len()).sum::<usize>();
        let slices = Slices::new(control.clone());
        let solver = Worker::new(entries > MOST_PROMPT_ENTRIES, || Ok(slices))?;
        let is_trusted = rows.iter().all(|row| is_small(&program, &row.sum));
        Ok(Self { model, control, program, rows: rows.into(), is_trusted, solver, nodes: 0 })
    }

    /// Lists answers that differ at the `tied` positions.
    ///
    /// Each answer cuts the rest of its box into smaller ones: those that first differ from it at some position,
    /// below it or above. That keeps the program from growing, as it would with a row against each answer.
    fn list(&mut self, tied: &[usize], sink: Sink) -> Result<Ending, Halt> {
        let vars: Vec<IntVar> = tied.iter().map(|&position| self.model.answer_vars()[position]).collect();
        // A box keeps the last answer's values before some position, and a range there.
        let mut boxes: Vec<(usize, RangeInclusive<Value>)> = Vec::new();
        let mut question = Question { columns: self.program.columns.clone(), ..Question::default() };
        let (mut last, mut from) = (Vec::new(), 0);
        loop {
            if let Some(point) = self.solve(&question, |_| Flow::Continue(()))? {
                if sink(&self.model.answer_in(&point)).is_break() {
                    return Ok(Ending::Enough);
                }
                for (place, var) in vars.iter().enumerate().skip(from) {
                    let (range, value) = (&question.columns[var.index()], point[var.index()]);
                    let sides = [value + 1..=*range.end(), *range.start()..=value - 1];
                    boxes.extend(sides.into_iter().filter(|side| !side.is_empty()).map(|side| (place, side)));
                }
                last = point;
            }
            let Some((place, range)) = boxes.pop() else { return Ok(Ending::Exhausted) };
            for (other, &var) in vars.iter().enumerate() {
                let whole = &self.program.columns[var.index()];
                let kept = if other < place { &(last[var.index()]..=last[var.index()]) } else { whole };
                self.program.confine(var, if other == place { &range } else { kept }, &mut question.columns);
            }
            from = place;
        }
    }

    /// microlp's "optimal" is never taken on its word: the search ends when a bound or "infeasible" closes the gap.
    fn optimize(&mut self, incumbent: &Incumbent) -> Result<Ending, Halt> {
        let (sense, model, cost) = (incumbent.sense(), self.model, self.program.cost.clone());
        let mut question = Question { columns: self.program.columns.clone(), cost: cost.clone(), cutoff: None };
        let trusts_bounds = self.is_trusted && is_small(&self.program, &cost);
        incumbent.prove(sense.cost(self.program.span(&cost).0 as Value));
        let mut has_enough = false;
        while !incumbent.is_optimal() && !has_enough {
            let to_beat = incumbent.best().map(|best| sense.cost(best));
            let excess = |best| Affine { constant: cost.constant + 1 - Wide::from(best), ..cost.clone() };
            question.cutoff = to_beat.map(|best| Row { sum: excess(best), is_equation: false });
            let found = self.solve(&question, |progress| {
                if let Some(point) = &progress.point {
                    let score = sense.cost(cost.value(point) as Value);
                    has_enough |= incumbent.offer(&model.answer_in(point), score).is_break();
                }
                if let Some(bound) = progress.bound.filter(|_| trusts_bounds) {
                    // The margin is far above microlp's tolerances. Where it costs a unit, the next round makes that up.
                    let proved = ((bound - 1e-3 - 1e-6 * bound.abs()).ceil() as Wide + cost.constant) as Value;
                    incumbent.prove(sense.cost(to_beat.map_or(proved, |best| proved.min(best))));
                }
                if has_enough || incumbent.is_optimal() { Flow::Break(()) } else { Flow::Continue(()) }
            })?;
            if found.is_none() && !has_enough {
                return Ok(Ending::Exhausted);
            }
        }
        Ok(if incumbent.is_optimal() { Ending::Exhausted } else { Ending::Enough })
    }

    /// The point of least cost, if there is one. `watch` sees each slice, and may settle for less.
    fn solve(
        &mut self,
        question: &Question,
        mut watch: impl FnMut(&Progress) -> Flow,
    ) -> Result<Option<Vec<Value>>, Halt> {
        let (asked, rows, nodes) = (question.clone(), self.rows.clone(), self.next_slice()?);
        let mut slice = self.solver.call(self.control, move |solver| {
            Ok(solver.start(&asked.columns, rows.iter().chain(&asked.cutoff), &asked.cost, nodes))
        })?;
        let is_trusted = self.is_trusted && question.cutoff.iter().all(|row| is_small(&self.program, &row.sum));
        loop {
            let nodes = slice.as_ref().map_or(0, |progress| progress.nodes).max(1);
            self.nodes += nodes;
            self.control.monitor().add(Stat::Nodes, nodes);
            let progress = match slice {
                Ok(progress) if progress.point.iter().all(|point| self.accepts(question, point)) => progress,
                Err(microlp::Error::Infeasible) if is_trusted => return Ok(None),
                Err(error) if is_trusted => return Err(Failure::Broken(format!("microlp failed: {error}")).into()),
                _ => return Err(refusal().into()),
            };
            if watch(&progress).is_break() || progress.is_optimal {
                return Ok(progress.point);
            }
            let nodes = self.next_slice()?;
            slice = self.solver.call(self.control, move |solver| Ok(solver.resume(nodes)))?;
        }
    }

    /// The branches that the next slice may take. It is an error if the search must stop.
    fn next_slice(&self) -> Result<u64, Halt> {
        let left = self.control.effort().map_or(u64::MAX, |effort| effort.saturating_sub(self.nodes));
        if left == 0 || self.control.stopped() { Err(Halt::Stopped) } else { Ok(left.min(NODES_PER_SLICE)) }
    }

    fn accepts(&self, question: &Question, point: &[Value]) -> bool {
        question.columns.iter().zip(point).all(|(range, value)| range.contains(value))
            && self.rows.iter().chain(&question.cutoff).all(|row| row.holds(point))
    }
}

fn is_small(program: &Program, sum: &Affine) -> bool {
    let term_is_small = |&(factor, column): &(Wide, usize)| {
        let ends = [program.columns[column].start(), program.columns[column].end()];
        factor.abs() <= MAX_TRUSTED_COEFFICIENT
            && ends.iter().all(|&&end| (factor * Wide::from(end)).abs() <= MAX_TRUSTED_SUM)
    };
    let (least, most) = program.span(sum);
    sum.terms.iter().all(term_is_small) && least.abs().max(most.abs()) <= MAX_TRUSTED_SUM
}

fn refusal() -> Failure {
    let limits = "coefficients up to 10^6 and sums up to 10^10";
    Failure::Refused(format!("ilp works in floating point, and is trusted only with {limits}; use another back end"))
}
