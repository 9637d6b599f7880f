//! Reading shards' results, and refusing any set that is not exactly one search.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;
use serde::Deserialize;

use crate::puzzle::{InputError, Source};
use crate::report::Verdict;
use crate::report::answers::JsonLine;
use crate::report::shard::{FORMAT, Search, Task};
use crate::search::{Shard, Value};

const MOST_NAMED: usize = 20;

/// One shard's result.
pub(super) struct Part<'a> {
    pub file: &'a str,
    pub shard: Shard,
    pub found: BigUint,
    pub objective: Option<Value>,
    /// What it proved that none of its answers beats.
    pub bound: Option<Value>,
    /// Only a search for one solution or the best is of use unfinished.
    pub is_finished: bool,
    /// Whether an outside solver's word is all that shows the shard to hold nothing more.
    pub is_unverified: bool,
    /// The text of each `"solution"`.
    pub solutions: Vec<&'a str>,
}

#[derive(Deserialize)]
struct Record {
    status: Verdict,
    shard: String,
    found: String,
    objective: Option<Value>,
    bound: Option<Value>,
    verified: Option<bool>,
    search: Search,
}

/// The search and its parts in order, of which there is at least one.
pub(super) fn read_all(sources: &[Source]) -> Result<(Search, Vec<Part<'_>>), InputError> {
    let mut all = sources.iter().map(read).flatten_ok();
    let (search, first) = all.next().unwrap_or_else(|| Err(InputError::new("name the shards' results")))?;
    let mut parts = vec![first];
    for next in all {
        let (other, part) = next?;
        if let Some(difference) = difference((&search, &parts[0]), (&other, &part)) {
            let (first, shard, file) = (parts[0].file, part.shard, part.file);
            return Err(InputError::new(format!(
                "shard {shard} in {file} is of another search than {first}: {difference}"
            )));
        }
        parts.push(part);
    }
    parts.sort_by_key(|part| part.shard.index());
    if let Some((first, again)) = parts.iter().tuple_windows().find(|(first, again)| first.shard == again.shard) {
        return Err(InputError::new(format!(
            "shard {} is repeated: in {} and in {}",
            first.shard, first.file, again.file
        )));
    }
    let total = parts[0].shard.total();
    let missing =
        (1..=total).filter(|index| parts.binary_search_by_key(index, |part| part.shard.index()).is_err()).collect_vec();
    if !missing.is_empty() {
        let named = missing.iter().take(MOST_NAMED).map(|index| format!("{index}/{total}")).join(", ");
        let more = if missing.len() > MOST_NAMED { ", …" } else { "" };
        return Err(InputError::new(format!("missing {} of the {total} shards: {named}{more}", missing.len())));
    }
    let has_answer = search.task == Task::Solve && parts.iter().any(|part| !part.found.is_zero());
    match parts.iter().find(|part| !part.is_finished && !has_answer) {
        Some(Part { shard, file, .. }) => {
            Err(unfinished(InputError::new(format!("shard {shard} is unfinished: {file} says that it was stopped"))))
        }
        None => Ok((search, parts)),
    }
}

fn difference((search, part): (&Search, &Part), (other, other_part): (&Search, &Part)) -> Option<&'static str> {
    let checks = [
        (search.instance != other.instance, "the instances differ"),
        (search.task != other.task || search.up_to_symmetry != other.up_to_symmetry, "the tasks differ"),
        (part.shard.total() != other_part.shard.total(), "the numbers of shards differ"),
        (search.auto != other.auto, "`auto` and a named back end cut the work differently"),
        (search.version != other.version, "two versions of gordian may cut the work differently"),
        (
            search.task != Task::Solve
                && part.is_finished
                && other_part.is_finished
                && part.objective != other_part.objective,
            "the optima differ",
        ),
    ];
    checks.into_iter().find(|&(differs, _)| differs).map(|(_, how)| how)
}

/// The shards in one file, each a run of solution lines and then a summary line.
fn read(source: &Source) -> Result<Vec<(Search, Part<'_>)>, InputError> {
    let (mut parts, mut solutions) = (Vec::new(), Vec::new());
    for line in source.text().lines().filter(|line| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(JsonLine { solution: Some(solution), .. }) => solutions.push(solution.get()),
            Err(error) if error.is_eof() => {
                return Err(unfinished(source.error_on(line, "this shard's result is cut short")));
            }
            _ => parts.push(close(source, line, std::mem::take(&mut solutions))?),
        }
    }
    if parts.is_empty() || !solutions.is_empty() {
        return Err(unfinished(InputError::new(format!(
            "{} is unfinished: it does not end with a summary line",
            source.name()
        ))));
    }
    Ok(parts)
}

fn close<'a>(source: &'a Source, line: &str, solutions: Vec<&'a str>) -> Result<(Search, Part<'a>), InputError> {
    let foreign = || source.error_on(line, "this is not the result of a shard").help("run with --shard I/N --json");
    let Record { status, shard, found, objective, bound, verified, search } =
        serde_json::from_str(line).map_err(|_| foreign())?;
    let (shard, found): (Shard, BigUint) = shard.parse().ok().zip(found.parse().ok()).ok_or_else(foreign)?;
    let all_there = match search.task {
        Task::Solve => found.is_zero() == solutions.is_empty(),
        Task::List => found == solutions.len().into(),
        Task::Count => solutions.is_empty(),
    };
    if search.format > FORMAT {
        Err(source.error_on(line, format!("this result is in format {}, which needs a newer gordian", search.format)))
    } else if !all_there {
        Err(unfinished(source.error_on(
            line,
            format!("shard {shard} found {found}, but {} solutions precede this line", solutions.len()),
        )))
    } else {
        Ok((
            search,
            Part {
                file: source.name(),
                shard,
                found,
                objective,
                bound,
                is_finished: status == Verdict::Partial,
                is_unverified: verified == Some(false),
                solutions,
            },
        ))
    }
}

fn unfinished(error: InputError) -> InputError {
    error.help("run that shard again, to its end")
}
