//! A part as clauses, made smaller in ways that keep its count.

use itertools::Itertools;

use super::solver::{Literal, Solver, var};
use crate::backend::count::part::Part;
use crate::encode::{Bit, Cnf, Encoder, Encoding, Size};
use crate::model::Role;
use crate::search::Control;

/// A larger encoding of other constraints is no match for a search of the constraints themselves.
const LARGEST: Size = Size { variables: 200_000, clauses: 1_000_000 };
/// The most times that strengthening and elimination take turns.
const ROUNDS: usize = 4;
/// The work that each of them may take in a round.
const EFFORT: u64 = 1 << 26;
/// A variable in more clauses is not eliminated. A set of them fits in a word.
const MOST_USES: usize = 48;
/// The most branches in the search for a variable's definition.
const MOST_BRANCHES: u32 = 64;
/// A longer resolvent ties so many variables together that components get larger.
const LONGEST_RESOLVENT: usize = 8;

type Clause = Vec<Literal>;

pub(super) struct Formula {
    /// Each is sorted, and names no variable twice.
    pub clauses: Vec<Clause>,
    /// For each variable, whether its value tells solutions apart.
    pub is_shown: Vec<bool>,
    pub work: u64,
}

/// The clause in order, or `None` if it always holds.
fn tidy(literals: impl Iterator<Item = Literal>) -> Option<Clause> {
    let clause = literals.sorted_unstable().dedup().collect_vec();
    clause.windows(2).all(|pair| var(pair[0]) != var(pair[1])).then_some(clause)
}

impl Formula {
    pub fn new(part: &Part, control: &Control) -> Option<Self> {
        let mut encoder = Encoder::new(&part.to_model(), Encoding::default(), Cnf::new(LARGEST, control)).ok()?;
        let mut is_shown = vec![false; encoder.cnf.size().variables as usize + 1];
        for &var in part.vars.iter().filter(|&&var| part.model.role(var) != Role::Hidden) {
            encoder.layout(var).bits().for_each(|bit| is_shown[bit.variable()] = true);
        }
        let bits = encoder.cnf.take();
        let literal = |bit: &Bit| 2 * bit.variable() as Literal + Literal::from(bit.dimacs() < 0);
        let clauses = bits.split_inclusive(|&bit| bit == Bit::END).map(|clause| &clause[..clause.len() - 1]);
        let clauses = clauses.filter_map(|clause| tidy(clause.iter().map(literal))).collect();
        let mut formula = Self { clauses, is_shown, work: 64 * bits.len() as u64 };
        for _ in 0..ROUNDS {
            let before = formula.size();
            if formula.strengthen(control).is_none() {
                formula.clauses = vec![Clause::new()];
                break;
            }
            formula.drop_subsumed();
            formula.eliminate(control);
            if formula.size() > before - before / 32 || control.stopped() {
                break;
            }
        }
        Some(formula)
    }

    fn size(&self) -> usize {
        self.clauses.iter().map(Vec::len).sum()
    }

    /// The clauses that hold each literal.
    fn uses(&self) -> Vec<Vec<usize>> {
        let mut uses = vec![Vec::new(); 2 * self.is_shown.len()];
        for (number, clause) in self.clauses.iter().enumerate() {
            clause.iter().for_each(|&literal| uses[literal as usize].push(number));
        }
        uses
    }

    /// Fixes the literals whose opposites propagation refutes, and cuts from each clause those that it shows to be
    /// needless (vivification). `None` if there is no solution.
    fn strengthen(&mut self, control: &Control) -> Option<()> {
        let mut solver = Solver::new(self.is_shown.len(), &self.clauses)?;
        let may_go_on = |solver: &Solver, until| solver.work < until && !control.stopped();
        for literal in 0..2 * self.is_shown.len() as Literal {
            if solver.truth(literal) == 0 && may_go_on(&solver, EFFORT / 2) {
                solver.assume(literal);
                solver.retract();
                solver.settle().then_some(())?;
            }
        }
        for clause in self.clauses.iter_mut().filter(|clause| clause.len() > 2) {
            if clause.iter().all(|&literal| solver.truth(literal) <= 0) && may_go_on(&solver, EFFORT) {
                vivify(clause, &mut solver);
                solver.settle().then_some(())?;
            }
        }
        self.clauses.retain(|clause| clause.iter().all(|&literal| solver.truth(literal) <= 0));
        self.clauses.iter_mut().for_each(|clause| clause.retain(|&literal| solver.truth(literal) == 0));
        (0..).zip(&mut self.is_shown).for_each(|(var, is_shown)| *is_shown &= solver.truth(2 * var) == 0);
        self.work += solver.work + 64 * self.size() as u64;
        Some(())
    }

    fn drop_subsumed(&mut self) {
        self.clauses.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        // A clause is filed under its rarest literal, where any clause that it subsumes will look.
        let counts = self.uses().iter().map(Vec::len).collect_vec();
        let (mut filed, mut kept) = (vec![Vec::<usize>::new(); counts.len()], Vec::<Clause>::new());
        let (mut marks, until) = (vec![usize::MAX; counts.len()], self.work + EFFORT);
        for (number, clause) in std::mem::take(&mut self.clauses).into_iter().enumerate() {
            clause.iter().for_each(|&literal| marks[literal as usize] = number);
            self.work += 2 * clause.iter().map(|&literal| filed[literal as usize].len() as u64).sum::<u64>();
            let mut candidates = clause.iter().flat_map(|&literal| &filed[literal as usize]);
            if self.work > until || !candidates.any(|&other| kept[other].iter().all(|&l| marks[l as usize] == number)) {
                let rarest = clause.iter().min_by_key(|&&literal| counts[literal as usize]);
                rarest.into_iter().for_each(|&literal| filed[literal as usize].push(kept.len()));
                kept.push(clause);
            }
        }
        self.clauses = kept;
    }

