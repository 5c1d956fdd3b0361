//! Computed figures, made fit for a file.

use serde_json::Value;

use crate::model::{Problem, Vehicle, schema::Slot, vehicle::SCHEMA};

/// To three figures, as a person would write it.
pub(super) fn neat(number: f32) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

/// A toy's figures may be smaller than can be simulated.
pub(super) fn within_limits(mut values: Value) -> Result<Vehicle, Vec<Problem>> {
    Slot::root(&SCHEMA).clamp(&mut values);
    serde_json::from_value(values).map_err(|cause| vec![Problem::error(cause.to_string())])
}
