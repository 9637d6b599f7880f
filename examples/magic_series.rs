//! A complete small family. In a magic series, item `i` says how often `i` occurs, counting from 0.
//!
//!     cargo run --example magic_series length=10

use std::error::Error;
use std::fmt::Write;

use gordian::engine::Engine;
use gordian::model::{Expr, Model, Value, eq};
use gordian::puzzle::{Claim, Detail, Entry, Family, Fault, InputError, Places, Puzzle};
use gordian::search::{Control, Failure};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LONGEST: Value = 500;

#[derive(Deserialize, JsonSchema)]
struct MagicSeries {
    /// How many items the series has
    length: Value,
}

#[derive(Serialize, Deserialize)]
struct Solution {
    series: Vec<Value>,
}

impl Family for MagicSeries {
    const NAME: &str = "magic-series";
    const SUMMARY: &str = "a series in which item i says how often i occurs";
    const EXAMPLE: &str = "length=10";

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        if !(1..=LONGEST).contains(&self.length) {
            return Err(places.error("length", format!("the length must be from 1 to {LONGEST}")));
        }
        Ok(Box::new(self))
    }
}

impl Puzzle for MagicSeries {
    fn model(&self) -> Result<Model, Failure> {
        let mut m = Model::new();
        let items = (0..self.length).map(|i| m.int(format!("s{i}"), 0..=self.length)).collect_vec();
        for (value, &item) in (0..).zip(&items) {
            let occurrences: Expr = items.iter().map(|other| m.indicator(other.is(value))).sum();
            m.require(eq(item, occurrences));
        }
        // Implied, since every item is an occurrence of something, but it prunes early.
        m.require(eq(items.into_iter().sum::<Expr>(), self.length));
        Ok(m)
    }

    fn check(&self, series: &[Value]) -> Result<(), Fault> {
        if series.len() as Value != self.length {
            return Err(Fault(format!("there are {} items, not {}", series.len(), self.length)));
        }
        for (value, &said) in (0..).zip(series) {
            let occurs = series.iter().filter(|&&item| item == value).count();
            if occurs as Value != said {
                return Err(Fault(format!("{value} occurs {occurs} times, not {said}")));
            }
        }
        Ok(())
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        if let Some(Solution { series }) = claim.json()? {
            return Ok(series);
        }
        let source = claim.source();
        let number = |word: &str| word.parse().map_err(|_| source.error_on(word, "expected a whole number"));
        source.text().split_whitespace().map(number).collect()
    }

    fn write_text(&self, series: &[Value], _: Detail, out: &mut String) {
        _ = writeln!(out, "{}", series.iter().format(" "));
    }

    fn write_json(&self, series: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &Solution { series: series.to_vec() })
    }
}

fn solve(settings: &[&str]) -> Result<String, Box<dyn Error>> {
    let puzzle = Entry::of::<MagicSeries>().puzzle(settings)?;
    let mut text = String::new();
    match Engine::auto().solve(&*puzzle, &Control::default())?.answer {
        Some(series) => puzzle.write_text(&series, Detail::Full, &mut text),
        None => text += "impossible\n",
    }
    Ok(text)
}

fn main() {
    let setting = std::env::args().nth(1).unwrap_or(MagicSeries::EXAMPLE.into());
    match solve(&[&setting]) {
        Ok(text) => print!("{text}"),
        Err(error) => eprintln!("{error}"),
    }
}

// OEIS A046043, the autobiographical numbers, has 6210001000 and nothing of six digits.
#[test]
fn it_finds_the_published_series() {
    assert_eq!(solve(&["length=10"]).unwrap(), "6 2 1 0 0 0 1 0 0 0\n");
    assert_eq!(solve(&["length=6"]).unwrap(), "impossible\n");
}
