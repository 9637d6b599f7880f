//! Items as parts of a circuit. The operations on them know nothing of the syntax tree, so their errors have no place.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::symbol::{Entry, Item, Presence, Scalar, Sort, Symbol};
use crate::lower::Circuit;
use crate::model::{Expr, Lit, Value, eq, ge, le};
use crate::query::Output;
use crate::query::datum::{Datum, Keys, List, Member, Tried, length};
use crate::query::limits::MAX_STEPS;
use crate::query::meter::{MEMBER_STEPS, Meter};

/// The most values of a number that get codes, so that it can stand beside text.
const MOST_CODED: u64 = 4096;

#[derive(Clone)]
pub struct Algebra {
    pub circuit: Circuit,
    pub meter: Meter,
    /// What gives some wires their values. It holds whichever conditions do.
    pub definitions: Vec<Lit>,
    /// The constant of each code.
    pub coded: Vec<Output>,
    codes: FxHashMap<Output, Value>,
    /// The circuit's work that the meter knows of.
    paid: u64,
}

impl Algebra {
    pub fn new(is_tracing: bool) -> Self {
        let (circuit, definitions, coded, codes, paid) = Default::default();
        Self { circuit, meter: Meter::new(MAX_STEPS, is_tracing), definitions, coded, codes, paid }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Tried<()> {
        let unpaid = self.circuit.steps() - std::mem::replace(&mut self.paid, self.circuit.steps());
        self.meter.spend(steps.saturating_add(unpaid))
    }

    pub fn always(&self) -> Lit {
        self.circuit.known(true)
    }

    /// A number that is always defined.
    pub fn number(&self, sum: impl Into<Expr>) -> Scalar {
        Scalar { sort: Sort::Number, sum: sum.into(), defined: self.always() }
    }

    /// When a truth value is true.
    #[inline]
    pub fn holds(&mut self, item: &Item) -> Tried<Lit> {
        match item {
            Datum::Truth(truth) => Ok(self.circuit.known(*truth)),
            Datum::Open(Symbol::Truth(holds)) => Ok(*holds),
            _ => {
                item.expect(Sort::Truth)?;
                let Scalar { sum, defined, .. } = self.scalar(item, Sort::Truth)?;
                let holds = self.circuit.compare(&eq(sum, 1));
                Ok(self.circuit.both(defined, holds))
            }
        }
    }

    /// Whether something is there and a literal holds.
    pub fn given(&mut self, presence: Presence, lit: Lit) -> Lit {
        presence.map_or(lit, |present| self.circuit.both(present, lit))
    }

    fn code(&mut self, constant: Output) -> Value {
        *self.codes.entry(constant).or_insert_with_key(|constant| {
            self.coded.push(constant.clone());
            self.coded.len() as Value - 1
        })
    }

    /// An item that is no list, as a scalar of a sort that has its values.
    pub fn scalar(&mut self, item: &Item, sort: Sort) -> Tried<Scalar> {
        let (sum, defined) = match (item, sort) {
            _ if item.is_sequence() => return Err(item.mismatch("one value").into()),
            (_, Sort::Prose) => (Expr::default(), self.defined(item)?),
            (Datum::Undefined, _) => (Expr::default(), !self.always()),
            (Datum::Number(number), Sort::Number) => (Expr::from(*number), self.always()),
            (Datum::Truth(truth), Sort::Truth) => (Value::from(*truth).into(), self.always()),
            (Datum::Open(Symbol::Truth(holds)), Sort::Truth) => (self.circuit.flag(*holds), self.always()),
            (Datum::Open(Symbol::Scalar(scalar)), _) if scalar.sort == sort || scalar.sort == Sort::Text => {
                self.spend(scalar.sum.terms().len() as u64)?;
                (scalar.sum.clone(), scalar.defined)
            }
            (Datum::Open(_), _) => {
                let code = self.map_values(item, |this, value| Ok(Datum::Number(this.code(value.clone()))))?;
                return Ok(Scalar { sort, ..self.scalar(&code, Sort::Number)? });
            }
            _ => (item.output().map_or(0, |constant| self.code(constant)).into(), self.always()),
        };
        Ok(Scalar { sort, sum, defined })
    }

    /// Items that are no lists, as scalars of one sort.
    pub fn alike<'a>(&mut self, items: impl Iterator<Item = &'a Item> + Clone) -> Tried<(Sort, Vec<Scalar>)> {
        let mut sort = items.clone().filter_map(Sort::of).reduce(Sort::join).unwrap_or(Sort::Number);
        if sort == Sort::Mixed && !items.clone().all(|item| self.has_few_values(item)) {
            sort = Sort::Prose;
        }
        Ok((sort, items.map(|item| self.scalar(item, sort)).try_collect()?))
    }

    pub fn has_few_values(&self, item: &Item) -> bool {
        let Datum::Open(Symbol::Scalar(scalar)) = item else { return true };
        let (low, high) = self.circuit.span(&scalar.sum);
        scalar.sort != Sort::Prose && (scalar.sort != Sort::Number || length(low, high) <= MOST_CODED)
    }

    /// The constants that a scalar may be, and which of them it is, counting from 1.
    pub fn values(&mut self, item: &Item) -> Tried<(Vec<Output>, Scalar)> {
        let sort = Sort::of(item).filter(|&sort| sort != Sort::Prose).ok_or_else(|| item.mismatch("a plain value"))?;
        let Scalar { sum, defined, .. } = self.scalar(item, sort)?;
        let (low, high) = self.circuit.span(&sum);
        self.spend(length(low, high).saturating_mul(MEMBER_STEPS))?;
        let constant = |value: Value| match sort {
            Sort::Number => Output::Number(value),
            Sort::Truth => Output::Truth(value == 1),
            _ => self.coded.get(value as usize).cloned().unwrap_or(Output::Undefined),
        };
        Ok(((low..=high).map(constant).collect(), Scalar { sort: Sort::Number, sum: sum - (low - 1), defined }))
    }

