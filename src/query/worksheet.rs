//! A query as a worksheet. Its cells are what it shows, and its clues are the cells of params that conditions read.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::claim::{self, agrees};
use super::compiler::{Algebra, Compiled, Condition, Item, Sort};
use super::datum::Datum;
use super::meter::Cell as Place;
use super::quote::listed;
use super::{Output, Program};
use crate::model::{Expr, IntVar, Role};
use crate::puzzle::{Cell, Claim, Clue, Clues, InputError, OPEN, Spelling, Work, Worksheet};
use crate::search::{Failure, Value};

/// A clue that has more cells than this is named by its first and last.
const MOST_NAMED: usize = 3;
/// A condition that reads more cells than this, and most of all that are read, is no single clue.
const LARGEST_CLUE: usize = 8;

impl Program {
    /// The worksheet, and the cells of params that make up each of its clues.
    pub(super) fn sheet(&self, clues: Clues) -> Result<(Worksheet, Vec<Vec<Place>>), Failure> {
        let refused = |error: InputError| Failure::Refused(error.message().into());
        let traced = (clues == Clues::Optional).then(|| self.traced()).transpose().map_err(refused)?;
        let compiled = traced.as_ref().unwrap_or(&self.compiled);
        let mut algebra = compiled.algebra.clone();
        // An implied line may rest on clues that are switched off.
        let conditions = compiled.conditions.iter().filter(|condition| traced.is_none() || !condition.is_implied);
        let all_read = conditions.clone().flat_map(|condition| &condition.reads).unique().count();
        let is_clue = |reads: usize| reads > 0 && (reads <= LARGEST_CLUE || 2 * reads <= all_read);
        let (optional, fixed): (Vec<_>, Vec<_>) = conditions.partition(|condition| is_clue(condition.reads.len()));
        let mut groups = BTreeMap::<&[Place], Vec<&Condition>>::new();
        optional.into_iter().for_each(|condition| groups.entry(&condition.reads).or_default().push(condition));

        let mut required = fixed.iter().map(|condition| condition.holds).collect_vec();
        let switches = groups.values().map(|_| algebra.circuit.var(Role::Hidden, 0..=1)).collect_vec();
        for (group, switch) in groups.values().zip(&switches) {
            required.extend(group.iter().map(|condition| algebra.circuit.any(vec![switch.is(0), condition.holds])));
        }
        let shown = self.shown_cells(compiled).map_err(refused)?;
        let sums: Vec<_> =
            shown.iter().map(|(_, item)| self.spelled(item, &mut algebra)).try_collect().map_err(refused)?;
        let objective = compiled.objective.as_ref();
        let mut lowering =
            algebra.lower(required, sums.iter().map(|(sum, _)| sum).chain(objective.map(|(_, sum)| sum)))?;

        let mut giver = BTreeMap::new();
        for (clue, group) in groups.values().enumerate() {
            giver.extend(group.iter().map(|condition| (condition.holds.var, clue)));
        }
        let mut cells = Vec::new();
        for ((place, _), (sum, spelling)) in shown.iter().zip(sums) {
            let clue = sum.terms().iter().exactly_one().ok().and_then(|(_, wire)| giver.get(wire).copied());
            cells.push(Cell { name: place.to_string(), var: lowering.variable(&sum), spelling, clue });
        }
        let clue = |(places, switch): (&&[Place], &IntVar)| Clue {
            name: name_of(places),
            holds: lowering.literal(switch.is(1)),
        };
        let clues = groups.keys().zip(&switches).map(clue).collect();
        let objective = objective.map(|(sense, sum)| (*sense, lowering.sum(sum)));
        let mut model = lowering.into_model();
        if let Some((sense, sum)) = objective {
            model.optimize(sense, sum);
        }
        let whole = fixed.iter().flat_map(|condition| &condition.reads).map(|place| format!("all of {}", place.name));
        let sheet = Worksheet { model, cells, clues, fixed_clues: whole.unique().collect(), is_spelled: false };
        Ok((sheet, groups.into_keys().map(<[_]>::to_vec).collect()))
    }

