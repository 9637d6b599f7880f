//! The value of an expression, for the compiler and the interpreter alike.

use std::convert::Infallible;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Output;
use super::meter::{MEMBER_STEPS, Meter, Origin};
use crate::puzzle::InputError;
use crate::search::Value;

/// A result whose error may have no place yet. It is boxed, since a result is passed on at every node.
pub type Tried<T> = Result<T, Box<InputError>>;

pub fn fail<T>(message: impl Into<String>) -> Tried<T> {
    Err(InputError::new(message).into())
}

/// A value that is cheap to clone. `S` is what stands for one that depends on unknowns.
#[derive(Clone, Debug, Default)]
pub enum Datum<S> {
    #[default]
    Undefined,
    Number(Value),
    Truth(bool),
    Text(Arc<str>),
    /// The first and the last value.
    Range(Value, Value),
    List(Arc<List<S>>),
    Open(S),
}

/// What stands for a value that depends on unknowns.
pub trait Open: Clone {
    /// What sort of value it is, for a message.
    fn sort(&self) -> &'static str;
    /// The list that it holds.
    fn inner(&self) -> Option<&List<Self>>;
}

/// The interpreter knows every value.
impl Open for Infallible {
    fn sort(&self) -> &'static str {
        match *self {}
    }

    fn inner(&self) -> Option<&List<Self>> {
        match *self {}
    }
}

/// A value in a list or under a name.
#[derive(Clone, Debug)]
pub struct Member<S> {
    pub datum: Datum<S>,
    pub origin: Origin,
}

#[derive(Debug)]
pub struct List<S> {
    pub keys: Keys,
    pub members: Vec<Member<S>>,
    /// Whether it is one value of several parts, which an unknown may take whole.
    pub is_tuple: bool,
    /// The levels of lists, this one included.
    pub depth: usize,
    /// The members at all levels, with a shared list counted each time.
    pub size: u64,
}

/// What a list is indexed by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Keys {
    From(Value),
    Named(Arc<(Vec<Output>, FxHashMap<Output, usize>)>),
}

impl Keys {
    pub fn named(keys: Vec<Output>) -> Tried<Self> {
        if let Some(again) = keys.iter().duplicates().next() {
            return fail(format!("{} is there twice, so it cannot be an index", again.quoted()));
        }
        let places = keys.iter().cloned().zip(0..).collect();
        Ok(Self::Named(Arc::new((keys, places))))
    }

    /// The key that has `place` others before it.
    pub fn nth(&self, place: usize) -> Output {
        match self {
            Self::From(first) => Output::Number(first + place as Value),
            Self::Named(named) => named.0[place].clone(),
        }
    }
}

impl<S> From<Datum<S>> for Member<S> {
    fn from(datum: Datum<S>) -> Self {
        Self { datum, origin: None }
    }
}

impl<S: Open> List<S> {
    pub fn new(keys: Keys, members: Vec<Member<S>>) -> Self {
        let (mut depth, mut size) = (0, members.len() as u64);
        for member in &members {
            depth = depth.max(member.datum.depth());
            size = size.saturating_add(member.datum.size());
        }
        Self { keys, members, is_tuple: false, depth: depth + 1, size }
    }

    pub fn data(&self) -> impl DoubleEndedIterator<Item = &Datum<S>> + ExactSizeIterator + Clone {
        self.members.iter().map(|member| &member.datum)
    }

    /// How many members come before the one that has this key.
    #[inline]
    pub fn place(&self, key: &Datum<S>) -> Option<usize> {
        match (&self.keys, key) {
            (Keys::From(first), Datum::Number(index)) => {
                usize::try_from(index.checked_sub(*first)?).ok().filter(|&place| place < self.members.len())
            }
            (Keys::From(_), _) => None,
            (Keys::Named(named), _) => named.1.get(&key.output()?).copied(),
        }
    }

    /// A list with the same keys, and members of the same origins.
    pub fn map(&self, mut change: impl FnMut(&Datum<S>) -> Tried<Datum<S>>) -> Tried<Datum<S>> {
        let members = self.members.iter().map(|old| Ok(Member { datum: change(&old.datum)?, origin: old.origin }));
        let members = members.collect::<Tried<_>>()?;
        Ok(Datum::List(Arc::new(Self { is_tuple: self.is_tuple, ..Self::new(self.keys.clone(), members) })))
    }
}

impl<S: Open> Datum<S> {
    pub fn keyed(keys: Keys, members: impl IntoIterator<Item = impl Into<Member<S>>>) -> Self {
        Self::List(Arc::new(List::new(keys, members.into_iter().map(Into::into).collect())))
    }

    /// A list that is indexed from 1.
    pub fn list(members: impl IntoIterator<Item = impl Into<Member<S>>>) -> Self {
        Self::keyed(Keys::From(1), members)
    }

    pub fn tuple(members: impl IntoIterator<Item = impl Into<Member<S>>>) -> Self {
        let members = members.into_iter().map(Into::into).collect();
        Self::List(Arc::new(List { is_tuple: true, ..List::new(Keys::From(1), members) }))
    }

