//! CryEngine's files and laws.
