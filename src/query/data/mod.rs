//! Data for a query's params, as people have it: JSON, spreadsheets, grids of text and puzz.link addresses.
//!
//! Nothing here opens a file or knows a puzzle's rule. A query's `read` and `link` clauses say what its files hold.

mod alphabet;
mod clauses;
mod layout;
mod link;
mod plain;
mod rows;
mod sheets;

use itertools::Itertools;
use serde_json::{Map, Value as Json};

pub(super) use self::layout::Layout;
pub(super) use self::link::Link;
pub(crate) use self::link::genre_of_address;
pub(crate) use self::plain::{Shape, is_json};
use crate::puzzle::{InputError, Instance, Places, Row, Source, Table};

/// Values for some params in each, or what is wrong with that one.
pub(crate) type DataSets = Vec<Result<Instance, InputError>>;

/// What a query says of its data.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub(super) params: Vec<Param>,
    pub(super) layout: Option<Layout>,
    pub(super) link: Option<Link>,
}

#[derive(Clone, Debug)]
pub(super) struct Param {
    pub name: String,
    pub shape: Shape,
    pub has_default: bool,
}

impl Inputs {
    /// The data sets in a file. The params that are `set` come from elsewhere.
    pub fn read(&self, source: &Source, set: &[&str]) -> Result<DataSets, InputError> {
        let text = source.text();
        if text.trim_start_matches(|c: char| c == '[' || c.is_whitespace()).starts_with('{') {
            return Ok(Instance::read_json(source)?.into_iter().map(|instance| Ok(only_params(instance))).collect());
        }
        if addresses(text).next().is_some() {
            return Ok(addresses(text).map(|address| self.read_address(source, address)).collect());
        }
        if let Some(layout) = self.layout.as_ref().filter(|_| !is_json(text)) {
            return layout.read(source);
        }
        if let Some(sets) = self.read_columns(source)? {
            return Ok(sets);
        }
        self.read_param(self.only_param(source, set)?, source)
    }

    /// The values of one param in a file.
    pub fn read_param(&self, name: &str, source: &Source) -> Result<DataSets, InputError> {
        let param = self.params.iter().find(|param| param.name == name);
        match self.layout.as_ref().filter(|_| !is_json(source.text())) {
            Some(layout) if let Some(grid) = layout.grid_of(name) => {
                let grids = vec![layout::Grid { params: vec![name.into()], ..grid.clone() }];
                Layout { grids, ..Layout::default() }.read(source)
            }
            _ => read_field(name, source, param.map_or(Shape::Unknown, |param| param.shape)),
        }
    }

    /// Whether the query reads addresses that have this name.
    pub fn has_link(&self, name: &str) -> bool {
        self.link.as_ref().is_some_and(|link| link.names.iter().any(|known| known == name))
    }

    /// The params that an address gives. It is a slice of the source.
    pub fn read_address(&self, source: &Source, address: &str) -> Result<Instance, InputError> {
        let link = self.link.as_ref();
        let link =
            link.ok_or_else(|| source.error_on(address, "this query has no `link` clause to read an address"))?;
        let mut instance = link.read(source, address)?;
        let (params, places) = instance.fields_mut();
        self.conform(params, places)?;
        Ok(instance)
    }

    /// Checks params against the layout, and reads a table that was given as text.
    pub(super) fn conform(&self, params: &mut Map<String, Json>, places: &Places) -> Result<(), InputError> {
        self.layout.iter().try_for_each(|layout| layout.conform(params, places))?;
        for param in self.params.iter().filter(|param| param.shape == Shape::Table) {
            if let Some(value) = params.get_mut(&param.name)
                && let Json::String(text) = value
            {
                let source = Source::new(&param.name, text.replace('/', "\n"));
                if let Ok((table, _)) = plain::values(&source, Shape::Table)?.into_iter().exactly_one() {
                    *value = table?;
                }
            }
        }
        Ok(())
    }

