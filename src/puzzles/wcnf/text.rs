//! Reads WCNF: the form of the MaxSAT Evaluations since 2022, with `h` before a hard clause, and the older ones.

use itertools::Itertools;

use super::Wcnf;
use crate::model::MAX_MAGNITUDE;
use crate::puzzle::{InputError, Source};
use crate::puzzles::cnf::{Cnf, Formula, Literal, MAX_VARIABLES, Remarks, variable_of};
use crate::search::Value;

/// A weight may count twice in the objective: as a coefficient, and in the constant.
const MAX_WEIGHTS: Value = MAX_MAGNITUDE / 2;

const CLAUSE_HELP: &str = "a clause is `h` or a weight, then its literals, and then 0, as in `5 1 -2 0`";

/// `p wcnf VARIABLES CLAUSES [TOP]`, or `p cnf VARIABLES CLAUSES` for soft clauses that all weigh 1.
#[derive(Clone, Copy)]
struct Header {
    has_weights: bool,
    variables: usize,
    clauses: usize,
    /// A clause of this weight or more is hard.
    top: Option<u128>,
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Hard,
    Soft,
}

struct Reader<'a> {
    source: &'a Source,
    header: Option<Header>,
    hard: Formula,
    soft: Formula,
    weights: Vec<Value>,
    total_weight: Value,
    /// The kind of the clause that is being read.
    open: Option<Clause>,
    shown: Option<Vec<u32>>,
}

pub fn read(source: &Source, project: bool, strict: bool) -> Result<Wcnf, InputError> {
    let (hard, soft, weights) = Default::default();
    let mut reader = Reader { source, header: None, hard, soft, weights, total_weight: 0, open: None, shown: None };
    for line in source.text().lines().map(str::trim) {
        if let Some(shown) = line.strip_prefix("c p show").filter(|_| project) {
            let literals: Vec<_> = shown.split_whitespace().map(|word| reader.literal(word)).try_collect()?;
            let variables =
                literals.into_iter().filter(|&literal| literal != 0).map(|literal| variable_of(literal) as u32);
            reader.shown.get_or_insert_default().extend(variables);
        } else if line.starts_with(['p', 'P']) {
            reader.read_header(line)?;
        } else {
            let mut words = line.split_whitespace().take_while(|word| !word.starts_with(['c', 'C']));
            words.try_for_each(|word| reader.read_word(word))?;
        }
    }
    reader.finish(strict)
}

impl Reader<'_> {
    fn read_header(&mut self, line: &str) -> Result<(), InputError> {
        let error =
            |message| self.source.error_on(line, message).help("write `p wcnf VARIABLES CLAUSES TOP`, or no header");
        if self.header.is_some() || self.open.is_some() || self.hard.ends.len() + self.soft.ends.len() > 0 {
            return Err(error("a header must come first, and once"));
        }
        let words = line.split_whitespace().take(6).collect_vec();
        let numbers: Option<Vec<u128>> = words.iter().skip(2).map(|word| word.parse().ok()).collect();
        let format = words.get(1).map(|format| format.to_ascii_lowercase());
        let (has_weights, variables, clauses, top) = match (format.as_deref(), numbers.as_deref()) {
            (Some("wcnf"), Some(&[variables, clauses, top])) => (true, variables, clauses, Some(top)),
            (Some(format @ ("wcnf" | "cnf")), Some(&[variables, clauses])) => {
                (format == "wcnf", variables, clauses, None)
            }
            _ => return Err(error("this is not the header of a WCNF file")),
        };
        if variables > MAX_VARIABLES as u128 {
            return Err(self.too_many_variables(words[2]));
        }
        let clauses = clauses.try_into().unwrap_or(usize::MAX);
        self.header = Some(Header { has_weights, variables: variables as usize, clauses, top });
        Ok(())
    }

    fn read_word(&mut self, word: &str) -> Result<(), InputError> {
        let clause = match self.open {
            Some(clause) => clause,
            None if self.header.is_some_and(|header| !header.has_weights) => self.start_soft(word, 1)?,
            None => return self.read_weight(word).map(|clause| self.open = Some(clause)),
        };
        let literal = self.literal(word)?;
        let formula = if clause == Clause::Hard { &mut self.hard } else { &mut self.soft };
        match literal {
            0 => formula.ends.push(formula.literals.len() as u32),
            _ => formula.literals.push(literal),
        }
        self.open = (literal != 0).then_some(clause);
        Ok(())
    }

    fn read_weight(&mut self, word: &str) -> Result<Clause, InputError> {
        match word.parse::<u128>() {
            Ok(weight) if self.header.and_then(|header| header.top).is_some_and(|top| weight >= top) => {
                Ok(Clause::Hard)
            }
            Ok(weight) => self.start_soft(word, weight.try_into().unwrap_or(Value::MAX)),
            Err(_) if word.eq_ignore_ascii_case("h") => Ok(Clause::Hard),
            Err(_) => Err(self.source.error_on(word, "this is not `h` or a whole weight").help(CLAUSE_HELP)),
        }
    }

    fn start_soft(&mut self, word: &str, weight: Value) -> Result<Clause, InputError> {
        self.total_weight = self.total_weight.saturating_add(weight);
        if self.total_weight > MAX_WEIGHTS {
            return Err(self.source.error_on(word, "the weights together pass the limit of 2^60"));
        }
        self.weights.push(weight);
        Ok(Clause::Soft)
    }

    fn literal(&self, word: &str) -> Result<Literal, InputError> {
        match word.parse::<i128>() {
            Ok(literal) if literal.unsigned_abs() > MAX_VARIABLES as u128 => Err(self.too_many_variables(word)),
            Ok(literal) if literal != 0 || !word.starts_with('-') => Ok(literal as Literal),
            _ => Err(self.source.error_on(word, "this is not a literal").help(CLAUSE_HELP)),
        }
    }

    fn too_many_variables(&self, word: &str) -> InputError {
        self.source.error_on(word, format!("this is past the limit of {MAX_VARIABLES} variables"))
    }

    fn finish(self, strict: bool) -> Result<Wcnf, InputError> {
        let Self { source, header, hard, soft, weights, shown, .. } = self;
        let (end, clauses) = (source.text().len(), hard.ends.len() + soft.ends.len());
        if self.open.is_some() {
            return Err(source.error(end..end, "the file is cut short within a clause").help(CLAUSE_HELP));
        }
        let mut remarks = Remarks::default();
        if let Some(Header { clauses: declared, .. }) = header.filter(|header| header.clauses != clauses) {
            let counts = format!("the header's clause count is {declared}, but the file has {clauses}");
            if strict && clauses < declared {
                let error = source.error(end..end, format!("the file is cut short: {counts}"));
                return Err(error.help("if the file is whole, add strict=false"));
            }
            remarks.warnings.push(counts);
        }
        if source.text().trim().is_empty() {
            return Err(InputError::new(format!("{} holds no formula", source.name())).help(CLAUSE_HELP));
        }
        let used = hard.literals.iter().chain(&soft.literals).map(|&literal| variable_of(literal));
        let last = used.chain(shown.iter().flatten().map(|&variable| variable as usize)).max();
        let variables = last.map_or(0, |last| last + 1).max(header.map_or(0, |header| header.variables));
        let in_soft = soft.literals.iter().map(|&literal| variable_of(literal) as u32);
        let shown = match shown {
            Some(shown) => in_soft.chain(shown).sorted_unstable().dedup().collect(),
            None => (0..variables as u32).collect(),
        };
        Ok(Wcnf { hard: Cnf::new(Formula { variables, shown, ..hard }, remarks), soft, weights })
    }
}
