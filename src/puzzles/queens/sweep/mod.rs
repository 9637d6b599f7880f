//! Counting and listing on boards whose rows fit in a word: row by row, many partial boards to a vector.

mod descent;
mod kernel;
mod lanes;
mod part;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BinaryHeap;

use self::descent::Descent;
use self::kernel::{COUNTING, LISTING};
use self::part::{Part, bits};
use self::unit::Unit;
use super::position::Position;
use super::turn::{Answer, Group};
use crate::puzzle::Solutions;
use crate::search::{Control, Ending, Failure, Flow, Sink, Stat, Tally, Value, for_each_part};

/// The longest side of a board that is swept.
pub(super) const MAX_SIZE: usize = 32;
/// A shard gets several parts, so that their uneven sizes average out.
const PARTS_PER_SHARD: usize = 6;
/// The parts that keep many threads busy and the progress bar moving on a long search.
const MANY_PARTS: usize = 1 << 15;
/// With this few queens to place, a part takes some microseconds, and is not worth cutting.
const FEW_MISSING: usize = 11;

/// The search of one position.
pub(super) struct Sweep {
    size: usize,
    group: Group,
    parts: Vec<Part>,
    counting: Unit<COUNTING>,
    listing: Unit<LISTING>,
}

/// What one thread keeps from part to part.
struct Worker {
    counter: Descent<COUNTING>,
    lister: Descent<LISTING>,
    found: u128,
}

impl Sweep {
    /// The parts depend on nothing but the position and the number of shards.
    pub fn new(position: &Position, group: Group, shards: usize) -> Result<Self, Failure> {
        let board = position.board;
        // A longer search can afford the time to make more parts.
        let for_threads = MANY_PARTS.min(1 << (position.missing() / 2));
        let wanted = (PARTS_PER_SHARD * shards).max(for_threads);
        let parts = split(Part::whole(position, group), wanted);
        let (counting, listing) = (Unit::chosen(board.toroidal)?, Unit::chosen(board.toroidal)?);
        Ok(Self { size: board.size, group, parts, counting, listing })
    }

    pub fn count(&self, which: Solutions, control: &Control) -> Tally {
        self.each_part(control, |Worker { counter, lister, found }, part, control| {
            if which == Solutions::UpToSymmetry && part.group.order() > 1 {
                return self.list_part(lister, part, control, |answer| {
                    *found += u128::from(part.group.is_least(answer));
                    Flow::Continue(())
                });
            }
            let copies = if which == Solutions::All { self.group.order() / part.group.order() } else { 1 };
            counter.run(&part.rows(), part.free_cols, control, |boards| {
                *found += (copies * boards.len()) as u128;
                Flow::Continue(())
            })
        })
    }

    pub fn list(&self, which: Solutions, control: &Control, sink: Sink) -> Ending {
        let list = |worker: &mut Worker, part: &Part, control: &Control| {
            let turns: Vec<_> = self.group.cosets(part.group).collect();
            self.list_part(&mut worker.lister, part, control, |answer| match which {
                Solutions::All => turns.iter().try_for_each(|turn| sink(&turn.image(answer))),
                _ if part.group.is_least(answer) => sink(&self.group.least_image(answer)),
                _ => Flow::Continue(()),
            })
        };
        self.each_part(control, list).ending
    }

    fn each_part(&self, control: &Control, search: impl Fn(&mut Worker, &Part, &Control) -> Ending + Sync) -> Tally {
        control.monitor().credit_method(self.counting.method);
        let new_worker = || Worker {
            counter: Descent::new(self.counting, self.size),
            lister: Descent::new(self.listing, self.size),
            found: 0,
        };
        let (workers, ending) = for_each_part(control, self.parts.len(), new_worker, |worker, number, control| {
            refine(&self.parts[number], &mut |part| search(worker, part, control))
        });
        let nodes = workers.iter().map(|worker| worker.counter.nodes + worker.lister.nodes);
        control.monitor().add(Stat::Nodes, nodes.sum());
        Tally { count: workers.iter().map(|worker| worker.found).sum::<u128>().into(), ending }
    }

    fn list_part(
        &self,
        lister: &mut Descent<LISTING>,
        part: &Part,
        control: &Control,
        mut each: impl FnMut(&[Value]) -> Flow,
    ) -> Ending {
        let mut answer = Answer::from_elem(0, self.size);
        part.queens().for_each(|queen| answer[queen.row] = queen.value());
        lister.run(&part.rows(), part.free_cols, control, |boards| {
            (0..boards.len()).try_for_each(|board| {
                bits(part.free_cols).for_each(|col| answer[boards.row_of(board, col)] = col as Value + 1);
                each(&answer)
            })
        })
    }
}

/// Cuts the largest part until there are enough, and gives them from the largest down.
///
/// In that order threads finish together, and neighbours, which go to different shards, are alike.
fn split(whole: Part, wanted: usize) -> Vec<Part> {
    let mut by_size = BinaryHeap::from([(whole.bulk(), 0)]);
    let mut made = vec![whole];
    made.reserve(2 * wanted);
    while by_size.len() < wanted
        && let Some((_, largest)) = by_size.peek().copied().filter(|&(_, part)| made[part].missing() > FEW_MISSING)
    {
        by_size.pop();
        made[largest].clone().cut(|part| {
            by_size.push((part.bulk(), made.len()));
            made.push(part);
        });
    }
    by_size.into_sorted_vec().into_iter().rev().map(|(_, part)| made[part].clone()).collect()
}

/// Searches a part, after cutting it until the queens of the middle lines are placed.
fn refine(part: &Part, search: &mut impl FnMut(&Part) -> Ending) -> Ending {
    if part.missing() <= FEW_MISSING || !part.has_empty_middle() {
        return search(part);
    }
    let mut ending = Ending::Exhausted;
    part.clone().cut(|part| {
        if ending == Ending::Exhausted {
            ending = refine(&part, search);
        }
    });
    ending
}
