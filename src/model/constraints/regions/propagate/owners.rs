//! With one listed vertex in each piece, a flag says which of them owns a vertex. A search learns far more about
//! those flags than about the graph, and each piece then has small propagators of its own.

use rustc_hash::FxHashMap;

use super::growth::Growth;
use super::radius::Radius;
use crate::model::constraints::connected::propagate::Connectivity;
use crate::model::propagation::{Narrowed, Poster, Propagate, Store};
use crate::model::{AtMostOne, Expr, Graph, Lit, Value, eq};

/// The most flags in all.
const MOST_FLAGS: usize = 1 << 18;

impl Growth {
    /// For each listed vertex, those near enough to be in its piece, itself first. `None` if they are too many.
    pub fn balls(&self, store: &Store) -> Option<Vec<Vec<usize>>> {
        let is_possible = |lit: &Lit| store.truth(*lit) != Some(false);
        let is_sure = |lit: &Lit| store.truth(*lit) == Some(true);
        // A listed vertex is its own, and so is whatever would be joined to it by merely being there.
        let mut claims = vec![None; self.rule.graph.vertices.len()];
        for &(seed, _) in &self.rule.sizes {
            for arc in &self.arcs[seed] {
                let own = self.rule.graph.vertices[arc.to as usize];
                if self.edges[arc.edge as usize].needs.iter().all(|lit| Some(*lit) == own || is_sure(lit)) {
                    claims[arc.to as usize] = Some(seed);
                }
            }
        }
        self.rule.sizes.iter().for_each(|&(seed, _)| claims[seed] = Some(seed));
        let (mut balls, mut room, mut seen_by) = (Vec::new(), MOST_FLAGS, vec![None; claims.len()]);
        for &(seed, size) in &self.rule.sizes {
            let (mut ball, mut layer) = (vec![seed], 0..1);
            seen_by[seed] = Some(seed);
            for _ in 1..store.max(size).min(claims.len() as Value) {
                for place in layer.clone() {
                    for arc in &self.arcs[ball[place]] {
                        let to = arc.to as usize;
                        let is_free = seen_by[to] != Some(seed) && claims[to].is_none_or(|owner| owner == seed);
                        if is_free && self.edges[arc.edge as usize].needs.iter().all(is_possible) {
                            seen_by[to] = Some(seed);
                            ball.push(to);
                        }
                    }
                }
                layer = layer.end..ball.len();
            }
            room = room.checked_sub(ball.len())?;
            balls.push(ball);
        }
        Some(balls)
    }

    pub fn post_owners(&self, balls: &[Vec<usize>], poster: &mut impl Poster) -> Narrowed {
        let vertices = &self.rule.graph.vertices;
        let edge_lits: Vec<_> =
            self.rule.graph.edges.iter().filter(|edge| edge.0 != edge.1).map(|edge| edge.2).collect();
        let mut owners = vec![Vec::new(); vertices.len()];
        for (ball, &(_, size)) in balls.iter().zip(&self.rule.sizes) {
            let places: FxHashMap<_, _> = ball.iter().copied().zip(0_usize..).collect();
            let flags: Vec<_> = ball.iter().map(|_| poster.flag()).collect();
            let mut piece = Graph::of_vertices(flags.iter().copied(), []);
            for (place, (&vertex, &flag)) in ball.iter().zip(&flags).enumerate() {
                owners[vertex].push(flag);
                if place > 0 {
                    poster.clause([!flag, flags[0]]);
                }
                for arc in &self.arcs[vertex] {
                    let (lit, other) = (edge_lits[arc.edge as usize], places.get(&(arc.to as usize)).copied());
                    let unless = [lit, vertices[arc.to as usize]].into_iter().flatten().map(|lit| !lit);
                    poster.clause(unless.chain([!flag]).chain(other.map(|other| flags[other])));
                    piece.edges.extend(other.filter(|&other| other < place).map(|other| (place, other, lit)));
                }
            }
            eq(flags.iter().map(|flag| flag.var).sum::<Expr>(), size).post(poster)?;
            if ball.len() > 1 {
                poster.add(Radius::new(&piece, size));
                poster.add(Connectivity::new(&piece, false));
            }
        }
        for (flags, &present) in owners.into_iter().zip(vertices) {
            present
                .into_iter()
                .flat_map(|present| flags.iter().map(move |&flag| [!flag, present]))
                .for_each(|clause| poster.clause(clause));
            poster.clause(flags.iter().copied().chain(present.map(|present| !present)));
            if flags.len() > 1 {
                AtMostOne(flags).post(poster)?;
            }
        }
        Ok(())
    }
}
