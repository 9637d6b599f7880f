//! A formula under construction: its variables, its clauses and the limits on both.

use std::io;
use std::ops::Not;

use super::Halt;
use crate::search::Control;

/// Literals added between looks at the limits and the control.
const BATCH: usize = 1 << 14;
/// The mean clause length that the limit on clauses allows for.
const LITERALS_PER_CLAUSE: u64 = 5;

/// A literal of the formula, numbered as in DIMACS, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bit(i32);

impl Bit {
    pub const TRUE: Self = Self(i32::MAX);
    pub const FALSE: Self = Self(-i32::MAX);
    /// Ends a clause in a run of them.
    pub const END: Self = Self(0);

    pub fn dimacs(self) -> i32 {
        self.0
    }

    /// The variable's number, from 1.
    pub fn variable(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    /// This literal if `sign` is true, and otherwise its negation.
    pub fn signed(self, sign: bool) -> Self {
        if sign { self } else { !self }
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

/// The clauses of a run in which each ends with [`Bit::END`].
pub(crate) fn clauses_in(run: &[Bit]) -> impl Iterator<Item = &[Bit]> {
    run.split_inclusive(|&bit| bit == Bit::END).map(|clause| &clause[..clause.len() - 1])
}

/// Variables with consecutive numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block {
    pub first: u32,
    pub len: u32,
}

impl Block {
    pub fn bit(self, index: u64) -> Bit {
        Bit((self.first + index as u32) as i32)
    }

    pub fn bits(self) -> impl DoubleEndedIterator<Item = Bit> + ExactSizeIterator + Clone {
        (0..self.len).map(move |index| self.bit(index.into()))
    }
}

/// How large a formula is, or may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub variables: u64,
    pub clauses: u64,
}

impl Size {
    /// The most that encoding may add to a model's own Booleans and clauses, for a solver.
    pub const MOST_SOLVED: Self = Self { variables: 10_000_000, clauses: 30_000_000 };
    /// The same for a file, which is never held in memory.
    pub const MOST_EXPORTED: Self = Self { variables: 100_000_000, clauses: 300_000_000 };
}

/// Takes runs of clauses as they are made.
pub(super) type Drain<'a> = &'a mut dyn FnMut(&[Bit]) -> io::Result<()>;

/// Numbers variables and collects clauses, with constants folded away.
pub(crate) struct Cnf<'a> {
    size: Size,
    limit: Size,
    /// The model's own Booleans and clauses, which the limit does not count.
    given: Size,
    literals_left: u64,
    pending: Vec<Bit>,
    /// The length of `pending` at the last look at the limits.
    checked: usize,
    drain: Option<Drain<'a>>,
    control: &'a Control,
}

impl<'a> Cnf<'a> {
    /// A formula that keeps its clauses until they are taken.
    pub fn new(limit: Size, control: &'a Control) -> Self {
        let (size, given, literals_left) = (Size::default(), Size::default(), limit.clauses * LITERALS_PER_CLAUSE);
        Self { size, limit, given, literals_left, pending: Vec::new(), checked: 0, drain: None, control }
    }

    /// A formula that passes its clauses on in batches. [`Cnf::flush`] sends the last.
    pub(super) fn streaming(limit: Size, control: &'a Control, drain: Drain<'a>) -> Self {
        Self { drain: Some(drain), ..Self::new(limit, control) }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The clauses added since the last call.
    pub fn take(&mut self) -> Vec<Bit> {
        self.checked = 0;
        std::mem::take(&mut self.pending)
    }

    /// Leaves this much out of the limits.
    pub(super) fn exempt(&mut self, given: Size, literals: u64) {
        self.given = given;
        self.literals_left += literals + given.clauses;
    }

    /// Refuses now if adding this much would pass a limit.
    pub(super) fn expect(&self, more: Size) -> Result<(), Halt> {
        if self.size.variables.saturating_add(more.variables) > self.limit.variables + self.given.variables {
            Err(Halt::too_large(self.limit.variables, "variables"))
        } else if self.size.clauses.saturating_add(more.clauses) > self.limit.clauses + self.given.clauses {
            Err(Halt::too_large(self.limit.clauses, "clauses"))
        } else {
            Ok(())
        }
    }

    pub(super) fn expect_clauses(&self, clauses: u64) -> Result<(), Halt> {
        self.expect(Size { variables: 0, clauses })
    }

    pub(super) fn block(&mut self, len: u64) -> Result<Block, Halt> {
        self.expect(Size { variables: len, clauses: 0 })?;
        let block = Block { first: self.size.variables as u32 + 1, len: len as u32 };
        self.size.variables += len;
        Ok(block)
    }

    pub(super) fn fresh(&mut self) -> Result<Bit, Halt> {
        Ok(self.block(1)?.bit(0))
    }

    #[inline]
    pub fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) -> Result<(), Halt> {
        let start = self.pending.len();
        for bit in bits {
            match bit {
                Bit::TRUE => {
                    self.pending.truncate(start);
                    return Ok(());
                }
                Bit::FALSE => {}
                _ => self.pending.push(bit),
            }
        }
        self.pending.push(Bit::END);
        self.size.clauses += 1;
        if self.pending.len() - self.checked < BATCH { Ok(()) } else { self.flush() }
    }

    /// Checks the limits and the control, and passes the clauses on if they are streamed.
    pub(super) fn flush(&mut self) -> Result<(), Halt> {
        self.expect_clauses(0)?;
        let left = self.literals_left.checked_sub((self.pending.len() - self.checked) as u64);
        self.literals_left =
            left.ok_or_else(|| Halt::too_large(self.limit.clauses * LITERALS_PER_CLAUSE, "literals"))?;
        if let Some(drain) = &mut self.drain {
            drain(&self.pending)?;
            self.pending.clear();
        }
        self.checked = self.pending.len();
        if self.control.stopped() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// A literal that holds exactly when all the inputs do.
    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Bit>) -> Result<Bit, Halt> {
        let inputs: Vec<_> = inputs.into_iter().filter(|&input| input != Bit::TRUE).collect();
        match inputs[..] {
            [] => Ok(Bit::TRUE),
            [only] => Ok(only),
            _ if inputs.contains(&Bit::FALSE) => Ok(Bit::FALSE),
            _ => {
                let all = self.fresh()?;
                inputs.iter().try_for_each(|&input| self.clause([!all, input]))?;
                self.clause(inputs.iter().map(|&input| !input).chain([all]))?;
                Ok(all)
            }
        }
    }

    /// A literal that holds exactly when some input does.
    pub(super) fn or(&mut self, inputs: impl IntoIterator<Item = Bit>) -> Result<Bit, Halt> {
        Ok(!self.and(inputs.into_iter().map(Not::not))?)
    }
}
