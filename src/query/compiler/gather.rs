//! Writing out loops, and the functions that take many items.

use itertools::Itertools;

use super::expander::{Expanded, Expander, MEMBER_STEPS, length};
use super::item::{Item, Number, Truth};
use crate::model::Lit;
use crate::query::syntax::{Collector, Comparison, Items, Loop, Span};

/// The items of a call, as far as its loops have run.
struct Gathered<'a> {
    collector: Collector,
    items: Vec<Item>,
    /// For each item, when the loops' conditions let it in, and where it is written.
    origins: Vec<(Lit, &'a Span)>,
    /// Whether no unknown went into any condition.
    is_constant: bool,
}

impl Expander<'_> {
    pub fn gather(&mut self, collector: Collector, items: &Items, span: &Span) -> Expanded<Item> {
        let mut gathered = Gathered { collector, items: Vec::new(), origins: Vec::new(), is_constant: true };
        let outer_loop = self.outer_loop.clone();
        self.outer_loop = outer_loop.clone().or_else(|| (!items.loops.is_empty()).then(|| span.clone()));
        self.turns(items, &items.loops, 0, self.circuit.known(true), &mut gathered)?;
        self.outer_loop = outer_loop;
        match collector {
            Collector::List | Collector::Set => self.new_list(1, gathered.items, span),
            Collector::All | Collector::Any | Collector::Count => self.of_truths(gathered),
            Collector::Sum | Collector::Min | Collector::Max | Collector::Distinct => self.of_numbers(gathered, span),
        }
    }

    /// Runs the loops that are left, given that `bound` names of the first have their values.
    fn turns<'a>(
        &mut self,
        items: &'a Items,
        loops: &[Loop],
        bound: usize,
        present: Lit,
        gathered: &mut Gathered<'a>,
    ) -> Expanded<()> {
        match loops.split_first() {
            None => items.values.iter().try_for_each(|value| {
                let item = self.item(value)?;
                if gathered.collector == Collector::List {
                    self.spend(MEMBER_STEPS, &value.span)?;
                    gathered.items.push(item);
                } else {
                    self.flatten(item, &value.span, &mut gathered.items)?;
                }
                gathered.origins.resize(gathered.items.len(), (present, &value.span));
                Ok(())
            }),
            Some((Loop::If(node), inner)) => {
                let condition = self.truth(node)?;
                if condition.is_constant && condition.holds == self.circuit.known(false) {
                    return Ok(());
                }
                if !condition.is_constant && matches!(gathered.collector, Collector::List | Collector::Set) {
                    let error = self.error(&node.span, "the length of a list cannot depend on an unknown");
                    return Err(error.help("put the loop directly in `sum`, `count`, `all` or another function"));
                }
                gathered.is_constant &= condition.is_constant;
                let present = self.circuit.both(present, condition.holds);
                self.turns(items, inner, 0, present, gathered)
            }
            Some((Loop::For(slots, _), inner)) if bound == slots.len() => {
                self.turns(items, inner, 0, present, gathered)
            }
            Some((Loop::For(slots, node), _)) => {
                let mut turn = |this: &mut Self, member: Item| {
                    this.spend(member.steps(), &node.span)?;
                    this.slots[slots[bound]] = member;
                    this.turns(items, loops, bound + 1, present, gathered)
                };
                match self.item(node)? {
                    Item::List(list) => list.members.iter().try_for_each(|member| turn(self, member.clone())),
                    other => {
                        let (first, last) = self.as_range(&other, "a list or a range", &node.span)?;
                        self.spend(length(first, last), &node.span)?;
                        (first..=last).try_for_each(|value| turn(self, Item::Number(self.constant(value))))
                    }
                }
            }
        }
    }

    fn of_truths(&mut self, gathered: Gathered) -> Expanded<Item> {
        let is_constant = gathered.is_constant && gathered.items.iter().all(Item::is_constant);
        // `all` looks for an item that is present and false, and the others for those that are present and true.
        let mut hits = Vec::with_capacity(gathered.items.len());
        for (item, &(present, span)) in gathered.items.iter().zip(&gathered.origins) {
            let holds = self.as_truth(item, span)?.holds;
            hits.push(self.circuit.both(present, if gathered.collector == Collector::All { !holds } else { holds }));
            self.spend(0, span)?;
        }
        Ok(match gathered.collector {
            Collector::All => Item::Truth(Truth { holds: !self.circuit.any(hits), is_constant }),
            Collector::Any => Item::Truth(Truth { holds: self.circuit.any(hits), is_constant }),
            _ => {
                let sum = hits.into_iter().map(|hit| self.circuit.flag(hit)).sum::<crate::model::Expr>().simplified();
                Item::Number(Number { sum, is_constant, ..self.constant(0) })
            }
        })
    }

    fn of_numbers(&mut self, gathered: Gathered, span: &Span) -> Expanded<Item> {
        let is_constant = gathered.is_constant && gathered.items.iter().all(Item::is_constant);
        let always = self.circuit.known(true);
        let (mut numbers, mut conditions) = (Vec::with_capacity(gathered.items.len()), Vec::new());
        for (item, (present, span)) in gathered.items.into_iter().zip(gathered.origins) {
            let number = self.as_number(item, span)?;
            if number.defined != always {
                conditions.push(self.circuit.any(vec![!present, number.defined]));
            }
            numbers.push((present, Number { defined: always, ..number }));
        }
        let defined = self.circuit.all(conditions);
        let result = match gathered.collector {
            Collector::Distinct => {
                let holds = self.distinct(numbers, span)?;
                return Ok(Item::Truth(Truth { holds: self.circuit.both(defined, holds), is_constant }));
            }
            Collector::Sum => {
                let terms = self.or_else(numbers, 0, span)?;
                self.total(terms, span)?
            }
            _ if numbers.is_empty() && is_constant => {
                return Err(self.error(span, "there are no items to choose from").help("skip that case with `if`"));
            }
            collector => self.extreme(collector == Collector::Min, numbers, span)?,
        };
        Ok(Item::Number(Number { sum: result.sum, defined: self.circuit.both(defined, result.defined), is_constant }))
    }

    /// Each number if it is present, and otherwise `neutral`.
    fn or_else(&mut self, numbers: Vec<(Lit, Number)>, neutral: i64, span: &Span) -> Expanded<Vec<Number>> {
        let filled = numbers.into_iter().map(|(present, mut number)| {
            if present != self.circuit.known(true) {
                number.sum = self.circuit.choose(present, number.sum, neutral.into());
            }
            self.spend(0, span).map(|()| number)
        });
        filled.collect()
    }

    fn extreme(&mut self, is_min: bool, numbers: Vec<(Lit, Number)>, span: &Span) -> Expanded<Number> {
        let defined = self.circuit.any(numbers.iter().map(|&(present, _)| present).collect());
        let ends = numbers.iter().flat_map(|(_, number)| <[_; 2]>::from(self.circuit.span(&number.sum)));
        let (low, high) = ends.minmax().into_option().unwrap_or_default();
        let neutral = if is_min { high } else { low };
        let sums = self.or_else(numbers, neutral, span)?.into_iter().map(|number| number.sum);
        Ok(Number {
            sum: if is_min { self.circuit.min(sums) } else { self.circuit.max(sums) },
            defined,
            is_constant: false,
        })
    }

    fn distinct(&mut self, numbers: Vec<(Lit, Number)>, span: &Span) -> Expanded<Lit> {
        if numbers.len() > 2 && numbers.iter().all(|&(present, _)| present == self.circuit.known(true)) {
            return Ok(self.circuit.distinct(numbers.into_iter().map(|(_, number)| number.sum)));
        }
        let mut clashes = Vec::new();
        for (place, (first_present, first)) in numbers.iter().enumerate() {
            for (second_present, second) in &numbers[..place] {
                self.spend((2 + first.sum.terms().len() + second.sum.terms().len()) as u64, span)?;
                let equal = self.relate(Comparison::Equal, first.clone(), second.clone()).holds;
                clashes.push(self.circuit.all(vec![*first_present, *second_present, equal]));
            }
        }
        Ok(!self.circuit.any(clashes))
    }
}
