//! Placing one nail's turns afresh in a stretch of a word, so that the word falls whenever it did before.
//!
//! Without the nail, the stretch has gaps between its letters. On one fall set, two gaps are *mates* if what lies
//! between them cancels. Two opposite turns of the nail cancel on that set exactly when they stand in mates and all
//! its turns between them have cancelled. So each fall set keeps a stack of open turns, which must end empty.

use fastrand::Rng;
use itertools::Itertools;

use super::Work;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::{Letter, Word};

/// A set of gaps.
type Gaps = u64;

/// The most letters of other nails in a stretch.
pub const MAX_STRETCH: usize = Gaps::BITS as usize - 1;

/// An open turn on top of a fall set's stack.
#[derive(Clone, Copy, Default)]
struct Top {
    /// For each direction, the gaps where a turn cancels this one.
    closes: [Gaps; 2],
    /// The gaps where a turn can be opened, since a later mate comes in time.
    opens: Gaps,
    /// The gaps up to the last one where this turn can be cancelled.
    in_time: Gaps,
    /// The row that has the turn below this one on top.
    below: u16,
    height: u16,
}

/// What one fall set makes of the gaps.
struct View {
    mates: [Gaps; Gaps::BITS as usize],
    /// For each gap, those that have a later mate no further on than it.
    mated_by: [Gaps; Gaps::BITS as usize],
}

impl View {
    #[inline]
    fn open(&self, top: &Top, row: usize, gap: usize, way: usize) -> Top {
        let mates = self.mates[gap] & top.in_time;
        let last = (mates | 1).ilog2();
        Top {
            closes: if way == 0 { [0, mates] } else { [mates, 0] },
            opens: self.mated_by[last as usize],
            in_time: Gaps::MAX >> (Gaps::BITS - 1 - last),
            below: row as u16,
            height: top.height + 1,
        }
    }
}

/// Limits on one search.
pub struct Limits {
    /// The most letters in a new stretch.
    pub longest: usize,
    pub nodes: usize,
}

/// Searches for placements. It is kept between searches only for its buffers.
#[derive(Default)]
pub struct Placer {
    /// The stretch without the nail.
    others: Word,
    views: Vec<View>,
    /// A row for each step of the search, with a top for each fall set.
    tops: Vec<Top>,
    /// The turns placed so far: a gap and a direction.
    placed: Vec<(usize, usize)>,
    /// For a gap, the reduced length from it to each later gap. Worked out when first needed.
    distances: Vec<[u8; Gaps::BITS as usize]>,
    measured: Gaps,
    /// The gaps that must get a turn.
    needed: Gaps,
    to_end: Vec<u8>,
    tree: Tree,
}

/// Takes a new stretch, not yet reduced, and says how long the next may be.
pub type Visit<'a> = &'a mut dyn FnMut(&[Letter]) -> usize;

struct Search<'a> {
    nail: usize,
    limits: Limits,
    rng: &'a mut Rng,
    visit: Visit<'a>,
}

impl Placer {
    /// Visits stretches that differ from this one in the nail's turns alone, and equal it on each fall set.
    ///
    /// If the nail is new to the stretch, it must come between any two letters that would cancel.
    pub fn search(
        &mut self,
        (stretch, nail): (&[Letter], usize),
        fall_sets: &[Nails],
        limits: Limits,
        rng: &mut Rng,
        visit: Visit,
    ) -> Work {
        let row = self.prepare(stretch, nail, fall_sets);
        let nodes = limits.nodes;
        let mut search = Search { nail, limits, rng, visit };
        let tops = &self.tops[row * self.views.len()..][..self.views.len()];
        let (allowed, height) = tops.iter().fold(([Gaps::MAX; 2], 0), summarize);
        self.extend(&mut search, row, 0, allowed, height);
        (self.views.len() + 8) * (8 * stretch.len() + 4 * (nodes - search.limits.nodes))
    }

