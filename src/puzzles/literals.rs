//! Answers that are a truth value for each numbered variable, as people and SAT, MaxSAT and PB solvers write them.

use serde::Deserialize;

use crate::puzzle::tokens::Tokens;
use crate::puzzle::{Claim, InputError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    literals: Vec<i64>,
}

/// The value that a claim gives to each variable, if any. It may be JSON, a list of literals, or a solver's output.
pub(super) fn read(claim: &Claim, variables: usize) -> Result<Vec<Option<bool>>, InputError> {
    let source = claim.source();
    let mut values = vec![None; variables];
    if let Some(Written { literals }) = claim.json()? {
        literals.into_iter().try_for_each(|literal| assign(&mut values, literal)).map_err(InputError::new)?;
        return Ok(values);
    }
    let (mut words, mut is_superseded) = (Vec::new(), false);
    for line in source.text().lines().map(str::trim_start).filter(|line| !line.starts_with(['c', 'C'])) {
        // An optimiser may print each better cost, and an assignment after it.
        if line.starts_with("o ") {
            is_superseded = true;
            continue;
        }
        let is_keyword = |word: &str| {
            ["s", "v", "sat", "satisfiable", "optimum", "found"].iter().any(|known| word.eq_ignore_ascii_case(known))
        };
        let mut given = Tokens::words(line).filter(|word| !word.is_empty() && !is_keyword(word)).peekable();
        if given.peek().is_some() && std::mem::take(&mut is_superseded) {
            words.clear();
        }
        words.extend(given);
    }
    // A MaxSAT solver writes one digit for each variable.
    let digits = || words.iter().flat_map(|word| word.bytes());
    if (words.len() < variables || variables == 1)
        && digits().all(|digit| b"01".contains(&digit))
        && digits().count() == variables
    {
        return Ok(digits().map(|digit| Some(digit == b'1')).collect());
    }
    for word in words {
        let (sign, name) = word.strip_prefix(['-', '~']).map_or((1, word), |name| (-1, name));
        match name.strip_prefix('x').unwrap_or(name).parse::<u32>() {
            Ok(variable) => {
                assign(&mut values, sign * i64::from(variable)).map_err(|message| source.error_on(word, message))?
            }
            Err(_)
                if ["unsat", "unsatisfiable", "unknown", "indet"]
                    .iter()
                    .any(|known| word.eq_ignore_ascii_case(known)) =>
            {
                return Err(source.error_on(word, "the solver gave no assignment to check"));
            }
            Err(_) => {
                let error = source.error_on(word, "this is not a literal");
                return Err(error.help("list the variables, negative where false, as in `1 -2 3`"));
            }
        }
    }
    Ok(values)
}

fn assign(values: &mut [Option<bool>], literal: i64) -> Result<(), String> {
    let (number, variables) = (literal.unsigned_abs(), values.len());
    if number > variables as u64 {
        return Err(format!("there is no variable {number}: the formula has {variables}"));
    }
    if literal != 0 && values[number as usize - 1].replace(literal > 0) == Some(literal < 0) {
        return Err(format!("variable {number} is given as both true and false"));
    }
    Ok(())
}

pub(super) fn write_json(literals: impl Iterator<Item = i32>, out: &mut Vec<u8>) {
    out.extend_from_slice(br#"{"literals":["#);
    for literal in literals {
        out.extend_from_slice(itoa::Buffer::new().format(literal).as_bytes());
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(b"]}");
}
