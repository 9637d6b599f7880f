//! The [`Terminal`]: how one instance's solutions and report are worded on standard output and standard error.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use serde_json::Value as Json;

use super::printer::{Piece, Printer, Stream};
use super::{competition, minizinc};
use crate::puzzle::{Detail, Puzzle};
use crate::report::answers::SEPARATOR;
use crate::report::{Audience, Error, Exit, Report, Verdict};
use crate::search::{Flow, Value};

/// Whether a person sees standard error.
pub(super) static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());

/// What standard output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Text,
    Json,
    /// What the SAT competition asks for.
    Competition,
    /// What MiniZinc asks of a FlatZinc solver.
    MiniZinc,
    /// A file for another program, which must not end with a summary line.
    Document,
}

/// The audience of one instance.
pub(super) struct Terminal {
    printer: Arc<Printer>,
    style: Style,
    shows_stats: bool,
    index: usize,
    /// What tells this instance's remarks from others', where no heading does.
    label: String,
    notes_shown: AtomicUsize,
}

impl Terminal {
    /// The audience of the instance at `index`, of `total`.
    pub fn new(printer: Arc<Printer>, style: Style, shows_stats: bool, index: usize, total: usize) -> Self {
        let mut label = String::new();
        if total > 1 && *IS_WATCHED && style == Style::Text {
            _ = printer.push(index, Stream::Remarks, format!("instance {} of {total}\n", index + 1).as_bytes());
        } else if total > 1 {
            label = format!("instance {}: ", index + 1);
        }
        Self { printer, style, shows_stats, index, label, notes_shown: 0.into() }
    }

    fn push(&self, (stream, bytes): Piece) {
        _ = self.printer.push(self.index, stream, &bytes);
    }

    fn worded_note(&self, note: &str) -> Piece {
        match self.style {
            Style::Competition => result(format_args!("c {}", note.replace('\n', " "))),
            Style::MiniZinc => result(format_args!("% {}", note.replace('\n', " "))),
            _ => remark(format_args!("note: {}{note}", self.label)),
        }
    }

    fn worded_error(&self, error: &Error) -> Piece {
        remark(render(error).replacen(": ", &format!(": {}", self.label), 1))
    }

    /// The summary line, or what takes its place.
    fn worded_summary(&self, report: &Report, details: &[String]) -> Option<Piece> {
        // In a batch each instance has a line, so that the lines can be matched with the file.
        let summary = (report.summary.is_some() || report.number.is_some()).then(|| report.last_word())?;
        match self.style {
            Style::Text => Some(result(summary.text)),
            Style::Json => {
                let summary = summary.with("stats", self.shows_stats.then(|| report.stats.clone()));
                let mut fields = summary.with("details", (!details.is_empty()).then_some(details)).fields;
                fields.extend(report.credit.clone());
                Some(result(Json::Object(fields)))
            }
            Style::Competition => competition::verdict_line(summary.verdict).map(result),
            Style::MiniZinc => minizinc::verdict_line(&summary).map(result),
            Style::Document => (summary.verdict == Verdict::Unknown && report.error.is_none())
                .then(|| remark(format_args!("{}{}", self.label, summary.text))),
        }
    }
}

impl Audience for Terminal {
    fn solution(&self, puzzle: &dyn Puzzle, answer: &[Value], detail: Detail) -> Flow {
        // Each thread writes into a buffer of its own, so that the printer's lock covers only a copy.
        thread_local!(static SCRATCH: RefCell<(Vec<u8>, String)> = RefCell::default());
        SCRATCH.with_borrow_mut(|(json, text)| {
            json.clear();
            text.clear();
            match self.style {
                Style::Json => {
                    write_json_line(puzzle, answer, json).expect("a solution has only text keys");
                    return self.document(json);
                }
                Style::Competition => competition::write_solution(puzzle, answer, text),
                Style::Text | Style::MiniZinc | Style::Document => puzzle.write_text(answer, detail, text),
            }
            if self.style == Style::MiniZinc || (detail == Detail::Brief && text.trim_end().contains('\n')) {
                text.extend([SEPARATOR, "\n"]);
            }
            self.document(text.as_bytes())
        })
    }

    fn document(&self, bytes: &[u8]) -> Flow {
        self.printer.push(self.index, Stream::Results, bytes)
    }

    fn line(&self, line: &str) {
        if self.style == Style::Text {
            self.push(result(line));
        }
    }

    fn record(&self, record: Json) {
        if self.style == Style::Json {
            self.push(result(record));
        }
    }

    fn note(&self, note: &str) {
        self.notes_shown.fetch_add(1, Relaxed);
        self.push(self.worded_note(note));
    }

    fn close(&self, report: Report, puzzle: Option<&dyn Puzzle>) -> Exit {
        let details = puzzle.filter(|_| self.shows_stats).map(Puzzle::details).unwrap_or_default();
        let new_notes = report.notes.iter().skip(self.notes_shown.load(Relaxed));
        let mut last: Vec<_> = new_notes.map(|note| self.worded_note(note)).collect();
        last.extend(self.worded_summary(&report, &details));
        if self.shows_stats && self.style == Style::MiniZinc {
            last.push(result(minizinc::statistics(&report)));
        } else if self.shows_stats && self.style != Style::Json && report.summary.is_some() {
            let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let figures = report.credit.iter().chain(&report.stats);
            let figures = figures.map(|(name, value)| format!("{name}: {}", plain(value)));
            last.extend(details.into_iter().chain(figures).map(remark));
        }
        // A reader that has gone away is why the work stopped, and needs no telling.
        let is_news = |error: &&Error| !matches!(error, Error::Stopped) || self.printer.flush().is_continue();
        last.extend(report.error.as_ref().filter(is_news).map(|error| self.worded_error(error)));
        self.printer.progress.clear();
        self.printer.close(self.index, last);
        match self.style {
            Style::Competition => competition::exit(&report),
            // MiniZinc takes any other code for a crash.
            Style::MiniZinc if report.error.is_none() => Exit::Yes,
            _ => report.exit(),
        }
    }
}

/// An error's report for standard error.
pub(super) fn render(error: &Error) -> String {
    error.located().render(*IS_WATCHED && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()))
}

fn result(line: impl Display) -> Piece {
    (Stream::Results, format!("{line}\n").into())
}

fn remark(line: impl Display) -> Piece {
    (Stream::Remarks, format!("{line}\n").into())
}

fn write_json_line(puzzle: &dyn Puzzle, answer: &[Value], line: &mut Vec<u8>) -> serde_json::Result<()> {
    line.extend_from_slice(b"{\"solution\":");
    puzzle.write_json(answer, line)?;
    if let Some(score) = puzzle.score(answer) {
        line.extend_from_slice(b",\"objective\":");
        serde_json::to_writer(&mut *line, &score)?;
    }
    line.extend_from_slice(b"}\n");
    Ok(())
}
