//! The model: a variable for each word of the group, and a table of the words that may follow one another.

use itertools::Itertools;

use super::Words;
use crate::model::{Domain, Model, Table};
use crate::puzzles::necklace::alphabet::moved;
use crate::puzzles::necklace::{MAX_MODEL_SIZE, too_large};
use crate::search::{Failure, Value};

/// The most characters that may be read in trying every turn of every word.
const MAX_WORK: usize = 2_000_000_000;

pub(super) fn model(puzzle: &Words) -> Result<Model, Failure> {
    let mut model = Model::new();
    if puzzle.group > puzzle.list.len() {
        model.clause([]);
        return Ok(model);
    }
    if puzzle.group == 1 {
        model.int("word1", puzzle.list.indices().into_values().map(|index| index as Value).collect::<Domain>());
        return Ok(model);
    }
    let rows = couples(puzzle)?;
    let coupled: Domain = rows.iter().copied().collect();
    let words = (1..=puzzle.group).map(|number| model.int(format!("word{number}"), coupled.clone())).collect_vec();
    for neighbours in words.windows(2) {
        model.require(Table { vars: neighbours.to_vec(), rows: rows.clone() });
    }
    Ok(model)
}

/// Each word with each later word that it can be turned into, end to end.
fn couples(Words { list, group, moves }: &Words) -> Result<Vec<Value>, Failure> {
    let work = list.words().fold(0_usize, |work, word| work.saturating_add(word.len().saturating_pow(2)));
    if work.saturating_mul(moves.all().count()) > MAX_WORK {
        let message = format!("the model would try turns of more than the limit of {MAX_WORK} characters in all");
        return Err(Failure::Refused(message));
    }
    let indices = list.indices();
    let mut rows = Vec::new();
    for (&word, &index) in indices.iter().sorted_by_key(|&(_, index)| index).filter(|(word, _)| !word.is_empty()) {
        let mut later = Vec::new();
        for (flipped, distance) in moves.all() {
            let mut twice = word.iter().chain(word).map(|&symbol| moved(symbol, distance)).collect_vec();
            if flipped {
                twice.reverse();
            }
            later
                .extend(twice.windows(word.len()).filter_map(|turn| indices.get(turn)).filter(|&&other| other > index));
        }
        rows.extend(later.into_iter().sorted().dedup().flat_map(|other: usize| [index as Value, other as Value]));
        if rows.len().saturating_mul(group - 1) > MAX_MODEL_SIZE {
            return Err(too_large("so many matching words"));
        }
    }
    Ok(rows)
}
