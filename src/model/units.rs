//! Conversions between SI and the units and figures that people quote.

/// The `g` that accelerations are quoted in, in m/s², whatever the vehicle's own gravity.
pub(crate) const STANDARD_GRAVITY: f32 = 9.81;
/// Revolutions per minute in one rad/s.
pub(crate) const RPM: f32 = 60.0 / std::f32::consts::TAU;
/// Kilometres per hour in one m/s.
pub(crate) const KMH: f32 = 3.6;
/// Density of air at sea level, in kg/m³.
pub(crate) const AIR_DENSITY: f32 = 1.225;
/// Density of fresh water, in kg/m³.
pub(crate) const WATER_DENSITY: f32 = 1000.0;

/// A computed number as a person would write it.
pub(crate) fn four_figures(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}
