//! The maps that turn each solution of a puzzle into another.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Value;

/// A position in an answer, and a value there.
pub type Pair = (usize, Value);

/// A group of symmetries, given by its generators. The default is the trivial group.
///
/// A symmetry maps pairs to pairs, which covers moving cells, renaming colours, and exchanging a
/// board's rows with its columns. It must map solutions to solutions, and keep their objective.
#[derive(Clone, Default)]
pub struct Symmetries {
    generators: Vec<Arc<dyn Fn(Pair) -> Pair + Send + Sync>>,
}

/// One member of a group, as a product of its generators.
pub struct Symmetry<'a> {
    group: &'a Symmetries,
    steps: Vec<usize>,
}

impl Symmetry<'_> {
    /// The image of a pair.
    pub fn apply(&self, pair: Pair) -> Pair {
        self.steps.iter().fold(pair, |pair, &step| self.group.generators[step](pair))
    }
}

impl Symmetries {
    /// Adds a generator: a one-to-one map of pairs.
    pub fn add(&mut self, generator: impl Fn(Pair) -> Pair + Send + Sync + 'static) {
        self.generators.push(Arc::new(generator));
    }

    /// Whether there is no generator.
    pub fn is_trivial(&self) -> bool {
        self.generators.is_empty()
    }

    /// The generators.
    pub fn generators(&self) -> impl Iterator<Item = &(dyn Fn(Pair) -> Pair + Send + Sync)> {
        self.generators.iter().map(|generator| &**generator)
    }

    /// Up to `most` symmetries other than the identity, generators first, that differ on the `sample` of pairs.
    pub fn elements(&self, sample: &[Pair], most: usize) -> Vec<Symmetry<'_>> {
        let mut seen = FxHashSet::from_iter([sample.to_vec()]);
        let mut found = vec![(Symmetry { group: self, steps: Vec::new() }, sample.to_vec())];
        let mut next = 0;
        while next < found.len() && found.len() <= most {
            for (step, generator) in self.generators().enumerate() {
                let (element, images) = &found[next];
                let images: Vec<_> = images.iter().copied().map(generator).collect();
                if seen.insert(images.clone()) {
                    found.push((Symmetry { group: self, steps: [&element.steps[..], &[step]].concat() }, images));
                }
            }
            next += 1;
        }
        found.into_iter().skip(1).take(most).map(|(element, _)| element).collect()
    }

    /// A solution's image under each generator.
    pub fn images<'a>(&'a self, solution: &'a [Value]) -> impl Iterator<Item = Vec<Value>> + 'a {
        self.generators().map(|generator| {
            let mut image = solution.to_vec();
            for (position, value) in solution.iter().copied().enumerate().map(generator) {
                image[position] = value;
            }
            image
        })
    }

    /// The other members of a solution's class, each once, made only as they are asked for.
    pub fn others_in_class<'a>(&'a self, solution: &[Value]) -> impl Iterator<Item = Vec<Value>> + 'a {
        let mut seen = FxHashSet::from_iter([solution.to_vec()]);
        let mut unexpanded = vec![solution.to_vec()];
        let unseen_images = move || {
            let fresh: Vec<_> = self.images(&unexpanded.pop()?).filter(|image| seen.insert(image.clone())).collect();
            unexpanded.extend(fresh.iter().cloned());
            Some(fresh)
        };
        std::iter::from_fn(unseen_images).flatten()
    }

    /// Whether a solution comes first, in dictionary order, among all its images.
    pub fn is_least(&self, solution: &[Value]) -> bool {
        self.others_in_class(solution).all(|image| *solution < *image)
    }
}
