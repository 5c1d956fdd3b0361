//! ETQW's files and laws.
