//! New pencil puzzles: each has one solution, and needs every clue that it has.

use itertools::iproduct;
use serde_json::{Value as Json, json};

use crate::run::{gordian, piped};

fn generated(words: &[&str]) -> Json {
    gordian(&[&["generate"], words].concat()).exits(0).summary()
}

/// Judged by the backtracker, which the generator's search does not use.
fn is_unique(instance: &Json) -> bool {
    piped(instance.to_string(), &["unique", "-", "--backend=backtrack", "--json"]).summary()["status"] == "unique"
}

/// Each cell that has a clue, and the instance without it.
fn each_blanked(instance: &Json, blank: &Json) -> Vec<((usize, usize), Json)> {
    let side = instance["clues"].as_array().unwrap().len();
    let cells = iproduct!(0..side, 0..side).filter(|&(row, column)| instance["clues"][row][column] != *blank);
    let without = |(row, column): (usize, usize)| {
        let mut fewer = instance.clone();
        fewer["clues"][row][column] = blank.clone();
        ((row, column), fewer)
    };
    cells.map(without).collect()
}

#[test]
fn every_genre_gives_a_puzzle_with_one_solution() {
    let genres = "sudoku kakuro nonogram akari starbattle hitori nurikabe heyawake fillomino slitherlink masyu hashi";
    for genre in genres.split(' ') {
        assert!(is_unique(&generated(&[genre, "size=6"])), "{genre}");
    }
}

#[test]
fn no_clue_can_be_spared() {
    for (words, blank) in [
        (["sudoku", "size=6"], json!(0)),
        (["slitherlink", "size=4"], json!(".")),
        (["nurikabe", "size=5"], json!(".")),
        (["instances/query/sudoku.query", "box=2"], json!(0)),
    ] {
        let instance = generated(&words);
        assert!(is_unique(&instance), "{instance}");
        assert!(each_blanked(&instance, &blank).iter().all(|(_, fewer)| !is_unique(fewer)), "{instance}");
    }
}

#[test]
fn the_seed_chooses_the_puzzle_and_clues_can_make_a_pattern() {
    let sudoku = |seed| generated(&["sudoku", "size=6", "symmetry=rotational", "-r", seed]);
    let instance = sudoku("1");
    assert!(instance == sudoku("1") && instance != sudoku("2") && is_unique(&instance));
    for ((row, column), _) in each_blanked(&instance, &json!(0)) {
        assert_ne!(instance["clues"][5 - row][5 - column], 0);
    }
    gordian(&["generate", "hitori", "symmetry=mirror"]).refuses("cannot make a pattern");
    gordian(&["generate", "query", "text=from a in 1..2"]).refuses("end it with a line `generate`");
}

#[test]
fn a_puzzle_is_drawn_with_or_without_its_solution() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.svg");
    let numbers = |options: &[&str]| {
        let instance = generated(&[&["sudoku", "size=4", "--svg", path.to_str().unwrap()], options].concat());
        (each_blanked(&instance, &json!(0)).len(), std::fs::read_to_string(&path).unwrap().matches("<text").count())
    };
    let (clues, drawn) = numbers(&[]);
    assert_eq!((drawn, numbers(&["--solution"]).1), (clues, 16));
}
