//! The load is checked whenever a task starts (Schutt, Feydy, Stuckey and Wallace, 2011).

use super::Cumulative;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{Domain, Expr, Halt, IntVar, Lit, Model, Negate, Unit, eq, gt, le, lt};

impl Decompose for Cumulative {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.expect(self.tasks.len().pow(2) as u64)?;
        self.amounts().try_for_each(|var| out.clause(&[var.at_least(0)]))?;
        for (time, _) in &self.tasks {
            let mut load = Expr::default();
            for &(task, demand) in &self.tasks {
                let is_running = out.flag()?;
                let ways = [out.only_if(lt(time.start, task.start))?, out.only_if(le(task.end(), time.start))?];
                out.implies_any(!is_running, ways)?;
                load = load + share(demand, is_running, out)?;
            }
            out.linear(&le(load, self.capacity))?;
        }
        Ok(())
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars().into_iter().for_each(|var| note(var, Use::Bound));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        2 * literals(model, self.vars()) * self.tasks.len() as u64
    }
}

impl Negate for Cumulative {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let mut faults: Vec<_> = self.amounts().map(|var| var.at_most(-1)).collect();
        let starts = self.tasks.iter().map(|task| (out.domain(task.0.start).min(), out.domain(task.0.start).max()));
        let (first, last) = starts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (time, mut load) = (out.helper((first..=last).into())?, Expr::default());
        for &(task, demand) in &self.tasks {
            let is_running = out.only_if(le(task.start, time))?;
            out.linear(&lt(time, task.end()).when(is_running))?;
            load = load + share(demand, is_running, out)?;
        }
        faults.push(out.only_if(gt(load, self.capacity))?);
        out.clause(&faults)
    }
}

/// The demand if the flag is true, and otherwise 0.
fn share(demand: IntVar, flag: Lit, out: &mut dyn Primitives) -> Result<Expr, Halt> {
    let (min, max) = (out.domain(demand).min(), out.domain(demand).max());
    if min == max {
        return Ok(min * flag.var);
    }
    let share = out.helper((min.min(0)..=max.max(0)).into())?;
    out.linear(&eq(share, demand).when(flag))?;
    out.linear(&eq(share, 0).when(!flag))?;
    Ok(share.into())
}
