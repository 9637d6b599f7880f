//! Random queries that use the whole language, over few enough values to try them all.

use fastrand::Rng;
use itertools::Itertools;

use crate::search::Value;

/// A query, and for each unknown some values that include all those it may take.
pub struct Sample {
    pub text: String,
    pub candidates: Vec<Vec<Value>>,
}

pub fn sample(seed: u64) -> Sample {
    let mut writer = Writer { rng: Rng::with_seed(seed), numbers: Vec::new(), truths: Vec::new(), loops: 0 };
    let mut text = String::from("param p = [3, -2, 0, 1] param t = [[1, -1, 2], [0, 4]]\n");
    let mut candidates = Vec::new();
    for (declared, cells) in [("x", 1), ("y", 1), ("a[0..2]", 3)] {
        let (domain, values) = writer.domain(if cells == 1 { 5 } else { 2 }, declared == "y");
        text += &format!("from {declared} in {domain}\n");
        candidates.extend(vec![values; cells]);
    }
    writer.numbers.extend(["x", "y", "x", "y", "a[0]", "a[1]", "a[2]"].map(String::from));
    if writer.rng.bool() {
        text += &format!("let u = {}\nlet w = {}\n", writer.number(2), writer.truth(1));
        writer.numbers.extend(["u".into(), "u".into()]);
        writer.truths.push("w".into());
    }
    for _ in 0..writer.rng.usize(1..=2) {
        let depth = writer.rng.u32(1..=3);
        text += &format!("where {}\n", writer.truth(depth));
    }
    if writer.rng.u8(..4) == 0 {
        text += &format!("{} {}\n", writer.one_of(&["minimize", "maximize"]), writer.number(2));
    }
    if writer.rng.u8(..3) == 0 {
        text += &format!("select x, v = {}, b = {}\n", writer.number(2), writer.truth(1));
    }
    Sample { text, candidates }
}

struct Writer {
    rng: Rng,
    /// The names in force.
    numbers: Vec<String>,
    truths: Vec<String>,
    loops: usize,
}

impl Writer {
    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn domain(&mut self, width: Value, may_use_x: bool) -> (String, Vec<Value>) {
        let low = self.rng.i64(-width..=1);
        let high = low + self.rng.i64(width / 2..=width);
        let around = (low..=high).collect_vec();
        match self.rng.u8(..8) {
            0 => (format!("{{{low}, {high}, {}}}", high + 3), [around, vec![high + 3]].concat()),
            1 if may_use_x => (format!("max(x, {low})..{high}"), around),
            2 if may_use_x => (format!("{{{low}, min({high}, max({low}, 6 / x))}}"), around),
            3 => ("0..1".into(), vec![0, 1, 2]),
            4 if width > 2 => (format!("{{-70, {low}, 9, 200}}"), vec![-70, low, 9, 200]),
            _ => (format!("{low}..{high}"), around),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(less) = depth.checked_sub(1) else {
            return match self.rng.u8(..4) {
                0 if self.rng.u8(..16) == 0 => {
                    let power = self.rng.choice([10, 20, 30, 31, 58, 59, 60]).unwrap();
                    ((1 << power) - self.rng.i64(0..=1)).to_string()
                }
                0 => self.rng.i64(-4..=5).to_string(),
                _ => self.numbers[self.rng.usize(..self.numbers.len())].clone(),
            };
        };
        match self.rng.u8(..16) {
            0..=5 => {
                let sign = self.one_of(&["+", "-", "*", "/", "%", "+", "-"]);
                format!("({} {sign} {})", self.number(less), self.number(less))
            }
            6 => format!("{}({})", self.one_of(&["-", "abs", "abs", "3*"]), self.number(less)),
            7 => format!("(if {} then {} else {})", self.truth(less), self.number(less), self.number(less)),
            8 | 9 => format!("{}[{}]", self.one_of(&["a", "p", "t[1]"]), self.number(less)),
            10 => format!("t[{}, {}]", self.number(0), self.number(less)),
            11 => format!("[{}, {}][{}]", self.number(less), self.number(less), self.number(0)),
            12 | 13 => format!("{}({})", self.one_of(&["sum", "min", "max"]), self.items(less, Self::number)),
            14 => format!("count({})", self.items(less, Self::truth)),
            _ => {
                let (name, items) = (self.one_of(&["min", "max"]), [(); 2].map(|()| self.number(less)).join(", "));
                format!("({name}({items}) + {name}({items}, {} * {}))", self.one_of(&["1", "99"]), self.number(0))
            }
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        let less = depth.saturating_sub(1);
        match if depth == 0 { 15 } else { self.rng.u8(..16) } {
            0..=2 => {
                let word = self.one_of(&["and", "or", "or", "==", "!="]);
                format!("({} {word} {})", self.truth(less), self.truth(less))
            }
            3 => format!("(not {})", self.truth(less)),
            4 => format!("(if {} then {} else {})", self.truth(less), self.truth(less), self.truth(less)),
            5 | 6 => format!("{}({})", self.one_of(&["all", "any"]), self.items(less, Self::truth)),
            7 | 8 => format!("distinct({})", self.items(less, Self::number)),
            9 if !self.truths.is_empty() => self.truths[0].clone(),
            10 => {
                let items = ["a[0]", "a[1]", "a[2]", "x"].map(|name| format!("{name} + {}", self.rng.u8(..2)));
                format!("({})", items.iter().array_combinations().map(|[a, b]| format!("{a} != {b}")).join(" and "))
            }
            11 => {
                format!("(count({}) {})", self.items(less, Self::truth), self.one_of(&["== 1", "<= 1", "> 0", "!= 0"]))
            }
            _ => {
                let sign = self.one_of(&["==", "!=", "<", "<=", ">", ">="]);
                format!("({} {sign} {})", self.number(depth), self.number(less))
            }
        }
    }

    fn items(&mut self, depth: u32, item: fn(&mut Self, u32) -> String) -> String {
        if self.rng.bool() {
            return (0..self.rng.usize(1..=4)).map(|_| item(self, depth)).join(", ");
        }
        self.loops += 1;
        let (name, list) = (format!("i{}", self.loops), self.one_of(&["0..2", "1..2", "a", "t[2]", "[x, y]"]));
        self.numbers.extend([name.clone(), name.clone(), name.clone()]);
        let filter = if self.rng.bool() { format!(" if {}", self.truth(0)) } else { String::new() };
        let value = item(self, depth);
        self.numbers.truncate(self.numbers.len() - 3);
        format!("{value} for {name} in {list}{filter}")
    }
}
