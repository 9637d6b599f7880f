use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::items::{Item, Label};
use super::show::{ascii, picture};
use super::tree::Mobile;
use super::{Fields, MobilePuzzle, check, fast, generate, text};
use crate::backend::Backtrack;
use crate::engine::Engine;
use crate::model::Value;
use crate::puzzle::{Claim, Detail, Instance, Places, Puzzle, Solutions, Source};
use crate::puzzles::testing::{every_engine, list};
use crate::search::{Control, Shard};

fn with_fields(fields: serde_json::Value) -> Mobile {
    let fields: Fields = serde_json::from_value(fields).unwrap();
    let drawn = fields.drawing.as_ref().map(|text| read(text).unwrap());
    fields.mobile(drawn.as_ref().or(fields.bar.as_ref()).unwrap(), &Places::default()).unwrap()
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

/// A small bar that may have givens, repeated names, and arms that are at the pivot or share a place.
fn random_bar(random: &mut Rng, depth: usize) -> Vec<Item> {
    let arms = [2, 2, 2, 3, 3, 4, 6, 1][random.usize(..8)];
    let item = |place: usize| {
        let at = random.i64(i64::from(place < 2)..=3) * if place.is_multiple_of(2) { -1 } else { 1 };
        match random.u8(..10) {
            0..3 if depth > 0 => Item::bar(at, random_bar(random, depth - 1)),
            3 => Item::weight(at, Label::Given(random.i64(0..5))),
            _ => Item::weight(at, Label::Name(random.char('A'..='E').into())),
        }
    };
    (0..arms).map(item).collect()
}

fn random_mobile(seed: u64) -> Mobile {
    let mut random = Rng::with_seed(seed);
    let weights = random.choice([json!("1..6"), json!("0..4"), json!([1, 2, 4, 6, 9]), json!("1..5")]);
    let total = (random.u8(..6) == 0).then(|| random.i64(4..16));
    with_fields(
        json!({"bar": random_bar(&mut random, seed as usize % 3), "weights": weights, "distinct": random.bool(), "total": total}),
    )
}

fn puzzle(mobile: &Mobile) -> MobilePuzzle {
    MobilePuzzle::new(mobile.clone(), None, false)
}

fn solutions(engine: &Engine, mobile: &Mobile, control: &Control) -> Vec<Vec<Value>> {
    list(engine, &puzzle(mobile), Solutions::All, control).into_iter().sorted().collect()
}

fn generated(size: Value, seed: u64) -> Mobile {
    let mut request = Instance::default();
    request.set("size", size);
    let instance = generate::generate(request, &Control::default().with_seed(seed)).unwrap().unwrap();
    with_fields(instance.fields().clone().into())
}

#[test]
fn every_engine_finds_just_what_the_checker_accepts() {
    let (control, mut solvable) = (Control::default().with_threads(1), 0);
    for seed in 0..600 {
        let mobile = random_mobile(seed);
        let all = mobile.names.iter().map(|_| mobile.allowed.values()).multi_cartesian_product();
        let expected = all.filter(|answer| check::faults(&mobile, answer).is_empty()).collect_vec();
        solvable += usize::from(!expected.is_empty());
        for engine in if seed < 100 { every_engine() } else { vec![Engine::auto()] } {
            assert_eq!(solutions(&engine, &mobile, &control), expected, "{}, seed {seed}", engine.name());
            let counted = engine.count(&puzzle(&mobile), Solutions::All, &control).unwrap();
            assert_eq!(counted.tally.count, expected.len().into(), "{}, seed {seed}", engine.name());
            assert_eq!(engine.solve(&puzzle(&mobile), &control).unwrap().answer.is_some(), !expected.is_empty());
        }
    }
    assert!(solvable > 100, "only {solvable} mobiles had a solution");
}

#[test]
fn threads_and_shards_of_a_large_search_agree_with_the_model() {
    let mobile = with_fields(json!({"drawing": "(-3(-2,-1,2),-1,1(-1,1,3),2(-3,-1,1,2),4)", "weights": "1..17"}));
    let expected = solutions(&Engine::using(Backtrack), &mobile, &Control::default());
    let control = Control::default().with_threads(2);
    assert_eq!(solutions(&Engine::auto(), &mobile, &control), expected);
    assert!(control.monitor().progress().1 > 0, "the search was too small to be shared out");
    let of_shard = |index| control.with_shard(format!("{index}/2").parse::<Shard>().unwrap());
    let shares = [1, 2].map(|index| solutions(&Engine::auto(), &mobile, &of_shard(index)));
    assert!(shares.iter().all(|share| !share.is_empty()));
    assert_eq!(shares.concat().into_iter().sorted().collect_vec(), expected);
}

#[test]
fn a_count_with_repeats_may_pass_64_bits() {
    // Each of 31 pairs of equal weights hangs at a pivot, so it may have any of the 9 values.
    let nested = (0..30).fold("(-1,1)".to_string(), |lower, _| format!("(0(-1,1),0{lower})"));
    let mobile = with_fields(json!({"drawing": nested, "weights": "1..9", "distinct": false}));
    assert_eq!(fast::count(&mobile, &Control::default()).unwrap().count, 9u128.pow(31).into());
}

#[test]
fn a_generated_mobile_has_one_solution_by_the_model_too() {
    for size in (1..=14).chain([20, 30]) {
        let mobile = generated(size, size as u64);
        assert_eq!(mobile.names.len(), size as usize);
        assert_eq!(solutions(&Engine::using(Backtrack), &mobile, &Control::default()).len(), 1, "size {size}");
    }
    assert_eq!(generated(12, 5).bars, generated(12, 5).bars);
    assert_ne!(generated(12, 5).bars, generated(12, 6).bars);
}

#[test]
fn a_drawing_that_is_laid_out_reads_back_as_the_same_answer() {
    for seed in 0..40 {
        let mobile = generated(2 + seed as Value % 25, seed);
        let answer = solutions(&Engine::auto(), &mobile, &Control::default()).remove(0);
        let mut drawing = String::new();
        ascii::write(&mobile, &answer, &mut drawing);
        let claim = Claim::new(Source::new("test", drawing.as_str()));
        assert_eq!(puzzle(&mobile).read_answer(&claim).map_err(|error| error.to_string()), Ok(answer), "\n{drawing}");
    }
}

#[test]
fn no_two_weights_of_a_picture_overlap() {
    let number = |tag: &str, name: &str| -> f64 {
        tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
    };
    for mobile in (0..60).map(random_mobile).chain([generated(40, 1)]) {
        let svg = picture::draw(&mobile, &vec![1234; mobile.names.len()]).unwrap().to_string();
        let frames = svg.lines().filter(|line| line.contains(" rx="));
        let frames = frames.map(|tag| ["x", "y", "width"].map(|name| number(tag, name))).collect_vec();
        assert_eq!(frames.len(), mobile.weights.len());
        for (index, [x, y, width]) in frames.iter().enumerate() {
            assert!(
                frames[..index].iter().all(|other| other[1] != *y || other[0] + other[2] < *x || x + width < other[0])
            );
        }
    }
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
    let puzzle = puzzle(&with_fields(json!({"drawing": "(-3,-1,2(-2,-1,1))"})));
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
        assert_eq!(puzzle.read_answer(&Claim::new(Source::new("test", text))).unwrap(), answer, "{text}");
    }
}
