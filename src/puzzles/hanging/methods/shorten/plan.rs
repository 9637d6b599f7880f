//! Taking a rule apart where its pieces share no nail, so that a large rule is never multiplied out needlessly.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::factor::any_of;
use super::library::{Entry, Library, Part};
use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::rule::Rule;
use crate::puzzles::hanging::word::{Letter, Word, inverse};
use crate::search::Failure;

/// A rule on so few nails is searched whole, since words that mix its pieces may be shorter.
const MAX_NAILS_WHOLE: usize = 10;

/// How a rule's word is put together from the words of library entries.
pub enum Plan {
    Whole(Part),
    /// One word after another.
    All(Vec<Plan>),
    /// Commutators.
    Any(Vec<Plan>),
    /// A word for "so many of these", with the pieces' words in place of its letters.
    Some(Arc<Entry>, Vec<Plan>),
}

impl Plan {
    pub fn new(rule: &Rule, library: &Library) -> Result<Self, Failure> {
        let whole = |clauses: Clauses| Self::Whole(library.part(clauses.sets()));
        let Some((need, parts)) = rule.independent_parts() else { return Clauses::of(rule).map(whole) };
        let count = parts.len();
        let pieces = || parts.iter().map(|part| Self::new(part, library)).try_collect();
        if need == count {
            return pieces().map(Self::All);
        }
        if rule.nails().len() <= MAX_NAILS_WHOLE.max(count) {
            return Clauses::of(rule).map(whole);
        }
        let nested = match need {
            1 => Self::Any(pieces()?),
            _ => Self::Some(library.part(Clauses::of(&Rule::threshold(need, count))?.sets()).entry, pieces()?),
        };
        // Each level of nesting doubles a word, so a deep rule of few clauses does better whole.
        let flat = Clauses::if_few(rule).map(whole);
        Ok(flat.filter(|flat| flat.length() < nested.length()).unwrap_or(nested))
    }

    /// The entries whose words it uses.
    pub fn entries(&self) -> Vec<Arc<Entry>> {
        match self {
            Self::Whole(part) => vec![part.entry.clone()],
            Self::All(pieces) | Self::Any(pieces) => pieces.iter().flat_map(Self::entries).collect(),
            Self::Some(outer, pieces) => pieces.iter().flat_map(Self::entries).chain([outer.clone()]).collect(),
        }
    }

    /// The length of [`Plan::word`], known without making it.
    pub fn length(&self) -> usize {
        let sum = |lengths: &mut dyn Iterator<Item = usize>| lengths.fold(0, usize::saturating_add);
        match self {
            Self::Whole(part) => part.entry.length(),
            Self::All(pieces) => sum(&mut pieces.iter().map(Self::length)),
            Self::Any(pieces) => {
                let mut lengths = pieces.iter().map(Self::length).collect_vec();
                while lengths.len() > 1 {
                    lengths.sort_unstable();
                    let joined = sum(&mut lengths.drain(..2)).saturating_mul(2);
                    lengths.push(joined);
                }
                lengths[0]
            }
            Self::Some(outer, pieces) => {
                let lengths = pieces.iter().map(Self::length).collect_vec();
                sum(&mut outline(outer, pieces).into_iter().map(|letter| lengths[letter.nail()]))
            }
        }
    }

    /// The best word so far.
    pub fn word(&self) -> Word {
        match self {
            Self::Whole(part) => part.shortest_word(&mut Rng::with_seed(0)),
            Self::All(pieces) => pieces.iter().flat_map(Self::word).collect(),
            Self::Any(pieces) => any_of(pieces.iter().map(Self::word).collect(), |_| {}),
            Self::Some(outer, pieces) => {
                let words = pieces.iter().map(Self::word).map(|word| [word.clone(), inverse(&word).collect()]);
                let words = words.flatten().collect_vec();
                outline(outer, pieces).into_iter().flat_map(|letter| &words[letter.code()]).copied().collect()
            }
        }
    }

    /// No word is shorter than this.
    pub fn bound(&self) -> usize {
        match self {
            Self::Whole(part) => part.entry.bound(),
            // Pulling the other pieces' nails leaves a word for each piece.
            Self::All(pieces) => pieces.iter().map(Self::bound).sum(),
            // No nail holds the picture alone, so each is wound and unwound.
            Self::Any(_) | Self::Some(..) => 2 * self.nails_that_matter(),
        }
    }

    fn nails_that_matter(&self) -> usize {
        match self {
            Self::Whole(part) => part.nails.len(),
            Self::All(pieces) | Self::Any(pieces) | Self::Some(_, pieces) => {
                pieces.iter().map(Self::nails_that_matter).sum()
            }
        }
    }
}

/// The outer word on the pieces' numbers, with its rarest nails given to the longest pieces.
fn outline(outer: &Entry, pieces: &[Plan]) -> Word {
    let word = outer.shortest_word(&mut Rng::with_seed(0));
    let uses = word.iter().map(|letter| letter.nail()).counts();
    let commonest = (0..pieces.len()).sorted_by_key(|nail| uses[nail]).rev();
    let shortest = (0..pieces.len()).sorted_by_cached_key(|&piece| pieces[piece].length());
    let image = commonest.zip(shortest).sorted().map(|(_, piece)| piece).collect_vec();
    word.into_iter().map(|letter: Letter| letter.renamed(&image)).collect()
}
