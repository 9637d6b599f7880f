//! A rule as it was written: which sets of pulled nails drop the picture.

use itertools::Itertools;

use super::nails::Nails;

/// A condition on the pulled nails. It is false when none is pulled and true when all are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// This nail is pulled.
    Nail(usize),
    /// At least this many of the items hold: 1 for `or`, and all of them for `and`.
    AtLeast(usize, Vec<Rule>),
}

impl Rule {
    /// `need` of the nails `0..count`.
    pub fn threshold(need: usize, count: usize) -> Self {
        Self::AtLeast(need, (0..count).map(Self::Nail).collect())
    }

    /// At least `need` of the items. A single item stands for itself.
    pub fn at_least(need: usize, mut items: Vec<Self>) -> Self {
        if items.len() == 1 { items.swap_remove(0) } else { Self::AtLeast(need, items) }
    }

    /// Whether the picture must fall when these nails are pulled.
    pub fn falls(&self, pulled: Nails) -> bool {
        match self {
            Self::Nail(nail) => pulled.has(*nail),
            Self::AtLeast(need, items) if *need == items.len() => items.iter().all(|item| item.falls(pulled)),
            Self::AtLeast(need, items) => items.iter().filter(|item| item.falls(pulled)).nth(need - 1).is_some(),
        }
    }

    /// Every mention of a nail, in the order written.
    pub fn mentions(&self) -> Vec<usize> {
        match self {
            Self::Nail(nail) => vec![*nail],
            Self::AtLeast(_, items) => items.iter().flat_map(Self::mentions).collect(),
        }
    }

    pub fn nails(&self) -> Nails {
        match self {
            Self::Nail(nail) => Nails::only(*nail),
            Self::AtLeast(_, items) => items.iter().map(Self::nails).collect(),
        }
    }

    /// The nails that hold the picture up alone.
    pub fn lone_nails(&self) -> Nails {
        let all = self.nails();
        all.iter().filter(|&nail| !self.falls(all - Nails::only(nail))).collect()
    }

    /// The same rule as "at least so many of these parts", where two or more parts share no nail.
    pub fn independent_parts(&self) -> Option<(usize, Vec<Self>)> {
        let Self::AtLeast(need, items) = self else { return None };
        let is_and = *need == items.len();
        if !is_and && *need > 1 {
            let apart = items.iter().map(|item| item.nails().len()).sum::<usize>() == self.nails().len();
            return apart.then(|| (*need, items.clone()));
        }
        let mut groups: Vec<(Nails, Vec<Self>)> = Vec::new();
        for item in self.operands(is_and) {
            let nails = item.nails();
            let linked = groups.extract_if(.., |(others, _)| others.meets(nails));
            let merged = linked.chain([(nails, vec![item.clone()])]).reduce(|(nails, mut items), (others, more)| {
                items.extend(more);
                (nails | others, items)
            });
            groups.extend(merged);
        }
        let need_of = |count| if is_and { count } else { 1 };
        let parts = groups.into_iter().map(|(_, items)| Self::at_least(need_of(items.len()), items)).collect_vec();
        (parts.len() > 1).then(|| (need_of(parts.len()), parts))
    }

    /// The items of an `and`, or of an `or`, with needless brackets opened.
    fn operands(&self, of_and: bool) -> Vec<&Self> {
        match self {
            Self::AtLeast(need, items) if *need == if of_and { items.len() } else { 1 } => {
                items.iter().flat_map(|item| item.operands(of_and)).collect()
            }
            _ => vec![self],
        }
    }
}