    /// A function of a scalar, worked out for each value that it may have.
    pub fn map_values(
        &mut self,
        item: &Item,
        mut function: impl FnMut(&mut Self, &Output) -> Tried<Item>,
    ) -> Tried<Item> {
        let (values, place) = self.values(item)?;
        let results: Vec<_> = values.iter().map(|value| function(self, value)).try_collect()?;
        self.pick(place.sum - 1, place.defined, &results)
    }

    /// Whether all that is in it is defined.
    pub fn defined(&mut self, item: &Item) -> Tried<Lit> {
        self.spend(1)?;
        let parts = match item {
            Datum::Undefined => return Ok(!self.always()),
            Datum::Open(Symbol::Scalar(scalar)) => return Ok(scalar.defined),
            Datum::Open(Symbol::Range(ends)) => ends.iter().map(|end| end.defined).collect(),
            Datum::List(list) => list.data().map(|member| self.defined(member)).try_collect()?,
            Datum::Open(Symbol::Filtered(filtered)) => {
                let is_whole =
                    |(member, &presence)| self.defined(member).map(|defined| !self.given(presence, !defined));
                filtered.0.data().zip(&filtered.1).map(is_whole).try_collect()?
            }
            _ => return Ok(self.always()),
        };
        Ok(self.circuit.all(parts))
    }

    /// What a loop runs through: members, values or characters, each with when it is there.
    pub fn entries(&mut self, item: &Item) -> Tried<Vec<Entry>> {
        let mut entries = Vec::new();
        match item {
            Datum::Open(Symbol::Filtered(filtered)) => {
                entries.extend(filtered.1.iter().copied().zip(filtered.0.members.clone()))
            }
            Datum::Open(Symbol::Range(ends)) => {
                let (low, high) = (self.circuit.span(&ends[0].sum).0, self.circuit.span(&ends[1].sum).1);
                self.spend(length(low, high).saturating_mul(MEMBER_STEPS))?;
                for value in low..=high {
                    self.spend((ends[0].sum.terms().len() + ends[1].sum.terms().len()) as u64)?;
                    let [above, below] = [le(ends[0].sum.clone(), value), ge(ends[1].sum.clone(), value)]
                        .map(|c| self.circuit.compare(&c));
                    let present = self.circuit.all(vec![ends[0].defined, ends[1].defined, above, below]);
                    entries.push((Some(present), Datum::Number(value).into()));
                }
            }
            Datum::Open(_) if Sort::of(item) == Some(Sort::Text) => {
                let (texts, place) = self.spellings(item)?;
                for index in 0..texts.iter().map(|text| text.members.len()).max().unwrap_or(0) {
                    let options =
                        texts.iter().map(|text| text.data().nth(index).cloned().unwrap_or_default()).collect_vec();
                    let character = self.pick(place.sum.clone() - 1, place.defined, &options)?;
                    entries.push((Some(self.defined(&character)?), character.into()));
                }
            }
            _ => entries.extend(item.members(&mut self.meter)?.members.iter().map(|member| (None, member.clone()))),
        }
        self.spend(entries.len() as u64)?;
        Ok(entries)
    }

    /// The characters of each text that an item may be, and which of them it is, counting from 1.
    pub fn spellings(&mut self, text: &Item) -> Tried<(Vec<Arc<List<Symbol>>>, Scalar)> {
        let (values, place) = self.values(text)?;
        // Constants of other sorts may lie between the codes of its texts.
        let texts =
            values.into_iter().map(|value| Item::Text(if let Output::Text(text) = value { text } else { "".into() }));
        Ok((texts.map(|text| text.members(&mut self.meter)).try_collect()?, place))
    }

    /// Visits all within a member that is no list, however deep it lies.
    pub fn flatten(
        &mut self,
        presence: Presence,
        member: &Member<Symbol>,
        visit: &mut impl FnMut(&mut Self, Presence, &Member<Symbol>) -> Tried<()>,
    ) -> Tried<()> {
        self.spend(1)?;
        match self.meter.read(member) {
            Datum::List(list) => list.members.iter().try_for_each(|member| self.flatten(presence, member, visit)),
            item if item.is_sequence() => {
                let mut entries = self.entries(item)?;
                // A range with an undefined end stands for one undefined value.
                if let Datum::Open(Symbol::Range(_)) = item
                    && let defined = self.defined(item)?
                    && defined != self.always()
                {
                    entries.push((Some(!defined), Item::from(Scalar { defined, ..self.number(0) }).into()));
                }
                entries.iter().try_for_each(|(own, member)| {
                    let presence = own.map(|own| self.given(presence, own)).or(presence);
                    self.flatten(presence, member, visit)
                })
            }
            _ => visit(self, presence, member),
        }
    }

    /// The entries of [`Algebra::flatten`].
    pub fn leaves(&mut self, item: &Item) -> Tried<Vec<Entry>> {
        let mut leaves = Vec::new();
        self.flatten(None, &item.clone().into(), &mut |this, presence, member| {
            leaves.push((presence, member.clone()));
            this.spend(1)
        })?;
        Ok(leaves)
    }
}

/// The list of some entries.
pub fn list_of(entries: Vec<Entry>) -> Item {
    if entries.iter().all(|(presence, _)| presence.is_none()) {
        return Datum::list(entries.into_iter().map(|(_, member)| member));
    }
    let (presences, members) = entries.into_iter().unzip();
    Datum::Open(Symbol::Filtered(Arc::new((List::new(Keys::From(1), members), presences))))
}
