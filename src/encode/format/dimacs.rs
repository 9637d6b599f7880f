//! DIMACS CNF and WCNF.

use std::io::Write;

use itertools::Itertools;

use super::{ClauseWriter, Export, Format, Key};
use crate::encode::cnf::Drain;
use crate::encode::sum::Term;
use crate::encode::{Cnf, Encoder, Encoding, Halt, Size, Wide};
use crate::model::Sense;
use crate::search::{Control, Stat};

/// An objective's cost, as a constant plus terms.
type Cost = (Sense, Wide, Vec<Term>);

pub(super) fn write(export: &Export, encoding: Encoding, out: &mut dyn Write, control: &Control) -> Result<(), Halt> {
    let is_weighted = matches!(export.format, Format::Wcnf(_));
    let mut discard = |_: &[_]| Ok(());
    let (measured, cost) = encode(export, encoding, control, &mut discard)?;
    let size = measured.cnf.size();
    control.monitor().add(Stat::Variables, size.variables);
    control.monitor().add(Stat::Clauses, size.clauses);

    export.comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(out, "c encoding {encoding}")?;
    match &cost {
        Some((Sense::Minimize, base, _)) => writeln!(out, "c objective = {base} + cost")?,
        Some((Sense::Maximize, base, _)) => writeln!(out, "c objective = {} - cost", -base)?,
        None => {}
    }
    Key::write(size.variables, export.answer_names().map(|(var, name)| (name, measured.layout(var))), out)?;
    if !is_weighted {
        writeln!(out, "c t pmc\np cnf {} {}", size.variables, size.clauses)?;
    }
    // Some counters take only one such line. An answer with no variables gets it too, or all would be shown.
    let shown = export.model.answer_vars().iter().flat_map(|&var| measured.layout(var).block.bits());
    writeln!(out, "c p show {}", shown.map(|bit| bit.dimacs()).chain([0]).format(" "))?;
    drop(measured);

    let mut writer = ClauseWriter::new(out, if is_weighted { "h " } else { "" });
    encode(export, encoding, control, &mut |run| writer.write(run))?;
    for part in cost.iter().flat_map(|(_, _, terms)| terms).flat_map(Term::parts) {
        writeln!(out, "{} {} 0", part.weight, (!part.bit).dimacs())?;
    }
    Ok(())
}

/// Sends every hard clause to `drain`.
fn encode<'a>(
    export: &Export,
    encoding: Encoding,
    control: &'a Control,
    drain: Drain<'a>,
) -> Result<(Encoder<'a>, Option<Cost>), Halt> {
    let mut encoder = Encoder::new(export.model, encoding, Cnf::streaming(Size::MOST_EXPORTED, control, drain))?;
    let mut cost = None;
    if let (Format::Wcnf(_), Some(objective)) = (export.format, export.model.objective()) {
        let (base, terms) = encoder.cost(objective)?;
        cost = Some((objective.sense, base, terms));
    }
    encoder.cnf.flush()?;
    Ok((encoder, cost))
}
