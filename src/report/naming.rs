//! From `[FAMILY] [FILE | -] [key=value ...]` to instances.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::{Either, Itertools};
use serde_json::Value as Json;

use super::data::{self, Instances};
use super::without_packing;
use crate::puzzle::{Claim, Entry, InputError, Instance, Source};
use crate::puzzles::{self, FAMILIES};
use crate::query::data::{addresses, genre_of_address};

/// An instance and its family.
#[derive(Clone)]
pub(crate) struct Named {
    pub family: &'static Entry,
    pub instance: Instance,
}

/// The instances of one command, each of which may be refused alone.
pub(crate) struct Batch<T> {
    pub instances: Vec<Result<T, InputError>>,
    /// Every file that was read, so that no output replaces it.
    pub inputs: Vec<PathBuf>,
}

impl<T> Batch<T> {
    pub fn single(instance: T, inputs: Vec<PathBuf>) -> Self {
        Self { instances: vec![Ok(instance)], inputs }
    }

    /// Gives each instance the next of `others`.
    pub fn paired_with<U>(self, others: Vec<U>) -> Batch<(T, U)> {
        let instances = self.instances.into_iter().zip_eq(others).map(|(one, other)| Ok((one?, other)));
        Batch { instances: instances.collect(), inputs: self.inputs }
    }
}

/// The words that name instances, sorted by their kind.
pub(crate) struct Words<'a> {
    pub family: Option<&'static Entry>,
    pub files: Vec<&'a Path>,
    /// Each is `key=value`.
    pub settings: Vec<&'a str>,
}

impl<'a> Words<'a> {
    pub fn sort(words: &'a [OsString]) -> Result<Self, InputError> {
        let (settings, mut files): (Vec<_>, Vec<_>) = words.iter().partition_map(|word| match word.to_str() {
            Some(setting) if is_setting(setting) => Either::Left(setting),
            _ => Either::Right(Path::new(word)),
        });
        let family = files.first().and_then(|name| name.to_str()).and_then(puzzles::family);
        files.drain(..usize::from(family.is_some()));
        if let Some(key) = settings.iter().filter_map(|setting| setting.split('=').next()).duplicates().next() {
            return Err(InputError::new(format!("`{key}` is given twice")).help("keep one of the two"));
        }
        match (family, &files[..]) {
            (None, []) => Err(InputError::new("name a family or a file").help(families_help())),
            (None, [word, ..]) if is_bare_word(word) => Err(unknown_family(&word.to_string_lossy(), InputError::new)),
            (Some(family), [word]) if is_bare_word(word) => {
                let error = InputError::new(format!("there is no file called `{}`", word.display()));
                Err(error.help(format!("a field is set as key=value: {} {}", family.name, family.example)))
            }
            _ => Ok(Self { family, files, settings }),
        }
    }

