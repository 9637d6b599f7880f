//! What a word's beginning leaves uncancelled on each fall set, and how many letters that calls for.

use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::Letter;

/// The longest word that is searched for. Counts then fit in a byte.
pub const MAX_LENGTH: usize = 254;

/// Below the bottom of a stack. It is no letter's code.
const FLOOR: u16 = u16::MAX;

struct Stack {
    cells: [u16; 256],
    height: u8,
}

/// A fall set that has some nail, and the number of that nail's letters in its stack.
struct Share {
    stack: usize,
    letters: u8,
}

/// A reduced stack for each fall set.
pub struct Stacks {
    stacks: Vec<Stack>,
    /// By nail.
    shares: Vec<Vec<Share>>,
}

impl Stacks {
    pub fn new(fall_sets: &[Nails], nails: usize) -> Self {
        let stacks = fall_sets.iter().map(|_| Stack { cells: [FLOOR; 256], height: 0 }).collect();
        let having = |nail| (0..fall_sets.len()).filter(move |&stack| fall_sets[stack].has(nail));
        let shares = (0..nails).map(|nail| having(nail).map(|stack| Share { stack, letters: 0 }).collect()).collect();
        Self { stacks, shares }
    }

    /// The debt of a nail after its clockwise turn, and after its anticlockwise turn.
    ///
    /// A nail's debt is the most of its letters in any one stack. Each needs an opposite of its own later.
    #[inline]
    pub fn debts_after(&self, nail: usize) -> [u8; 2] {
        let clockwise = Letter::clockwise(nail);
        let opposites = [clockwise.inverse(), clockwise].map(|letter| letter.code() as u16);
        self.shares[nail].iter().fold([0; 2], |debts, share| {
            let stack = &self.stacks[share.stack];
            let top = stack.cells[usize::from(stack.height)];
            [0, 1].map(|way| debts[way].max(share.letters + 1 - 2 * u8::from(top == opposites[way])))
        })
    }

    /// Appends a letter. Appending its opposite takes it back.
    #[inline]
    pub fn append(&mut self, letter: Letter) {
        for share in &mut self.shares[letter.nail()] {
            let stack = &mut self.stacks[share.stack];
            // Whether it cancels cannot be predicted, so the letter is written above the top either way.
            let cancels = stack.cells[usize::from(stack.height)] == letter.inverse().code() as u16;
            stack.cells[usize::from(stack.height.wrapping_add(1))] = letter.code() as u16;
            let change = 1 - 2 * i8::from(cancels);
            stack.height = stack.height.wrapping_add_signed(change);
            share.letters = share.letters.wrapping_add_signed(change);
        }
    }
}
