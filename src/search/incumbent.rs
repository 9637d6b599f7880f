//! The best answer so far and the proved bound, shared by all who optimise one puzzle.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::{Control, Failure, Flow, Value, lock};

/// Which way an objective improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Less is better.
    Minimize,
    /// More is better.
    Maximize,
}

impl Sense {
    /// Turns a score into a cost, of which less is better, and a cost back into a score.
    pub fn cost(self, score: Value) -> Value {
        match self {
            Self::Minimize => score,
            Self::Maximize => -score,
        }
    }
}

/// Keeps the best score offered, and cancels the search once a proved bound meets it.
pub struct Incumbent<'a> {
    sense: Sense,
    best_cost: AtomicI64,
    least_cost: AtomicI64,
    /// The best answer. It is held while an improvement is passed on, so that improvements arrive in order.
    answer: Mutex<Vec<Value>>,
    on_improvement: &'a (dyn Fn(&[Value], Value) -> Flow + Sync),
    control: Control,
}

impl<'a> Incumbent<'a> {
    /// `control` is cancelled when the optimum is proved or `on_improvement` has had enough.
    pub fn new(sense: Sense, control: &Control, on_improvement: &'a (dyn Fn(&[Value], Value) -> Flow + Sync)) -> Self {
        Self {
            sense,
            best_cost: Value::MAX.into(),
            least_cost: Value::MIN.into(),
            answer: Mutex::default(),
            on_improvement,
            control: control.clone(),
        }
    }

    /// Which way the score improves.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The best score so far. Cheap enough to read at every node.
    pub fn best(&self) -> Option<Value> {
        let cost = self.best_cost.load(Relaxed);
        (cost != Value::MAX).then(|| self.sense.cost(cost))
    }

    /// The best answer so far, and its score.
    pub fn answer(&self) -> Option<(Vec<Value>, Value)> {
        let answer = lock(&self.answer);
        self.best().map(|score| (answer.clone(), score))
    }

    /// The score that no answer can beat, as far as is proved.
    pub fn bound(&self) -> Option<Value> {
        let cost = self.least_cost.load(Relaxed);
        (cost != Value::MIN).then(|| self.sense.cost(cost))
    }

    /// Whether the best answer is proved optimal.
    pub fn is_optimal(&self) -> bool {
        self.best().is_some() && self.best() == self.bound()
    }

    /// Offers an answer, which is dropped unless it is the best yet. Says whether to search on.
    pub fn offer(&self, answer: &[Value], score: Value) -> Flow {
        let mut best = lock(&self.answer);
        let cost = self.sense.cost(score);
        if cost >= self.best_cost.fetch_min(cost, Relaxed) {
            return Flow::Continue(());
        }
        answer.clone_into(&mut best);
        if (self.on_improvement)(answer, score).is_break() || self.is_settled() {
            self.control.cancel();
            return Flow::Break(());
        }
        Flow::Continue(())
    }

    /// Records a proof that no answer, not even one that was offered already, is better than `bound`.
    pub fn prove(&self, bound: Value) {
        let _turn = lock(&self.answer);
        self.least_cost.fetch_max(self.sense.cost(bound), Relaxed);
        if self.is_settled() {
            self.control.cancel();
        }
    }

    /// Whether the bound has met the best answer, or passed it.
    fn is_settled(&self) -> bool {
        self.best().is_some() && self.best_cost.load(Relaxed) <= self.least_cost.load(Relaxed)
    }

    /// Fails if an answer beats the bound, for then some proof was wrong.
    pub fn verify(&self) -> Result<(), Failure> {
        match (self.best(), self.bound()) {
            (Some(best), Some(bound)) if self.sense.cost(best) < self.sense.cost(bound) => Err(Failure::Wrong(
                format!("a solver claimed that no answer is better than {bound}, but one has the objective {best}"),
            )),
            _ => Ok(()),
        }
    }
}
