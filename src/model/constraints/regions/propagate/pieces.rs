//! The pieces that a graph falls into.

use std::ops::Range;

use crate::model::propagation::{Lists, refill};

/// An edge, seen from one end.
#[derive(Clone, Copy)]
pub struct Arc {
    pub edge: u32,
    pub to: u32,
}

/// The connected components under some of the edges, each with a spanning tree.
#[derive(Default)]
pub struct Pieces {
    /// For each vertex, the number of its piece.
    labels: Vec<u32>,
    /// The vertices piece by piece, each with the edge that led to it.
    members: Vec<Arc>,
    spans: Vec<Range<usize>>,
}

impl Pieces {
    pub fn find(&mut self, vertices: usize, arcs: &Lists<Arc>, joins: impl Fn(u32) -> bool) {
        refill(&mut self.labels, vertices, u32::MAX);
        self.members.clear();
        self.spans.clear();
        for root in 0..vertices {
            if self.labels[root] != u32::MAX {
                continue;
            }
            let (label, start) = (self.spans.len() as u32, self.members.len());
            self.labels[root] = label;
            self.members.push(Arc { edge: u32::MAX, to: root as u32 });
            let mut next = start;
            while let Some(&member) = self.members.get(next) {
                for &arc in &arcs[member.to as usize] {
                    if joins(arc.edge) && self.labels[arc.to as usize] == u32::MAX {
                        self.labels[arc.to as usize] = label;
                        self.members.push(arc);
                    }
                }
                next += 1;
            }
            self.spans.push(start..next);
        }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn of(&self, vertex: usize) -> usize {
        self.labels[vertex] as usize
    }

    #[inline]
    pub fn vertices(&self, piece: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.members[self.spans[piece].clone()].iter().map(|member| member.to as usize)
    }

    /// The edges of a piece's spanning tree.
    pub fn tree(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.members[self.spans[piece].clone()][1..].iter().map(|member| member.edge as usize)
    }
}
