//! Counting and listing on boards whose rows fit in a word: row by row, many partial boards to a vector.

mod descent;
mod kernel;
mod part;

use self::descent::Descent;
use self::kernel::{COUNTING, LISTING};
use self::part::{Part, bits};
use super::position::Position;
use crate::puzzle::Solutions;
use crate::puzzles::queens::symmetry::{Answer, Group};
use crate::search::{Control, Ending, Flow, Sink, Stat, Tally, Value, for_each_part, split};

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
    toroidal: bool,
    group: Group,
    whole: Part,
}

/// What one thread keeps from part to part.
struct Descents {
    counter: Descent<COUNTING>,
    lister: Descent<LISTING>,
    found: u128,
}

impl Sweep {
    pub fn new(position: &Position) -> Self {
        let group = Group::of(position.board);
        Self {
            size: position.board.size,
            toroidal: position.board.toroidal,
            group,
            whole: Part::whole(position, group),
        }
    }

    pub fn count(&self, which: Solutions, control: &Control) -> Tally {
        self.each_part(control, |Descents { counter, lister, found }, part, control| {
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
        let list = |descents: &mut Descents, part: &Part, control: &Control| {
            let turns: Vec<_> = self.group.cosets(part.group).collect();
            self.list_part(&mut descents.lister, part, control, |answer| match which {
                Solutions::All => turns.iter().try_for_each(|turn| sink(&turn.image(answer))),
                _ if part.group.is_least(answer) => sink(&self.group.least_image(answer)),
                _ => Flow::Continue(()),
            })
        };
        self.each_part(control, list).ending
    }

    fn each_part(&self, control: &Control, search: impl Fn(&mut Descents, &Part, &Control) -> Ending + Sync) -> Tally {
        let Ok(parts) = self.parts(control) else { return Tally { count: 0u8.into(), ending: Ending::Stopped } };
        let new_descents = || Descents {
            counter: Descent::new(self.size, self.toroidal),
            lister: Descent::new(self.size, self.toroidal),
            found: 0,
        };
        let (threads, ending) = for_each_part(control, parts.len(), new_descents, |descents, number, control| {
            refine(&parts[number], &mut |part| search(descents, part, control))
        });
        let nodes = threads.iter().map(|descents| descents.counter.nodes + descents.lister.nodes);
        control.monitor().add(Stat::Nodes, nodes.sum());
        Tally { count: threads.iter().map(|descents| descents.found).sum::<u128>().into(), ending }
    }

    /// The parts depend on nothing but the position and the number of shards.
    fn parts(&self, control: &Control) -> Result<Vec<Part>, Ending> {
        // A longer search can afford the time to make more parts.
        let for_threads = MANY_PARTS.min(1 << (self.whole.missing() / 2));
        let wanted = (PARTS_PER_SHARD * control.shard().total()).max(for_threads);
        let size = |part: &Part| (part.missing() > FEW_MISSING).then(|| part.bulk());
        split(control, vec![self.whole.clone()], wanted, size, |part, parts| {
            part.cut(|part| parts.push(part));
            Ok(())
        })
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
