//! Which necklaces are wanted, and which of them differ only in the names of their colours.

use crate::search::{Failure, Value};

/// The colours that can be written, as the letters a to z.
pub(super) const MAX_LETTERS: usize = 26;

pub(super) struct Necklaces {
    pub length: usize,
    pub colors: usize,
    /// How many beads there are of each colour, if that is fixed.
    pub content: Option<Vec<usize>>,
    pub flip: bool,
}

impl Necklaces {
    /// Refuses to deal in single necklaces whose colours have no letters.
    pub fn need_letters(&self) -> Result<(), Failure> {
        if self.colors > MAX_LETTERS {
            let message = format!("past the limit of {MAX_LETTERS} colours, only a plain count on `auto` is possible");
            return Err(Failure::Refused(message));
        }
        Ok(())
    }

    /// Whether exchanging two colours keeps the content.
    pub fn are_alike(&self, first: usize, second: usize) -> bool {
        self.content.as_ref().is_none_or(|content| content[first] == content[second])
    }

    /// Whether a necklace is the least of all that it gives when its colours are renamed.
    ///
    /// From each bead and in each direction, the least renaming is the greedy one: a colour met
    /// for the first time takes the first name that is free and keeps the content.
    pub fn leads_renamings(&self, beads: &[Value]) -> bool {
        let is_beaten_by = |reading: &mut dyn Iterator<Item = &Value>| {
            let (mut names, mut taken) = ([None; MAX_LETTERS], [false; MAX_LETTERS]);
            let renamed = reading.map(|&color| {
                *names[color as usize].get_or_insert_with(|| {
                    let is_free = |&name: &usize| !taken[name] && self.are_alike(name, color as usize);
                    let name = (0..self.colors).find(is_free).unwrap_or(color as usize);
                    taken[name] = true;
                    name as u8
                })
            });
            renamed.map(Value::from).lt(beads.iter().copied())
        };
        // A least reading starts with a whole run of one colour, so it never starts inside a run.
        let mut cuts = (0..beads.len()).filter(|&cut| cut == 0 || beads[cut - 1] != beads[cut]);
        !cuts.any(|cut| {
            let reading = beads[cut..].iter().chain(&beads[..cut]);
            is_beaten_by(&mut reading.clone()) || (self.flip && is_beaten_by(&mut reading.rev()))
        })
    }
}
