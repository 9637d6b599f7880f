//! Picture hanging.

use itertools::Itertools;

use crate::run::{BACKENDS, Run, file, gordian, piped};

fn run(command: &str, rule: &str, more: &[&str]) -> Run {
    gordian(&[&[command, "hanging", &format!("rule={rule}")], more].concat())
}

/// The first word that `solve` prints.
fn word(rule: &str, more: &[&str]) -> String {
    run("solve", rule, &[more, &["--json"]].concat()).exits(0).solutions()[0]["word"].as_str().unwrap().into()
}

fn letters(word: &str) -> usize {
    word.chars().filter(char::is_ascii_alphabetic).count()
}

/// A, B and so on, in pairs.
fn pairs(count: usize, within: &str, between: &str) -> String {
    (1..=count).map(|pair| format!("(A{pair} {within} B{pair})")).join(between)
}

#[test]
fn constructions_give_their_textbook_words() {
    assert_eq!(word("1 of 3", &["construction=chain"]), "ABabCBAbac");
    assert_eq!(word("(A and B) or (C and D)", &["construction=balanced"]), "ABCDbadc");
    assert_eq!(word("A or A", &["construction=cnf"]), "A");
    assert_eq!(word("(A and B) or (A and C)", &["construction=cnf"]), "BCbcA");
    for (construction, rule, length) in [
        ("chain", "1 of 4", 22),
        ("chain", "1 of 8", 382),
        ("balanced", "1 of 4", 16),
        ("balanced", "1 of 8", 64),
        ("cnf", "2 of 4", 40),
        ("cnf", "3 of 5", 100),
        ("cnf", "4 of 8", 1568),
    ] {
        assert_eq!(word(rule, &[&format!("construction={construction}")]).len(), length);
    }
}

#[test]
fn a_construction_that_does_not_apply_is_refused() {
    run("solve", "A and B", &["construction=chain"]).refuses("any one nail");
    run("solve", "1 of 64", &["construction=chain"]).refuses("limit of 1000000 letters");
    run("solve", "A or A", &["construction=balanced"]).refuses("A is repeated");
    run("solve", "2 of 3", &["construction=balanced"]).refuses("has 2 of 3");
    run("solve", "A or B", &["construction=cnf", "length=4"]).refuses("length of its own");
    run("solve", "A or B", &["construction=cnf", "--backend", "varisat"]).refuses("no model");
}

#[test]
fn every_back_end_finds_and_counts_the_shortest_words() {
    for backend in BACKENDS {
        let summary = run("solve", "A or B", &["--backend", backend, "--json", "-t", "none"]).exits(0).summary();
        assert_eq!((&summary["status"], &summary["objective"]), (&"optimal".into(), &4.into()), "{backend}");
        // ABab, with either nail first and each turned either way.
        assert_eq!(run("count", "A or B", &["--backend", backend, "-t", "none"]).exits(0).stdout, "8\n");
        assert_eq!(
            run("count", "A or B", &["length=4", "--backend", backend, "--up-to-symmetry"]).exits(0).stdout,
            "1\n"
        );
        run("solve", "A or B", &["length=3", "--backend", backend]).exits(1);
    }
    run("crosscheck", "A or B", &["length=4"]).exits(0);
}

#[test]
fn any_length_that_has_a_word_is_answered() {
    for (rule, length) in [("2 of 5", 30), ("2 of 5", 301), ("2 of 5", 300), ("F and 2 of 5", 41), ("63 of 64", 130)] {
        let solved = run("solve", rule, &[&format!("length={length}"), "--json"]);
        match length {
            301 => _ = solved.exits(1),
            _ => assert_eq!(letters(solved.exits(0).solutions()[0]["word"].as_str().unwrap()), length),
        }
    }
    run("solve", "1 of 4", &["length=14"]).exits(1);
}

#[test]
fn shards_of_a_count_add_up() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |index| {
        let part = run("count", "2 of 3", &["length=8", "--json", "--shard", &format!("{index}/3")]).exits(0);
        file(&folder, &format!("{index}.json"), part.stdout)
    };
    let whole = run("count", "2 of 3", &["length=8", "--backend", "backtrack"]).exits(0).stdout;
    assert_eq!(gordian(&["merge", &shard(1), &shard(2), &shard(3)]).exits(0).stdout, whole);
}

