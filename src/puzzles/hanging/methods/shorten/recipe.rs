//! Ways to divide a rule's clauses into blocks, by dividing its nails into groups.

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::Nails;

/// Choices from each of some groups of nails. The block's clauses are all the unions of one choice from each.
pub type Block = Vec<Vec<Nails>>;

/// Groups of nails, each in one or two pieces.
///
/// Large groups make few blocks, whose words are short. Small groups make many, which can cancel more when they
/// are joined. The best words mix the two, so each block decides for itself which groups it takes piece by piece.
#[derive(Clone)]
pub struct Recipe {
    groups: Vec<Vec<Nails>>,
    /// A bit for each block and group, set if the block is divided further by the group's pieces.
    cuts: u64,
}

impl Recipe {
    /// Two groups of about the same size.
    pub fn halves(shape: &Shape) -> Self {
        let first = Nails::below(shape.count / 2);
        Self { groups: vec![vec![first], vec![Nails::below(shape.count) - first]], cuts: 0 }
    }

    pub fn random(shape: &Shape, rng: &mut Rng) -> Self {
        // A third group multiplies the blocks, and more are for a rule whose blocks are small in any case.
        let count = match shape.is_irregular() && rng.bool() {
            true => rng.usize(2..=shape.count),
            false => 2 + usize::from(rng.f32() < 0.1),
        };
        let groups = divide(shape, Nails::below(shape.count), count, rng);
        let groups = groups.into_iter().map(|group| divide(shape, group, rng.usize(1..=2), rng)).collect();
        Self { groups, cuts: rng.u64(..) | rng.u64(..) }
    }

    /// A small change to this recipe, which makes about so many blocks.
    pub fn varied(&self, shape: &Shape, blocks: usize, rng: &mut Rng) -> Self {
        let mut varied = self.clone();
        if rng.f32() < 0.25 {
            let group = &mut varied.groups[rng.usize(..self.groups.len())];
            *group = divide(shape, group.iter().copied().collect(), 2, rng);
        }
        varied.cuts ^= 1u64.rotate_left(rng.usize(..blocks * self.groups.len()) as u32);
        varied
    }

    /// The smallest groups.
    pub fn pieces(&self) -> Vec<Nails> {
        self.groups.concat()
    }

    /// Blocks that have each clause once.
    pub fn blocks(&self, shape: &Shape) -> Vec<Block> {
        let whole = self.groups.iter().map(|pieces| pieces.iter().copied().collect()).collect_vec();
        let (mut cuts, mut all) = (self.cuts, Vec::new());
        for block in blocks(shape.clauses.sets(), &whole) {
            let ways = block.into_iter().zip(&self.groups).map(|(choices, pieces)| {
                cuts = cuts.rotate_right(1);
                if cuts.leading_ones() > 0 { blocks(&choices, pieces) } else { vec![vec![choices]] }
            });
            all.extend(ways.collect_vec().into_iter().multi_cartesian_product().map(|ways| ways.concat()));
        }
        all.iter_mut().for_each(|block| block.retain(|choices| !choices[0].is_empty()));
        all
    }
}

/// Starts with a block for each clause, and merges blocks that differ in just one group.
fn blocks(clauses: &[Nails], groups: &[Nails]) -> Vec<Block> {
    let apart = |&clause: &Nails| groups.iter().map(|&group| vec![clause & group]).collect();
    (0..groups.len()).fold(clauses.iter().map(apart).collect(), |blocks: Vec<Block>, group| {
        let mut merged: FxHashMap<Block, Vec<Nails>> = FxHashMap::default();
        for mut block in blocks {
            let choices = std::mem::take(&mut block[group]);
            merged.entry(block).or_default().extend(choices);
        }
        let complete = |(mut block, mut choices): (Block, Vec<_>)| {
            choices.sort_unstable();
            block[group] = choices;
            block
        };
        merged.into_iter().map(complete).sorted().collect()
    })
}

/// Up to `count` groups, mostly of similar sizes.
///
/// Within a class only the numbers matter, so divisions that are copies of each other come out equal.
fn divide(shape: &Shape, nails: Nails, count: usize, rng: &mut Rng) -> Vec<Nails> {
    let home = |place: usize| if place < count || rng.usize(..3) > 0 { place % count } else { rng.usize(..count) };
    let mut homes = (0..nails.len()).map(home).collect_vec();
    rng.shuffle(&mut homes);
    let classes = shape.classes.members().iter().map(|&class| class & nails);
    let shares = |group: usize| {
        let members: Nails =
            nails.iter().zip(&homes).filter(|&(_, &home)| home == group).map(|(nail, _)| nail).collect();
        classes.clone().map(|class| (class & members).len()).collect_vec()
    };
    let mut free = classes.clone().map(Nails::iter).collect_vec();
    let take = |shares: Vec<usize>| free.iter_mut().zip(shares).flat_map(|(class, share)| class.take(share)).collect();
    (0..count.min(nails.len())).map(shares).sorted().map(take).collect()
}
