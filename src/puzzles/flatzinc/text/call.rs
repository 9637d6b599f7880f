//! Reads a constraint, and checks the types and lengths of its arguments.

use std::ops::Range;

use super::parser::{MAX_SET, Operand, Parser};
use crate::puzzle::InputError;
use crate::puzzles::flatzinc::predicate::{Global, Op, Shape, look_up};
use crate::puzzles::flatzinc::program::{Constraint, Kind, Term};

/// The most terms in all arguments, where a named array counts at each use.
const MAX_TERMS: usize = 100_000_000;

impl Parser<'_> {
    pub fn constraint(&mut self) -> Result<(), InputError> {
        let name = self.lexer.name()?;
        let base = name.strip_suffix("_reif").or(name.strip_suffix("_imp"));
        let takes_suffix = |&(op, shape, _): &(Op, Shape, _)| {
            matches!(shape, Shape::Relation | Shape::Connective) && !matches!(op, Op::Global(_))
        };
        let predicate = look_up(base.unwrap_or(name)).filter(|found| base.is_none() || takes_suffix(found));
        let (op, shape, types) = predicate.ok_or_else(|| self.unknown(name))?;

        let first = self.program.lists.len();
        self.lexer.expect("(")?;
        for (index, letter) in types.chars().enumerate() {
            self.argument(letter, index == 0)?;
        }
        let is_reified = base.is_some() || (shape == Shape::Connective && self.lexer.token == ",");
        if is_reified {
            self.argument('b', false)?;
        }
        self.lexer.expect(")")?;
        let result = match shape {
            Shape::ResultFirst => Some(self.program.lists.remove(first)),
            _ => self.program.lists.pop_if(|_| is_reified || shape == Shape::ResultLast),
        };
        let constraint = Constraint {
            op,
            arguments: first..self.program.lists.len(),
            result: result.map_or(Term::TRUE, |list| self.program.terms[list.start]),
            is_half_reified: name.ends_with("_imp"),
            defines: self.defined_variable()?,
            place: self.lexer.source.span_of(name).start,
        };
        if !lengths_agree(op, &self.program.arguments(&constraint)) {
            return Err(self.error(name, "the arrays of this constraint are empty, or do not fit one another"));
        }
        self.program.constraints.push(constraint);
        Ok(())
    }

    /// Adds a relation that the file implies.
    pub fn require(&mut self, op: Op, lists: [Range<usize>; 2], place: usize) {
        let first = self.program.lists.len();
        self.program.lists.extend(lists);
        let (arguments, result) = (first..self.program.lists.len(), Term::TRUE);
        self.program.constraints.push(Constraint {
            op,
            arguments,
            result,
            is_half_reified: false,
            defines: None,
            place,
        });
    }

    fn unknown(&self, name: &str) -> InputError {
        if name.contains("float") {
            return self.lexer.refuse_floats(name);
        }
        let error = self.error(name, format!("there is no predicate `{name:.60}`"));
        error.help("flatten the model with `minizinc -c --solver gordian`, or with `-G std`")
    }

    fn argument(&mut self, letter: char, is_first: bool) -> Result<(), InputError> {
        if !is_first {
            self.lexer.expect(",")?;
        }
        let (place, operand) = (self.lexer.token, self.operand()?);
        let terms = self.typed(operand, letter, place)?;
        self.program.lists.push(terms);
        Ok(())
    }

    fn defined_variable(&mut self) -> Result<Option<usize>, InputError> {
        let mut defined = None;
        while self.lexer.skip("::") {
            if self.lexer.take() == "defines_var" && self.lexer.skip("(") {
                if let Operand::One(Term::Var(var)) = self.operand()? {
                    defined = Some(var);
                }
                self.lexer.expect(")")?;
            }
            self.lexer.skip_brackets()?;
        }
        Ok(defined)
    }

    /// The terms of an operand that has the type of this letter, as [`look_up`] uses them.
    pub fn typed(&mut self, operand: Operand, letter: char, place: &str) -> Result<Range<usize>, InputError> {
        let is_array = matches!(operand, Operand::Array(_));
        let terms = self.terms_of(operand);
        self.terms_used += terms.len();
        if self.terms_used > MAX_TERMS {
            return Err(self.error(place, format!("this is past the limit of {MAX_TERMS} terms in all arguments")));
        }
        let (program, item) = (&self.program, letter.to_ascii_lowercase());
        let fits = |&term: &Term| match (item, term) {
            ('b', Term::Int(value)) => value == 0 || value == 1,
            ('b', _) => program.kind(term) == Kind::Bool,
            ('c', _) => term.int().is_some(),
            ('i', _) => program.kind(term) != Kind::Set,
            ('s', Term::Set(set)) => program.sets[set].size() <= MAX_SET,
            _ => program.kind(term) == Kind::Set,
        };
        if is_array == letter.is_ascii_uppercase() && program.terms[terms.clone()].iter().all(fits) {
            return Ok(terms);
        }
        let wanted = match item {
            'b' => "a truth value".into(),
            'c' => "a constant number".into(),
            'i' => "a number".into(),
            _ => format!("a set, within the limit of {MAX_SET} values"),
        };
        Err(self.error(place, format!("expected {}{wanted}", if item == letter { "" } else { "an array, each item " })))
    }
}

fn lengths_agree(op: Op, arguments: &[&[Term]]) -> bool {
    let are_alike = |count: usize| arguments[..count].iter().all(|list| list.len() == arguments[0].len());
    match op {
        Op::Linear(_) | Op::Global(Global::Disjunctive) => are_alike(2),
        Op::Element => !arguments[1].is_empty(),
        Op::Global(Global::Cumulative) => are_alike(3),
        Op::Global(Global::NoOverlap) => are_alike(4),
        Op::Global(Global::Table) => !arguments[0].is_empty() && arguments[1].len().is_multiple_of(arguments[0].len()),
        Op::Global(Global::Automaton) => arguments[2].len().is_multiple_of(3),
        Op::Global(Global::Connected) => {
            let is_vertex = |end: &Term| end.int().is_some_and(|end| (1..=arguments[2].len() as i64).contains(&end));
            are_alike(2) && arguments[3].len() == arguments[0].len() && arguments[..2].concat().iter().all(is_vertex)
        }
        _ => true,
    }
}
