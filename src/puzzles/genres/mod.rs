//! The genres of pencil puzzles. Each is a query, built in as text, and nothing here knows its rule.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::puzzle::{Family, Generator, InputError, Places, Puzzle};
use crate::query::{self, Query};

struct Listing {
    name: &'static str,
    query: &'static str,
    example: &'static str,
    extensions: &'static [&'static str],
}

macro_rules! listing {
    ($name:literal, $example:literal $(, $extension:literal)*) => {
        Listing { name: $name, query: include_str!(concat!($name, ".query")), example: $example, extensions: &[$($extension),*] }
    };
}

const GENRES: [Listing; 12] = [
    listing!("sudoku", "clues=1.../..2./.3../...4", "sdk", "sdm"),
    listing!("kakuro", "down='. 4 6/. 0 0/. 0 0' across='. . ./3 0 0/7 0 0'"),
    listing!("nonogram", "columns=2/4/4/4/2 rows='1 1/5/5/3/1'"),
    listing!("akari", "clues=..../.4../...x/...."),
    listing!("starbattle", "stars=1 regions=abbb/aabb/ccdd/ccdd"),
    listing!("hitori", "clues=111/234"),
    listing!("nurikabe", "clues=1.1/.../1.1"),
    listing!("heyawake", "clues=2../0.. rooms=aaa/bbb"),
    listing!("fillomino", "clues=13/.."),
    listing!("slitherlink", "clues='3 3'"),
    listing!("masyu", "clues=b../.../..b"),
    listing!("hashi", "clues=3.2/.../1.."),
];

/// The params of the genre with this number.
#[derive(Deserialize)]
pub(super) struct Genre<const NUMBER: usize>(Map<String, Json>);

impl<const NUMBER: usize> Family for Genre<NUMBER> {
    const NAME: &str = GENRES[NUMBER].name;
    const SUMMARY: &str = GENRES[NUMBER].summary();
    const EXAMPLE: &str = GENRES[NUMBER].example;
    const EXTENSIONS: &[&str] = GENRES[NUMBER].extensions;
    const QUERY: Option<&str> = Some(GENRES[NUMBER].query);
    const GENERATOR: Option<Generator> =
        Some(|request, control| query::generate(Query::shared(Self::NAME, GENRES[NUMBER].query)?, request, control));

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        query::build(&Query::shared(Self::NAME, GENRES[NUMBER].query)?, self.0, places)
    }
}

impl<const NUMBER: usize> JsonSchema for Genre<NUMBER> {
    fn schema_name() -> Cow<'static, str> {
        Self::NAME.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        GENRES[NUMBER].schema()
    }
}

impl Listing {
    /// The file's first line, after the genre's name.
    const fn summary(&self) -> &'static str {
        let (text, mut start, mut end) = (self.query.as_bytes(), 0, 0);
        while text[start] != b':' {
            start += 1;
        }
        while text[end] != b'\n' {
            end += 1;
        }
        self.query.split_at(end).0.split_at(start + 1).1.trim_ascii()
    }

    /// A field for each param of the rule, which the comment on its line describes.
    fn schema(&self) -> Schema {
        let rule = self.query.lines().take_while(|line| line.trim() != "generate");
        let params = rule.filter_map(|line| line.strip_prefix("param ")?.split_once('#'));
        let fields: Map<_, _> =
            params.map(|(name, about)| (name.trim().into(), json!({"description": about.trim()}))).collect();
        json_schema!({"type": "object", "required": fields.keys().collect::<Vec<_>>(), "properties": fields})
    }
}
