use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::item::{Item, Label};
use super::text::ascii;
use super::{Mobile, MobilePuzzle, generate, picture, text};
use crate::engine::Engine;
use crate::model::Value;
use crate::model::random::check;
use crate::puzzle::{Detail, Instance, Places, Puzzle, Solutions, Source};
use crate::puzzles::testing::{assert_methods_find, assert_model_has, by_model, claim, count, list};
use crate::search::Control;

fn built(mobile: Mobile) -> MobilePuzzle {
    mobile.checked(&Places::default()).unwrap()
}

fn read(text: &str) -> Result<Vec<Item>, String> {
    text::read_one(&Source::new("test", text)).map(|written| written.items).map_err(|error| error.to_string())
}

/// The items in the offsets form, with each label after its distance.
fn spelled(items: &[Item]) -> String {
    let one = |item: &Item| match (&item.weight, &item.bar) {
        (Some(Label::Name(name)), _) => format!("{}{name}", item.at),
        (Some(Label::Given(value)), _) => format!("{}={value}", item.at),
        (_, lower) => format!("{}{}", item.at, lower.as_deref().map(spelled).unwrap_or_default()),
    };
    format!("({})", items.iter().map(one).join(","))
}

/// Small mobiles that may have givens, repeated names, and arms that are at the pivot or share a place.
fn mobiles() -> impl Strategy<Value = Mobile> {
    let bar = |parts: BoxedStrategy<Item>| {
        let hung = |(place, (distance, part)): (usize, (Value, Item))| Item {
            at: distance.max((place < 2).into()) * if place.is_multiple_of(2) { -1 } else { 1 },
            ..part
        };
        let arms = prop_oneof![4 => vec((0..=3_i64, parts.clone()), 2..=3), 1 => vec((0..=3_i64, parts), 1..=6)];
        arms.prop_map(move |arms| arms.into_iter().enumerate().map(hung).collect_vec())
    };
    let weight = prop_oneof![6 => "[A-E]".prop_map(|name| Item::unknown(0, name)), 1 => (0..5_i64).prop_map(|n| Item::given(0, n))];
    let nested = weight.clone().prop_recursive(2, 2, 2, move |parts| bar(parts).prop_map(|items| Item::bar(0, items)));
    let part = prop_oneof![5 => weight, 1 => nested];
    let values = proptest::sample::select(vec![vec![1, 2, 3, 4, 5, 6], vec![0, 1, 2, 3, 4], vec![1, 2, 4, 6, 9]]);
    let parts = (bar(part.boxed()), values, any::<bool>(), proptest::option::weighted(0.15, 4..16_i64));
    parts.prop_map(|(items, values, distinct, total)| {
        total.into_iter().fold(Mobile::new(items).weights_among(values).distinct(distinct), Mobile::total)
    })
}

fn generated(size: Value, seed: u64) -> MobilePuzzle {
    let mut request = Instance::default();
    request.set("size", size);
    let instance = generate::generate(request, &Control::default().with_seed(seed)).unwrap().unwrap();
    built(instance.into_typed().unwrap().0)
}

#[test]
fn every_method_and_the_model_find_just_what_the_checker_accepts() {
    let solvable = std::cell::Cell::new(0);
    for (cases, assert) in [(600, assert_methods_find as fn(&dyn Puzzle, _, &[_])), (100, assert_model_has)] {
        check(cases, mobiles(), |mobile| {
            let puzzle = built(mobile);
            let all = puzzle.mobile.names.iter().map(|_| puzzle.mobile.allowed.values()).multi_cartesian_product();
            let expected = all.filter(|answer| puzzle.check(answer).is_ok()).collect_vec();
            solvable.update(|solvable| solvable + usize::from(!expected.is_empty()));
            assert(&puzzle, Solutions::All, &expected);
        });
    }
    assert!(solvable.get() > 100, "only {solvable:?} mobiles had a solution");
}

