//! Writing out loops, and the functions that take many items.

use itertools::Itertools;

use super::algebra::{Algebra, list_of};
use super::arithmetic::Total;
use super::expander::Expander;
use super::symbol::{Entry, Item, Presence, Scalar, Sort, Symbol};
use crate::model::Value;
use crate::puzzle::InputError;
use crate::query::builtin::Collector;
use crate::query::datum::{Datum, Member, Tried, length};
use crate::query::meter::MEMBER_STEPS;
use crate::query::syntax::{Factor, Items, Loop, Span};

impl<'a> Expander<'a> {
    pub fn gather(&mut self, collector: Collector, items: &'a Items, span: &'a Span) -> Tried<Item> {
        if let Collector::All | Collector::Any | Collector::Count = collector {
            return self.of_truths(collector, items, span);
        }
        let takes_numbers = matches!(collector, Collector::Sum | Collector::Product | Collector::Min | Collector::Max);
        let mut entries = Vec::new();
        self.for_each_item(items, span, |algebra, presence, member| {
            if takes_numbers {
                member.datum.expect(Sort::Number)?;
            }
            entries.push((presence, member.clone()));
            algebra.spend(if items.flattens { 1 } else { MEMBER_STEPS })
        })?;
        self.algebra.collect(collector, entries)
    }

    fn of_truths(&mut self, collector: Collector, items: &'a Items, span: &'a Span) -> Tried<Item> {
        // `all` looks for an item that is there and false, and the others for those that are there and true.
        let (mut hits, mut sure_hits, wanted) = (Vec::new(), 0, collector != Collector::All);
        self.for_each_item(items, span, |algebra, presence, member| {
            match (presence, &member.datum) {
                (None, Datum::Truth(truth)) => sure_hits += Value::from(*truth == wanted),
                (_, item) => hits.push(
                    algebra.holds(item).map(|holds| algebra.given(presence, if wanted { holds } else { !holds }))?,
                ),
            }
            Ok(())
        })?;
        Ok(match collector {
            Collector::Count if hits.is_empty() => Datum::Number(sure_hits),
            Collector::Count => {
                let count = self.algebra.count(hits);
                Scalar { sum: count.sum + sure_hits, ..count }.into()
            }
            _ if hits.is_empty() => Datum::Truth((sure_hits > 0) == wanted),
            _ => {
                let is_hit = if sure_hits > 0 { self.algebra.always() } else { self.algebra.circuit.any(hits) };
                if wanted { is_hit } else { !is_hit }.into()
            }
        })
    }

    fn for_each_item(
        &mut self,
        items: &'a Items,
        span: &'a Span,
        mut visit: impl FnMut(&mut Algebra, Presence, &Member<Symbol>) -> Tried<()>,
    ) -> Tried<()> {
        let outer_loop = self.outer_loop;
        self.outer_loop = outer_loop.or((!items.loops.is_empty()).then_some(span));
        let result = self.turns(&items.loops, None, false, &mut |this, presence| {
            items.values.iter().try_for_each(|value| {
                let (member, algebra) = (this.member(value)?, &mut this.algebra);
                let visited = match items.flattens {
                    true => algebra.flatten(presence, &member, &mut visit),
                    false => visit(algebra, presence, &member),
                };
                this.at(&value.span, visited)
            })
        });
        self.outer_loop = outer_loop;
        result
    }

