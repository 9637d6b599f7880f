//! Splitting what `solve` printed back into its answers.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::puzzle::{Claim, InputError, Source};

/// The line between answers that take several lines.
pub(crate) const SEPARATOR: &str = "----------";

const STATUSES: [&str; 9] =
    ["solved", "optimal", "impossible", "unknown", "unique", "multiple", "partial", "refused", "failed"];

/// A line of `--json` output, which has one of these.
#[derive(Deserialize)]
pub(super) struct JsonLine<'a> {
    #[serde(borrow)]
    pub solution: Option<&'a RawValue>,
    pub status: Option<String>,
}

/// The answers to each of so many instances.
pub(crate) fn for_each_of(instances: usize, source: &Source) -> Result<Vec<Vec<Claim>>, InputError> {
    let groups = split(source);
    if groups.len() == instances {
        Ok(groups)
    } else if instances == 1 || source.text().trim().is_empty() {
        Ok(vec![groups.concat(); instances])
    } else {
        let error = InputError::new(format!("there are {instances} instances, but answers to {}", groups.len()));
        Err(error.help("end each instance's answer with a line that says `solved`, as `solve` does"))
    }
}

/// The answers of each instance. Text with no summary line is all one instance's.
fn split(source: &Source) -> Vec<Vec<Claim>> {
    let source = &without_remarks(source);
    let groups = json_groups(source.text()).unwrap_or_else(|| text_groups(source.text()));
    let claim = |text: &str| {
        Claim::new(if text.len() == source.text().len() { source.clone() } else { Source::new(source.name(), text) })
    };
    groups.into_iter().map(|group| group.into_iter().map(claim).collect()).collect()
}

/// Text copied from a terminal has the lines of standard error among the answers, and MiniZinc's ends with a rule.
fn without_remarks(source: &Source) -> Source {
    let is_remark = |line: &str| {
        line.starts_with("note: ")
            || line.trim_end() == "=========="
            || (line.starts_with("instance ") && line.contains(" of "))
    };
    if !source.text().lines().any(is_remark) {
        return source.clone();
    }
    Source::new(source.name(), source.text().split_inclusive('\n').filter(|line| !is_remark(line)).collect::<String>())
}

fn json_groups(text: &str) -> Option<Vec<Vec<&str>>> {
    let (mut groups, mut group) = (Vec::new(), Vec::new());
    for line in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let object = Some(line.ok()?.get()).filter(|line| line.starts_with('{'))?;
        match serde_json::from_str(object).ok()? {
            JsonLine { solution: Some(solution), .. } if solution.get().starts_with('{') => group.push(solution.get()),
            JsonLine { status: Some(_), .. } => groups.push(std::mem::take(&mut group)),
            _ => return None,
        }
    }
    groups.extend((!group.is_empty()).then_some(group));
    (!groups.is_empty()).then_some(groups)
}

fn text_groups(text: &str) -> Vec<Vec<&str>> {
    let (mut groups, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        at += line.len();
        if STATUSES.contains(&line.split(": ").next().unwrap_or_default().trim_end()) {
            let is_list = line.contains(" solution") || line.contains("improvements");
            groups.push(answers_in(&text[start..at - line.len()], is_list));
            start = at;
        }
    }
    if groups.is_empty() && text.trim().is_empty() {
        // An instance with nothing unknown has an empty answer.
        groups.push(vec![text]);
    } else if !text[start..].trim().is_empty() {
        groups.push(answers_in(&text[start..], false));
    }
    groups
}

/// A list has separators, unless each of its answers is one line.
fn answers_in(text: &str, is_list: bool) -> Vec<&str> {
    let (mut answers, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        at += line.len();
        if line.trim_end() == SEPARATOR {
            answers.push(&text[start..at - line.len()]);
            start = at;
        }
    }
    if is_list && answers.is_empty() {
        return text.lines().collect();
    }
    answers.extend(Some(&text[start..]).filter(|rest| !rest.trim().is_empty() || (start == 0 && !rest.is_empty())));
    answers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_line_ends_an_instances_answers() {
        assert_eq!(text_groups("XO\nOO\nsolved\nOX\nOO\noptimal: objective 0\n"), [["XO\nOO\n"], ["OX\nOO\n"]]);
    }

    #[test]
    fn a_list_is_cut_at_separators_or_else_at_lines() {
        assert_eq!(text_groups("2 4 1 3\n3 1 4 2\nsolved: 2 solutions\n"), [["2 4 1 3", "3 1 4 2"]]);
        assert_eq!(text_groups("XO\nOO\n----------\nsolved: 1 solution\n"), [["XO\nOO\n"]]);
    }

    #[test]
    fn a_bare_solution_object_is_not_taken_for_json_lines() {
        assert_eq!(json_groups(r#"{"queens":[1]}"#), None);
        assert_eq!(
            json_groups(r#"{"solution":{"queens":[1]}} {"status":"solved"}"#),
            Some(vec![vec![r#"{"queens":[1]}"#]])
        );
    }
}
