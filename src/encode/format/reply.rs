//! What another solver says: competition output, MaxSAT output, or the result file of MiniSat or Glucose.

use crate::encode::Assignment;

/// A solver's verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply<T = Assignment> {
    /// It found these values.
    Satisfiable(T),
    /// It says that there is none.
    Unsatisfiable,
    /// It gave up.
    Unknown,
}

impl<T> Reply<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reply<U> {
        match self {
            Self::Satisfiable(values) => Reply::Satisfiable(convert(values)),
            Self::Unsatisfiable => Reply::Unsatisfiable,
            Self::Unknown => Reply::Unknown,
        }
    }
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
        let (mut verdict, mut values, mut is_superseded) = (None, Values { words: Vec::new(), variables }, false);
        let is_literals = |words: &[&str]| words.iter().all(|word| word.parse::<i64>().is_ok());
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            let given = match words[..] {
                [] | ["c", ..] => continue,
                ["o", _] => {
                    is_superseded = true;
                    continue;
                }
                ["v" | "V", ref rest @ ..] => rest,
                // A result file has its literals on a bare line, and Glucose's has nothing else.
                _ if (verdict.is_some() || line.trim() == text.trim()) && is_literals(&words) => &words,
                _ => match (status(&words), verdict) {
                    (Some(said), Some(earlier)) if said != earlier => return Err("gave two different verdicts".into()),
                    (said, _) => {
                        verdict = verdict.or(said);
                        continue;
                    }
                },
            };
            // A MaxSAT solver may print each better assignment that it finds.
            if std::mem::take(&mut is_superseded) || (values.are_whole() && given != ["0"] && !given.is_empty()) {
                values.words.clear();
            }
            values.words.extend(given);
        }
        match verdict {
            Some(Status::Unsatisfiable) => Ok(Self::Unsatisfiable),
            Some(Status::Satisfiable) if values.words.is_empty() && variables > 0 => {
                Err("said satisfiable but gave no values".into())
            }
            Some(Status::Satisfiable) => values.assignment().map(Self::Satisfiable),
            // One that was stopped early still prints its best, which will be checked like any other.
            _ if values.are_whole() => values.assignment().map(Self::Satisfiable),
            Some(Status::Unknown) => Ok(Self::Unknown),
            None if text.trim().is_empty() => Err("said nothing".into()),
            None => Err("gave no verdict, such as `s SATISFIABLE` or `UNSAT`".into()),
        }
    }
}

/// The words of one assignment: literals, or a MaxSAT solver's digit for each variable.
struct Values<'a> {
    words: Vec<&'a str>,
    variables: u64,
}

impl Values<'_> {
    fn digits(&self) -> Option<u64> {
        let length = |word: &&str| word.bytes().all(|digit| matches!(digit, b'0' | b'1')).then_some(word.len() as u64);
        self.words.iter().map(length).sum()
    }

    fn are_whole(&self) -> bool {
        let Some(&last) = self.words.last() else { return false };
        match self.digits() {
            Some(digits) => digits >= self.variables || self.words == ["1", "0"],
            None => last == "0" || self.words.len() as u64 == self.variables,
        }
    }

    fn assignment(&self) -> Result<Assignment, String> {
        if self.digits().is_some_and(|digits| digits == self.variables || self.words.len() == 1) {
            return Ok(self.words.iter().flat_map(|word| word.bytes()).map(|digit| digit == b'1').collect());
        }
        from_literals(&self.words, self.variables)
    }
}

/// A variable that the solver leaves out is false.
fn from_literals(words: &[&str], variables: u64) -> Result<Assignment, String> {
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
            "1 -2 3 0\n",
            "o 4\ns UNKNOWN\nv 10\nv 1\n",
            "o 5\nv 011\no 4\nv 101\n",
            "v -1 2 3 0\nv 1 -2 3\nv 0\ns OPTIMUM FOUND",
        ] {
            assert_eq!(Reply::parse(text, 3), Ok(expected.clone()), "{text}");
        }
    }

    #[test]
    fn faulty_output_is_named() {
        for (text, fault) in [
            (" \n", "said nothing"),
            ("v 1 2", "no verdict"),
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
