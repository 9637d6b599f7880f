//! Reads the items of a FlatZinc file. Each name must be declared before it is used.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::Lexer;
use crate::model::{Domain, Sense, Value, ValueChoice, VarChoice};
use crate::puzzle::{InputError, Source};
use crate::puzzles::flatzinc::predicate::Op;
use crate::puzzles::flatzinc::program::{Kind, Output, Program, Search, Term, Variable};

/// The most variables, where a set variable counts once for each value that it may hold.
const MAX_VARIABLES: u64 = 5_000_000;
/// The most values that a set may hold, unless it is a constant that is only asked for membership.
pub(super) const MAX_SET: u64 = 100_000;

/// What a name or an expression stands for.
#[derive(Clone)]
pub(super) enum Operand {
    One(Term),
    /// Indices into [`Program::terms`].
    Array(Range<usize>),
}

pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub program: Program,
    names: FxHashMap<&'a str, Operand>,
    variables: u64,
    /// The terms in all arguments so far. An array counts at each use.
    pub terms_used: usize,
}

pub fn parse(source: &Source) -> Result<Program, InputError> {
    let program = Program {
        source: source.clone(),
        variables: Vec::new(),
        constraints: Vec::new(),
        sets: Vec::new(),
        terms: Vec::new(),
        lists: Vec::new(),
        outputs: Vec::new(),
        objective: None,
        searches: Vec::new(),
        largest_number: 0,
    };
    let lexer = Lexer::new(source);
    let mut parser = Parser { lexer, program, names: FxHashMap::default(), variables: 0, terms_used: 0 };
    while !parser.lexer.skip("solve") {
        if parser.lexer.skip("constraint") {
            parser.constraint()?;
        } else if parser.lexer.skip("predicate") {
            parser.lexer.name()?;
            parser.lexer.skip_brackets()?;
        } else if parser.lexer.token.is_empty() {
            return Err(parser.lexer.unexpected("a `solve` item").help("the file may be cut short"));
        } else {
            parser.declaration()?;
        }
        parser.lexer.expect(";")?;
    }
    parser.goal()?;
    parser.lexer.expect(";")?;
    if parser.lexer.token.is_empty() {
        Ok(parser.program)
    } else {
        Err(parser.lexer.unexpected("nothing after `solve`"))
    }
}

