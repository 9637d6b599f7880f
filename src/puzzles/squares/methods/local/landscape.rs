//! A colouring that knows what each change to it would cost.

/// One colour of one class of cells, as `class * colors + color`.
pub type Slot = u32;

/// A weighted set of four slots that should not all be chosen, seen from one of them.
#[derive(Clone, Copy, Default)]
pub struct Clause {
    pub others: [Slot; 3],
    pub weight: i32,
}

/// The shapes of a grid, as clauses on classes of cells.
pub trait Clauses {
    fn classes(&self) -> usize;

    fn colors(&self) -> usize;

    /// Visits each clause of a slot. A short clause is filled up with the slot after the last, which is always chosen.
    fn each_at(&self, slot: Slot, visit: impl FnMut(Clause));
}

pub struct Landscape<'a, C> {
    clauses: &'a C,
    /// The slot of each class.
    pub chosen: Vec<Slot>,
    /// For each slot, 1 if it is chosen.
    is_chosen: Vec<u8>,
    /// For each slot, the weight of the clauses whose other slots are all chosen.
    pub costs: Vec<i32>,
    /// The weight of the broken clauses.
    pub total: i64,
}

impl<'a, C: Clauses> Landscape<'a, C> {
    /// With no class coloured yet.
    pub fn new(clauses: &'a C) -> Self {
        let slots = clauses.classes() * clauses.colors();
        let mut is_chosen = vec![0; slots + 1];
        is_chosen[slots] = 1;
        Self { clauses, chosen: Vec::new(), is_chosen, costs: vec![0; slots + 1], total: 0 }
    }

    /// Colours the next class.
    pub fn push(&mut self, color: usize) {
        let slot = (self.chosen.len() * self.clauses.colors() + color) as Slot;
        self.chosen.push(slot);
        self.switch::<1>(slot);
    }

    /// The slot of this class that is `step` places round the colours from its chosen one.
    pub fn slot_ahead(&self, class: usize, step: usize) -> Slot {
        let (colors, ahead) = (self.clauses.colors(), self.chosen[class] as usize + step);
        (if ahead < (class + 1) * colors { ahead } else { ahead - colors }) as Slot
    }

    /// What choosing a slot of this class would add to the total.
    pub fn change(&self, class: usize, slot: Slot) -> i32 {
        self.costs[slot as usize] - self.costs[self.chosen[class] as usize]
    }

    pub fn choose(&mut self, class: usize, slot: Slot) {
        let old = std::mem::replace(&mut self.chosen[class], slot);
        self.switch::<-1>(old);
        self.switch::<1>(slot);
    }

    /// Turns a slot on or off.
    fn switch<const SIGN: i32>(&mut self, slot: Slot) {
        self.total += i64::from(SIGN * self.costs[slot as usize]);
        self.is_chosen[slot as usize] = u8::from(SIGN > 0);
        let costs = &mut self.costs[..];
        let is_chosen = &self.is_chosen[..costs.len()];
        self.clauses.each_at(slot, |Clause { others, weight }| {
            let [a, b, c] = others.map(|other| other as usize);
            let [has_a, has_b, has_c] = [a, b, c].map(|other| i32::from(is_chosen[other]).wrapping_neg());
            costs[a] += SIGN * (weight & has_b & has_c);
            costs[b] += SIGN * (weight & has_a & has_c);
            costs[c] += SIGN * (weight & has_a & has_b);
        });
    }
}
