//! Saying why a condition is false.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::evaluate::{Datum, Evaluator, Member};
use super::globals;
use crate::puzzle::Fault;
use crate::query::Output;
use crate::query::builtin::{Builtin, Collector};
use crate::query::quote::{cite, excerpt, listed};
use crate::query::syntax::{Clause, Connective, Kind, Loop, Node, Pattern};

/// The most characters that are shown of a value.
const LONGEST_VALUE: usize = 60;

impl<'a> Evaluator<'a> {
    /// Names the smallest part of a false condition that is to blame, and the loop values and cells at which it fails.
    pub fn explain(&mut self, condition: &'a Node) -> Fault {
        let (mut culprit, mut turn) = (condition, Vec::new());
        while let Some(part) = self.false_part(culprit, &mut turn) {
            culprit = part;
            self.depth += 1;
        }
        let mut fault = format!("`{}` is false", excerpt(&self.tree.source, &culprit.span));
        if !turn.is_empty() {
            fault += &format!(" for {}", turn.join(", "));
        }
        if let Some(reason) = self.reason(culprit) {
            fault += &format!(": {reason}");
        }
        Fault(cite(&self.tree.source, &culprit.span, &fault))
    }

    /// A part that must hold and does not. Names keep the values at which it fails, and those of loops go in `turn`.
    fn false_part(&mut self, condition: &'a Node, turn: &mut Vec<String>) -> Option<&'a Node> {
        match &condition.kind {
            Kind::Connect(Connective::And, parts) => parts.iter().find(|part| !self.truth(part)),
            Kind::If(parts) => Some(if self.truth(&parts[0]) { &parts[1] } else { &parts[2] }),
            Kind::Call(function, arguments) => {
                self.enter(*function, arguments).map(|_| &self.tree.functions[*function].body)
            }
            Kind::Name(slot) => self.tree.clauses.iter().find_map(|clause| match clause {
                Clause::Let(Pattern::Name(named), value) if named == slot => Some(&value.node),
                _ => None,
            }),
            Kind::Gather(Collector::All, items) => {
                let mut culprit = None;
                _ = self.turns(&items.loops, &mut |this| {
                    culprit = items.values.iter().find(|value| matches!(this.evaluate(value), Datum::Truth(false)));
                    if culprit.is_some() { Break(()) } else { Continue(()) }
                });
                for step in items.loops.iter().filter(|_| culprit.is_some()) {
                    if let Loop::For(pattern, _) = step {
                        self.describe(pattern, turn);
                    }
                }
                culprit
            }
            _ => None,
        }
    }

    fn describe(&mut self, pattern: &Pattern, turn: &mut Vec<String>) {
        let slot = match pattern {
            Pattern::Name(slot) => *slot,
            Pattern::Tuple(parts, _) => return parts.iter().for_each(|part| self.describe(part, turn)),
        };
        let member = self.slots[slot].clone();
        let leaves = if member.datum.is_list() {
            member.datum.leaves(&mut self.meter).unwrap_or_default()
        } else {
            vec![member.clone()]
        };
        let cells: Option<Vec<_>> = leaves.iter().map(|leaf| self.unknown(leaf)).collect();
        let value =
            cells.filter(|cells| !cells.is_empty()).map_or_else(|| shown(&member.datum), |cells| listed(&cells));
        turn.push(format!("{} = {value}", self.tree.names[slot]));
    }

    /// The name of the cell of an array of unknowns that a member comes from.
    fn unknown(&self, member: &Member) -> Option<String> {
        self.meter.cell(member.origin).filter(|cell| !cell.indices.is_empty()).map(ToString::to_string)
    }

    fn reason(&mut self, condition: &Node) -> Option<String> {
        match &condition.kind {
            Kind::Compare(_, sides) => {
                let [left, right] = sides.each_ref().map(|side| shown(&self.evaluate(side)));
                Some(format!("the left side is {left} and the right is {right}"))
            }
            Kind::In(sides) => Some(format!("the left side is {}", shown(&self.evaluate(&sides[0])))),
            Kind::Apply(Builtin::Global(global), arguments) => {
                let arguments = arguments.iter().map(|argument| self.evaluate(argument)).collect_vec();
                globals::check(*global, &arguments, &mut self.meter).err().map(|reason| reason.0)
            }
            Kind::Gather(Collector::Distinct, items) => {
                let items = self.items(items);
                if !items.iter().all(|item| self.is_defined(&item.datum)) {
                    return Some("an item is undefined".into());
                }
                let repeated = items.iter().filter_map(|item| item.datum.value()).duplicates().min()?;
                let cells = items
                    .iter()
                    .filter(|item| item.datum.value().as_ref() == Some(&repeated))
                    .map(|item| self.unknown(item));
                let places = cells.collect::<Option<Vec<_>>>().map(|cells| format!(", at {}", listed(&cells)));
                Some(format!("{repeated} occurs more than once{}", places.unwrap_or_default()))
            }
            _ => None,
        }
    }
}

fn shown(datum: &Datum) -> String {
    if datum.size() > LONGEST_VALUE as u64 {
        return format!("{} too long to show", datum.sort());
    }
    datum.output().unwrap_or(Output::Undefined).quoted()
}
