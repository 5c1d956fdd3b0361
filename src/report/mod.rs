//! Tables and pages of results, for people and for other programs.

pub(crate) mod axis;
pub(crate) mod csv;
pub(crate) mod drawing;
pub(crate) mod fleet;
pub(crate) mod page;
