//! The three textbook constructions.

use std::cmp::Reverse;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::nails::Names;
use crate::puzzles::hanging::rule::Rule;
use crate::puzzles::hanging::word::{Letter, Word, commutator, within_limit};

/// A recipe for a word.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Construction {
    /// Each nail in turn makes a commutator with the word so far.
    Chain,
    /// Commutators of halves for `or`, and products for `and`.
    Balanced,
    /// A word for each clause of the normal form.
    Cnf,
}

impl Construction {
    /// The recipe's word, or why it has none for this rule.
    pub(crate) fn word(self, rule: &Rule, names: &Names) -> Result<Word, String> {
        let clauses = || Clauses::of(rule).map_err(|failure| failure.to_string());
        match self {
            Self::Chain => {
                let &[any] = clauses()?.sets() else {
                    return Err("`chain` is only for rules where any one nail drops the picture".into());
                };
                let mut nails = rule.mentions().into_iter().unique().filter(|&nail| any.has(nail));
                let first = Word::from_iter(nails.next().map(Letter::clockwise));
                nails.try_fold(first, |word, nail| limited(commutator(&word, &[Letter::clockwise(nail)])))
            }
            Self::Balanced => match rule.mentions().into_iter().duplicates().next() {
                Some(nail) => Err(format!("`balanced` needs each nail named once, and {} is repeated", names.of(nail))),
                None => balanced(rule),
            },
            Self::Cnf => {
                let groups = clauses()?.sets().iter().map(|group| group.iter().collect_vec()).collect_vec();
                let groups = groups.into_iter().sorted_by(|a, b| (Reverse(a[0]), a).cmp(&(Reverse(b[0]), b)));
                all(groups.map(|group| any(&group.into_iter().map(Rule::Nail).collect_vec())))
            }
        }
    }
}

fn balanced(rule: &Rule) -> Result<Word, String> {
    match rule {
        Rule::Nail(nail) => Ok(vec![Letter::clockwise(*nail)]),
        Rule::AtLeast(1, items) => any(items),
        Rule::AtLeast(need, items) if *need == items.len() => all(items.iter().map(balanced)),
        Rule::AtLeast(need, items) => {
            Err(format!("`balanced` is only for `and` and `or`, and the rule has {need} of {}", items.len()))
        }
    }
}

fn any(items: &[Rule]) -> Result<Word, String> {
    match items.split_at(items.len() / 2) {
        ([], only) => balanced(&only[0]),
        (first, second) => limited(commutator(&any(first)?, &any(second)?)),
    }
}

fn all(mut words: impl Iterator<Item = Result<Word, String>>) -> Result<Word, String> {
    words.try_fold(Word::new(), |mut whole, word| {
        whole.extend(word?);
        limited(whole)
    })
}

fn limited(word: Word) -> Result<Word, String> {
    within_limit(word.len()).map(|()| word)
}
