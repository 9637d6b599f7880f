//! An order of reading, worked out to the last bit: which rules each variable touches, and where their states lie.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::field::{Field, MOST_WORDS};
use super::symmetry::{Symmetry, symmetries};
use crate::backend::count::part::Part;
use crate::model::counting::{Reader, Reading, State};
use crate::model::{Domain, IntVar, Role, Value};
use crate::search::Control;

/// The most values of one variable that are tried from one state.
const MOST_VALUES: u64 = 1 << 24;
/// The most rules that may be open, summed over the steps.
const MOST_CROSSINGS: usize = 1 << 24;

/// Readers by rule and order, since plans have many in common.
pub(super) type Readers = FxHashMap<(usize, Vec<IntVar>), Option<Arc<dyn Reader>>>;

/// The steps form a tree, in which a parent comes before its children, and the variables of a rule lie on one branch.
pub(in crate::backend::count) struct Plan {
    pub steps: Vec<Step>,
    /// The length of a key.
    pub words: usize,
}

pub(in crate::backend::count) struct Step {
    pub var: IntVar,
    pub role: Role,
    pub(super) domain: Domain,
    touches: Vec<Touch>,
    /// The fields of the rules that are open before it.
    pub(super) entering: Vec<u64>,
    /// Those of them that it reads.
    pub(super) touched: Vec<u64>,
    /// The first step of each piece that the unread variables fall into.
    pub(super) children: Vec<usize>,
    /// A guess at the binary logarithm of the number of states before it.
    pub(super) breadth: f64,
    /// The states after it that have equally many completions.
    pub(super) symmetry: Option<Symmetry>,
}

struct Touch {
    reader: Arc<dyn Reader>,
    place: usize,
    field: Field,
    /// The state to read from, if this is the rule's first variable.
    start: Option<State>,
    is_last: bool,
}

/// A rule's way through a plan.
pub(super) struct Course {
    pub reader: Arc<dyn Reader>,
    /// The steps that read its variables, rising.
    pub steps: Vec<usize>,
    pub field: Field,
}

impl Course {
    /// The place of its first variable from a step on.
    pub fn place_at(&self, step: usize) -> usize {
        self.steps.partition_point(|&own| own < step)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Each step has one child.
    Path,
    /// It forks wherever the unread variables come apart.
    Tree,
}

impl Plan {
    /// `None` if the states do not fit in a key, or the control stops.
    pub(super) fn new(
        part: &Part,
        order: &[u32],
        shape: Shape,
        readers: &mut Readers,
        control: &Control,
    ) -> Option<Self> {
        let mut step_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(step, &var)| step_of[var as usize] = step);
        let (mut courses, mut touching) = (Vec::new(), vec![Vec::new(); order.len()]);
        for (number, rule) in part.rules.iter().enumerate() {
            let steps = rule.scope.iter().map(|&var| step_of[var as usize]).sorted_unstable().collect_vec();
            let vars = steps.iter().map(|&step| part.vars[order[step] as usize]).collect_vec();
            let reader = readers.entry((number, vars)).or_insert_with_key(|(_, vars)| {
                (!control.stopped()).then(|| rule.condition.reader(&Reading::new(vars, &part.domains)))?.map(Arc::from)
            });
            steps.iter().for_each(|&step| touching[step].push(number));
            courses.push(Course { reader: reader.clone()?, steps, field: Field::default() });
        }
        let children = match shape {
            Shape::Path => (1..=order.len()).map(|next| Vec::from_iter((next < order.len()).then_some(next))).collect(),
            Shape::Tree => forks(&courses, &touching),
        };
        let open = open_rules(&courses, &touching, &children)?;

