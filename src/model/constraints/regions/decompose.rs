//! Each piece has one root, which sends a unit of flow to each of its vertices; what it sends is the size.

use super::Regions;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Connected, Domain, Expr, Graph, Halt, IntVar, Model, Negate, Value, eq, ne};

impl Decompose for Regions {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let (count, present) = (self.graph.vertices.len(), self.graph.present(out)?);
        out.expect(self.graph.edges.len() as u64)?;
        let mut listed = vec![None; count];
        self.sizes.iter().for_each(|&(vertex, var)| listed[vertex] = Some(var));
        let widest = self.sizes.iter().map(|&(_, var)| out.domain(var).max()).max().unwrap_or(0);
        let is_each_sized = self.has_one_each || self.sizes.len() == count;
        let largest = if is_each_sized { widest.clamp(1, count.max(1) as Value) } else { count as Value };
        // For each vertex: the number of its root, the size of its piece, and the flow that comes in less what goes out.
        let (mut roots, mut sizes, mut inflows) = (Vec::new(), Vec::new(), Vec::new());
        for (vertex, (&present, listed)) in (0..).zip(present.iter().zip(listed)) {
            let root = out.helper((0..count as Value).into())?;
            let size = listed.map_or_else(|| out.helper((0..=largest).into()), Ok)?;
            out.linear(&eq(size, 0).when(!present))?;
            let mut inflow = -out.count([present])?;
            if self.has_one_each && listed.is_some() {
                out.clause(&[root.is(vertex)])?;
                inflow = inflow + size;
            } else if !self.has_one_each {
                let supply = out.helper((0..=largest).into())?;
                out.linear(&eq(supply, size).when(root.is(vertex)))?;
                out.clause(&[root.is(vertex), supply.at_most(0)])?;
                inflow = inflow + supply;
            }
            roots.push(root);
            sizes.push(size);
            inflows.push(inflow);
        }
        for (a, b, needs) in self.graph.joins() {
            let (joins, flow) = (out.flag()?, out.helper((1 - largest..largest).into())?);
            out.implies_any(!joins, needs.iter().map(|&lit| !lit))?;
            needs.iter().try_for_each(|&lit| out.clause(&[!joins, lit]))?;
            out.linear(&eq(roots[a], roots[b]).when(joins))?;
            out.linear(&eq(sizes[a], sizes[b]).when(joins))?;
            out.linear(&eq(flow, 0).when(!joins))?;
            inflows[a] = inflows[a].clone() - flow;
            inflows[b] = inflows[b].clone() + flow;
        }
        inflows.into_iter().try_for_each(|inflow: Expr| out.linear(&eq(inflow, 0)))
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.graph.uses(note);
        self.sizes.iter().for_each(|&(_, var)| note(var, Use::Value));
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        8 * self.graph.encoded_size()
    }
}

impl Negate for Regions {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let present = self.graph.present(out)?;
        let mut faults = Vec::new();
        for &(vertex, size) in &self.sizes {
            let fault = out.only_if(ne(size, 0))?;
            out.clause(&[!fault, !present[vertex]])?;
            faults.push(fault);
        }
        faults.push(out.case(|out| self.wrong_piece(out))?);
        out.clause(&faults)
    }
}

impl Regions {
    /// States that some piece has the wrong size, or the wrong number of listed vertices.
    fn wrong_piece(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let piece = self.graph.some_components(out)?;
        let vertices = piece.iter().copied().map(Some).collect();
        Connected(Graph { vertices, edges: self.graph.edges.clone() }).decompose(out)?;
        let (size, count) = (out.helper((0..=piece.len() as Value).into())?, out.count(piece.iter().copied())?);
        out.linear(&eq(size, count))?;
        let mut faults = Vec::new();
        for &(vertex, var) in &self.sizes {
            let fault = out.only_if(ne(var, size))?;
            out.clause(&[!fault, piece[vertex]])?;
            faults.push(fault);
        }
        if self.has_one_each {
            let listed = out.count(self.sizes.iter().map(|&(vertex, _)| piece[vertex]))?;
            faults.push(out.only_if(ne(listed, 1))?);
        }
        out.clause(&faults)
    }
}
