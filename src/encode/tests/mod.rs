//! One suite for every encoding: its truth table, how far it propagates, and its size.

mod propagator;

use itertools::{Itertools, iproduct};

use self::propagator::Propagator;
use super::int::Layout;
use super::{AmoEncoding, Bit, Cnf, Encoder, Encoding, Halt, IntEncoding, Size, SumEncoding, amo};
use crate::model::random;
use crate::model::{Domain, Expr, IntVar, Linear, Model, Role, Value, eq, le, ne};
use crate::search::{Control, Failure};

/// A model's formula.
struct Encoded {
    clauses: Vec<Bit>,
    size: Size,
    layouts: Vec<Layout>,
}

impl Encoded {
    fn new(model: &Model, encoding: Encoding) -> Self {
        let control = Control::default();
        let mut encoder = Encoder::new(model, encoding, Cnf::new(Size::MOST_SOLVED, &control)).unwrap();
        let layouts = model.vars().map(|var| encoder.layout(var).clone()).collect();
        Self { clauses: encoder.cnf.take(), size: encoder.cnf.size(), layouts }
    }

    /// Literals of which one holds exactly when the variable does not have the value.
    fn differs(&self, var: usize, value: Value) -> Vec<Bit> {
        let (layout, mut bits) = (&self.layouts[var], Vec::new());
        if layout.domain.contains(value) {
            layout.differ(value, &mut bits)
        } else {
            bits.push(Bit::TRUE)
        }
        bits
    }

    /// The result of unit propagation when some variables have values.
    fn given(&self, values: impl IntoIterator<Item = (usize, Value)>) -> Option<Propagator<'_>> {
        let assumptions = values.into_iter().flat_map(|(var, value)| self.differs(var, value)).map(|bit| !bit);
        Propagator::new(&self.clauses, self.size.variables).assuming(assumptions)
    }

    fn rules_out(&self, state: &Propagator, var: usize, value: Value) -> bool {
        self.differs(var, value).into_iter().any(|bit| state.holds(bit))
    }
}

fn with_vars(domains: impl IntoIterator<Item = Domain>) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let vars = domains.into_iter().map(|domain| model.var(Role::Answer, domain)).collect();
    (model, vars)
}

fn booleans(count: usize) -> Vec<Domain> {
    vec![(0..=1).into(); count]
}

fn assignments(model: &Model) -> impl Iterator<Item = Vec<Value>> {
    model.vars().map(|var| model.domain(var).values()).multi_cartesian_product()
}

fn assert_truth_table(model: &Model, encoding: Encoding) {
    let encoded = Encoded::new(model, encoding);
    for values in assignments(model) {
        let is_allowed = encoded.given(values.iter().copied().enumerate()).is_some_and(|state| state.is_satisfiable());
        assert_eq!(is_allowed, model.accepts(&values), "{encoding} at {values:?} of {model:?}");
    }
}

fn amo_encodings() -> impl Iterator<Item = Encoding> + Clone {
    AmoEncoding::ALL.iter().map(|&amo| Encoding { amo: Some(amo), ..Encoding::default() }).chain([Encoding::default()])
}

fn naming(int: IntEncoding, sum: SumEncoding) -> Encoding {
    Encoding { int: Some(int), sum: Some(sum), amo: None }
}

/// At most one of these, numbered and signed as in DIMACS.
fn at_most_one(inputs: &[Value]) -> Model {
    let (mut model, vars) = with_vars(booleans(inputs.iter().map(|input| input.abs()).max().unwrap_or(0) as usize));
    model.at_most_one(inputs.iter().map(|&input| vars[input.unsigned_abs() as usize - 1].is((input > 0).into())));
    model
}

/// Sums, each as its domains and coefficients.
fn sums() -> Vec<(Vec<Domain>, Vec<Value>)> {
    let gaps = || Domain::from_iter([-3, 0, 1, 5]);
    vec![
        (booleans(0), vec![]),
        (booleans(1), vec![3]),
        (booleans(6), vec![1; 6]),
        (booleans(5), vec![2, -2, 2, 0, -2]),
        (booleans(5), vec![1, 2, 3, 5, 8]),
        (booleans(5), vec![7, -4, 0, 3, -6]),
        (vec![(0..=3).into(), (-1..=1).into(), (2..=4).into()], vec![1, -1, 1]),
        (vec![(1..=5).into(), gaps(), (4..=4).into(), (0..=1).into()], vec![2, -3, 5, 4]),
        (vec![gaps(), (0..=6).into()], vec![2, 3]),
    ]
}

