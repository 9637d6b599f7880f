//! The symmetries that a query declares. None is used until it is proved to turn every solution into a solution.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use super::compiler::{Algebra, Compiled, Item};
use super::datum::Datum;
use super::syntax::{Argument, Call, Kind};
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{Domain, Expr, Pair, Symmetries, ne};
use crate::puzzle::{Detail, InputError, Puzzle};
use crate::search::{Control, Ending, Failure, Flow, Sink, Value, first_answer};

const KINDS: [&str; 7] = ["turns", "reflections", "mirror", "transpose", "rows", "columns", "values"];

/// The conflicts, and the solutions, that a proof may take before anything needs it.
const FIRST_EFFORT: u64 = 3000;
/// The most values that can be declared interchangeable.
const MOST_VALUES: u64 = 4096;

/// One item of a `symmetry` clause.
pub struct Declared {
    generators: Vec<Arc<Map>>,
    /// As few maps as generate the same group.
    basis: Vec<Map>,
    proof: OnceLock<()>,
}

/// What becomes of each position that does not stay as it is.
type Map = FxHashMap<usize, Move>;

#[derive(Clone)]
enum Move {
    To(usize),
    /// The value is taken from this total.
    Flip(Value),
    Rename(Arc<FxHashMap<Value, Value>>),
    /// The value, plus this offset, is the new position, at which the new value is as given.
    Cross(Value, Value),
}

/// Where the cells of an array lie in an answer. A cell spans several positions if there are more than two indices.
struct Array {
    start: usize,
    height: usize,
    width: usize,
    span: usize,
    is_line: bool,
    /// That of the first cell.
    domain: Domain,
}

impl Array {
    /// Moves the cell in each row and column, which count from 0.
    fn moved(&self, to: impl Fn(usize, usize) -> (usize, usize)) -> Vec<(usize, Move)> {
        let position = |(row, column): (usize, usize)| self.start + (row * self.width + column) * self.span;
        let cells =
            (0..self.height).cartesian_product(0..self.width).filter(|&(row, column)| to(row, column) != (row, column));
        let parts = cells.cartesian_product(0..self.span);
        parts.map(|(cell, part)| (position(cell) + part, Move::To(position(to(cell.0, cell.1)) + part))).collect()
    }

    fn each(&self, change: impl Fn(usize) -> Move) -> Vec<(usize, Move)> {
        (0..self.height * self.width * self.span).map(|place| (self.start + place, change(place))).collect()
    }

    /// The moves of a turn or a reflection. A list stands for a board, on which it gives each row's column.
    fn geometry(&self, kind: &str) -> Result<Vec<Vec<(usize, Move)>>, &'static str> {
        let (low, high, last_row) = (self.domain.min(), self.domain.max(), self.height - 1);
        let is_square = if self.is_line {
            self.domain.is_range() && self.domain.size() == self.height as u64
        } else {
            self.height == self.width
        };
        let cross = |is_turn: bool| {
            self.each(|row| {
                Move::Cross(self.start as Value - low, if is_turn { high - row as Value } else { low + row as Value })
            })
        };
        let upside_down = self.moved(|row, column| (last_row - row, column));
        let mirrored = || self.moved(|row, column| (row, self.width - 1 - column));
        Ok(match (kind, self.is_line, is_square) {
            ("mirror", true, _) => vec![upside_down],
            ("mirror", false, _) => vec![mirrored()],
            ("reflections", true, _) => vec![upside_down, self.each(|_| Move::Flip(low + high))],
            ("reflections", false, _) => vec![upside_down, mirrored()],
            ("turns", false, false) => vec![self.moved(|row, column| (last_row - row, self.width - 1 - column))],
            (_, _, false) => return Err("this needs a square grid, or a list that has as many values as members"),
            ("turns", false, true) => vec![self.moved(|row, column| (column, last_row - row))],
            (_, false, true) => vec![self.moved(|row, column| (column, row))],
            (_, true, true) => vec![cross(kind == "turns")],
        })
    }

    /// How many things `rows`, `columns` or `values` makes interchangeable.
    fn count(&self, kind: &str) -> usize {
        match kind {
            "rows" => self.height,
            "columns" => self.width,
            _ => self.domain.size().min(MOST_VALUES + 1) as usize,
        }
    }

    /// The moves that put each of those things in the place that `to` gives.
    fn permuted(&self, kind: &str, to: &dyn Fn(usize) -> usize) -> Vec<(usize, Move)> {
        match kind {
            "rows" => self.moved(|row, column| (to(row), column)),
            "columns" => self.moved(|row, column| (row, to(column))),
            _ => {
                let names =
                    self.domain.values().enumerate().map(|(rank, value)| (value, self.domain.nth(to(rank) as u64)));
                let names = Arc::new(names.filter(|(old, new)| old != new).collect());
                self.each(|_| Move::Rename(Arc::clone(&names)))
            }
        }
    }
}

