use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::Beads;
use crate::engine::Engine;
use crate::puzzle::Solutions::{All, UpToSymmetry};
use crate::puzzle::{Entry, InputError, Puzzle};
use crate::puzzles::testing::{assert_methods_find, assert_model_has, count, list, texts, verdict};
use crate::search::{Control, Value};

fn read(settings: &str) -> Result<Box<dyn Puzzle>, InputError> {
    Entry::of::<Beads>().puzzle(&settings.split(' ').collect_vec())
}

fn beads(settings: &str) -> Box<dyn Puzzle> {
    read(settings).unwrap()
}

#[test]
fn counts_are_those_of_the_oeis() {
    let sequences = [
        ("A000031", "flip=false", All, "2 3 4 6 8 14 20 36 60 108"),
        ("A000029", "flip=true", All, "2 3 4 6 8 13 18 30 46 78"),
        ("A001867", "colors=3", All, "3 6 11 24 51 130 315 834 2195 5934"),
        ("A000013", "flip=false", UpToSymmetry, "1 2 2 4 4 8 10 20 30 56"),
        ("A000011", "flip=true", UpToSymmetry, "1 2 2 4 4 8 9 18 23 44"),
        ("A084423", "colors=26", UpToSymmetry, "1 2 3 7 12 43 127 544 2361 11703"),
    ];
    for (name, setting, which, expected) in sequences {
        let counts = (1..=10).map(|length| count(&*beads(&format!("length={length} {setting}")), which)).join(" ");
        assert_eq!(counts, expected, "{name}");
    }
}

#[test]
fn a_prime_length_is_counted_as_fermat_would() {
    let expected = (BigUint::from(300_u32).pow(1009) - 300_u32) / 1009_u32 + 300_u32;
    assert_eq!(count(&*beads("length=1009 colors=300"), All), expected);
    let expected = num_integer::binomial(BigUint::from(1009_u32), 400_u32.into()) / 1009_u32;
    assert_eq!(count(&*beads("content=[400,609]"), All), expected);
}

/// The least of each class of strings, by trying every rotation, reflection and renaming of each.
fn brute_force(length: usize, colors: usize, content: Option<&[usize]>, flip: bool, rename: bool) -> Vec<Vec<Value>> {
    let amounts =
        |string: &[Value]| (0..colors as Value).map(|c| string.iter().filter(|&&b| b == c).count()).collect_vec();
    let has_content = |string: &Vec<Value>| content.is_none_or(|content| amounts(string) == content);
    let renamings = (0..colors as Value).permutations(colors).take(if rename { usize::MAX } else { 1 }).collect_vec();
    let is_least = |string: &Vec<Value>| {
        iproduct!(&renamings, 0..length, [false, flip]).all(|(names, shift, flipped)| {
            let place = |index| (shift + if flipped { length - index } else { index }) % length;
            let image = (0..length).map(|index| names[string[place(index)] as usize]).collect_vec();
            *string <= image || !has_content(&image)
        })
    };
    std::iter::repeat_n(0..colors as Value, length)
        .multi_cartesian_product()
        .filter(has_content)
        .filter(is_least)
        .collect()
}

#[test]
fn every_method_lists_what_brute_force_does() {
    let free = [(0, 2), (1, 1), (1, 3), (2, 2), (3, 1), (3, 4), (4, 3), (5, 2), (6, 4), (8, 3), (12, 2), (13, 2)];
    let contents =
        [&[0][..], &[2, 2], &[0, 3, 1], &[1, 1, 1, 1], &[2, 0, 2, 1], &[2, 2, 2], &[3, 3, 2], &[9, 3], &[6, 6]];
    let fixed = contents.map(|content| (content.iter().sum(), content.len(), Some(content)));
    let cases = free.map(|(length, colors)| (length, colors, None)).into_iter().chain(fixed);
    for ((length, colors, content), flip, which) in iproduct!(cases, [false, true], [All, UpToSymmetry]) {
        let free = Beads::new(length).colors(colors).flip(flip);
        let puzzle = content.into_iter().fold(free, Beads::content).build().unwrap();
        let expected = brute_force(length, colors, content, flip, which == UpToSymmetry);
        assert_methods_find(&*puzzle, which, &expected);
        if length <= 4 {
            assert_model_has(&*puzzle, which, &expected);
        }
    }
}

#[test]
fn the_walk_and_the_formula_agree_past_brute_force() {
    let cases = [
        "length=18",
        "length=8 colors=6",
        "content=[2,2,2,2,2]",
        "content=[4,4,4]",
        "content=[3,3,1,1,2]",
        "content=[60,3]",
    ];
    for (case, flip, which) in iproduct!(cases, [false, true], [All, UpToSymmetry]) {
        let puzzle = beads(&format!("{case} flip={flip}"));
        let listed = list(&Engine::auto(), &*puzzle, which, &Control::default());
        assert!(listed.is_sorted_by(|first, second| first < second), "{case}");
        assert_eq!(BigUint::from(listed.len()), count(&*puzzle, which), "{case} {flip} {which:?}");
    }
}

#[test]
fn the_checker_accepts_only_least_rotations() {
    assert_eq!(texts(&*beads("length=3")), ["aaa", "aab", "abb", "bbb"]);
    for flip in [false, true] {
        let puzzle = beads(&format!("length=6 colors=3 flip={flip}"));
        let strings = std::iter::repeat_n(-1..4, 6).multi_cartesian_product();
        assert_eq!(
            strings.filter(|string| puzzle.check(string).is_ok()).collect_vec(),
            brute_force(6, 3, None, flip, false)
        );
    }
    let puzzle = beads("content=[1,1,1] flip=true");
    assert_eq!(verdict(&*puzzle, "[A, B, C]"), "valid");
    assert_eq!(verdict(&*puzzle, "bca"), "rotated, it reads abc, which comes first in the alphabet");
    assert_eq!(verdict(&*puzzle, "acb"), "turned over, it reads abc, which comes first in the alphabet");
    assert_eq!(verdict(&*puzzle, "aab"), "it has 2 of colour a, not 1");
    assert_eq!(verdict(&*puzzle, "abd"), "bead 3 is not a colour from a to c");
}

#[test]
fn fields_that_conflict_or_pass_a_limit_are_refused() {
    let huge = "content=[18446744073709551615,2]";
    for settings in ["flip=true", "length=1000001", "length=3 colors=0", "length=4 content=[1,2]", "content=[]", huge] {
        assert!(read(settings).is_err(), "{settings}");
    }
    assert!(beads("length=100000").model().is_err());
    assert!(Engine::auto().solve(&*beads("length=3 colors=27"), &Control::default()).is_err());
}
