//! The keys, in every format, that are worth changing for each ailment.

use crate::model::{Ailment, Path};

/// The remedies to try, the most usual first. Each lists the endings of its keys' paths, parted by spaces.
pub(crate) fn of(ailment: Ailment) -> &'static [&'static str] {
    match ailment {
        Ailment::BumpStops => &["spring.frequency spring.rate spring.stiffness", "travel suspensionMaxLength"],
        Ailment::Bouncy => &["spring.damping_ratio spring.damping"],
        Ailment::Rollover => &["centre_of_mass.position[1] centerOfMassOffset[1]", "position[1]", "position[0]"],
        Ailment::RearLock => &["front_bias", "brakes.torque"],
        Ailment::TopGear => &["final_drive differentialRatio", "shift_up_rpm shiftUpRPM"],
        Ailment::Hunting => &["shiftDownRPM", "shiftUpRPM"],
        Ailment::Wheelspin => &["max_torque maxTorque"],
        Ailment::Sinks => &["buoyancy", "mass"],
        Ailment::Grounded => &["max_thrust", "climb", "mass"],
    }
}

/// Whether a remedy's keys include this one.
pub(crate) fn names(keys: &str, path: &Path) -> bool {
    let path = format!(".{path}").to_lowercase();
    keys.to_lowercase().split(' ').any(|ending| path.ends_with(&format!(".{ending}")))
}
