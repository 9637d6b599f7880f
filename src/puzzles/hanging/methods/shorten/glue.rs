//! Multiplying factors so that as much as possible cancels where they join: a beam search.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Work;
use super::catalog::{Catalog, Shared};
use super::elite::fingerprint;
use super::factor::Form;
use super::splits::Split;
use crate::puzzles::hanging::classes::Classes;
use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::{MAX_NAILS, Nails};
use crate::puzzles::hanging::word::{Letter, Word, inverse, rotated, tightened};
use crate::search::Control;

/// For each place in the beam: the readings of each factor, the factors tried, and the most joints made.
const READINGS_PER_PRODUCT: usize = 50;
const FACTORS_PER_PRODUCT: usize = 3;
const JOINTS_PER_PRODUCT: usize = 8;
/// A piece this much shorter than the longest is still tried.
const NEARLY: usize = 2;
/// The most letters of luck added to a joint's saving. The greediest first steps seldom lead to the shortest word.
const NOISE: usize = 8;

/// A product of some of the factors.
struct Product {
    word: Word,
    unused: Vec<usize>,
    /// The letters that have cancelled so far.
    saved: usize,
}

/// A place where a factor could join a product.
struct Joint {
    saved: usize,
    product: usize,
    factor: usize,
    start: usize,
    shared: Shared,
}

/// The shortest products of all the factors that a beam of this width finds, shortest first, and the work done.
///
/// There are none if the control stops first.
pub fn glue(
    shape: &Shape,
    split: &Split,
    forms: &[Form],
    width: usize,
    rng: &mut Rng,
    control: &Control,
) -> (Vec<Word>, Work) {
    let mut catalogs = Vec::new();
    for (factor, &form) in split.factors.iter().zip(forms) {
        if control.stopped() {
            return (Vec::new(), 0);
        }
        catalogs.push(Catalog::new(factor, form, shape.count, READINGS_PER_PRODUCT * width, rng));
    }
    let work = catalogs.iter().map(|catalog| 1_000 + 10 * catalog.letters_indexed).sum();
    let classes = shape.classes.members().iter().cartesian_product(split.recipe.pieces());
    let classes = Classes::new(classes.map(|(&class, piece)| class & piece).collect());
    let mut beam = Beam { catalogs, classes, width, rng, work };
    let mut products = beam.first_products();
    for _ in 1..split.factors.len() {
        if control.stopped() {
            return (Vec::new(), beam.work);
        }
        products = beam.next_products(&products);
    }
    (products.into_iter().map(|product| product.word).sorted_by_key(Word::len).collect(), beam.work)
}

struct Beam<'a> {
    catalogs: Vec<Catalog<'a>>,
    /// The exchanges of nails that keep every factor.
    classes: Classes,
    width: usize,
    rng: &'a mut Rng,
    work: Work,
}

impl Beam<'_> {
    fn first_products(&mut self) -> Vec<Product> {
        let count = self.catalogs.len();
        let products = (0..self.width).map(|_| {
            let factor = self.rng.usize(..count);
            let unused = (0..count).filter(|&other| other != factor).collect();
            Product { word: self.catalogs[factor].any_word(self.rng), unused, saved: 0 }
        });
        products.unique_by(|product| fingerprint(&product.word, &self.classes)).collect()
    }

    /// The best products that have one more factor.
    fn next_products(&mut self, products: &[Product]) -> Vec<Product> {
        let mut joints = Vec::new();
        let factors_each = (FACTORS_PER_PRODUCT * self.width).div_ceil(products.len());
        for (index, product) in products.iter().enumerate() {
            for factor in self.rng.choose_multiple(product.unused.iter().copied(), factors_each) {
                self.find_joints(product, index, factor, &mut joints);
            }
        }
        self.rng.shuffle(&mut joints);
        joints.sort_by_cached_key(|joint| Reverse(joint.saved + self.rng.usize(..=NOISE)));
        self.work += 50 * joints.len();
        let (mut seen, mut next) = (FxHashSet::default(), Vec::new());
        // A joint is used twice, since many readings may fit it.
        for joint in joints.iter().flat_map(|joint| [joint; 2]).take(JOINTS_PER_PRODUCT * self.width) {
            let product = self.join(&products[joint.product], joint);
            self.work += 500 + 12 * product.word.len();
            if seen.insert(fingerprint(&product.word, &self.classes)) {
                next.push(product);
            }
            if next.len() == self.width {
                break;
            }
        }
        next
    }

    /// Adds the places where the factor shares a long piece with the product, which is at `index` in the beam.
    fn find_joints(&mut self, product: &Product, index: usize, factor: usize, joints: &mut Vec<Joint>) {
        let (length, twice) = (product.word.len(), product.word.repeat(2));
        let readings = twice.windows(length).take(length);
        let pieces = readings.map(|reading| self.catalogs[factor].longest_shared(reading)).collect_vec();
        self.work += pieces.iter().map(|shared| 30 + 8 * shared.length).sum::<usize>();
        let longest = pieces.iter().map(|shared| shared.length).max().unwrap_or(0);
        for (start, &shared) in pieces.iter().enumerate().filter(|(_, shared)| shared.length + NEARLY >= longest) {
            // The end of a longer piece leads to the same products as that piece does.
            if pieces[(start + length - 1) % length].length <= shared.length {
                joints.push(Joint { saved: product.saved + 2 * shared.length, product: index, factor, start, shared });
            }
        }
    }

    fn join(&mut self, product: &Product, joint: &Joint) -> Product {
        let catalog = &self.catalogs[joint.factor];
        let reading = catalog.reading(joint.shared, self.rng);
        let shared = reading.iter().copied().zip(rotated(&product.word, joint.start)).take(joint.shared.length);
        let image = renaming(shared, &catalog.factor.classes, self.rng);
        let undone = inverse(&reading).map(|letter| letter.through(image[letter.nail()]));
        let word = tightened(undone.chain(rotated(&product.word, joint.start)));
        let saved = product.saved + (product.word.len() + catalog.length()).saturating_sub(word.len());
        Product { word, unused: product.unused.iter().copied().filter(|&other| other != joint.factor).collect(), saved }
    }
}

/// What each clockwise turn must become so that the first of each pair becomes the second. The rest is random.
pub fn renaming(
    pairs: impl Iterator<Item = (Letter, Letter)>,
    classes: &Classes,
    rng: &mut Rng,
) -> [Letter; MAX_NAILS] {
    let mut image = [Letter::clockwise(0); MAX_NAILS];
    let (mut renamed, mut taken) = (Nails::NONE, Nails::NONE);
    for (from, to) in pairs {
        image[from.nail()] = from.through(to);
        (renamed, taken) = (renamed | Nails::only(from.nail()), taken | Nails::only(to.nail()));
    }
    for &class in classes.members() {
        let mut free = (class - taken).iter().collect_vec();
        rng.shuffle(&mut free);
        for (nail, target) in (class - renamed).iter().zip(free) {
            image[nail] = Letter::from_code(2 * target + rng.usize(..2));
        }
    }
    image
}
