//! Errors that point at a place in the user's input.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::Source;

/// Bad input: what is wrong, where, and what would be right.
#[derive(Clone, Debug)]
pub struct InputError {
    message: String,
    place: Option<(Source, Range<usize>)>,
    help: Option<String>,
}

impl InputError {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    /// Points the error at these bytes of a source.
    pub fn at(self, source: &Source, span: Range<usize>) -> Self {
        Self { place: Some((source.clone(), span)), ..self }
    }

    /// Adds what would be right.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the one of `names` that `typed` is a slip for, if any is near.
    pub fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, names) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub(crate) fn has_place(&self) -> bool {
        self.place.is_some()
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The text that it points into, and the bytes that it points at.
    pub fn place(&self) -> Option<(&Source, Range<usize>)> {
        self.place.as_ref().map(|(source, span)| (source, span.clone()))
    }

    /// What would be right.
    pub fn advice(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The whole report, with the first line of the place underlined.
    pub fn render(&self, colored: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some((source, span)) = &self.place {
            // Only one line goes to the renderer, since the source may be hundreds of megabytes.
            let text = source.text();
            let start = text.floor_char_boundary(span.start.min(text.trim_end().len()));
            let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[line_start..].split('\n').next().unwrap_or_default();
            let end = line.ceil_char_boundary(span.end.max(start) - line_start);
            let snippet = Snippet::source(line).path(source.name()).line_start(text[..start].matches('\n').count() + 1);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(start - line_start..end)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for InputError {}

/// The one of `names` that `typed` is most likely a slip for, if any is near.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    names
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 8)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, name)| distance <= name.len().max(typed.len()).div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
