//! Mobiles: weights hang from bars, and bars from bars. Find the weights that balance them all.
//!
//! Bars and strings weigh nothing. A bar balances when distance times load adds up to the same on
//! both sides of its pivot, and a hanging bar's load is everything beneath it.

mod answer;
mod check;
mod fast;
mod fields;
mod generate;
mod items;
mod limits;
mod loads;
mod model;
mod rules;
mod show;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod words;

pub(super) use fields::Fields;

use crate::puzzle::{Family, Generator, InputError, Instance, Places, Puzzle, Source};
use rules::MobilePuzzle;

impl Family for Fields {
    const NAME: &str = "mobile";
    const SUMMARY: &str = "Find the weights that balance every bar of a hanging mobile";
    const EXAMPLE: &str = "drawing='(-3,-1,2(-2,-1,1))'";
    const EXTENSIONS: &[&str] = &["mobile"];
    const GENERATOR: Option<Generator> = Some(generate::generate);

    fn build(mut self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let (items, sketch) = match (self.bar.take(), self.drawing.take()) {
            (Some(items), None) => (items, None),
            (None, Some(drawing)) => {
                text::read_one(&places.source_of("drawing", drawing)).map(|written| (written.items, written.sketch))?
            }
            (Some(_), Some(_)) => {
                return Err(places
                    .error("bar", "this mobile has both a `bar` and a `drawing`")
                    .help("keep one of the two"));
            }
            (None, None) => {
                let help = format!("name a file that has one, or write mobile {}", Self::EXAMPLE);
                return Err(InputError::new("a mobile needs a `bar` or a `drawing`").help(help));
            }
        };
        let assumed = self.weights.is_none() || self.distinct.is_none();
        Ok(Box::new(MobilePuzzle::new(self.mobile(&items, places)?, sketch, assumed)))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        let instance = |written: text::Written| {
            let mut instance = Instance::default();
            instance.set_at("drawing", written.text, source, source.span_of(written.text));
            instance
        };
        Ok(text::read(source)?.into_iter().map(instance).collect())
    }
}
