use itertools::Itertools;

use super::*;
use crate::puzzles::queens::board::Board;
use crate::puzzles::queens::tests::{listed, random_board};
use crate::search::{Shard, Vectors};

#[test]
fn every_vector_unit_counts_and_lists_what_the_scalar_one_does() {
    let control = Control::default().with_threads(1);
    let empty = [(11, false), (13, true)].map(|(size, toroidal)| Board { size, toroidal, ..Board::default() });
    let mut solutions = 0;
    for board in empty.into_iter().chain((0..62).map(|seed| random_board(2 + seed as usize / 2, 12, seed))) {
        let Ok(position) = Position::given(&board) else { continue };
        let sweep = Sweep::new(&position, Group::of(&board));
        let results = Vectors::available().into_iter().map(|vectors| {
            let control = control.with_vectors(vectors);
            let list = listed(|sink| sweep.list(Solutions::All, &control, sink));
            assert_eq!(sweep.count(Solutions::All, &control), Tally::exact(list.len()), "{}", vectors.name);
            (vectors.name, list)
        });
        let mut results = results.collect_vec();
        let (last, expected) = results.pop().unwrap();
        assert_eq!(last, "scalar");
        results.iter().for_each(|(name, list)| assert!(*list == expected, "{name}: {board:?}"));
        solutions += expected.len();
    }
    assert!(solutions > 10_000);
}

#[test]
fn no_shard_of_an_empty_board_tries_twice_as_many_cells_as_the_mean() {
    let board = Board { size: 14, ..Board::default() };
    let sweep = Sweep::new(&Position::given(&board).unwrap(), Group::of(&board));
    let nodes = (1..=8).map(|index| {
        let control = Control::default().with_shard(format!("{index}/8").parse::<Shard>().unwrap());
        sweep.count(Solutions::All, &control);
        control.monitor().stats()[&Stat::Nodes]
    });
    let nodes = nodes.collect_vec();
    assert!(nodes.iter().all(|shard| 4 * shard < nodes.iter().sum()), "{nodes:?}");
}