#[test]
fn threads_and_shards_of_a_large_search_agree_with_the_model() {
    let puzzle = built(Mobile::drawn("(-3(-2,-1,2),-1,1(-1,1,3),2(-3,-1,1,2),4)").weights(1..=17));
    assert_methods_find(&puzzle, Solutions::All, &by_model(&puzzle, Solutions::All));
    let control = Control::default().with_shard("2/2".parse().unwrap());
    assert!(!list(&Engine::auto(), &puzzle, Solutions::All, &control).is_empty(), "the search was not shared out");
}

#[test]
fn an_unknown_of_a_very_wide_range_differs_from_a_given_weight() {
    let puzzle = built(Mobile::new(vec![Item::unknown(-1, "A"), Item::given(1, 2)]).weights(1..=70_000));
    assert_eq!(count(&puzzle, Solutions::All), 0u8.into());
}

#[test]
fn a_count_with_repeats_may_pass_64_bits() {
    // Each of 31 pairs of equal weights hangs at a pivot, so it may have any of the 9 values.
    let nested = (0..30).fold("(-1,1)".to_string(), |lower, _| format!("(0(-1,1),0{lower})"));
    let puzzle = built(Mobile::drawn(nested).weights(1..=9).distinct(false));
    assert_eq!(count(&puzzle, Solutions::All), 9u128.pow(31).into());
}

#[test]
fn a_generated_mobile_has_one_solution_by_the_model_too_and_its_drawing_reads_back() {
    for size in (1..=26).chain([30]) {
        let puzzle = generated(size, size as u64);
        let answer = by_model(&puzzle, Solutions::All).into_iter().exactly_one().unwrap();
        assert_eq!(answer.len(), size as usize);
        let mut drawing = String::new();
        ascii::write(&puzzle.mobile, &answer, &mut drawing);
        assert!(size == 1 || puzzle.read_answer(&claim(&drawing)).ok() == Some(answer), "\n{drawing}");
    }
    assert_eq!(generated(12, 5).mobile.bars, generated(12, 5).mobile.bars);
    assert_ne!(generated(12, 5).mobile.bars, generated(12, 6).mobile.bars);
}

#[test]
fn no_two_weights_of_a_picture_overlap() {
    let number = |tag: &str, name: &str| -> f64 {
        tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
    };
    let assert_apart = |MobilePuzzle { mobile, .. }| {
        let svg = picture::draw(&mobile, &vec![1234; mobile.names.len()]).unwrap().to_string();
        let frames = svg.lines().filter(|line| line.contains(" rx="));
        let frames = frames.map(|tag| ["x", "y", "width"].map(|name| number(tag, name))).collect_vec();
        assert_eq!(frames.len(), mobile.weights.len());
        for (index, [x, y, width]) in frames.iter().enumerate() {
            assert!(
                frames[..index].iter().all(|other| other[1] != *y || other[0] + other[2] < *x || x + width < other[0])
            );
        }
    };
    check(60, mobiles(), |mobile| assert_apart(built(mobile)));
    assert_apart(generated(40, 1));
}

#[test]
fn each_style_of_drawing_gives_the_same_mobile() {
    for drawing in [
        "   |\n+--+--+--+\nA        |\n      +--+--+\n      B     12",
        "A title\n-------\n\n#    |\n\n# ----------\n\n# A        |\n\n#       -------\n\n#       B    12\n",
        "```text\n┌──┴─────┐\nA        │\n      ┌──┴──┐\n      B     12\n```",
        " _|___\n|     |\nA   __|__\n    |   |\n   [B] (12)",
        "\t   |\n\t+--+--+--+\n\tA\t |\n\t      +--+--+\n\t      B     12",
    ] {
        assert_eq!(read(drawing).as_deref().map(spelled), Ok("(-1A,2(-1B,1=12))".into()), "\n{drawing}");
    }
}

#[test]
fn offsets_and_bar_lines_are_read() {
    assert_eq!(spelled(&read("(From a contest)\n( -3, -1,\n 2 (-2,-1,+1) )\n").unwrap()), "(-3,-1,2(-2,-1,1))");
    assert_eq!(spelled(&read("1\n\n0 2 3 4\n2 2 4 1\n").unwrap()), "(-2(-2=2,1=4),4=3)");
}

