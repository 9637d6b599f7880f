//! A user's own drawing, kept so that the weights can be written into it.

use std::ops::Range;

use itertools::Itertools;

use super::strokes::advance;
use crate::model::Value;

/// Where a weight's label is.
#[derive(Clone, Debug)]
pub struct Slot {
    pub row: usize,
    pub columns: Range<usize>,
    /// The column at which it hangs.
    pub hook: usize,
}

#[derive(Clone, Debug)]
pub struct Sketch {
    lines: Vec<String>,
    tab: usize,
    /// In the order of the mobile's weights.
    slots: Vec<Slot>,
}

impl Sketch {
    pub fn new(lines: &[&str], tab: usize, slots: Vec<Slot>) -> Self {
        Self { lines: lines.iter().map(|line| line.trim_end().into()).collect(), tab, slots }
    }

    /// The width that tabs were taken to have, if there are any.
    pub fn tab_width(&self) -> Option<usize> {
        self.lines.iter().any(|line| line.contains('\t')).then_some(self.tab)
    }

    /// The drawing with a value for each weight, or `None` if some value has no room.
    pub fn filled(&self, values: impl Iterator<Item = Value>) -> Option<String> {
        let mut labels = vec![Vec::new(); self.lines.len()];
        for (slot, value) in self.slots.iter().zip(values).sorted_by_key(|(slot, _)| slot.hook) {
            labels[slot.row].push((slot, value.to_string()));
        }
        self.lines.iter().zip(labels).map(|(line, labels)| self.fill(line, &labels)).collect()
    }

    fn fill(&self, line: &str, labels: &[(&Slot, String)]) -> Option<String> {
        // Only labels have characters that are not one column wide, and those are wiped.
        let mut cells = Vec::new();
        for c in line.chars() {
            cells.resize(advance(cells.len(), c, self.tab), if c.is_whitespace() { ' ' } else { c });
        }
        cells.resize(cells.len() + labels.last().map_or(0, |(_, digits)| digits.len()), ' ');
        labels.iter().for_each(|(slot, _)| cells[slot.columns.clone()].fill(' '));
        // A value covers its hook and stays clear of the next, so each one's choices depend on those to its right.
        let (mut choices, mut limit) = (Vec::new(), cells.len());
        for (slot, digits) in labels.iter().rev() {
            let fits = |&start: &usize| {
                start + digits.len() <= limit && cells[start..start + digits.len()].iter().all(|&c| c == ' ')
            };
            let starts = ((slot.hook + 1).saturating_sub(digits.len())..=slot.hook).filter(fits).collect_vec();
            limit = starts.last()?.saturating_sub(1);
            choices.push(starts);
        }
        let mut first_free = 0;
        for ((slot, digits), starts) in labels.iter().zip(choices.into_iter().rev()) {
            let usual = if digits.len() == slot.columns.len() {
                slot.columns.start
            } else {
                slot.hook.saturating_sub((digits.len() - 1) / 2)
            };
            let touches = |start: usize| cells.get(start + digits.len()).is_some_and(|&c| c != ' ');
            let free = starts.into_iter().filter(|&start| start >= first_free);
            let start = free.min_by_key(|&start| (touches(start), start.abs_diff(usual)))?;
            cells.splice(start..start + digits.len(), digits.chars());
            first_free = start + digits.len() + 1;
        }
        Some(format!("{}\n", String::from_iter(cells).trim_end()))
    }
}
