//! The factorings of one rule that have been tried, and the choice of which to try next.

use std::hash::BuildHasher;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Work;
use super::factor::{Factor, Form};
use super::library::{Entry, Library};
use super::recipe::Recipe;

/// No new split is made once the library has this many rules, so that a long run's memory is bounded.
const MAX_ENTRIES: usize = 30_000;
/// The most splits remembered for one rule.
const MAX_SPLITS: usize = 200;
/// How often a new recipe is tried in place of a known one.
const EXPLORING: f32 = 0.4;
/// The factors that get a new form in a try, on average.
const FORMS_CHANGED: f32 = 2.5;
/// The widths of a split's first beam, and of any.
const NARROWEST: usize = 16;
const WIDEST: usize = 400;

/// A rule as a product of factors, and how that has fared.
pub struct Split {
    pub recipe: Recipe,
    pub factors: Vec<Factor>,
    pub work: Work,
    /// A hash of its blocks.
    print: u64,
    /// The shortest word that it has led to, and the forms that did it.
    length: usize,
    forms: Vec<Form>,
    tries: u32,
}

impl Split {
    /// The sum of the lengths of the parts' words.
    pub fn letters(&self) -> usize {
        self.factors.iter().flat_map(|factor| &factor.parts).map(|part| part.entry.length()).sum()
    }

    /// A beam starts narrow, and widens as the split proves itself, as far as the budget allows.
    pub fn next_width(&self, budget: Work, rng: &mut Rng) -> usize {
        let affordable = budget / (125 * self.letters() * self.factors.len());
        let widest = (NARROWEST << self.tries.min(8)).min(WIDEST).min(affordable).max(1);
        rng.usize(widest.div_ceil(4)..=widest)
    }

    /// The best forms so far, with a few changed.
    pub fn next_forms(&self, rng: &mut Rng) -> Vec<Form> {
        let chance = if self.tries == 0 { 0.0 } else { FORMS_CHANGED / self.factors.len() as f32 };
        let vary = |(factor, &form): (&Factor, &Form)| match rng.f32() {
            luck if luck < chance => factor.random_form(rng),
            luck if luck > 0.9 => Form::Shortest,
            _ => form,
        };
        self.factors.iter().zip(&self.forms).map(vary).collect()
    }

    pub fn record(&mut self, forms: Vec<Form>, length: usize, work: Work) {
        if length <= self.length {
            (self.length, self.forms) = (length, forms);
        }
        self.work += work;
        self.tries += 1;
    }

    /// A guess at the next try's length, as a multiple of the rule's best.
    ///
    /// Many factors need a wide beam to show their worth, and a split that has had many tries has little left to give.
    fn prospect(&self, best: usize) -> f32 {
        let doubt = 0.02 * self.factors.len() as f32 / (self.tries + 1) as f32;
        self.length as f32 / best as f32 - doubt + 0.01 * (self.tries + 1).ilog2() as f32
    }
}

/// One thread's splits of one rule.
#[derive(Default)]
pub struct Splits(Vec<Split>);

impl Splits {
    /// A new split now and then, and otherwise one of the most promising.
    pub fn choose(&mut self, entry: &Entry, library: &Library, rng: &mut Rng, work: &mut Work) -> &mut Split {
        let (shape, splits) = (&entry.shape, &mut self.0);
        let luck = 0.06 + 2.0 / entry.length() as f32;
        let prospects = splits.iter().map(|split| split.prospect(entry.length()) + luck * rng.f32());
        let best = prospects.position_min_by(f32::total_cmp);
        let recipe = match best {
            None => Recipe::halves(shape),
            Some(best) if rng.f32() > EXPLORING || library.len() >= MAX_ENTRIES => return &mut splits[best],
            Some(_) if rng.bool() => Recipe::random(shape, rng),
            Some(best) => splits[best].recipe.varied(shape, splits[best].factors.len(), rng),
        };
        *work += 500 * shape.clauses.sets().len();
        let blocks = recipe.blocks(shape);
        let print = FxBuildHasher.hash_one(&blocks);
        if let Some(best) = best.filter(|_| splits.iter().any(|split| split.print == print)) {
            return &mut splits[best];
        }
        if splits.len() == MAX_SPLITS
            && let Some(worst) = splits.iter().position_max_by_key(|split| split.length)
        {
            splits.swap_remove(worst);
        }
        let factors = blocks.iter().map(|block| Factor::new(block, library)).collect();
        let forms = vec![Form::Shortest; blocks.len()];
        splits.push_mut(Split { recipe, factors, work: 0, print, length: usize::MAX, forms, tries: 0 })
    }
}
