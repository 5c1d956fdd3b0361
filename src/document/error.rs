//! Why a file could not be opened, edited or saved.

use std::fmt;

use crate::model::Problem;

/// Why a file could not be opened, edited or saved. It prints one line for each problem, with the file and the line.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file, as its user named it.
    pub file: String,
    /// At least one of these is an error.
    pub problems: Vec<Problem>,
}

impl Error {
    pub(crate) fn new(file: impl fmt::Display, problem: Problem) -> Self {
        Self::of(file, vec![problem])
    }

    pub(crate) fn of(file: impl fmt::Display, problems: Vec<Problem>) -> Self {
        Self { file: file.to_string(), problems }
    }

    /// `doing` completes "cannot …", as in "read it".
    pub(crate) fn io(file: &std::path::Path, doing: &str, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        Self::new(file.display(), Problem::error(format!("cannot {doing}: {cause}")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problems.iter().map(|problem| problem.in_file(&self.file)).collect::<Vec<_>>().join("\n"))
    }
}
