//! The truth of a relation, in a shape that can be stated as clauses with no variable for the whole.

use std::ops::Not;

use super::Builder;
use crate::model::Lit;

#[derive(Clone)]
pub enum Form {
    All(Vec<Lit>),
    Any(Vec<Lit>),
    /// Both hold, or neither.
    Same(Lit, Lit),
}

impl Form {
    pub fn of(lit: Lit) -> Self {
        Self::All(vec![lit])
    }
}

impl Not for Form {
    type Output = Self;

    fn not(self) -> Self {
        let negated = |lits: Vec<Lit>| lits.into_iter().map(Lit::not).collect();
        match self {
            Self::All(lits) => Self::Any(negated(lits)),
            Self::Any(lits) => Self::All(negated(lits)),
            Self::Same(first, second) => Self::Same(first, !second),
        }
    }
}

impl Builder<'_> {
    pub fn require(&mut self, form: Form) {
        self.require_if(self.circuit.known(true), form);
    }

    pub fn require_if(&mut self, condition: Lit, form: Form) {
        let mut clause = |mut lits: Vec<Lit>| {
            lits.push(!condition);
            self.conditions.push(self.circuit.any(lits));
        };
        match form {
            Form::All(lits) => lits.into_iter().for_each(|lit| clause(vec![lit])),
            Form::Any(lits) => clause(lits),
            Form::Same(first, second) => [vec![!first, second], vec![first, !second]].into_iter().for_each(clause),
        }
    }

    /// A literal that holds exactly when the form does.
    pub fn literal(&mut self, form: Form) -> Lit {
        let always = self.circuit.known(true);
        match form {
            Form::All(lits) => self.circuit.all(lits),
            Form::Any(lits) => self.circuit.any(lits),
            Form::Same(known, other) | Form::Same(other, known) if known.var == always.var => {
                if known == always {
                    other
                } else {
                    !other
                }
            }
            // Four clauses on one new variable do what would take three gates.
            Form::Same(..) => {
                let truth = self.circuit.var(self.derived, 0..=1).is(1);
                self.require_if(!truth, !form.clone());
                self.require_if(truth, form);
                truth
            }
        }
    }
}
