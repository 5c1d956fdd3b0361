//! The keys, in every format, that are worth changing for each ailment.

use crate::model::{Ailment, Path};

/// The remedies to try, the most usual first. Each lists the endings of its keys' paths, parted by spaces.
pub(crate) fn of(format: &str, ailment: Ailment) -> &'static [&'static str] {
    use Ailment::{Bouncy, BumpStops, Grounded, Hunting, RearLock, Rollover, Sinks, TopGear, Wheelspin};
    match (format, ailment) {
        ("etqw", BumpStops) => &["suspensionKCompress", "suspensionBase", "suspensionRange"],
        ("etqw", Bouncy) => &["suspensionDamping"],
        ("etqw", Rollover) => &["origin[2]", "contactFriction[1]"],
        ("etqw", Grounded) => &["collective_max"],
        ("unreal", BumpStops) => &["WheelPenScale SuspStiffness", "WheelSuspensionTravel"],
        ("unreal", Bouncy) => &["SuspDamping WheelSoftness"],
        ("unreal", Rollover) => &["KCOMOffset.Z", "WheelLatFrictionScale TireLateralFriction"],
        ("unreal", TopGear) => &["ChangeUpPoint", "TransRatio"],
        ("unreal", Hunting) => &["ChangeDownPoint"],

        ("cry", BumpStops) => &["stiffness", "lenMax"],
        ("cry", Bouncy) => &["damping suspDampingMin suspDampingMax"],
        ("cry", Rollover) => &["position[2]", "maxFriction"],
        ("cry", TopGear) => &["engineShiftUpRPM"],
        ("cry", Hunting) => &["engineShiftDownRPM"],
        ("cry", Wheelspin) => &["enginePower"],
        ("cry", Sinks) => &["waterDensity", "mass"],
        (_, BumpStops) => &["spring.frequency spring.rate spring.stiffness", "travel suspensionMaxLength"],
        (_, Bouncy) => &["spring.damping_ratio spring.damping"],
        (_, Rollover) => &["centre_of_mass.position[1] centerOfMassOffset[1]", "position[1]", "position[0]"],
        (_, RearLock) => &["front_bias", "brakes.torque"],
        (_, TopGear) => &["final_drive differentialRatio", "shift_up_rpm shiftUpRPM"],
        (_, Hunting) => &["shiftDownRPM shift_down_rpm", "shiftUpRPM"],
        (_, Wheelspin) => &["max_torque maxTorque"],
        (_, Sinks) => &["buoyancy", "mass"],
        (_, Grounded) => &["max_thrust", "climb", "mass"],
    }
}

/// Whether a remedy's keys include this one.
pub(crate) fn names(keys: &str, path: &Path) -> bool {
    let path = format!(".{path}").to_lowercase();
    keys.to_lowercase().split(' ').any(|ending| path.ends_with(&format!(".{ending}")))
}
