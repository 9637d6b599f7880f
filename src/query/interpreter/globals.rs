//! What the global constraints mean, and which cells break them.

use std::convert::Infallible;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::{Datum, Member, is_true, number};
use crate::puzzle::{InputError, counted};
use crate::query::Output;
use crate::query::builtin::Global;
use crate::query::lists;
use crate::query::meter::Meter;
use crate::query::quote::listed;
use crate::search::Value;

type Grid = lists::Grid<Infallible>;

/// Why a constraint does not hold.
pub struct Reason(pub String);

type Checked<T = ()> = Result<T, Reason>;

impl From<Box<InputError>> for Reason {
    fn from(error: Box<InputError>) -> Self {
        Self(error.message().into())
    }
}

fn undefined() -> Reason {
    Reason("a value is undefined".into())
}

pub fn check(global: Global, arguments: &[Datum], meter: &mut Meter) -> Checked {
    let first = &arguments[0];
    match (global, &arguments[1..]) {
        (Global::Connected, []) if starts_with_vertex(first) => {
            Network::of_edges(first, None, meter)?.check_one_piece()
        }
        (Global::Connected, []) => Network::of_cells(&Grid::new(first, meter)?, meter).check_one_piece(),
        (Global::Connected, [edges]) => Network::of_edges(edges, Some(first), meter)?.check_one_piece(),
        (Global::Loop, []) => Network::of_edges(first, None, meter)?.check_one_loop(),
        (Global::Loop, [down]) => {
            Network::of_lattice(&Grid::new(first, meter)?, &Grid::new(down, meter)?).check_one_loop()
        }
        (Global::Circuit, _) => circuit(first, meter),
        (Global::Runs, [lengths]) => runs(first, lengths, meter),
        (Global::Automaton, [start, transitions, accepting]) => automaton(first, start, transitions, accepting, meter),
        (Global::Islands, [sizes]) => islands(&Grid::new(first, meter)?, &Grid::new(sizes, meter)?, meter),
        (Global::Cumulative, [.., capacity]) => {
            cumulative(&numbers(&arguments[..3], meter)?, number(capacity).ok_or_else(undefined)?)
        }
        _ => no_overlap(&numbers(arguments, meter)?),
    }
}

/// For each cell, the size of its piece.
pub fn areas(cells: &Datum, meter: &mut Meter) -> Option<Datum> {
    let pieces = Network::of_cells(&Grid::new(cells, meter).ok()?, meter).pieces();
    let mut sizes = vec![Datum::Number(0); cells.size() as usize];
    for piece in pieces {
        piece.iter().for_each(|&cell| sizes[cell] = Datum::Number(piece.len() as Value));
    }
    Grid::refilled(cells, &mut sizes.into_iter(), meter).ok()
}

/// The vertices and edges that are there.
#[derive(Default)]
struct Network {
    /// The name of each vertex, or `None` if it is not there. Names are empty unless cells are traced.
    names: Vec<Option<String>>,
    edges: Vec<(usize, usize)>,
}

impl Network {
    /// Cells that are neither false nor undefined, joined where equal ones share a side.
    fn of_cells(grid: &Grid, meter: &Meter) -> Self {
        let cells = grid.members().map(|cell| cell.datum.output()).collect_vec();
        let name = |(at, cell): (usize, &Member)| {
            let indices = || format!("[{}]", grid.indices(at / grid.width, at % grid.width).iter().format(","));
            (!matches!(cell.datum, Datum::Undefined | Datum::Truth(false))).then(|| name_of(cell, meter, indices))
        };
        let mut network = Self { names: grid.members().enumerate().map(name).collect(), edges: Vec::new() };
        for (row, column) in iproduct!(0..grid.rows.len(), 0..grid.width) {
            let at = row * grid.width + column;
            let others = [(column > 0).then(|| at - 1), (row > 0).then(|| at - grid.width)];
            network.edges.extend(
                others.into_iter().flatten().filter(|&other| cells[other] == cells[at]).map(|other| (other, at)),
            );
        }
        network
    }

    fn of_lattice(across: &Grid, down: &Grid) -> Self {
        let (height, width) = (across.rows.len(), across.width + 1);
        let names =
            iproduct!(1..=height, 1..=width).map(|(row, column)| Some(format!("point [{row},{column}]"))).collect();
        let mut edges = Vec::new();
        for (grid, step) in [(across, 1), (down, width)] {
            for (row, line) in grid.rows.iter().enumerate() {
                edges.extend(
                    line.data().positions(is_true).map(|column| (row * width + column, row * width + column + step)),
                );
            }
        }
        edges.retain(|&(_, end)| end < height * width);
        Self { names, edges }
    }

