//! What must hold for any input to each parser, and for the edits, saves and drives that follow it.
//!
//! The tests give each target the same seeded damage every time. `fuzz` at the top of the project gives them to
//! cargo-fuzz, as `docs/limits.md` describes.

mod corpus;
mod driving;
#[cfg(fuzzing)]
pub mod guided;
mod models;
mod mutate;
#[cfg(test)]
mod regressions;
#[cfg(test)]
mod seeded;
mod target;
mod vehicles;

use self::{corpus::Corpus, target::Target};

fn target(name: &str) -> Target {
    let corpus = Corpus::new(name);
    match name {
        "sidecar" => vehicles::sidecars(corpus),
        "assignment" => vehicles::assignments(corpus),
        "gltf" | "md5mesh" | "psk" => models::files(corpus, name),
        "drive" => driving::recordings(corpus),
        "table" => driving::tables(corpus),
        "link" => driving::datagrams(&corpus),
        ending => vehicles::files(corpus, ending),
    }
}