    /// Reads the files that are named, and applies the settings to each instance in them.
    ///
    /// This is the one place where naming an instance opens a file.
    pub fn load(&self) -> Result<Batch<Named>, InputError> {
        let settings = self.settings.iter().filter_map(|setting| setting.split_once('='));
        let keys = settings.clone().map(|(key, _)| key).collect_vec();
        let (values, mut files): (Vec<_>, Vec<_>) =
            settings.partition_map(|(key, value)| match value.strip_prefix('@') {
                Some(path) if !path.starts_with('@') => Either::Right((key, Path::new(path))),
                unescaped => Either::Left(format!("{key}={}", unescaped.unwrap_or(value))),
            });
        let values = values.iter().map(String::as_str).collect_vec();
        let with_values = |all: Instances| all.into_iter().map(|named| named?.with_settings(&values)).collect_vec();
        let inputs = self.files.iter().chain(files.iter().map(|(_, path)| path)).map(PathBuf::from).collect();

        // A query comes first, since it says how the other files are read.
        let has_query = self.family.is_some_and(|family| family.name == "query") && keys.contains(&"text");
        let (mut instances, data) = match self.files.split_first().filter(|_| !has_query) {
            Some((file, data)) => (with_values(read(self.family, file, &open(file)?)?), data),
            None => (with_values(Vec::from_iter(self.family.map(Named::of).map(Ok))), &self.files[..]),
        };
        files.sort_by_key(|&(key, _)| key != "text");
        for (key, path) in files {
            let Some(first) = instances.iter().flatten().next() else { break };
            let source =
                Source::open(path).map_err(|error| error.help("a value that starts with `@` is written `@@`"))?;
            let sets = first.values_of(key, &source)?;
            instances = data::combine(instances, sets, &source)?;
        }
        for (place, &file) in data.iter().enumerate() {
            let first = instances.first().cloned().transpose()?;
            let Some(query) = first.filter(|first| place == 0 && first.family.name == "query" && !is_bare_word(file))
            else {
                let error =
                    InputError::new(format!("`{}` is a second file, or a field without its `=`", file.display()));
                return Err(error.help("name one file, and quote a value that has spaces: rule='A or B'"));
            };
            let source = open(file)?;
            let mut sets = query.data_sets(&source, &keys)?.unwrap_or_default();
            for set in sets.iter_mut().flatten() {
                keys.iter().for_each(|key| _ = set.remove(key));
            }
            instances = data::combine(instances, sets, &source)?;
        }
        Ok(Batch { instances, inputs })
    }
}

/// A file, or a puzz.link address in its place.
fn open(file: &Path) -> Result<Source, InputError> {
    match file.to_str().filter(|word| genre_of_address(word).is_some()) {
        Some(address) => Ok(Source::new("the address", address)),
        None => Source::open(file),
    }
}

impl Named {
    /// An instance with no field set.
    pub fn of(family: &'static Entry) -> Self {
        Self { family, instance: Instance::default() }
    }

    /// Finds the family of a JSON instance. `given` is the one that the command line names, if any.
    pub fn from_json(given: Option<&'static Entry>, mut instance: Instance) -> Result<Self, InputError> {
        instance.remove("$schema");
        let stated =
            instance.remove("puzzle").map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned));
        let at_name = |message: String| instance.places().error("puzzle", message);
        let family = match (stated, given) {
            (None, Some(given)) => given,
            (None, None) => return Err(at_name("the instance has no \"puzzle\" field".into()).help(families_help())),
            (Some(name), _) => puzzles::family(&name).ok_or_else(|| unknown_family(&name, at_name))?,
        };
        match given {
            Some(given) if given.name != family.name => {
                Err(at_name(format!("this is a {} instance, but the command says {}", family.name, given.name)))
            }
            _ => Ok(Self { family, instance }),
        }
    }

    /// The instance that `gordian list` shows for a family.
    pub fn example(family: &'static Entry) -> Result<Self, InputError> {
        let settings = shlex::split(family.example).unwrap_or_default();
        Self::of(family).with_settings(&settings.iter().map(String::as_str).collect_vec())
    }

    /// Reads back the JSON that [`Named::to_json`] left in a file.
    pub fn stored(file: &Source, json: &str) -> Result<Self, InputError> {
        let source = Source::new(format!("the instance in {}", file.name()), json);
        let mut named = Self::from_json(None, Instance::read_json(&source)?.pop().unwrap_or_default())?;
        if named.family.name == "cnf" {
            puzzles::as_stored_cnf(&mut named.instance, file);
        }
        Ok(named)
    }

    /// Applies each `key=value`. This opens no file, so the page may call it with any text.
    pub fn with_settings(mut self, settings: &[&str]) -> Result<Self, InputError> {
        settings.iter().try_for_each(|setting| self.family.apply(&mut self.instance, setting))?;
        Ok(self)
    }

    /// Fills in missing fields that the first of these answers implies, such as a size.
    pub fn inferring_from(mut self, claims: &[Claim]) -> Result<Self, InputError> {
        claims.first().map(|claim| (self.family.infer)(&mut self.instance, claim)).transpose()?;
        Ok(self)
    }

    /// The instance as a JSON file has it, which [`Named::from_json`] reads back.
    pub fn to_json(&self) -> Json {
        let family = ("puzzle".to_string(), self.family.name.into());
        std::iter::once(family).chain(self.instance.fields().clone()).collect()
    }
}

