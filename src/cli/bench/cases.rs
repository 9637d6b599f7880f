//! From files, folders and sweeps to the arguments that name each instance.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use crate::puzzle::{Entry, InputError, Source};
use crate::puzzles::FAMILIES;
use crate::report::naming::{Words, family_of_file};

/// The most instances that files and sweeps may make together.
const MOST_CASES: usize = 100_000;

const SWEEP_HELP: &str = "write a range, a range with a step, or a list: 8..40, 8..40:4 or 8,16,32";

/// An instance, or a file of several, as `solve` would be told it.
pub(in crate::cli) struct Case {
    pub label: String,
    pub words: Vec<OsString>,
    /// The value of the field that is swept, if there is just one.
    pub position: Option<i64>,
}

/// All that there is to run. No file is read here, so that a bad one costs only its own runs.
pub(in crate::cli) struct Cases {
    pub all: Vec<Case>,
    /// The swept field, if the cases differ in nothing else.
    pub axis: Option<String>,
    /// The files that the runs will read.
    pub inputs: Vec<PathBuf>,
}

/// A field with the values that it takes.
struct Setting<'a> {
    key: &'a str,
    values: Vec<String>,
}

impl Cases {
    /// Standard input and pipes can be read only once, so they are copied into `scratch`.
    pub fn new(Words { family, files, settings }: Words, scratch: &Path) -> Result<Self, InputError> {
        let settings = settings.iter().filter_map(|setting| setting.split_once('='));
        let settings: Vec<_> = settings.map(|(key, text)| Setting::new(family, key, text)).try_collect()?;
        let files =
            files.iter().enumerate().map(|(index, path)| files_at(path, family, &scratch.join(index.to_string())));
        let mut bases: Vec<_> = files.flatten_ok().map_ok(|(name, path)| (name, Some(path))).try_collect()?;
        bases.extend(family.filter(|_| bases.is_empty()).map(|family| (family.name.into(), None)));
        if settings.iter().map(|setting| setting.values.len()).fold(bases.len(), usize::saturating_mul) > MOST_CASES {
            return Err(too_many());
        }
        let swept = settings.iter().positions(|setting| setting.values.len() > 1).exactly_one().ok();
        let swept = swept.filter(|_| bases.len() == 1);
        let points = settings.iter().map(|setting| &setting.values).multi_cartesian_product();
        let case = |((name, path), values): (&(String, Option<PathBuf>), Vec<&String>)| {
            let fields = settings.iter().zip(&values).map(|(setting, value)| format!("{}={value}", setting.key));
            let named = family.map(|family| family.name.into()).into_iter().chain(path.clone().map(OsString::from));
            Case {
                label: [name.clone()].into_iter().chain(fields.clone()).join(" "),
                words: named.chain(fields.map(OsString::from)).collect(),
                position: swept.and_then(|swept| values[swept].parse().ok()),
            }
        };
        let all = bases.iter().cartesian_product(points).map(case).collect();
        let inputs = bases.into_iter().filter_map(|(_, path)| path).collect();
        Ok(Self { all, inputs, axis: swept.map(|swept| settings[swept].key.into()) })
    }
}

impl<'a> Setting<'a> {
    fn new(family: Option<&Entry>, key: &'a str, text: &str) -> Result<Self, InputError> {
        // A mobile's `weights=1..20` is one value, and so is a string's `a=1,2`.
        let is_no_number = |family: &Entry| {
            let schema = (family.schema)();
            let field = schema.get("properties").and_then(|fields| fields.get(key));
            field.is_some_and(|field| !field["type"].to_string().contains("integer"))
        };
        let is_sweep = (text.contains("..") || text.contains(','))
            && !text.starts_with(['[', '{'])
            && !family.map_or(FAMILIES, std::slice::from_ref).iter().any(is_no_number);
        Ok(Self { key, values: if is_sweep { sweep(key, text)? } else { vec![text.into()] } })
    }
}

