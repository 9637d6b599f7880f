//! Finding lines that have too few others to cross, which a search by cells would take ages to notice.
//!
//! By Hall's theorem there are such lines exactly when a bipartite matching leaves one out.

use itertools::iproduct;

use super::lines::Lines;
use crate::search::Control;

const KINDS: [&str; 4] = ["row", "column", "rising diagonal", "falling diagonal"];

/// Describes some lines that each need a queen, and whose open cells lie on fewer lines of another kind.
pub(super) fn hall_violation(lines: &Lines, control: &Control) -> Option<String> {
    let pairs = iproduct!(0..lines.primary_kinds, 0..KINDS.len()).filter(|(primary, other)| primary != other);
    let violators =
        pairs.filter_map(|(primary, other)| Some((hall_set(lines, primary, other, control)?, primary, other)));
    let (size, primary, other) = violators.min()?;
    let (primary, other, room) = (KINDS[primary], KINDS[other], size - 1);
    Some(match room {
        0 => format!("a {primary} needs a queen, and has no open cell"),
        1 => format!("2 {primary}s need a queen each, and their open cells lie on one {other}"),
        _ => format!("{size} {primary}s need a queen each, and their open cells lie on only {room} {other}s"),
    })
}

/// Matches each line of one kind with its own line of the other. Where no augmenting path is left,
/// the lines that were reached outnumber those that they cross, and this is their number.
fn hall_set(lines: &Lines, primary: usize, other: usize, control: &Control) -> Option<usize> {
    let count = lines.kinds[3].end;
    let mut partner: Vec<Option<usize>> = vec![None; count];
    // The search that last came to a line, and the line that it came from.
    let mut reached = vec![(usize::MAX, 0); count];
    for first in lines.kinds[primary].clone().take_while(|_| !control.stopped()) {
        let (mut queue, mut next, mut end) = (vec![first], 0, None);
        while end.is_none() {
            let Some(&from) = queue.get(next) else { return Some(queue.len()) };
            next += 1;
            for crossed in lines.cells(from).iter().map(|&cell| lines.through(cell)[other]) {
                if reached[crossed].0 != first {
                    reached[crossed] = (first, from);
                    let Some(line) = partner[crossed] else {
                        end = Some(crossed);
                        break;
                    };
                    queue.push(line);
                }
            }
        }
        while let Some(crossed) = end {
            let from = reached[crossed].1;
            partner[crossed] = Some(from);
            end = partner[from].replace(crossed);
        }
    }
    None
}
