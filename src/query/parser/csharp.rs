//! The statements and operands of C#. Each means what it does there, or is refused by its name.

use super::{Parsed, Parser};
use crate::puzzle::InputError;
use crate::query::builtin::{Builtin, Collector, Shape};
use crate::query::lexer::{CLAUSES, Class};
use crate::query::syntax::{Kind, Node, Tree};

const MODIFIERS: [&str; 6] = ["const", "static", "readonly", "public", "private", "internal"];
const WHOLE_TYPES: [&str; 2] = ["int", "long"];
const OTHER_TYPES: [&str; 4] = ["var", "bool", "string", "char"];
/// Types that have fractions or wrap round.
const REFUSED_TYPES: [&str; 7] = ["double", "float", "decimal", "byte", "short", "uint", "ulong"];

/// Words of C# that a query has no use for, and what to do instead.
const REFUSED_WORDS: [(&str, &str); 10] = [
    ("group", "list the solutions with `solve -a`, and group them afterwards"),
    ("into", "name values with `let`, and go on in the same query"),
    ("foreach", "remove the loop: `solve -a` prints every solution"),
    ("while", "paste only the query and the declarations that it uses"),
    ("Console", "remove it: `solve` prints what is selected"),
    ("class", "paste only the query and the declarations that it uses"),
    ("namespace", "paste only the query and the declarations that it uses"),
    ("void", "paste only the query and the declarations that it uses"),
    ("is", "compare with `==`, or test with `x in {1, 4}`"),
    ("switch", "write `if … then … else …`"),
];

