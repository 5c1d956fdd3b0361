//! What an edit costs: patching the text, reading it again, and retuning the running vehicle. Arguments are the files.

use std::time::Instant;

use skidpad::{Document, Origin, Property, model::Path, sim::World};

/// The program's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// So many of a file's numbers are tried, evenly through it, and each so many times.
const NUMBERS: usize = 12;
const EDITS: usize = 11;

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// In ms. `None` if the edit is refused.
fn time(mut document: Document, Property { path, value, .. }: &Property) -> Option<f64> {
    let mut world = World::flat(document.blueprint().clone());
    let edit = |index: usize| {
        let assignment = format!("{path}={}", value.as_f64()? * (1.0 + 0.001 * index as f64));
        let started = Instant::now();
        document.assign(&[assignment]).ok()?;
        world.retune(document.blueprint().clone());
        Some(started.elapsed().as_secs_f64() * 1e3)
    };
    (1..=EDITS).map(edit).collect::<Option<_>>().map(median)
}

fn main() -> Result<(), skidpad::Error> {
    println!("| File | kB | An edit, ms | Of the slowest number, ms |\n|---|---|---|---|");
    for file in std::env::args().skip(1).filter(|word| !word.starts_with('-')) {
        let document = skidpad::open(&file)?;
        let mut numbers = document.properties(&Path::ROOT)?;
        numbers.retain(|it| it.value.is_f64() && it.value != 0.0 && !matches!(it.origin, Origin::Default));
        let chosen = numbers.iter().step_by(numbers.len().div_ceil(NUMBERS).max(1));
        let times: Vec<f64> = chosen.filter_map(|number| time(document.clone(), number)).collect();
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!("| {file} | {} | {:.1} | {slowest:.1} |", document.text().len() / 1000, median(times));
    }
    Ok(())
}