    pub fn of(constant: &Output) -> Self {
        match constant {
            Output::Undefined => Self::Undefined,
            Output::Number(number) => Self::Number(*number),
            Output::Truth(truth) => Self::Truth(*truth),
            Output::Text(text) => Self::Text(text.clone()),
            Output::List(members) => Self::list(members.iter().map(Self::of)),
            Output::Map(entries) => Self::keyed(
                Keys::named(entries.iter().map(|(key, _)| key.clone()).collect()).unwrap_or(Keys::From(1)),
                entries.iter().map(|(_, value)| Self::of(value)),
            ),
        }
    }

    /// Its value, unless some part depends on unknowns. The caller pays for its [`Datum::size`].
    pub fn output(&self) -> Option<Output> {
        Some(match self {
            Self::Undefined => Output::Undefined,
            Self::Number(number) => Output::Number(*number),
            Self::Truth(truth) => Output::Truth(*truth),
            Self::Text(text) => Output::Text(text.clone()),
            Self::Range(first, last) => Output::List((*first..=*last).map(Output::Number).collect()),
            Self::List(list) => {
                let members = list.data().map(Self::output).collect::<Option<Vec<_>>>()?;
                match &list.keys {
                    Keys::From(_) => Output::List(members),
                    Keys::Named(named) => Output::Map(named.0.iter().cloned().zip(members).collect()),
                }
            }
            Self::Open(_) => return None,
        })
    }

    /// The same without the keys of lists, which play no part in comparing them.
    pub fn value(&self) -> Option<Output> {
        let Self::List(list) = self else { return self.output() };
        list.data().map(Self::value).collect::<Option<_>>().map(Output::List)
    }

    /// Its value, where `what` must be a constant.
    pub fn constant(&self, what: &str, meter: &mut Meter) -> Tried<Output> {
        meter.spend(self.size())?;
        self.output().map_or_else(|| fail(format!("{what} cannot depend on an unknown")), Ok)
    }

    /// Its value, where `what` must be a constant number.
    pub fn integer(&self, what: &str) -> Tried<Value> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Open(_) => fail(format!("{what} cannot depend on an unknown")),
            _ => Err(self.mismatch("a number").into()),
        }
    }

    fn inner(&self) -> Option<&List<S>> {
        match self {
            Self::List(list) => Some(list),
            Self::Open(open) => open.inner(),
            _ => None,
        }
    }

    pub fn depth(&self) -> usize {
        self.inner().map_or(0, |list| list.depth)
    }

    /// The work of visiting all that is in it.
    #[inline]
    pub fn size(&self) -> u64 {
        match self {
            Self::Range(first, last) => length(*first, *last),
            Self::Text(text) => text.len() as u64 / 16,
            _ => self.inner().map_or(0, |list| list.size),
        }
    }

    /// Whether it is a list or a range whose length is known.
    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range(..))
    }

    /// A list as it is, the values of a range, or the characters of a text.
    pub fn members(&self, meter: &mut Meter) -> Tried<Arc<List<S>>> {
        let members = match self {
            Self::List(list) => return Ok(list.clone()),
            Self::Range(first, last) => {
                meter.spend(self.size().saturating_mul(MEMBER_STEPS))?;
                (*first..=*last).map(|value| Self::Number(value).into()).collect()
            }
            Self::Text(text) => {
                meter.spend(2 * text.len() as u64 * MEMBER_STEPS)?;
                text.matches(|_| true).map(|character| Self::Text(character.into()).into()).collect()
            }
            _ => return Err(self.mismatch("a list").into()),
        };
        Ok(Arc::new(List::new(Keys::From(1), members)))
    }

    /// All in it that is no list of known length, however deep it lies.
    pub fn leaves(&self, meter: &mut Meter) -> Tried<Vec<Member<S>>> {
        let mut leaves = Vec::new();
        Member::from(self.clone()).flatten(&|_| false, meter, &mut leaves)?;
        Ok(leaves)
    }

    /// The values that it gives an unknown: its leaves, but with each tuple whole.
    pub fn choices(&self, meter: &mut Meter) -> Tried<Vec<Member<S>>> {
        let mut choices = Vec::new();
        self.members(meter)?
            .members
            .iter()
            .try_for_each(|one| one.flatten(&|list| list.is_tuple, meter, &mut choices))?;
        Ok(choices)
    }

    pub fn sort(&self) -> &'static str {
        match self {
            Self::Undefined => "an undefined value",
            Self::Number(_) => "a number",
            Self::Truth(_) => "a truth value",
            Self::Text(_) => "text",
            Self::Range(..) => "a range",
            Self::List(_) => "a list",
            Self::Open(open) => open.sort(),
        }
    }

    pub fn mismatch(&self, wanted: &str) -> InputError {
        InputError::new(match self {
            Self::Text(text) => {
                format!("expected {wanted}, found the text \"{:.20}\"", text.escape_debug().to_string())
            }
            _ => format!("expected {wanted}, found {}", self.sort()),
        })
    }
}

impl<S: Open> Member<S> {
    fn flatten(&self, is_whole: &dyn Fn(&List<S>) -> bool, meter: &mut Meter, leaves: &mut Vec<Self>) -> Tried<()> {
        meter.spend(2)?;
        if !self.datum.is_list() || matches!(&self.datum, Datum::List(list) if is_whole(list)) {
            leaves.push(self.clone());
            return Ok(());
        }
        self.datum.members(meter)?.members.iter().try_for_each(|member| member.flatten(is_whole, meter, leaves))
    }
}

/// The number of values in a range.
pub fn length(first: Value, last: Value) -> u64 {
    last.saturating_sub(first).saturating_add(1).max(0) as u64
}
