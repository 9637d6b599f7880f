//! CPLEX LP, in the part of it that GLPK, CBC, SCIP and HiGHS all read.
//!
//! An answer variable keeps its name where that is legal. Every other name starts with `_`. The column `_one` is
//! fixed at 1, and stands in where the format has no room for a constant.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Export;
use crate::encode::{Affine, Formulation, Halt, Program, Row, Wide};
use crate::model::{Sense, Value};
use crate::search::{Control, Failure, Stat};

/// The most entries in a file.
const MAX_ENTRIES: u64 = 50_000_000;
/// Solvers read numbers as doubles, which hold every integer up to this.
const MAX_EXACT: Wide = 1 << 53;
/// Past this coefficient, a solver's usual tolerances amount to a whole unit.
const MAX_SAFE_COEFFICIENT: Wide = 100_000;
const TERMS_PER_LINE: usize = 8;
const LONGEST_NAME: usize = 30;
/// CBC fails on a long line, even in a comment.
const LONGEST_COMMENT: usize = 200;
/// Starts each further line of a longer comment.
const CONTINUED: char = '+';
/// The first column of every file.
pub(super) const ONE: &str = "_one";
/// Words that start a section, or are part of one's name, in some solver's dialect.
const KEYWORDS: &str = "bin binaries binary bound bounds constraint constraints continuous cut cuts declarations delayed \
    free gen genconstr genconstrs general generals gens int integer integers ints lazy max maximise maximize maximum min \
    minimise minimize minimum model multi obj objective objectives partial pwl pwlobj s s1 s2 sc scenario sec semi \
    semicontinuous semis si sin sos sos1 sos2 st subj subject subjectto such suchthat that to user";
/// A name that starts with one of these could be read as a number, or as the exponent of its coefficient.
const NUMBER_STARTS: [&str; 3] = ["e", "inf", "nan"];

pub(super) fn write(export: &Export, out: &mut dyn Write, control: &Control) -> Result<(), Halt> {
    let program = measure(export, control)?;
    let mut file = File { out, names: Names::of(export), is_used: vec![false; program.columns.len()] };
    export.comments.iter().try_for_each(|comment| file.comment(comment))?;
    for (var, name) in export.answer_names() {
        file.comment(&format!("answer {} is {name}", file.names.0[&var.index()]))?;
    }
    let sense = export.model.objective().map_or(Sense::Minimize, |objective| objective.sense);
    file.objective(sense, &program.cost, export.model.answer_vars().iter().map(|var| var.index()))?;
    let mut rows = 0;
    program_of(export, control, &mut |row| {
        rows += 1;
        file.row(rows, &row)
    })?;
    Ok(file.columns(&program.columns)?)
}

/// Writes a program with no names of its own: each column has its [`name_of`].
pub(crate) fn write_rows<'a>(
    columns: &[RangeInclusive<Value>],
    rows: impl Iterator<Item = &'a Row>,
    cost: &Affine,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut file = File { out, names: Names(FxHashMap::default()), is_used: vec![false; columns.len()] };
    file.objective(Sense::Minimize, cost, 0..columns.len())?;
    (1..).zip(rows).try_for_each(|(number, row)| file.row(number, row))?;
    file.columns(columns)
}

pub(crate) fn name_of(column: usize) -> String {
    format!("_{}", column + 1)
}

/// The comments at the top of a file, each whole again.
pub(crate) fn comments(text: &str) -> Vec<String> {
    let mut comments = Vec::<String>::new();
    for line in text.lines().map_while(|line| line.strip_prefix('\\')) {
        match (line.strip_prefix(CONTINUED), comments.last_mut()) {
            (Some(more), Some(last)) => last.push_str(more),
            _ => comments.push(line.trim_start().into()),
        }
    }
    comments
}

/// A file cannot ask for cuts, and its reader wants a column for each position of the answer.
fn program_of(
    export: &Export,
    control: &Control,
    emit: &mut dyn FnMut(Row) -> io::Result<()>,
) -> Result<Program, Halt> {
    Program::new(export.model, Formulation::Tight, export.model.answer_vars(), MAX_ENTRIES, control, emit)
}

