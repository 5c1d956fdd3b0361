//! What Skidpad writes for other programs and for people: tables and reports.

pub(crate) mod axis;
pub(crate) mod convert;
pub(crate) mod csv;
pub(crate) mod report;
