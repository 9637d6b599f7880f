//! Mistakes in writing a model are refused, and never change its meaning.

use super::*;

#[test]
fn each_mistake_is_refused_also_after_an_earlier_verdict() {
    /// What the refusal says, and the mistake, given one variable of the model and one of another.
    type Mistake = (&'static str, fn(&mut Model, IntVar, IntVar));
    let mistakes: [Mistake; 12] = [
        ("2^61", |m, x, _| m.require(eq(Value::MAX * x, 1))),
        ("2^61", |m, x, _| m.require(eq(x + Value::MAX + 1, 1))),
        ("2^61", |m, _, _| _ = m.int("y", Value::MIN..=0)),
        ("2^61", |m, x, _| m.all_different([x.shifted(Value::MAX)])),
        ("each variable", |m, x, _| m.table([x, x], [&[1, 2, 3][..], &[4]])),
        ("no column", |m, _, _| m.table([], [[]; 0])),
        ("another model", |m, _, alien| m.require(eq(alien, 1))),
        ("another model", |m, _, alien| m.clause([alien.is(1)])),
        ("another model", |m, _, alien| m.optimize(Sense::Minimize, alien)),
        ("another model", |m, _, _| m.restrict(IntVar::from_index(7), 0..1)),
        ("another model", |m, x, _| _ = m.define(x + IntVar::from_index(7))),
        ("hidden", |m, _, _| {
            let hidden = m.var(Role::Hidden, 0..=1);
            m.optimize(Sense::Minimize, hidden);
        }),
    ];
    for (cause, mistake) in mistakes {
        let mut model = Model::new();
        let x = model.int("x", 0..=9);
        assert_eq!(model.validate(), Ok(()));
        mistake(&mut model, x, Model::new().int("alien", 0..=9));
        assert!(model.validate().unwrap_err().to_string().contains(cause), "{model:?}");
        assert!(!model.accepts(&[1]));
    }
}

#[test]
fn a_literal_may_have_any_constant() {
    let x = IntVar::from_index(0);
    for value in [-MAX_MAGNITUDE, 0, MAX_MAGNITUDE] {
        assert!(x.at_least(Value::MIN).admits(value) && x.at_most(Value::MAX).admits(value));
        assert!(!x.at_most(Value::MIN).admits(value) && !x.at_least(Value::MAX).admits(value));
        assert!(!x.is(Value::MIN).admits(value) && x.is_not(Value::MAX).admits(value));
    }
}