    /// A table whose headings name params. A column is a list, or else each row is a data set.
    fn read_columns(&self, source: &Source) -> Result<Option<DataSets>, InputError> {
        let is_named =
            |line: &&str| self.params.iter().any(|param| line.to_lowercase().contains(&param.name.to_lowercase()));
        if !source.text().lines().take(10).any(|line| is_named(&line)) {
            return Ok(None);
        }
        let mut table = Table::read(source, source.text().lines())?;
        table.rows.drain(..plain::titles(&table.rows));
        table.rows.retain(|row| !row.is_empty());
        let Some((headings, rows)) = table.rows.split_first().filter(|(_, rows)| !rows.is_empty()) else {
            return Ok(None);
        };
        let named = |heading: &str| self.params.iter().find(|param| param.name.eq_ignore_ascii_case(heading));
        let columns =
            headings.cells.iter().enumerate().filter_map(|(at, heading)| Some((at, named(heading)?))).collect_vec();
        if columns.is_empty() {
            return Ok(None);
        }
        if let Some(&(at, param)) = columns.iter().duplicates_by(|(_, param)| &param.name).next() {
            return Err(source.error_on(headings.cells[at], format!("`{}` heads two columns", param.name)));
        }
        plain::refuse_total(source, rows)?;
        let cell = |row: &Row, at: usize, shape| match row.cells.get(at) {
            _ if row.cells.iter().skip(headings.cells.len()).any(|cell| !cell.is_empty()) => {
                Err(source.error_on(row.line, "this row has more cells than there are headings"))
            }
            None | Some(&("" | "-")) => {
                Err(source.error_on(row.line, format!("this row has no `{}`", headings.cells[at])))
            }
            Some(text) if shape == Shape::Table => Ok(Json::from(*text)),
            Some(text) => plain::cell(source, text),
        };
        let is_list = columns.iter().any(|(_, param)| matches!(param.shape, Shape::List | Shape::Unknown));
        let read = |rows: &[Row]| {
            let mut instance = Instance::default();
            for &(at, param) in &columns {
                plain::refuse_stray(source, rows.iter().filter_map(|row| row.cells.get(at).copied()))?;
                let mut values = rows.iter().map(|row| cell(row, at, param.shape)).collect::<Result<Vec<_>, _>>()?;
                let value = if is_list { values.into() } else { values.remove(0) };
                instance.set_at(&param.name, value, source, rows::span(source, rows));
            }
            Ok(instance)
        };
        Ok(Some(rows.chunks(if is_list { rows.len() } else { 1 }).map(read).collect()))
    }

    /// The param that a file of bare values is for: the one that needs a value, or else the one table or list.
    fn only_param(&self, source: &Source, set: &[&str]) -> Result<&str, InputError> {
        let rank = |param: &&Param| match param.shape {
            _ if !param.has_default => 0,
            Shape::Table => 1,
            Shape::List | Shape::Unknown => 2,
            Shape::Single => 3,
        };
        match &self.params.iter().filter(|param| !set.contains(&&*param.name)).min_set_by_key(rank)[..] {
            [param] => Ok(&param.name),
            [] => Err(InputError::new(format!("this query has no param left for {} to set", source.name()))),
            several => {
                let names = several.iter().map(|param| format!("`{}`", param.name)).join(" or ");
                let error = InputError::new(format!("{} could be for {names}", source.name()));
                Err(error.help(format!("say which, as in {}=@{}", several[0].name, source.name())))
            }
        }
    }
}

/// The values of any family's field in a file.
pub(crate) fn read_field(name: &str, source: &Source, shape: Shape) -> Result<DataSets, InputError> {
    let set = |(value, text): plain::Found| {
        let mut instance = Instance::default();
        instance.set_at(name, value?, source, source.span_of(text));
        Ok(instance)
    };
    Ok(plain::values(source, shape)?.into_iter().map(set).collect())
}

/// Every word of a text that is an address. A title may stand beside one.
pub(crate) fn addresses(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.contains('?').then(|| text.lines().filter(|line| !line.starts_with('#')));
    let words =
        lines.into_iter().flatten().flat_map(|line| line.split(|c: char| c.is_whitespace() || ",;\"<>".contains(c)));
    words.filter(|word| genre_of_address(word).is_some())
}

/// An instance file serves as data for another query with the same params.
fn only_params(mut instance: Instance) -> Instance {
    for field in ["$schema", "puzzle", "text"] {
        instance.remove(field);
    }
    instance
}
