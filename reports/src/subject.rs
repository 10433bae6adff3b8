//! What a baseline was recorded on, as the comment lines above its header.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::single_spaced;
use crate::{Setup, plain};

const PREFIX: &str = "# fogcheck ";

/// A line that is absent, as in a baseline from the first release, leaves its point unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subject {
    backend: Option<String>,
    profile: Option<String>,
    variants: Option<BTreeMap<String, String>>,
}

impl Subject {
    pub fn of(setup: &Setup) -> Self {
        Self {
            backend: Some(setup.tested()),
            profile: Some(setup.profile.clone()),
            variants: Some(setup.variants.clone()),
        }
    }

    /// Takes in a line from above the header, if it is one of [`Self::lines`].
    pub fn read_line(&mut self, line: &str) -> bool {
        // A spreadsheet may quote the line, and pad it to the table's width.
        let line = single_spaced(line.trim_matches([',', ';', '\t', '|', '"', ' ']));
        match line.strip_prefix(PREFIX).and_then(|line| line.split_once(':')) {
            Some(("backend", name)) => self.backend = Some(name.trim().to_owned()),
            Some(("profile", name)) => self.profile = Some(name.trim().to_owned()),
            Some(("variants", list)) => {
                let pairs = list.split_whitespace().filter_map(|pair| pair.split_once('='));
                self.variants = Some(pairs.map(|(point, answer)| (point.to_owned(), answer.to_owned())).collect());
            }
            _ => return false,
        }
        true
    }

    /// They hold no separator, so that a spreadsheet keeps each in one cell.
    pub fn lines(&self) -> Vec<String> {
        let variants = self.variants.as_ref().map(|variants| {
            variants.iter().map(|(point, answer)| format!("{point}={answer}")).collect::<Vec<_>>().join(" ")
        });
        let mut lines = Vec::new();
        for (name, value) in [("backend", &self.backend), ("profile", &self.profile), ("variants", &variants)] {
            lines.extend(value.iter().map(|value| plain(format!("{PREFIX}{name}: {value}").trim_end())));
        }
        lines
    }

    /// How the run is of something else, so that its rows say nothing about the baseline's.
    pub fn mismatch(&self, setup: &Setup) -> Option<String> {
        for (name, then, now) in
            [("backend", &self.backend, setup.tested()), ("profile", &self.profile, setup.profile.clone())]
        {
            if let Some(then) = then.as_ref().filter(|&then| *then != now) {
                let now = if now.is_empty() { "unknown" } else { &now };
                return Some(format!("its {name} is {then}, and this run's is {now}"));
            }
        }
        None
    }

    /// What a reader of the comparison should know.
    pub fn warnings(&self, setup: &Setup) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.backend.is_none() || self.profile.is_none() {
            warnings.push("the baseline does not say which backend and profile it is for: update it".to_owned());
        }
        let Some(recorded) = &self.variants else { return warnings };
        for point in recorded.keys().chain(setup.variants.keys()).collect::<BTreeSet<_>>() {
            let [then, now] =
                [recorded, &setup.variants].map(|variants| variants.get(point).map_or("no", String::as_str));
            if then != now {
                warnings.push(format!("the variant {point} changed: {then} in the baseline, {now} now"));
            }
        }
        warnings
    }
}