        let (mut steps, mut words) = (Vec::new(), 1);
        for (step, children) in children.into_iter().enumerate() {
            let (mut entering, mut touched, mut staying) = ([0; MOST_WORDS], [0; MOST_WORDS], [0; MOST_WORDS]);
            let mut breadth = 0.0;
            for course in open[step].iter().map(|&rule| &courses[rule]) {
                let place = course.place_at(step);
                breadth += course.reader.breadth(place - 1);
                course.field.fill(&mut entering);
                if course.steps[place] == step {
                    course.field.fill(&mut touched);
                }
                if course.steps.last() != Some(&step) {
                    course.field.fill(&mut staying);
                }
            }
            let (mut domain, mut touches) = (part.domain(order[step]).clone(), Vec::new());
            for &rule in &touching[step] {
                let course = &mut courses[rule];
                let (place, reader) = (course.place_at(step), course.reader.clone());
                let is_last = place + 1 == course.steps.len();
                if place == 0 && !is_last {
                    course.field = Field::allocate(reader.bits(), &mut staying)?;
                    words = words.max(course.field.words());
                }
                if reader.start().is_none() {
                    domain = Domain::from_iter([]);
                }
                let start = (place == 0).then(|| reader.start().unwrap_or(0));
                touches.push(Touch { reader, place, field: course.field, start, is_last });
            }
            // A rule that ends here is the likeliest to refuse a value.
            touches.sort_by_key(|touch| !touch.is_last);
            let (var, role) = (part.vars[order[step] as usize], part.role(order[step]));
            let (entering, touched) = (entering[..words].to_vec(), touched[..words].to_vec());
            steps.push(Step { var, role, domain, touches, entering, touched, children, breadth, symmetry: None });
        }
        if shape == Shape::Path && !part.has_hidden() {
            let found = symmetries(&steps, &courses, &touching, &open);
            steps.iter_mut().zip(found).for_each(|(step, symmetry)| step.symmetry = symmetry);
        }
        Some(Self { steps, words })
    }

    pub(super) fn has_forks(&self) -> bool {
        self.steps.iter().any(|step| step.children.len() > 1)
    }
}

/// For each step, the first steps of the pieces that the later variables of its own piece fall into.
fn forks(courses: &[Course], touching: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut pieces, mut firsts) = (UnionFind::<usize>::new(touching.len()), (0..touching.len()).collect_vec());
    let mut children = vec![Vec::new(); touching.len()];
    for (step, rules) in touching.iter().enumerate().rev() {
        for &next in rules.iter().filter_map(|&rule| courses[rule].steps.get(courses[rule].place_at(step) + 1)) {
            let first = firsts[pieces.find_mut(next)];
            if pieces.union(step, next) {
                children[step].push(first);
                firsts[pieces.find_mut(step)] = step;
            }
        }
    }
    children
}

/// For each step, the rules that have a variable above it and another at it or below.
fn open_rules(courses: &[Course], touching: &[Vec<usize>], children: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
    let (mut open, mut allowance) = (vec![Vec::new(); touching.len()], MOST_CROSSINGS);
    for step in (0..touching.len()).rev() {
        let ending = touching[step].iter().filter(|&&rule| courses[rule].steps.last() == Some(&step));
        let below = children[step].iter().flat_map(|&child| &open[child]);
        open[step] = below.chain(ending).copied().filter(|&rule| courses[rule].steps[0] < step).collect_vec();
        allowance = allowance.checked_sub(open[step].len()).filter(|_| open[step].len() <= MOST_WORDS * 64)?;
    }
    Some(open)
}

impl Step {
    /// Shows `visit` each value that the rules allow, with the new states of the rules that it touches in an otherwise
    /// empty key. Returns the work, or `None` if there are too many values.
    #[inline]
    pub(super) fn moves(&self, key: &[u64], next: &mut [u64], mut visit: impl FnMut(Value, &mut [u64])) -> Option<u64> {
        let state = |touch: &Touch| touch.start.unwrap_or_else(|| touch.field.get(key));
        let mut ranks = 0..self.domain.size();
        if ranks.end > 2 {
            let ranges = self.touches.iter().map(|touch| touch.reader.range(touch.place, state(touch)));
            let (low, high) = ranges.fold((Value::MIN, self.domain.max()), |a, b| (a.0.max(b.0), a.1.min(b.1)));
            ranks = self.domain.rank(low)..self.domain.rank(high.saturating_add(1));
        }
        let values = Some(ranks.end.saturating_sub(ranks.start)).filter(|&values| values <= MOST_VALUES)?;
        'values: for value in ranks.map(|rank| self.domain.nth(rank)) {
            next.fill(0);
            for touch in &self.touches {
                let Some(state) = touch.reader.read(touch.place, state(touch), value) else { continue 'values };
                if !touch.is_last {
                    touch.field.toggle(next, state);
                }
            }
            visit(value, next);
        }
        Some(3 * (1 + values) * self.touches.len() as u64)
    }
}
