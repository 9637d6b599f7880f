//! Saying why a condition is false.

use std::ops::ControlFlow::{Break, Continue};

use super::Interpreter;
use super::datum::{Datum, Memory};
use super::evaluate::repeated;
use crate::puzzle::Fault;
use crate::query::quote::{cite, excerpt};
use crate::query::syntax::{Collector, Kind, Loop, Node};

impl Interpreter {
    /// Names the smallest part of a false condition that is to blame, and the loop values at which it fails.
    pub(super) fn explain(&self, condition: &Node, memory: &mut Memory) -> Fault {
        let (mut culprit, mut turn) = (condition, Vec::new());
        while let Some(part) = self.false_part(culprit, memory, &mut turn) {
            culprit = part;
        }
        let mut fault = format!("`{}` is false", excerpt(&self.source, &culprit.span));
        if !turn.is_empty() {
            fault += &format!(" for {}", turn.join(", "));
        }
        if let Some(reason) = reason(culprit, memory) {
            fault += &format!(": {reason}");
        }
        Fault(cite(&self.source, &culprit.span, &fault))
    }

    /// A part that must hold and does not. Loop names keep the values at which it fails, which are added to `turn`.
    fn false_part<'a>(&self, condition: &'a Node, memory: &mut Memory, turn: &mut Vec<String>) -> Option<&'a Node> {
        match &condition.kind {
            Kind::And(parts) => parts.iter().find(|part| !memory.truth(part)),
            Kind::If(parts) => Some(if memory.truth(&parts[0]) { &parts[1] } else { &parts[2] }),
            Kind::Gather(Collector::All, items) => {
                let mut culprit = None;
                let _ = memory.turns(&items.loops, 0, &mut |memory| {
                    culprit = items.values.iter().find(|value| matches!(memory.evaluate(value), Datum::Truth(false)));
                    if culprit.is_some() { Break(()) } else { Continue(()) }
                });
                for step in items.loops.iter().filter(|_| culprit.is_some()) {
                    let Loop::For(slots, _) = step else { continue };
                    for &slot in slots {
                        let value = memory.named(slot);
                        turn.push(format!("{} = {}", self.query.names[slot], memory.output(value)));
                    }
                }
                culprit
            }
            _ => None,
        }
    }
}

fn reason(condition: &Node, memory: &mut Memory) -> Option<String> {
    match &condition.kind {
        Kind::Compare(_, sides) => {
            let [left, right] = sides.each_ref().map(|side| memory.show(side));
            Some(format!("the left side is {left} and the right is {right}"))
        }
        Kind::Gather(Collector::Distinct, items) => match memory.numbers(items) {
            Some(mut numbers) => repeated(&mut numbers).map(|number| format!("{number} occurs more than once")),
            None => Some("an item is undefined".into()),
        },
        _ => None,
    }
}
