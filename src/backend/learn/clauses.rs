//! The clauses, given and learnt, and unit propagation with two watched literals.

use super::code::Code;
use super::trail::{Cause, Trail};

/// A clause's length, its [`Standing`], and where the search for a literal to watch last ended (Gent, 2013).
const HEADER: usize = 3;
/// A watch with this for its clause is the whole clause.
const BINARY: u32 = u32::MAX;
/// Learnt clauses over this few levels are kept for good.
const CORE_GLUE: u32 = 2;
/// Those over this few outlive two reductions without being used, and the rest one.
const MIDDLE_GLUE: u32 = 6;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Code,
    clause: u32,
}

/// How useful a clause has been.
#[derive(Clone, Copy)]
struct Standing {
    /// The fewest levels that it has spanned (Audemard and Simon, 2009), or 0 if it is never to be dropped.
    glue: u32,
    /// The reductions that it is safe from.
    grace: u32,
}

impl Standing {
    fn fresh(glue: u32) -> Self {
        Self { glue, grace: if glue <= MIDDLE_GLUE { 2 } else { 1 } }
    }

    fn unpack(word: Code) -> Self {
        Self { glue: word.0 >> 2, grace: word.0 & 3 }
    }

    fn pack(self) -> Code {
        Code(self.glue << 2 | self.grace)
    }
}

/// A clause whose literals are all false.
#[derive(Clone, Copy)]
pub enum Falsified {
    Binary([Code; 2]),
    Long(u32),
}

#[derive(Default)]
pub struct Clauses {
    /// Each clause of three literals or more: its header, then its literals with the two watched ones first.
    arena: Vec<Code>,
    /// For each literal, the clauses to visit when it becomes true.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    /// Makes room for this many atoms.
    #[inline]
    pub fn grow(&mut self, atoms: usize) {
        if self.watches.len() < 2 * atoms {
            self.watches.resize_with(2 * atoms, Vec::new);
        }
    }

    /// Watches the first two of two or more literals. Returns the cause with which the clause implies the first.
    #[inline]
    pub fn add(&mut self, codes: &[Code], glue: u32) -> Cause {
        let clause = if codes.len() == 2 { BINARY } else { self.arena.len() as u32 };
        self.watches[(!codes[0]).index()].push(Watch { blocker: codes[1], clause });
        self.watches[(!codes[1]).index()].push(Watch { blocker: codes[0], clause });
        if clause == BINARY {
            return Cause::Literal(!codes[1]);
        }
        self.arena.extend([
            Code(codes.len() as u32),
            Standing { glue, grace: u32::from(glue <= MIDDLE_GLUE) }.pack(),
            Code(2),
        ]);
        self.arena.extend_from_slice(codes);
        Cause::Clause(clause)
    }

    #[inline]
    pub fn codes(&self, clause: u32) -> &[Code] {
        &self.arena[clause as usize + HEADER..][..self.arena[clause as usize].index()]
    }

    /// Notes that a clause took part in a conflict. `glue_of` counts the levels of some literals.
    #[inline]
    pub fn note_use(&mut self, clause: u32, glue_of: impl FnOnce(&[Code]) -> u32) {
        let Standing { glue, grace } = Standing::unpack(self.arena[clause as usize + 1]);
        if glue > CORE_GLUE && grace < Standing::fresh(glue).grace {
            self.arena[clause as usize + 1] = Standing::fresh(glue_of(self.codes(clause)).clamp(1, glue)).pack();
        }
    }

