//! Depth-first search over batches, on every core.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::batch::{Batch, Branch, Rules};
use super::lanes::{LANES, Lanes};
use crate::search::{Control, Ending, Flow, Shard, Stat, for_each_part, split};

/// The parts that a search is cut into for each thread or shard, so that their uneven sizes average out.
const PARTS_EACH: usize = 16;
/// Each waiting part keeps its parent batch in memory.
const MOST_PARTS: usize = 2048;

/// Takes a batch and those of its lanes that are solutions.
pub type Found<'a> = &'a (dyn Fn(&Batch, Lanes) -> Flow + Sync);

struct Search<'a> {
    rules: &'a Rules,
    found: Found<'a>,
    nodes: AtomicU64,
    dead_ends: AtomicU64,
}

/// Shows `found` every solution below the root that is in the control's shard.
pub fn search(rules: &Rules, root: Batch, control: &Control, found: Found) -> Ending {
    let search = Search { rules, found, nodes: 0.into(), dead_ends: 0.into() };
    let ending = search.whole(root, control).unwrap_or_else(|early| early);
    control.monitor().add(Stat::Nodes, search.nodes.into_inner());
    control.monitor().add(Stat::Conflicts, search.dead_ends.into_inner());
    ending
}

impl Search<'_> {
    /// Goes breadth first until there are parts enough to share out. Most searches end before that.
    fn whole(&self, root: Batch, control: &Control) -> Result<Ending, Ending> {
        let shard = control.shard();
        let sharers = if shard == Shard::WHOLE { control.threads() } else { shard.total() };
        // Every shard does this first stage, so only one may report what it finds.
        let reports = shard.index() == 1;
        let parts_below = |batch: Batch| {
            let (branches, batch) = (self.branches(&batch, reports, control)?, Arc::new(batch));
            Ok(branches.chunks(LANES).map(|branches| (batch.clone(), branches.to_vec())).collect_vec())
        };
        let wanted = (PARTS_EACH * sharers).min(MOST_PARTS);
        let parts = split(
            control,
            parts_below(root)?,
            wanted,
            |_| Some(()),
            |(parent, branches), parts| {
                parts.extend(parts_below(self.child(&parent, &branches, control)?)?);
                Ok(())
            },
        )?;
        let one_part = |(): &mut (), part: usize, control: &Control| {
            self.descend(&parts[part].0, &parts[part].1, control).err().unwrap_or(Ending::Exhausted)
        };
        Ok(for_each_part(control, parts.len(), || (), one_part).1)
    }

    fn descend(&self, parent: &Batch, branches: &[Branch], control: &Control) -> Result<(), Ending> {
        let batch = self.child(parent, branches, control)?;
        self.branches(&batch, true, control)?
            .chunks(LANES)
            .try_for_each(|branches| self.descend(&batch, branches, control))
    }

    /// The propagated batch of some branches, unless the search must stop.
    fn child(&self, parent: &Batch, branches: &[Branch], control: &Control) -> Result<Batch, Ending> {
        if control.stopped() || control.effort().is_some_and(|most| self.dead_ends.load(Relaxed) > most) {
            return Err(Ending::Stopped);
        }
        let mut batch = control.vectors().run(
            #[inline(always)]
            || parent.child(self.rules, branches),
        );
        batch.propagate(self.rules, control.vectors());
        self.nodes.fetch_add(branches.len() as u64, Relaxed);
        self.dead_ends.fetch_add(branches.len() as u64 - u64::from(batch.alive.count()), Relaxed);
        Ok(batch)
    }

    /// Reports a batch's solutions if asked to, and gives the branches of its other live lanes.
    fn branches(&self, batch: &Batch, reports: bool, control: &Control) -> Result<Vec<Branch>, Ending> {
        let (solved, branches) = control.vectors().run(
            #[inline(always)]
            || batch.branch(self.rules),
        );
        if reports && solved.any() && (self.found)(batch, solved).is_break() {
            Err(Ending::Enough)
        } else {
            Ok(branches)
        }
    }
}
