//! CSPLib's three `.param` forms: blocked cells (from 1), placed queens (from 0) and excluded diagonals (from 0).

use serde_json::Value as Json;

use crate::puzzle::tokens::holds_numbers;
use crate::puzzle::{InputError, Instance, Source};

/// Each parameter, and the field that it becomes.
const PARAMETERS: [(&str, &str); 5] =
    [("n", "size"), ("blocks", "blocked"), ("init", "placed"), ("numdiags", "numdiags"), ("diags", "diags")];

const FORMS: &str = "write `letting n = 8` and then `blocks`, `init` or `diags`, or draw the board with . Q and #";

/// Reads statements of the form `[letting] NAME = VALUE`.
pub fn read(source: &Source) -> Result<Instance, InputError> {
    let mut tokens = Tokens { source, rest: without_heading(source.text()) };
    let mut instance = Instance::default();
    let mut queens = Vec::new();
    while !tokens.peek().is_empty() {
        tokens.skip("letting");
        let name = tokens.next();
        let Some(&(_, field)) = PARAMETERS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)) else {
            let error = tokens.unexpected(name, "the name of a parameter").help(FORMS);
            return Err(error.suggest(name, PARAMETERS.map(|(known, _)| known)));
        };
        if instance.fields().contains_key(field) {
            return Err(source.error_on(name, format!("`{name}` is given twice")).help("keep one of the two"));
        }
        if !tokens.skip("be") {
            tokens.expect("=")?;
        }
        let start = source.span_of(tokens.peek()).start;
        let value: Json = match field {
            "size" | "numdiags" => tokens.number()?.into(),
            "placed" => {
                queens = tokens.pairs()?;
                queens.iter().map(|(pair, _)| pair.map(|number| number.saturating_add(1))).collect()
            }
            _ => tokens.pairs()?.into_iter().map(|(pair, _)| pair).collect(),
        };
        instance.set_at(field, value, source, start..source.span_of(tokens.rest).start);
        tokens.skip(";");
    }
    let Some(size) = instance.fields().get("size").and_then(Json::as_i64) else {
        return Err(source.error(0..1, "this file does not give the size of the board").help(FORMS));
    };
    // The fields are checked later, but in numbers from 1, which are not the ones written here.
    match queens.iter().find(|(pair, _)| size > 0 && !pair.iter().all(|number| (0..size).contains(number))) {
        Some(([row, col], place)) => Err(source
            .error_on(place, format!("[{row}, {col}] is off the {size}×{size} board"))
            .help(format!("in `init`, rows and columns count from 0 to {}", size - 1))),
        None => Ok(instance),
    }
}

/// Drops the first lines that state nothing, such as a title.
fn without_heading(text: &str) -> &str {
    let is_statement = |line: &str| {
        let first = line.split_whitespace().next().unwrap_or_default();
        let is_named = PARAMETERS.iter().any(|(name, _)| first.eq_ignore_ascii_case(name));
        let is_data = holds_numbers(line) || (is_named && line.contains(|c: char| c.is_ascii_digit()));
        is_data || line.contains('=') || line.to_ascii_lowercase().contains("letting")
    };
    let titles: usize = text.split_inclusive('\n').take_while(|line| !is_statement(line)).map(str::len).sum();
    if titles == text.len() { text } else { &text[titles..] }
}

/// Words, numbers and single marks. The token at the end of the text is empty.
struct Tokens<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(['$', '%', '#']) || self.rest.starts_with("language ") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        let word = self.rest.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(self.rest.len());
        &self.rest[..if word == 0 { self.rest.ceil_char_boundary(1) } else { word }]
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        token
    }

    /// Takes the next token if it is this one.
    fn skip(&mut self, token: &str) -> bool {
        self.peek().eq_ignore_ascii_case(token) && !self.next().is_empty()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), InputError> {
        let token = self.next();
        if token == wanted { Ok(()) } else { Err(self.unexpected(token, &format!("`{wanted}`"))) }
    }

    fn number(&mut self) -> Result<i64, InputError> {
        let token = self.next();
        token.parse().map_err(|_| self.unexpected(token, "a whole number that is not huge"))
    }

    /// A list of pairs, each with the text of its first number. A comma may follow the last.
    fn pairs(&mut self) -> Result<Vec<([i64; 2], &'a str)>, InputError> {
        self.expect("[")?;
        let mut pairs = Vec::new();
        while self.skip("[") {
            let place = self.peek();
            let first = self.number()?;
            self.expect(",")?;
            pairs.push(([first, self.number()?], place));
            self.close()?;
            self.skip(",");
        }
        self.close().map_err(|error| error.help("a list is written [[1, 2], [3, 4]]"))?;
        Ok(pairs)
    }

    /// The end of a list. Essence puts its indices there, as in `; int(1..2)]`, and they change nothing.
    fn close(&mut self) -> Result<(), InputError> {
        if self.skip(";") {
            self.expect("int")?;
            if self.skip("(") {
                self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".,- \n".contains(c));
                self.expect(")")?;
            }
        }
        self.expect("]")
    }

    fn unexpected(&self, token: &str, wanted: &str) -> InputError {
        let found = if token.is_empty() { "the end of the file".into() } else { format!("`{token:.20}`") };
        self.source.error_on(token, format!("expected {wanted}, and found {found}"))
    }
}
