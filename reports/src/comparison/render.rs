//! A comparison as text, Markdown and CSV.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{CaseChange, Comparison, describe};
use crate::cause::Cause;
use crate::table::{cell, to_csv};
use crate::text::{counted, plain_lines};
use crate::{Change, Outcome, Trend, plain};

/// GitHub refuses a comment of more than 65,536 characters.
const MARKDOWN_BUDGET: usize = 60_000;
const MARKDOWN_CASES_SHOWN: usize = 20;

type Group<'a> = (&'a Cause, Vec<&'a CaseChange>);

impl Comparison {
    /// For a terminal, with at most `cases_shown` cases under each cause.
    pub fn text(&self, cases_shown: usize) -> String {
        let mut lines: Vec<_> = self.warnings.iter().map(|warning| format!("warning: {warning}")).collect();
        for (title, groups) in self.sections() {
            lines.push(title.to_owned());
            for (cause, changes) in groups {
                lines.push(format!("  {} ({})", cause.label, counted(changes.len(), "case")));
                lines.extend((!cause.sentence.is_empty()).then(|| format!("  {}", cause.sentence)));
                let shown = changes.iter().take(cases_shown);
                lines.extend(shown.map(|change| format!("    {}  {}", change.case, change.describe())));
                lines.extend(
                    (changes.len() > cases_shown).then(|| format!("    and {} more", changes.len() - cases_shown)),
                );
            }
            lines.push(String::new());
        }
        lines.push(self.headline());
        plain_lines(&lines)
    }

    /// For a pull request's comment, which it always fits.
    pub fn markdown(&self) -> String {
        let mut page = format!("## fogcheck: {}\n", self.headline());
        for warning in &self.warnings {
            page += &format!("\n> **Warning:** {}\n", code(warning));
        }
        for (title, groups) in self.sections() {
            page += &format!("\n### {title}\n");
            for (index, group) in groups.iter().enumerate() {
                let table = markdown_group(group);
                if page.len() + table.len() > MARKDOWN_BUDGET {
                    page += &format!("\n`--format csv` lists {}.\n", counted(groups.len() - index, "more cause"));
                    break;
                }
                page += &table;
            }
        }
        page
    }

    /// One row for each changed case, in the order of the other formats.
    pub fn csv(&self) -> Vec<u8> {
        let mut rows = vec![["case", "verdict", "change", "cause"].map(String::from).to_vec()];
        for side in ["old", "new"] {
            rows[0].extend(["status", "kind", "max_error", "failed_samples"].map(|name| format!("{side}_{name}")));
        }
        for change in self.sections().flat_map(|(_, groups)| groups).flat_map(|(_, changes)| changes) {
            let trend = match change.change.trend() {
                Trend::Regression => "regression",
                Trend::Fix => "fix",
                Trend::Other => "other",
            };
            let mut row = [&change.case, trend, change.change.name(), &change.cause.label].map(cell).to_vec();
            row.extend(
                [change.old, change.new].into_iter().flat_map(|side| side.map(Outcome::cells).unwrap_or_default()),
            );
            rows.push(row);
        }
        to_csv(rows)
    }

    fn headline(&self) -> String {
        let count = |trend| self.with_trend(trend).count();
        let regressions = counted(count(Trend::Regression), "regression");
        let others = counted(count(Trend::Other), "other change");
        let unchecked = match self.unchecked {
            0 => String::new(),
            rows => format!("; the filters and the shard left {} of the baseline unchecked", counted(rows, "row")),
        };
        format!("{regressions}, {} fixed, {others}{unchecked}", count(Trend::Fix))
    }

    /// Each trend's title and its changes by cause, most cases first.
    fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<Group<'_>>)> {
        let titles = [(Trend::Regression, "Regressions"), (Trend::Fix, "Fixes"), (Trend::Other, "Other changes")];
        titles.into_iter().filter_map(|(trend, title)| {
            let mut groups: BTreeMap<&Cause, Vec<&CaseChange>> = BTreeMap::new();
            self.with_trend(trend).for_each(|change| groups.entry(&change.cause).or_default().push(change));
            let mut groups = Vec::from_iter(groups);
            // Known failures that grew bear their old cause, and are often the side effect of a new one.
            let only_grew = |changes: &[&CaseChange]| changes.iter().all(|change| change.change == Change::Grew);
            groups.sort_by_key(|(_, changes)| (only_grew(changes), Reverse(changes.len())));
            (!groups.is_empty()).then_some((title, groups))
        })
    }
}

fn markdown_group((cause, changes): &Group) -> String {
    let mut text = format!("\n**{}** {}\n", counted(changes.len(), "case"), code(&cause.label));
    if !cause.sentence.is_empty() {
        text += &format!("\n{}\n", prose(&cause.sentence));
    }
    text += "\n| case | change | before | now |\n|---|---|---|---|\n";
    for CaseChange { case, change, old, new, .. } in changes.iter().take(MARKDOWN_CASES_SHOWN) {
        let case = code(case).replace('|', "\\|");
        text += &format!("| {case} | {} | {} | {} |\n", change.name(), describe(*old), describe(*new));
    }
    if changes.len() > MARKDOWN_CASES_SHOWN {
        text += &format!("| and {} more | | | |\n", changes.len() - MARKDOWN_CASES_SHOWN);
    }
    text
}

/// A code span, in which nothing is markup, a link or a mention. Backticks and backslashes could end it or its cell.
fn code(text: &str) -> String {
    format!("`{}`", plain(text).replace('`', "'").replace("\\|", "\\ |"))
}

/// One of the suite's own sentences, with its punctuation kept from being markup.
fn prose(text: &str) -> String {
    plain(text).chars().flat_map(|c| "\\`*_[]<>&|~$#!@".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
