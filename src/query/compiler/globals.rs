//! The global constraints, from the items that they are given.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::algebra::Algebra;
use super::symbol::{Item, Scalar, Sort, Symbol};
use crate::model::{
    Automaton, Circuit, Connected, Cumulative, Disjunctive, Expr, Graph, IntVar, Interval, Lit, Loop, NoOverlap,
    Regions, Role, Value,
};
use crate::query::Output;
use crate::query::builtin::Global;
use crate::query::datum::{Datum, Keys, List, Tried, fail};
use crate::query::lists::Grid;

/// The ends of edges, which count from 0.
type Ends = Vec<(usize, usize)>;

impl Algebra {
    /// Whether a global constraint holds. It does not if a number that it is given is undefined.
    pub fn global(&mut self, global: Global, arguments: &[Item]) -> Tried<Lit> {
        match (global, arguments) {
            (Global::Connected, [edges]) if lists_edges(edges) => {
                let (count, ends, lits) = self.edges(edges, None)?;
                Ok(self
                    .circuit
                    .global([], lits, move |_, lits| Connected(Graph::of_edges(count, guarded(&ends, lits)))))
            }
            (Global::Connected, [cells]) => {
                let grid = Grid::new(cells, &mut self.meter)?;
                let (lits, ends) = (self.conditions(&grid)?, sides(&grid));
                Ok(self
                    .circuit
                    .global([], lits, move |_, lits| Connected(Graph::of_vertices(lits.to_vec(), ends.clone()))))
            }
            (Global::Connected, [vertices, edges]) => {
                let vertices = vertices.members(&mut self.meter)?;
                let (count, ends, open) = self.edges(edges, Some(&vertices))?;
                let lits =
                    vertices.data().map(|vertex| self.holds(vertex)).chain(open.into_iter().map(Ok)).try_collect()?;
                let graph = move |lits: &[Lit]| Graph::new(lits[..count].to_vec(), guarded(&ends, &lits[count..]));
                Ok(self.circuit.global([], lits, move |_, lits| Connected(graph(lits))))
            }
            (Global::Loop, _) => {
                let (count, ends, lits) = if let [across, down] = arguments {
                    self.lattice(across, down)?
                } else {
                    self.edges(&arguments[0], None)?
                };
                if ends.iter().any(|(a, b)| a == b) {
                    return fail("an edge of a loop must join two different points");
                }
                Ok(self.circuit.global([], lits, move |_, lits| Loop::new(count, guarded(&ends, lits))))
            }
            (Global::Runs, [line, lengths]) => {
                let (cells, lengths) = (line.leaves(&mut self.meter)?, lengths.leaves(&mut self.meter)?);
                let flags: Vec<_> =
                    cells.iter().map(|cell| self.holds(&cell.datum).map(|lit| self.circuit.flag(lit))).try_collect()?;
                let length = |length: Value| usize::try_from(length).or_else(|_| fail("a length cannot be negative"));
                let lengths: Vec<_> =
                    lengths.iter().map(|member| length(member.datum.integer("a length")?)).try_collect()?;
                Ok(self
                    .circuit
                    .global(flags, Vec::new(), move |vars, _| Automaton::runs(vars.to_vec(), lengths.clone())))
            }
            (Global::Automaton, [line, start, transitions, accepting]) => {
                self.automaton(line, start, transitions, accepting)
            }
            (Global::Islands, [cells, sizes]) => self.islands(cells, sizes),
            _ => self.on_numbers(global, arguments),
        }
    }

    fn on_numbers(&mut self, global: Global, arguments: &[Item]) -> Tried<Lit> {
        let (lists, capacity) = arguments.split_at(if global == Global::Cumulative { 3 } else { arguments.len() });
        let lists: Vec<_> = lists.iter().map(|list| list.members(&mut self.meter)).try_collect()?;
        let length = lists[0].members.len();
        if lists.iter().any(|list| list.members.len() != length) {
            return fail("these lists must be equally long");
        }
        let (mut sums, mut conditions) = (Vec::new(), Vec::new());
        for item in lists.iter().flat_map(|list| list.data()).chain(capacity) {
            let number = match (&lists[0].keys, global) {
                (Keys::Named(named), Global::Circuit) => {
                    self.place(&Datum::list(named.0.iter().map(Datum::of)), item)?
                }
                _ => item.expect(Sort::Number).map(|()| item.clone())?,
            };
            let Scalar { sum, defined, .. } = self.scalar(&number, Sort::Number)?;
            sums.push(sum);
            conditions.push(defined);
        }
        let first = if let Keys::From(first) = lists[0].keys { first } else { 1 };
        let interval = move |vars: &[IntVar], at: usize| Interval { start: vars[at], length: vars[at + length] };
        let (circuit, tasks) = (&mut self.circuit, move || 0..length);
        conditions.push(match (global, lists.len()) {
            (Global::Circuit, _) => circuit
                .global(sums, Vec::new(), move |vars, _| Circuit(vars.iter().map(|var| var.shifted(-first)).collect())),
            (Global::Cumulative, _) => circuit.global(sums, Vec::new(), move |vars, _| Cumulative {
                tasks: tasks().map(|at| (interval(vars, at), vars[at + 2 * length])).collect(),
                capacity: vars[3 * length],
            }),
            (_, 2) => circuit
                .global(sums, Vec::new(), move |vars, _| Disjunctive(tasks().map(|at| interval(vars, at)).collect())),
            _ => circuit.global(sums, Vec::new(), move |vars, _| {
                NoOverlap(tasks().map(|at| [interval(vars, at), interval(vars, at + 2 * length)]).collect())
            }),
        });
        Ok(self.circuit.all(conditions))
    }

