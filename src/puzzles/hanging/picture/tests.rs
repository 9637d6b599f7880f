//! Reads drawings back from their SVG text, knowing nothing of columns or lanes.

use itertools::Itertools;
use proptest::collection::{btree_set, vec};
use proptest::prop_oneof;
use svg::node::element::path::{Command, Data};
use svg::parser::Event;

use super::super::word::{self, Letter, Word, reduced};
use super::{Nail, Scene};
use crate::model::random::check;
use crate::puzzle::drawing::Point;

/// The nails' centres, and points along the cord.
fn geometry(drawing: &str) -> (Vec<Point>, Vec<Point>) {
    let (mut nails, mut cord) = (Vec::new(), Vec::<Point>::new());
    for event in svg::read(drawing).unwrap() {
        let Event::Tag(_, _, tag) = event else { continue };
        match tag.get("class").map(|class| &**class) {
            Some("nail") => nails.push((tag["cx"].parse().unwrap(), tag["cy"].parse().unwrap())),
            Some("strand") => Data::parse(&tag["d"]).unwrap().iter().for_each(|command| follow(command, &mut cord)),
            _ => {}
        }
    }
    (nails, cord)
}

fn follow(command: &Command, cord: &mut Vec<Point>) {
    let (Command::Move(_, numbers) | Command::CubicCurve(_, numbers)) = command else { panic!("{command:?}") };
    match (&numbers.iter().map(|&n| f64::from(n)).tuples().collect_vec()[..], cord.last().copied()) {
        (&[start], None) => cord.push(start),
        (&[start], Some(end)) => assert_eq!(start, end, "the cord is in one piece"),
        (&[b, c, d], Some(a)) => cord.extend((1..=16).map(|step| {
            let (t, s) = (f64::from(step) / 16.0, 1.0 - f64::from(step) / 16.0);
            let mix = |a: f64, b, c, d| s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d;
            (mix(a.0, b.0, c.0, d.0), mix(a.1, b.1, c.1, d.1))
        })),
        other => panic!("{other:?}"),
    }
}

/// The letters that the cord spells by crossing the upright line over each nail.
fn spelled(nails: &[Point], cord: &[Point]) -> Word {
    let lines =
        (0..nails.len()).sorted_by(|&a, &b| (nails[a].0, nails[b].1).partial_cmp(&(nails[b].0, nails[a].1)).unwrap());
    let mut word = Vec::new();
    for (from, to) in cord.iter().tuple_windows() {
        let clockwise = from.0 < to.0;
        let mut crossed = lines.clone().collect_vec();
        crossed.retain(|&nail| {
            let (x, y) = nails[nail];
            (from.0 < x) != (to.0 < x) && from.1 + (to.1 - from.1) * (x - from.0) / (to.0 - from.0) < y
        });
        if !clockwise {
            crossed.reverse();
        }
        word.extend(
            crossed.into_iter().map(Letter::clockwise).map(|letter| if clockwise { letter } else { letter.inverse() }),
        );
    }
    reduced(word)
}

fn scene(places: impl IntoIterator<Item = Point>, word: Word) -> Scene {
    let nail = |(place, name): (Point, char)| Nail { name: name.into(), place, pulled: false };
    Scene { nails: places.into_iter().zip('A'..).map(nail).collect(), word, caption: Vec::new() }
}

#[test]
fn the_drawn_cord_spells_the_word_and_touches_no_nail() {
    // One row, a coarse grid that stacks many nails, and a fine one that nearly does.
    let places = |across, up| btree_set((0..across, 0..up), 1..=7);
    check(
        300,
        (prop_oneof![places(9, 1), places(3, 4), places(60, 60)], vec(0..14_usize, 1..30)),
        |(places, codes)| {
            let word = reduced(codes.iter().map(|code| Letter::from_code(code % (2 * places.len()))));
            let scene = scene(places.into_iter().map(|(x, y): (i32, i32)| (x.into(), y.into())), word);
            let (nails, cord) = geometry(&scene.draw().unwrap().to_string());
            assert_eq!(spelled(&nails, &cord), scene.word);
            let distances = nails.iter().cartesian_product(&cord).map(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1));
            assert!(distances.fold(f64::INFINITY, f64::min) > 18.0);
        },
    );
}

#[test]
fn nails_stand_where_they_were_put_with_y_upwards() {
    let scene = scene([(0.0, 0.0), (2.0, 0.0), (0.0, 1.0)], word::spelled("C"));
    let (nails, _) = geometry(&scene.draw().unwrap().to_string());
    let unit = nails[0].1 - nails[2].1;
    assert!(unit > 0.0);
    assert_eq!([nails[1], nails[2]], [(nails[0].0 + 2.0 * unit, nails[0].1), (nails[0].0, nails[0].1 - unit)]);
}

#[test]
fn an_empty_word_leaves_the_picture_on_the_floor() {
    let drawn = |word| scene([(0.0, 0.0)], word).draw().unwrap().to_string();
    assert!(drawn(Vec::new()).contains("fallen"));
    assert!(!drawn(word::spelled("a")).contains("fallen"));
}