    /// Runs `body` for each turn of the loops, and tells it when that turn takes place.
    /// If it `forgets`, no turn knows which cells the turns before it have read.
    pub fn turns(
        &mut self,
        loops: &'a [Loop],
        presence: Presence,
        forgets: bool,
        body: &mut dyn FnMut(&mut Self, Presence) -> Tried<()>,
    ) -> Tried<()> {
        let mark = self.algebra.meter.mark();
        let (pattern, node, inner) = match loops.split_first() {
            None => return body(self, presence),
            Some((Loop::For(pattern, node), inner)) => (pattern, node, inner),
            Some((Loop::If(condition), inner)) => {
                return match self.sorted(condition, Sort::Truth)? {
                    Datum::Truth(true) => self.turns(inner, presence, forgets, body),
                    Datum::Truth(false) => {
                        self.algebra.meter.forget(mark);
                        Ok(())
                    }
                    open => {
                        let present = self.algebra.holds(&open).map(|holds| self.algebra.given(presence, holds))?;
                        self.turns(inner, Some(present), forgets, body)
                    }
                };
            }
        };
        // A turn reads the cell that the list was made from, if there is just one, and otherwise only its own member.
        let Member { datum: list, origin } = self.member(node)?;
        self.algebra.meter.forget(mark);
        let mut turn = |this: &mut Self, own: Presence, member: Member<Symbol>| {
            let start = this.algebra.meter.mark();
            this.algebra.spend(1)?;
            this.bind(pattern, Member { origin: member.origin.or(origin), ..member })?;
            let presence = own.map(|own| this.algebra.given(presence, own)).or(presence);
            this.turns(inner, presence, forgets, body)?;
            if forgets {
                this.algebra.meter.forget(start);
            }
            Ok(())
        };
        let result = match &list {
            Datum::List(list) => list.members.iter().try_for_each(|member| turn(self, None, member.clone())),
            &Datum::Range(first, last) => self
                .algebra
                .spend(length(first, last))
                .and_then(|()| (first..=last).try_for_each(|value| turn(self, None, Datum::Number(value).into()))),
            _ => self
                .algebra
                .entries(&list)
                .and_then(|all| all.into_iter().try_for_each(|(own, member)| turn(self, own, member))),
        };
        self.at(&node.span, result)
    }
}

impl Algebra {
    /// What a collector of anything but truth values makes of its entries.
    pub fn collect(&mut self, collector: Collector, entries: Vec<Entry>) -> Tried<Item> {
        match collector {
            Collector::Tuple => Ok(Datum::tuple(entries.into_iter().map(|(_, member)| member))),
            Collector::Set => self.set(entries),
            Collector::Distinct => self.distinct(entries),
            Collector::Text => {
                let parts = list_of(entries);
                if !self.is_constant(&parts)? {
                    return Ok(Scalar { sort: Sort::Prose, defined: self.defined(&parts)?, ..self.number(0) }.into());
                }
                let text = parts.output().map(|parts| parts.members().into_iter().join("")).unwrap_or_default();
                self.spend(text.len() as u64).map(|()| Datum::Text(text.into()))
            }
            Collector::Sum => {
                let mut total = Total::default();
                for (presence, member) in &entries {
                    let term = self.or_else(*presence, &member.datum, 0)?;
                    self.add(&mut total, false, &term)?;
                }
                self.finish(total)
            }
            Collector::Product => entries.iter().try_fold(Datum::Number(1), |product, (presence, member)| {
                let factor = self.or_else(*presence, &member.datum, 1)?;
                self.factor(Factor::Times, &product, &factor)
            }),
            Collector::Min | Collector::Max => self.extreme(collector == Collector::Min, &entries),
            Collector::List | Collector::All | Collector::Any | Collector::Count => Ok(list_of(entries)),
        }
    }

    fn extreme(&mut self, is_min: bool, entries: &[Entry]) -> Tried<Item> {
        let mut ends = Vec::with_capacity(2 * entries.len());
        for (_, member) in entries {
            let number = self.scalar(&member.datum, Sort::Number)?;
            ends.extend(<[_; 2]>::from(self.circuit.span(&number.sum)));
        }
        let empty = || InputError::new("there are no items to choose from").help("skip that case with `if`");
        let (low, high) = ends.into_iter().minmax().into_option().ok_or_else(empty)?;
        if entries.iter().all(|(presence, member)| presence.is_none() && !member.datum.is_open()) {
            return Ok(Datum::Number(if is_min { low } else { high }));
        }
        let present = entries.iter().map(|(presence, _)| presence.unwrap_or(self.always())).collect();
        let (mut sums, mut defined) = (Vec::new(), vec![self.circuit.any(present)]);
        for (presence, member) in entries {
            let number = self.or_else(*presence, &member.datum, if is_min { high } else { low })?;
            let number = self.scalar(&number, Sort::Number)?;
            sums.push(number.sum);
            defined.push(number.defined);
        }
        let sum = if is_min { self.circuit.min(sums) } else { self.circuit.max(sums) };
        Ok(Scalar { defined: self.circuit.all(defined), ..self.number(sum) }.into())
    }
}