    fn conditions(&mut self, grid: &Grid<Symbol>) -> Tried<Vec<Lit>> {
        grid.members().map(|cell| self.holds(&cell.datum)).collect()
    }

    /// The number of points, and the edges between them with when each is there.
    fn lattice(&mut self, across: &Item, down: &Item) -> Tried<(usize, Ends, Vec<Lit>)> {
        let (across, down) = (Grid::new(across, &mut self.meter)?, Grid::new(down, &mut self.meter)?);
        let (height, width) = (across.rows.len(), across.width + 1);
        if down.rows.len() + 1 != height || (height > 1 && down.width != width) {
            let shapes =
                format!("{height} by {}, and the second is {} by {}", across.width, down.rows.len(), down.width);
            return fail(format!(
                "on h by w points the tables are h by w - 1 and h - 1 by w, but the first is {shapes}"
            ));
        }
        let rightward = (0..height * width).filter(|point| point % width + 1 < width).map(|point| (point, point + 1));
        let ends = rightward.chain((width..height * width).map(|point| (point - width, point))).collect();
        Ok((height * width, ends, [self.conditions(&across)?, self.conditions(&down)?].concat()))
    }

    /// The same for a list of `(u, v)` or `(u, v, condition)`, whose ends are the indices of `vertices` or else any constants.
    fn edges(&mut self, edges: &Item, vertices: Option<&List<Symbol>>) -> Tried<(usize, Ends, Vec<Lit>)> {
        let (mut numbers, mut ends, mut lits) = (FxHashMap::default(), Vec::new(), Vec::new());
        for edge in edges.members(&mut self.meter)?.data() {
            let edge = edge.members(&mut self.meter)?;
            let (u, v, condition) = match edge.data().collect_vec()[..] {
                [u, v] => (u, v, self.always()),
                [u, v, condition] => (u, v, self.holds(condition)?),
                _ => return fail("an edge is written `(u, v)` or `(u, v, condition)`"),
            };
            let mut number = |end: &Item| -> Tried<usize> {
                let name = end.constant("the end of an edge", &mut self.meter)?;
                match vertices {
                    Some(list) => {
                        list.place(end).map_or_else(|| fail(format!("there is no vertex {}", name.quoted())), Ok)
                    }
                    None => Ok(numbered(&mut numbers, name)),
                }
            };
            ends.push((number(u)?, number(v)?));
            lits.push(condition);
        }
        Ok((vertices.map_or(numbers.len(), |list| list.members.len()), ends, lits))
    }

    fn automaton(&mut self, line: &Item, start: &Item, transitions: &Item, accepting: &Item) -> Tried<Lit> {
        let (mut states, line) = (FxHashMap::default(), line.members(&mut self.meter)?);
        let start = numbered(&mut states, start.constant("a state", &mut self.meter)?);
        let (mut ends, mut letters) = (Vec::new(), Vec::new());
        for transition in transitions.constant("the transitions", &mut self.meter)?.members() {
            let [from, letter, to] = transition.members()[..] else {
                return fail("a transition is written `(from, value, to)`");
            };
            ends.push([from, to].map(|state| numbered(&mut states, state.clone())));
            letters.push(Datum::of(letter));
        }
        let accepting = accepting.members(&mut self.meter)?;
        let accepting =
            accepting.data().map(|state| Ok(numbered(&mut states, state.constant("a state", &mut self.meter)?)));
        let accepting: Vec<_> = accepting.collect::<Tried<_>>()?;
        let (sort, mut word) = self.alike(line.data().chain(&letters))?;
        if sort == Sort::Prose {
            return fail("the values of the line and of the transitions must be of one sort");
        }
        let letters = word.split_off(line.members.len());
        let transitions =
            ends.into_iter().zip(letters).map(|([from, to], letter)| (from, letter.sum.constant(), to)).collect_vec();
        let (sums, mut conditions): (Vec<_>, Vec<_>) =
            word.into_iter().map(|letter| (letter.sum, letter.defined)).unzip();
        let make = move |vars: &[IntVar], _: &[Lit]| {
            Automaton::new(vars.to_vec(), start, transitions.clone(), accepting.clone())
        };
        conditions.push(self.circuit.global(sums, Vec::new(), make));
        Ok(self.circuit.all(conditions))
    }

