//! `gordian minizinc`: being one of MiniZinc's solvers.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use serde_json::{Value as Json, json};

use super::session::{Refusal, Session};
use super::terminal::Style;
use crate::engine::Engine;
use crate::puzzles::{self, MZNLIB};
use crate::report::naming::Words;
use crate::report::{Error, Report, Run, Solve, Summary, TimeLimit, Verdict};

const EXAMPLES: &str = "\
Example:
  gordian minizinc install
  minizinc --solver gordian model.mzn data.dzn";

/// The folder of our library, beside the configuration file.
const LIBRARY: &str = "gordian-mznlib";

/// Be a MiniZinc solver
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub(super) enum Command {
    /// Write gordian.msc and its library, so that MiniZinc finds this program
    Install {
        /// Where to write them [default: ~/.minizinc/solvers]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Solve a FlatZinc file, with the options and the output that MiniZinc expects
    Solve(SolveArgs),
}

#[derive(clap::Args)]
pub(super) struct SolveArgs {
    /// The FlatZinc file
    file: PathBuf,
    /// List all solutions. With an objective: each improvement as it is found
    #[arg(short = 'a')]
    all: bool,
    /// Like -a, but stop after K. 0 sets no limit
    #[arg(short = 'n', value_name = "K")]
    first: Option<u64>,
    /// With an objective, show each improvement
    #[arg(short = 'i')]
    intermediate: bool,
    /// Allow any order of search, as gordian always does
    #[arg(short = 'f')]
    _free: bool,
    /// Stop after this many milliseconds. 0 sets no limit
    // Its name makes it replace the common option.
    #[arg(short = 't', value_name = "MS", value_parser = milliseconds)]
    time_limit: Option<TimeLimit>,
}

fn milliseconds(text: &str) -> Result<TimeLimit, std::num::ParseIntError> {
    text.parse().map(|limit| TimeLimit((limit > 0).then(|| Duration::from_millis(limit))))
}

impl Command {
    pub fn run(&self, mut session: Session) -> Refusal {
        match self {
            Self::Install { folder } => {
                let useless = ["--time-limit", "--threads", "--seed", "--stats", "--json"];
                session.options.refuse("minizinc install", &useless)?;
                let usual = || Some(env::home_dir()?.join(".minizinc").join("solvers"));
                let folder =
                    folder.clone().or_else(usual).ok_or_else(|| Error::usage("name the folder to install in"))?;
                session.once(Vec::new(), |run| install(run, &folder))
            }
            Self::Solve(args) => {
                session.options.refuse("minizinc solve", &["--json"])?;
                (session.style, session.streams) = (Style::MiniZinc, true);
                args.run(&session)
            }
        }
    }
}

impl SolveArgs {
    fn run(&self, session: &Session) -> ! {
        let words = Words { family: puzzles::family("flatzinc"), files: vec![&self.file], settings: Vec::new() };
        session.each(
            || Ok(words.load()?),
            |run, mut named| {
                let wants_many = self.all || self.first.is_some();
                let text = named.instance.fields().get("text").and_then(Json::as_str).unwrap_or_default();
                // Only a list must tell solutions apart, and that takes the checker a search.
                let is_list = wants_many && text.trim_end().trim_end_matches(';').trim_end().ends_with("satisfy");
                named.instance.set("project", is_list);
                named.instance.set("unmarked", false);
                let job = run.start(named)?;
                let each = wants_many || (self.intermediate && job.puzzle.sense().is_some());
                let solve = Solve { each, most: self.first.and_then(NonZero::new), ..Solve::default() };
                solve.run(&job, &Engine::auto(), None)
            },
        )
    }
}

fn install(run: &Run, folder: &Path) -> Result<Summary, Error> {
    let library = folder.join(LIBRARY);
    fs::create_dir_all(&library)
        .map_err(|error| Error::usage(format!("cannot make {}: {error}", library.display())))?;
    let program = env::current_exe().ok().and_then(|path| path.into_os_string().into_string().ok());
    let program = program.ok_or_else(|| Error::usage("the path of this program cannot be written as text"))?;
    let configuration = json!({
        "id": "org.gordian.gordian",
        "name": "gordian",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [program, "minizinc", "solve"],
        "mznlib": LIBRARY,
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-p", "-r", "-s", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    for (name, text) in MZNLIB {
        run.write_file(&run.destination(&library.join(name))?, text.as_bytes())?;
    }
    let path = folder.join("gordian.msc");
    run.write_file(&run.destination(&path)?, format!("{configuration:#}\n").as_bytes())?;
    Ok(Summary::new(Verdict::Written).saying(path.display().to_string()))
}

/// The line that says how the search ended, unless the solutions say it all.
pub(super) fn verdict_line(summary: &Summary) -> Option<&'static str> {
    let has_shown_some = summary.fields.get("at_least").is_some_and(|count| count != "0");
    match summary.verdict {
        Verdict::Optimal => Some("=========="),
        Verdict::Solved if summary.fields.contains_key("count") => Some("=========="),
        Verdict::Impossible => Some("=====UNSATISFIABLE====="),
        Verdict::Unknown if !has_shown_some => Some("=====UNKNOWN====="),
        _ => None,
    }
}

/// The statistics, under MiniZinc's names where it has some.
pub(super) fn statistics(report: &Report) -> String {
    let scores = report.summary.iter().flat_map(|summary| &summary.fields);
    let scores = scores.filter(|(name, _)| ["objective", "bound"].contains(&name.as_str()));
    let line = |(name, value): (&String, &Json)| {
        let name = match name.as_str() {
            "seconds" => "solveTime",
            "conflicts" => "failures",
            "bound" => "objectiveBound",
            other => other,
        };
        format!("%%%mzn-stat: {name}={value}\n")
    };
    scores.chain(&report.credit).chain(&report.stats).map(line).collect::<String>() + "%%%mzn-stat-end"
}
