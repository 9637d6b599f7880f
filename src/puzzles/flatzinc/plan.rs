//! Which variables a search must choose, and which follow from those by a constraint.
//!
//! The checker fills in the others by this plan, and then tests every constraint. So a wrong plan approves nothing.

use itertools::Itertools;

use super::predicate::{Comparison, Op};
use super::program::{Constraint, Kind, Program, Term, Var};
use crate::model::{Domain, Value};
use crate::puzzle::InputError;

/// The size up to which an integer with no bounds is searched. The product of two such still fits a model.
const USUAL_RANGE: Value = 1_000_000_000;

#[derive(Debug)]
pub struct Plan {
    /// The free variables with their domains, in the order of an answer.
    pub free: Vec<(Var, Domain)>,
    /// How many of the free variables tell solutions apart. They come first.
    pub shown: usize,
    /// The other variables, each with the index of its constraint, and after all that it is computed from.
    pub defined: Vec<(Var, usize)>,
}

impl Plan {
    /// With `project`, solutions are told apart only by the outputs and the objective.
    pub fn new(program: &Program, project: bool) -> Result<Self, InputError> {
        let mut is_shown = vec![false; program.variables.len()];
        let objective = program.objective.and_then(|(_, term)| term.var());
        program.shown().chain(objective).for_each(|var| is_shown[var] = true);
        let plan = Self::keeping_free(program, &is_shown, false)?;
        if !project || plan.free.iter().all(|(var, domain)| is_shown[*var] || is_fixed(program, *var, domain)) {
            return Ok(Self { shown: plan.free.len(), ..plan });
        }
        Self::keeping_free(program, &is_shown, true)
    }

    fn keeping_free(program: &Program, is_shown: &[bool], frees_shown: bool) -> Result<Self, InputError> {
        let mut definitions = vec![None; program.variables.len()];
        let mut is_taken = vec![false; program.constraints.len()];
        // What the file says comes first. It may leave definitions out, and others are as good.
        for is_annotated in [true, false] {
            for (index, constraint) in program.constraints.iter().enumerate() {
                let is_open = |&var: &Var| {
                    let is_wanted = if is_annotated { constraint.defines == Some(var) } else { !is_shown[var] };
                    is_wanted && definitions[var].is_none() && !(frees_shown && is_shown[var])
                };
                if !is_taken[index]
                    && let Some(var) = definable(program, constraint, is_open)
                {
                    (definitions[var], is_taken[index]) = (Some(index), true);
                }
            }
        }
        let defined = in_order(program, &mut definitions);
        let free = (0..definitions.len()).filter(|&var| definitions[var].is_none());
        let free = free.sorted_by_key(|&var| !is_shown[var]).map(|var| Ok((var, domain_of(program, var)?)));
        let free: Vec<_> = free.collect::<Result<_, InputError>>()?;
        Ok(Self { shown: free.iter().filter(|(var, _)| is_shown[*var]).count(), free, defined })
    }
}

fn is_fixed(program: &Program, var: Var, domain: &Domain) -> bool {
    domain.size() <= u64::from(program.variables[var].kind != Kind::Set)
}

fn domain_of(program: &Program, var: Var) -> Result<Domain, InputError> {
    let variable = &program.variables[var];
    let range = USUAL_RANGE.max(program.largest_number);
    match (&variable.domain, variable.kind) {
        (Some(domain), _) => Ok(domain.clone()),
        (None, Kind::Set) => Err(program.source.error(variable.name.clone(), "this set variable needs bounds")),
        (None, _) => Ok((-range..=range).into()),
    }
}

/// An open variable that has at most one value once the constraint's other variables have theirs.
fn definable(program: &Program, constraint: &Constraint, is_open: impl Fn(&Var) -> bool) -> Option<Var> {
    let arguments = program.arguments(constraint);
    let sides = || arguments.iter().rev().filter_map(|side| side[0].var());
    let is_bool = |var: Var| program.variables[var].kind == Kind::Bool;
    let var = match (constraint.op, constraint.result) {
        _ if constraint.is_half_reified => None,
        (_, Term::Var(var)) => Some(var).filter(&is_open),
        (Op::Compare(Comparison::Eq), Term::TRUE) => sides().find(&is_open),
        (Op::Compare(Comparison::Ne), Term::TRUE) if sides().filter(|&var| is_bool(var)).count() == 2 => {
            sides().find(&is_open)
        }
        (Op::Linear(Comparison::Eq), Term::TRUE) => {
            let terms = arguments[0].iter().zip(arguments[1]).chain([(&Term::Int(-1), &arguments[2][0])]);
            let units = terms.filter(|(factor, _)| matches!(factor, Term::Int(1 | -1)));
            units.filter_map(|(_, term)| term.var()).filter(|&var| !is_bool(var)).filter(&is_open).max()
        }
        _ => None,
    }?;
    (program.vars_of(constraint).filter(|&other| other == var).count() == 1).then_some(var)
}

/// Sorts the definitions by a depth-first search, and drops each that closes a cycle.
fn in_order(program: &Program, definitions: &mut [Option<usize>]) -> Vec<(Var, usize)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let (mut visits, mut order) = (vec![Visit::New; definitions.len()], Vec::new());
    let mut pending = (0..definitions.len()).rev().map(|var| (var, false)).collect_vec();
    while let Some((var, is_ready)) = pending.pop() {
        let Some(index) = definitions[var] else { continue };
        if is_ready {
            visits[var] = Visit::Done;
            order.push((var, index));
        } else if visits[var] == Visit::New {
            let inputs = || program.vars_of(&program.constraints[index]).filter(|&input| input != var);
            if inputs().any(|input| visits[input] == Visit::Open) {
                definitions[var] = None;
                continue;
            }
            visits[var] = Visit::Open;
            pending.push((var, true));
            pending.extend(inputs().filter(|&input| visits[input] == Visit::New).map(|input| (input, false)));
        }
    }
    order
}
