//! Up to 512 nodes of the search, worked on at once.
//!
//! Each choice has a bit for each node, which says whether it is still open there. Propagation is then the same few
//! ANDs and ORs whatever the node, and one vector instruction does them for all.

use super::lanes::{LANES, Lanes, Numbers};
use super::tables::{Tables, renumber};

/// What is the same for every batch.
pub struct Rules {
    /// The variables of each bar's table.
    pub scopes: Vec<Vec<usize>>,
    pub unknowns: usize,
    /// How many values are open to the unknowns.
    pub values: usize,
    pub distinct: bool,
}

/// A child of a node: the node's lane, and the variable and choice that are decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    lane: u32,
    var: u32,
    choice: u32,
}

pub struct Batch {
    /// Only what some lane still needs, so tables shrink as the search goes down.
    pub tables: Tables,
    /// The lanes in which each choice is open. Those of dead lanes mean nothing.
    pub open: Vec<Lanes>,
    pub alive: Lanes,
}

impl Batch {
    /// The one node in which nothing is decided.
    pub fn root(tables: Tables) -> Self {
        let mut alive = Lanes::ZERO;
        alive.insert(0);
        Self { open: vec![alive; tables.starts[tables.starts.len() - 1]], tables, alive }
    }

    /// About the most memory that a batch below this one takes.
    pub fn bytes(&self) -> usize {
        size_of::<Lanes>() * self.open.iter().filter(|lanes| lanes.any()).count()
            + self.tables.rows.iter().map(|rows| size_of_val(&rows[..])).sum::<usize>()
    }

    /// The batch whose lanes are these branches, not yet propagated.
    #[inline(always)]
    pub fn child(&self, rules: &Rules, branches: &[Branch]) -> Self {
        debug_assert!(branches.len() <= LANES && branches.is_sorted());
        let old = &self.tables;
        let (mut parents, mut alive, mut heirs) = (Lanes::ZERO, Lanes::ZERO, vec![Lanes::ZERO; LANES]);
        let mut deciders = vec![Lanes::ZERO; old.starts.len() - 1];
        for (lane, branch) in branches.iter().enumerate() {
            alive.insert(lane);
            parents.insert(branch.lane as usize);
            heirs[branch.lane as usize].insert(lane);
            deciders[branch.var as usize].insert(lane);
        }
        let (mut tables, mut open) = (Tables::default(), Vec::with_capacity(self.open.len()));
        let mut renumbered = vec![u32::MAX; self.open.len()];
        for (var, deciding) in deciders.into_iter().enumerate() {
            tables.starts.push(open.len());
            for choice in old.choices(var) {
                let lanes = self.open[choice] & parents;
                if lanes.any() {
                    let mut inherited = Lanes::ZERO;
                    if lanes == parents {
                        inherited = alive;
                    } else {
                        lanes.for_each(
                            #[inline(always)]
                            |lane| inherited |= heirs[lane],
                        );
                    }
                    renumbered[choice] = open.len() as u32;
                    open.push(inherited & !deciding);
                    tables.ranks.extend(old.ranks.get(choice));
                }
            }
        }
        tables.starts.push(open.len());
        for (lane, branch) in branches.iter().enumerate() {
            open[renumbered[branch.choice as usize] as usize].insert(lane);
        }
        for (rows, scope) in old.rows.iter().zip(&rules.scopes) {
            tables.rows.push(match scope.len() {
                4 => renumber(rows, 4, &renumbered),
                width => renumber(rows, width, &renumbered),
            });
        }
        Self { tables, open, alive }
    }

    /// The lanes that are solutions, and the branches of the other live ones on the variable with the fewest choices.
    #[inline(always)]
    pub fn branch(&self, rules: &Rules) -> (Lanes, Vec<Branch>) {
        let (mut fewest, mut undecided, mut leads) = (Numbers::ZERO, Lanes::ZERO, Vec::new());
        for var in (0..self.tables.starts.len() - 1).filter(|&var| self.tables.choices(var).len() > 1) {
            let mut choices = Numbers::ZERO;
            for &lanes in &self.open[self.tables.choices(var)] {
                choices.add_one(lanes);
            }
            let has_choice = self.alive & choices.above_one();
            // Deciding a load narrows two tables and splits the tree, so it is worth twice the branches.
            if var < rules.unknowns {
                choices.double();
            }
            let lanes = has_choice & (choices.at_most(&fewest) | !undecided);
            fewest.copy(&choices, lanes);
            undecided |= lanes;
            leads.push((var, lanes));
        }
        let (mut waiting, mut branches) = (undecided, Vec::new());
        for (var, lanes) in leads.into_iter().rev() {
            let chosen = lanes & waiting;
            waiting &= !lanes;
            for choice in self.tables.choices(var).take_while(|_| chosen.any()) {
                let branch = |lane| Branch { lane: lane as u32, var: var as u32, choice: choice as u32 };
                (self.open[choice] & chosen).for_each(|lane| branches.push(branch(lane)));
            }
        }
        // Siblings share a batch, which then needs few rows.
        branches.sort_unstable();
        (self.alive & !undecided, branches)
    }

    /// Visits each unknown in each of these lanes, which are solutions, with the rank of its value.
    pub fn read(&self, rules: &Rules, solved: Lanes, mut visit: impl FnMut(usize, usize, u32)) {
        for var in 0..rules.unknowns {
            for choice in self.tables.choices(var) {
                (self.open[choice] & solved).for_each(|lane| visit(lane, var, self.tables.ranks[choice]));
            }
        }
    }
}
