//! The genres: their rules, their files and their pictures.

use serde_json::{Value as Json, json};

use crate::run::{BACKENDS, file, gordian, piped};

/// A genre, a puzzle as text and as an address, and its one solution, which was worked out from the rule.
fn puzzles() -> [(&'static str, &'static str, &'static str, Json); 12] {
    let grid = |rows: Json| json!({"grid": rows});
    [
        (
            "sudoku",
            "1...\n..2.\n.3..\n...4",
            "sudoku/4/4/1k2h3k4",
            grid(json!([[1, 2, 4, 3], [3, 4, 2, 1], [4, 3, 1, 2], [2, 1, 3, 4]])),
        ),
        ("kakuro", "- 4, 6,\n,3 0 0\n,7 0 0", "kakuro/2/2/n4637", grid(json!([[0, 0, 0], [0, 1, 2], [0, 3, 4]]))),
        ("nonogram", "2 3\n2\n1\n1\n1 1\n2", "nonogram/3/2/211112g", grid(json!([[1, 0, 1], [1, 1, 0]]))),
        ("akari", "...\n.4.\n...", "akari/3/3/jeh", grid(json!([[0, 1, 0], [1, 0, 1], [0, 1, 0]]))),
        (
            "starbattle",
            "4 4 1\naabb\ncbbb\nccdd\nccdd",
            "starbattle/4/4/1/a4gos0",
            grid(json!([[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]])),
        ),
        ("hitori", "1 1 1\n2 3 4", "hitori/3/2/111234", grid(json!([[1, 0, 1], [0, 0, 0]]))),
        ("nurikabe", "1.1\n...\n1.1", "nurikabe/3/3/1g1i1g1", grid(json!([[0, 1, 0], [1, 1, 1], [0, 1, 0]]))),
        ("heyawake", "2..\n0..\naaa\nbbb", "heyawake/3/2/0s20", grid(json!([[1, 0, 1], [0, 0, 0]]))),
        ("fillomino", "1 3\n. .", "fillomino/2/2/13h", grid(json!([[1, 3], [3, 3]]))),
        ("slitherlink", "3 3", "slither/2/1/33", json!({"across": [[1, 1], [1, 1]], "down": [[1, 0, 1]]})),
        (
            "masyu",
            "b..\n...\n..b",
            "masyu/3/3/i02",
            json!({"across": [[1, 1], [0, 0], [1, 1]], "down": [[1, 0, 1], [1, 0, 1]]}),
        ),
        (
            "hashi",
            "3.2\n...\n1..",
            "hashi/3/3/3g2i1h",
            json!({"across": [[2, 2], [0, 0], [0, 0]], "down": [[1, 0, 0], [1, 0, 0]]}),
        ),
    ]
}

#[test]
fn every_back_end_finds_the_one_solution() {
    for (genre, text, _, solution) in puzzles() {
        for backend in BACKENDS {
            let run = piped(text, &["unique", genre, "-", "--json", "--backend", backend]).exits(0);
            assert_eq!(run.solutions(), std::slice::from_ref(&solution), "{genre} {backend}");
        }
    }
}

#[test]
fn an_address_names_its_genre() {
    let addresses: String = puzzles().iter().map(|puzzle| format!("https://puzz.link/p?{}\n", puzzle.2)).collect();
    assert_eq!(piped(addresses, &["unique", "-", "--json"]).exits(0).solutions(), puzzles().map(|puzzle| puzzle.3));
    let refuses = |address: &str, words| gordian(&["solve", &format!("https://puzz.link/p?{address}")]).refuses(words);
    refuses("slither/f/2/1/33", "marks a variant");
    refuses("slither/2/2/33", "ends before");
    refuses("slither/2/1/333", "goes on after");
    refuses("hashi/2/1/19", "`9` cannot stand");
    refuses("yajilin/2/1/b", "no genre called `yajilin`");
    gordian(&["solve", "masyu", "https://puzz.link/p?slither/2/1/33"]).refuses("is of `slither`");
}

#[test]
fn a_copy_of_a_genre_is_the_genre() {
    let folder = tempfile::tempdir().unwrap();
    for (genre, text, ..) in puzzles() {
        let copy = file(&folder, "copy.query", gordian(&["list", genre]).exits(0).stdout);
        let picture = piped(text, &["solve", genre, "-"]).exits(0).stdout;
        assert_eq!(piped(text, &["solve", &copy, "-"]).stdout, picture);
        piped(picture, &["check", genre, &file(&folder, "puzzle.txt", text)]).exits(0);
    }
}

#[test]
fn a_wrong_picture_is_invalid() {
    let picture = gordian(&["solve", "slitherlink", "clues=3 3"]).exits(0).stdout;
    assert_eq!(picture, "┌───────┐\n│ 3   3 │\n└───────┘\nsolved\n");
    piped(picture.replace("3   3", "3 │ 3"), &["check", "slitherlink", "clues=3 3"]).exits(1);
}

#[test]
fn a_sudoku_is_the_same_in_every_form() {
    let line = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    let rows: Vec<_> = (0..9).map(|row| &line[9 * row..][..9]).collect();
    let boxed = |row: &&str| format!("{} | {} | {}\n", &row[..3], &row[3..6], &row[6..]);
    let bands: Vec<String> = rows.chunks(3).map(|band| band.iter().map(boxed).collect()).collect();
    let expected =
        gordian(&["solve", "sudoku", &format!("clues={}", line.replace('.', "0")), "--json"]).exits(0).solutions();
    for (text, count) in [
        (format!("{line}\n{} 11.9\n", line.replace('.', "0")), 2),
        (format!("#AInkala\n#D2012\n{}\n", rows.join("\n")), 1),
        (format!("[Puzzle]\n{0}\n[State]\n{0}", rows.join("\n")), 1),
        (format!("Grid 01\n{0}\nGrid 02\n{0}\n", rows.join("\n").replace('.', "0")), 2),
        (bands.join("----+-----+----\n"), 1),
        (bands.join("\n"), 1),
    ] {
        assert_eq!(
            piped(&text, &["solve", "sudoku", "-", "--json"]).exits(0).solutions(),
            vec![expected[0].clone(); count],
            "{text}"
        );
    }
}

#[test]
fn two_clues_in_a_row_of_a_spreadsheet_are_no_size_line() {
    let solve =
        |text: &str| piped(text, &["solve", "fillomino", "-", "--json"]).exits(0).solutions()[0]["grid"].clone();
    for text in [",,\n2,,3\n,,\n,,", "2,,3\n,,\n,,"] {
        assert_eq!(solve(text).as_array().unwrap().len(), text.lines().count());
    }
}

#[test]
fn a_malformed_grid_is_refused_alone_and_at_its_place() {
    let run = piped("3 3\n\n3 7\n\n3 3\n", &["solve", "slitherlink", "-", "--json"]);
    assert!(run.solutions().len() == 2 && run.stdout.contains("refused"), "{}", run.stdout);
    for (genre, text, words) in [
        ("masyu", "b..\n.q.\n..b", "input:2:2"),
        ("akari", "3 3\n. . .\n. 4\n. . .", "input:3:1"),
        ("akari", "3 3\n. . .\n. 4 .", "needs 3 rows"),
        ("sudoku", "1...\n..2.\n.5..\n...4", "1 to 4"),
        ("sudoku", "1...\n..2.\n.3..", "must be square"),
        ("heyawake", "2..\n0..\naaa", "grids of one size"),
        ("starbattle", "aabb\ncbbb\nccdd\nccdd", "`stars` has no value"),
        ("nonogram", "2 3\n2\n1\n1\n1 1", "needs 5 lines"),
        ("hitori", r#"{"clues": [[1, 2], [1, null]]}"#, "input:1:24"),
    ] {
        piped(text, &["solve", genre, "-"]).refuses(words);
    }
}

#[test]
fn the_svg_says_where_each_cell_and_line_is_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let svg = file(&folder, "picture.svg", "");
    gordian(&["solve", "slitherlink", "clues=3 3", "--svg", &svg]).exits(0);
    let count = |words| std::fs::read_to_string(&svg).unwrap().matches(words).count();
    assert_eq!([r#"data-kind="cell""#, r#"data-kind="across""#, r#"data-kind="down""#].map(count), [2, 4, 3]);
    gordian(&["solve", "query", r#"text=from x in 1..1 draw text(["<b>"])"#, "--svg", &svg]).exits(0);
    assert_eq!(["<b>", "&lt;b&gt;"].map(count), [0, 1]);
}

#[test]
fn a_draw_clause_is_checked_before_the_search() {
    let refuses = |layers: &str, words| {
        gordian(&["count", "query", &format!("text=from g[1..2, 1..3] in 0..1 draw {layers}")]).refuses(words);
    };
    refuses("fil(g)", "did you mean `fill`");
    refuses("lines(g)", "takes 2 arguments");
    refuses("fill(g), above([1, 2])", "has 2 columns");
    refuses("text(g[1, 1])", "a single value");
}
