//! The names of the functions that every query has.

/// What is made of any number of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collector {
    List,
    Tuple,
    /// A list without repeats.
    Set,
    Text,
    Sum,
    Product,
    Min,
    Max,
    All,
    Any,
    Count,
    Distinct,
}

/// A function of a fixed number of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Abs,
    Pow,
    Len,
    Int,
    Place,
    Areas,
    Global(Global),
    Shape(Shape),
}

/// A condition that the model has a constraint for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Connected,
    Loop,
    Circuit,
    Runs,
    Automaton,
    Islands,
    NoOverlap,
    Cumulative,
}

/// A function that reads only constants, and at most moves unknowns about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Indices,
    Cells,
    Reverse,
    Sorted,
    Zip,
    Columns,
    Groups,
    Stretches,
    Blocks,
    Neighbours,
    Around,
    Edges,
    Split,
    IsNumber,
    /// Headings, and then a column for each.
    Table,
    /// The same members, indexed from 0 as in C#.
    Array,
}

pub const COLLECTORS: [(&str, Collector); 11] = [
    ("sum", Collector::Sum),
    ("product", Collector::Product),
    ("min", Collector::Min),
    ("max", Collector::Max),
    ("all", Collector::All),
    ("any", Collector::Any),
    ("count", Collector::Count),
    ("distinct", Collector::Distinct),
    ("flat", Collector::List),
    ("set", Collector::Set),
    ("text", Collector::Text),
];

/// Each with the ways to call it.
pub const BUILTINS: [(&str, Builtin, &[&str]); 28] = [
    ("abs", Builtin::Abs, &["x"]),
    ("pow", Builtin::Pow, &["x, exponent"]),
    ("len", Builtin::Len, &["list"]),
    ("int", Builtin::Int, &["x"]),
    ("place", Builtin::Place, &["list, x"]),
    ("areas", Builtin::Areas, &["grid"]),
    ("connected", Builtin::Global(Global::Connected), &["cells", "vertices, edges"]),
    ("loop", Builtin::Global(Global::Loop), &["across, down", "edges"]),
    ("circuit", Builtin::Global(Global::Circuit), &["next"]),
    ("runs", Builtin::Global(Global::Runs), &["line, lengths"]),
    ("automaton", Builtin::Global(Global::Automaton), &["line, start, transitions, accepting"]),
    ("islands", Builtin::Global(Global::Islands), &["cells, sizes"]),
    ("no_overlap", Builtin::Global(Global::NoOverlap), &["starts, lengths", "xs, widths, ys, heights"]),
    ("cumulative", Builtin::Global(Global::Cumulative), &["starts, lengths, demands, capacity"]),
    ("indices", Builtin::Shape(Shape::Indices), &["list"]),
    ("cells", Builtin::Shape(Shape::Cells), &["grid"]),
    ("reverse", Builtin::Shape(Shape::Reverse), &["list"]),
    ("sorted", Builtin::Shape(Shape::Sorted), &["list"]),
    ("zip", Builtin::Shape(Shape::Zip), &["a, b", "a, b, c", "a, b, c, d"]),
    ("columns", Builtin::Shape(Shape::Columns), &["grid"]),
    ("groups", Builtin::Shape(Shape::Groups), &["grid, labels"]),
    ("stretches", Builtin::Shape(Shape::Stretches), &["list, keep"]),
    ("blocks", Builtin::Shape(Shape::Blocks), &["grid, height, width"]),
    ("neighbours", Builtin::Shape(Shape::Neighbours), &["grid", "grid, r, c"]),
    ("around", Builtin::Shape(Shape::Around), &["grid, r, c"]),
    ("edges", Builtin::Shape(Shape::Edges), &["across, down, r, c"]),
    ("split", Builtin::Shape(Shape::Split), &["text, separator"]),
    ("is_number", Builtin::Shape(Shape::IsNumber), &["x"]),
];
