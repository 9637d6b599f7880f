//! Branch and bound, in turns between exact diving and a floating-point solver.
//!
//! A node of the dive costs only the propagation of its bounds, so it lists solutions far faster than a solver could.
//! Wherever it goes long without one, the solver gets the largest subtree that has had none. That subtree is then cut
//! off, or the dive starts it afresh and follows the solver's point. With an objective, the solver has the whole tree.

use std::sync::Arc;
use std::time::Instant;

use super::Milp;
use super::bounds::{Bounds, LOWER, UPPER};
use super::solver::{Question, Solver};
use crate::encode::{Affine, Halt, Program, Row, Wide};
use crate::model::{IntVar, Model, Value};
use crate::search::{Control, Ending, Flow, Incumbent, Sink, Stat};

/// The most entries in a program.
const MAX_ENTRIES: u64 = 2_000_000;
/// The branches in one of the solver's turns, after which its best point and its bound are passed on.
const NODES_PER_TURN: u64 = 100;
/// A pivot takes about as long as propagating this many entries for each row and column, and a branch as this many pivots.
const WORK_PER_PIVOT: u64 = 3;
const PIVOTS_PER_NODE: u64 = 4;
/// The work between two looks at the clock.
const POLL_INTERVAL: u64 = 1 << 17;

/// What becomes of the solutions.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    List(Sink<'a>),
    Optimize(&'a Incumbent<'a>),
}

/// A column's range, cut just above a value.
#[derive(Clone, Copy)]
struct Branch {
    column: usize,
    at: Value,
    goes_up: bool,
    is_last: bool,
    /// Whether its two sides have different answers.
    splits_answers: bool,
    mark: usize,
}

pub(super) struct Tree<'a> {
    model: &'a Model,
    control: &'a Control,
    goal: Goal<'a>,
    program: Program,
    rows: Arc<Vec<Row>>,
    bounds: Bounds,
    path: Vec<Branch>,
    /// The cost to beat, and the number of the row in `bounds` that says so.
    cutoff: Option<(Value, usize)>,
    solver: Solver<'a>,
    /// The depth of the subtree that is the solver's.
    barren: usize,
    /// The question that the solver is in the middle of, and the cost that it asks to beat.
    asked: Option<(Arc<Question>, Option<Value>)>,
    /// The solver's last point.
    guide: Option<Vec<Value>>,
    /// The work that a new subtree gets before the solver's first turn, and the work at which its next turn comes.
    head_start: u64,
    next_turn: u64,
    pub nodes: u64,
    /// Dead ends, solutions and the solver's branches.
    effort: u64,
}

