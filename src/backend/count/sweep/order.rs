//! Orders of a part's variables in which few rules cross any cut.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;

use crate::backend::count::part::{Condition, Part, Scope};
use crate::model::Role;

/// A tie with this many times the usual number of variables, such as a total, says nothing about which are near.
const WIDE: usize = 4;
/// The far corners that a side is tried towards.
const CORNERS: usize = 3;
/// A greedy order heeds how many variables a tie has left once they are this few.
const NEARLY_READ: usize = 4;
/// What opening a tie costs a greedy order. Each number up to [`NEARLY_READ`] divides it.
const OPENING: i64 = 12;

pub(super) type Order = Vec<u32>;

/// Which variables should be read close together.
pub(super) struct Ties {
    ties: Vec<Scope>,
    of_var: Vec<Vec<u32>>,
    is_answer: Vec<bool>,
    widest: usize,
}

impl Ties {
    pub fn new(part: &Part) -> Self {
        let mut ties = Vec::new();
        for rule in &part.rules {
            let own = match rule.condition {
                Condition::Clause(_) => None,
                Condition::Constraint(constraint) => constraint.unit().ties(&part.domains),
            };
            match own {
                None => ties.push(rule.scope.clone()),
                Some(own) => {
                    ties.extend(own.into_iter().map(|tie| tie.into_iter().filter_map(|var| part.number(var)).collect()))
                }
            }
        }
        let mut of_var = vec![Vec::new(); part.vars.len()];
        ties.retain(|tie| tie.len() > 1);
        for (number, tie) in (0..).zip(&mut ties) {
            tie.retain(|var| {
                let is_new = of_var[*var as usize].last() != Some(&number);
                of_var[*var as usize].extend(is_new.then_some(number));
                is_new
            });
        }
        let usual = ties.iter().map(Scope::len).sorted_unstable().nth(ties.len() / 2).unwrap_or(0);
        let is_answer = part.numbers().map(|var| part.role(var) == Role::Answer).collect();
        Self { ties, of_var, is_answer, widest: WIDE * usual }
    }

    fn vars(&self) -> std::ops::Range<u32> {
        0..self.of_var.len() as u32
    }

    /// As declared, but with each helper just after the variables that it is defined by.
    pub fn declared(&self) -> Order {
        let mut ranks: Vec<u32> = self.vars().collect();
        for var in self.vars().filter(|&var| !self.is_answer[var as usize]) {
            let ties = self.of_var[var as usize].iter().map(|&tie| &self.ties[tie as usize]);
            let ties = ties.filter(|tie| tie.len() <= self.widest);
            let latest =
                |tie: &Scope| tie.iter().filter(|&&other| other < var).map(|&other| ranks[other as usize]).max();
            let defining = ties.clone().filter(|tie| tie.iter().all(|&other| other <= var));
            ranks[var as usize] = defining.filter_map(latest).max().or(ties.filter_map(latest).min()).unwrap_or(var);
        }
        self.vars().sorted_by_key(|&var| ranks[var as usize]).collect()
    }

    /// Orders that depend on the shape of the part, each with the likeliest first. A larger `variety` gives more.
    pub fn candidates(&self, variety: usize) -> Vec<Order> {
        let degree = |var: &u32| self.of_var[*var as usize].len();
        let farthest = |levels: &[u32]| self.vars().max_by_key(|var| (levels[*var as usize], Reverse(degree(var))));
        let start = self.vars().min_by_key(degree).unwrap_or(0);
        let corner = farthest(&self.spread(&[start]).1).unwrap_or(0);
        let (diagonal, mut nearest) = self.spread(&[corner]);
        let by_rule = self.ties.iter().filter(|tie| tie.len() <= self.widest).flatten().copied();
        let mut orders = vec![by_rule.chain(self.vars()).unique().collect(), self.greedy(&diagonal, false), diagonal];
        // The corners of a grid are few-tied and far from each other, and a sweep that starts on a side stays straight.
        for _ in 0..CORNERS.min(variety) {
            let merit = |var: &u32| u64::from(nearest[*var as usize]) * 1024 / degree(var).max(1).pow(2) as u64;
            let other = self.vars().max_by_key(merit).unwrap_or(0);
            let (from_other, levels) = self.spread(&[other]);
            nearest.iter_mut().zip(levels).for_each(|(nearest, level)| *nearest = level.min(*nearest));
            let straight = self.spread(&self.side(corner, other)).0;
            orders.extend([self.greedy(&straight, false), self.greedy(&from_other, true), straight, from_other]);
        }
        let mut random = fastrand::Rng::with_seed(0);
        for turn in CORNERS..variety {
            orders.push(self.greedy(&self.spread(&[random.u32(self.vars())]).0, turn % 2 == 0));
        }
        orders.into_iter().unique().sorted_by_cached_key(|order| self.cost(order)).collect()
    }