fn sweep(key: &str, text: &str) -> Result<Vec<String>, InputError> {
    let source = Source::new("argument", format!("{key}={text}"));
    let error = |part: &str, message| source.error_on(part, message).help(SWEEP_HELP);
    let number = |word: &str| word.trim().parse::<i64>().map_err(|_| error(word, "this is not a whole number"));
    let mut values = Vec::new();
    for item in source.text()[key.len() + 1..].split(',') {
        let (range, step) = item.split_once(':').unwrap_or((item, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let (range, step) = (number(first)?..=number(last)?, number(step)?);
        if range.is_empty() || step < 1 {
            return Err(error(item, "a sweep goes upwards"));
        }
        values.extend(range.step_by(step as usize).take(MOST_CASES + 1));
        if values.len() > MOST_CASES {
            return Err(too_many());
        }
    }
    Ok(values.iter().unique().map(i64::to_string).collect())
}

fn too_many() -> InputError {
    InputError::new(format!("this is past the limit of {MOST_CASES} instances in one benchmark"))
}

/// The files that a path stands for, each with its name.
fn files_at(path: &Path, family: Option<&Entry>, copy: &Path) -> Result<Vec<(String, PathBuf)>, InputError> {
    let name = path.display().to_string();
    let failed = |error: io::Error| InputError::new(format!("cannot read {name}: {error}"));
    let mut files = Vec::new();
    if path.is_file() {
        files.push(path.into());
    } else if path.is_dir() {
        gather(path, family, &mut files).map_err(failed)?;
    } else {
        let source = Source::open(path)?;
        fs::write(copy, source.text()).map_err(failed)?;
        return Ok(vec![(source.name().into(), copy.into())]);
    }
    if files.is_empty() {
        let error = InputError::new(format!("the folder {name} holds no instance"));
        return Err(error.help("to take its .txt files, name their family before it"));
    }
    Ok(files.into_iter().map(|file| (file.display().to_string(), file)).collect())
}

/// Adds the instances under a folder, in order of name. Links to folders are not followed, since they may loop.
fn gather(folder: &Path, family: Option<&Entry>, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let entries: Vec<_> = fs::read_dir(folder)?.try_collect()?;
    for entry in entries.into_iter().sorted_by_key(fs::DirEntry::file_name) {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        if name.starts_with('.') {
            continue;
        }
        let is_instance = match family_of_file(&path) {
            Some(own) => family.is_none_or(|family| family.name == own.name),
            None => name.ends_with(".json") || (family.is_some() && name.ends_with(".txt")),
        };
        if entry.file_type()?.is_dir() {
            gather(&path, family, files)?;
        } else if is_instance && path.is_file() {
            files.push(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(line: &str) -> Result<Cases, InputError> {
        Cases::new(Words::sort(&line.split(' ').map(OsString::from).collect_vec())?, Path::new("unused"))
    }

    fn labels(line: &str) -> String {
        cases(line).unwrap().all.iter().map(|case| &case.label).join("; ")
    }

    #[test]
    fn sweeps_multiply_and_leave_other_fields_whole() {
        assert_eq!(labels("beads length=2..7:4,9"), "beads length=2; beads length=6; beads length=9");
        assert_eq!(labels("necklace a=1..3 b=1,2"), "necklace a=1..3 b=1,2");
        assert_eq!(labels("beads content=[1,2]"), "beads content=[1,2]");
        let grid = cases("beads length=1..3 colors=2,3").unwrap();
        assert_eq!((grid.all.len(), grid.axis), (6, None));
        assert_eq!(cases("beads length=1..3 colors=2").unwrap().axis.unwrap(), "length");
    }

    #[test]
    fn a_bad_or_endless_sweep_is_refused() {
        for sweep in ["5..4", "1..x", "1..", "1..9:0", "1,,2", "0..9223372036854775807", "1..999 colors=1..999"] {
            assert!(cases(&format!("beads length={sweep}")).is_err(), "{sweep}");
        }
    }
}
