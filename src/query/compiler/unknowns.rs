//! Writing out a `from` line.

use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;

use super::expander::Expander;
use super::symbol::{Entry, Item, Scalar, Sort, Symbol};
use crate::model::{Domain, Expr, IntVar, Lit, Role, Value, eq, ge, le};
use crate::puzzle::InputError;
use crate::query::datum::{Datum, Tried, fail};
use crate::query::limits::{MAX_NESTING, MAX_UNKNOWNS};
use crate::query::lists::keys_of;
use crate::query::meter::MEMBER_STEPS;
use crate::query::syntax::{Declaration, Unknown};

/// The values that a line allows.
struct Values {
    written: Item,
    /// Those of the wire.
    domain: Domain,
    meaning: Meaning,
}

/// What an unknown's wire stands for.
enum Meaning {
    Number,
    /// A number that earlier unknowns have a say in, so that it needs a condition besides its domain.
    Dependent,
    Truth,
    /// The place, from 1, of one of these.
    Place(Vec<Item>),
}

/// The unknowns so far.
#[derive(Default)]
pub struct Unknowns {
    /// The wires of `exists` lines.
    pub witness: Vec<IntVar>,
    /// If solutions come in an order, where each unknown's value lies among those that its line lists.
    pub ranks: Vec<Item>,
    /// Each unknown of a `from` line, with where its cells lie in an answer.
    pub arrays: Vec<(Range<usize>, Item)>,
    /// Sums to take in place of new wires for an answer.
    stand_ins: Option<std::vec::IntoIter<Expr>>,
    /// What the domains of the present line do not ensure.
    conditions: Vec<Lit>,
    values: Option<Values>,
    name: String,
}

impl Unknowns {
    pub fn standing_for(answer: Option<Vec<Expr>>) -> Self {
        Self { stand_ins: answer.map(Vec::into_iter), ..Self::default() }
    }
}

impl<'a> Expander<'a> {
    /// Makes the unknowns, and returns what their domains alone do not ensure.
    pub fn declare(&mut self, line: &'a Declaration, all: &mut Unknowns) -> Tried<Lit> {
        all.values = if line.varies() { None } else { Some(self.values(line)?) };
        for unknown in &line.unknowns {
            all.name.clone_from(&self.tree.names[unknown.slot]);
            let start = self.algebra.circuit.wires().answer_vars().len();
            let array = match unknown.indices.len() {
                ..=MAX_NESTING => self.array(line, unknown, 0, all),
                _ => fail(format!("an array has at most {MAX_NESTING} indices")),
            };
            self.slots[unknown.slot] = self.at(&unknown.span, array)?.into();
            let positions = start..self.algebra.circuit.wires().answer_vars().len();
            all.arrays.extend((!line.is_existential).then(|| (positions, self.slots[unknown.slot].datum.clone())));
        }
        Ok(self.algebra.circuit.all(std::mem::take(&mut all.conditions)))
    }

    /// The part of an array that is left when `level` indices are given.
    fn array(&mut self, line: &'a Declaration, unknown: &'a Unknown, level: usize, all: &mut Unknowns) -> Tried<Item> {
        let Some((name, node)) = unknown.indices.get(level) else { return self.cell(line, all) };
        let keys = self.item(node).and_then(|range| keys_of(&range, &mut self.algebra.meter));
        let (keys, length) = self.at(&node.span, keys)?;
        self.algebra.spend(length.min(MAX_UNKNOWNS as u64 + 1) * MEMBER_STEPS)?;
        let (mut members, prefix) = (Vec::new(), all.name.len());
        for place in 0..length {
            let key = keys.nth(place as usize);
            all.name.truncate(prefix);
            all.name.push(if level == 0 { '[' } else { ',' });
            match key.number() {
                Some(index) => all.name.push_str(itoa::Buffer::new().format(index)),
                None => {
                    _ = write!(
                        all.name,
                        "{}",
                        key.to_string().replace(|c: char| c.is_whitespace() || c.is_control(), "_")
                    )
                }
            }
            all.name.extend((level + 1 == unknown.indices.len()).then_some(']'));
            if let Some(slot) = name {
                self.slots[*slot] = Datum::of(&key).into();
            }
            members.push(self.array(line, unknown, level + 1, all)?);
            self.algebra.spend(1)?;
        }
        Ok(Datum::keyed(keys, members))
    }

