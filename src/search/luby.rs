//! The lengths of runs between restarts (Luby, Sinclair and Zuckerman, 1993).

/// The member of 1, 1, 2, 1, 1, 2, 4, … that has `index` before it.
pub fn luby(index: u64) -> u64 {
    let half = 1 << (index + 2).ilog2();
    if half == index + 2 { half / 2 } else { luby(index + 1 - half) }
}

#[test]
fn the_sequence_is_oeis_a182105() {
    assert!((0..16).map(luby).eq([1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8, 1]));
}
