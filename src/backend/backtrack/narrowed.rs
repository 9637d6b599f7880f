//! Handing what propagation knows to another solver.

use super::from_root;
use crate::model::{Domain, Model, Role};
use crate::search::Control;

/// A domain with more values is handed on as its bounds, since a list takes 64 times the room of a bitset.
const MOST_LISTED: u64 = 1024;

/// The same answers, from domains that propagation has cut down. It is the model as it stands if that takes long,
/// or finds no answer.
pub(crate) fn narrowed(model: &Model, control: &Control) -> Model {
    let mut narrowed = model.clone();
    _ = from_root(
        model,
        None,
        control,
        |_| false,
        |root| {
            let store = &root.store;
            let is_known = |&var: &_| root.problem.has_every_variable || model.role(var) != Role::Derived;
            for var in model.vars().filter(is_known).filter(|&var| store.size(var) < model.domain(var).size()) {
                let left: Domain = if store.has_bitset(var) && store.size(var) <= MOST_LISTED {
                    store.values(var).collect()
                } else {
                    (store.min(var)..=store.max(var)).into()
                };
                narrowed.restrict(var, left);
            }
        },
    );
    narrowed
}
