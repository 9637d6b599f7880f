//! Upper bounds on weighted sums as clauses.

mod adder;
mod bdd;
mod sorter;
mod totalizer;

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::int::log;
use super::{Bit, Cnf, Halt, SumEncoding, Wide};

pub(super) use adder::digits;

/// An encoding that propagates well is worth this many times the clauses of an adder, whatever the allowance.
const WORTH_OF_PROPAGATION: u64 = 16;

/// A positive value that a term may take, and the literal that goes with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub weight: Wide,
    pub bit: Bit,
}

/// A part of a sum. It is worth the greatest weight whose literal holds, or else 0.
#[derive(Clone, Debug)]
pub(super) struct Term {
    /// By rising weight.
    pub steps: Vec<Step>,
    /// Whether a literal holds at its weight and all above. If not, at most one literal holds.
    pub nested: bool,
}

impl Term {
    const ZERO: Self = Self { steps: Vec::new(), nested: true };

    pub fn single(weight: Wide, bit: Bit) -> Self {
        Self { steps: vec![Step { weight, bit }], nested: true }
    }

    pub fn most(&self) -> Wide {
        self.steps.last().map_or(0, |step| step.weight)
    }

    /// Weights that add up to the term when those whose literals hold are taken.
    pub fn parts(&self) -> impl Iterator<Item = Step> {
        let below = [0].into_iter().chain(self.steps.iter().map(|step| if self.nested { step.weight } else { 0 }));
        self.steps.iter().zip(below).map(|(&step, below)| Step { weight: step.weight - below, ..step })
    }

    /// The greatest number that divides every weight.
    fn unit(&self) -> Wide {
        self.steps.iter().fold(0, |unit, step| step.weight.gcd(&unit))
    }

    /// The literal of a nested term that keeps it to `bound`.
    fn at_most(&self, bound: Wide) -> Bit {
        self.steps.get(self.steps.partition_point(|step| step.weight <= bound)).map_or(Bit::TRUE, |step| !step.bit)
    }
}

/// The bounds that a sum will be asked to keep to.
pub(super) type Bounds = RangeInclusive<Wide>;

/// The named encoding if it applies. Otherwise the smallest of the others, or an adder if that is too large.
pub(super) fn choose(named: Option<SumEncoding>, terms: &[Term], bounds: &Bounds, allowance: u64) -> SumEncoding {
    let is_count = sorter::is_count(terms);
    if let Some(named) = named.filter(|&named| named != SumEncoding::Sorter || is_count) {
        return named;
    }
    let most = (*bounds.end()).max(0);
    let candidates = [
        // A diagram grows with each further bound.
        (bounds.start() == bounds.end()).then(|| (bdd::clauses(terms, most), SumEncoding::Bdd)),
        Some((totalizer::clauses(terms, bounds), SumEncoding::Totalizer)),
        is_count.then(|| (sorter::clauses(terms, most), SumEncoding::Sorter)),
    ];
    let affordable = allowance.max(WORTH_OF_PROPAGATION * adder::clauses(terms)).into();
    let candidates = candidates.into_iter().flatten().filter(|&(clauses, _)| clauses <= affordable);
    candidates.min_by_key(|&(clauses, _)| clauses).map_or(SumEncoding::Adder, |(_, encoding)| encoding)
}

/// A sum, ready to be compared with bounds.
pub(super) struct Total {
    most: Wide,
    network: Network,
}

enum Network {
    Binary(Vec<Bit>),
    Diagram(bdd::Diagram),
    Unary(Term),
}

impl Total {
    pub fn new(cnf: &mut Cnf, encoding: SumEncoding, terms: Vec<Term>, bounds: &Bounds) -> Result<Self, Halt> {
        let most = terms.iter().map(Term::most).sum();
        let network = match encoding {
            _ if *bounds.end() < 0 || *bounds.start() >= most => Network::Unary(Term::ZERO),
            SumEncoding::Adder => Network::Binary(digits(cnf, &terms)?),
            SumEncoding::Bdd => Network::Diagram(bdd::Diagram::new(terms)),
            SumEncoding::Totalizer => Network::Unary(totalizer::total(cnf, &terms, bounds)?),
            SumEncoding::Sorter => Network::Unary(sorter::total(cnf, &terms, *bounds.end())?),
        };
        Ok(Self { most, network })
    }

    /// A literal that can be true exactly when the sum is at most `bound`, one of those it was made for.
    pub fn at_most(&mut self, cnf: &mut Cnf, bound: Wide) -> Result<Bit, Halt> {
        match &mut self.network {
            _ if bound < 0 || bound >= self.most => Ok(Bit::TRUE.signed(bound >= 0)),
            Network::Binary(digits) => log::at_most(cnf, digits.iter().copied(), bound),
            Network::Diagram(diagram) => diagram.at_most(cnf, bound),
            Network::Unary(total) => Ok(total.at_most(bound)),
        }
    }
}
