//! Wording, and making text from drivers and users safe to show.

/// `text` on one line, without the characters that would steer a terminal or reorder what it shows.
pub fn plain(text: &str) -> String {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.split(steers).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The same for a path.
pub fn plain_path(path: &std::path::Path) -> String {
    plain(&path.to_string_lossy())
}

/// The lines as one text. Each is made plain here, so that no caller can forget to.
pub(crate) fn plain_lines(lines: &[String]) -> String {
    lines.iter().map(|line| plain(line) + "\n").collect()
}

/// "1 case" or "2 cases".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub(crate) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// The words with one plain space between them, whichever kind an editor has put there.
pub(crate) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The fewest digits that read back as `value`, with an exponent if it is tiny or huge.
pub fn number(value: f32) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
