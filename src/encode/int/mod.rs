//! Integers as Boolean variables. Each encoding works on a value's rank in its domain, from 0.

mod direct;
pub(super) mod log;
mod order;

use rustc_hash::FxHashMap;

use super::cnf::Block;
use super::sum::{Step, Term};
use super::{AmoEncoding, Assignment, Bit, Cnf, Halt, IntEncoding, Size, Wide, amo};
use crate::model::{Domain, IntVar, Lit, Test, Value};

/// Which variables of a formula hold an integer, and how. One with two values is a single binary digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(super) int: IntEncoding,
    pub(super) block: Block,
    pub(super) domain: Domain,
}

impl Layout {
    /// The variables, and at least how many clauses, an integer with this many values takes.
    pub fn size(int: IntEncoding, amo: Option<AmoEncoding>, values: u64) -> Size {
        match int {
            IntEncoding::Direct => Size { variables: values, clauses: amo::least_clauses(amo, values) },
            IntEncoding::Order => Size { variables: values.saturating_sub(1), clauses: values.saturating_sub(2) },
            IntEncoding::Log => Size { variables: log::width(values), clauses: 0 },
        }
    }

    /// The number of the last variable that holds this integer or an earlier one.
    pub fn last_variable(&self) -> u64 {
        u64::from(self.block.first + self.block.len - 1)
    }

    /// The variables that hold it.
    pub fn bits(&self) -> impl Iterator<Item = Bit> {
        self.block.bits()
    }

    /// The value that an assignment spells, if it spells one.
    pub fn value(&self, assignment: &Assignment) -> Option<Value> {
        let truths = self.block.bits().map(|bit| assignment.holds(bit));
        let rank = match self.int {
            IntEncoding::Direct => direct::rank(truths)?,
            IntEncoding::Order => order::rank(truths)?,
            IntEncoding::Log => log::rank(truths),
        };
        (rank < self.domain.size()).then(|| self.domain.nth(rank))
    }

    /// Adds literals of which one holds exactly when the integer is not `value`.
    pub fn differ(&self, value: Value, clause: &mut Vec<Bit>) {
        let rank = self.domain.rank(value);
        match self.int {
            IntEncoding::Direct => clause.push(!self.block.bit(rank)),
            IntEncoding::Order => {
                clause.extend([!order::at_least(self.block, rank), order::at_least(self.block, rank + 1)])
            }
            IntEncoding::Log => clause.extend(log::spell(self.block.bits(), rank.into()).map(|digit| !digit)),
        }
    }
}

/// The integers of a formula. A literal that an integer's own encoding lacks is defined when first asked for.
#[derive(Default)]
pub(super) struct Integers {
    layouts: Vec<Layout>,
    /// The variable of each integer that ranges over 0 and 1, packed tight for the sake of huge formulas.
    booleans: Vec<Bit>,
    /// The order variables of a direct integer, or the direct variables of an order one.
    twins: Vec<Option<Block>>,
    /// Tests on log integers, by the first variable, the kind of test and the rank.
    gates: FxHashMap<(u32, Test, u64), Bit>,
}

impl Integers {
    /// Adds an integer, with the clauses that give it exactly one value.
    pub fn add(
        &mut self,
        cnf: &mut Cnf,
        domain: Domain,
        int: IntEncoding,
        amo: Option<AmoEncoding>,
    ) -> Result<IntVar, Halt> {
        let block = cnf.block(Layout::size(int, amo, domain.size()).variables)?;
        match int {
            IntEncoding::Direct => direct::constrain(cnf, block, amo)?,
            IntEncoding::Order => order::constrain(cnf, block)?,
            IntEncoding::Log => log::constrain(cnf, block, domain.size())?,
        }
        self.booleans.push(if (domain.min(), domain.max()) == (0, 1) { block.bit(0) } else { Bit::END });
        self.twins.push(None);
        self.layouts.push(Layout { int, block, domain });
        Ok(IntVar::from_index(self.layouts.len() - 1))
    }

    /// Forgets all but the first `len` integers.
    pub fn truncate(&mut self, len: usize) {
        self.layouts.truncate(len);
        self.booleans.truncate(len);
        self.twins.truncate(len);
    }

    pub fn layout(&self, var: IntVar) -> &Layout {
        &self.layouts[var.index()]
    }

    /// A literal of the formula that is equivalent to one of the model.
    #[inline]
    pub fn bit(&mut self, cnf: &mut Cnf, lit: Lit) -> Result<Bit, Halt> {
        match self.booleans[lit.var.index()] {
            Bit::END => self.test(cnf, lit),
            bit if lit.admits(0) != lit.admits(1) => Ok(bit.signed(lit.admits(1))),
            _ => Ok(Bit::TRUE.signed(lit.admits(0))),
        }
    }

