//! Round numbers for a plot's axes.

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
pub(crate) fn round_step(rough: f64) -> f64 {
    let decade = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0, 10.0].into_iter().map(|factor| factor * decade).find(|&step| step >= rough).unwrap_or(rough)
}

/// Round numbers that span this range, and the decimals that they need.
pub(crate) fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let step = round_step((high - low) / 5.0);
    let ticks = ((low / step).floor() as i64..=(high / step).ceil() as i64).take(12).map(|index| index as f64 * step);
    (ticks.collect(), (-step.log10()).ceil().max(0.0) as usize)
}
