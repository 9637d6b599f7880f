//! Adding a nail to a rule, and taking one out.

use itertools::Itertools;

use super::super::nails::{MAX_NAILS, Name, Names};
use super::super::rule::Rule;
use super::parser::parse;
use crate::puzzle::{InputError, Source};

/// The rule with a new nail among the items of its outermost `and`, `or` or `of`.
pub(crate) fn with_new_nail(text: &Source) -> Result<String, InputError> {
    let (rule, names) = parse(text)?;
    let new = (0..MAX_NAILS).map(Name::nth).find(|&name| names.find(name).is_none() && names.len() < MAX_NAILS);
    let new = new.ok_or_else(|| InputError::new(format!("the limit is {MAX_NAILS} nails")))?;
    let (need, mut items) = match rule {
        Rule::AtLeast(need, items) => (if need == items.len() && need > 1 { need + 1 } else { need }, items),
        nail @ Rule::Nail(_) => (1, vec![nail]),
    };
    items.push(Rule::Nail(names.len()));
    Ok(spell(&Rule::AtLeast(need, items), &[listed(&names), vec![new]].concat()))
}

/// The rule with every mention of a nail left out.
pub(crate) fn without_nail(text: &Source, name: &str) -> Result<String, InputError> {
    let (rule, names) = parse(text)?;
    let nail = Name::read(name).and_then(|name| names.find(name));
    let nail = nail.ok_or_else(|| InputError::new(format!("the rule has no nail {name}")))?;
    let rule = omit(rule, nail).ok_or_else(|| InputError::new("the picture needs one nail to hang on"))?;
    Ok(spell(&rule, &listed(&names)))
}

fn listed(names: &Names) -> Vec<Name> {
    (0..names.len()).map(|nail| names.of(nail)).collect()
}

fn omit(rule: Rule, nail: usize) -> Option<Rule> {
    match rule {
        Rule::Nail(own) => (own != nail).then_some(rule),
        Rule::AtLeast(need, items) => {
            let items = items.into_iter().filter_map(|item| omit(item, nail)).collect_vec();
            (!items.is_empty()).then(|| Rule::at_least(need.min(items.len()), items))
        }
    }
}

fn spell(rule: &Rule, names: &[Name]) -> String {
    let (need, items) = match rule {
        Rule::Nail(nail) => return names[*nail].to_string(),
        Rule::AtLeast(need, items) => (*need, items),
    };
    let mut spelled = items.iter().map(|item| match item {
        Rule::Nail(_) => spell(item, names),
        Rule::AtLeast(..) => format!("({})", spell(item, names)),
    });
    if need == 1 {
        spelled.join(" or ")
    } else if need == items.len() {
        spelled.join(" and ")
    } else if spelled.clone().eq((0..items.len()).map(|nail| Name::nth(nail).to_string())) {
        format!("{need} of {}", items.len())
    } else {
        format!("{need} of ({})", spelled.join(", "))
    }
}

#[test]
fn a_nail_joins_the_outermost_list_and_leaves_every_list() {
    let rule = |text| Source::new("rule", text);
    for (before, after) in [("A", "A or B"), ("2 of 3", "2 of 4"), ("A and (C or D)", "A and (C or D) and B")] {
        assert_eq!(with_new_nail(&rule(before)).unwrap(), after);
    }
    for (before, after) in [("2 of 4", "2 of (A, C, D)"), ("2 of 3", "A and C"), ("A and B or B and C", "A or C")] {
        assert_eq!(without_nail(&rule(before), "B").unwrap(), after);
    }
    assert!(without_nail(&rule("B or B"), "B").is_err());
}
