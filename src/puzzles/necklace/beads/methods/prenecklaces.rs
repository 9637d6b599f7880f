//! Listing necklaces in dictionary order, by a walk over just the prefixes that a least rotation can have.
//!
//! With free colours this takes constant amortised time (Ruskey, Savage and Wang, 1992), and so do
//! the tests against the mirror image (Sawada, 2001). A fixed content prunes the same walk.

use std::cmp::Ordering;

use crate::puzzle::Solutions;
use crate::puzzles::necklace::beads::necklaces::Necklaces;
use crate::search::{Control, Ending, Sink, Stat, Value};

/// About how many beads are placed or handed to the sink between two looks at the control.
const POLL_INTERVAL: usize = 1 << 16;
/// A shard gets many prefixes, so that their uneven sizes average out.
const PARTS_PER_SHARD: usize = 64;

/// What is known about a prefix.
#[derive(Clone, Copy, Default)]
struct Prefix {
    /// It repeats its first so many beads, so the next may be no less than the one a period before.
    period: usize,
    /// The length of the run of the first colour at its start.
    opening_run: usize,
    /// The length of such a run at its end.
    closing_run: usize,
    /// The length of its longest start that is a palindrome and ends with a whole opening run.
    mirrored: usize,
}

struct Walk<'a> {
    necklaces: &'a Necklaces,
    which: Solutions,
    beads: Vec<Value>,
    /// One for each prefix of `beads`, from the empty one on.
    prefixes: Vec<Prefix>,
    /// How many beads of each colour have been placed.
    placed: Vec<usize>,
    /// For each colour, the one before it that it may be exchanged with.
    predecessor: Vec<Option<usize>>,
}

pub(super) fn list(necklaces: &Necklaces, which: Solutions, control: &Control, sink: Sink) -> Ending {
    let predecessor =
        (0..necklaces.colors).map(|color| (0..color).rfind(|&other| necklaces.are_alike(other, color))).collect();
    let (beads, prefixes) = (Vec::with_capacity(necklaces.length), vec![Prefix::default()]);
    let mut walk = Walk { necklaces, which, beads, prefixes, placed: vec![0; necklaces.colors], predecessor };
    let mut nodes = 0;
    let ending = walk.run(control, sink, &mut nodes);
    control.monitor().add(Stat::Nodes, nodes);
    ending
}

impl Walk<'_> {
    fn run(&mut self, control: &Control, sink: Sink, nodes: &mut u64) -> Ending {
        let (length, shard) = (self.necklaces.length, control.shard());
        // Shards take turns at the prefixes of this length. The largest of them leads to `length`
        // times its share of the necklaces, so there must be that many more of them.
        let parts = (PARTS_PER_SHARD * shard.total()).saturating_mul(length.max(1));
        let shard_depth = length.min(parts.ilog(self.necklaces.colors.max(2)) as usize + 1);
        let (mut part, mut work) = (0, 0);
        loop {
            let depth = self.beads.len();
            let is_ours = depth != shard_depth || shard.owns(part);
            part += usize::from(depth == shard_depth);
            if is_ours && depth == length && self.is_wanted() {
                work += length;
                if sink(&self.beads).is_break() {
                    return Ending::Enough;
                }
            }
            let mut has_moved = is_ours && depth < length && self.place_from(self.least_next());
            while !has_moved {
                let Some(color) = self.take_back() else { return Ending::Exhausted };
                has_moved = self.place_from(color + 1);
            }
            *nodes += 1;
            work += 1;
            if work >= POLL_INTERVAL {
                work = 0;
                if control.stopped() {
                    return Ending::Stopped;
                }
            }
        }
    }

    fn prefix(&self) -> Prefix {
        self.prefixes[self.beads.len()]
    }

    fn least_next(&self) -> usize {
        self.beads.get(self.beads.len() - self.prefix().period).map_or(0, |&color| color as usize)
    }

    /// Adds a bead of the first colour from `least` on that may come next, if there is one.
    fn place_from(&mut self, least: usize) -> bool {
        for color in least..self.necklaces.colors {
            if self.is_available(color) && self.place(color) {
                return true;
            }
        }
        false
    }

    fn is_available(&self, color: usize) -> bool {
        let is_in_turn = self.which == Solutions::All
            || self.predecessor[color].is_none_or(|predecessor| self.placed[predecessor] > 0);
        let Some(content) = &self.necklaces.content else { return is_in_turn };
        let Some(&first) = self.beads.first() else {
            return content.iter().position(|&amount| amount > 0) == Some(color);
        };
        // A necklace of several colours does not end with its first, so another must be kept for the end.
        let (first, to_come) = (first as usize, self.necklaces.length - self.beads.len());
        let firsts_left = content[first] - self.placed[first];
        let strands_the_first = color != first && firsts_left > 0 && firsts_left == to_come - 1;
        is_in_turn && self.placed[color] < content[color] && !strands_the_first
    }

    /// Adds a bead, unless that makes a prefix whose mirror image comes first.
    fn place(&mut self, color: usize) -> bool {
        let mut prefix = self.prefix();
        let repeats = !self.beads.is_empty() && color == self.least_next();
        self.beads.push(color as Value);
        let depth = self.beads.len();
        if !repeats {
            prefix.period = depth;
        }
        if self.necklaces.flip {
            prefix.closing_run = if color as Value == self.beads[0] { prefix.closing_run + 1 } else { 0 };
            if prefix.closing_run == depth {
                (prefix.opening_run, prefix.mirrored) = (depth, depth);
            } else if prefix.closing_run == prefix.opening_run {
                match against_mirror(&self.beads[prefix.opening_run..depth - prefix.opening_run]) {
                    Ordering::Less => {}
                    Ordering::Equal => prefix.mirrored = depth,
                    Ordering::Greater => {
                        self.beads.pop();
                        return false;
                    }
                }
            }
        }
        self.prefixes.push(prefix);
        self.placed[color] += 1;
        debug_assert_eq!(self.prefixes.len(), self.beads.len() + 1);
        true
    }

    fn take_back(&mut self) -> Option<usize> {
        let color = self.beads.pop()? as usize;
        self.prefixes.pop();
        self.placed[color] -= 1;
        Some(color)
    }

    /// Whether a full string is a necklace to list.
    fn is_wanted(&self) -> bool {
        let Prefix { period, mirrored, .. } = self.prefix();
        self.beads.len().is_multiple_of(period)
            && (!self.necklaces.flip || against_mirror(&self.beads[mirrored..]).is_le())
            && (self.which == Solutions::All || self.necklaces.leads_renamings(&self.beads))
    }
}

fn against_mirror(beads: &[Value]) -> Ordering {
    beads.iter().cmp(beads.iter().rev())
}