    /// The sum of the squares of the numbers of ties that cross each cut.
    fn cost(&self, order: &[u32]) -> u64 {
        let mut left = self.ties.iter().map(Scope::len).collect_vec();
        let (mut crossing, mut cost) = (0_u64, 0_u64);
        for &var in order {
            for &tie in &self.of_var[var as usize] {
                crossing += u64::from(left[tie as usize] == self.ties[tie as usize].len());
                left[tie as usize] -= 1;
                crossing -= u64::from(left[tie as usize] == 0);
            }
            cost = cost.saturating_add(crossing * crossing);
        }
        cost
    }

    /// Breadth first from some variables, as Cuthill and McKee order a matrix, and each variable's distance from them.
    fn spread(&self, seeds: &[u32]) -> (Order, Vec<u32>) {
        let mut levels = vec![u32::MAX; self.of_var.len()];
        seeds.iter().for_each(|&seed| levels[seed as usize] = 0);
        let (mut order, mut is_met) = (seeds.to_vec(), vec![false; self.ties.len()]);
        let (mut put_off, mut unreached) = (VecDeque::new(), self.vars());
        for next in 0..levels.len() {
            if next == order.len() {
                let is_new = |var: &u32| levels[*var as usize] == u32::MAX;
                let seed = std::iter::from_fn(|| put_off.pop_front()).chain(&mut unreached).find(is_new);
                let seed = seed.expect("a variable is not yet in the order");
                levels[seed as usize] = levels[order[next - 1] as usize] + 1;
                order.push(seed);
            }
            let level = levels[order[next] as usize] + 1;
            for &tie in &self.of_var[order[next] as usize] {
                match &self.ties[tie as usize] {
                    _ if std::mem::replace(&mut is_met[tie as usize], true) => {}
                    wide if wide.len() > self.widest => put_off.extend(wide.iter().copied()),
                    near => {
                        for &var in near {
                            if levels[var as usize] == u32::MAX {
                                levels[var as usize] = level;
                                order.push(var);
                            }
                        }
                    }
                }
            }
        }
        (order, levels)
    }

    /// A shortest path that keeps to variables with few ties, which is to the edge of a grid.
    fn side(&self, from: u32, to: u32) -> Vec<u32> {
        let (mut previous, mut is_met) = (vec![None; self.of_var.len()], vec![false; self.ties.len()]);
        let mut queue = BinaryHeap::from([Reverse((0, to, to))]);
        while let Some(Reverse((length, var, via))) = queue.pop() {
            if previous[var as usize].is_some() {
                continue;
            }
            previous[var as usize] = Some(via);
            for &tie in &self.of_var[var as usize] {
                let members = &self.ties[tie as usize];
                if members.len() <= self.widest && !std::mem::replace(&mut is_met[tie as usize], true) {
                    let crowd = members.iter().map(|&other| self.of_var[other as usize].len()).sum::<usize>();
                    let step = |other: u32| crowd + self.of_var[other as usize].len() * members.len();
                    queue.extend(members.iter().map(|&other| Reverse((length + step(other), other, var))));
                }
            }
        }
        std::iter::successors(Some(from), |&var| previous[var as usize].filter(|&via| via != var)).collect()
    }

    /// Always the variable that opens fewest ties and comes nearest to closing most. Among equals it follows `guide`,
    /// or stays close to the last variable.
    fn greedy(&self, guide: &[u32], stays_close: bool) -> Order {
        let price = |size: usize, left: usize| match left {
            _ if left == size => OPENING,
            1..=NEARLY_READ => -OPENING / left as i64,
            _ => 0,
        };
        let mut left = self.ties.iter().map(Scope::len).collect_vec();
        let mut prices = self.of_var.iter().map(|ties| Some(OPENING * ties.len() as i64)).collect_vec();
        let mut ranks = vec![0; guide.len()];
        (0_i64..).zip(guide).for_each(|(rank, &var)| ranks[var as usize] = rank);
        let (mut queue, mut order, mut guide) = (BinaryHeap::new(), Vec::new(), guide.iter().copied());
        loop {
            let queued = std::iter::from_fn(|| queue.pop())
                .find(|&Reverse((price, _, _, var))| prices[var as usize] == Some(price));
            let queued = queued.map(|Reverse((.., var)): Reverse<(i64, i64, i64, u32)>| var);
            let Some(var) = queued.or_else(|| guide.find(|&var| prices[var as usize].is_some())) else { return order };
            prices[var as usize] = None;
            order.push(var);
            let recency = if stays_close { -(order.len() as i64) } else { 0 };
            for &tie in &self.of_var[var as usize] {
                let (members, left) = (&self.ties[tie as usize], &mut left[tie as usize]);
                *left -= 1;
                let change = price(members.len(), *left) - price(members.len(), *left + 1);
                for &other in members.iter().take_while(|_| change != 0) {
                    if let Some(price) = &mut prices[other as usize] {
                        *price += change;
                        if members.len() <= self.widest {
                            queue.push(Reverse((*price, recency, ranks[other as usize], other)));
                        }
                    }
                }
            }
        }
    }
}