    fn of_edges(edges: &Datum, vertices: Option<&Datum>, meter: &mut Meter) -> Checked<Self> {
        let (mut network, mut numbers) = (Self::default(), FxHashMap::default());
        if let Some(vertices) = vertices {
            let list = vertices.members(meter)?;
            for (place, vertex) in list.members.iter().enumerate() {
                numbers.insert(list.keys.nth(place), place);
                network
                    .names
                    .push(is_true(&vertex.datum).then(|| name_of(vertex, meter, || list.keys.nth(place).to_string())));
            }
        }
        for edge in edges.constant("an edge", meter)?.members() {
            let parts = Output::members(edge);
            let mut number = |end: &Output| {
                *numbers.entry(end.clone()).or_insert_with(|| {
                    network.names.push(Some(end.to_string()));
                    network.names.len() - 1
                })
            };
            let ends: Option<(usize, usize)> = parts.iter().take(2).map(|end| number(end)).collect_tuple();
            network
                .edges
                .extend(ends.filter(|_| parts.get(2).is_none_or(|&is_there| *is_there == Output::Truth(true))));
        }
        Ok(network)
    }

    /// Found by flooding.
    fn pieces(&self) -> Vec<Vec<usize>> {
        let mut adjacent = vec![Vec::new(); self.names.len()];
        for &(a, b) in &self.edges {
            adjacent[a].push(b);
            adjacent[b].push(a);
        }
        let (mut is_waiting, mut pieces) = (self.names.iter().map(Option::is_some).collect_vec(), Vec::new());
        for start in 0..self.names.len() {
            let (mut piece, mut front) = (Vec::new(), vec![start]);
            while let Some(vertex) = front.pop() {
                if std::mem::take(&mut is_waiting[vertex]) {
                    piece.push(vertex);
                    front.extend(&adjacent[vertex]);
                }
            }
            piece.sort_unstable();
            pieces.extend(Some(piece).filter(|piece| !piece.is_empty()));
        }
        pieces
    }

    fn named(&self, vertices: &[usize]) -> String {
        listed(&vertices.iter().filter_map(|&vertex| self.names[vertex].as_ref()).collect_vec())
    }

    fn check_one_piece(&self) -> Checked {
        let pieces = self.pieces().into_iter().sorted_by_key(Vec::len).collect_vec();
        let [smallest, .., largest] = &pieces[..] else { return Ok(()) };
        let (apart, rest) = (self.named(smallest), self.named(&largest[..1]));
        Err(Reason(format!("there are {} pieces, and nothing joins {apart} to {rest}", pieces.len())))
    }

    fn check_one_loop(mut self) -> Checked {
        let degrees = self.edges.iter().flat_map(|&(a, b)| [a, b]).counts();
        for point in 0..self.names.len() {
            match degrees.get(&point) {
                None => self.names[point] = None,
                Some(2) => {}
                Some(1) => return Err(Reason(format!("the line ends at {}", self.named(&[point])))),
                Some(degree) => return Err(Reason(format!("{degree} lines meet at {}", self.named(&[point])))),
            }
        }
        match &self.pieces()[..] {
            [] => Err(Reason("there is no line".into())),
            [_] => Ok(()),
            loops => Err(Reason(format!(
                "there are {} loops, through {}",
                loops.len(),
                self.named(&loops.iter().map(|one| one[0]).collect_vec())
            ))),
        }
    }
}

fn starts_with_vertex(list: &Datum) -> bool {
    let Datum::List(list) = list else { return false };
    let Some(Datum::List(first)) = list.data().next() else { return false };
    first.data().next().is_some_and(|start| !matches!(start, Datum::Truth(_) | Datum::Undefined))
}

/// The unknown that a member comes from, or else its place.
fn name_of(member: &Member, meter: &Meter, place: impl FnOnce() -> String) -> String {
    if meter.is_tracing { meter.cell(member.origin).map_or_else(place, ToString::to_string) } else { String::new() }
}

fn circuit(next: &Datum, meter: &mut Meter) -> Checked {
    let (next, mut path) = (next.members(meter)?, vec![0]);
    let mut is_visited = vec![false; next.members.len()];
    while let Some(member) = path.last().and_then(|&at| next.members.get(at)) {
        let name = name_of(member, meter, || format!("the successor of {}", next.keys.nth(path[path.len() - 1])));
        let to = next.place(&member.datum).ok_or_else(|| Reason(format!("{name} is no index")))?;
        if std::mem::replace(&mut is_visited[to], true) {
            return Err(Reason(format!("{name} leads to {} a second time", next.keys.nth(to))));
        }
        if to == 0 && path.len() < next.members.len() {
            let visited = listed(&path.iter().map(|&at| next.keys.nth(at)).collect_vec());
            return Err(Reason(format!("{name} closes a tour of only {visited}")));
        }
        path.push(if to == 0 { next.members.len() } else { to });
    }
    Ok(())
}

fn runs(line: &Datum, lengths: &Datum, meter: &mut Meter) -> Checked {
    let line = line.leaves(meter)?;
    let wanted = lengths.constant("a length", meter)?.numbers().into_iter().filter(|&length| length != 0).collect_vec();
    let stretches = line.split(|cell| !is_true(&cell.datum)).filter(|stretch| !stretch.is_empty());
    let found = stretches.map(|stretch| stretch.len() as Value).collect_vec();
    if found == wanted {
        return Ok(());
    }
    let ends = [line.first(), line.last()].map(|end| meter.cell(end?.origin));
    let place = if let [Some(first), Some(last)] = ends { format!("from {first} to {last} ") } else { String::new() };
    Err(Reason(format!("{place}the stretches are {found:?}, not {wanted:?}")))
}

