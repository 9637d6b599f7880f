//! Reading DIMACS text as it is found in the wild. No clause is dropped, and a file that lacks some is refused.

use super::formula::{Formula, Literal};
use crate::puzzle::{InputError, Source};

/// The most variables that a formula may declare or use.
pub(crate) const MAX_VARIABLES: usize = 20_000_000;

const HEADER_HELP: &str = "write `p cnf VARIABLES CLAUSES`, as in `p cnf 3 2`";
const STRICT_HELP: &str = "if the file is whole, add strict=false";

/// What a file says besides its formula.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    /// Whatever was odd in the text.
    pub warnings: Vec<String>,
    /// The first line that gives a weight or a multiplier, and so asks for more than a plain count.
    pub weighted_by: Option<String>,
}

/// Reads a formula. A strict reading refuses one that seems to be cut short.
pub(super) fn read(source: &Source, strict: bool) -> Result<(Formula, Remarks), InputError> {
    let (formula, remarks) = Default::default();
    let mut reader = Reader { source, strict, formula, header: None, shown: None, remarks };
    let mut at = 0;
    loop {
        at = reader.read_plain_literals(at);
        let rest = source.text()[at..].trim_start();
        let read = match rest.as_bytes().first() {
            None => break,
            Some(b'%') => reader.read_trailer(rest)?,
            Some(b'c' | b'C' | b'v' | b'w') => reader.read_remark(first_line(rest))?,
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
    /// The third number of a projected formula's header.
    shown: Option<usize>,
    is_projected: bool,
}

/// The methods that take a slice of the text return the part of it that they read.
struct Reader<'a> {
    source: &'a Source,
    strict: bool,
    formula: Formula,
    header: Option<Header>,
    shown: Option<Vec<u32>>,
    remarks: Remarks,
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
        let is_projected = format.eq_ignore_ascii_case("pcnf");
        if !p.eq_ignore_ascii_case("p") || !(is_projected || format.eq_ignore_ascii_case("cnf")) {
            return Err(error(line, "this is not the header of a CNF formula"));
        }
        if self.header.is_some() {
            return Err(self.source.error_on(line, "this is a second header").help("keep one formula in a file"));
        }
        let mut header = Header {
            variables: self.variable(variables)?.ok_or_else(|| error(variables, "expected the number of variables"))?,
            clauses: whole_number(clauses).ok_or_else(|| error(clauses, "expected the number of clauses"))?,
            shown: None,
            is_projected,
        };
        // Whole clauses may share the line, and so may the number of shown variables, which is no literal.
        let extra: Vec<_> = words.take_while(|word| !word.starts_with(['c', 'C'])).collect();
        let last = match extra[..] {
            ["0"] if !is_projected && header.clauses != 1 => {
                return Err(error(extra[0], "a header does not end with 0, which would be an empty clause"));
            }
            [third] if is_projected || third != "0" => {
                header.shown = Some(whole_number(third).ok_or_else(|| error(third, "expected a number of variables"))?);
                third
            }
            [] | [.., "0"] => clauses,
            [first, ..] => return Err(error(first, "clauses on the header's line end with 0")),
        };
        self.header = Some(header);
        Ok(last)
    }

    /// Reads a comment, or a line of the model counters' dialects.
    fn read_remark(&mut self, line: &'a str) -> Result<&'a str, InputError> {
        let after = |keywords: &str| {
            let mut words = line.split_whitespace();
            let matches = |keyword: &str| words.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
            keywords.split(' ').all(matches).then_some(words)
        };
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let numbers_after = |keywords| after(keywords).filter(|words| words.clone().next().is_some_and(is_number));
        if let Some(words) = after("c p show").or_else(|| numbers_after("c ind")).or_else(|| after("vp")) {
            let mut shown = self.shown.take().unwrap_or_default();
            for word in words {
                let variable = self.variable(word)?.ok_or_else(|| {
                    let error = self.source.error_on(word, "this is not a variable");
                    error.help("list the variables to show and then 0, as in `c p show 1 2 0`")
                })?;
                shown.extend((variable as u32).checked_sub(1));
            }
            self.shown = Some(shown);
        } else if ["c p weight", "c weights", "c w", "w"].into_iter().any(|start| numbers_after(start).is_some())
            || after("c must multiply by").is_some_and(|factor| factor.ne(["1"]))
        {
            self.remarks.weighted_by.get_or_insert_with(|| format!("{:.40}", line.trim_end()));
        } else if !line.starts_with(['c', 'C']) {
            return self.read_literal(line.split(char::is_whitespace).next().unwrap_or(line));
        }
        Ok(line)
    }

    /// SATLIB's files end with `%` and `0`.
    fn read_trailer(&self, trailer: &'a str) -> Result<&'a str, InputError> {
        let lines = trailer.lines().skip(1).filter(|line| !line.trim_start().starts_with(['c', 'C', '%']));
        let data = lines.flat_map(str::split_whitespace).enumerate().find(|&word| word != (0, "0"));
        let remark = trailer
            .lines()
            .skip(1)
            .find(|line| ["c p ", "c ind ", "c MUST"].iter().any(|start| line.starts_with(start)));
        match data.map(|(_, word)| word).or(remark) {
            Some(unread) => Err(self
                .source
                .error_on(unread, "this comes after a `%` line, which ends the formula")
                .help("start a remark with `c`")),
            None => Ok(trailer),
        }
    }

    /// A strict reading refuses what another only warns of.
    fn cut_short(&mut self, sign: String) -> Result<(), InputError> {
        if self.strict {
            let end = self.source.text().len();
            return Err(self.source.error(end..end, format!("the formula is cut short: {sign}")).help(STRICT_HELP));
        }
        self.remarks.warnings.push(format!("{sign}, so the file may be cut short"));
        Ok(())
    }

    fn finish(mut self) -> Result<(Formula, Remarks), InputError> {
        self.close_last_clause()?;
        let clauses = self.formula.ends.len();
        self.shown.iter_mut().for_each(|shown| shown.sort_unstable());
        self.shown.iter_mut().for_each(Vec::dedup);
        let in_clauses = self.formula.literals.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
        let in_shown = self.shown.iter().flatten().map(|variable| variable + 1).max().unwrap_or(0);
        let used = in_clauses.max(in_shown) as usize;
        match self.header {
            None if clauses == 0 => {
                return Err(InputError::new(format!("{} holds no formula", self.source.name())).help(HEADER_HELP));
            }
            None => self.remarks.warnings.push(format!("there is no header, so `p cnf {used} {clauses}` was assumed")),
            Some(header) => self.compare(header, used, clauses)?,
        }
        let variables = used.max(self.header.map_or(0, |header| header.variables));
        let shown = self.shown.unwrap_or_else(|| (0..variables as u32).collect());
        Ok((Formula { variables, shown, ..self.formula }, self.remarks))
    }

    /// The last 0 may be left out. A file that was cut in its last clause lacks the line break too.
    fn close_last_clause(&mut self) -> Result<(), InputError> {
        if self.formula.ends.last().map_or(0, |&end| end as usize) == self.formula.literals.len() {
            return Ok(());
        }
        self.push(0);
        let sign = "the last clause does not end with 0".into();
        if !self.source.text().trim_end_matches([' ', '\t']).ends_with('\n') {
            return self.cut_short(sign);
        }
        self.remarks.warnings.push(sign);
        Ok(())
    }

    fn compare(&mut self, header: Header, used: usize, clauses: usize) -> Result<(), InputError> {
        let Header { variables, clauses: declared, shown, is_projected } = header;
        if used > variables {
            let warning = format!("the header's variables end at {variables}, but {used} is used, so there are {used}");
            self.remarks.warnings.push(warning);
        }
        let counts = format!("the header's clause count is {declared}, but the file has {clauses}");
        if clauses < declared {
            self.cut_short(counts)?;
        } else if clauses > declared {
            self.remarks.warnings.push(format!("{counts}; all were read"));
        }
        if is_projected && shown != Some(variables) {
            self.shown.get_or_insert_default();
        }
        match (shown, self.shown.as_ref().map(Vec::len)) {
            (Some(declared), Some(listed)) if listed < declared => {
                self.cut_short(format!("the header shows {declared} variables, but the file lists {listed}"))?;
            }
            (Some(_), None) => self.remarks.warnings.push("no line lists variables to show, so all are shown".into()),
            _ => {}
        }
        Ok(())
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
