//! Saying why a condition is false.

use std::ops::ControlFlow::{Break, Continue};

use super::Interpreter;
use super::run::{Run, repeated};
use crate::puzzle::Fault;
use crate::puzzles::query::interpreter::{Datum, Output};
use crate::puzzles::query::quote::{cite, excerpt};
use crate::puzzles::query::syntax::{Collector, Kind, Loop, Node};

impl Interpreter {
    /// Names the smallest part of a false condition that is to blame, and the loop values at which it fails.
    pub(super) fn explain(&self, condition: &Node, run: &mut Run) -> Fault {
        let (mut culprit, mut turn) = (condition, Vec::new());
        while let Some(part) = self.false_part(culprit, run, &mut turn) {
            culprit = part;
        }
        let mut fault = format!("`{}` is false", excerpt(&self.source, &culprit.span));
        if !turn.is_empty() {
            fault += &format!(" for {}", turn.join(", "));
        }
        if let Some(reason) = reason(culprit, run) {
            fault += &format!(": {reason}");
        }
        Fault(cite(&self.source, &culprit.span, &fault))
    }

    /// A part that must hold and does not. Loop names keep the values at which it fails, which are added to `turn`.
    fn false_part<'a>(&self, condition: &'a Node, run: &mut Run, turn: &mut Vec<String>) -> Option<&'a Node> {
        match &condition.kind {
            Kind::And(parts) => parts.iter().find(|part| !run.truth(part)),
            Kind::If(parts) => Some(if run.truth(&parts[0]) { &parts[1] } else { &parts[2] }),
            Kind::Gather(Collector::All, items) => {
                let mut culprit = None;
                let _ = run.turns(&items.loops, 0, &mut |run| {
                    culprit = items.values.iter().find(|value| matches!(run.evaluate(value), Datum::Truth(false)));
                    if culprit.is_some() { Break(()) } else { Continue(()) }
                });
                for step in items.loops.iter().filter(|_| culprit.is_some()) {
                    let Loop::For(slots, _) = step else { continue };
                    let binding =
                        |&slot: &usize| format!("{} = {}", self.query.names[slot], run.output(&run.locals[slot]));
                    turn.extend(slots.iter().map(binding));
                }
                culprit
            }
            _ => None,
        }
    }
}

fn reason(condition: &Node, run: &mut Run) -> Option<String> {
    match &condition.kind {
        Kind::Compare(_, sides) => {
            let [left, right]: [Output; 2] = sides.each_ref().map(|side| {
                let datum = run.evaluate(side);
                run.output(&datum)
            });
            Some(format!("the left side is {left} and the right is {right}"))
        }
        Kind::Gather(Collector::Distinct, items) => match run.numbers(items) {
            Some(mut numbers) => repeated(&mut numbers).map(|number| format!("{number} occurs more than once")),
            None => Some("an item is undefined".into()),
        },
        _ => None,
    }
}