fn apply(map: &Map, (position, value): Pair) -> Pair {
    match map.get(&position) {
        None => (position, value),
        Some(Move::To(target)) => (*target, value),
        Some(Move::Flip(total)) => (position, total - value),
        Some(Move::Rename(names)) => (position, *names.get(&value).unwrap_or(&value)),
        Some(Move::Cross(offset, new)) => ((value + offset) as usize, *new),
    }
}

impl Program {
    /// Reads the `symmetry` clauses, and refuses one that a short search shows to be false.
    pub(super) fn declare_symmetries(&mut self) -> Result<(), InputError> {
        self.declared = self.tree().symmetries.iter().map(|call| self.read_symmetry(call)).try_collect()?;
        if self.declared.is_empty() {
            return Ok(());
        }
        self.prove(&Control::default().with_threads(1).with_effort(FIRST_EFFORT)).map(drop)
    }

    pub(super) fn proved_symmetries(&self) -> Symmetries {
        let mut symmetries = Symmetries::default();
        for map in self
            .declared
            .iter()
            .filter(|declared| declared.proof.get().is_some())
            .flat_map(|declared| &declared.generators)
        {
            let map = map.clone();
            symmetries.add(move |pair| apply(&map, pair));
        }
        symmetries
    }

    /// Whether all the symmetries are proved before the control stops.
    pub(super) fn prove(&self, control: &Control) -> Result<bool, InputError> {
        for (declared, call) in
            self.declared.iter().zip(&self.tree().symmetries).filter(|(declared, _)| declared.proof.get().is_none())
        {
            let locate = |message: String| self.tree().source.error(call.span.clone(), message);
            let mut is_proved = true;
            for map in &declared.basis {
                match self.counterexample(map, control) {
                    Ok((Some(solution), _)) => {
                        let mut shown = String::new();
                        self.write_text(&solution, Detail::Brief, &mut shown);
                        let fault = self.image_fault(map, &solution).unwrap_or_default();
                        let help =
                            format!("it turns the solution `{:.200}` into one that fails: {fault}", shown.trim_end());
                        return Err(locate("this is no symmetry of the query".into()).help(help));
                    }
                    Ok((None, ending)) => is_proved &= ending == Ending::Exhausted,
                    Err(_) if control.effort().is_some() => is_proved = false,
                    Err(failure) => return Err(locate(format!("this cannot be proved: {failure}"))),
                }
            }
            _ = is_proved.then(|| declared.proof.set(()));
        }
        Ok(self.declared.iter().all(|declared| declared.proof.get().is_some()))
    }