    /// Makes true every literal that is the last hope of a clause. Adds the clauses read to `work`.
    #[inline]
    pub fn propagate(&mut self, trail: &mut Trail, work: &mut u64) -> Result<(), Falsified> {
        while let Some(code) = trail.next_pending() {
            *work += 4;
            if !self.watches[code.index()].is_empty() {
                let mut watches = std::mem::take(&mut self.watches[code.index()]);
                let result = self.visit(!code, &mut watches, trail, work);
                self.watches[code.index()] = watches;
                result?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        falsified: Code,
        watches: &mut Vec<Watch>,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Falsified> {
        let (mut read, mut kept, mut result) = (0, 0, Ok(()));
        *work += 4 + watches.len() as u64;
        while let Some(&watch) = watches.get(read) {
            watches[kept] = watch;
            (read, kept) = (read + 1, kept + 1);
            if trail.is_true(watch.blocker) {
                continue;
            }
            if watch.clause == BINARY {
                if trail.is_true(!watch.blocker) {
                    result = Err(Falsified::Binary([falsified, watch.blocker]));
                    break;
                }
                trail.assign_code(watch.blocker, Cause::Literal(!falsified));
                continue;
            }
            *work += 6;
            let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
            let codes = &mut rest[..header[0].index()];
            debug_assert!(codes[..2].contains(&falsified), "the watched literals are the first two");
            let other = Code(codes[0].0 ^ codes[1].0 ^ falsified.0);
            watches[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            let (middle, may_hold) = (header[2].index(), |code: &Code| !trail.is_true(!*code));
            let later = codes[middle..].iter().position(may_hold).map(|place| middle + place);
            (codes[0], codes[1]) = (other, falsified);
            if let Some(free) = later.or_else(|| codes[2..middle].iter().position(may_hold).map(|place| 2 + place)) {
                header[2] = Code(free as u32);
                if trail.is_true(codes[free]) {
                    watches[kept - 1].blocker = codes[free];
                } else {
                    codes.swap(1, free);
                    self.watches[(!codes[1]).index()].push(Watch { blocker: other, clause: watch.clause });
                    kept -= 1;
                }
            } else if trail.is_true(!other) {
                result = Err(Falsified::Long(watch.clause));
                break;
            } else {
                *work += codes.len() as u64 / 2;
                trail.assign_code(other, Cause::Clause(watch.clause));
            }
        }
        watches.drain(kept..read);
        result
    }

    /// Drops most of the learnt clauses that have not been used of late, and all that the root has decided. The trail
    /// must be at the root's fixed point. Returns, for each atom, whether it is still in a clause.
    pub fn reduce(&mut self, trail: &Trail) -> Vec<bool> {
        let old = std::mem::take(&mut self.arena);
        let next = |&start: &usize| Some(start + HEADER + old.get(start)?.index());
        let starts = std::iter::successors(Some(0), next).take_while(|&start| start < old.len());
        let rank = |start: usize| {
            let Standing { glue, grace } = Standing::unpack(old[start + 1]);
            (glue > CORE_GLUE && grace == 0).then_some((glue, old[start].0, usize::MAX - start))
        };
        let mut idle: Vec<_> = starts.clone().filter_map(rank).collect();
        let spared = idle.len() / 3;
        let first_dropped = (spared < idle.len()).then(|| *idle.select_nth_unstable(spared).1);
        let mut is_used = vec![false; self.watches.len() / 2];
        for (index, watches) in self.watches.iter_mut().enumerate() {
            watches.retain(|watch| {
                watch.clause == BINARY && trail.is_open(index / 2) && trail.is_open(watch.blocker.atom())
            });
            is_used[index / 2] |= !watches.is_empty();
        }
        let mut open = Vec::new();
        for start in starts.filter(|&start| rank(start).is_none() || rank(start) < first_dropped) {
            let codes = &old[start + HEADER..][..old[start].index()];
            if !codes.iter().any(|&code| trail.is_true(code)) {
                open.clear();
                open.extend(codes.iter().filter(|code| trail.is_open(code.atom())));
                open.iter().for_each(|code: &Code| is_used[code.atom()] = true);
                let Standing { glue, grace } = Standing::unpack(old[start + 1]);
                if let Cause::Clause(clause) = self.add(&open, glue) {
                    self.arena[clause as usize + 1] = Standing { glue, grace: grace.saturating_sub(1) }.pack();
                }
            }
        }
        is_used
    }

    /// The words that the long clauses take.
    pub fn size(&self) -> usize {
        self.arena.len()
    }
}
