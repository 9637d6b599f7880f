//! Which lines of an impossible query conflict.

use std::time::Duration;

use itertools::Itertools;

use super::compiler::{Compiled, Condition};
use super::quote::{excerpt, line_of};
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::Symmetries;
use crate::puzzle::Source;
use crate::search::{Control, Ending, first_answer};

/// The time for the whole explanation, and for trying one set of lines.
const BUDGET: Duration = Duration::from_millis(500);
const TRIAL: Duration = Duration::from_millis(150);

/// The most lines that are quoted.
const MOST_QUOTED: usize = 12;

/// Names lines that have no solution together, given that the whole query has none.
pub fn explain(source: &Source, compiled: &Compiled, control: &Control) -> Option<String> {
    // An empty range makes nonsense of the lines that use its unknown, so the first false line is the one to name.
    let (lines, is_minimal) = match compiled.conditions().iter().find(|line| compiled.is_false(line)) {
        Some(line) => (vec![line], true),
        None => shrink(compiled, &control.within(BUDGET)),
    };
    let quote = |line: &&Condition| format!("line {} `{}`", line_of(source, &line.span), excerpt(source, &line.span));
    let mut quoted = lines.iter().take(MOST_QUOTED).map(quote).join(", ");
    if lines.len() > MOST_QUOTED {
        quoted += &format!(" and {} more", lines.len() - MOST_QUOTED);
    }
    match (lines.len(), is_minimal) {
        (1, _) => Some(format!("nothing satisfies {quoted}")),
        (_, true) => Some(format!("these conflict, and each is needed for that: {quoted}")),
        (length, false) if length < compiled.conditions().len() => {
            Some(format!("these conflict, and perhaps fewer do: {quoted}"))
        }
        _ => None,
    }
}

/// Drops ever smaller runs of lines while the rest stay impossible. Also says if each line left is proved needed.
fn shrink<'a>(compiled: &'a Compiled, control: &Control) -> (Vec<&'a Condition>, bool) {
    let mut lines = compiled.conditions().iter().collect_vec();
    let mut run = lines.len();
    loop {
        run = run.div_ceil(2);
        let (mut end, mut is_decided) = (lines.len(), true);
        while end > 0 && lines.len() > 1 {
            if control.stopped() {
                return (lines, false);
            }
            let start = end.saturating_sub(run);
            let rest = [&lines[..start], &lines[end..]].concat();
            match is_possible(compiled, &rest, &control.within(TRIAL)) {
                Some(false) => lines = rest,
                verdict => is_decided &= verdict.is_some(),
            }
            end = start;
        }
        if run <= 1 {
            return (lines, is_decided);
        }
    }
}

fn is_possible(compiled: &Compiled, lines: &[&Condition], control: &Control) -> Option<bool> {
    let model = compiled.model_of(lines).ok().filter(|model| model.validate().is_ok())?;
    match first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, control, sink)).ok()? {
        (Some(_), _) => Some(true),
        (None, ending) => (ending == Ending::Exhausted).then_some(false),
    }
}
