//! The faults of a tune that Skidpad looks for, which a file can dismiss by name.

use super::declare::words;

words! {
    /// A fault of a tune.
    pub enum Ailment {
        /// It rests on its bump stops.
        BumpStops,
        /// It has too little damping.
        Bouncy,
        /// It rolls over before it slides.
        Rollover,
        /// Its rear brakes lock first.
        RearLock,
        /// It cannot reach top gear.
        TopGear,
        /// Its shift points hunt.
        Hunting,
        /// It spins its wheels through second gear.
        Wheelspin,
        /// It cannot float.
        Sinks,
        /// It cannot lift its weight.
        Grounded,
    }
}
