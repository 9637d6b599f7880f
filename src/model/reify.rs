//! The truth of a global constraint as a literal.

use super::decompose::{Primitives, When};
use super::{Domain, Halt, IntVar, Invalid, Linear, Lit, Model, Role, Unit};

/// The most literals that the two decompositions of one constraint may announce.
const MOST_LITERALS: u64 = 20_000_000;

/// A constraint whose opposite can be stated too.
pub(crate) trait Negate: Unit {
    /// States in primitives that it does not hold: the helpers guess a witness of that.
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt>;
}

impl Model {
    /// A literal that holds exactly when the constraint does. It takes [`Automaton`](super::Automaton) and the
    /// constraints on graphs and intervals. They lose their propagators, so [`Self::require`] is much faster.
    #[expect(private_bounds, reason = "only this crate's constraints can be negated")]
    pub fn reify_global(&mut self, constraint: &impl Negate) -> Lit {
        let holds = self.var(self.role_over(constraint.vars()), 0..=1).is(1);
        let examined = self.examine_unit(constraint);
        self.record(examined);
        if examined.is_ok() && !constraint.vars().into_iter().any(|var| self.domain(var).is_empty()) {
            let out = &mut Hidden(self);
            let stated = constraint.decompose(&mut When { guard: holds, out });
            let stated = stated.and_then(|()| constraint.negate(&mut When { guard: !holds, out }));
            self.record(Invalid::Malformed("a global constraint is too large to negate").unless(stated.is_ok()));
        }
        holds
    }
}

/// Adds primitives to a model, with hidden helpers.
struct Hidden<'a>(&'a mut Model);

impl Primitives for Hidden<'_> {
    fn domain(&self, var: IntVar) -> &Domain {
        self.0.domain(var)
    }

    fn helper(&mut self, domain: Domain) -> Result<IntVar, Halt> {
        Ok(self.0.var(Role::Hidden, domain))
    }

    fn expect(&mut self, literals: u64) -> Result<(), Halt> {
        if literals <= MOST_LITERALS { Ok(()) } else { Err(Halt::too_large(MOST_LITERALS, "literals")) }
    }

    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        self.0.clause(lits.iter().copied());
        Ok(())
    }

    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        self.0.at_most_one(lits.iter().copied());
        Ok(())
    }

    fn linear(&mut self, linear: &Linear) -> Result<(), Halt> {
        self.0.require(linear.clone());
        Ok(())
    }
}
