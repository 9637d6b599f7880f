//! The [`Request`] that the page posts. It holds text and numbers, and has no way to name a file or a program.

use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::encode::{Encoding, Format};
use crate::puzzle::{InputError, Instance, Source};
use crate::report::{Named, naming};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    pub task: Task,
    /// As in an instance file, with its `puzzle`.
    instance: Map<String, Json>,
    /// The contents of a file whose first instance gives the other fields.
    file: Option<String>,
    /// Each is `key=value`, as on the command line.
    #[serde(default)]
    settings: Vec<String>,
    /// An answer, as `check` reads it.
    pub answer: Option<String>,
    /// For `preview`: the work so far.
    #[serde(default)]
    pub work: Json,
    #[serde(default)]
    pub seed: u64,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Task {
    Solve,
    Count,
    Unique,
    Check,
    Hint,
    Generate,
    Export(FormatName),
    /// Just the instance, as fields.
    Read,
    /// The picture of an answer, without a verdict.
    Draw,
    /// The picture of the instance as far as it is filled in, and what already breaks the rule.
    Preview,
    /// A hanging rule with one more nail.
    AddNail,
    /// A hanging rule without this nail.
    RemoveNail(String),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FormatName {
    Dimacs,
    Wcnf,
    Lp,
}

impl FormatName {
    pub fn format(self) -> (&'static str, Format) {
        match self {
            Self::Dimacs => ("dimacs", Format::Dimacs(Encoding::default())),
            Self::Wcnf => ("wcnf", Format::Wcnf(Encoding::default())),
            Self::Lp => ("lp", Format::Lp),
        }
    }
}

impl Request {
    pub fn named(&self) -> Result<Named, InputError> {
        let with_fields = |mut instance: Instance| {
            self.instance.iter().for_each(|(name, value)| instance.set(name, value.clone()));
            Named::from_json(None, instance)
        };
        let mut named = with_fields(Instance::default())?;
        if let Some(file) = &self.file {
            let first = naming::read(Some(named.family), Path::new(""), &Source::new("file", file))?.swap_remove(0)?;
            named = with_fields(first.instance)?;
        }
        named.with_settings(&self.settings.iter().map(String::as_str).collect_vec())
    }

    /// The command that does the same, quoted for a shell.
    pub fn command_line(&self, named: &Named) -> String {
        let (command, mut options) = match &self.task {
            Task::Count => ("count", vec![]),
            Task::Unique => ("unique", vec![]),
            Task::Check | Task::Draw => ("check", vec![]),
            Task::Hint => ("hint", vec![]),
            Task::Generate => ("generate", vec![]),
            Task::Export(name) => ("export", vec![format!("--format={}", name.format().0)]),
            Task::Solve | Task::Read | Task::Preview | Task::AddNail | Task::RemoveNail(_) => ("solve", vec![]),
        };
        options.extend(self.answer.iter().map(|answer| format!("--answer={}", quoted(answer))));
        options.extend((self.seed != 0).then(|| format!("-r {}", self.seed)));
        let fields = named.instance.fields().iter().map(|(key, value)| setting(named, key, value));
        ["gordian", command, named.family.name].map(String::from).into_iter().chain(fields).chain(options).join(" ")
    }
}

/// Text goes without JSON's quotes, wherever it is read back the same.
fn setting(named: &Named, key: &str, value: &Json) -> String {
    let is_read_back = |text: &&str| {
        let mut instance = Instance::default();
        named.family.apply(&mut instance, &format!("{key}={text}")).is_ok() && instance.fields().get(key) == Some(value)
    };
    let text = value.as_str().filter(is_read_back).map_or_else(|| value.to_string(), str::to_owned);
    // On the command line a single `@` would name a file.
    format!("{}={}", quoted(key), quoted(&if text.starts_with('@') { format!("@{text}") } else { text }))
}

/// In single quotes, within which a shell gives no character a meaning.
fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[test]
fn the_command_line_gives_a_shell_the_same_text() {
    let request =
        r#"{"task": "count", "instance": {"puzzle": "necklace", "a": "it's $(x) `y`!", "b": "@12", "flip": true}}"#;
    let request: Request = serde_json::from_str(request).unwrap();
    let words = shlex::split(&request.command_line(&request.named().unwrap())).unwrap();
    assert_eq!(words, ["gordian", "count", "necklace", "a=it's $(x) `y`!", "b=@@12", "flip=true"]);
}