/// The model of `sum` at each bound that matters, under a relation.
fn each_bound(domains: &[Domain], factors: &[Value], relate: fn(Expr, Value) -> Linear) -> Vec<Model> {
    let (model, vars) = with_vars(domains.iter().cloned());
    let sum: Expr = factors.iter().zip(vars).map(|(&factor, var)| factor * var).sum();
    let (least, most) = model.bounds(&sum).unwrap();
    let bounded = |bound| {
        let mut model = model.clone();
        model.require(relate(sum.clone(), bound));
        model
    };
    (least - 1..=most + 1).map(bounded).collect()
}

/// Whether, when any of the variables are fixed, propagation rules out every value that is in no solution.
fn propagates_fully(model: &Model, encoding: Encoding) -> bool {
    let (encoded, solutions) = (Encoded::new(model, encoding), random::assignments(model));
    let choices = model.vars().map(|var| model.domain(var).values().map(Some).chain([None]));
    choices.multi_cartesian_product().all(|choice| {
        let fixed = choice.iter().enumerate().filter_map(|(var, value)| Some((var, (*value)?))).collect_vec();
        let left =
            solutions.iter().filter(|values| fixed.iter().all(|&(var, value)| values[var] == value)).collect_vec();
        let Some(state) = encoded.given(fixed) else { return left.is_empty() };
        let is_right =
            |(var, value)| left.iter().any(|values| values[var] == value) != encoded.rules_out(&state, var, value);
        !left.is_empty() && model.pairs().filter(|&(var, _)| choice[var].is_none()).all(is_right)
    })
}

#[test]
fn every_integer_encoding_has_one_assignment_for_each_value() {
    for (&int, values) in iproduct!(IntEncoding::ALL, 1..=9) {
        let (model, _) = with_vars([(0..values).map(|rank| rank * rank).collect()]);
        let encoded = Encoded::new(&model, Encoding { int: Some(int), ..Encoding::default() });
        let layout = &encoded.layouts[0];
        let patterns = layout.block.bits().map(|bit| [bit, !bit]).multi_cartesian_product();
        let allowed = patterns.filter(|bits| {
            let state = encoded.given([]).unwrap().assuming(bits.iter().copied());
            state.is_some_and(|state| state.is_satisfiable())
        });
        let spelled = allowed.map(|bits| layout.value(&bits.iter().map(|bit| bit.dimacs() > 0).collect()).unwrap());
        assert!(spelled.sorted().eq(layout.domain.values()), "{int:?} with {values} values");
    }
}

#[test]
fn every_literal_of_an_integer_has_its_truth_table() {
    let tests = [IntVar::is, IntVar::is_not, IntVar::at_most, IntVar::at_least];
    let domains = [Domain::from(2..=2), (-1..=0).into(), (-2..=3).into(), [-2, 0, 1, 3, 4].into_iter().collect()];
    for (&int, test, domain, value) in iproduct!(IntEncoding::ALL, tests, domains, -3..=5) {
        let (mut model, vars) = with_vars([domain]);
        model.indicator(test(vars[0], value));
        assert_truth_table(&model, Encoding { int: Some(int), ..Encoding::default() });
    }
}

#[test]
fn every_at_most_one_has_its_truth_table() {
    let plain = (0..=9).map(|count| (1..=count).collect_vec());
    let odd = [
        vec![-1, 2, -3, 4, -5, 6, 7, -8],
        vec![1, 1],
        vec![1, -1],
        vec![1, 2, 3, 1, 4, 5, 6, 2],
        vec![1, 2, 3, 4, 5, 6, -1],
    ];
    for (inputs, encoding) in iproduct!(plain.chain(odd), amo_encodings()) {
        assert_truth_table(&at_most_one(&inputs), encoding);
    }
}

#[test]
fn in_every_at_most_one_a_true_input_makes_the_others_false() {
    for (count, encoding) in iproduct!((2..=18).chain([50, 65]), amo_encodings()) {
        let encoded = Encoded::new(&at_most_one(&(1..=count as Value).collect_vec()), encoding);
        for chosen in 0..count {
            let state = encoded.given([(chosen, 1)]).unwrap();
            assert!(state.is_satisfiable());
            assert!(
                (0..count).all(|other| encoded.rules_out(&state, other, 1) == (other != chosen)),
                "{encoding}, {count}"
            );
        }
    }
}