    fn read_symmetry(&self, call: &Call) -> Result<Declared, InputError> {
        let (kind, error) = (call.name.as_str(), |message: &str| self.tree().source.error(call.span.clone(), message));
        if !KINDS.contains(&kind) || call.arguments.is_empty() {
            let error = error("this is no kind of symmetry")
                .help(format!("write one of {}, as in `turns(g)`", KINDS.join(", ")));
            return Err(if KINDS.contains(&kind) { error } else { error.suggest(kind, KINDS) });
        }
        let arrays: Vec<_> = call.arguments.iter().map(|argument| self.array(argument)).try_collect()?;
        if !arrays.iter().map(|array| array.start).all_unique() {
            return Err(error("an unknown is named twice here"));
        }
        let arrays = arrays.into_iter().filter(|array| array.height * array.width * array.span > 0).collect_vec();
        if !matches!(kind, "rows" | "columns" | "values") {
            let moves: Vec<_> = arrays.iter().map(|array| array.geometry(kind)).try_collect().map_err(error)?;
            let joined = |nth: usize| moves.iter().flat_map(|own| own[nth].clone()).collect();
            let basis: Vec<Map> = (0..moves.first().map_or(0, Vec::len)).map(joined).collect();
            return Ok(Declared {
                generators: basis.iter().cloned().map(Arc::new).collect(),
                basis,
                proof: OnceLock::new(),
            });
        }
        let count = arrays.first().map_or(0, |array| array.count(kind));
        if arrays.iter().any(|array| array.count(kind) != count) || count as u64 > MOST_VALUES {
            return Err(error(&format!("the unknowns must have equally many {kind}, and at most {MOST_VALUES}")));
        }
        let map =
            |to: &dyn Fn(usize) -> usize| arrays.iter().flat_map(|array| array.permuted(kind, to)).collect::<Map>();
        let swap = |at: usize| map(&|place| if place == at { at - 1 } else { place + usize::from(place + 1 == at) });
        let basis =
            (count > 1).then(|| swap(1)).into_iter().chain((count > 2).then(|| map(&|place| (place + 1) % count)));
        Ok(Declared {
            basis: basis.collect(),
            generators: (1..count).map(swap).map(Arc::new).collect(),
            proof: OnceLock::new(),
        })
    }

    fn array(&self, argument: &Argument) -> Result<Array, InputError> {
        let error = |message| self.tree().source.error(argument.node.span.clone(), message);
        let mut unknowns =
            self.tree().declarations().filter(|line| !line.is_existential).flat_map(|line| &line.unknowns).enumerate();
        let found =
            unknowns.find(|(_, unknown)| matches!(argument.node.kind, Kind::Name(slot) if slot == unknown.slot));
        let (nth, unknown) = found.ok_or_else(|| error("expected the name of an unknown of a `from` line"))?;
        let (positions, item) = &self.compiled.arrays[nth];
        let (mut level, mut lengths) = (vec![item], Vec::new());
        for _ in &unknown.indices {
            fn members(item: &Item) -> Vec<&Item> {
                if let Datum::List(list) = item { list.data().collect() } else { Vec::new() }
            }
            if !level.iter().map(|item| members(item).len()).all_equal() {
                return Err(error("the rows of this array differ in length"));
            }
            lengths.push(level.first().map_or(0, |item| members(item).len()));
            level = level.into_iter().flat_map(members).collect();
        }
        let wires = &self.compiled.answer()[positions.clone()];
        let domains = wires.iter().map(|&wire| self.compiled.algebra.circuit.wires().domain(wire));
        if !domains.clone().all_equal() {
            return Err(error("the cells of this array differ in their values"));
        }
        let [height, width] = [0, 1].map(|index| lengths.get(index).copied().unwrap_or(1));
        let (span, domain) =
            (lengths.iter().skip(2).product(), domains.clone().next().cloned().unwrap_or((0..=0).into()));
        Ok(Array { start: positions.start, height, width, span, is_line: lengths.len() < 2, domain })
    }

    /// Why the image of a solution is no solution of the same score, if it is none.
    fn image_fault(&self, map: &Map, solution: &[Value]) -> Option<String> {
        let pairs = solution.iter().copied().enumerate().map(|pair| apply(map, pair)).sorted().collect_vec();
        if !pairs.iter().map(|pair| pair.0).eq(0..solution.len()) {
            return Some("two marks share a column".into());
        }
        let image = pairs.into_iter().map(|pair| pair.1).collect_vec();
        let fault = self.check(&image).err().map(|fault| fault.0);
        fault.or_else(|| (self.score(&image) != self.score(solution)).then(|| "its objective differs".into()))
    }

