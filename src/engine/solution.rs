//! Solving a [`Model`] in one call.

use std::ops::Index;
use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Auto, Engine, Status};
use crate::backend::Backend;
use crate::model::{IntVar, Model, Role, Symmetries};
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle, Solutions};
use crate::search::{Control, Failure, Flow, Sense, Value, first_answer, lock};

/// A value for every variable of a model, read as `solution[var]`. The model has accepted it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Solution {
    values: Vec<Value>,
    objective: Option<Value>,
}

impl Solution {
    /// The value of the model's objective, if it has one.
    pub fn objective(&self) -> Option<Value> {
        self.objective
    }
}

impl Index<IntVar> for Solution {
    type Output = Value;

    fn index(&self, var: IntVar) -> &Value {
        &self.values[var.index()]
    }
}

/// Solving. With an objective, these are about the optimal solutions.
impl Model {
    /// A solution, or `None` if it is proved that there is none.
    pub fn solve(&self) -> Result<Option<Solution>, Failure> {
        Ok(self.solve_within(&Control::default())?.1)
    }

    /// What could be established under a control's limits, and the best solution found.
    pub fn solve_within(&self, control: &Control) -> Result<(Status, Option<Solution>), Failure> {
        let whole = Bare(self.with_every_var_in_answer());
        let outcome = Engine::auto().solve(&whole, control)?;
        Ok((outcome.status, outcome.answer.and_then(|answer| whole.complete(&answer))))
    }

    /// Every solution, in dictionary order. Those that differ only in hidden variables are one.
    pub fn solutions(&self) -> Result<Vec<Solution>, Failure> {
        let hides = self.vars().any(|var| self.role(var) == Role::Hidden);
        let (bare, found) =
            (Bare(if hides { self.clone() } else { self.with_every_var_in_answer() }), Mutex::default());
        Engine::auto().enumerate(&bare, Solutions::All, &Control::default(), &|answer| {
            let solution = bare.complete(answer);
            Vec::extend(&mut lock(&found), solution);
            Flow::Continue(())
        })?;
        Ok(lock(&found).drain(..).sorted().collect())
    }

    /// The number of solutions.
    pub fn count(&self) -> Result<BigUint, Failure> {
        Ok(Engine::auto().count(&Bare(self.clone()), Solutions::All, &Control::default())?.tally.count)
    }
}

/// A model as a puzzle, whose rule is the meaning of its constraints.
struct Bare(Model);

impl Bare {
    /// Finds values for the variables that an answer leaves out, if there are any that the model accepts.
    fn complete(&self, answer: &[Value]) -> Option<Solution> {
        let Self(model) = self;
        let values = if answer.len() == model.vars().len() {
            answer.to_vec()
        } else {
            let mut whole = model.with_every_var_in_answer();
            model.answer_vars().iter().zip(answer).for_each(|(&var, &value)| whole.restrict(var, value..=value));
            first_answer(|sink| Auto::new(Symmetries::default()).solve(&whole, &Control::default(), sink)).ok()?.0?
        };
        let objective = || model.objective().map(|objective| objective.sum.value(&values));
        model.accepts(&values).then(objective).map(|objective| Solution { values, objective })
    }
}

impl Puzzle for Bare {
    fn model(&self) -> Result<Model, Failure> {
        Ok(self.0.clone())
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        self.complete(answer).map(drop).ok_or_else(|| Fault("it breaks a constraint".into()))
    }

    fn read_answer(&self, _: &Claim) -> Result<Vec<Value>, InputError> {
        Err(InputError::new("a bare model has no written answers"))
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        *out += &format!("{answer:?}\n");
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &serde_json::json!({ "values": answer }))
    }

    fn sense(&self) -> Option<Sense> {
        self.0.objective().map(|objective| objective.sense)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.complete(answer)?.objective
    }
}

#[test]
fn solutions_give_every_variable_and_count_hidden_ones_once() {
    use crate::model::{ge, le};
    let mut m = Model::new();
    let (x, slack) = (m.int("x", 1..=4), m.var(Role::Hidden, 0..=9));
    let double = m.define(2 * x);
    m.require(le(x + slack, 3));
    let all = m.solutions().unwrap();
    assert_eq!(all.iter().map(|solution| (solution[x], solution[double])).collect_vec(), [(1, 2), (2, 4), (3, 6)]);
    assert_eq!((all[2][slack], m.count().unwrap()), (0, 3u8.into()));
    m.optimize(Sense::Maximize, double);
    assert_eq!((m.solve().unwrap().unwrap().objective(), m.count().unwrap()), (Some(6), 1u8.into()));
    m.require(ge(x, 4));
    assert_eq!(m.solve(), Ok(None));
}