#[test]
fn at_most_one_has_its_published_size_and_is_never_smaller_than_foretold() {
    let size = |amo, count| {
        let encoding = Encoding { amo: Some(amo), ..Encoding::default() };
        let Size { variables, clauses } =
            Encoded::new(&at_most_one(&(1..=count as Value).collect_vec()), encoding).size;
        (variables - count, clauses)
    };
    assert_eq!(size(AmoEncoding::Pairwise, 100), (0, 100 * 99 / 2));
    assert_eq!(size(AmoEncoding::Sequential, 100), (99, 3 * 100 - 4));
    assert_eq!(size(AmoEncoding::Binary, 100), (7, 100 * 7));
    for (&amo, count) in iproduct!(AmoEncoding::ALL, 0..200) {
        assert!(amo::least_clauses(Some(amo), count) <= size(amo, count).1, "{amo:?}, {count}");
    }
}

#[test]
fn every_sum_has_its_truth_table() {
    let encodings = iproduct!(IntEncoding::ALL, SumEncoding::ALL).map(|(&int, &sum)| naming(int, sum));
    for ((domains, factors), encoding) in iproduct!(sums(), encodings.chain([Encoding::default()])) {
        if encoding.int != Some(IntEncoding::Direct) || domains.iter().any(|domain| domain.size() > 2) {
            let models = [le, eq, ne].into_iter().flat_map(|relate| each_bound(&domains, &factors, relate));
            models.for_each(|model| assert_truth_table(&model, encoding));
        }
    }
}

#[test]
fn a_sum_may_repeat_or_negate_an_input() {
    for (&sum, bound) in iproduct!(SumEncoding::ALL, -2..=8) {
        let (mut model, vars) = with_vars(booleans(3));
        let not_first = model.indicator(vars[0].is(0));
        model.require(le(vars[0] + vars[1] + 2 * vars[1] + 3 * not_first + vars[2] - vars[0], bound));
        assert_truth_table(&model, naming(IntEncoding::Order, sum));
    }
}

#[test]
fn diagrams_and_totalizers_propagate_an_upper_bound_fully() {
    let encodings = iproduct!([IntEncoding::Direct, IntEncoding::Order], [SumEncoding::Bdd, SumEncoding::Totalizer]);
    for ((domains, factors), (int, sum)) in iproduct!(sums(), encodings) {
        for model in each_bound(&domains, &factors, le) {
            assert!(propagates_fully(&model, naming(int, sum)), "{int:?}, {sum:?}: {model:?}");
        }
    }
}

#[test]
fn a_sorter_propagates_a_count_of_booleans_fully() {
    for count in 0..=7 {
        for model in each_bound(&booleans(count), &[2, -2, 2, 2, -2, 2, 2], le) {
            assert!(propagates_fully(&model, naming(IntEncoding::Order, SumEncoding::Sorter)), "{model:?}");
        }
    }
}

#[test]
fn an_adder_propagates_a_full_assignment_but_not_every_partial_one() {
    let encoding = naming(IntEncoding::Log, SumEncoding::Adder);
    let models = sums().into_iter().flat_map(|(domains, factors)| each_bound(&domains, &factors, le)).collect_vec();
    for model in &models {
        let encoded = Encoded::new(model, encoding);
        for values in assignments(model) {
            assert_eq!(encoded.given(values.iter().copied().enumerate()).is_some(), model.accepts(&values));
        }
    }
    assert!(!each_bound(&booleans(6), &[1; 6], le).iter().all(|model| propagates_fully(model, encoding)));
}

#[test]
fn an_encoding_that_would_be_too_large_is_refused_before_its_first_clause() {
    let (mut permutation, vars) = with_vars(vec![(0..1000).into(); 1000]);
    permutation.all_different(vars);
    let (wide, _) = with_vars([(0..1 << 40).into()]);
    let control = Control::default();
    for (model, encoding) in [(&permutation, "amo=pairwise"), (&wide, "int=direct"), (&wide, "int=order")] {
        let mut drain = |_: &[Bit]| panic!("{encoding} made clauses");
        let refused =
            Encoder::new(model, encoding.parse().unwrap(), Cnf::streaming(Size::MOST_EXPORTED, &control, &mut drain));
        assert!(matches!(refused, Err(Halt::Failed(Failure::Refused(_)))), "{encoding}");
    }
}