    /// Resolves away hidden variables, and those that the others define, where that adds no clauses (Lagniez, Lonca
    /// and Marquis, 2016).
    fn eliminate(&mut self, control: &Control) {
        let (mut uses, until) = (self.uses(), self.work + EFFORT);
        let mut is_gone = vec![false; self.clauses.len()];
        let mut queue = (0..self.is_shown.len())
            .sorted_by_key(|var| uses[2 * var].len() * uses[2 * var + 1].len())
            .collect::<std::collections::VecDeque<_>>();
        let mut is_queued = vec![true; self.is_shown.len()];
        while let Some(pivot) = queue.pop_front().filter(|_| self.work < until && !control.stopped()) {
            is_queued[pivot] = false;
            uses[2 * pivot..][..2].iter_mut().for_each(|list| list.retain(|&clause| !is_gone[clause]));
            let own = uses[2 * pivot..][..2].concat();
            let Some(resolvents) = self.resolvents(pivot, &own, uses[2 * pivot].len()) else { continue };
            self.is_shown[pivot] = false;
            for clause in own {
                is_gone[clause] = true;
                for other in self.clauses[clause].iter().map(|&literal| var(literal)) {
                    queue.extend((!std::mem::replace(&mut is_queued[other], true)).then_some(other));
                }
            }
            for resolvent in resolvents {
                resolvent.iter().for_each(|&literal| uses[literal as usize].push(self.clauses.len()));
                self.clauses.push(resolvent);
                is_gone.push(false);
            }
        }
        let kept = std::mem::take(&mut self.clauses).into_iter().zip(is_gone).filter(|&(_, is_gone)| !is_gone);
        self.clauses.extend(kept.map(|(clause, _)| clause));
    }

    /// What can replace a variable's clauses, of which the first `positive` hold it and the rest its negation.
    fn resolvents(&mut self, pivot: usize, own: &[usize], positive: usize) -> Option<Vec<Clause>> {
        (1..=MOST_USES).contains(&own.len()).then_some(())?;
        let rest = |&clause: &usize| self.clauses[clause].iter().copied().filter(|&l| var(l) != pivot).collect_vec();
        let rests = own.iter().map(rest).collect_vec();
        // Clauses define a variable if they cannot all hold without it. Only shown variables may define a shown one.
        let may_define = |rest: &Clause| !self.is_shown[pivot] || rest.iter().all(|&l| self.is_shown[var(l)]);
        let usable = rests.iter().positions(may_define).fold(0, |set, number| set | 1 << number);
        let mut branches = MOST_BRANCHES;
        let definition = refutation(&rests, usable, &mut Vec::new(), &mut branches);
        self.work += 16 * u64::from(MOST_BRANCHES - branches + 8) * own.len() as u64;
        let definition = definition.or((!self.is_shown[pivot]).then_some(u64::MAX))?;
        let pairs = (0..positive).cartesian_product(positive..own.len());
        let pairs = pairs.filter(|&(a, b)| (definition >> a | definition >> b) & 1 == 1);
        let resolvents = pairs.filter_map(|(a, b)| tidy(rests[a].iter().chain(&rests[b]).copied()));
        let resolvents = resolvents.unique().take(own.len() + 1).collect_vec();
        let longest = rests.iter().map(|rest| rest.len() + 1).fold(LONGEST_RESOLVENT, usize::max);
        (resolvents.len() <= own.len() && resolvents.iter().all(|clause| clause.len() <= longest)).then_some(resolvents)
    }
}

/// Keeps the literals of a clause that are still open when the earlier ones are false, until one has to hold.
fn vivify(clause: &mut Clause, solver: &mut Solver) {
    let (mut kept, mut assumed) = (Vec::new(), 0);
    for &literal in clause.iter() {
        let truth = solver.truth(literal);
        kept.extend((truth >= 0).then_some(literal));
        assumed += usize::from(truth == 0);
        if truth > 0 || (truth == 0 && !solver.assume(literal ^ 1)) {
            break;
        }
    }
    (0..assumed).for_each(|_| solver.retract());
    *clause = kept;
}

/// A set of the `usable` clauses that cannot all hold along with the `assumed` literals, if a short search finds one.
fn refutation(clauses: &[Clause], usable: u64, assumed: &mut Vec<Literal>, branches: &mut u32) -> Option<u64> {
    *branches = branches.checked_sub(1)?;
    let is_unsettled =
        |&number: &usize| usable >> number & 1 == 1 && !clauses[number].iter().any(|l| assumed.contains(l));
    let open = |number: usize| clauses[number].iter().copied().filter(|literal| !assumed.contains(&(literal ^ 1)));
    let shortest = (0..clauses.len()).filter(is_unsettled).min_by_key(|&number| open(number).count())?;
    let (choices, depth, mut core) = (open(shortest).collect_vec(), assumed.len(), 1 << shortest);
    for literal in choices {
        assumed.push(literal);
        core |= refutation(clauses, usable, assumed, branches)?;
        assumed.pop();
        assumed.push(literal ^ 1);
    }
    assumed.truncate(depth);
    Some(core)
}
