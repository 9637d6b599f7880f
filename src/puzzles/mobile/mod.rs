//! Mobiles: weights hang from bars, and bars from bars. Find the weights that balance them all.
//!
//! Bars and strings weigh nothing. A bar balances when distance times load adds up to the same on
//! both sides of its pivot, and a hanging bar's load is everything beneath it.
//! An answer is the value of each unknown, in the order of their names.

mod check;
mod fields;
mod generate;
mod item;
mod layout;
mod limits;
mod methods;
mod model;
mod picture;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use itertools::Itertools;

pub use self::fields::Mobile;
pub use self::item::Item as MobileItem;
use self::text::words::{listed, quoted};
use self::text::{Sketch, answer, ascii};
use self::tree::Tree;
use crate::model::{Model, Value};
use crate::puzzle::{Claim, Detail, Fault, InputError, OPEN, Preview, Puzzle, Work};
use crate::search::{Algorithm, Control, Failure, Methods};

/// `check` lists no more faults than this.
const FAULTS_SHOWN: usize = 20;

struct MobilePuzzle {
    mobile: Tree,
    /// The drawing that it was read from, if any.
    sketch: Option<Sketch>,
    /// Whether the rule for the unknowns is partly a default.
    assumed: bool,
    /// Each name as text output and as JSON have it, ready for listing many solutions.
    keys: Vec<(String, String)>,
}

impl MobilePuzzle {
    fn new(mobile: Tree, sketch: Option<Sketch>, assumed: bool) -> Self {
        let key = |name: &String| (quoted(name).into_owned(), serde_json::Value::from(name.as_str()).to_string());
        Self { keys: mobile.names.iter().map(key).collect(), mobile, sketch, assumed }
    }
}

impl Puzzle for MobilePuzzle {
    fn model(&self) -> Result<Model, Failure> {
        Ok(model::model(&self.mobile))
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::faults(&self.mobile, answer).into_iter().next().map_or(Ok(()), Err)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        answer::read(&self.mobile, claim, None)
    }

    fn read_work(&self, claim: &Claim) -> Result<Work, InputError> {
        let with_unnamed = |_| {
            answer::read(&self.mobile, claim, Some(OPEN)).map(|cells| Work { has_blanks: false, ..Work::of(cells) })
        };
        self.read_answer(claim).map(Work::of).or_else(with_unnamed)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        if detail == Detail::Full {
            let values = self.mobile.weights.iter().map(|weight| weight.value(answer));
            match self.sketch.as_ref().and_then(|sketch| sketch.filled(values)) {
                Some(filled) => out.push_str(&filled),
                None => ascii::write(&self.mobile, answer, out),
            }
            out.push('\n');
        }
        for (index, ((name, _), &value)) in self.keys.iter().zip(answer).enumerate() {
            out.extend([if index == 0 { "" } else { " " }, name, "=", itoa::Buffer::new().format(value)]);
        }
        if answer.is_empty() {
            out.push_str(answer::BALANCED);
        }
        out.push('\n');
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        out.extend(br#"{"weights":{"#);
        for (index, ((_, name), &value)) in self.keys.iter().zip(answer).enumerate() {
            for piece in [if index == 0 { "" } else { "," }, name, ":", itoa::Buffer::new().format(value)] {
                out.extend(piece.as_bytes());
            }
        }
        out.extend(b"}}");
        Ok(())
    }

    fn preview(&self, work: &serde_json::Value) -> Option<Preview> {
        picture::preview(&self.mobile, work)
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        picture::fits(&self.mobile)
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        (answer.len() == self.keys.len()).then(|| picture::draw(&self.mobile, answer)).flatten()
    }

    fn remarks(&self, answer: &[Value]) -> Vec<String> {
        let faults = check::faults(&self.mobile, answer);
        let further = faults.iter().take(FAULTS_SHOWN).skip(1).map(|fault| format!("also, {fault}"));
        let hidden = (faults.len() > FAULTS_SHOWN).then(|| format!("and {} more faults", faults.len() - FAULTS_SHOWN));
        further.chain(hidden).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mobile = &self.mobile;
        let assumption = (self.assumed && !mobile.names.is_empty()).then(|| format!("assuming {}", mobile.rule()));
        let repeated = mobile.weights.iter().filter_map(|weight| weight.unknown()).duplicates().sorted();
        let repeated = listed(repeated.map(|position| &self.keys[position].0));
        let repeated = (!repeated.is_empty()).then(|| format!("a name used more than once is one unknown: {repeated}"));
        let tabs = self.sketch.as_ref().and_then(Sketch::tab_width);
        let tabs = tabs.map(|width| format!("assuming a tab stop every {width} columns"));
        [assumption, tabs, repeated].into_iter().flatten().collect()
    }

    fn details(&self) -> Vec<String> {
        (0..self.mobile.bars.len()).map(|bar| self.mobile.equation(bar)).collect()
    }

    fn why_impossible(&self, _control: &Control) -> Option<String> {
        let mobile = &self.mobile;
        let open = model::open_values(mobile);
        if model::too_few(mobile, &open) {
            let (unknowns, choices) = (mobile.names.len(), mobile.choices());
            return Some(format!(
                "{unknowns} unknowns must all differ, and {choices} leaves them {} values",
                open.size()
            ));
        }
        let forces = check::forces(mobile, &vec![0; mobile.names.len()]);
        let all_given = |&bar: &usize| mobile.beneath(bar).iter().all(|weight| weight.given().is_some());
        let tilted = (0..mobile.bars.len()).filter(all_given).find_map(|bar| check::tilt(mobile, bar, &forces[bar]));
        tilted.or_else(|| {
            let has = |bar: usize, sign| mobile.bars[bar].arms.iter().any(|arm| arm.at.signum() == sign);
            let bar = (0..mobile.bars.len()).find(|&bar| has(bar, -1) != has(bar, 1) && mobile.allowed.min() > 0)?;
            Some(format!("{} has nothing on its {}", mobile.bar_name(bar), if has(bar, 1) { "left" } else { "right" }))
        })
    }

    fn position_name(&self, position: usize) -> String {
        self.keys[position].0.clone()
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, &self.mobile)
    }
}
