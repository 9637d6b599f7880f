use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::Fields;
use super::check::State;
use super::plan::Plan;
use super::predicate::{Op, Shape, look_up};
use super::program::Kind;
use super::text::{answer, parse};
use crate::backend::{Backtrack, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Engine, Status};
use crate::model::random::check;
use crate::model::{Role, Value};
use crate::puzzle::{Detail, Entry, InputError, Instance, Puzzle, Solutions, Source};
use crate::puzzles::testing::{claim, count, list, one_thread, verdict};

const PREDICATES: &str = "int_eq int_ne int_le int_lt int_lin_eq int_lin_ne int_lin_le int_plus int_times int_div \
    int_mod int_pow int_abs int_min int_max array_int_minimum array_int_maximum array_var_int_element \
    array_var_bool_element array_var_set_element bool2int bool_eq bool_not bool_le bool_lt bool_xor bool_and bool_or \
    array_bool_and array_bool_or array_bool_xor bool_clause set_in set_card set_eq set_ne set_le set_lt set_subset \
    set_superset set_union set_intersect set_diff set_symdiff gordian_all_different gordian_table gordian_automaton \
    gordian_circuit gordian_inverse gordian_disjunctive gordian_cumulative gordian_no_overlap";

const VARIABLES: [(&str, &str); 8] = [
    ("A", "-2..2"),
    ("B", "{0,1,3}"),
    ("C", "1..3"),
    ("P", "bool"),
    ("Q", "bool"),
    ("R", "bool"),
    ("S", "set of {1,2}"),
    ("T", "set of 1..3"),
];

fn read(text: &str) -> Result<Box<dyn Puzzle>, InputError> {
    Entry::of::<Fields>().build(Instance::of_text("text", &Source::new("test", text)))
}

