//! The pages that are made from the code's own tables. `FOGCHECK_UPDATE_DOCS=1` writes them anew.

#[path = "support/page.rs"]
mod page;

use std::collections::BTreeMap;
use std::fmt::Write;

use fogcheck_backends::software::Fault;
use fogcheck_cases::{Case, suite};
use fogcheck_oracle::{Grade, Member, Quirk, Rule};

const RULES_INTRODUCTION: &str = "\
# Direct3D 9's fog and lighting rules

What PC Direct3D 9 does, with the evidence for each point. f is the fog factor: 1 keeps the surface's colour and 0
gives the fog's. d is a distance. This page is made from `oracle/src/rule.rs`; `fogcheck explain RULE` lists all of a
rule's cases.

| grade | evidence | can fail a driver |
|---|---|---|
| documented | Microsoft's Direct3D 9 documentation, whose page titles are quoted, or Microsoft's D3D9On12 | yes |
| observed | Results that the Wine project's Direct3D 9 tests, named here, hold to be true on Windows | yes |
| unsettled | None, or sources that conflict. Its cases have status `info` and record what the driver does | no |

What Windows was seen to do outranks the documentation. This project has run nothing on Windows itself. A rule fails a
driver only as far as its evidence reaches: what lies beyond is an unsettled rule of its own.

A **variant** is a point on which Windows drivers differ. Either behaviour is accepted, but a driver has to keep to
one, which a few fixed scenes determine before any case runs. A **candidate** is a possible answer to an unsettled
question; where a settled case touches the question, each candidate is accepted.
";

const SECTIONS: [(&str, &str); 8] = [
    ("formula", "Formulas"),
    ("source", "Where the factor comes from\n\nThe first rule that applies decides, down to `source.specular-alpha`."),
    ("distance", "Distance"),
    ("interpolation", "Interpolation"),
    ("blend", "The blend"),
    ("light", "Lights\n\nLighting is worked out for each vertex, in eye space."),
    ("shader", "Shaders"),
    ("draw", "State and routes"),
];

const FAULTS_INTRODUCTION: &str = "\
# The fault catalogue

Each fault can be switched on in the software backend with `fogcheck run --fault NAME`, and is what a diagnosis names.
A fault of an unsettled rule shows in `info` cases and fails nobody. This page is made from
`harness/backends/src/software/fault.rs`. A source is a release, or a GitHub repository with an issue, a pull request
or a commit.

| fault | cause | rule | source |
|---|---|---|---|
";

/// Keeps a formula's characters from being read as Markdown.
fn escaped(text: &str) -> String {
    text.replace('|', "\\|").replace('*', "\\*").replace(" _", " \\_")
}

/// The rule's cases, grouped by the first parts of their names.
fn case_groups(rule: Rule, suite: &[Case]) -> String {
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for case in suite.iter().filter(|case| case.rule == rule) {
        let depth = match case.name.split('.').collect::<Vec<_>>()[..] {
            ["route" | "alone", ..] => 1,
            ["fog", second, ..] if second != "cross" => 3,
            _ => 2,
        };
        groups.entry(case.name.split('.').take(depth).collect::<Vec<_>>().join(".")).or_default().push(&case.name);
    }
    let describe = |(start, names): (String, Vec<&str>)| match names[..] {
        [name] => format!("`{name}`"),
        _ => format!("{} in `{start}`", names.len()),
    };
    groups.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// The addresses of the sources stand once, at the end of the page.
fn evidence(rule: Rule) -> String {
    let contrary = rule.contrary.map_or(String::new(), |contrary| format!(" **Against it:** {}", escaped(contrary)));
    let sources: Vec<_> = rule.sources.iter().map(|source| format!("[{}]", source.title)).collect();
    format!("{}{contrary} Sources: {}.", escaped(rule.evidence), sources.join(", "))
}

fn rules_page() -> String {
    let (mut page, suite, mut listed) = (String::from(RULES_INTRODUCTION), suite(), 0);
    for (prefix, title) in SECTIONS {
        writeln!(page, "\n## {title}\n\n| rule | grade | statement | evidence | cases |\n|---|---|---|---|---|")
            .unwrap();
        for &rule in Rule::ALL.iter().filter(|rule| rule.id.split('.').next() == Some(prefix)) {
            let mut statement = escaped(rule.statement);
            for quirk in Quirk::ALL.iter().filter(|quirk| quirk.rule == rule) {
                let word = if quirk.is_variant() { "Variant" } else { "Candidate" };
                write!(statement, " {word} `{}`: {}, in place of {}.", quirk.name, quirk.effect, quirk.usual).unwrap();
            }
            if rule.grade == Grade::Open {
                statement += " A scene that raises this question accepts any result.";
            }
            let (id, grade, cases) = (rule.id, rule.grade.name(), case_groups(rule, &suite));
            writeln!(page, "| `{id}` | {grade} | {statement} | {} | {cases} |", evidence(rule)).unwrap();
            listed += 1;
        }
    }
    assert_eq!(listed, Rule::ALL.len(), "a rule belongs to no section");
    let sources: BTreeMap<_, _> = Rule::ALL.iter().flat_map(|rule| rule.sources).map(|it| (it.title, it.url)).collect();
    page.push('\n');
    for (title, url) in sources {
        writeln!(page, "[{title}]: {url}").unwrap();
    }
    page
}

fn faults_page() -> String {
    let row = |fault: &Fault| {
        format!(
            "| `{}` | {}{} | `{}`{} | {} |\n",
            fault.name,
            escaped(fault.cause),
            fault
                .cause_beneath()
                .map_or(String::new(), |cause| format!(" The cause may lie beneath the layer: {cause}.")),
            fault.rule.id,
            if fault.is_of_precision() { ", precision only" } else { "" },
            fault.source.unwrap_or("")
        )
    };
    FAULTS_INTRODUCTION.to_owned() + &Fault::ALL.iter().map(row).collect::<String>()
}

#[test]
fn the_pages_of_rules_and_faults_match_the_code() {
    page::assert_stored("rules.md", &rules_page());
    page::assert_stored("faults.md", &faults_page());
}
