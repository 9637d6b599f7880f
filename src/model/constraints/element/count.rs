//! For the counter, the state is what is known of the index, the result and the options that may yet be chosen.

use super::Element;
use crate::model::Value;
use crate::model::counting::{Countable, Mdd, Reader, Reading};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Known {
    Holds,
    Partly { index: Option<Value>, result: Option<Value>, options: Vec<(Value, Value)> },
}

impl Countable for Element {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let start =
            Known::Partly { index: reading.fixed(self.index), result: reading.fixed(self.result), options: vec![] };
        Mdd::explore(reading, start, |place, known, value| {
            let Known::Partly { mut index, mut result, mut options } = known.clone() else { return Some(Known::Holds) };
            let var = reading.vars()[place];
            index = index.or((var == self.index).then_some(value));
            result = result.or((var == self.result).then_some(value));
            options.extend((0..).zip(&self.options).filter(|&(_, &option)| option == var).map(|(at, _)| (at, value)));
            if let Some(index) = index {
                let option = *self.options.get(usize::try_from(index).ok()?)?;
                options.retain(|&(at, _)| at == index);
                if let (Some(chosen), Some(result)) = (reading.fixed(option).or(options.first().map(|o| o.1)), result) {
                    return (chosen == result).then_some(Known::Holds);
                }
            } else if let Some(result) = result {
                // All wrong values are alike.
                options.iter_mut().filter(|option| option.1 != result).for_each(|option| option.1 = result + 1);
            }
            Some(Known::Partly { index, result, options })
        })
    }
}
