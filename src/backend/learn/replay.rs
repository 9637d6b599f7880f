//! Checking, in debug builds, that a reason implies what it explains.
//!
//! The reason and the opposite of the inference are put into the root's domains, and a short search with just that
//! constraint's propagators looks for values that satisfy it. If there are any, the reason is wrong.

use itertools::Itertools;

use super::propagation::Explaining;
use crate::backend::network::{Member, Network};
use crate::model::Lit;
use crate::model::propagation::{Conflict, Lists, Narrowed, Plain};

/// This many reasons are checked as soon as they are given, and the rest when a conflict needs them.
const EAGER_CHECKS: usize = 300;
/// The dead ends after which a reason passes, though not every choice of values has been tried.
const MOST_DEAD_ENDS: usize = 16;
/// The rounds of propagation at one node, since bounds can creep.
const MOST_ROUNDS: usize = 32;
/// The variables that a search fixes, which bounds its depth and its time on a constraint with very many.
const DEEPEST: usize = 400;

pub struct Replay {
    /// Each constraint's propagators.
    groups: Lists<usize>,
    checks: usize,
}

/// One search for values that go against a reason.
struct Counterexample<'a> {
    members: Vec<&'a Member<dyn Explaining>>,
    claims: Vec<Lit>,
    dead_ends: usize,
}

impl Replay {
    pub fn new(network: &Network<dyn Explaining>) -> Self {
        let groups = network.members.iter().enumerate().map(|(number, member)| (member.group as usize, number));
        Self { groups: Lists::new(groups.clone().map(|pair| pair.0 + 1).max().unwrap_or(0), groups), checks: 0 }
    }

    pub fn is_young(&self) -> bool {
        self.checks < EAGER_CHECKS
    }

    /// Panics if `why` is seen not to imply `lit`, or failure. It leaves `root` as it was.
    pub fn check(
        &mut self,
        network: &Network<dyn Explaining>,
        member: usize,
        why: &[Lit],
        lit: Option<Lit>,
        root: &mut Plain,
    ) {
        self.checks += 1;
        let members =
            self.groups[network.members[member].group as usize].iter().map(|&number| &network.members[number]);
        let claims = why.iter().copied().chain(lit.map(|lit| !lit)).collect();
        let found = Counterexample { members: members.collect(), claims, dead_ends: 0 }.search(None, root);
        assert!(found.is_none(), "the reason {why:?} does not imply {lit:?}: the constraint allows {found:?}");
    }
}

impl Counterexample<'_> {
    fn search(&mut self, branch: Option<Lit>, store: &mut Plain) -> Option<Vec<Lit>> {
        store.push_level();
        let mut found = None;
        if self.dead_ends < MOST_DEAD_ENDS && store.level() < DEEPEST && self.settle(branch, store).is_ok() {
            let vars =
                self.members.iter().flat_map(|member| &member.scope).chain(self.claims.iter().map(|lit| &lit.var));
            found = match vars.clone().find(|&&var| !store.is_fixed(var)) {
                None => Some(vars.unique().map(|&var| var.is(store.min(var))).collect()),
                Some(&var) => {
                    let lower = var.at_most(store.min(var) + (store.max(var) - store.min(var)) / 2);
                    self.search(Some(lower), store).or_else(|| self.search(Some(!lower), store))
                }
            };
        } else {
            self.dead_ends += 1;
        }
        store.pop_level();
        found
    }

    fn settle(&self, branch: Option<Lit>, store: &mut Plain) -> Narrowed {
        for _ in 0..MOST_ROUNDS {
            self.claims.iter().chain(&branch).try_for_each(|&lit| store.enforce(lit))?;
            self.members.iter().try_for_each(|member| member.propagator.replay(store).map(drop))?;
            if std::iter::from_fn(|| store.next_change()).count() == 0 {
                return Ok(());
            }
        }
        Err(Conflict)
    }
}
