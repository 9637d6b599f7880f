//! Reading DIMACS text as it is found in the wild. The clauses count for more than the header.

use super::formula::{Formula, Literal};
use crate::puzzle::{InputError, Source};

/// The most variables that a formula may declare or use.
const MAX_VARIABLES: usize = 20_000_000;

const HEADER_HELP: &str = "write `p cnf VARIABLES CLAUSES`, as in `p cnf 3 2`";

/// The formula, and warnings about whatever was odd in its text.
pub(super) fn read(source: &Source) -> Result<(Formula, Vec<String>), InputError> {
    let mut reader = Reader { source, formula: Formula::default(), header: None, shown: None, warnings: Vec::new() };
    let mut at = 0;
    loop {
        at = reader.read_plain_literals(at);
        let rest = source.text()[at..].trim_start();
        let read = match rest.as_bytes().first() {
            None => break,
            Some(b'%') => {
                reader.read_trailer(rest);
                break;
            }
            Some(b'c' | b'C') => reader.read_comment(first_line(rest))?,
            Some(b'p' | b'P') => reader.read_header(first_line(rest))?,
            Some(_) => reader.read_literal(rest.split(char::is_whitespace).next().unwrap_or(rest))?,
        };
        at = source.span_of(read).end;
    }
    reader.finish()
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

#[derive(Clone, Copy)]
struct Header {
    variables: usize,
    clauses: usize,
}

/// The methods that take a slice of the text return the part of it that they read.
struct Reader<'a> {
    source: &'a Source,
    formula: Formula,
    header: Option<Header>,
    shown: Option<Vec<u32>>,
    warnings: Vec<String>,
}

impl<'a> Reader<'a> {
    /// The hot loop: reads literals from byte `at` for as long as they are plainly written, and says where it stopped.
    fn read_plain_literals(&mut self, mut at: usize) -> usize {
        let bytes = self.source.text().as_bytes();
        while let Some(&first) = bytes.get(at) {
            if first.is_ascii_whitespace() {
                at += 1;
                continue;
            }
            let negative = first == b'-';
            let start = at + usize::from(negative);
            let Some(&window) = bytes[start..].first_chunk() else { break };
            let (variable, digits) = leading_number(window);
            let ends_well = bytes.get(start + digits).is_some_and(u8::is_ascii_whitespace);
            if !ends_well || variable as usize > MAX_VARIABLES || (negative & (variable == 0)) {
                break;
            }
            self.push(if negative { -(variable as Literal) } else { variable as Literal });
            at = start + digits + 1;
        }
        at
    }

    fn push(&mut self, literal: Literal) {
        if literal == 0 {
            self.formula.ends.push(self.formula.literals.len() as u32);
        } else {
            self.formula.literals.push(literal);
        }
    }

    fn read_literal(&mut self, word: &'a str) -> Result<&'a str, InputError> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        let negative = word.starts_with('-');
        let variable = self.variable(digits)?.filter(|&variable| variable != 0 || !negative).ok_or_else(|| {
            let help = match self.header {
                Some(_) => "a clause is variable numbers, negative for `not`, and then 0, as in `1 -2 0`",
                None => "a DIMACS file starts with `p cnf VARIABLES CLAUSES`; start a title or remark with `c`",
            };
            self.source.error_on(word, "this is not a literal").help(help)
        })? as Literal;
        self.push(if negative { -variable } else { variable });
        Ok(word)
    }

    /// A variable's number, or `None` if the word is no number.
    fn variable(&self, word: &str) -> Result<Option<usize>, InputError> {
        match whole_number(word) {
            Some(number) if number > MAX_VARIABLES => {
                Err(self.source.error_on(word, format!("this is past the limit of {MAX_VARIABLES} variables")))
            }
            number => Ok(number),
        }
    }

