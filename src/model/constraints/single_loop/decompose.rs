//! Each point has two edges or none, and those with two are connected.

use super::Loop;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Connected, Domain, Graph, Halt, IntVar, Lit, Model, Negate, eq, ne};

impl Loop {
    /// Gives each point two edges or none, and some point two. Returns whether each has them.
    pub(crate) fn degrees(&self, out: &mut dyn Primitives) -> Result<Vec<Lit>, Halt> {
        let visited = out.flags(self.points)?;
        out.clause(&visited)?;
        for (star, visited) in self.stars().into_iter().zip(&visited) {
            let degree = out.count(star)?;
            out.linear(&eq(degree, 2 * visited.var))?;
        }
        Ok(visited)
    }
}

impl Decompose for Loop {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let visited = self.degrees(out)?;
        Connected(Graph::new(visited, self.edges.iter().copied())).decompose(out)
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.graph().uses(note);
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        self.graph().encoded_size()
    }
}

impl Negate for Loop {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let visited = out.flags(self.points)?;
        let mut faults = vec![out.case(|out| visited.iter().try_for_each(|&point| out.clause(&[!point])))?];
        for (star, &visited) in self.stars().into_iter().zip(&visited) {
            star.iter().try_for_each(|&edge| out.clause(&[!edge, visited]))?;
            out.implies_any(visited, star.iter().copied())?;
            let degree = out.count(star)?;
            faults.push(out.only_if(ne(degree, 2 * visited.var))?);
        }
        faults.push(out.case(|out| Connected(Graph::new(visited, self.edges.iter().copied())).negate(out))?);
        out.clause(&faults)
    }
}
