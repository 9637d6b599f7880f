//! Text to tokens.

use super::limits::MAX_TEXT_BYTES;
use crate::puzzle::{InputError, Source};
use crate::search::Value;

/// The words that start a clause.
pub const CLAUSES: [&str; 8] = ["param", "from", "join", "let", "where", "minimize", "maximize", "select"];

/// The other words that cannot be names.
const KEYWORDS: [&str; 10] = ["in", "for", "if", "then", "else", "and", "or", "not", "true", "false"];

/// Each spelling with the usual one. A sign comes before any that it starts with.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 44] = [
    (",", ","), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"), ("..", ".."), (".", "."),
    ("==", "=="), ("=>", "=>"), ("!=", "!="), ("<=", "<="), (">=", ">="), ("<", "<"), (">", ">"), ("=", "="),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("!", "!"), (";", ";"), ("?", "?"), (":", ":"),
    ("&&", "&&"), ("&", "and"), ("∧", "and"), ("||", "or"), ("|", "|"), ("∨", "or"), ("¬", "not"),
    ("^", "xor"), ("⊕", "xor"), ("⇒", "implies"), ("→", "implies"), ("∈", "in"),
    ("≠", "!="), ("≤", "<="), ("≥", ">="), ("−", "-"), ("×", "*"), ("÷", "/"),
];

const OTHER_WORDS: [(&str, &str); 2] = [("minimise", "minimize"), ("maximise", "maximize")];

/// Signs of other languages, and what to write in their place.
const FOREIGN_SIGNS: [(&str, &str); 10] = [
    ("**", "write a power as `pow(x, 2)`"),
    ("<>", "write `!=`"),
    ("->", "write `implies`"),
    ("<<", "a query has no bit shifts: multiply by `pow(2, k)`"),
    (">>", "a query has no bit shifts: divide by `pow(2, k)`"),
    ("~", "a query has no bitwise operators; the opposite of a condition is `not`"),
    ("??", "a query has no null values"),
    ("$\"", "a query has no interpolated strings: write `text(a, \" and \", b)`"),
    ("“", "text stands between straight quotes, as in \"cat\""),
    ("‘", "text stands between straight quotes, as in \"cat\""),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name,
    Number(Value),
    /// With its quotes.
    Text,
    /// A keyword or a sign, in its usual spelling.
    Fixed(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    /// A slice of the source.
    pub text: &'a str,
}

/// The tokens of a query that starts at this byte, of which the last is [`Class::End`].
pub fn tokens(source: &Source, start: usize) -> Result<Vec<Token<'_>>, InputError> {
    if source.text().len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES / 1_000_000;
        return Err(InputError::new(format!("{} is longer than the limit of {limit} MB for a query", source.name())));
    }
    let mut tokens = Vec::new();
    let mut rest = &source.text()[start..];
    loop {
        let start = after_comments(source, rest)?;
        if start.is_empty() {
            tokens.push(Token { class: Class::End, text: &rest[..0] });
            return Ok(tokens);
        }
        let token = first_token(source, start)?;
        rest = &start[token.text.len()..];
        tokens.push(token);
    }
}

/// The letters, digits and underscores that `text` starts with.
pub fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

fn after_comments<'a>(source: &Source, mut rest: &'a str) -> Result<&'a str, InputError> {
    loop {
        rest = rest.trim_start();
        if rest.starts_with('#') || rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || source.error_on(&rest[..2], "this comment never ends").help("close it with `*/`");
            rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
        } else {
            return Ok(rest);
        }
    }
}

fn first_token<'a>(source: &Source, rest: &'a str) -> Result<Token<'a>, InputError> {
    let word = leading_word(rest);
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return number(source, rest, word);
    }
    if !word.is_empty() {
        let mut spellings = CLAUSES.iter().chain(&KEYWORDS).map(|&usual| (usual, usual)).chain(OTHER_WORDS);
        let keyword = spellings.find(|(spelling, _)| word.eq_ignore_ascii_case(spelling));
        return Ok(Token { class: keyword.map_or(Class::Name, |(_, usual)| Class::Fixed(usual)), text: word });
    }
    if let Some((sign, help)) = FOREIGN_SIGNS.iter().find(|(sign, _)| rest.starts_with(sign)) {
        return Err(source.error_on(&rest[..sign.len()], format!("`{sign}` has no meaning in a query")).help(*help));
    }
    if rest.starts_with(['"', '\'']) {
        return text(source, rest);
    }
    if let Some((spelling, usual)) = SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        return Ok(Token { class: Class::Fixed(usual), text: &rest[..spelling.len()] });
    }
    let stray = &rest[..rest.ceil_char_boundary(1)];
    let error = source.error_on(stray, format!("`{}` has no meaning in a query", stray.escape_debug()));
    Err(error.help("a comment starts with `#`"))
}

fn text<'a>(source: &Source, rest: &'a str) -> Result<Token<'a>, InputError> {
    let (quote, mut characters) = (&rest[..1], rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n'));
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if quote.starts_with(character) {
            return Ok(Token { class: Class::Text, text: &rest[..=at] });
        }
    }
    Err(source.error_on(quote, "this text never ends").help(format!("close it with {quote} on the same line")))
}

/// What a token of text stands for, unless it has an escape that JSON lacks.
pub fn unquoted(token: &str) -> Option<String> {
    let inner = &token[1..token.len() - 1];
    if inner.contains('\\') {
        serde_json::from_str(&format!("\"{}\"", inner.replace("\\'", "'"))).ok()
    } else {
        Some(inner.into())
    }
}

fn number<'a>(source: &Source, rest: &'a str, word: &'a str) -> Result<Token<'a>, InputError> {
    if !word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') {
        let error = source.error_on(word, format!("`{word}` is neither a number nor a name"));
        if word.starts_with("0x") || word.starts_with("0b") || word.ends_with(['L', 'U']) {
            return Err(error.help("write it in decimal, without the prefix or suffix of C#"));
        }
        return Err(error.help("a product needs its sign, as in `2 * x`"));
    }
    let fraction = rest[word.len()..].strip_prefix('.').map_or("", leading_word);
    if fraction.starts_with(|c: char| c.is_ascii_digit()) {
        let error = source.error_on(&rest[..word.len() + 1 + fraction.len()], "a query has whole numbers only");
        return Err(error.help("scale the numbers up; a range is written with two dots, as in `1..5`"));
    }
    match word.replace('_', "").parse() {
        Ok(value) => Ok(Token { class: Class::Number(value), text: word }),
        Err(_) => Err(source.error_on(word, super::limits::TOO_LARGE)),
    }
}