fn automaton(line: &Datum, start: &Datum, transitions: &Datum, accepting: &Datum, meter: &mut Meter) -> Checked {
    let (start, transitions) = (start.constant("a state", meter)?, transitions.constant("a transition", meter)?);
    let transitions =
        transitions.members().into_iter().filter_map(|row| row.members().into_iter().collect_tuple()).collect_vec();
    let mut states = FxHashSet::from_iter([&start]);
    for (place, member) in line.members(meter)?.members.iter().enumerate() {
        let value = member.datum.constant("a value", meter)?;
        states = transitions
            .iter()
            .filter(|(from, by, _)| states.contains(from) && **by == value)
            .map(|&(.., to)| to)
            .collect();
        if states.is_empty() {
            return Err(Reason(format!(
                "no transition takes {value} at {}",
                name_of(member, meter, || format!("place {}", place + 1))
            )));
        }
    }
    let accepts = accepting.members(meter)?.data().filter_map(Datum::output).any(|state| states.contains(&state));
    if accepts { Ok(()) } else { Err(Reason("the line ends in no accepting state".into())) }
}

fn islands(cells: &Grid, sizes: &Grid, meter: &Meter) -> Checked {
    let size = |clue: &Member| match &clue.datum {
        Datum::Number(size) if *size != 0 => Some(usize::try_from(*size).ok()),
        Datum::Text(text) if &**text == "?" => Some(None),
        _ => None,
    };
    let (network, clues) = (Network::of_cells(cells, meter), sizes.members().map(size).collect_vec());
    if let Some(at) = network.names.iter().zip(&clues).position(|(name, clue)| name.is_none() && clue.is_some()) {
        return Err(Reason(format!(
            "the clue at [{}] is on no island",
            cells.indices(at / cells.width, at % cells.width).iter().format(",")
        )));
    }
    for piece in network.pieces() {
        let fault = match piece.iter().filter_map(|&cell| *clues.get(cell)?).collect_vec()[..] {
            [Some(size)] if size != piece.len() => format!("{}, not {size}", counted(piece.len(), "cell")),
            [_] => continue,
            ref clues => counted(clues.len(), "clue"),
        };
        return Err(Reason(format!("the island of {} has {fault}", network.named(&piece))));
    }
    Ok(())
}

/// Lists of numbers, and a name for each place in them.
struct Tasks {
    columns: Vec<Vec<i128>>,
    names: Vec<String>,
}

fn numbers(lists: &[Datum], meter: &mut Meter) -> Checked<Tasks> {
    let lists: Vec<_> = lists.iter().map(|list| list.members(meter)).try_collect()?;
    let columns = lists
        .iter()
        .map(|list| list.data().map(|datum| number(datum).map(i128::from)).collect())
        .collect::<Option<Vec<Vec<_>>>>();
    let names =
        lists[0].members.iter().zip(1..).map(|(start, place)| name_of(start, meter, || format!("item {place}")));
    let columns = columns.filter(|columns| columns.iter().map(Vec::len).all_equal()).ok_or_else(undefined)?;
    Ok(Tasks { columns, names: names.collect() })
}

fn no_overlap(Tasks { columns, names }: &Tasks) -> Checked {
    if let Some(task) = columns.chunks(2).find_map(|axis| axis[1].iter().position(|&length| length < 0)) {
        return Err(Reason(format!("{} has a negative length", names[task])));
    }
    let meet = |&[a, b]: &[usize; 2]| {
        columns
            .chunks(2)
            .all(|axis| axis[0][a].max(axis[0][b]) < (axis[0][a] + axis[1][a]).min(axis[0][b] + axis[1][b]))
    };
    (0..names.len())
        .array_combinations()
        .find(meet)
        .map_or(Ok(()), |[a, b]| Err(Reason(format!("{} and {} overlap", names[a], names[b]))))
}

fn cumulative(Tasks { columns, names }: &Tasks, capacity: Value) -> Checked {
    let [starts, lengths, demands] = &columns[..] else { return Err(undefined()) };
    if capacity < 0 || lengths.iter().chain(demands).any(|&amount| amount < 0) {
        return Err(Reason("a length, a demand or the capacity is negative".into()));
    }
    for &time in starts {
        let running =
            (0..names.len()).filter(|&task| (starts[task]..starts[task] + lengths[task]).contains(&time)).collect_vec();
        let load: i128 = running.iter().map(|&task| demands[task]).sum();
        if load > capacity.into() {
            let names = listed(&running.iter().map(|&task| &names[task]).collect_vec());
            return Err(Reason(format!(
                "at time {time} the demand of {names} is {load}, which is more than {capacity}"
            )));
        }
    }
    Ok(())
}