    /// Searches for a solution whose image is none.
    ///
    /// The query is compiled twice into one circuit, the second time on the image of its unknowns. A condition that
    /// comes out as one of the first is settled on sight, so that the search is about the others alone.
    fn counterexample(&self, map: &Map, control: &Control) -> Result<(Option<Vec<Value>>, Ending), Failure> {
        let refused = |error: InputError| Failure::Refused(error.message().into());
        let mut algebra = Algebra::new(false);
        algebra.circuit.ignore_order();
        let mut first = Compiled::within(algebra, self.tree(), &self.interpreter.settings, None).map_err(refused)?;
        let (rule, wires) = (first.rule().collect_vec(), first.answer().to_vec());
        let (circuit, mut image) =
            (&mut first.algebra.circuit, wires.iter().map(|&wire| Expr::from(wire)).collect_vec());
        let crossed = map
            .iter()
            .filter(|(_, change)| matches!(change, Move::Cross(..)))
            .map(|(&position, _)| position)
            .sorted()
            .collect_vec();
        crossed.iter().for_each(|&position| image[position] = Expr::default());
        for (&position, change) in map.iter().sorted_by_key(|(position, _)| **position) {
            let (wire, domain) = (wires[position], circuit.wires().domain(wires[position]).clone());
            match change {
                Move::To(target) => image[*target] = wire.into(),
                Move::Flip(total) => image[position] = Expr::from(*total) - wire,
                Move::Rename(names) => {
                    let shifts = names.iter().sorted().map(|(&old, &new)| circuit.flag(wire.is(old)) * (new - old));
                    image[position] = shifts.sum::<Expr>() + wire;
                }
                Move::Cross(offset, new) => {
                    for value in domain.values() {
                        let target = &mut image[(value + offset) as usize];
                        *target = std::mem::take(target) + circuit.flag(wire.is(value)) * *new;
                    }
                }
            }
        }
        let offset = |position: &usize| if let Move::Cross(offset, _) = map[position] { offset } else { 0 };
        let is_board = circuit.distinct(crossed.iter().map(|position| wires[*position] + offset(position)));
        let mut doubts = vec![!is_board];
        if first.needs_witness || first.algebra.circuit.has_globals() {
            // The opposite of these is far slower to state than their images are to check.
            doubts.push(first.algebra.always());
        } else {
            let second = Compiled::within(first.algebra, self.tree(), &self.interpreter.settings, Some(image))
                .map_err(refused)?;
            let parts = second.algebra.circuit.conjuncts(second.rule().collect());
            let known = FxHashSet::from_iter(second.algebra.circuit.conjuncts(rule.clone()));
            doubts.extend(parts.into_iter().filter(|part| !known.contains(part)).map(|part| !part));
            first.algebra = second.algebra;
            let scores = first.objective.zip(second.objective);
            doubts.extend(scores.map(|(own, other)| first.algebra.circuit.compare(&ne(own.1, other.1))));
        }
        let is_doubtful = first.algebra.circuit.any(doubts);
        if is_doubtful == !first.algebra.always() {
            return Ok((None, Ending::Exhausted));
        }
        let (model, tried) = (first.algebra.model(rule.into_iter().chain([is_doubtful]), None)?, AtomicU64::new(0));
        let control = control.child().with_own_monitor();
        first_answer(|sink: Sink| {
            Auto::new(Symmetries::default()).enumerate(&model, &control, &|solution| {
                if control.effort().is_some_and(|effort| tried.fetch_add(1, Relaxed) >= effort) {
                    return Flow::Break(());
                }
                if self.image_fault(map, solution).is_some() { sink(solution) } else { Flow::Continue(()) }
            })
        })
    }
}