    fn islands(&mut self, cells: &Item, sizes: &Item) -> Tried<Lit> {
        let (grid, sizes) = (Grid::new(cells, &mut self.meter)?, Grid::new(sizes, &mut self.meter)?);
        if (grid.rows.len(), grid.width) != (sizes.rows.len(), sizes.width) {
            return fail("the cells and the sizes must be tables of one shape");
        }
        let (lits, ends) = (self.conditions(&grid)?, sides(&grid));
        let (mut clues, mut sums, mut free) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, size) in sizes.members().enumerate() {
            match size.datum.constant("a size", &mut self.meter)? {
                Output::Number(size @ 1..) => {
                    clues.push(cell);
                    sums.push(Expr::from(size));
                }
                Output::Number(..=-1) => free.push(cell),
                Output::Text(text) if &*text == "?" => free.push(cell),
                _ => {}
            }
        }
        sums.extend(self.sizes(lits.clone(), ends.clone(), free.clone()).into_iter().map(Expr::from));
        clues.extend(free);
        let mut conditions = clues.iter().map(|&cell| lits[cell]).collect_vec();
        conditions.push(self.circuit.global(sums, lits, move |vars, lits| {
            let graph = Graph::of_vertices(lits.to_vec(), ends.clone());
            Regions::new(graph, clues.iter().copied().zip(vars.to_vec())).one_each()
        }));
        Ok(self.circuit.all(conditions))
    }

    /// For each cell, the size of its piece: of true cells if they are conditions, and otherwise of equal ones.
    pub fn areas(&mut self, cells: &Item) -> Tried<Item> {
        let grid = Grid::new(cells, &mut self.meter)?;
        let (items, ends) = (grid.members().map(|cell| &cell.datum).collect_vec(), sides(&grid));
        let lits = match items.iter().map(|item| Sort::of(item)).all_equal_value() {
            Ok(Some(Sort::Truth)) => self.conditions(&grid)?,
            _ if items.iter().any(|item| matches!(Sort::of(item), None | Some(Sort::Truth | Sort::Mixed))) => {
                return fail("the cells must all be conditions, or else numbers or text");
            }
            _ => {
                let mut lits: Vec<_> = items.iter().map(|item| self.defined(item)).try_collect()?;
                for &(a, b) in &ends {
                    lits.push(self.equal(items[a], items[b])?);
                }
                lits
            }
        };
        let sizes = self
            .sizes(lits, ends, (0..items.len()).collect())
            .into_iter()
            .map(|size| self.number(size).into())
            .collect_vec();
        Grid::refilled(cells, &mut sizes.into_iter(), &mut self.meter)
    }

    /// New wires for the sizes of the pieces of some vertices. The literals are those of the vertices, and then
    /// perhaps those of the edges, in which case every vertex is sized.
    fn sizes(&mut self, lits: Vec<Lit>, ends: Ends, sized: Vec<usize>) -> Vec<IntVar> {
        if sized.is_empty() {
            return Vec::new();
        }
        let count = ends.iter().map(|&(_, later)| later + 1).max().unwrap_or(1);
        let is_hidden = lits.iter().any(|lit| self.circuit.wires().role(lit.var) == Role::Hidden);
        let role = if is_hidden { Role::Hidden } else { Role::Derived };
        let wires = sized.iter().map(|_| self.circuit.var(role, 0..=count as Value)).collect_vec();
        let is_there = lits[..count].iter().all(|&lit| lit == self.always());
        let definition = self.circuit.global(wires.iter().map(|&wire| wire.into()), lits, move |vars, lits| {
            let graph = match lits.split_at(count) {
                (vertices, []) => Graph::of_vertices(vertices.to_vec(), ends.clone()),
                (_, edges) if is_there => Graph::of_edges(count, guarded(&ends, edges)),
                (vertices, edges) => Graph::new(vertices.to_vec(), guarded(&ends, edges)),
            };
            Regions::new(graph, sized.iter().copied().zip(vars.to_vec()))
        });
        self.definitions.push(definition);
        wires
    }
}

/// An edge starts with a constant that names a vertex, and a row of cells with a condition.
fn lists_edges(item: &Item) -> bool {
    let first = |item: &Item| if let Datum::List(list) = item { list.data().next().cloned() } else { None };
    matches!(first(item).as_ref().and_then(first), Some(Datum::Number(_) | Datum::Text(_) | Datum::List(_)))
}

/// The pairs of cells that share a side, numbered row by row.
fn sides(grid: &Grid<Symbol>) -> Ends {
    let (width, cells) = (grid.width, grid.rows.len() * grid.width);
    let across = (1..cells).filter(|cell| cell % width > 0).map(|cell| (cell - 1, cell));
    across.chain((width..cells).map(|cell| (cell - width, cell))).collect()
}

fn guarded(ends: &Ends, lits: &[Lit]) -> Vec<(usize, usize, Lit)> {
    ends.iter().zip(lits).map(|(&(a, b), &lit)| (a, b, lit)).collect()
}

/// Numbers names from 0, as they first come.
fn numbered(numbers: &mut FxHashMap<Output, usize>, name: Output) -> usize {
    let next = numbers.len();
    *numbers.entry(name).or_insert(next)
}
