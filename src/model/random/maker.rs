//! The parts of a random model, each read from a tape of choices.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::model::*;

/// The most assignments that brute force tries.
const MOST_ASSIGNMENTS: u64 = 2000;
/// How often a constraint is drawn again to make it allow the planted assignment.
const ATTEMPTS: usize = 6;

#[derive(Default)]
pub struct Maker {
    pub model: Model,
    /// An assignment of the first variables that most conditions allow, or few models would have a solution.
    planted: Vec<Value>,
    scale: Value,
    spread: Value,
    tape: Vec<u8>,
}

impl Maker {
    pub fn new(scale: Value, spread: Value) -> Self {
        Self { scale, spread, ..Self::default() }
    }

    pub fn reading(&mut self, tape: Vec<u8>) -> &mut Self {
        self.tape = tape;
        self
    }

    fn below(&mut self, count: usize) -> usize {
        self.tape.rotate_left(1);
        usize::from(self.tape[0]) * count / 256
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// The end or the value that is nearest to 0 is the simplest.
    fn number(&mut self, range: RangeInclusive<Value>) -> Value {
        let (low, count) = (*range.start(), (range.end() - range.start() + 1).max(1));
        low + ((-low).clamp(0, count - 1) + self.below(count as usize) as Value) % count
    }

    fn rarely(&mut self, one_in: usize) -> bool {
        self.below(one_in) == one_in - 1
    }

    fn several<T>(&mut self, most: usize, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    pub fn variable(&mut self, mostly_boolean: bool) {
        let low = self.number(-4..=2);
        let domain: Domain = match self.below(100) {
            _ if mostly_boolean && !self.rarely(6) => (0..=1).into(),
            ..16 => (0..=1).into(),
            16..66 => (low..=low + self.number(0..=6)).into(),
            66..96 => (0..self.number(2..=6)).map(|_| self.number(-self.spread..=self.spread)).collect(),
            96..99 => (low..=low + self.number(8..=80)).into(),
            _ => (low..low).into(),
        };
        let sizes = self.model.vars().map(|var| self.model.domain(var).size()).chain([domain.size()]);
        if sizes.map(|size| size.max(1)).product::<u64>() <= MOST_ASSIGNMENTS {
            let planted = domain.nth(self.below(domain.size() as usize) as u64);
            let role = if self.rarely(4) { Role::Hidden } else { Role::Answer };
            self.planted.push(planted);
            self.model.var(role, domain);
        }
    }

    pub fn objective(&mut self) {
        let (sense, scored) = (self.pick(&[Sense::Minimize, Sense::Maximize]), self.model.answer_vars().to_vec());
        let sum = self.sum(&scored) + self.number(-5..=5);
        self.model.optimize(sense, sum);
    }

    pub fn condition(&mut self) {
        let is_free = self.rarely(12);
        match self.below(16) {
            ..3 => {
                let clause = self.several(3, Self::lit);
                if is_free || clause.iter().any(|lit| lit.holds(&self.planted)) {
                    self.model.clause(clause);
                }
            }
            3..14 => {
                let kind = self.below(Constraint::KINDS + 4);
                for _ in 0..ATTEMPTS {
                    let constraint = self.constraint(kind);
                    if is_free || constraint.holds(&self.whole_planted()) {
                        return self.model.require(constraint);
                    }
                }
            }
            14 => {
                let (var, other) = (self.var(), self.var());
                for level in -4..4 {
                    let lower = level - self.number(0..=2);
                    self.model.clause([var.at_most(level), other.at_least(lower)]);
                }
            }
            _ => self.distinct_sums(),
        }
    }

    /// Sums that only an all-different constraint reads, which the backtracker folds into it.
    fn distinct_sums(&mut self) {
        let signed = |maker: &mut Self| maker.pick(&[1, -1]) * maker.var();
        let sums = self.several(4, |maker| signed(maker) + signed(maker) + 1);
        let mut items = sums.into_iter().map(|sum| self.model.define(sum)).collect_vec();
        items.push(self.var());
        self.model.restrict(items[0], -self.spread..=self.spread / 2);
        self.model.all_different(items);
    }

    /// The planted values, and then the constants.
    fn whole_planted(&self) -> Vec<Value> {
        let later = self.model.vars().skip(self.planted.len()).map(|var| self.model.domain(var).min());
        self.planted.iter().copied().chain(later).collect()
    }

    fn var(&mut self) -> IntVar {
        IntVar::from_index(self.below(self.planted.len()))
    }

    fn shifted(&mut self) -> Shifted {
        self.var().shifted(self.pick(&[0, 0, 0, 1, -1, 2]))
    }

    /// One of a variable's values, or a number beside one.
    fn value_of(&mut self, var: IntVar) -> Value {
        let rank = self.below(self.model.domain(var).size() as usize);
        self.model.domain(var).nth(rank as u64) + self.pick(&[0, 0, 0, 0, 1, -1])
    }

    fn lit(&mut self) -> Lit {
        let var = self.var();
        self.pick(&[IntVar::is, IntVar::is, IntVar::is_not, IntVar::at_most, IntVar::at_least])(var, self.value_of(var))
    }

    fn sum(&mut self, vars: &[IntVar]) -> Expr {
        let is_weighted = self.pick(&[false, true]);
        let mut factor = || match is_weighted {
            false => self.pick(&[1, 1, -1]),
            true => self.number(-4..=4) * self.scale + self.number(-1..=1),
        };
        vars.iter().map(|&var| factor() * var).sum()
    }

    fn linear(&mut self) -> Constraint {
        let vars = self.several(self.planted.len() + 1, Self::var);
        let sum = self.sum(&vars);
        let bound = sum.value(&self.planted) + self.pick(&[0, 0, 1, -1]);
        let linear = self.pick(&[eq, ne, le, le])(sum, bound);
        if self.rarely(3) { linear.when(self.lit()).into() } else { linear.into() }
    }

    fn graph(&mut self) -> Graph {
        let (size, style) = (1 + self.below(6), self.below(3));
        let vertices = (0..size).map(|_| self.lit()).collect_vec();
        let edges = self.several(9, |maker| (maker.below(size), maker.below(size), maker.lit()));
        match style {
            0 => Graph::of_vertices(vertices, edges.into_iter().map(|(a, b, _)| (a, b))),
            1 => Graph::of_edges(size, edges),
            _ => Graph::new(vertices, edges),
        }
    }

    /// A length or a demand, which is mostly a constant.
    fn amount(&mut self) -> IntVar {
        let value = self.pick(&[1, 2, 3, 0, 1, 2]);
        if self.rarely(3) { self.var() } else { self.model.constant(value) }
    }

    fn interval(&mut self) -> Interval {
        Interval { start: self.var(), length: self.amount() }
    }

    pub fn constraint(&mut self, kind: usize) -> Constraint {
        match kind {
            ..5 => self.linear(),
            5 => AtMostOne(self.several(9, Self::lit)).into(),
            6 if self.rarely(3) => AllDifferent(self.model.vars().take(self.planted.len()).map_into().collect()).into(),
            6 => AllDifferent(self.several(5, Self::shifted)).into(),
            7 => {
                let vars = [self.several(2, Self::var), vec![self.var()]].concat();
                let rows = self.several(30, |maker| vars.iter().map(|&var| maker.value_of(var)).collect_vec());
                Table { rows: rows.concat(), vars }.into()
            }
            8 => Element { index: self.var(), options: self.several(4, Self::var), result: self.var() }.into(),
            9 => Product { left: self.var(), right: self.var(), result: self.var() }.into(),
            10 => Extremum { result: self.var(), items: self.several(4, Self::var), is_max: self.rarely(2) }.into(),
            11 => Connected(self.graph()).into(),
            12 => {
                let points = 2 + self.below(5);
                let edge = |maker: &mut Self| {
                    let from = maker.below(points);
                    (from, (from + 1 + maker.below(points - 1) / 2) % points, maker.lit())
                };
                Loop::new(points, self.several(10, edge)).into()
            }
            13 => {
                let vars = (0..self.below(self.planted.len().min(5) + 1)).map(IntVar::from_index).collect_vec();
                let next = |maker: &mut Self, index: usize| {
                    let wanted = ((index + 1) % vars.len()) as Value;
                    vars[index].shifted(wanted - maker.planted[index] + Value::from(maker.rarely(9)))
                };
                Circuit((0..vars.len()).map(|index| next(self, index)).collect()).into()
            }
            14 if self.rarely(3) => {
                Automaton::runs(self.several(7, Self::var), self.several(2, |maker| maker.below(3))).into()
            }
            14 => {
                let transition = |maker: &mut Self| {
                    let var = maker.var();
                    (maker.below(3), maker.value_of(var), maker.below(3))
                };
                let (vars, accepting) = (self.several(5, Self::var), self.several(3, |maker| maker.below(3)));
                Automaton::new(vars, self.below(2), self.several(18, transition), accepting).into()
            }
            15 => {
                let graph = self.graph();
                let sizes = self.several(4, |maker| (maker.below(graph.vertices.len()), maker.var()));
                let regions = Regions::new(graph, sizes.into_iter().unique_by(|size| size.0));
                if self.rarely(2) { regions.one_each() } else { regions }.into()
            }
            16 => Disjunctive(self.several(4, Self::interval)).into(),
            17 => NoOverlap(self.several(3, |maker| [maker.interval(), maker.interval()])).into(),
            18 => {
                let tasks = self.several(4, |maker| (maker.interval(), maker.amount()));
                Cumulative { tasks, capacity: self.amount() }.into()
            }
            _ => panic!("a new kind of constraint needs an arm here"),
        }
    }
}
