//! From `[FAMILY] [FILE | -] [key=value ...]` to instances.

use std::ffi::OsString;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::puzzle::{Entry, InputError, Instance, Source};
use crate::puzzles::{self, FAMILIES};

#[derive(clap::Args)]
pub(super) struct InstanceArgs {
    /// [FAMILY] [FILE | -] [key=value ...]
    #[arg(value_name = "INSTANCE", required = true, value_hint = clap::ValueHint::FilePath)]
    pub words: Vec<OsString>,
}

/// An instance and its family.
#[derive(Clone)]
pub(super) struct Named {
    pub family: &'static Entry,
    pub instance: Instance,
}

impl InstanceArgs {
    /// Reads the file, if one is named, and applies the settings to each instance in it.
    pub fn load(&self) -> Result<Vec<Named>, InputError> {
        let (settings, names): (Vec<_>, Vec<_>) = self.words.iter().partition_map(|word| match word.to_str() {
            Some(setting) if is_setting(setting) => itertools::Either::Left(setting),
            _ => itertools::Either::Right(Path::new(word)),
        });
        let family = names.first().and_then(|name| name.to_str()).and_then(puzzles::family);
        let mut all = match (family, &names[usize::from(family.is_some())..]) {
            (Some(family), []) => vec![Named { family, instance: Instance::default() }],
            (None, []) => return Err(InputError::new("name a family or a file").help(families_help())),
            (None, [word, ..]) if is_bare_word(word) => {
                return Err(unknown_family(&word.to_string_lossy(), InputError::new));
            }
            (Some(family), [word]) if is_bare_word(word) => {
                let error = InputError::new(format!("there is no file called `{}`", word.display()));
                return Err(error.help(format!("a field is set as key=value: {} {}", family.name, family.example)));
            }
            (_, [file]) => read(family, file, &Source::open(file)?)?,
            (_, [_, extra, ..]) => {
                let error =
                    InputError::new(format!("`{}` is a second file, or a field without its `=`", extra.display()));
                return Err(error.help("name one file, and quote a value that has spaces: rule='A or B'"));
            }
        };
        if let Some(key) = settings.iter().filter_map(|setting| setting.split('=').next()).duplicates().next() {
            return Err(InputError::new(format!("`{key}` is given twice")).help("keep one of the two"));
        }
        for named in &mut all {
            settings.iter().try_for_each(|setting| named.family.apply(&mut named.instance, setting))?;
        }
        Ok(all)
    }

    pub fn reads_standard_input(&self) -> bool {
        self.words.iter().any(|word| word == "-")
    }
}

impl Named {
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

    /// The instance as a JSON file has it, which [`Named::from_json`] reads back.
    pub fn to_json(&self) -> Json {
        let family = ("puzzle".to_string(), self.family.name.into());
        std::iter::once(family).chain(self.instance.fields().clone()).collect()
    }
}

fn families_help() -> String {
    format!("the families are {}", FAMILIES.iter().map(|family| family.name).join(", "))
}

pub(super) fn unknown_family(name: &str, error: impl FnOnce(String) -> InputError) -> InputError {
    let error = error(format!("there is no family or file called `{name}`")).help(families_help());
    error.suggest(name, FAMILIES.iter().map(|family| family.name))
}

pub(super) fn is_setting(word: &str) -> bool {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    word.split_once('=').is_some_and(|(key, _)| is_key(key)) && !Path::new(word).is_file()
}

/// Whether a word was more likely meant as a family than as a path.
pub(super) fn is_bare_word(word: &Path) -> bool {
    word != Path::new("-") && word.extension().is_none() && word.components().count() == 1 && !word.exists()
}

/// The family that a file's ending stands for, looking through `.gz` and `.xz`.
pub(super) fn family_of_file(path: &Path) -> Option<&'static Entry> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let (_, extension) = name.trim_end_matches(".gz").trim_end_matches(".xz").rsplit_once('.')?;
    FAMILIES.iter().find(|family| family.extensions.contains(&extension))
}

/// The instances in a file's text.
pub(super) fn read(family: Option<&'static Entry>, path: &Path, source: &Source) -> Result<Vec<Named>, InputError> {
    let family = family.or_else(|| family_of_file(path));
    let is_json = source.text().trim_start_matches(|c: char| c == '[' || c.is_whitespace()).starts_with('{')
        || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let all: Vec<_> = match family {
        _ if is_json => {
            Instance::read_json(source)?.into_iter().map(|one| Named::from_json(family, one)).try_collect()?
        }
        Some(family) => (family.read_text)(source)?.into_iter().map(|instance| Named { family, instance }).collect(),
        None => {
            let error = InputError::new(format!("{} is not JSON, so its family must be named", source.name()));
            return Err(error.help(format!("put one before the file; {}", families_help())));
        }
    };
    if all.is_empty() { Err(InputError::new(format!("{} holds no instance", source.name()))) } else { Ok(all) }
}
