//! What an integer-programming solver says: the solution file of HiGHS, CBC or GLPK.

use rustc_hash::FxHashMap;

use super::Reply;
use super::lp::ONE;
use crate::model::Value;

/// A value this far from a whole number is no rounding error: solvers allow a hundredth of it.
const MOST_ERROR: f64 = 1e-3;

/// The values of some columns, by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Point(FxHashMap<String, Value>);

impl Point {
    /// Reads a solution file. An error completes the sentence "the solver …".
    pub fn parse(text: &str) -> Result<Reply<Self>, String> {
        let Some(status) = status(text).map(str::to_lowercase) else {
            return Err("gave no solution file of HiGHS, CBC or GLPK (-o)".into());
        };
        if status.contains("infeasible") || status.contains("empty") {
            return Ok(Reply::Unsatisfiable);
        }
        if status.contains("undefined") || status.contains("no integer solution") {
            return Ok(Reply::Unknown);
        }
        // GLPK lists the rows first and puts a long name on a line of its own. HiGHS lists the rows last.
        let columns = text.split_once("Column name").map_or(text, |(_, after)| after);
        let columns = columns.split_once("# Rows").map_or(columns, |(before, _)| before);
        let mut words =
            columns.split_whitespace().filter(|word| !word.starts_with('*')).skip_while(|&word| word != ONE).peekable();
        let mut values = FxHashMap::default();
        while let Some(name) = words.next().filter(|name| !name.starts_with("KKT")) {
            if let (Err(_), Some(Ok(value))) = (name.parse::<f64>(), words.peek().map(|word| word.parse::<f64>())) {
                if (value - value.round()).abs() > MOST_ERROR || !value.is_finite() {
                    return Err(format!("gave `{name:.40}` the value {value}, which is not whole"));
                }
                values.insert(name.to_owned(), value.round() as Value);
            }
        }
        Ok(if values.is_empty() { Reply::Unknown } else { Reply::Satisfiable(Self(values)) })
    }

    /// CBC leaves out the columns that are 0.
    pub fn value(&self, name: &str) -> Value {
        self.0.get(name).copied().unwrap_or(0)
    }
}

fn status(text: &str) -> Option<&str> {
    let of_highs = || text.lines().skip_while(|line| line.trim() != "Model status").nth(1);
    let of_cbc = || text.lines().find_map(|line| Some(line.split_once(" - objective value")?.0));
    of_highs().or_else(of_cbc).or_else(|| text.lines().find_map(|line| line.strip_prefix("Status:")))
}

#[test]
fn each_solver_s_file_gives_the_same_point() {
    for text in [
        "Optimal - objective value 2.00000000\n 0 _one 1 0\n 1 value 2 1\n** 2 long_name -3 0\n",
        "Model status\nTime limit reached\n\nFeasible\n# Columns 4\n_one 1\nvalue 2\nlong_name -2.9999999\nx 0\n# Rows 1\nx 5\n",
        "Status: INTEGER OPTIMAL\n No. Row name\n 1 _r0 1 1 =\n No. Column name Activity\n 1 _one * 1 0 1\n 2 value * 2 -3 2\n \
         3 long_name\n * -3 -3 2\n\nKKT.PE: max.abs.err = 0.5 on row 0",
    ] {
        let Ok(Reply::Satisfiable(point)) = Point::parse(text) else { panic!("{text}") };
        assert_eq!(["value", "long_name", "x"].map(|name| point.value(name)), [2, -3, 0], "{text}");
    }
    for text in [
        "Integer infeasible - objective value 0\n 0 _one 1 0\n 1 x 0.5 0",
        "Status: INTEGER EMPTY",
        "Model status\nInfeasible",
    ] {
        assert_eq!(Point::parse(text), Ok(Reply::Unsatisfiable), "{text}");
    }
    assert_eq!(Point::parse("Model status\nTime limit reached\n\n# Primal solution values\nNone"), Ok(Reply::Unknown));
    assert!(
        Point::parse("s SATISFIABLE").is_err()
            && Point::parse("Optimal - objective value 0\n0 _one 1 0\n1 x 0.5 0").is_err()
    );
}
