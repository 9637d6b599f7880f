//! The named encodings, and a choice among them.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

/// Declares an enum whose variants users name.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $kind {
            /// Every encoding of this kind.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that its option knows it by.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

named! {
    /// How an integer becomes Boolean variables.
    IntEncoding {
        /// A variable for each value.
        Direct = "direct",
        /// A variable for each "above this value".
        Order = "order",
        /// A variable for each binary digit.
        Log = "log",
    }
}

named! {
    /// How "at most one of these" becomes clauses.
    AmoEncoding {
        /// A clause for each pair.
        Pairwise = "pairwise",
        /// A chain of "one has been seen" variables.
        Sequential = "sequential",
        /// A tree of small groups.
        Commander = "commander",
        /// At most one row and one column of a grid.
        Product = "product",
        /// Each literal forces its own number in binary.
        Binary = "binary",
    }
}

named! {
    /// How a comparison of a weighted sum becomes clauses.
    SumEncoding {
        /// A network of binary adders.
        Adder = "adder",
        /// A reduced decision diagram.
        Bdd = "bdd",
        /// A tree of partial sums in unary.
        Totalizer = "totalizer",
        /// A sorting network where the sum is a plain count, and otherwise the default.
        Sorter = "sorter",
    }
}

named! {
    /// How a model becomes an integer program.
    #[derive(Default)]
    Formulation {
        /// An integer column for each variable, a row for each clause, and big-Ms from the bounds alone.
        Plain = "plain",
        /// No integer column where indicators will do, a row for each clique, and reduced coefficients.
        Tight = "tight",
        /// The same, with connectivity left to cuts that are added on demand.
        #[default]
        Cuts = "cuts",
    }
}

impl FromStr for Formulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut chosen = None;
        choose(&mut chosen, Self::ALL, Self::name, &text.trim().to_lowercase()).map(|()| chosen.unwrap_or_default())
    }
}

/// A choice of encodings. What is not named is chosen for each variable and constraint.
///
/// ```
/// use gordian::encode::{AmoEncoding, Encoding};
///
/// let encoding: Encoding = "amo=product".parse().unwrap();
/// assert_eq!((encoding.int, encoding.amo), (None, Some(AmoEncoding::Product)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encoding {
    /// For integers with more than two values.
    pub int: Option<IntEncoding>,
    /// For at-most-one constraints, including those within integers and all-different.
    pub amo: Option<AmoEncoding>,
    /// For linear constraints over more than one variable.
    pub sum: Option<SumEncoding>,
}

impl Encoding {
    /// The default, then each named encoding once with the rest left open.
    pub fn variants() -> Vec<Self> {
        let open = Self::default();
        let ints = IntEncoding::ALL.iter().map(|&int| Self { int: Some(int), ..open });
        let amos = AmoEncoding::ALL.iter().map(|&amo| Self { amo: Some(amo), ..open });
        let sums = SumEncoding::ALL.iter().map(|&sum| Self { sum: Some(sum), ..open });
        [open].into_iter().chain(ints).chain(amos).chain(sums).collect()
    }
}

/// Fills `slot` with the one of `all` that is called `typed`.
fn choose<T: Copy>(slot: &mut Option<T>, all: &[T], name: fn(T) -> &'static str, typed: &str) -> Result<(), String> {
    let Some(&chosen) = all.iter().find(|&&choice| name(choice) == typed) else {
        return Err(format!("`{typed}` is not one of {}", all.iter().copied().map(name).join(", ")));
    };
    match slot.replace(chosen) {
        Some(earlier) => Err(format!("`{}` and `{typed}` are of one kind; name only one", name(earlier))),
        None => Ok(()),
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut encoding = Self::default();
        for part in text.to_lowercase().split(',').map(str::trim).filter(|part| *part != "default") {
            match part.split_once('=').map(|(kind, name)| (kind.trim(), name.trim())) {
                Some(("int", name)) => choose(&mut encoding.int, IntEncoding::ALL, IntEncoding::name, name)?,
                Some(("amo", name)) => choose(&mut encoding.amo, AmoEncoding::ALL, AmoEncoding::name, name)?,
                Some(("sum", name)) => choose(&mut encoding.sum, SumEncoding::ALL, SumEncoding::name, name)?,
                _ => return Err(format!("`{part}` is not int=…, amo=… or sum=…, as in int=order,amo=product")),
            }
        }
        Ok(encoding)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = [
            ("int", self.int.map(IntEncoding::name)),
            ("amo", self.amo.map(AmoEncoding::name)),
            ("sum", self.sum.map(SumEncoding::name)),
        ];
        let named = names.iter().filter_map(|(kind, name)| name.map(|name| format!("{kind}={name}"))).join(",");
        f.pad(if named.is_empty() { "default" } else { &named })
    }
}

#[test]
fn an_encoding_reads_back_from_its_name() {
    for encoding in Encoding::variants() {
        assert_eq!(encoding.to_string().parse(), Ok(encoding));
    }
    assert_eq!("Sum = BDD, int=log".parse::<Encoding>().unwrap().to_string(), "int=log,sum=bdd");
    for wrong in ["", "order", "int=unary", "int=log,int=order"] {
        assert!(wrong.parse::<Encoding>().is_err(), "{wrong}");
    }
}