/// The program's columns, if the file can state it exactly.
fn measure(export: &Export, control: &Control) -> Result<Program, Halt> {
    let (mut rows, mut coefficient, mut constant) = (0, 0, 0);
    let mut look_at = |sum: &Affine| {
        coefficient = sum.terms.iter().map(|(factor, _)| factor.abs()).fold(coefficient, Wide::max);
        constant = sum.constant.abs().max(constant);
    };
    let program = program_of(export, control, &mut |row| {
        rows += 1;
        look_at(&row.sum);
        Ok(())
    })?;
    look_at(&program.cost);
    let ends = program.columns.iter().flat_map(|range| [range.start(), range.end()]).map(|&end| Wide::from(end).abs());
    if ends.chain([coefficient, constant]).any(|number| number > MAX_EXACT) {
        return Err(Failure::Refused("the program has a number past 2^53, the limit for LP files".into()).into());
    }
    if coefficient > MAX_SAFE_COEFFICIENT {
        control
            .monitor()
            .note(format!("a coefficient is {coefficient}, so a floating-point solver may answer wrongly"));
    }
    control.monitor().add(Stat::Variables, program.columns.len() as u64);
    control.monitor().add(Stat::Clauses, rows);
    Ok(program)
}

/// The names of the answer variables' columns.
struct Names(FxHashMap<usize, String>);

impl Names {
    fn of(export: &Export) -> Self {
        let mut taken: FxHashSet<String> = KEYWORDS.split(' ').map(String::from).collect();
        let names = export.answer_names().map(|(var, name)| {
            let mut words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let plain = format!("{:.LONGEST_NAME$}", words.join("_"));
            let lower = plain.to_lowercase();
            let is_number = NUMBER_STARTS.iter().any(|start| lower.starts_with(start));
            let is_legal = lower.starts_with(char::is_alphabetic) && !is_number && taken.insert(lower);
            (var.index(), if is_legal { plain } else { format!("_{}_{plain}", var.index() + 1) })
        });
        Self(names.collect())
    }
}

struct File<'a> {
    out: &'a mut dyn Write,
    names: Names,
    /// Whether each column has occurred. CBC complains of bounds on one that has not.
    is_used: Vec<bool>,
}

impl File<'_> {
    fn comment(&mut self, text: &str) -> io::Result<()> {
        let (mut rest, mut start) = (text, ' ');
        while !rest.is_empty() {
            let (line, after) = rest.split_at(rest.floor_char_boundary(LONGEST_COMMENT));
            writeln!(self.out, "\\{start}{line}")?;
            (rest, start) = (after, CONTINUED);
        }
        Ok(())
    }

    fn name(&mut self, column: usize) -> io::Result<()> {
        match self.names.0.get(&column) {
            Some(name) => write!(self.out, " {name}"),
            None => write!(self.out, " {}", name_of(column)),
        }
    }

    fn terms(&mut self, terms: impl Iterator<Item = (Wide, usize)>) -> io::Result<()> {
        for (place, (factor, column)) in terms.enumerate() {
            let gap = if place > 0 && place % TERMS_PER_LINE == 0 { "\n  " } else { " " };
            write!(self.out, "{gap}{} {}", if factor < 0 { '-' } else { '+' }, factor.abs())?;
            self.name(column)?;
            self.is_used[column] = true;
        }
        Ok(())
    }

    /// It names the `wanted` columns, so that a solver reports even one that is in no row.
    fn objective(&mut self, sense: Sense, cost: &Affine, wanted: impl Iterator<Item = usize>) -> io::Result<()> {
        let (heading, sign) =
            (if sense == Sense::Minimize { "Minimize" } else { "Maximize" }, Wide::from(sense.cost(1)));
        write!(self.out, "{heading}\n _objective: {} _one", sign * cost.constant)?;
        let scored = cost.terms.iter().map(|&(factor, column)| (sign * factor, column));
        self.terms(scored.chain(wanted.map(|column| (0, column))).unique_by(|&(_, column)| column))?;
        writeln!(self.out, "\nSubject To\n _r0: _one = 1")
    }

    fn row(&mut self, number: u64, Row { sum, is_equation }: &Row) -> io::Result<()> {
        write!(self.out, " _r{number}:")?;
        if sum.terms.is_empty() {
            // A row with no terms is kept only when it is false.
            return writeln!(self.out, " _one = 0");
        }
        self.terms(sum.terms.iter().copied())?;
        writeln!(self.out, " {} {}", if *is_equation { "=" } else { "<=" }, -sum.constant)
    }

    fn columns(&mut self, columns: &[RangeInclusive<Value>]) -> io::Result<()> {
        writeln!(self.out, "Bounds\n 0 <= _one <= 1")?;
        let used = self.is_used.iter().positions(|&is_used| is_used).collect_vec();
        for &column in &used {
            let range = &columns[column];
            write!(self.out, " {} <=", range.start())?;
            self.name(column)?;
            writeln!(self.out, " <= {}", range.end())?;
        }
        write!(self.out, "Generals\n _one")?;
        for (place, &column) in used.iter().enumerate() {
            if place % TERMS_PER_LINE == 0 {
                writeln!(self.out)?;
            }
            self.name(column)?;
        }
        writeln!(self.out, "\nEnd")
    }
}