    fn read_header(&mut self, line: &'a str) -> Result<&'a str, InputError> {
        let error = |part, message| self.source.error_on(part, message).help(HEADER_HELP);
        let mut words = line.split_whitespace();
        let [p, format, variables, clauses] = std::array::from_fn(|_| words.next().unwrap_or(&line[line.len()..]));
        if !p.eq_ignore_ascii_case("p") || !format.eq_ignore_ascii_case("cnf") {
            return Err(error(line, "this is not the header of a CNF formula"));
        }
        if self.header.is_some() {
            return Err(self.source.error_on(line, "this is a second header").help("keep one formula in a file"));
        }
        let header = Header {
            variables: self.variable(variables)?.ok_or_else(|| error(variables, "expected the number of variables"))?,
            clauses: whole_number(clauses).ok_or_else(|| error(clauses, "expected the number of clauses"))?,
        };
        // Whole clauses may share the line, but some dialects put a third count here, which is no literal.
        let extra: Vec<_> = words.take_while(|word| !word.starts_with(['c', 'C'])).collect();
        if extra.last().is_some_and(|&last| last != "0") {
            return Err(error(extra[0], "a header has just two numbers, and clauses on its line end with 0"));
        }
        if extra == ["0"] && header.clauses != 1 {
            return Err(error(extra[0], "a header does not end with 0, which would be an empty clause"));
        }
        self.header = Some(header);
        Ok(clauses)
    }

    fn read_comment(&mut self, line: &'a str) -> Result<&'a str, InputError> {
        let after = |keywords: &[&str]| {
            let mut words = line.split_whitespace();
            let matches = |keyword: &&str| words.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
            keywords.iter().all(matches).then_some(words)
        };
        if let Some(words) = after(&["c", "p", "show"]) {
            let mut shown = self.shown.take().unwrap_or_default();
            for word in words {
                let variable = self.variable(word)?.ok_or_else(|| {
                    let error = self.source.error_on(word, "this is not a variable");
                    error.help("list the variables to show and then 0, as in `c p show 1 2 0`")
                })?;
                shown.extend((variable as u32).checked_sub(1));
            }
            self.shown = Some(shown);
        } else if after(&["c", "ind"]).is_some() {
            self.warn("`c ind` lines are only comments; to project onto their variables, write `c p show`".into());
        } else if after(&["c", "p", "weight"]).is_some() {
            self.warn("`c p weight` lines are only comments, so every solution counts as one".into());
        }
        Ok(line)
    }

    /// SATLIB's files end with `%` and `0`.
    fn read_trailer(&mut self, trailer: &str) {
        let lines = trailer.lines().skip(1).filter(|line| !line.trim_start().starts_with(['c', 'C', '%']));
        if lines.flat_map(str::split_whitespace).any(|word| word != "0") {
            self.warn("a `%` line ends the formula, so the text after it was not read".into());
        }
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn finish(mut self) -> Result<(Formula, Vec<String>), InputError> {
        self.close_last_clause()?;
        let clauses = self.formula.ends.len();
        let in_clauses = self.formula.literals.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
        let in_shown = self.shown.iter().flatten().map(|variable| variable + 1).max().unwrap_or(0);
        let used = in_clauses.max(in_shown) as usize;
        match self.header {
            None if clauses == 0 => {
                return Err(InputError::new(format!("{} holds no formula", self.source.name())).help(HEADER_HELP));
            }
            None => self.warn(format!("there is no header, so `p cnf {used} {clauses}` was assumed")),
            Some(header) => self.compare(header, used, clauses),
        }
        let variables = used.max(self.header.map_or(0, |header| header.variables));
        let mut shown = self.shown.unwrap_or_else(|| (0..variables as u32).collect());
        shown.sort_unstable();
        shown.dedup();
        Ok((Formula { variables, shown, ..self.formula }, self.warnings))
    }

    fn close_last_clause(&mut self) -> Result<(), InputError> {
        let closed = self.formula.ends.len();
        if self.formula.ends.last().map_or(0, |&end| end as usize) == self.formula.literals.len() {
            return Ok(());
        }
        if let Some(Header { clauses, .. }) = self.header.filter(|header| header.clauses > closed + 1) {
            let end = self.source.text().len();
            let message = format!("the formula is cut short in clause {} of {clauses}", closed + 1);
            return Err(self.source.error(end..end, message).help("each clause ends with 0"));
        }
        self.push(0);
        self.warn("the last clause does not end with 0, so the file may be cut short".into());
        Ok(())
    }

    fn compare(&mut self, header: Header, used: usize, clauses: usize) {
        if used > header.variables {
            let declared = header.variables;
            self.warn(format!("the header's variables end at {declared}, but {used} is used, so there are {used}"));
        }
        if clauses != header.clauses {
            let outcome = if clauses > header.clauses { "all were read" } else { "it may be cut short" };
            let declared = header.clauses;
            self.warn(format!("the header's clause count is {declared}, but the file has {clauses}; {outcome}"));
        }
    }
}

/// A run of digits as a number, which is `usize::MAX` if it is too large.
fn whole_number(word: &str) -> Option<usize> {
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

/// The number that eight bytes start with, and how many digits it has. With no digit, the number is 0.
///
/// Literals vary in length, so a loop over their digits would mispredict a branch for most of them.
fn leading_number(bytes: [u8; 8]) -> (u32, usize) {
    const EACH: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let above_nine = (((values & (EACH * 0x7f)) + EACH * (0x80 - 10)) | values) & (EACH * 0x80);
    let digits = above_nine.trailing_zeros() / 8;
    let ones = values.unbounded_shl(64 - 8 * digits);
    let hundreds = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_ffff_0000_ffff;
    (myriads.wrapping_mul(10_000).wrapping_add(myriads >> 32) as u32, digits as usize)
}

#[test]
fn eight_bytes_at_once_read_as_they_do_one_by_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let bytes = [(); 8].map(|()| if random.u8(..6) == 0 { random.u8(..) } else { random.u8(b'0'..=b'9') });
        let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
        let expected = digits.fold((0, 0), |(number, length), byte| (number * 10 + u32::from(byte - b'0'), length + 1));
        assert_eq!(leading_number(bytes), expected, "{bytes:?}");
    }
}
