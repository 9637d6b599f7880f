//! Dropping clues from a puzzle for as long as it keeps its one solution.

use itertools::{Itertools, iproduct};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Params, Rule, Trouble};
use crate::engine::{Engine, Oracle, Reply, Uniqueness, thin_out};
use crate::model::{Halt, Lit};
use crate::puzzle::Clues;
use crate::query::interpreter::{Assignment, Interpreter};
use crate::query::meter::Cell;
use crate::search::{Control, Failure, Value};

/// A pattern that the clues must make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pattern {
    #[default]
    None,
    /// The same after half a turn.
    Rotational,
    /// The same from right to left.
    Mirror,
}

/// Cells, from 0, whose clues stay or go together.
type Group = Vec<(usize, usize)>;

/// A puzzle that has every clue.
pub(super) struct Clued {
    pub params: Params,
    /// The param that holds the clues.
    pub name: String,
    /// What each of its cells is without its clue. It is empty if none can go.
    pub blanks: Vec<Vec<Json>>,
    pub pattern: Pattern,
}

impl Clued {
    /// Every group that has a clue in each of its cells.
    pub fn groups(&self) -> Vec<Group> {
        let (rows, columns) = (self.blanks.len(), self.blanks.first().map_or(0, Vec::len));
        let group = |(row, column)| {
            let mate = match self.pattern {
                Pattern::None => (row, column),
                Pattern::Rotational => (rows - 1 - row, columns - 1 - column),
                Pattern::Mirror => (row, columns - 1 - column),
            };
            ((row, column) <= mate).then(|| [(row, column), mate].into_iter().dedup().collect_vec())
        };
        let has_clue =
            |&(row, column): &(usize, usize)| self.params[&self.name][row][column] != self.blanks[row][column];
        iproduct!(0..rows, 0..columns).filter_map(group).filter(|group| group.iter().all(has_clue)).collect()
    }

    /// The params that have just these clues.
    pub fn keeping(&self, groups: &[Group]) -> Params {
        let (mut params, mut grid) = (self.params.clone(), self.blanks.clone());
        for &(row, column) in groups.iter().flatten() {
            grid[row][column] = self.params[&self.name][row][column].clone();
        }
        params.extend((!grid.is_empty()).then(|| (self.name.clone(), grid.into())));
        params
    }

    /// The params with no clue to spare, given that all the clues leave one solution.
    pub fn thinned(&self, rule: &Rule, control: &Control) -> Result<Params, Trouble> {
        let mut groups = self.groups();
        if let Some((fewer, are_needed)) = self.thinned_warm(rule, &groups, control)?
            && self.is_unique(rule, &fewer, control)?
        {
            if are_needed {
                return Ok(self.keeping(&fewer));
            }
            groups = fewer;
        }
        // A blank may say something too, and then dropping one clue can make another needless.
        loop {
            let before = groups.len();
            groups = thin_out(groups, control, |fewer| self.is_unique(rule, fewer, control))?;
            if groups.len() == before {
                return Ok(self.keeping(&groups));
            }
        }
    }

    /// Thins the clues on one solver, by switching off the conditions that read them.
    ///
    /// That is only a guess at what a blank means. So it also says whether, without each clue that is left, the
    /// checker accepts a second solution. `None` if some condition reads a clue among others.
    fn thinned_warm(
        &self,
        rule: &Rule,
        groups: &[Group],
        control: &Control,
    ) -> Result<Option<(Vec<Group>, bool)>, Trouble> {
        if groups.is_empty() {
            return Ok(Some((Vec::new(), true)));
        }
        let (sheet, reads) = rule.program(self.keeping(groups))?.sheet(Clues::Optional)?;
        let position = |cell: &Cell| {
            let (row, column) = cell.indices.iter().filter_map(|index| index.number()).collect_tuple()?;
            (cell.name == self.name).then_some((row as usize - 1, column as usize - 1))
        };
        let droppable = groups.iter().flatten().copied().collect_vec();
        let (mut switches, mut oracle) = (Vec::new(), Oracle::new(&sheet.model, control)?);
        for (clue, cells) in sheet.clues.iter().zip(&reads) {
            match cells.iter().filter_map(position).filter(|at| droppable.contains(at)).at_most_one() {
                Ok(Some(at)) => switches.push((at, clue.holds)),
                Ok(None) => oracle.require(&[clue.holds]),
                Err(_) => return Ok(None),
            }
        }
        let on = |groups: &[Group]| -> Vec<Lit> {
            let of = |at| switches.iter().filter(move |switch| switch.0 == at).map(|switch| switch.1);
            groups.iter().flatten().copied().flat_map(of).collect()
        };
        if oracle.ask(&on(groups))? != Reply::Yes {
            return Ok(None);
        }
        let solution = oracle.answer();
        oracle.require(&solution.iter().copied().enumerate().map(|pair| !sheet.model.has(pair)).collect_vec());
        let needed = thin_out(groups.to_vec(), control, |fewer| Ok(oracle.ask(&on(fewer))? != Reply::Yes))?;
        for spared in 0..needed.len() {
            let rest = [&needed[..spared], &needed[spared + 1..]].concat();
            let has_other = oracle.ask(&on(&rest))? == Reply::Yes;
            if !has_other || !rule.accepts(self.keeping(&rest), [&solution, &oracle.answer()]) {
                return Ok(Some((needed, false)));
            }
        }
        Ok(Some((needed, true)))
    }

    fn is_unique(&self, rule: &Rule, groups: &[Group], control: &Control) -> Result<bool, Halt> {
        // Without a clue the query may have a fault, such as the greatest of no numbers. Then the clue is needed.
        let Ok(program) = rule.program(self.keeping(groups)) else { return Ok(false) };
        match Engine::auto().unique(&program, &control.with_own_monitor()) {
            Ok(Uniqueness::Unknown(_)) => Err(Halt::Stopped),
            Err(Failure::Refused(_)) => Ok(false),
            verdict => Ok(matches!(verdict?, Uniqueness::Unique(_))),
        }
    }
}

impl Rule {
    /// Whether the checker alone can tell that these are solutions.
    fn accepts(&self, params: Params, answers: [&[Value]; 2]) -> bool {
        let Ok(settings) = self.settings(params) else { return false };
        let interpreter = Interpreter::new(self.query.tree.clone(), settings);
        !self.query.tree.names_witness()
            && self.query.tree.objective.is_none()
            && answers.into_iter().all(|answer| interpreter.check(Assignment { answer, witness: None }).is_ok())
    }
}
