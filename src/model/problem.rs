//! Something wrong with a file or a vehicle, and where.

use std::fmt;

use super::Path;

/// How much a [`Problem`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The vehicle cannot be simulated.
    Error,
    /// It can, but probably not as its author meant.
    Warning,
    /// Worth knowing.
    Note,
}

/// Something wrong with a file or a vehicle.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The cause, in a sentence.
    pub message: String,
    /// The property at fault.
    pub path: Option<Path>,
    /// The line of the file, counted from 1.
    pub line: Option<usize>,
    /// The file that the line is in, where that is a companion of the one that was opened.
    pub companion: Option<String>,
}

impl Problem {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), path: None, line: None, companion: None }
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub(crate) fn at(self, path: Path) -> Self {
        Self { path: Some(path).filter(|path| *path != Path::ROOT), ..self }
    }

    /// The same problem, in a part of the file that stands at `parent`.
    pub(crate) fn within(self, parent: &Path) -> Self {
        Self { path: Some(parent.join(self.path.as_ref().unwrap_or(&Path::ROOT))), ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The problem as a compiler would print it: `file:line: severity: path: message`.
    pub fn in_file(&self, file: &str) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        printable(&format!("{}{line}: {}: {self}", self.companion.as_deref().unwrap_or(file), self.severity))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{path}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}

/// One line that cannot steer a terminal: control codes, and the marks that reorder text, are escaped as JSON does.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            out += &format!("\\u{:04x}", u32::from(letter));
        } else {
            out.push(letter);
        }
    }
    out
}

/// The name among `valid` that is most like `name`.
pub(crate) fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let start = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let name = start(name);
    let likeness =
        |other: &str| strsim::jaro_winkler(&name, other) + strsim::normalized_damerau_levenshtein(&name, other);
    let rated = valid.into_iter().map(|other| (likeness(&start(other)), other));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// A sentence that offers the nearest valid name, to follow one that refuses `name`.
pub(crate) fn suggestion<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, valid).map(|valid| format!(" Did you mean `{valid}`?")).unwrap_or_default()
}

/// "1 seat", "2 seats".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
