//! Answer variables that nothing constrains. Their values are multiplied in, and never searched for.

use num_bigint::BigUint;

use crate::model::{Constraint, Domain, Model, Value};
use crate::search::{Control, Ending, Failure, Flow, Sink, Tally, Task, count_by_listing};

/// Answers listed between looks at the control.
const BATCH: u64 = 1024;

/// The positions of an answer, parted into those that a solver must decide and the rest.
pub(super) struct Loose<'a> {
    /// The positions whose variables occur in some clause or constraint.
    tied: Vec<usize>,
    loose: Vec<(usize, &'a Domain)>,
}

impl<'a> Loose<'a> {
    fn of(model: &'a Model) -> Self {
        let mut occurs = vec![false; model.vars().len()];
        let in_clauses = model.clauses().flatten().map(|lit| lit.var);
        in_clauses
            .chain(model.constraints().iter().flat_map(Constraint::vars))
            .for_each(|var| occurs[var.index()] = true);
        let mut parted = Self { tied: Vec::new(), loose: Vec::new() };
        for (position, &var) in model.answer_vars().iter().enumerate() {
            if occurs[var.index()] {
                parted.tied.push(position)
            } else {
                parted.loose.push((position, model.domain(var)))
            }
        }
        parted
    }

    /// Does a task other than optimising, given a search that lists an answer for each way to fill some positions.
    pub fn perform(
        model: &Model,
        task: Task,
        control: &Control,
        search: impl FnOnce(&[usize], Sink) -> Result<Ending, Failure>,
    ) -> Result<Ending, Failure> {
        let loose = Loose::of(model);
        let search = |sink: Sink| search(&loose.tied, sink);
        match task {
            Task::Count(_, census) => census.record(loose.count(search)?),
            _ => task.by_listing(|_, sink| loose.enumerate(control, sink, search)),
        }
    }

    fn enumerate(
        &self,
        control: &Control,
        sink: Sink,
        search: impl FnOnce(Sink) -> Result<Ending, Failure>,
    ) -> Result<Ending, Failure> {
        let ending = std::sync::OnceLock::new();
        let searched = search(&|answer| match self.vary(answer.to_vec(), control, sink) {
            Ending::Exhausted => Flow::Continue(()),
            early => Flow::Break(_ = ending.set(early)),
        })?;
        Ok(ending.into_inner().unwrap_or(searched))
    }

    fn count(&self, search: impl FnOnce(Sink) -> Result<Ending, Failure>) -> Result<Tally, Failure> {
        let Tally { count, ending } = count_by_listing(search)?;
        // Multiplying in a balanced tree keeps a million factors quick.
        let sizes = self.loose.iter().map(|(_, domain)| BigUint::from(domain.size()));
        Ok(Tally {
            count: itertools::Itertools::tree_reduce(sizes, |a, b| a * b).unwrap_or(1_u8.into()) * count,
            ending,
        })
    }

    /// Gives the sink an answer with every choice of loose values.
    fn vary(&self, mut answer: Vec<Value>, control: &Control, sink: Sink) -> Ending {
        self.loose.iter().for_each(|&(position, domain)| answer[position] = domain.min());
        let mut listed = 0;
        while sink(&answer).is_continue() {
            let Some(turning) = self.loose.iter().rposition(|&(position, domain)| answer[position] < domain.max())
            else {
                return Ending::Exhausted;
            };
            let (position, domain) = self.loose[turning];
            answer[position] = domain.nth(domain.rank(answer[position]) + 1);
            self.loose[turning + 1..].iter().for_each(|&(position, domain)| answer[position] = domain.min());
            listed += 1;
            if listed % BATCH == 0 && control.stopped() {
                return Ending::Stopped;
            }
        }
        Ending::Enough
    }
}