fn families_help() -> String {
    format!("the families are {}", FAMILIES.iter().map(|family| family.name).join(", "))
}

fn unknown_family(name: &str, error: impl FnOnce(String) -> InputError) -> InputError {
    let error = error(format!("there is no family or file called `{name}`")).help(families_help());
    error.suggest(name, FAMILIES.iter().map(|family| family.name))
}

fn is_setting(word: &str) -> bool {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    word.split_once('=').is_some_and(|(key, _)| is_key(key)) && !Path::new(word).is_file()
}

/// Whether a word was more likely meant as a family than as a path.
fn is_bare_word(word: &Path) -> bool {
    word != Path::new("-") && word.extension().is_none() && word.components().count() == 1 && !word.exists()
}

/// The family that a file's ending stands for, however it is packed.
pub(crate) fn family_of_file(path: &Path) -> Option<&'static Entry> {
    let extension = without_packing(path).extension()?.to_str()?.to_lowercase();
    FAMILIES.iter().find(|family| family.extensions.contains(&&*extension))
}

/// The instances in a file's text.
pub(crate) fn read(family: Option<&'static Entry>, path: &Path, source: &Source) -> Result<Instances, InputError> {
    let family = family.or_else(|| family_of_file(path));
    let is_object = source.text().trim_start_matches(|c: char| c == '[' || c.is_whitespace()).starts_with('{');
    let is_json = is_object || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let all: Vec<_> = match family {
        Some(family) if !is_object && let Some(sets) = Named::of(family).data_sets(source, &[])? => {
            sets.into_iter().map(|set| Ok(Named { family, instance: set? })).collect()
        }
        _ if is_json => Instance::read_json(source)?.into_iter().map(|one| Named::from_json(family, one)).collect(),
        Some(family) => {
            (family.read_text)(source)?.into_iter().map(|instance| Ok(Named { family, instance })).collect()
        }
        None if addresses(source.text()).next().is_some() => data::at_addresses(source)?,
        None => return Err(unread(path, source)),
    };
    if all.is_empty() { Err(InputError::new(format!("{} holds no instance", source.name()))) } else { Ok(all) }
}

/// Why a file that is not JSON has no family: it may be of a known format that none reads.
fn unread(path: &Path, source: &Source) -> InputError {
    const ENDINGS: &[&str] =
        &["col", "dzn", "eprime", "essence", "lp", "mps", "mzn", "qdimacs", "smt2", "tsp", "wbo", "xml"];
    let first = source.text().lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('c'));
    let header = first.and_then(|line| line.strip_prefix("p ")?.split_whitespace().next());
    let header = header.filter(|format| !["cnf", "pcnf", "wcnf"].contains(format));
    let ending = without_packing(path).extension().and_then(|ending| Some(ending.to_str()?.to_lowercase()));
    let ending = ending.filter(|ending| ENDINGS.contains(&&**ending));
    let endings = FAMILIES.iter().flat_map(|family| family.extensions).map(|ending| format!(".{ending}")).join(", ");
    let formats = format!("the formats that are read are JSON and {endings}");
    match header.map(|format| format!("DIMACS `p {format:.20}`")).or(ending.map(|ending| format!(".{ending}"))) {
        Some(format) => {
            InputError::new(format!("{} is in the {format} format, which is not read", source.name())).help(formats)
        }
        None => InputError::new(format!("the format of {} is not known, so its family must be named", source.name()))
            .help(format!("{formats}; for other text, put a family before the file; {}", families_help())),
    }
}