impl<'a> Tree<'a> {
    pub fn new(milp: &'a Milp, model: &'a Model, goal: Goal<'a>, control: &'a Control) -> Result<Self, Halt> {
        let (started, mut rows, monitor) = (Instant::now(), Vec::new(), control.monitor());
        let program = Program::new(model, milp.formulation, &[], MAX_ENTRIES, control, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        let mut bounds = Bounds::new(&program.columns);
        rows.iter().for_each(|row| _ = bounds.add(row));
        monitor.add(Stat::EncodingMicros, started.elapsed().as_micros() as u64);
        monitor.add(Stat::Variables, program.columns.iter().filter(|range| range.start() < range.end()).count() as u64);
        monitor.add(Stat::Clauses, rows.len() as u64);
        let entries = (program.columns.len() + rows.iter().map(|row| row.sum.terms.len()).sum::<usize>()) as u64;
        let (solver, head_start) = (Solver::new(milp.command.as_ref(), entries, control)?, milp.head_start * entries);
        Ok(Self {
            model,
            control,
            goal,
            program,
            rows: rows.into(),
            bounds,
            path: Vec::new(),
            cutoff: None,
            solver,
            barren: 0,
            asked: None,
            guide: None,
            head_start,
            next_turn: head_start,
            nodes: 0,
            effort: 0,
        })
    }

    /// Finds a solution for each way to give values to the `tied` variables, or for each that is better than the last.
    pub fn search(&mut self, tied: &[IntVar]) -> Result<Ending, Halt> {
        if let Goal::Optimize(incumbent) = self.goal {
            incumbent.prove(incumbent.sense().cost(self.program.cost.span(&self.program.columns).0 as Value));
        }
        let mut next_poll = 0;
        loop {
            self.bounds.work += 1;
            if self.bounds.work >= next_poll || self.effort_left() == 0 {
                next_poll = self.bounds.work + POLL_INTERVAL;
                if self.control.stopped() || self.effort_left() == 0 {
                    return Ok(Ending::Stopped);
                }
            }
            self.follow_incumbent();
            let goes_deeper = if !self.bounds.propagate() {
                false
            } else if self.bounds.work >= self.next_turn {
                next_poll = 0;
                match self.consult()? {
                    Flow::Continue(()) => continue,
                    Flow::Break(()) => self.rewind(self.barren),
                }
                false
            } else if let Some(branch) = self.choose(tied) {
                self.take(branch);
                true
            } else {
                let point: Vec<_> = (0..self.bounds.columns()).map(|column| self.bounds.ends(column)[LOWER]).collect();
                if !self.cut_off(&point) {
                    if self.report(&point).is_break() {
                        return Ok(Ending::Enough);
                    }
                    self.rewind(self.path.partition_point(|branch| branch.splits_answers));
                }
                false
            };
            if !goes_deeper && !self.backtrack() {
                return Ok(Ending::Exhausted);
            }
        }
    }

    fn effort_left(&self) -> u64 {
        self.control.effort().map_or(u64::MAX, |most| most.saturating_sub(self.effort))
    }

    /// The tied variable with the fewest values left, and after those the first open column. The guide's side is first.
    fn choose(&mut self, tied: &[IntVar]) -> Option<Branch> {
        let (bounds, guide) = (&self.bounds, self.guide.as_deref());
        let (mut best, mut fewest, mut looked_at) = (None, u64::MAX, 0);
        for &var in tied {
            let columns = self.program.columns_of(var);
            looked_at += columns.len();
            let open = columns.clone().filter(|&column| bounds.is_open(column));
            let Some(first) = open.clone().next() else { continue };
            let [lower, upper] = bounds.ends(first);
            let values = if columns.len() == 1 { upper.abs_diff(lower) + 1 } else { open.clone().count() as u64 };
            if values < fewest {
                let guided = guide.and_then(|guide| open.clone().find(|&column| guide[column] == 1));
                (best, fewest) = (Some((guided.unwrap_or(first), columns.len() > 1)), values);
            }
            if fewest <= 2 {
                break;
            }
        }
        let splits_answers = best.is_some();
        let start = self.path.last().filter(|last| !last.splits_answers).map_or(0, |last| last.column);
        let (column, is_indicator) =
            best.or_else(|| Some(((start..bounds.columns()).find(|&column| bounds.is_open(column))?, false)))?;
        let [lower, upper] = bounds.ends(column);
        let at = lower + (upper.abs_diff(lower) / 2) as Value;
        let goes_up = is_indicator || guide.is_some_and(|guide| guide[column] > at);
        self.bounds.work += looked_at as u64;
        Some(Branch { column, at, goes_up, is_last: false, splits_answers, mark: self.bounds.mark() })
    }

    fn take(&mut self, branch @ Branch { column, at, goes_up, .. }: Branch) {
        let (end, to) = if goes_up { (LOWER, at + 1) } else { (UPPER, at) };
        self.bounds.narrow(column, end, to);
        self.path.push(branch);
        self.nodes += 1;
    }

    fn rewind(&mut self, depth: usize) {
        if let Some(branch) = self.path.get(depth) {
            self.bounds.undo(branch.mark);
            self.path.truncate(depth);
        }
    }

    /// Takes the deepest branch that is left, if there is one.
    fn backtrack(&mut self) -> bool {
        self.effort += 1;
        let Some(depth) = self.path.iter().rposition(|branch| !branch.is_last) else { return false };
        let branch = self.path[depth];
        self.rewind(depth);
        self.take(Branch { goes_up: !branch.goes_up, is_last: true, ..branch });
        if depth < self.barren {
            (self.barren, self.asked, self.next_turn) = (depth + 1, None, self.bounds.work + self.head_start);
        }
        true
    }

    /// Adds the cuts that a point of the rows breaks, and says whether there are any.
    fn cut_off(&mut self, point: &[Value]) -> bool {
        let cuts = self.program.cuts(point);
        if cuts.is_empty() {
            return false;
        }
        debug_assert!(cuts.iter().all(|cut| !cut.holds(point)));
        self.control.monitor().add(Stat::Clauses, cuts.len() as u64);
        cuts.iter().for_each(|cut| _ = self.bounds.add(cut));
        Arc::make_mut(&mut self.rows).extend(cuts);
        true
    }

    fn report(&mut self, point: &[Value]) -> Flow {
        debug_assert!(self.rows.iter().all(|row| row.holds(point)));
        let answer = self.model.answer_in(&self.program.values(point));
        match self.goal {
            Goal::List(sink) => {
                self.barren = usize::MAX;
                sink(&answer)
            }
            Goal::Optimize(incumbent) => {
                incumbent.offer(&answer, incumbent.sense().cost(self.program.cost.value(point) as Value))
            }
        }
    }

    /// The row that asks for a lower cost than this.
    fn cheaper_than(&self, cost: Value) -> Row {
        let sum = Affine { constant: self.program.cost.constant + 1 - Wide::from(cost), ..self.program.cost.clone() };
        Row { sum, is_equation: false }
    }

    fn follow_incumbent(&mut self) {
        let Goal::Optimize(incumbent) = self.goal else { return };
        let Some(best) = incumbent.best().map(|best| incumbent.sense().cost(best)) else { return };
        let (before, row) = match self.cutoff {
            Some(cutoff) => cutoff,
            None => (best, self.bounds.add(&self.cheaper_than(best))),
        };
        self.bounds.tighten(row, Wide::from(before) - Wide::from(best));
        self.cutoff = Some((best, row));
    }

    /// Gives the solver a turn, and breaks if it shows that its subtree has no solution that is wanted.
    ///
    /// Its "optimal" is never taken on its word: only a bound or "infeasible" closes the gap.
    fn consult(&mut self) -> Result<Flow, Halt> {
        let is_new = self.asked.is_none();
        let (question, to_beat) = self.asked.take().unwrap_or_else(|| {
            let columns = self.bounds.at(self.path.get(self.barren).map_or(self.bounds.mark(), |branch| branch.mark));
            let cost =
                if matches!(self.goal, Goal::Optimize(_)) { self.program.cost.clone() } else { Affine::default() };
            let to_beat = self.cutoff.map(|(cost, _)| cost);
            let cutoff = to_beat.map(|cost| self.cheaper_than(cost));
            (Arc::new(Question { columns, rows: self.rows.clone(), cost, cutoff }), to_beat)
        });
        let progress =
            self.solver.take_turn(&question, is_new, self.effort_left().min(NODES_PER_TURN), self.control)?;
        self.nodes += progress.nodes;
        self.effort += progress.nodes.max(1);
        let size = (self.rows.len() + self.bounds.columns()) as u64;
        self.next_turn =
            self.bounds.work + WORK_PER_PIVOT * size * (progress.pivots + PIVOTS_PER_NODE * progress.nodes);
        self.asked = (!progress.is_final).then_some((question, to_beat));
        if progress.is_final && progress.point.is_none() {
            return Ok(Flow::Break(()));
        }
        if let Some(point) = progress.point
            && !self.cut_off(&point)
        {
            match self.goal {
                // The dive now meets no dead end before it reaches the point.
                Goal::List(_) => {
                    self.rewind(self.barren);
                    self.next_turn = u64::MAX;
                }
                // If the incumbent wants no more, it stops the control.
                Goal::Optimize(_) => _ = self.report(&point),
            }
            self.guide = Some(point);
        }
        if let (Goal::Optimize(incumbent), Some(bound)) = (self.goal, progress.bound) {
            // The margin is far above microlp's tolerances. Where it costs a unit, the next question makes that up.
            let proved = ((bound - 1e-3 - 1e-6 * bound.abs()).ceil() as Wide + self.program.cost.constant) as Value;
            incumbent.prove(incumbent.sense().cost(to_beat.map_or(proved, |cost| proved.min(cost))));
        }
        Ok(Flow::Continue(()))
    }
}