impl Parser<'_> {
    fn sees_any(&self, distance: usize, words: &[&str]) -> bool {
        words.iter().any(|word| self.sees(distance, word))
    }

    pub(super) fn refuse(&self, text: &str, construct: &str, help: &str) -> InputError {
        self.source.error_on(text, format!("C#'s `{construct}` has no meaning in a query")).help(help)
    }

    /// Reads a statement, or the start or end of one around the query, if that is what comes.
    pub(super) fn statement(&mut self, tree: &mut Tree) -> Parsed<bool> {
        let start = self.next;
        if let Some((word, help)) = REFUSED_WORDS.iter().find(|(word, _)| self.sees(0, word)) {
            return Err(self.refuse(self.peek().text, word, help));
        }
        if self.eat("using") {
            while self.peek().class == Class::Name && self.sees_any(1, &[".", ";"]) {
                self.next += 2 - usize::from(self.sees(1, ";"));
            }
        } else if self.sees(0, "return") && self.starts_query(1) {
            self.take();
        } else if self.sees(0, "(") && self.starts_query(1) {
            self.take();
            self.is_in_brackets = true;
        } else if self.is_in_brackets && self.eat(")") {
            self.is_in_brackets = false;
            while self.eat(".") {
                self.terminal(tree)?;
            }
        } else {
            while self.sees_any(0, &MODIFIERS) {
                self.take();
            }
            if !self.eat_type()? {
                self.next = start;
                return Ok(false);
            }
            self.declaration(tree)?;
        }
        self.is_csharp = true;
        Ok(true)
    }

    fn starts_query(&self, distance: usize) -> bool {
        self.sees_any(distance + usize::from(self.sees(distance, "(")), &CLAUSES)
    }

    /// Takes a type, such as `int`, `int[]` or `List<int>`, if one comes.
    pub(super) fn eat_type(&mut self) -> Parsed<bool> {
        let name = self.peek();
        if self.sees_any(0, &REFUSED_TYPES) {
            return Err(self.refuse(name.text, name.text, "a query has exact whole numbers: write `int`"));
        }
        let is_generic = name.class == Class::Name && self.sees(1, "<") && self.sees_any(3, &[">", ",", "[", "<"]);
        if !is_generic && !self.sees_any(0, &WHOLE_TYPES) && !self.sees_any(0, &OTHER_TYPES) {
            return Ok(false);
        }
        self.take();
        if is_generic {
            self.take();
            self.nested(|parser| parser.until(">", Self::eat_type))?;
        }
        while self.eat_all(&["[", "]"]) {}
        Ok(true)
    }

    /// What follows a type: a function, the name of the query itself, or names for values.
    fn declaration(&mut self, tree: &mut Tree) -> Parsed<()> {
        let is_array = self.tokens[self.next - 1].text == "]";
        if self.peek().class == Class::Name && self.sees(1, "(") {
            return self.function(|parser, slots| parser.eat_type().and_then(|_| parser.pattern(slots)), Self::body);
        }
        if self.sees(1, "=") && self.starts_query(2) {
            self.next += 2;
            return Ok(());
        }
        let value = |parser: &mut Self| match (parser.next, is_array && parser.eat("{")) {
            (start, true) => parser.array(start).map(|kind| parser.node(start, kind)),
            _ => parser.expression(),
        };
        self.separated(|parser| parser.binding(value, tree)).map(drop)
    }

    fn body(&mut self) -> Parsed<Node> {
        if self.eat("=>") {
            return self.expression();
        }
        if !self.eat_all(&["{", "return"]) {
            return Err(self.refuse(
                self.peek().text,
                "{ statements }",
                "give the function one expression, after `=>`",
            ));
        }
        let value = self.expression()?;
        self.expect(";").and_then(|()| self.expect("}")).map(|()| value)
    }

    /// A method of the whole query.
    fn terminal(&mut self, tree: &mut Tree) -> Parsed<()> {
        let name = self.take().text;
        let help = match name {
            _ if !self.eat_all(&["(", ")"]) => {
                "put a condition in `where` and an order in `orderby`; `solve -n 5` lists five"
            }
            "ToList" | "ToArray" | "AsEnumerable" | "Dump" => return Ok(()),
            "First" | "FirstOrDefault" => {
                tree.order.get_or_insert_default();
                return Ok(());
            }
            "Single" | "SingleOrDefault" => {
                tree.notes.push(format!("`.{name}()` expects one solution at most, which `gordian unique` proves"));
                return Ok(());
            }
            "Count" | "LongCount" => "remove it, and run `gordian count`",
            "Min" | "Max" => "write `minimize` or `maximize`",
            "Distinct" => "declare the unknowns that are not selected with `exists`",
            _ => "remove it: `solve -a` lists every solution",
        };
        Err(self.refuse(name, &format!(".{name}()"), help))
    }

    /// Takes the start of an object, tuple or list whose members `select` shows, and gives the bracket that ends it.
    pub(super) fn open_record(&mut self) -> Parsed<Option<&'static str>> {
        if self.eat_all(&["Tuple", ".", "Create", "("]) {
            return Ok(Some(")"));
        }
        if self.sees(0, "new") && self.ahead(1).class == Class::Name && self.sees(2, "<") {
            self.take();
            self.eat_type()?;
            self.eat_all(&["(", ")"]);
            return if self.eat("(") { Ok(Some(")")) } else { self.expect("{").map(|()| Some("}")) };
        }
        Ok(self.eat_all(&["new", "{"]).then_some("}"))
    }

    /// `(int)x`, which is `x`.
    pub(super) fn cast(&mut self) -> Parsed<Option<Kind>> {
        let is_type = self.sees_any(1, &WHOLE_TYPES) || self.sees_any(1, &REFUSED_TYPES);
        if !(self.sees(0, "(") && self.sees(2, ")") && is_type && self.scope.find(self.ahead(1).text).is_none()) {
            return Ok(None);
        }
        self.take();
        self.eat_type()?;
        self.take();
        let (was_real, operand) = (self.seen.is_real, self.nested(Self::unary)?);
        self.seen.is_real = was_real;
        Ok(Some(Self::signed(false, operand)))
    }

    /// A value that starts with `new` or the name of a class.
    pub(super) fn csharp_operand(&mut self) -> Parsed<Option<Kind>> {
        let (start, first) = (self.next, self.peek().text);
        let kind = if self.eat_all(&["new", "[", "]", "{"]) {
            self.array(start)?
        } else if self.eat_all(&["Enumerable", ".", "Range", "("]) {
            let wrong = |parser: &Self| {
                parser.source.error(parser.span_from(start), "`Enumerable.Range` takes a start and a count")
            };
            Kind::Run(self.arguments()?.try_into().map_err(|_| wrong(self))?)
        } else if self.eat_all(&["Tuple", ".", "Create", "("]) {
            self.bracketed()?
        } else if self.sees(0, "Math") && self.sees(1, ".") && self.sees_any(2, &["Abs", "Min", "Max", "Pow"]) {
            self.next += 2;
            let name = self.take().text;
            self.expect("(")?;
            self.seen.is_real |= name.eq_ignore_ascii_case("Pow");
            self.builtin(start, name)?
        } else if self.sees(0, "new") && self.scope.find(first).is_none() {
            self.take();
            self.object(start)?
        } else if self.sees(1, ".") && self.scope.find(first).is_none() && first.starts_with(char::is_uppercase) {
            let name = format!("{first}.{}", self.ahead(2).text);
            return Err(self.refuse(
                first,
                &name,
                "there are `Math.Abs`, `Min`, `Max` and `Pow`, and `Enumerable.Range`",
            ));
        } else {
            return Ok(None);
        };
        self.is_csharp = true;
        Ok(Some(kind))
    }

    /// What follows `new`.
    fn object(&mut self, start: usize) -> Parsed<Kind> {
        if self.eat("{") {
            let members = self.until("}", |parser| parser.shown().map(|shown| shown.value.node))?;
            return Ok(Kind::list(Collector::Tuple, members, Vec::new()));
        }
        let name = self.peek().text;
        if (self.sees(0, "List") || self.sees(1, "[")) && self.eat_type()? {
            self.eat_all(&["(", ")"]);
            if self.eat("{") {
                return self.array(start);
            }
        }
        Err(self.refuse(
            name,
            &format!("new {name}"),
            "write `new { a, b }`, `new[] { a, b }` or `new List<int> { a, b }`",
        ))
    }

    /// What follows the `{` of an array.
    fn array(&mut self, start: usize) -> Parsed<Kind> {
        let members = Kind::list(Collector::List, self.until("}", Self::expression)?, Vec::new());
        self.seen.is_sequence = true;
        Ok(Kind::Apply(Builtin::Shape(Shape::Array), vec![self.node(start, members)]))
    }
}