    /// Fills the first rows with the opposites of the old turns, which the new must cancel. Returns the last of them.
    fn prepare(&mut self, stretch: &[Letter], nail: usize, fall_sets: &[Nails]) -> usize {
        self.others.clear();
        let mut old = Vec::new();
        for &letter in stretch {
            if letter.nail() == nail {
                old.push((self.others.len(), letter.code() % 2))
            } else {
                self.others.push(letter)
            }
        }
        let gaps = self.others.len() + 1;
        self.views.clear();
        self.views.extend(fall_sets.iter().filter(|set| set.has(nail)).map(|&set| self.tree.view(&self.others, set)));
        let sets = self.views.len();
        self.tops.resize((old.len() + 1) * sets, Top::default());
        for (set, view) in self.views.iter().enumerate() {
            let mut open: smallvec::SmallVec<[(usize, usize); 16]> = smallvec::SmallVec::new();
            for &(gap, way) in old.iter().rev() {
                match open.last() {
                    Some(&(other, other_way)) if other_way == way && view.mates[gap] >> other & 1 == 1 => {
                        _ = open.pop()
                    }
                    _ => open.push((gap, 1 - way)),
                }
            }
            let mut top = Top { opens: view.mated_by[gaps - 1], in_time: Gaps::MAX, ..Top::default() };
            for (row, &(gap, way)) in open.iter().enumerate() {
                self.tops[row * sets + set] = top;
                top = view.open(&top, row, gap, way);
            }
            self.tops[old.len() * sets + set] = top;
        }
        self.distances.resize(gaps, [0; Gaps::BITS as usize]);
        self.measured = 0;
        self.to_end.clear();
        self.to_end.extend(reduced_lengths(self.others.iter().rev()));
        self.to_end.reverse();
        self.needed = 0;
        if old.is_empty() {
            let cancelling = self.others.windows(2).positions(|pair| pair[0] == pair[1].inverse());
            self.needed = cancelling.map(|before| 2 << before).sum();
            self.to_end = (0..gaps as u8).rev().collect();
        }
        old.len()
    }

    /// Places further turns in the `allowed` gaps. The stretch has `length` letters up to the last turn placed.
    fn extend(&mut self, search: &mut Search, row: usize, length: usize, allowed: [Gaps; 2], height: usize) {
        let (from, last_way) = self.placed.last().map_or((0, None), |&(gap, way)| (gap, Some(way)));
        let needed = self.needed & (Gaps::MAX - 1) << from;
        if height == 0 && needed == 0 && length + usize::from(self.to_end[from]) <= search.limits.longest {
            search.limits.longest = (search.visit)(&self.stretch(search.nail));
        }
        if self.measured >> from & 1 == 0 {
            self.measured |= 1 << from;
            let lengths = reduced_lengths(self.others[from..].iter());
            self.distances[from][from..].iter_mut().zip(lengths).for_each(|(slot, length)| *slot = length);
        }
        let sets = self.views.len();
        if self.tops.len() < (row + 2) * sets {
            self.tops.resize((row + 2) * sets, Top::default());
        }
        let last = self.others.len().min(needed.trailing_zeros() as usize);
        let ahead = (Gaps::MAX << from) & (Gaps::MAX >> (MAX_STRETCH - last));
        let (offset, first_way) = (search.rng.u32(from as u32..=self.others.len() as u32), search.rng.usize(..2));
        for way in [first_way, 1 - first_way] {
            let mut gaps = (allowed[way] & ahead).rotate_right(offset);
            while gaps != 0 && search.limits.nodes > 0 {
                let gap = ((gaps.trailing_zeros() + offset) % Gaps::BITS) as usize;
                gaps &= gaps - 1;
                let between = usize::from(self.distances[from][gap]);
                let least = length + between + usize::from(self.to_end[gap]) + 1;
                if least + height.saturating_sub(1) > search.limits.longest
                    || (between == 0 && last_way == Some(1 - way))
                {
                    continue;
                }
                search.limits.nodes -= 1;
                let (allowed, height) = self.place(row, gap, way);
                if least + height <= search.limits.longest {
                    self.placed.push((gap, way));
                    self.extend(search, row + 1, length + between + 1, allowed, height);
                    self.placed.pop();
                }
            }
        }
    }

