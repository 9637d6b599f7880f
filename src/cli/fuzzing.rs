//! The fuzzer's way into every parser, as the commands would call them. Any result will do but a panic.
//!
//! An input has up to three sections, with a line of `====` between them:
//!
//! | Parser | Sections |
//! |---|---|
//! | A family's name | Its file, JSON or text; a `key=value` on each line; answers, as `check` reads them |
//! | `data` | A query or the name of a genre; its data |
//! | `decode` | An exported file; a solver's reply |
//! | `merge` | Shards' results |
//! | `options` | The value of `--encoding`, `--shard` or `--solver`, or a sweep |

use std::path::Path;
use std::time::{Duration, Instant};

use super::bench::cases::Cases;
use super::terminal::render;
use crate::backend::SolverCommand;
use crate::encode::Encoding;
use crate::puzzle::{Detail, Entry, Instance, Puzzle, Source};
use crate::puzzles;
use crate::report::naming::{self, Words};
use crate::report::{self, Audience, Error, Named, Run, TimeLimit, Verdict, answers};
use crate::search::{Control, Flow, Shard, Value};

const SEPARATOR: &str = "====\n";
/// For the families that search in order to judge an answer.
const PATIENCE: Duration = Duration::from_millis(20);

/// Runs a parser on the bytes, and renders any error.
pub fn feed(parser: &str, bytes: &[u8]) {
    _ = parse(parser, bytes).map_err(|error| render(&error));
}

fn parse(parser: &str, bytes: &[u8]) -> Result<(), Error> {
    let input = Source::read("input", bytes)?;
    let mut sections = input.text().splitn(3, SEPARATOR);
    let [first, second, third] = [(); 3].map(|()| Source::new("section", sections.next().unwrap_or_default()));
    match parser {
        "decode" => report::decode(&run(), &first, &second, None).map(drop),
        "data" => data(first.text(), &second),
        "merge" => report::merge(&run(), &[first], None).map(drop),
        "options" => {
            let text = first.text();
            _ = (text.parse::<Encoding>(), text.parse::<Shard>());
            _ = Cases::new(Words::sort(&["beads".into(), format!("length={text}").into()])?, Path::new(""));
            text.parse::<SolverCommand>().map(drop).map_err(|error| Error::usage(error.to_string()))
        }
        family => check(puzzles::family(family).expect("there is such a parser"), &first, &second, &third),
    }
}

fn check(family: &'static Entry, file: &Source, settings: &Source, answers: &Source) -> Result<(), Error> {
    let instances = match file.text() {
        "" => vec![Ok(Named { family, instance: Instance::default() })],
        _ => naming::read(Some(family), Path::new(""), file)?,
    };
    let claims = answers::for_each_of(1, answers)?.concat();
    for named in instances {
        let (run, named) = (run(), named?.with_settings(&Vec::from_iter(settings.text().lines()))?);
        let job = run.start(named.inferring_from(&claims)?)?;
        _ = job.puzzle.details();
        for claim in claims.chunks(1) {
            let summary = report::check(&job, claim)?;
            let answer = summary.answer.unwrap_or_default();
            _ = job.picture(&answer);
            if summary.verdict == Verdict::Valid {
                _ = Nobody.solution(&*job.puzzle, &answer, Detail::Full);
            }
        }
    }
    Ok(())
}

/// Reads the data in both ways that a command can, and draws the first puzzle.
fn data(query: &str, data: &Source) -> Result<(), Error> {
    let mut named = Named::of(puzzles::family(query.trim()).or(puzzles::family("query")).expect("it is a family"));
    if named.family.name == "query" {
        named.instance.set("text", query);
    }
    _ = named.values_of("clues", data);
    if let Some(set) = named.data_sets(data, &[])?.into_iter().flatten().next() {
        named.instance.extend(set?);
        _ = named.family.build(named.instance)?.draw(&[]);
    }
    Ok(())
}

fn run() -> Run {
    Run::new(Nobody, &Control::default().with_threads(1), Some(TimeLimit(Some(PATIENCE))), Instant::now())
}

/// Has each solution written, and reads none.
struct Nobody;

impl Audience for Nobody {
    fn solution(&self, puzzle: &dyn Puzzle, answer: &[Value], detail: Detail) -> Flow {
        puzzle.write_text(answer, detail, &mut String::new());
        puzzle.write_json(answer, &mut Vec::new()).expect("memory takes any write");
        Flow::Continue(())
    }
}

/// A seed that is refused would leave the fuzzer little to build on. The published crate has no seeds.
#[test]
fn the_seeds_are_read() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds"));
    for folder in folders.into_iter().flatten().map(Result::unwrap) {
        for seed in std::fs::read_dir(folder.path()).unwrap().map(|seed| seed.unwrap().path()) {
            let (parser, bytes) = (folder.file_name().into_string().unwrap(), std::fs::read(&seed).unwrap());
            assert_eq!(parse(&parser, &bytes).err().map(|error| render(&error)), None, "{}", seed.display());
            feed(&parser, &bytes[..bytes.len() / 2]);
        }
    }
}