/// A call of a predicate, whose arguments are read from a tape of choices.
fn call(name: &str, tape: &[usize]) -> String {
    let mut tape = tape.iter().cycle();
    let mut pick = |options: &[&'static str]| options[tape.next().unwrap() % options.len()];
    let (op, shape, types) = look_up(name).unwrap();
    let is_reifiable = matches!(shape, Shape::Relation | Shape::Connective) && !matches!(op, Op::Global(_));
    let suffix = if is_reifiable { pick(&["", "_reif", "_reif", "_imp"]) } else { "" };
    let arguments = types.chars().chain((!suffix.is_empty()).then_some('b')).map(|letter| {
        let options: &[_] = match letter.to_ascii_lowercase() {
            'i' => &["A", "B", "C", "A", "B", "C", "P", "2", "0", "-1"],
            'b' => &["P", "Q", "R", "P", "Q", "R", "true", "false"],
            'c' => &["1", "-1", "2", "1", "0"],
            _ => &["S", "T", "S", "T", "{1,3}", "0..1", "{}"],
        };
        match letter.is_ascii_uppercase() {
            true => format!("[{}]", [(); 3].map(|()| pick(options)).join(",")),
            false => pick(options).into(),
        }
    });
    let arguments = arguments.collect_vec().join(",");
    let defined = pick(&["A", "B", "C", "P", "Q", "R", "S", "T"]);
    let annotation = if arguments.contains(defined) { format!(" :: defines_var({defined})") } else { String::new() };
    format!("constraint {name}{suffix}({arguments}){annotation};\n")
}

/// The declarations and constraints of a small model.
fn models() -> impl Strategy<Value = String> {
    let names = prop::sample::select(PREDICATES.split_whitespace().collect_vec());
    let calls = (names, prop::collection::vec(0..840_usize, 14)).prop_map(|(name, tape)| call(name, &tape));
    (prop::collection::vec(calls, 1..4), any::<[bool; 8]>()).prop_map(|(calls, are_hidden)| {
        let calls = calls.concat();
        let used = VARIABLES.iter().zip(are_hidden).filter(|((name, _), _)| calls.contains(name) || *name == "C");
        let declare = |((name, domain), is_hidden): (&(&str, &str), bool)| {
            format!("var {domain}: {name}{};\n", if is_hidden && *name != "C" { "" } else { " :: output_var" })
        };
        used.map(declare).join("") + &calls
    })
}

/// What each assignment that passes the checker shows, with no variable defined by another.
fn by_brute_force(text: &str) -> BTreeSet<String> {
    let program = parse(&Source::new("test", text)).unwrap();
    let free = program.variables.iter().map(|variable| variable.domain.clone().unwrap()).enumerate().collect_vec();
    let cells = free.iter().flat_map(|(var, domain)| match program.variables[*var].kind {
        Kind::Set => vec![vec![0, 1]; domain.size() as usize],
        _ => vec![domain.values().collect()],
    });
    let rows = cells.collect_vec().into_iter().multi_cartesian_product();
    let plan = Plan { shown: free.len(), free, defined: Vec::new() };
    let shown = rows.map(|row| State::new(&program, &plan, &row)).filter(|state| state.check().is_ok()).map(|state| {
        let mut text = String::new();
        answer::write_text(&program, &state, &mut text);
        text
    });
    shown.collect()
}

fn text_of(puzzle: &dyn Puzzle, answer: &[Value]) -> String {
    let mut text = String::new();
    puzzle.write_text(answer, Detail::Brief, &mut text);
    text
}

#[test]
fn the_model_has_the_solutions_of_brute_force() {
    let engines = [Engine::using(Backtrack), Engine::using(Sat::new(SatSolver::Varisat, Encoding::default()))];
    check(500, models(), |items| {
        let text = format!("{items}solve satisfy;");
        let (expected, puzzle) = (by_brute_force(&text), read(&text).unwrap());
        for engine in &engines {
            let answers = list(engine, &*puzzle, Solutions::All, &one_thread());
            assert_eq!(
                answers.iter().map(|answer| text_of(&*puzzle, answer)).sorted().collect_vec(),
                Vec::from_iter(expected.clone())
            );
        }
        if let Some(shown) = expected.first() {
            assert_eq!(text_of(&*puzzle, &puzzle.read_answer(&claim(shown)).unwrap()), *shown);
        }
        let best = (1..=3).rfind(|score| expected.iter().any(|shown| shown.contains(&format!("C = {score};"))));
        let outcome =
            Engine::auto().solve(&*read(&format!("{items}solve maximize C;")).unwrap(), &one_thread()).unwrap();
        assert_eq!((outcome.objective, outcome.status == Status::Optimal), (best, best.is_some()));
    });
}

#[test]
fn a_reified_comparison_and_its_views_take_no_variable() {
    let puzzle = read(
        "var 1..9: x :: output_var; var 1..9: y :: output_var; var bool: p; var bool: q; var 2..10: z;
        constraint int_lin_eq([1, -1], [z, x], 1) :: defines_var(z);
        constraint int_le_reif(z, 4, p) :: defines_var(p); constraint int_eq_reif(y, 2, q) :: defines_var(q);
        constraint bool_clause([p], [q]); solve satisfy;",
    );
    let model = puzzle.unwrap().model().unwrap();
    assert_eq!(model.vars().filter(|&var| model.role(var) != Role::Answer && model.domain(var).size() > 1).count(), 0);
    assert_eq!((model.clauses().len(), model.constraints().len()), (1, 0));
}

#[test]
fn older_and_looser_forms_are_read() {
    let text = r#"% A comment
        predicate mine(array [int] of var int: x);
        int: ten = 0xA; set of int: odd = {1, 3}; array [1..2] of int: ones = [1, 1];
        array [1..2] of var 0..10: x :: output_array([0..1]) :: note("a ; \" b", [1.5]);
        var 0..2: y :: output_var = x[1]; var int: far;
        constraint int_lin_eq(ones, x, ten) :: domain; constraint set_in(y, odd); constraint int_times(y, 7, far);
        solve :: seq_search([int_search(x, dom_w_deg, indomain_random, complete)]) satisfy;"#;
    let puzzle = read(text).unwrap();
    assert_eq!(count(&*puzzle, Solutions::All), 1_u8.into());
    assert_eq!(verdict(&*puzzle, "x = array1d(0..1, [1, 9]); y = 1;"), "valid");
    assert_eq!(verdict(&*puzzle, r#"{"x": [1, 8], "y": 1}"#), "`int_lin_eq(ones, x, ten)` on line 6 does not hold");
    assert_eq!(verdict(&*puzzle, "x = [1, 9]; y = 2;"), "no solution shows these values");
}

#[test]
fn bad_files_are_refused_at_their_place() {
    for (text, words, column) in [
        ("var 0.0..1.5: x;", "floats are not supported", 5),
        ("var float: x;", "floats are not supported", 5),
        ("constraint float_eq(1, 1);", "floats are not supported", 12),
        ("constraint int_eq(x, 1);", "`x` is not declared", 19),
        ("constraint int_eq({1}, 1);", "expected a number", 19),
        ("constraint int_eq(1);", "expected `,`", 20),
        ("constraint int_lin_eq([1], [], 0);", "do not fit", 12),
        ("constraint gecode_table(1);", "no predicate", 12),
        ("var bool: x; var bool: x;", "declared twice", 24),
        ("var 1..99999999999999999999: x;", "limit", 8),
        ("var set of 1..1000000: s;", "limit", 24),
        ("var set of int: s; solve satisfy;", "needs bounds", 17),
        ("var bool: x;", "cut short", 13),
    ] {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} was read")).to_string();
        assert!(error.contains(words) && error.contains(&format!("test:1:{column}")), "{text}\n{error}");
    }
    let huge = "var 0..2000000000000: x; var int: y; constraint int_times(x, x, y) :: defines_var(y); solve satisfy;";
    assert!(read(huge).unwrap().model().unwrap_err().to_string().contains("limit"));
}
