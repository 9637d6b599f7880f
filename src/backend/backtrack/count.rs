//! Counting: the independent parts of a model are counted apart, and multiplied.

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::primal::take_turns;
use super::search::{Context, Dfs, Goal, ParallelDfs};
use super::state::State;
use crate::model::{IntVar, Role};
use crate::search::{Ending, Flow, Tally};

pub fn count(root: State, context: &Context) -> Tally {
    let model = root.problem.model;
    let (free, bound): (Vec<_>, Vec<_>) =
        model.vars().filter(|&var| !root.store.is_fixed(var)).partition(|&var| root.is_free(var));
    let free = free.into_iter().filter(|&var| model.role(var) != Role::Hidden);
    let mut factors = free.map(|var| BigUint::from(root.store.size(var))).collect_vec();
    let parts = independent_parts(&root, bound);
    // One part with no solution would make it a waste to count the others, and their product no lower bound.
    if parts.len() > 1 {
        let ending = take_turns(root.clone(), &context.aimed_at(Goal::List(&|_| Flow::Break(()))));
        if ending != Ending::Enough {
            return Tally { count: BigUint::ZERO, ending };
        }
    }
    let (mut search, mut ending) = (ParallelDfs::new(Dfs::new(root)), Ending::Exhausted);
    for part in &parts {
        let main = search.main();
        main.brancher.focus(&main.state, part.iter().copied());
        search.restart(context);
        ending = search.finish(context);
        factors.push(search.count().max(u8::from(parts.len() > 1).into()));
        if ending != Ending::Exhausted {
            break;
        }
    }
    // Multiplying as a tree keeps a million factors from taking quadratic time.
    Tally { count: factors.into_iter().tree_reduce(|a, b| a * b).unwrap_or(1u8.into()), ending }
}

/// Groups variables so that no constraint that still matters has two groups' variables. The smallest is first.
fn independent_parts(root: &State, vars: Vec<IntVar>) -> Vec<Vec<IntVar>> {
    let problem = root.problem;
    let mut linked = UnionFind::<usize>::new(problem.model.vars().len());
    let mut link = |scope: &mut dyn Iterator<Item = IntVar>| {
        for (one, other) in scope.filter(|&var| !root.store.is_fixed(var)).tuple_windows() {
            linked.union(one.index(), other.index());
        }
    };
    for (_, member) in problem.members.iter().enumerate().filter(|&(number, _)| !root.is_entailed(number)) {
        link(&mut member.scope.iter().copied());
    }
    for clause in problem.model.clauses().filter(|clause| !root.is_satisfied(clause)) {
        link(&mut clause.iter().map(|lit| lit.var));
    }
    let labels = linked.into_labeling();
    let parts = vars.into_iter().into_group_map_by(|var| labels[var.index()]);
    parts.into_values().sorted_by_key(|part| (part.len(), part[0])).collect()
}
