//! The [`Events`] that a worker sends to the page, a line of JSON each.

use std::io::{self, Write};
use std::sync::Mutex;

use serde_json::{Value as Json, json};

use crate::puzzle::{Detail, InputError, Puzzle};
use crate::report::{Audience, Exit, Report};
use crate::search::{Flow, Value, lock};

/// The page, as a run's audience.
#[derive(Default)]
pub(super) struct Events {
    document: Mutex<Vec<u8>>,
}

/// Sends `{name: content}`, and says whether anyone still reads.
pub(super) fn send(name: &str, content: impl Into<Json>) -> Flow {
    let line = format!("{}\n", json!({name: content.into()}));
    if io::stdout().write_all(line.as_bytes()).is_ok() { Flow::Continue(()) } else { Flow::Break(()) }
}

/// The last line of a job whose worker sent none.
pub(super) fn closing_error(message: &str) -> String {
    format!("{}\n", json!({"report": {"status": "unknown", "text": format!("unknown: {message}")}}))
}

impl Audience for Events {
    fn solution(&self, puzzle: &dyn Puzzle, answer: &[Value], detail: Detail) -> Flow {
        let (mut text, mut fields) = (String::new(), Vec::new());
        puzzle.write_text(answer, detail, &mut text);
        let fields = puzzle.write_json(answer, &mut fields).and_then(|()| serde_json::from_slice::<Json>(&fields));
        let picture = (detail == Detail::Full).then(|| puzzle.draw(answer)).flatten().map(|svg| svg.to_string());
        let score = puzzle.score(answer);
        let words = score.map(|score| puzzle.describe_score(score, None));
        send(
            "solution",
            json!({"fields": fields.ok(), "text": text, "picture": picture, "objective": score, "score": words}),
        )
    }

    fn document(&self, bytes: &[u8]) -> Flow {
        lock(&self.document).extend(bytes);
        Flow::Continue(())
    }

    fn close(&self, report: Report, _: Option<&dyn Puzzle>) -> Exit {
        let (document, summary) = (std::mem::take(&mut *lock(&self.document)), report.last_word());
        let document = (!document.is_empty() && report.error.is_none()).then(|| String::from_utf8_lossy(&document));
        let text = summary.text.clone();
        let summary = summary.with("text", text).with("document", document);
        let mut fields = summary.with("cause", report.error.as_ref().map(|error| located(&error.located()))).fields;
        fields.extend(report.credit.clone());
        _ = send("report", fields);
        report.exit()
    }
}

/// An error with its place, counted in UTF-16 as a text box counts.
fn located(error: &InputError) -> Json {
    let place = error.place().map(|(source, span)| {
        let units = |end| source.text()[..source.text().floor_char_boundary(end)].encode_utf16().count();
        json!({"source": source.name(), "start": units(span.start), "end": units(span.end)})
    });
    json!({"message": error.message(), "help": error.advice(), "place": place})
}
