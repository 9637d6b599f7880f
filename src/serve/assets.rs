//! The page's files, which are part of the program, and the catalog that tells it what the library has.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use crate::puzzles::FAMILIES;

/// Pairs each name with the text of its file.
macro_rules! embed {
    ($folder:literal, $ending:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name, $ending)))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = embed!("page/", ".js":
    "address", "board", "cells", "channel", "clues", "cord", "dom", "editor", "fields", "genres", "main", "mobile", "nails", "necklace",
    "outcome", "pencil", "places", "queens", "query", "share", "squares", "stage", "wall", "ways", "word",
);

const EXAMPLES: &[(&str, &str)] = embed!("../../instances/query/", ".query":
    "send-more-money", "queens", "magic-square", "sudoku", "zebra", "coloring", "knapsack", "golomb", "langford",
    "costas", "all-interval",
);

/// A puzzle of each genre, larger than the example that `list` shows.
const STARTERS: &str = include_str!("../../instances/genres/starters.json");

static CATALOG: LazyLock<String> = LazyLock::new(|| {
    let families =
        FAMILIES.iter().map(|family| (family.name, json!({"summary": family.summary, "schema": (family.schema)()})));
    let genres: Vec<Json> = serde_json::from_str(STARTERS).expect("the file is a list of instances");
    let genres = genres.iter().filter_map(|instance| Some((instance["puzzle"].as_str()?, instance.clone())));
    json!({"genres": genres.collect::<Json>(), "families": families.collect::<Json>(), "examples": EXAMPLES.iter().copied().collect::<Json>()}).to_string()
});

/// The media type and the content of the file at a path.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    match path.strip_prefix('/')? {
        "" => Some(("text/html", include_str!("page/index.html"))),
        "style.css" => Some(("text/css", include_str!("page/style.css"))),
        "icon.svg" => Some(("image/svg+xml", include_str!("page/icon.svg"))),
        "catalog.json" => Some(("application/json", &CATALOG)),
        file => {
            let name = file.strip_suffix(".js")?;
            SCRIPTS.iter().find(|script| script.0 == name).map(|script| ("text/javascript", script.1))
        }
    }
}
