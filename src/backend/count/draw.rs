//! What a count tells about single solutions: a uniform draw, and the values that occur in any.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::attempt::Attempt;
use super::cover::choice;
use super::parity::Parity;
use super::part::Part;
use super::sweep::Diagram;
use super::tactic::{Progress, Tactic};
use super::{Counter, Counting, SPELL, allowance, parts_of};
use crate::model::{Domain, IntVar, Model, Role, Value};
use crate::search::{Control, Ending};

/// The most work for a diagram, which keeps every state: about two seconds, and under a gigabyte.
const MOST_DIAGRAM_WORK: u64 = 1 << 30;
/// A diagram merges no symmetric states. If it takes this many times as long as the count, halving is the quicker way.
const DIAGRAM_FACTOR: u64 = 32;

/// A number below a bound, each as likely as any other.
pub(super) fn below(bound: &BigUint, random: &mut fastrand::Rng) -> BigUint {
    debug_assert!(!bound.is_zero());
    let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
    loop {
        random.fill(&mut bytes);
        let number = BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() as u64 - bound.bits());
        if number < *bound {
            return number;
        }
    }
}

fn counted(progress: Progress) -> Result<BigUint, Ending> {
    match progress {
        Progress::Counted(count) => Ok(count),
        Progress::Paused | Progress::GaveUp => Err(Ending::Stopped),
    }
}

/// All that is known of a part that has solutions.
enum Study<'p> {
    Parity(Parity<'p>),
    Diagram(Diagram),
    /// Only its count, and the answer variable that it is best to fix first.
    Count(BigUint, Option<IntVar>),
}

impl<'p> Study<'p> {
    /// The error is `Exhausted` if there is no solution.
    fn of(part: &'p Arc<Part<'p>>, control: &Control) -> Result<Self, Ending> {
        if let Some(parity) = Parity::of_whole(part, control) {
            return if parity.is_solvable { Ok(Self::Parity(parity)) } else { Err(Ending::Exhausted) };
        }
        let mut attempt = Attempt::new(part.clone());
        let count = counted(attempt.advance(allowance(control), control))?;
        if count.is_zero() {
            return Err(Ending::Exhausted);
        }
        let plan = attempt.winner();
        let most = MOST_DIAGRAM_WORK.min(DIAGRAM_FACTOR * attempt.spent() + SPELL);
        drop(attempt);
        if let Some(mut diagram) = plan.clone().map(Diagram::new) {
            while diagram.spent() as f64 + diagram.forecast().unwrap_or(0.0) < most as f64 || diagram.spent() == 0 {
                match diagram.advance(diagram.spent() + SPELL / 4, control) {
                    Progress::Counted(_) => return Ok(Self::Diagram(diagram)),
                    Progress::Paused if !control.stopped() => {}
                    Progress::Paused | Progress::GaveUp => break,
                }
            }
        }
        let order = plan.iter().flat_map(|plan| &plan.steps).map(|step| step.var).chain(part.vars.iter().copied());
        Ok(Self::Count(count, order.into_iter().find(|&var| part.model.role(var) == Role::Answer)))
    }
}

impl Counter {
    /// An answer of a valid model, each as likely as any other. The error is `Exhausted` if there is none, and
    /// `Stopped` if the counter does not finish. The control's effort is for each count that it makes.
    pub(crate) fn draw(model: &Model, random: &mut fastrand::Rng, control: &Control) -> Result<Vec<Value>, Ending> {
        let mut values = vec![0; model.vars().len()];
        // Models that are left to draw from, each with the variables that it speaks for.
        let mut pending = vec![(Cow::Borrowed(model), model.answer_vars().to_vec())];
        while let Some((model, vars)) = pending.pop() {
            let parts = parts_of(&model, control)?;
            for var in vars {
                // This stands only for a variable that is in no part.
                let domain = &parts.domains[var.index()];
                values[var.index()] = domain.nth(random.u64(..domain.size()));
            }
            for part in &parts.parts {
                let mut set = |(var, value): (IntVar, Value)| values[var.index()] = value;
                match Study::of(part, control)? {
                    Study::Parity(parity) => parity.solution(|| random.bool()).into_iter().for_each(set),
                    Study::Diagram(diagram) => diagram.draw(random, |var, value| set((var, value))),
                    Study::Count(count, Some(var)) => {
                        pending.push((Cow::Owned(halve(part, var, &count, random, control)?), part.vars.clone()));
                    }
                    Study::Count(_, None) => {}
                }
            }
        }
        Ok(model.answer_in(&values))
    }

    /// For each variable of a valid model, the values that it has in some solution, and perhaps others if it is not
    /// part of the answer. The error is `Exhausted` if there is no solution, and `Stopped` if no sweep or elimination
    /// finishes within the control's effort.
    pub(crate) fn supports(model: &Model, control: &Control) -> Result<Vec<Domain>, Ending> {
        let parts = parts_of(model, control)?;
        let mut domains = parts.domains.to_vec();
        for part in &parts.parts {
            let found = match Study::of(part, control)? {
                Study::Parity(parity) => parity.forced().into_iter().map(|(var, value)| (var, vec![value])).collect(),
                Study::Diagram(diagram) => diagram.supports(),
                Study::Count(_, None) => Vec::new(),
                Study::Count(_, Some(_)) => return Err(Ending::Stopped),
            };
            found.into_iter().for_each(|(var, values)| domains[var.index()] = values.into_iter().collect());
        }
        Ok(domains)
    }
}

/// The part with one half of a choice or of a variable's values, each as likely as its share of the `total` solutions.
fn halve(
    part: &Part,
    var: IntVar,
    total: &BigUint,
    random: &mut fastrand::Rng,
    control: &Control,
) -> Result<Model, Ending> {
    let mut halves = [part.to_model(), part.to_model()];
    if let Some(options) = choice(part) {
        for (number, &option) in options.iter().enumerate() {
            let lower = part.domain(option).min();
            halves[number % 2].restrict(part.vars[option as usize], lower..=lower);
        }
    } else {
        let domain = &part.domains[var.index()];
        let middle = domain.nth(domain.size() / 2);
        halves[0].restrict(var, domain.min()..middle);
        halves[1].restrict(var, middle..=domain.max());
    }
    let [first, second] = halves;
    let share = counted(Counting::new(&first, control).finish(control))?;
    Ok(if below(total, random) < share { first } else { second })
}
