//! Counting solutions without listing them: split the clauses into parts that share no variable,
//! count each part once, and multiply (component caching: Bacchus, Dalmao and Pitassi, 2003).

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::formula::{Assignment, Formula, Literal, literal_of, variable_of};
use super::propagate::Propagator;
use crate::search::{Control, Stat};

/// Roughly the most bytes for remembered counts, and again for the parts still being counted.
const MOST_BYTES: usize = 400_000_000;
/// Conflicts between two halvings of the variables' activity.
const DECAY_PERIOD: u64 = 256;

/// The number of different answers, or `None` if the control stops or the search grows too deep.
pub(super) fn count(formula: &Formula, control: &Control) -> Option<BigUint> {
    let Some(propagator) = Propagator::new(formula, &Assignment::empty(formula)) else { return Some(BigUint::ZERO) };
    let mut is_shown = vec![false; formula.variables];
    formula.shown().for_each(|variable| is_shown[variable] = true);
    let activity = vec![0; formula.variables];
    let places = vec![0; formula.variables];
    let mut counter = Counter { formula, propagator, is_shown, activity, places, conflicts: 0, nodes: 0 };
    let count = counter.run(control);
    control.monitor().add(Stat::Nodes, counter.nodes);
    control.monitor().add(Stat::Conflicts, counter.conflicts);
    count
}

/// Open variables and the unsatisfied clauses that tie them together, both rising. These fix its count.
#[derive(Default, PartialEq, Eq, Hash)]
struct Part {
    variables: Vec<u32>,
    clauses: Vec<u32>,
}

impl Part {
    fn bytes(&self) -> usize {
        200 + size_of::<u32>() * (self.variables.capacity() + self.clauses.capacity())
    }
}

/// A part that is being counted, as the sum over the two values of one variable.
struct Frame {
    part: Part,
    /// The literal of the second branch, until that is taken.
    alternative: Option<Literal>,
    /// With no shown variable, a part counts once however many solutions it has.
    is_hidden: bool,
    trail_length: usize,
    finished_branches: BigUint,
    branch: Branch,
}

/// The parts that a branch falls into.
#[derive(Default)]
struct Branch {
    /// The product of the counts so far.
    product: BigUint,
    /// The parts still to count, each with the variable to branch on.
    pending: Vec<(Part, usize)>,
}

struct Counter<'a> {
    formula: &'a Formula,
    propagator: Propagator<'a>,
    is_shown: Vec<bool>,
    /// How often each variable has lately been in a false clause.
    activity: Vec<u32>,
    /// Each open variable's place in the part that is being split.
    places: Vec<u32>,
    conflicts: u64,
    nodes: u64,
}

impl Counter<'_> {
    fn run(&mut self, control: &Control) -> Option<BigUint> {
        let variables = (0..self.is_shown.len() as u32).collect();
        let mut whole = self.split(&Part { variables, clauses: (0..self.formula.ends.len() as u32).collect() });
        let mut stack: Vec<Frame> = Vec::new();
        let mut known: FxHashMap<Part, BigUint> = FxHashMap::default();
        let (mut stack_bytes, mut known_bytes) = (0, 0);
        loop {
            let branch = stack.last_mut().map_or(&mut whole, |frame| &mut frame.branch);
            if let Some((part, variable)) = branch.pending.pop().filter(|_| !branch.product.is_zero()) {
                if let Some(count) = known.get(&part) {
                    branch.product *= count;
                    continue;
                }
                stack_bytes += part.bytes();
                if stack_bytes > MOST_BYTES || control.stopped() {
                    return None;
                }
                stack.push(self.open(part, variable));
                continue;
            }
            let Some(mut frame) = stack.pop() else { return Some(whole.product) };
            self.propagator.undo(frame.trail_length);
            frame.finished_branches += &frame.branch.product;
            let is_settled = frame.is_hidden && frame.finished_branches.is_one();
            if let Some(literal) = frame.alternative.take().filter(|_| !is_settled) {
                frame.branch = self.take_branch(&frame.part, literal);
                stack.push(frame);
                continue;
            }
            stack.last_mut().map_or(&mut whole, |parent| &mut parent.branch).product *= &frame.finished_branches;
            stack_bytes -= frame.part.bytes();
            known_bytes += frame.part.bytes();
            if known_bytes > MOST_BYTES {
                known.clear();
                known_bytes = 0;
            }
            known.insert(frame.part, frame.finished_branches);
        }
    }

    fn open(&mut self, part: Part, variable: usize) -> Frame {
        Frame {
            alternative: Some(literal_of(variable, true)),
            is_hidden: !self.is_shown[variable],
            trail_length: self.propagator.trail_length(),
            finished_branches: BigUint::ZERO,
            branch: self.take_branch(&part, literal_of(variable, false)),
            part,
        }
    }

    fn take_branch(&mut self, part: &Part, literal: Literal) -> Branch {
        self.nodes += 1;
        let Err(false_clause) = self.propagator.assume(literal) else { return self.split(part) };
        for &literal in self.formula.clause(false_clause) {
            self.activity[variable_of(literal)] += 1;
        }
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(DECAY_PERIOD) {
            self.activity.iter_mut().for_each(|activity| *activity /= 2);
        }
        Branch::default()
    }

    /// Cuts what is left of a part into connected parts. A shown variable in none of them doubles the count.
    fn split(&mut self, part: &Part) -> Branch {
        let values = self.propagator.values();
        let open = part.variables.iter().map(|&variable| variable as usize);
        let open = open.filter(|&variable| values.0[variable].is_none()).collect_vec();
        (0..).zip(&open).for_each(|(place, &variable)| self.places[variable] = place);

        let mut connected = UnionFind::<u32>::new(open.len());
        let mut uses = vec![0; open.len()];
        let mut unsatisfied = Vec::with_capacity(part.clauses.len());
        for &index in &part.clauses {
            let clause = self.formula.clause(index);
            if values.satisfies(clause) {
                continue;
            }
            let mut anchor = None;
            for &literal in clause.iter().filter(|&&literal| values.truth(literal).is_none()) {
                let place = self.places[variable_of(literal)];
                uses[place as usize] += 1;
                connected.union(*anchor.get_or_insert(place), place);
            }
            unsatisfied.extend(anchor.map(|anchor| (index, anchor)));
        }

        let roots = connected.into_labeling();
        let mut part_of_root = vec![None; open.len()];
        let mut parts: Vec<(Part, usize)> = Vec::new();
        let mut free = 0_usize;
        let merit = |variable: usize| {
            let place = self.places[variable] as usize;
            // Among equals the middle one is likeliest to cut a chain in half.
            (self.is_shown[variable], uses[place] + self.activity[variable], place.min(open.len() - place))
        };
        for (place, &variable) in open.iter().enumerate() {
            if uses[place] == 0 {
                free += usize::from(self.is_shown[variable]);
                continue;
            }
            let number = *part_of_root[roots[place] as usize].get_or_insert_with(|| {
                parts.push((Part::default(), variable));
                parts.len() - 1
            });
            let (part, best) = &mut parts[number];
            part.variables.push(variable as u32);
            *best = std::cmp::max_by_key(variable, *best, |&variable| merit(variable));
        }
        for (index, anchor) in unsatisfied {
            if let Some(number) = part_of_root[roots[anchor as usize] as usize] {
                parts[number].0.clauses.push(index);
            }
        }
        // Small parts are counted first: they are cheap, and one with no solution ends the branch.
        parts.sort_by_key(|(part, _)| std::cmp::Reverse(part.variables.len()));
        Branch { product: BigUint::one() << free, pending: parts }
    }
}