#[test]
fn a_mobile_after_a_label_is_read() {
    for label in ["1.", "(1)", "a)", "Puzzle 1 (easy):"] {
        let source = Source::new("test", format!("{label} (-1,2)\n(-1,3)"));
        let all = text::read(&source).unwrap();
        assert_eq!(all.iter().map(|written| written.text).collect_vec(), ["(-1,2)", "(-1,3)"], "{label}");
    }
}

#[test]
fn a_faulty_text_is_pointed_at() {
    for (text, words, place) in [
        (" |\n+++-+\nAB  C", "`AB` could hang in column 1 or 2", "3:1"),
        ("  |\n---------\nA    12 B", "`12` could hang in column 6 or 7", "3:6"),
        ("  |\n+-+---+\n|     |\n+-----+\nA     B", "the bar over A, B hangs from 2 strings", "4:1"),
        ("  |\n+-+-+\nA   B\n      +-+-+\n      C   D", "the bar over C, D hangs from nothing", "4:7"),
        ("  |\n+-+-+\nA   B  C", "`C` hangs from nothing", "3:8"),
        ("  |\n+-+-+\nA   |", "nothing hangs from this string", "3:5"),
        ("+--+--+\nA     B", "has no pivot", "1:1"),
        ("    |\n+--+--+--+\nA        B", "one column away from a tick", "1:5"),
        ("   |\n+--+--+----+\nA          B", "unevenly spaced", "2:1"),
        ("  |\n┌──┴──┐\nA     B", "pivot in one place and its string in another", "2:1"),
        ("  |\n+-+-+\nA   2.5", "cannot read this weight", "3:5"),
        ("\t|\n------------\nA          B", "one mobile if a tab is 8 columns, and another if it is 4", "1:1"),
        ("  |\n+-+-+\nA\t\t\tB", "tabs may have shifted", "3:5"),
        ("(-1,2(-1,1)", "never closed", "1:1"),
        ("(-1,2())", "nothing on it", "1:6"),
        ("(-1,2))", "after the top bar", "1:7"),
        ("2\n\n1 1 1 1\n", "the lines below make 1", "1:1"),
        ("1\n\n0 1 1 1\n", "no line is left", "3:1"),
        ("1\n\n1 1 1\n", "four whole numbers", "3:1"),
        ("(-1,2)\n-1,3)", "no part of a mobile", "2:1"),
        ("  |\n+-+-+\nA   B\n\n(-1,3)", "no part of a mobile", "5:1"),
        ("Case 1 1 1 1\n2 1 2 1", "no part of a mobile", "1:1"),
        ("nothing", "no mobile here", "1:1"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(words) && error.contains(&format!("test:{place}")), "{text}\n{error}");
    }
}

#[test]
fn values_are_written_into_a_drawing_wherever_there_is_room() {
    let source = Source::new("test", "%     |\n%  +-+----+\n%  A B    Long");
    let sketch = text::read_one(&source).unwrap().sketch.unwrap();
    let last_line = |values: [Value; 3]| Some(sketch.filled(values.into_iter())?.lines().last()?.to_owned());
    assert_eq!(last_line([10, 12, 3]).unwrap(), "% 10 12   3");
    assert_eq!(last_line([10000, 12, 3]), None);
}

#[test]
fn an_answer_is_read_in_each_way_that_it_is_written() {
    let puzzle = built(Mobile::drawn("(-3,-1,2(-2,-1,1))"));
    let answer = vec![3, 5, 1, 2, 4];
    let mut full = String::new();
    puzzle.write_text(&answer, Detail::Full, &mut full);
    for text in [
        &full,
        "3 5 1 2 4",
        "(3,5,(1,2,4))",
        "W5: 4, w1 = 3, w2=5\nw3=1 w4=2",
        r#"{"w1":3,"w2":5,"w3":1,"w4":2,"w5":4}"#,
    ] {
        assert_eq!(puzzle.read_answer(&claim(text)).unwrap(), answer, "{text}");
    }
}
