//! Runs cases under a watchdog, and gathers their faults.

use std::{
    collections::BTreeMap,
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use super::{corpus::Corpus, mutate::Dice};

/// A case that takes this long has hung, however busy the machine is.
const HUNG: Duration = Duration::from_secs(120);
const RUNAWAY_KB: u64 = 8 << 20;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// `case` panics at a fault, and otherwise tells whether its input was accepted.
pub fn run(name: &str, usual_cases: u64, corpus: &Corpus, mut case: impl FnMut(&mut Dice) -> bool) {
    let (seconds, first) = (setting("SKIDPAD_FUZZ_SECONDS"), setting("SKIDPAD_FUZZ_SEED").unwrap_or(0));
    let (started, (begin, begun)) = (Instant::now(), mpsc::channel());
    let folder = corpus.path("").display().to_string();
    std::thread::spawn(move || watch(&begun, &folder));

    let (mut cases, mut accepted, mut slowest, mut faults) = (0, 0, (Duration::ZERO, 0), BTreeMap::new());
    while seconds.map_or(cases < usual_cases, |seconds| cases == 0 || started.elapsed().as_secs() < seconds) {
        let (seed, since) = (first + cases, Instant::now());
        begin.send(seed).unwrap();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Dice::new(seed)))) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(panic) => {
                let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                let said = said.unwrap_or_default();
                let kind: String = said.chars().filter(|letter| !letter.is_ascii_digit()).take(60).collect();
                faults.entry(kind).or_insert_with(|| format!("seed {seed}, {}: {said:.600}", corpus.keep_last(seed)));
            }
        }
        (cases, slowest) = (cases + 1, slowest.max((since.elapsed(), seed)));
    }
    println!("{name}: {cases} cases, {accepted} accepted, the slowest {:.2?} with seed {}", slowest.0, slowest.1);
    assert!(faults.is_empty(), "{}", faults.into_values().collect::<Vec<_>>().join("\n\n"));
    assert!(cases < usual_cases || accepted > 0, "no case got past the parser");
}

/// A thread cannot be stopped, so this ends the process. The case's files then stay in `folder`.
fn watch(begun: &Receiver<u64>, folder: &str) {
    let (mut seed, mut since) = (0, Instant::now());
    loop {
        match begun.recv_timeout(Duration::from_millis(250)) {
            Ok(next) => (seed, since) = (next, Instant::now()),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) if since.elapsed() > HUNG || resident_kb() > Some(RUNAWAY_KB) => {
                _ = writeln!(std::io::stderr(), "seed {seed} hangs or fills the memory. Its files are in {folder}");
                std::process::abort();
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Only Linux tells.
fn resident_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}