    /// Fills the next row. Returns the gaps that it allows for each direction, and its highest stack.
    #[inline]
    fn place(&mut self, row: usize, gap: usize, way: usize) -> ([Gaps; 2], usize) {
        let sets = self.views.len();
        let (earlier, next) = self.tops.split_at_mut((row + 1) * sets);
        let mut summary = ([Gaps::MAX; 2], 0);
        for (set, ((view, top), next)) in self.views.iter().zip(&earlier[row * sets..]).zip(next).enumerate() {
            *next = if top.closes[way] >> gap & 1 == 1 {
                earlier[usize::from(top.below) * sets + set]
            } else {
                view.open(top, row, gap, way)
            };
            summary = summarize(summary, next);
        }
        summary
    }

    fn stretch(&self, nail: usize) -> Word {
        let mut stretch = self.others.clone();
        self.placed.iter().rev().for_each(|&(gap, way)| stretch.insert(gap, Letter::from_code(2 * nail + way)));
        stretch
    }
}

#[inline]
fn summarize((allowed, height): ([Gaps; 2], usize), top: &Top) -> ([Gaps; 2], usize) {
    ([0, 1].map(|way| allowed[way] & (top.opens | top.closes[way])), height.max(top.height.into()))
}

/// The reduced length of each beginning of some letters, from the empty one on.
fn reduced_lengths<'a>(letters: impl Iterator<Item = &'a Letter>) -> impl Iterator<Item = u8> {
    let (mut stack, mut height) = ([None; MAX_STRETCH + 2], 0);
    [0].into_iter().chain(letters.map(move |&letter| {
        stack[height + 1] = Some(letter);
        height = if stack[height] == Some(letter.inverse()) { height - 1 } else { height + 1 };
        height as u8
    }))
}

/// The reduced words that a stretch's beginnings leave on a fall set. Gaps that leave the same one are mates.
#[derive(Default)]
struct Tree {
    /// For each node and letter, the node that the letter leads to, or 0 if it has not been taken.
    edges: Vec<[u8; 256]>,
}

impl Tree {
    fn view(&mut self, letters: &[Letter], kept: Nails) -> View {
        const SIZE: usize = Gaps::BITS as usize;
        self.edges.resize(SIZE + 2, [0; 256]);
        let (mut node_of, mut gaps_at) = ([1u8; SIZE], [0; SIZE + 2]);
        let mut view = View { mates: [0; SIZE], mated_by: [0; SIZE] };
        let (mut node, mut fresh) = (1, 2);
        gaps_at[1] = 1;
        for (before, letter) in letters.iter().enumerate() {
            // Neither choice can be predicted, so both are made without a branch.
            let known = self.edges[node][letter.code()];
            let target = std::hint::select_unpredictable(known == 0, fresh, usize::from(known));
            let next = std::hint::select_unpredictable(kept.has(letter.nail()), target, node);
            self.edges[node][letter.code()] = next as u8;
            self.edges[next][letter.inverse().code()] = node as u8;
            fresh += usize::from(next == fresh);
            node = next;
            node_of[before + 1] = node as u8;
            view.mated_by[before + 1] = view.mated_by[before] | gaps_at[node];
            gaps_at[node] |= 2 << before;
        }
        for (letter, nodes) in letters.iter().zip(node_of.windows(2)) {
            self.edges[usize::from(nodes[0])][letter.code()] = 0;
            self.edges[usize::from(nodes[1])][letter.inverse().code()] = 0;
        }
        for (mates, &node) in view.mates.iter_mut().zip(&node_of[..=letters.len()]) {
            *mates = gaps_at[usize::from(node)];
        }
        view
    }
}
