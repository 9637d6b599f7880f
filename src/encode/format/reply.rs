//! What another solver says: competition output, MaxSAT output or MiniSat's result file.

use crate::encode::Assignment;

/// A solver's verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// It found this assignment.
    Satisfiable(Assignment),
    /// It says that there is none.
    Unsatisfiable,
    /// It gave up.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

fn status(words: &[&str]) -> Option<Status> {
    match words.join(" ").to_uppercase().trim_start_matches("S ") {
        "SAT" | "SATISFIABLE" | "OPTIMUM FOUND" => Some(Status::Satisfiable),
        "UNSAT" | "UNSATISFIABLE" => Some(Status::Unsatisfiable),
        "UNKNOWN" | "INDET" | "INDETERMINATE" => Some(Status::Unknown),
        _ => None,
    }
}

impl Reply {
    /// Reads the output for a formula of this many variables. An error completes the sentence "the solver …".
    pub fn parse(text: &str, variables: u64) -> Result<Self, String> {
        let (mut verdict, mut values) = (None, None::<Vec<&str>>);
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            match words[..] {
                [] | ["c", ..] => {}
                ["v" | "V", ref rest @ ..] => values.get_or_insert_default().extend(rest),
                // MiniSat's result file has its literals on a bare line.
                _ if verdict.is_some() && words.iter().all(|word| word.parse::<i64>().is_ok()) => {
                    values.get_or_insert_default().extend(words);
                }
                _ => match (status(&words), verdict) {
                    (Some(said), Some(earlier)) if said != earlier => return Err("gave two different verdicts".into()),
                    (said, _) => verdict = verdict.or(said),
                },
            }
        }
        match (verdict, values) {
            (None, _) if text.trim().is_empty() => Err("said nothing".into()),
            (None, _) => Err("gave no verdict, such as `s SATISFIABLE` or `UNSAT`".into()),
            (Some(Status::Unsatisfiable), _) => Ok(Self::Unsatisfiable),
            (Some(Status::Unknown), _) => Ok(Self::Unknown),
            (Some(Status::Satisfiable), None) if variables > 0 => Err("said satisfiable but gave no values".into()),
            (Some(Status::Satisfiable), words) => {
                assignment(&words.unwrap_or_default(), variables).map(Self::Satisfiable)
            }
        }
    }
}

/// A variable that the solver leaves out is false.
fn assignment(words: &[&str], variables: u64) -> Result<Assignment, String> {
    // A MaxSAT solver writes one digit for each variable.
    if let [digits] = words
        && digits.bytes().all(|digit| matches!(digit, b'0' | b'1'))
    {
        return Ok(digits.bytes().map(|digit| digit == b'1').collect());
    }
    let mut truths = Vec::new();
    for word in words {
        let literal: i64 = word
            .parse()
            .map_err(|_| format!("wrote `{:.40}` where a literal belongs", word.escape_debug().to_string()))?;
        let variable = literal.unsigned_abs();
        if variable > variables {
            return Err(format!("gave a value to variable {variable}, but the formula has {variables}"));
        }
        truths.resize(truths.len().max(variable as usize + 1), None);
        if truths[variable as usize].replace(literal > 0) == Some(literal < 0) && variable > 0 {
            return Err(format!("made variable {variable} both true and false"));
        }
    }
    Ok(truths.into_iter().skip(1).map(|truth| truth == Some(true)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_output_gives_the_same_assignment() {
        let expected = Reply::Satisfiable([true, false, true].into_iter().collect());
        for text in [
            "c a comment\ns SATISFIABLE\nv 1 -2\nv 3 0\n",
            "v 3 1 0\ns SATISFIABLE",
            "SAT\n1 -2 3 0\n",
            "o 4\ns OPTIMUM FOUND\nv 101\n",
        ] {
            assert_eq!(Reply::parse(text, 3), Ok(expected.clone()), "{text}");
        }
    }

    #[test]
    fn faulty_output_is_named() {
        for (text, fault) in [
            (" \n", "said nothing"),
            ("v 1 2 0", "no verdict"),
            ("s SATISFIABLE", "no values"),
            ("s SATISFIABLE\ns UNSATISFIABLE", "two different verdicts"),
            ("SAT\n1 4 0", "variable 4"),
            ("SAT\n1 -1 0", "both true and false"),
            ("s SATISFIABLE\nv 1 x 0", "`x`"),
        ] {
            assert!(Reply::parse(text, 3).unwrap_err().contains(fault), "{text}");
        }
    }
}
