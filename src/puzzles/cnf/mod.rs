//! Formulas in DIMACS CNF: give each variable a truth value so that every clause has a true literal.
//!
//! An answer is 0 or 1 for each shown variable, in rising order. Without `c p show` lines all are shown.

mod check;
mod fields;
mod formula;
mod glance;
mod methods;
mod propagate;
#[cfg(test)]
mod tests;
mod text;

use std::sync::{LazyLock, Mutex};

use self::check::{complete, no_clause_is_false};
pub(super) use self::fields::Fields;
pub(crate) use self::fields::as_stored_cnf;
use self::formula::Assignment;
pub(super) use self::formula::{Formula, Literal, literal_of, variable_of};
use self::glance::Completion;
use self::methods::METHODS;
pub(super) use self::text::{MAX_VARIABLES, Remarks};
use crate::model::{IntVar, Model, Role};
use crate::puzzle::{Claim, Clue, Clues, Detail, Fault, InputError, Judgement, Puzzle, Spelling, Work, Worksheet};
use crate::puzzles::literals;
use crate::search::{Algorithm, Control, Failure, Methods, Value, lock};

/// Stands in an answer for a variable that the user left out.
const MISSING: Value = -1;

pub(crate) struct Cnf {
    pub formula: Formula,
    remarks: Remarks,
    /// The last whole solution seen. Its hidden values often suit the next answer, and save a search.
    witness: Mutex<Option<Assignment>>,
    /// For the searches of [`Puzzle::check`], which has no control of its own.
    unlimited: LazyLock<Control>,
}

impl Cnf {
    pub fn new(formula: Formula, remarks: Remarks) -> Self {
        Self { formula, remarks, witness: Mutex::default(), unlimited: LazyLock::new(Control::default) }
    }

    fn literals(&self, answer: &[Value]) -> impl Iterator<Item = Literal> {
        self.formula.shown().zip(answer).map(|(variable, &value)| literal_of(variable, value == 1))
    }

    fn project(&self, values: &Assignment) -> Vec<Value> {
        self.formula.shown().map(|variable| values.0[variable].map_or(MISSING, Value::from)).collect()
    }

    /// Whether some solution has these values, or `None` if the control stopped first.
    fn verdict(&self, values: &Assignment, control: &Control) -> Option<Result<(), Fault>> {
        if let Some(variable) = self.formula.shown().find(|&variable| values.0[variable].is_none()) {
            return Some(Err(Fault(format!("variable {} has no value", variable + 1))));
        }
        let plain = no_clause_is_false(&self.formula, values);
        if plain.is_err() || !self.formula.hides_variables() || self.last_witness_suits(values) {
            return Some(plain);
        }
        match complete(&self.formula, values, &control.with_own_monitor()) {
            Ok(Completion::Found(whole)) => {
                self.remember(whole);
                Some(Ok(()))
            }
            Ok(Completion::Impossible) => Some(Err(Fault("no values of the hidden variables complete it".into()))),
            Ok(Completion::Unsettled) => None,
            Err(failure) => Some(Err(Fault(format!("no values of the hidden variables were found: {failure}")))),
        }
    }

    fn last_witness_suits(&self, values: &Assignment) -> bool {
        let last = lock(&self.witness).clone();
        last.is_some_and(|last| {
            let merged = Assignment(values.0.iter().zip(last.0).map(|(given, hidden)| given.or(hidden)).collect());
            self.formula.clauses().all(|clause| merged.satisfies(clause))
        })
    }

    fn remember(&self, whole: Assignment) {
        *lock(&self.witness) = Some(whole);
    }
}

impl Puzzle for Cnf {
    /// Variable `i` of the file is the model's `i`-th, and is 1 when true.
    fn model(&self) -> Result<Model, Failure> {
        let mut model = Model::new();
        for variable in 0..self.formula.variables {
            model.var(self.formula.role(variable), 0..=1);
        }
        for clause in self.formula.clauses() {
            model.clause(
                clause.iter().map(|&literal| IntVar::from_index(variable_of(literal)).is((literal > 0).into())),
            );
        }
        Ok(model)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        if answer.len() != self.formula.shown.len() {
            return Err(Fault(format!("it has {} values for {} variables", answer.len(), self.formula.shown.len())));
        }
        let mut values = Assignment::empty(&self.formula);
        for (variable, value) in self.formula.shown().zip(answer) {
            values.0[variable] = (0..=1).contains(value).then_some(*value == 1);
        }
        self.verdict(&values, &self.unlimited).unwrap_or_else(|| Err(Fault("the check was stopped".into())))
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(self.project(&Assignment(literals::read(claim, self.formula.variables)?)))
    }

    fn read_work(&self, claim: &Claim) -> Result<Work, InputError> {
        let filled = self.read_answer(claim)?.into_iter().enumerate().filter(|&(_, value)| value != MISSING);
        Ok(Work { filled: filled.collect(), has_blanks: false })
    }

    /// Each clause is a clue.
    fn worksheet(&self, clues: Clues) -> Result<Worksheet, Failure> {
        let mut sheet = Worksheet::plain(self, self.model()?, &Spelling::Truth);
        if clues == Clues::Optional {
            let whole = sheet.model.clone();
            sheet.model.clear_clauses();
            for (number, clause) in (1..).zip(whole.clauses()) {
                let holds = sheet.model.var(Role::Hidden, 0..=1).is(1);
                sheet.model.clause(clause.iter().copied().chain([!holds]));
                sheet.clues.push(Clue { name: format!("clause {number}"), holds });
            }
        }
        Ok(sheet)
    }

    /// Values given for hidden variables are part of the claim, so a solver's whole model needs no search.
    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        let mut values = Assignment(literals::read(claim, self.formula.variables)?);
        // A solver may leave out the variables that make no difference.
        if self.formula.clauses().all(|clause| values.satisfies(clause)) {
            values = values.filled_with(false);
        }
        Ok(Judgement { answer: self.project(&values), verdict: self.verdict(&values, control) })
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        self.literals(answer).for_each(|literal| out.extend([itoa::Buffer::new().format(literal), " "]));
        out.push_str("0\n");
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        literals::write_json(self.literals(answer), out);
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        self.remarks.warnings.clone()
    }

    fn details(&self) -> Vec<String> {
        let Formula { variables, shown, literals, ends } = &self.formula;
        let (shown, clauses, literals) = (shown.len(), ends.len(), literals.len());
        vec![format!("variables: {variables} ({shown} shown), clauses: {clauses}, literals: {literals}")]
    }

    fn position_name(&self, position: usize) -> String {
        format!("variable {}", self.formula.shown[position] + 1)
    }

    fn countable(&self) -> Result<(), Failure> {
        let Some(line) = &self.remarks.weighted_by else { return Ok(()) };
        let asked = format!("`{line}` asks for a count with weights, which gordian does not make");
        Err(Failure::Refused(format!("{asked}; add weights=false to count each solution as 1")))
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(METHODS, self)
    }
}