    fn test(&mut self, cnf: &mut Cnf, Lit { var, test, value }: Lit) -> Result<Bit, Halt> {
        let domain = &self.layout(var).domain;
        let (rank, present) = (domain.rank(value), domain.contains(value));
        Ok(match test {
            Test::Is | Test::IsNot if !present => Bit::TRUE.signed(test == Test::IsNot),
            Test::Is | Test::IsNot => self.is(cnf, var, rank)?.signed(test == Test::Is),
            Test::AtMost | Test::Above => {
                self.at_least(cnf, var, rank + u64::from(present))?.signed(test == Test::Above)
            }
        })
    }

    fn is(&mut self, cnf: &mut Cnf, var: IntVar, rank: u64) -> Result<Bit, Halt> {
        let &Layout { int, block, .. } = self.layout(var);
        match int {
            IntEncoding::Direct => Ok(block.bit(rank)),
            IntEncoding::Order => Ok(self.twin(cnf, var)?.bit(rank)),
            IntEncoding::Log if block.len == 0 => Ok(Bit::TRUE),
            IntEncoding::Log => {
                self.gate((block.first, Test::Is, rank), || cnf.and(log::spell(block.bits(), rank.into())))
            }
        }
    }

    fn at_least(&mut self, cnf: &mut Cnf, var: IntVar, rank: u64) -> Result<Bit, Halt> {
        let &Layout { int, block, ref domain } = self.layout(var);
        match int {
            _ if rank == 0 || rank == domain.size() => Ok(Bit::TRUE.signed(rank == 0)),
            IntEncoding::Direct => Ok(order::at_least(self.twin(cnf, var)?, rank)),
            IntEncoding::Order => Ok(order::at_least(block, rank)),
            IntEncoding::Log => {
                self.gate((block.first, Test::Above, rank), || Ok(!log::at_most(cnf, block.bits(), (rank - 1).into())?))
            }
        }
    }

    fn gate(&mut self, key: (u32, Test, u64), define: impl FnOnce() -> Result<Bit, Halt>) -> Result<Bit, Halt> {
        if let Some(&known) = self.gates.get(&key) {
            return Ok(known);
        }
        let gate = define()?;
        self.gates.insert(key, gate);
        Ok(gate)
    }

    fn twin(&mut self, cnf: &mut Cnf, var: IntVar) -> Result<Block, Halt> {
        if let Some(twin) = self.twins[var.index()] {
            return Ok(twin);
        }
        let &Layout { int, block, ref domain } = self.layout(var);
        let twin = if int == IntEncoding::Direct {
            let ladder = cnf.block(domain.size() - 1)?;
            order::constrain(cnf, ladder)?;
            order::channel(cnf, ladder, block)?;
            ladder
        } else {
            let values = cnf.block(domain.size())?;
            order::channel(cnf, block, values)?;
            values
        };
        self.twins[var.index()] = Some(twin);
        Ok(twin)
    }

    /// A weighted sum as a constant plus terms that are never negative.
    pub fn terms(&mut self, cnf: &mut Cnf, sum: &[(Wide, IntVar)]) -> Result<(Wide, Vec<Term>), Halt> {
        let (mut least, mut terms) = (0, Vec::new());
        for &(factor, var) in sum {
            let Layout { int, block, domain } = self.layout(var).clone();
            let (last, rises) = (domain.size() - 1, factor > 0);
            if int == IntEncoding::Log && domain.is_range() {
                least += factor * Wide::from(domain.min()) + factor.min(0) * ((1 << block.len) - 1);
                let digits = (0..).zip(block.bits());
                terms.extend(digits.map(|(place, digit)| Term::single(factor.abs() << place, digit.signed(rises))));
                continue;
            }
            let base = factor * Wide::from(if rises { domain.min() } else { domain.max() });
            let steps = (1..=last).map(|step| {
                let rank = if rises { step } else { last - step };
                let bit = match int {
                    IntEncoding::Order if rises => order::at_least(block, rank),
                    IntEncoding::Order => !order::at_least(block, rank + 1),
                    _ => self.is(cnf, var, rank)?,
                };
                Ok(Step { weight: factor * Wide::from(domain.nth(rank)) - base, bit })
            });
            let steps = steps.collect::<Result<_, Halt>>()?;
            terms.push(Term { steps, nested: int == IntEncoding::Order || last == 1 });
            least += base;
        }
        Ok((least, terms))
    }
}
