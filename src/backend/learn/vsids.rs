//! Atoms in order of their part in recent conflicts (Moskewicz and others, 2001).

/// Scores are scaled down before they pass this.
const HIGHEST: f64 = 1e100;
/// The place of an atom that is not in the heap.
const ABSENT: u32 = u32::MAX;

/// A binary heap of the atoms that have been in a conflict. It holds all that are open, and some others.
pub struct Vsids {
    scores: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    increment: f64,
}

impl Vsids {
    pub fn new() -> Self {
        Self { scores: Vec::new(), heap: Vec::new(), places: Vec::new(), increment: 1.0 }
    }

    #[inline]
    pub fn score(&self, atom: usize) -> f64 {
        self.scores.get(atom).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn bump(&mut self, atom: usize) {
        self.add(atom, 1.0);
    }

    /// Adds this many times what a conflict adds now.
    #[inline]
    pub fn add(&mut self, atom: usize, times: f64) {
        if atom >= self.scores.len() {
            self.scores.resize(atom + 1, 0.0);
            self.places.resize(atom + 1, ABSENT);
        }
        self.scores[atom] += times * self.increment;
        if self.places[atom] != ABSENT {
            self.sift_up(self.places[atom] as usize, atom);
        }
    }

    /// Makes all conflicts so far count for `decay` times as much.
    pub fn decay(&mut self, decay: f64) {
        self.increment /= decay;
        if self.increment > HIGHEST {
            self.scores.iter_mut().for_each(|score| *score /= self.increment);
            self.increment = 1.0;
        }
    }

    /// Takes an atom out of the running until it is bumped again.
    pub fn forget(&mut self, atom: usize) {
        if let Some(score) = self.scores.get_mut(atom) {
            *score = 0.0;
            if self.places[atom] != ABSENT {
                self.sift_down(self.places[atom] as usize, atom);
            }
        }
    }

    /// Notes that an atom is open.
    #[inline]
    pub fn reopen(&mut self, atom: usize) {
        if self.places.get(atom) == Some(&ABSENT) && self.scores[atom] > 0.0 {
            self.heap.push(atom as u32);
            self.sift_up(self.heap.len() - 1, atom);
        }
    }

    /// The open atom with the highest score, if any has one. The atoms above it leave the heap.
    #[inline]
    pub fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let atom = *self.heap.first()? as usize;
            if is_open(atom) && self.scores[atom] > 0.0 {
                return Some(atom);
            }
            let last = self.heap.pop()? as usize;
            if last != atom {
                self.sift_down(0, last);
            }
            self.places[atom] = ABSENT;
        }
    }

    #[inline]
    fn put(&mut self, place: usize, atom: usize) {
        (self.heap[place], self.places[atom]) = (atom as u32, place as u32);
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, atom: usize) {
        while place > 0
            && let parent = self.heap[(place - 1) / 2] as usize
            && self.scores[parent] < self.scores[atom]
        {
            self.put(place, parent);
            place = (place - 1) / 2;
        }
        self.put(place, atom);
    }

    #[inline]
    fn sift_down(&mut self, mut place: usize, atom: usize) {
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let is_right = self.scores[right as usize] > self.scores[left as usize];
            let child = if is_right { right } else { left } as usize;
            if self.scores[child] <= self.scores[atom] {
                break;
            }
            self.put(place, child);
            place = 2 * place + 1 + usize::from(is_right);
        }
        self.put(place, atom);
    }
}
