//! Cutting a model's answers into parts for different machines.

use super::problem::Problem;
use super::state::State;
use crate::model::{Lit, Model, Role};
use crate::search::{Control, split};

/// Splits the answers into disjoint conjunctions of literals on variables that are not hidden. Between them they hold
/// every answer. There are `at_least` of them, or fewer if propagation leaves no more, and they depend on nothing else.
pub(crate) fn cubes(model: &Model, at_least: usize) -> Vec<Vec<Lit>> {
    let control = Control::default();
    let Ok((problem, store)) = Problem::new(model, None) else { return Vec::new() };
    let Ok(mut state) = State::new(&problem, store, &control, |_| true) else { return Vec::new() };
    // A node is a cube, and whether an answer variable may still be open in it.
    let size = |&(_, is_open): &(Vec<Lit>, bool)| is_open.then_some(());
    let cubes = split(&control, vec![(Vec::new(), true)], at_least, size, |(cube, _), children| {
        state.push_level();
        if cube.iter().all(|&lit| state.store.enforce(lit).is_ok()) && state.propagate(&control).is_ok() {
            match halve(&state) {
                None => children.push((cube, false)),
                Some(lower) => {
                    for half in [lower, !lower] {
                        state.push_level();
                        if state.assume(half, &control).is_ok() {
                            children.push(([&cube[..], &[half]].concat(), true));
                        }
                        state.pop_level();
                    }
                }
            }
        }
        state.pop_level();
        Ok(())
    });
    cubes.expect("nothing stops this control").into_iter().map(|(cube, _)| cube).collect()
}

/// The lower half of the smallest open domain of an answer variable.
fn halve(state: &State) -> Option<Lit> {
    let (store, model) = (&state.store, state.problem.model);
    let open = model.vars().filter(|&var| model.role(var) == Role::Answer && !store.is_fixed(var));
    let var = open.min_by_key(|&var| store.size(var))?;
    let (min, max) = store.bounds(var);
    let median = store.has_bitset(var).then(|| store.values(var).nth(store.size(var) as usize / 2 - 1)).flatten();
    Some(var.at_most(median.unwrap_or(min + (max - min) / 2)))
}
