//! Tree decompositions, by eliminating the variable whose neighbours lack the fewest edges (min-fill).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;

use crate::search::Control;

/// The most pairs of variables that may share a scope.
const MOST_EDGES: usize = 1 << 23;
/// A variable with more neighbours is not eliminated. No counter gains by a bag so large.
const WIDEST_BAG: usize = 160;
/// After so many steps the number of neighbours stands in for the missing edges, and after ten times as many it ends.
const EFFORT: u64 = 1 << 26;

/// The variables in the order of elimination, each with its neighbours at the time.
pub(super) struct Elimination {
    pub bags: Vec<(u32, Vec<u32>)>,
    /// The variables that were too costly to eliminate.
    pub core: Vec<u32>,
    pub work: u64,
}

struct Graph {
    neighbours: Vec<Vec<u32>>,
    marks: Vec<u64>,
    /// Also serves as a mark that has not been used.
    work: u64,
}

impl Graph {
    fn mark_neighbours(&mut self, var: u32) -> u64 {
        self.work += 1 + self.neighbours[var as usize].len() as u64;
        self.neighbours[var as usize].iter().for_each(|&other| self.marks[other as usize] = self.work);
        self.work
    }

    fn cost(&mut self, var: u32) -> (usize, usize) {
        let degree = self.neighbours[var as usize].len();
        let pairs = degree * degree.saturating_sub(1);
        if degree > WIDEST_BAG || self.work > EFFORT {
            return (pairs, degree);
        }
        let mark = self.mark_neighbours(var);
        let mut present = 0;
        for &other in &self.neighbours[var as usize] {
            let around = &self.neighbours[other as usize];
            present += around.iter().filter(|&&third| self.marks[third as usize] == mark).count();
            self.work += around.len() as u64;
        }
        (pairs - present, degree)
    }

    fn eliminate(&mut self, var: u32) -> Vec<u32> {
        let bag = std::mem::take(&mut self.neighbours[var as usize]);
        for &other in &bag {
            self.neighbours[other as usize].retain(|&third| third != var);
            let mark = self.mark_neighbours(other);
            let missing = bag.iter().filter(|&&third| third != other && self.marks[third as usize] != mark);
            self.neighbours[other as usize].extend(missing);
            self.work += bag.len() as u64;
        }
        bag
    }
}

impl Elimination {
    pub fn new<S: AsRef<[u32]>>(
        vars: usize,
        scopes: impl Iterator<Item = S> + Clone,
        control: &Control,
    ) -> Option<Self> {
        (scopes.clone().map(|scope| scope.as_ref().len().pow(2)).sum::<usize>() <= MOST_EDGES).then_some(())?;
        let mut graph = Graph { neighbours: vec![Vec::new(); vars], marks: vec![0; vars], work: 0 };
        for scope in scopes {
            for &var in scope.as_ref() {
                graph.neighbours[var as usize].extend(scope.as_ref().iter().filter(|&&other| other != var));
            }
        }
        for around in &mut graph.neighbours {
            around.sort_unstable();
            around.dedup();
        }
        let mut costs = (0..vars as u32).map(|var| Some(graph.cost(var))).collect_vec();
        let mut queue: BinaryHeap<_> = costs.iter().copied().zip(0_u32..).map(Reverse).collect();
        let mut bags = Vec::new();
        while let Some(Reverse((cost, var))) = queue.pop() {
            if cost != costs[var as usize] || graph.neighbours[var as usize].len() > WIDEST_BAG {
                continue;
            }
            if graph.work > 10 * EFFORT || (bags.len().is_multiple_of(256) && control.stopped()) {
                break;
            }
            costs[var as usize] = None;
            let bag = graph.eliminate(var);
            for &other in &bag {
                costs[other as usize] = Some(graph.cost(other));
                queue.push(Reverse((costs[other as usize], other)));
            }
            bags.push((var, bag));
        }
        let core = costs.iter().positions(Option::is_some).map(|var| var as u32).collect();
        Some(Self { bags, core, work: graph.work })
    }

    pub fn width(&self) -> usize {
        self.bags.iter().map(|(_, bag)| bag.len()).fold(self.core.len(), usize::max)
    }

    /// For each variable, how far the nearest bag that holds it is from the middle of the tree.
    pub fn depths(&self) -> Vec<u32> {
        // The core is one last bag, and the root of all.
        let root = self.bags.len();
        let mut node_of = vec![root; root + self.core.len()];
        self.bags.iter().enumerate().for_each(|(node, &(var, _))| node_of[var as usize] = node);
        let (mut links, mut sizes) = (vec![Vec::new(); root + 1], vec![1; root + 1]);
        let mut is_middle = vec![false; root + 1];
        for (node, (_, bag)) in self.bags.iter().enumerate() {
            let parent = bag.iter().map(|&other| node_of[other as usize]).min().unwrap_or(root);
            links[node].push(parent);
            links[parent].push(node);
            sizes[parent] += sizes[node];
            is_middle[node] = 2 * sizes[node] > node_of.len();
        }
        let middle = is_middle.into_iter().position(|is_middle| is_middle).unwrap_or(root);
        let mut depths = vec![u32::MAX; node_of.len()];
        let mut queue = VecDeque::from([(middle, middle, 0)]);
        while let Some((node, from, depth)) = queue.pop_front() {
            let (own, others) = self.bags.get(node).map_or((None, &self.core), |(var, bag)| (Some(var), bag));
            let new = others.iter().chain(own).filter(|&&var| depths[var as usize] == u32::MAX).collect_vec();
            new.iter().for_each(|&&var| depths[var as usize] = depth);
            let depth = depth + u32::from(!new.is_empty());
            queue.extend(links[node].iter().filter(|&&next| next != from).map(|&next| (next, node, depth)));
        }
        depths
    }
}