    fn cell(&mut self, line: &'a Declaration, all: &mut Unknowns) -> Tried<Item> {
        if self.algebra.circuit.wires().answer_vars().len() + all.witness.len() == MAX_UNKNOWNS {
            return fail(format!("this passes the limit of {MAX_UNKNOWNS} unknowns"));
        }
        let own = if all.values.is_none() { Some(self.values(line)?) } else { None };
        let (Some(values), algebra) = (own.as_ref().or(all.values.as_ref()), &mut self.algebra) else { unreachable!() };
        algebra.spend(all.name.len() as u64 / 16)?;
        // An empty range becomes a false condition, so that all arithmetic has bounds.
        let domain = if values.domain.is_empty() { (0..=0).into() } else { values.domain.clone() };
        all.conditions.extend(values.domain.is_empty().then(|| !algebra.always()));
        let sum = if line.is_existential {
            all.witness.push(algebra.circuit.var(Role::Hidden, domain));
            all.witness[all.witness.len() - 1].into()
        } else if let Some(sum) = all.stand_ins.as_mut().and_then(Iterator::next) {
            // Its bounds may be wider than its values, which are those of a cell of the same array.
            let (sum, circuit) = (sum.simplified(), &mut algebra.circuit);
            let bounds =
                [ge(sum.clone(), domain.min()), le(sum.clone(), domain.max())].map(|bound| circuit.compare(&bound));
            let is_within = circuit.all(bounds.into());
            if !domain.is_range() {
                let values = domain.values().map(|value| circuit.compare(&eq(sum.clone(), value))).collect();
                all.conditions.push(circuit.any(values));
            }
            circuit.choose(is_within, sum, domain.min().into())
        } else {
            Expr::from(algebra.circuit.int(&*all.name, domain))
        };
        let number = Item::from(algebra.number(sum.clone()));
        if let Meaning::Dependent = values.meaning {
            let is_allowed = algebra.contains(&values.written, &number)?;
            all.conditions.push(algebra.holds(&is_allowed)?);
        }
        if self.tree.order.is_some() && !line.is_existential {
            all.ranks.push(match (&values.written, &values.meaning) {
                (Datum::Range(..) | Datum::Open(Symbol::Range(_)), _) | (_, Meaning::Truth | Meaning::Place(_)) => {
                    number.clone()
                }
                (list, _) => {
                    let once = algebra.leaves(list).and_then(|leaves| algebra.set(leaves))?;
                    algebra.place(&once, &number)?
                }
            });
        }
        match &values.meaning {
            Meaning::Number | Meaning::Dependent => Ok(number),
            Meaning::Truth => Ok(algebra.circuit.compare(&eq(sum, 1)).into()),
            Meaning::Place(options) => algebra.pick(sum - 1, algebra.always(), options),
        }
    }

    fn values(&mut self, line: &'a Declaration) -> Tried<Values> {
        let values = self.item(&line.domain).and_then(|written| {
            let (domain, meaning) = self.meaning(&written, line.is_sequence)?;
            Ok(Values { written, domain, meaning })
        });
        self.at(&line.domain.span, values)
    }

    fn meaning(&mut self, written: &Item, is_sequence: bool) -> Tried<(Domain, Meaning)> {
        let algebra = &mut self.algebra;
        let entries = match written {
            Datum::Range(first, last) => return Ok(((*first..=*last).into(), Meaning::Number)),
            Datum::Open(Symbol::Range(ends)) => {
                let domain = algebra.circuit.span(&ends[0].sum).0..=algebra.circuit.span(&ends[1].sum).1;
                return Ok((domain.into(), Meaning::Dependent));
            }
            Datum::Open(Symbol::Filtered(_)) => algebra.entries(written)?,
            Datum::List(_) | Datum::Text(_) => {
                written.choices(&mut algebra.meter)?.into_iter().map(|member| (None, member)).collect()
            }
            _ => {
                return Err(written
                    .mismatch("a list or a range")
                    .help("write it like `1..9`, `{1, 5, 9}` or `bool`")
                    .into());
            }
        };
        if is_sequence {
            self.refuse_repeats(&entries)?;
        }
        let (algebra, items) = (&mut self.algebra, || entries.iter().map(|(_, member)| &member.datum));
        if !algebra.is_constant(written)? {
            let mut ends = Vec::new();
            for item in items() {
                item.expect(Sort::Number).map_err(|error| error.help("only numbers may depend on earlier unknowns"))?;
                let Scalar { sum, .. } = algebra.scalar(item, Sort::Number)?;
                ends.extend(<[_; 2]>::from(algebra.circuit.span(&sum)));
            }
            let (low, high) = ends.into_iter().minmax().into_option().unwrap_or((1, 0));
            return Ok(((low..=high).into(), Meaning::Dependent));
        }
        let numbers = || items().filter_map(Item::output).flat_map(|constant| constant.numbers()).collect();
        Ok(match items().map(Sort::of).all_equal_value() {
            _ if entries.is_empty() => (numbers(), Meaning::Number),
            Ok(Some(Sort::Number)) => (numbers(), Meaning::Number),
            Ok(Some(Sort::Truth)) => (numbers(), Meaning::Truth),
            _ => {
                let options = items().cloned().unique_by(Item::output).collect_vec();
                ((1..=options.len() as Value).into(), Meaning::Place(options))
            }
        })
    }

    /// C# takes a repeated value twice, and an unknown only once.
    fn refuse_repeats(&mut self, entries: &[Entry]) -> Tried<()> {
        let constants: Option<Vec<_>> = entries.iter().map(|(_, member)| member.datum.output()).collect();
        let mut may_repeat = constants.as_ref().is_some_and(|constants| !constants.iter().all_unique());
        for (place, (_, member)) in entries.iter().enumerate().filter(|_| constants.is_none()) {
            let repeats = self.algebra.matches(&entries[..place], &member.datum)?;
            may_repeat |= self.algebra.circuit.any(repeats) != !self.algebra.always();
        }
        let error = InputError::new("a value can occur twice here, and C# would then list each of its solutions twice");
        if may_repeat { Err(error.help("add `.Distinct()` to list them once").into()) } else { Ok(()) }
    }
}
