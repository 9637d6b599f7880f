//! The model is the one that an expert would write.

use super::program;
use crate::model::Constraint;
use crate::puzzle::Puzzle;

/// The sizes of the model's all-different constraints, given that it has nothing else and no helper variable.
#[track_caller]
fn all_different_sizes(text: &str) -> Vec<usize> {
    let model = program(text).model().unwrap();
    assert_eq!((model.vars().len(), model.clauses().len()), (model.answer_vars().len(), 0));
    let size = |constraint: &Constraint| {
        if let Constraint::AllDifferent(items) = constraint { items.0.len() } else { panic!("{constraint:?}") }
    };
    model.constraints().iter().map(size).collect()
}

#[test]
fn shifted_unknowns_need_no_variables_of_their_own() {
    assert_eq!(all_different_sizes(include_str!("../../../instances/query/queens.query")), [8; 3]);
}

#[test]
fn clues_narrow_domains_and_leave_no_constraint() {
    assert_eq!(all_different_sizes("from x, y, z in 1..9 where x > 3 and y != 2 and distinct(x, y, z)"), [3]);
}

#[test]
fn pairwise_differences_become_all_different() {
    assert_eq!(all_different_sizes("from a, b, c in 1..3 where a != b && c != b && !(a == c)"), [3]);
    let queens = "from q[1..8] in 1..8
        where all(q[i] != q[j] and abs(q[i] - q[j]) != j - i for i in 1..8 for j in i + 1..8)";
    assert_eq!(all_different_sizes(queens), [8; 3]);
    let latin = "from g[1..5, 1..5] in 1..5
        where all(g[i, j] != g[i, k] and g[j, i] != g[k, i] for i, j, k in 1..5 if j < k)";
    assert_eq!(all_different_sizes(latin), [5; 10]);
}

#[test]
fn a_count_of_one_needs_no_sum() {
    let model = program("from q[1..5] in 1..9 where count(x == 3 for x in q) == 1").model().unwrap();
    assert_eq!((model.vars().len(), model.clauses().len()), (5, 1));
    assert!(matches!(model.constraints(), [Constraint::AtMostOne(_)]));
}

#[test]
fn a_running_maximum_grows_only_with_its_length() {
    let text = "from q[1..50] in 1..9 where all(q[i] <= 1 + max(q[j] for j in 1..i - 1) for i in 2..50)";
    let model = program(text).model().unwrap();
    assert!(model.vars().len() <= 2 * 50 && model.constraints().len() <= 3 * 50);
}

#[test]
fn a_few_differences_among_many_values_stay_pairwise() {
    let model = program("from a, b, c in 1..50 where a != b and b != c and a != c").model().unwrap();
    assert!(matches!(model.constraints(), [Constraint::Linear(_), Constraint::Linear(_), Constraint::Linear(_)]));
}