#[test]
fn a_stopped_search_says_what_it_proved() {
    let stopped = run("solve", "3 of 8", &["-t", "50ms"]).exits(0);
    assert!(stopped.stdout.lines().last().unwrap().contains(" letters; none shorter than "), "{}", stopped.stdout);
}

#[test]
fn large_rules_get_words_that_check_reads_back() {
    let deep = (1..=30).fold("A".to_string(), |inner, level| format!("(({inner} or B{level}) and C{level})"));
    let (any_pair, every_pair) = (pairs(32, "and", " or "), pairs(32, "or", " and "));
    let known = [("1 of 64", 4096), ("63 of 64", 128), (&any_pair, 2048), (&every_pair, 128), (&deep, 100_000)];
    for (rule, length) in known {
        let solved = run("solve", rule, &["-n", "1"]).exits(0).stdout;
        assert!(letters(solved.lines().next().unwrap()) <= length, "{rule}");
        piped(solved, &["check", "hanging", &format!("rule={rule}"), "-t", "none"]).exits(0);
    }
}

#[test]
fn rules_past_the_limits_are_refused() {
    run("solve", &"(".repeat(100_000), &[]).refuses("limit of 200");
    run("solve", "1 of 129", &[]).refuses("limit of 128");
    run("solve", "32 of 64", &[]).refuses("normal form is too large");
    run("solve", &pairs(32, "and", " or "), &["construction=cnf"]).refuses("normal form is too large");
    run("export", "1 of 64", &[]).refuses("limit of 20000000 clauses");
    run("solve", "A and not B", &[]).refuses("can never hang a fallen picture");
}

#[test]
fn check_names_the_nails_on_which_a_word_misbehaves() {
    let fault =
        |rule, more: &[&str]| run("check", rule, &[more, &["--json"]].concat()).exits(1).summary()["fault"].clone();
    assert_eq!(
        fault("(A and B) or (A and C)", &["--answer", "ABACbaca"]),
        "with B and C pulled the picture falls, but it should hang"
    );
    assert_eq!(fault("A or B", &["--answer", "AB"]), "with A pulled the picture should fall, but it hangs by B");
    assert_eq!(fault("A or A", &["--answer", "AAaa"]), "with no nail pulled the picture falls, but it should hang");
    assert_eq!(fault("A or B", &["--answer", "ACac"]), "the word winds round C, which the rule does not name");
    assert_eq!(fault("A or B", &["length=6", "--answer", "ABab"]), "the word has 4 letters, not 6");
    run("check", "A or B", &["length=6", "--answer", "ABbBab"]).exits(1);
    run("check", "A or B", &["--answer", "A+B"]).refuses("not a turn round a nail");
}

#[test]
fn check_without_a_rule_says_which_rule_the_word_obeys() {
    let checked = gordian(&["check", "hanging", "removed=B", "--answer", "[A, B, C, c, a, b]"]).exits(0);
    let expected = "reduced: ABab\ninverse: BAba\nobeys: A or B\n\
        pull B: ACca\ncancel Cc: Aa\ncancel Aa: nothing\nthe picture falls\nvalid: 6 letters\n";
    assert_eq!(checked.stdout, expected);
    gordian(&["check", "hanging", "--answer", "Aa"]).exits(1);
}

#[test]
fn check_reads_all_that_solve_prints() {
    for more in [&[][..], &["--json"], &["removed=A"], &["-a"], &["--all-optimal"]] {
        let solved = run("solve", "A or (Z and A1)", more).exits(0).stdout;
        piped(solved, &["check", "hanging", "rule=A or (Z and A1)"]).exits(0);
    }
}

#[test]
fn a_rule_may_be_a_text_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "rule.txt", "\u{feff}# Two keys\r\n(a ∧ b)\r\n\tOR (C & D) \r\n");
    assert_eq!(gordian(&["solve", "hanging", &path, "--json"]).exits(0).summary()["objective"], 8);
}

#[test]
fn positions_and_removed_nails_are_checked() {
    run("solve", "A or B", &["removed=C"]).refuses("no nail `C`");
    run("solve", "A or B", &[r#"removed=["A","left"]"#]).refuses("no nail `left`");
    run("solve", "A or B", &[r#"positions={"A":[0,0]}"#]).refuses("no position for B");
    run("solve", "A or B", &[r#"positions={"A":[0,1],"B":[0,1]}"#]).refuses("same place as A");
    run("solve", "A or B", &[r#"positions={"A":[0,1],"B":[1e300,1]}"#]).refuses("past the limit");
}