    pub(super) fn work_in(&self, claim: &Claim) -> Result<Work, InputError> {
        let (given, shown) = (claim::read(claim, self)?, &self.tree().shown);
        let error = |message: String| claim.source().error_on(claim.source().text().trim(), message);
        if let Some((hidden, _)) =
            self.tree().labelled().zip(&given).skip(shown.len()).find(|(_, values)| values.is_some())
        {
            return Err(error(format!("the work so far can give only what is shown, and `{}` is not", hidden.label)));
        }
        let (mut values, mut has_blanks) = (Vec::new(), false);
        for ((shown, item), given) in shown.iter().zip(&self.compiled.labelled).zip(&given) {
            let cells = claim::cells(item).filter(|cells| cells.iter().all(|cell| Sort::of(cell) != Some(Sort::Prose)));
            let cells = cells.ok_or_else(|| error(format!("`{}` has no cells to fill in", shown.label)))?;
            match given {
                None => values.extend(cells.iter().map(|_| OPEN)),
                Some(given) if given.len() != cells.len() => {
                    return Err(error(format!(
                        "`{}` has {} values, and not {}",
                        shown.label,
                        cells.len(),
                        given.len()
                    )));
                }
                Some(given) => {
                    has_blanks |= given.contains(&Output::Undefined);
                    for (cell, value) in cells.iter().zip(given) {
                        let coded = self.coded(cell, value);
                        values.push(coded.ok_or_else(|| error(format!("`{}` cannot hold {value}", shown.label)))?);
                    }
                }
            }
        }
        Ok(Work { has_blanks, ..Work::of(values) })
    }

    fn shown_cells(&self, compiled: &Compiled) -> Result<Vec<(Place, Item)>, InputError> {
        let mut cells = Vec::new();
        for (shown, item) in self.tree().shown.iter().zip(&compiled.labelled) {
            gather(&mut Place { name: shown.label.clone(), indices: Vec::new() }, item, &mut cells)?;
        }
        Ok(cells)
    }

    /// The values that a cell may show, unless it is a number or a truth value that depends on unknowns.
    fn words(&self, cell: &Item) -> Option<Vec<Output>> {
        let is_coded = matches!(Sort::of(cell), Some(Sort::Text | Sort::Mixed));
        is_coded.then(|| cell.output().map_or_else(|| self.compiled.algebra.coded.clone(), |constant| vec![constant]))
    }

    fn spelled(&self, cell: &Item, algebra: &mut Algebra) -> Result<(Expr, Spelling), InputError> {
        let sort = Sort::of(cell).unwrap_or(Sort::Number);
        let spelling = match self.words(cell) {
            Some(words) => Spelling::Words(words.iter().map(Output::to_string).collect()),
            None if sort == Sort::Truth => Spelling::Truth,
            None => Spelling::Number,
        };
        let sum =
            if let Datum::Text(_) = cell { 0.into() } else { algebra.scalar(cell, sort).map_err(|error| *error)?.sum };
        Ok((sum, spelling))
    }

    fn coded(&self, cell: &Item, value: &Output) -> Option<Value> {
        match self.words(cell) {
            _ if *value == Output::Undefined => Some(OPEN),
            Some(words) => words.iter().position(|word| agrees(word, value)).map(|code| code as Value),
            None => value.numbers().pop(),
        }
    }
}

/// Adds each value within an item, in the order of [`claim::cells`].
fn gather(place: &mut Place, item: &Item, cells: &mut Vec<(Place, Item)>) -> Result<(), InputError> {
    let members = match item {
        Datum::List(list) => {
            list.data().enumerate().map(|(at, member)| (list.keys.nth(at), member.clone())).collect_vec()
        }
        Datum::Range(first, last) => (1..).map(Output::Number).zip((*first..=*last).map(Datum::Number)).collect(),
        _ if item.is_sequence() || Sort::of(item) == Some(Sort::Prose) => {
            return Err(InputError::new(format!("`{place}` is {}, so it has no cells to fill in", item.sort())));
        }
        _ => {
            cells.push((place.clone(), item.clone()));
            return Ok(());
        }
    };
    for (key, member) in members {
        place.indices.push(key);
        gather(place, &member, cells)?;
        place.indices.pop();
    }
    Ok(())
}

fn name_of(places: &[Place]) -> String {
    match places {
        [only] => only.to_string(),
        [first, .., last] if places.len() > MOST_NAMED => format!("({} cells from {first} to {last})", places.len()),
        _ => format!("({})", listed(places)),
    }
}