impl<'a> Parser<'a> {
    fn declaration(&mut self) -> Result<(), InputError> {
        let length = self.lexer.skip("array").then(|| self.length()).transpose()?;
        let is_variable = self.lexer.skip("var");
        let (kind, domain) = self.element_type()?;
        self.lexer.expect(":")?;
        let name = self.lexer.name()?;
        let dimensions = self.output_annotation()?;
        let (place, span) = (self.lexer.token, self.lexer.source.span_of(name));
        let value = self.lexer.skip("=").then(|| self.operand()).transpose()?;
        let letter = match kind {
            Kind::Bool => 'b',
            Kind::Int => 'i',
            Kind::Set if is_variable => 's',
            Kind::Set => 'm',
        };
        let operand = match (value, length) {
            (None, _) if !is_variable => return Err(self.lexer.unexpected("`=`")),
            (None, None) => Operand::One(self.variable(name, kind, domain)?),
            (None, Some(length)) => {
                let terms: Result<Vec<_>, _> = (0..length).map(|_| self.variable(name, kind, domain.clone())).collect();
                Operand::Array(self.list(terms?))
            }
            (Some(value), _) => {
                let terms = self.typed(
                    value.clone(),
                    if length.is_some() { letter.to_ascii_uppercase() } else { letter },
                    place,
                )?;
                if length.is_some_and(|length| length != terms.len()) {
                    return Err(self.error(name, format!("this array has {} items, unlike its type", terms.len())));
                }
                if let Some(domain) = domain.filter(|_| kind != Kind::Bool) {
                    self.confine(terms, kind, domain, span.start);
                }
                value
            }
        };
        if let Some(dimensions) = dimensions {
            let terms = self.terms_of(operand.clone());
            let sizes = dimensions.iter().map(|&[first, last]| Domain::from(first..=last).size());
            if sizes.fold(1, u64::saturating_mul) != terms.len() as u64 {
                return Err(self.error(name, "the output annotation does not fit the size of this"));
            }
            self.program.outputs.push(Output { name: span, kind, terms, dimensions });
        }
        match self.names.insert(name, operand) {
            Some(_) => Err(self.error(name, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    fn length(&mut self) -> Result<usize, InputError> {
        ["[", "1", ".."].into_iter().try_for_each(|token| self.lexer.expect(token))?;
        let length = self.lexer.number()?;
        ["]", "of"].into_iter().try_for_each(|token| self.lexer.expect(token))?;
        Ok(length.max(0) as usize)
    }

    fn element_type(&mut self) -> Result<(Kind, Option<Domain>), InputError> {
        if self.lexer.skip("bool") {
            return Ok((Kind::Bool, Some((0..=1).into())));
        }
        let kind = if self.lexer.skip("set") { self.lexer.expect("of").map(|()| Kind::Set)? } else { Kind::Int };
        match self.lexer.token {
            "float" => Err(self.lexer.refuse_floats(self.lexer.token)),
            "int" => self.lexer.expect("int").map(|()| (kind, None)),
            token if token == "{" || self.lexer.sees_number() => Ok((kind, Some(self.set()?))),
            _ => Err(self.lexer.unexpected("a declaration").help("turn MiniZinc into FlatZinc with `minizinc -c`")),
        }
    }

    /// Reads a declaration's annotations, and returns its dimensions if they make it an output.
    fn output_annotation(&mut self) -> Result<Option<Vec<[Value; 2]>>, InputError> {
        let mut dimensions = None;
        while self.lexer.skip("::") {
            match self.lexer.take() {
                "output_var" => dimensions = Some(Vec::new()),
                "output_array" => {
                    ["(", "["].into_iter().try_for_each(|token| self.lexer.expect(token))?;
                    let dimensions = dimensions.insert(Vec::new());
                    while !self.lexer.skip("]") {
                        let indices = self.set()?;
                        dimensions.push([indices.min(), indices.max()]);
                        self.lexer.skip(",");
                    }
                    self.lexer.expect(")")?;
                }
                _ => self.lexer.skip_brackets()?,
            }
        }
        Ok(dimensions)
    }

    fn variable(&mut self, name: &str, kind: Kind, domain: Option<Domain>) -> Result<Term, InputError> {
        let size = domain.as_ref().filter(|_| kind == Kind::Set).map_or(1, Domain::size);
        if size > MAX_SET {
            return Err(self.error(name, format!("this set may hold more than the limit of {MAX_SET} values")));
        }
        self.variables += size.max(1);
        if self.variables > MAX_VARIABLES {
            return Err(self.error(name, format!("this is past the limit of {MAX_VARIABLES} variables")));
        }
        self.program.variables.push(Variable { name: self.lexer.source.span_of(name), kind, domain });
        Ok(Term::Var(self.program.variables.len() - 1))
    }

    /// A declaration with a value only gives that a name, but its type still bounds it.
    fn confine(&mut self, terms: Range<usize>, kind: Kind, domain: Domain, place: usize) {
        let op = if kind == Kind::Set { Op::Subset } else { Op::Member };
        let set = self.constant(domain);
        let set = self.list([set]);
        for index in terms {
            self.require(op, [index..index + 1, set.clone()], place);
        }
    }

    fn goal(&mut self) -> Result<(), InputError> {
        // Searches may be nested in `seq_search` and its kin to any depth, and count in the order written.
        while !["satisfy", "minimize", "maximize", ";", ""].contains(&self.lexer.token) {
            if matches!(self.lexer.take(), "int_search" | "bool_search") && self.lexer.skip("(") {
                self.search()?;
            }
        }
        let sense = match self.lexer.token {
            "minimize" => Sense::Minimize,
            "maximize" => Sense::Maximize,
            _ => return self.lexer.expect("satisfy"),
        };
        self.lexer.take();
        let (place, objective) = (self.lexer.token, self.operand()?);
        let objective = self.typed(objective, 'i', place)?;
        self.program.objective = Some((sense, self.program.terms[objective.start]));
        Ok(())
    }

    /// A strategy that we lack is replaced by one near it, since it is only advice.
    fn search(&mut self) -> Result<(), InputError> {
        let (place, terms) = (self.lexer.token, self.operand()?);
        let terms = self.typed(terms, 'I', place)?;
        self.lexer.expect(",")?;
        let pick = match self.lexer.name()? {
            "input_order" => VarChoice::InputOrder,
            "anti_first_fail" => VarChoice::AntiFirstFail,
            "smallest" => VarChoice::Smallest,
            "largest" => VarChoice::Largest,
            _ => VarChoice::FirstFail,
        };
        self.lexer.skip_brackets()?;
        self.lexer.expect(",")?;
        let value = match self.lexer.name()? {
            "indomain_max" | "outdomain_min" => ValueChoice::Max,
            "indomain_split" | "indomain_interval" => ValueChoice::Split,
            "indomain_reverse_split" => ValueChoice::ReverseSplit,
            "indomain_median" | "indomain_middle" => ValueChoice::Median,
            _ => ValueChoice::Min,
        };
        self.program.searches.push(Search { terms, pick, value });
        Ok(())
    }

    pub fn operand(&mut self) -> Result<Operand, InputError> {
        if !self.lexer.skip("[") {
            return self.named_or_constant();
        }
        let start = self.program.terms.len();
        while !self.lexer.skip("]") {
            let place = self.lexer.token;
            match self.named_or_constant()? {
                Operand::One(term) => self.program.terms.push(term),
                Operand::Array(_) => return Err(self.error(place, "an array cannot hold an array")),
            }
            if self.lexer.token != "]" {
                self.lexer.expect(",")?;
            }
        }
        Ok(Operand::Array(start..self.program.terms.len()))
    }

    fn named_or_constant(&mut self) -> Result<Operand, InputError> {
        let term = if self.lexer.sees_number() {
            let first = self.number()?;
            match self.lexer.skip("..").then(|| self.number()).transpose()? {
                Some(last) => self.constant((first..=last).into()),
                None => Term::Int(first),
            }
        } else if self.lexer.token == "{" {
            self.set().map(|set| self.constant(set))?
        } else if matches!(self.lexer.token, "true" | "false") {
            Term::Int((self.lexer.take() == "true").into())
        } else {
            return self.named();
        };
        Ok(Operand::One(term))
    }

    fn named(&mut self) -> Result<Operand, InputError> {
        let name = self.lexer.name()?;
        let operand = self.names.get(name).ok_or_else(|| self.error(name, format!("`{name}` is not declared")))?;
        let (Operand::Array(terms), "[") = (operand, self.lexer.token) else { return Ok(operand.clone()) };
        self.lexer.take();
        let (place, index) = (self.lexer.token, self.lexer.number()?);
        self.lexer.expect("]")?;
        let term = usize::try_from(index - 1).ok().and_then(|index| self.program.terms[terms.clone()].get(index));
        term.map(|&term| Operand::One(term)).ok_or_else(|| self.error(place, format!("`{name}` has no such index")))
    }

    fn number(&mut self) -> Result<Value, InputError> {
        let number = self.lexer.number()?;
        self.program.largest_number = self.program.largest_number.max(number.abs());
        Ok(number)
    }

    fn set(&mut self) -> Result<Domain, InputError> {
        let set = self.lexer.set()?;
        self.program.largest_number = self.program.largest_number.max(set.min().abs()).max(set.max().abs());
        Ok(set)
    }

    fn constant(&mut self, set: Domain) -> Term {
        self.program.sets.push(set);
        Term::Set(self.program.sets.len() - 1)
    }

    fn list(&mut self, terms: impl IntoIterator<Item = Term>) -> Range<usize> {
        let start = self.program.terms.len();
        self.program.terms.extend(terms);
        start..self.program.terms.len()
    }

    pub fn terms_of(&mut self, operand: Operand) -> Range<usize> {
        match operand {
            Operand::One(term) => self.list([term]),
            Operand::Array(terms) => terms,
        }
    }

    pub fn error(&self, place: &str, message: impl Into<String>) -> InputError {
        self.lexer.source.error_on(place, message)
    }
}
