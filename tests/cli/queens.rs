//! The queens family.

use serde_json::json;

use crate::run::{BACKENDS, command, file, gordian, piped};

fn count(args: &[&str]) -> String {
    gordian(&[&["count", "--json"], args].concat()).exits(0).summary()["count"].as_str().unwrap().into()
}

#[test]
fn every_back_end_counts_the_published_boards() {
    for &backend in BACKENDS {
        assert_eq!(count(&["queens", "size=8", "--backend", backend]), "92");
        assert_eq!(count(&["queens", "size=5", "--up-to-symmetry", "--backend", backend]), "2");
        assert_eq!(count(&["instances/queens/nauck-1850.json", "--backend", backend]), "2");
    }
    assert_eq!(count(&["queens", "size=8", "--up-to-symmetry"]), "12");
}

#[test]
fn check_names_the_attack_and_the_swap_that_mends_it() {
    gordian(&["check", "queens", "--answer", "4 2 7 3 6 8 5 1"]).exits(0);
    let run = gordian(&["check", "queens", "--answer", "{4, 2, 7, 3, 6, 5, 8, 1}"]).exits(1);
    assert!(run.stdout.contains("row 5, column 6 and row 6, column 5 attack"), "{}", run.stdout);
    assert!(run.stdout.contains("swapping rows 6 and 7"), "{}", run.stdout);
    gordian(&["check", "queens", "--answer", "1 3 0 2"]).refuses("from 0");
}

#[test]
fn check_accepts_what_solve_prints() {
    for options in [&["size=9"][..], &["size=9", "--json"], &["size=6", "-a"], &["size=100000", "-r", "5"]] {
        let solved = gordian(&[&["solve", "queens"], options].concat()).exits(0);
        piped(solved.stdout, &["check", "queens"]).exits(0);
    }
}

#[test]
fn the_three_param_forms_and_a_drawing_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let forms = [
        ("blocks.param", "letting n = 4\nletting blocks = [[1,3]]"),
        ("init.param", "\u{feff}A title\r\nLETTING n = 4\r\nletting init = [[0, 1]]\r\n"),
        ("diags.param", "n = 4\nnumdiags = 1\ndiags = [[0,1],[1,1]]"),
        ("essence.param", "language Essence 1.3\nletting n be 4\nletting blocks be [[1, 3; int(1..2)]; int(1..1)]"),
        ("bits.txt", "0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0"),
        ("sheet.csv", "a,b,c,d\n,,,\n,,,Q\n,,,\n,,,\n"),
        ("board.txt", "My board\n. . # .\n. . . .\n. . . .\n. . . .\n"),
    ];
    for (name, text) in forms {
        let found = gordian(&["solve", "queens", &file(&folder, name, text), "-a", "--json"]).exits(0).solutions();
        assert!(found.contains(&json!({"queens": [2, 4, 1, 3]})), "{name}");
        // Only the first diagonal applies, and it is a corner, which neither solution uses.
        assert_eq!(found.len(), if name == "diags.param" { 2 } else { 1 }, "{name}");
    }
}

#[test]
fn a_board_is_read_however_a_program_prints_it() {
    for board in [
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
        "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
        "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]",
        "[. Q . .]\n[. . . Q]\n[Q . . .]\n[. . Q .]",
        r#"[".Q..","...Q","Q...","..Q."]"#,
        "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t\n",
    ] {
        piped(board, &["check", "queens"]).exits(0);
        let solved = piped(board, &["solve", "queens", "-", "-a", "--json"]).exits(0);
        assert_eq!(solved.solutions(), [json!({"queens": [2, 4, 1, 3]})], "{board}");
    }
    piped("2,,4,1,3", &["check", "queens"]).refuses("empty");
    piped("Answer 5 7\n2 4 1 3", &["check", "queens"]).refuses("`Answer`");
    piped("blocks [[1, 2]]\nn = 4", &["count", "queens", "-"]).refuses("expected `=`");
}

#[test]
fn bad_input_is_refused_with_what_would_be_right() {
    gordian(&["solve", "queens", "size=0"]).refuses("from 1 to the limit");
    gordian(&["solve", "queens", "size=1000000000000"]).refuses("from 1 to the limit");
    gordian(&["solve", "queens", "size=4", "placed=[[5,1]]"]).refuses("count from 1 to 4");
    gordian(&["solve", "queens", "size=4", "placed=[[0,1]]"]).refuses("seems to count from 0");
    gordian(&["count", "queens", "size=100000"]).refuses("the limit for an exhaustive search is 3000");
    piped("letting n = 4 letting init = [[4,0]]", &["solve", "queens", "-"]).refuses("count from 0 to 3");
}

#[test]
fn contradictory_givens_are_impossible_with_the_reason() {
    let cases = [
        ("placed=[[1,1],[3,3]]", "row 1, column 1 and row 3, column 3 attack each other"),
        ("blocked=[[2,1],[2,2],[2,3],[2,4]]", "no queen can stand in row 2"),
        ("toroidal=true", "a multiple of 2 or 3"),
    ];
    for (field, reason) in cases {
        let run = gordian(&["solve", "queens", "size=4", field]).exits(1);
        assert!(run.stdout.contains(reason), "{}", run.stdout);
    }
}

#[test]
fn a_generated_board_has_one_solution_and_needs_each_given() {
    for (size, seed) in [("size=8", "0"), ("size=13", "1"), ("size=36", "2")] {
        let made = gordian(&["generate", "queens", size, "-r", seed]).exits(0);
        assert_eq!(made.stdout, gordian(&["generate", "queens", size, "-r", seed, "-p", "1"]).stdout);
        piped(&made.stdout, &["unique", "-", "--backend", "backtrack"]).exits(0);
        for spared in 0..made.summary()["placed"].as_array().unwrap().len() {
            let mut instance = made.summary();
            instance["placed"].as_array_mut().unwrap().remove(spared);
            assert_eq!(piped(instance.to_string(), &["unique", "-", "--json"]).summary()["status"], "multiple");
        }
    }
    gordian(&["generate", "queens", "size=3"]).refuses("no solution");
}

#[test]
fn the_picture_marks_attacks_only_on_a_wrong_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "board.svg", "");
    for (answer, attacks) in [("2 4 1 3", 0), ("1 3 4 2", 1), ("1 2 3 4", 3)] {
        gordian(&["check", "queens", "--answer", answer, "--svg", &path]);
        assert_eq!(std::fs::read_to_string(&path).unwrap().matches("<line").count(), attacks, "{answer}");
    }
}

#[test]
fn the_vector_unit_can_be_named() {
    let run = |unit| command(&["count", "queens", "size=8"]).env("GORDIAN_VECTORS", unit).output().unwrap();
    assert!(String::from_utf8(run("scalar").stdout).unwrap().starts_with("92"));
    assert_eq!(run("mmx").status.code(), Some(2));
}
