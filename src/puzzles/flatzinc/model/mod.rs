//! From FlatZinc back to the expressions that it was flattened from, which [`crate::lower`] turns into a model.
//!
//! A reified comparison becomes a literal, and `bool2int`, an alias or a shift becomes a view, with no variable of its own.

mod builtins;
mod form;
mod globals;
mod sets;

use std::rc::Rc;

use itertools::Itertools;

use self::form::Form;
use super::plan::Plan;
use super::predicate::Op;
use super::program::{Constraint, Datum, Kind, Program, Term, Var};
use crate::lower::Circuit;
use crate::model::{Branching, Domain, Expr, IntVar, Lit, Model, Role, Value, eq};
use crate::search::Failure;

/// A FlatZinc variable in terms of the circuit's wires.
#[derive(Clone)]
enum Image {
    Number(Expr),
    Truth(Lit),
    /// Whether it holds each value that it may, in rising order.
    Set(Rc<[(Value, Lit)]>),
}

struct Builder<'a> {
    program: &'a Program,
    circuit: Circuit,
    images: Vec<Image>,
    conditions: Vec<Lit>,
    /// The role of an unknown that a constraint defines.
    derived: Role,
}

/// The model whose answer is the first `shown` free variables, and in which the given terms have their values.
pub fn build(program: &Program, plan: &Plan, shown: usize, given: &[(Term, Datum)]) -> Result<Model, Failure> {
    let mut circuit = Circuit::new();
    circuit.prefer_propagators();
    let images = vec![Image::Truth(circuit.known(false)); program.variables.len()];
    let derived = if shown < plan.free.len() { Role::Hidden } else { Role::Derived };
    let mut builder = Builder { program, circuit, images, conditions: Vec::new(), derived };
    for (place, (var, domain)) in plan.free.iter().enumerate() {
        builder.images[*var] = builder.free(*var, domain, if place < shown { Role::Answer } else { Role::Hidden });
    }
    let refusal = |constraint, why| Failure::Refused(format!("{} {why}", program.quote(constraint)));
    let mut is_definition = vec![false; program.constraints.len()];
    let lone_objective = lone_objective(program);
    for &(var, index) in &plan.defined {
        let constraint = &program.constraints[index];
        builder.define(var, constraint, lone_objective == Some(var)).map_err(|why| refusal(constraint, why))?;
        is_definition[index] = true;
    }
    let mut globals = Vec::new();
    for (constraint, _) in program.constraints.iter().zip(is_definition).filter(|(_, is_definition)| !is_definition) {
        match constraint.op {
            Op::Global(global) => globals.extend(builder.global(global, &program.arguments(constraint))),
            _ => builder.state(constraint).map_err(|why| refusal(constraint, why))?,
        }
    }
    for (term, datum) in given {
        let image = match datum {
            Datum::Int(value) => Image::Number((*value).into()),
            Datum::Set(set) => builder.constant_set(set),
        };
        builder.equate(*term, image);
    }
    builder.finish(globals)
}

/// The objective, if no constraint but its definition names it. It can then be a sum, which says more than a variable.
fn lone_objective(program: &Program) -> Option<Var> {
    let objective = program.objective?.1.var()?;
    let uses = program.constraints.iter().flat_map(|constraint| program.vars_of(constraint));
    (uses.filter(|&var| var == objective).count() == 1).then_some(objective)
}

