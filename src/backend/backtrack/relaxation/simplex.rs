//! The dual simplex method on a dense tableau, in floating point. Nothing that it says is trusted unchecked.
//!
//! Every variable has two finite bounds, so any basis is dual feasible once each non-basic variable sits at the right
//! end. The last basis is therefore a good start after any change of bounds, and nothing is undone on backtracking.

const TOLERANCE: f64 = 1e-7;
/// Rounding errors build up, so the tableau is made afresh after this many pivots.
const LIFETIME: usize = 4096;
/// One solve updates no more entries than this, so that a search can stop in good time.
const MOST_STEPS: usize = 1 << 25;

/// Why the method stopped.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// The cost row holds the best multipliers found.
    Bounded,
    /// This row's variable cannot be brought up (1) or down (-1) into its bounds.
    Infeasible { row: usize, direction: f64 },
}

/// The variables are the columns of the matrix, and after them the sums of its rows.
#[derive(Clone)]
pub struct Simplex {
    pub bounds: Vec<(f64, f64)>,
    pub values: Vec<f64>,
    /// The rows end to end, and last the cost.
    matrix: Vec<f64>,
    /// Each basic variable, and last the cost, in terms of the non-basic ones.
    tableau: Vec<f64>,
    basic: Vec<usize>,
    non_basic: Vec<usize>,
    /// The way that each non-basic variable can move: 1, -1, or 0 if it is fixed.
    freedom: Vec<f64>,
    scratch: Vec<f64>,
    cost: f64,
    age: usize,
}

impl Simplex {
    pub fn new(matrix: Vec<f64>, bounds: Vec<(f64, f64)>, columns: usize) -> Self {
        Self {
            values: vec![0.0; bounds.len()],
            tableau: matrix.clone(),
            basic: (columns..bounds.len()).collect(),
            non_basic: (0..columns).collect(),
            freedom: vec![0.0; columns],
            scratch: vec![0.0; columns],
            cost: 0.0,
            age: 0,
            matrix,
            bounds,
        }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.tableau[row * self.non_basic.len()..][..self.non_basic.len()]
    }

    /// Minimises the cost, or shows that it is above `most`. Adds its steps to `work`.
    pub fn solve(&mut self, most: f64, work: &mut u64) -> Verdict {
        if self.age > LIFETIME {
            *self = Self::new(std::mem::take(&mut self.matrix), std::mem::take(&mut self.bounds), self.non_basic.len());
        }
        self.place();
        // Ties can make it cycle, and any multipliers give a valid bound.
        for _ in 0..(2 * self.bounds.len()).min(MOST_STEPS / self.tableau.len()) {
            *work += (self.tableau.len() / 4 + self.bounds.len()) as u64;
            let Some((row, shortfall)) = self.most_violated().filter(|_| self.cost <= most) else { break };
            let direction = shortfall.signum();
            let Some(column) = self.entering(row, direction) else { return Verdict::Infeasible { row, direction } };
            self.step(row, column, shortfall);
            self.pivot(row, column);
        }
        Verdict::Bounded
    }

    /// The weights of the matrix's rows whose sum proves the verdict. A bound also takes the cost, with weight 1.
    pub fn multipliers(&self, verdict: Verdict, weights: &mut [f64]) {
        let columns = self.non_basic.len();
        let (row, sign) = match verdict {
            Verdict::Bounded => (self.basic.len(), -1.0),
            Verdict::Infeasible { row, direction } => (row, direction),
        };
        weights.fill(0.0);
        let own = self.basic.get(row).map(|var| (var, &-1.0));
        for (&var, entry) in self.non_basic.iter().zip(self.row(row)).chain(own).filter(|&(&var, _)| var >= columns) {
            weights[var - columns] = sign * entry;
        }
    }

    /// Puts each non-basic variable at its cheaper bound, and works out the others.
    fn place(&mut self) {
        let costs = &self.tableau[self.basic.len() * self.non_basic.len()..];
        for (column, (&var, &cost)) in self.non_basic.iter().zip(costs).enumerate() {
            let (low, high) = self.bounds[var];
            let (value, freedom) = if cost >= 0.0 { (low, 1.0) } else { (high, -1.0) };
            (self.values[var], self.scratch[column]) = (value, value);
            self.freedom[column] = if low < high { freedom } else { 0.0 };
        }
        for row in 0..self.basic.len() {
            self.values[self.basic[row]] = dot(self.row(row), &self.scratch);
        }
        self.cost = dot(costs, &self.scratch);
    }

    /// The row whose variable is furthest outside its bounds, and what must be added to bring it in.
    fn most_violated(&self) -> Option<(usize, f64)> {
        let shortfall =
            |&var: &usize| self.values[var].clamp(self.bounds[var].0, self.bounds[var].1) - self.values[var];
        let worst = self.basic.iter().map(shortfall).enumerate().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        worst.filter(|(_, shortfall)| shortfall.abs() > TOLERANCE)
    }

    /// The column that moves the row's variable in this direction at the least cost.
    fn entering(&self, row: usize, direction: f64) -> Option<usize> {
        let (mut best, mut price, mut gain) = (None, 1.0, 0.0);
        let entries = self.row(row).iter().zip(self.row(self.basic.len())).zip(&self.freedom);
        for (column, ((entry, cost), freedom)) in entries.enumerate() {
            // The tolerance in the price settles ties in favour of large pivots.
            let (own_price, own_gain) = (cost.abs() + TOLERANCE * TOLERANCE, entry * freedom * direction);
            if (own_price * gain < price * own_gain) & (own_gain > TOLERANCE) {
                (best, price, gain) = (Some(column), own_price, own_gain);
            }
        }
        best
    }

    /// Moves the column's variable until the row's has changed by `shortfall`.
    fn step(&mut self, row: usize, column: usize, shortfall: f64) {
        let distance = shortfall / self.row(row)[column];
        for other in 0..self.basic.len() {
            self.values[self.basic[other]] += distance * self.row(other)[column];
        }
        self.cost += distance * self.row(self.basic.len())[column];
        self.values[self.non_basic[column]] += distance;
        let (low, high) = self.bounds[self.basic[row]];
        self.freedom[column] = if low < high { shortfall.signum() } else { 0.0 };
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let (width, inverse) = (self.non_basic.len(), 1.0 / self.row(row)[column]);
        let solved = &mut self.scratch;
        solved.iter_mut().zip(&self.tableau[row * width..]).for_each(|(new, old)| *new = -old * inverse);
        solved[column] = inverse;
        for entries in self.tableau.chunks_exact_mut(width) {
            let factor = std::mem::take(&mut entries[column]);
            if factor != 0.0 {
                entries.iter_mut().zip(&*solved).for_each(|(entry, term)| *entry += factor * term);
            }
        }
        self.tableau[row * width..][..width].copy_from_slice(solved);
        std::mem::swap(&mut self.basic[row], &mut self.non_basic[column]);
        self.age += 1;
    }
}

/// Four running sums, so that the compiler can use vector registers.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let sums = left.iter().zip(right).fold([0.0; 4], |sums, (a, b)| std::array::from_fn(|at| sums[at] + a[at] * b[at]));
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}
