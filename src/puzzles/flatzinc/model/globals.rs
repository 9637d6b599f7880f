//! The globals of our MiniZinc library, as the model's own constraints.

use itertools::{Itertools, izip};

use super::Builder;
use crate::lower::Lowering;
use crate::model::{Automaton, Circuit, Connected, Cumulative, Disjunctive, Expr, Graph, IntVar, Interval, Lit};
use crate::model::{Constraint, NoOverlap, Table, Value, ge, lt};
use crate::puzzles::flatzinc::predicate::Global;
use crate::puzzles::flatzinc::program::Term;

/// A global that waits for the circuit to be lowered, since it is stated on the model's variables.
pub struct Call {
    global: Global,
    arguments: Vec<Vec<Expr>>,
}

impl Builder<'_> {
    /// States what the circuit can say of a global, and returns what is left.
    pub fn global(&mut self, global: Global, arguments: &[&[Term]]) -> Option<Call> {
        let arguments = arguments.iter().map(|terms| self.numbers(terms)).collect_vec();
        // The channel of an inverse implies this, but cannot see that values are running out.
        if matches!(global, Global::AllDifferent | Global::Inverse) {
            let are_distinct = self.circuit.distinct(arguments[0].clone());
            self.conditions.push(are_distinct);
        }
        if global == Global::Inverse {
            for (items, first, length) in [(0, 3, 2), (2, 1, 0)] {
                let (first, length) = (arguments[first][0].constant(), arguments[length].len() as Value);
                for item in &arguments[items] {
                    let bounds = [ge(item.clone(), first), lt(item.clone(), first + length)];
                    self.conditions.extend(bounds.map(|bound| self.circuit.compare(&bound)));
                }
            }
        }
        (global != Global::AllDifferent).then_some(Call { global, arguments })
    }
}

impl Call {
    pub fn sums(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().flatten()
    }

    fn constants(&self, at: usize) -> impl Iterator<Item = Value> {
        self.arguments[at].iter().map(Expr::constant)
    }

    fn vars(&self, at: usize, lowering: &mut Lowering) -> Vec<IntVar> {
        self.arguments[at].iter().map(|sum| lowering.variable(sum)).collect()
    }

    fn intervals(&self, starts: usize, lengths: usize, lowering: &mut Lowering) -> Vec<Interval> {
        let pairs = self.vars(starts, lowering).into_iter().zip(self.vars(lengths, lowering));
        pairs.map(|(start, length)| Interval { start, length }).collect()
    }

    pub fn post(&self, lowering: &mut Lowering, clauses: &mut Vec<[Lit; 2]>) {
        let constant = |at: usize| self.arguments[at][0].constant();
        let constraint: Constraint = match self.global {
            Global::AllDifferent => unreachable!("the circuit has stated it"),
            Global::Table => Table { vars: self.vars(0, lowering), rows: self.constants(1).collect() }.into(),
            Global::Automaton => {
                // A state is only a name, so a negative one may wrap.
                let arcs = self.constants(2).tuples().map(|(from, symbol, to)| (from as usize, symbol, to as usize));
                let accepting = self.constants(3).map(|state| state as usize);
                Automaton::new(self.vars(0, lowering), constant(1) as usize, arcs, accepting).into()
            }
            Global::Circuit => {
                Circuit(self.vars(0, lowering).iter().map(|var| var.shifted(-constant(1))).collect()).into()
            }
            Global::Inverse => {
                let (forth, back) = (self.vars(0, lowering), self.vars(2, lowering));
                for (forth, from) in forth.iter().zip(constant(1)..) {
                    for (back, to) in back.iter().zip(constant(3)..) {
                        clauses.extend([[forth.is_not(to), back.is(from)], [forth.is(to), back.is_not(from)]]);
                    }
                }
                return;
            }
            Global::Disjunctive => Disjunctive(self.intervals(0, 1, lowering)).into(),
            Global::Cumulative => {
                let tasks = self.intervals(0, 1, lowering).into_iter().zip(self.vars(2, lowering)).collect();
                Cumulative { tasks, capacity: self.vars(3, lowering)[0] }.into()
            }
            Global::NoOverlap => {
                let sides = self.intervals(0, 2, lowering).into_iter().zip(self.intervals(1, 3, lowering));
                NoOverlap(sides.map(Into::into).collect()).into()
            }
            Global::Connected => {
                let [vertices, edges] = [2, 3].map(|at| self.vars(at, lowering).into_iter().map(|var| var.is(1)));
                let edges = izip!(self.constants(0), self.constants(1), edges);
                Connected(Graph::new(vertices, edges.map(|(from, to, lit)| (from as usize - 1, to as usize - 1, lit))))
                    .into()
            }
        };
        lowering.require(constraint);
    }
}