impl Builder<'_> {
    fn free(&mut self, var: Var, domain: &Domain, role: Role) -> Image {
        let (program, name) = (self.program, self.program.name(var));
        let mut unknown = |name: &dyn Fn() -> String, domain: Domain| match role {
            Role::Answer => self.circuit.int(name(), domain),
            _ => self.circuit.var(role, domain),
        };
        match program.variables[var].kind {
            Kind::Set => {
                let member = |value| (value, unknown(&|| format!("{value} in {name}"), (0..=1).into()).is(1));
                Image::Set(domain.values().map(member).collect())
            }
            Kind::Bool => Image::Truth(unknown(&|| name.into(), domain.clone()).is(1)),
            Kind::Int if domain.is_empty() => {
                let stand_in = unknown(&|| name.into(), (0..=0).into());
                self.conditions.push(self.circuit.known(false));
                Image::Number(stand_in.into())
            }
            Kind::Int => Image::Number(unknown(&|| name.into(), domain.clone()).into()),
        }
    }

    /// Gives a defined variable its image. That is a new unknown where a search can learn from one, and otherwise a view.
    fn define(&mut self, var: Var, constraint: &Constraint, is_lone_objective: bool) -> Result<(), &'static str> {
        let declared = self.program.variables[var].domain.as_ref();
        let is_function =
            constraint.result == Term::Var(var) && !constraint.op.is_relation() && constraint.op != Op::Plus;
        if let Some(domain) = declared.filter(|domain| is_function && !domain.is_empty())
            && self.program.variables[var].kind != Kind::Set
            && !self.is_conjunction(constraint)
        {
            // The declared domain is often far tighter than the operation's bounds, and whatever uses it should know.
            self.images[var] = Image::Number(self.circuit.var(self.derived, domain.clone()).into());
            return self.state(constraint);
        }
        self.images[var] = match (self.solve_for(var, constraint)?, declared) {
            (Image::Number(sum), _) if sum.terms().len() > 1 && !is_lone_objective => {
                let (low, high) = self.circuit.span(&sum);
                let span = Domain::from(low..=high);
                let domain = declared.map(|domain| domain.intersection(&span)).filter(|domain| !domain.is_empty());
                let unknown = self.circuit.var(self.derived, domain.unwrap_or(span));
                let is_tied = self.compare(eq(unknown, sum))?;
                self.conditions.push(is_tied);
                Image::Number(unknown.into())
            }
            (image, _) => image,
        };
        declared.map_or(Ok(()), |domain| self.confine(var, domain))
    }

    fn confine(&mut self, var: Var, domain: &Domain) -> Result<(), &'static str> {
        let form = match self.images[var].clone() {
            Image::Truth(_) if domain.contains(0) && domain.contains(1) => return Ok(()),
            Image::Set(members) => {
                Form::All(members.iter().filter(|(value, _)| !domain.contains(*value)).map(|&(_, lit)| !lit).collect())
            }
            _ => self.within(Term::Var(var), domain)?,
        };
        self.require(form);
        Ok(())
    }

    /// States a constraint whose variables all have images.
    fn state(&mut self, constraint: &Constraint) -> Result<(), &'static str> {
        let arguments = self.program.arguments(constraint);
        if !constraint.op.is_relation() {
            let result = self.function(constraint.op, &arguments)?;
            self.equate(constraint.result, result);
            return Ok(());
        }
        let (form, truth) = (self.relation(constraint.op, &arguments)?, self.truth(constraint.result));
        if !constraint.is_half_reified && constraint.result != Term::TRUE {
            self.require_if(!truth, !form.clone());
        }
        self.require_if(truth, form);
        Ok(())
    }

    fn equate(&mut self, term: Term, image: Image) {
        let form = match image {
            Image::Set(members) => self.same_sets(&self.set(term), &members),
            Image::Truth(lit) => {
                let flag = self.circuit.flag(lit);
                return self.equate(term, Image::Number(flag));
            }
            Image::Number(sum) => {
                let own = self.number(term);
                Form::of(self.circuit.compare(&eq(own, sum)))
            }
        };
        self.require(form);
    }

    fn number(&mut self, term: Term) -> Expr {
        match term {
            Term::Int(value) => value.into(),
            Term::Var(var) if let Image::Number(sum) = &self.images[var] => sum.clone(),
            Term::Var(var) if let Image::Truth(lit) = self.images[var] => self.circuit.flag(lit),
            _ => unreachable!("the parser has checked the types"),
        }
    }

    fn numbers(&mut self, terms: &[Term]) -> Vec<Expr> {
        terms.iter().map(|&term| self.number(term)).collect()
    }

    /// Whether a term is 1.
    fn truth(&mut self, term: Term) -> Lit {
        match term {
            Term::Int(value) => self.circuit.known(value == 1),
            Term::Var(var) if let Image::Truth(lit) = self.images[var] => lit,
            _ => {
                let number = self.number(term);
                self.circuit.compare(&eq(number, 1))
            }
        }
    }

    fn truths(&mut self, terms: &[Term]) -> Vec<Lit> {
        terms.iter().map(|&term| self.truth(term)).collect()
    }

    fn finish(mut self, globals: Vec<globals::Call>) -> Result<Model, Failure> {
        let program = self.program;
        let objective = program.objective.map(|(sense, term)| (sense, self.number(term)));
        let searched =
            program.searches.iter().map(|search| self.numbers(&program.terms[search.terms.clone()])).collect_vec();
        let sums = globals.iter().flat_map(globals::Call::sums).chain(objective.iter().map(|(_, sum)| sum));
        let wanted = sums.chain(searched.iter().flatten()).flat_map(|sum| sum.terms()).map(|&(_, wire)| wire);
        let mut lowering = self.circuit.lower(self.conditions, wanted.collect::<Vec<IntVar>>())?;
        let mut clauses = Vec::new();
        for call in &globals {
            call.post(&mut lowering, &mut clauses);
        }
        let objective = objective.map(|(sense, sum)| (sense, lowering.sum(&sum)));
        let mut branchings = Vec::new();
        for (search, sums) in program.searches.iter().zip(searched) {
            let vars = sums.iter().filter(|sum| !sum.terms().is_empty()).map(|sum| lowering.variable(sum)).collect();
            branchings.push(Branching { vars, pick: search.pick, value: search.value });
        }
        let mut model = lowering.into_model();
        clauses.into_iter().for_each(|clause| model.clause(clause));
        branchings.into_iter().for_each(|branching| model.prefer(branching));
        if let Some((sense, sum)) = objective {
            model.optimize(sense, sum);
        }
        Ok(model)
    }
}
