//! Figures that follow from a definition, in words, for any format to set beside their causes.

use super::Remark;
use crate::model::{
    Blueprint,
    blueprint::bar_gain,
    units::{KMH, RPM},
    wheel_plan::WheelPlan,
};

pub(crate) fn weight(blueprint: &Blueprint) -> Remark {
    let (mass, (rear, front)) = (blueprint.mass(), blueprint.axle_span());
    let mut text = format!("{:.0} kg in all", mass.total);
    if front - rear > 0.01 {
        let share = 100.0 * (mass.centre.z - rear) / (front - rear);
        text += &format!(", {share:.0}% front, {:.0}% rear", 100.0 - share);
    }
    Remark::Derived(text)
}

pub(crate) fn inertia(blueprint: &Blueprint) -> Remark {
    let inertia = blueprint.mass().inertia;
    Remark::Derived(format!(
        "roll {:.0}, pitch {:.0}, yaw {:.0} kg·m²",
        inertia.z_axis.z, inertia.x_axis.x, inertia.y_axis.y
    ))
}

pub(crate) fn spring(wheel: &WheelPlan) -> Remark {
    let (rates, (frequency, _)) = (&wheel.rates, wheel.bounce());
    let sag = wheel.sag() * 1e3;
    Remark::Derived(format!("{:.1} kN/m, {frequency:.2} Hz, sag {sag:.0} mm", rates.spring / 1e3))
}

pub(crate) fn damper(wheel: &WheelPlan) -> Remark {
    Remark::Derived(format!("{:.0} N·s/m, {:.2} of critical", wheel.rates.bump, wheel.bounce().1))
}

pub(crate) fn travel(wheel: &WheelPlan) -> Remark {
    let sag = wheel.sag();
    Remark::Derived(format!("{:.0} mm up, {:.0} mm down from rest", (wheel.rates.travel - sag) * 1e3, sag * 1e3))
}

pub(crate) fn power(blueprint: &Blueprint) -> Remark {
    let (power, speed) = blueprint.vehicle().drivetrain.peak(|speed, torque| speed * torque);
    Remark::Derived(format!("{:.0} kW at {:.0} rpm", power / 1e3, (speed * RPM / 50.0).round() * 50.0))
}

/// The speed at the redline in a gear of this ratio.
pub(crate) fn gear(blueprint: &Blueprint, ratio: f32) -> Option<Remark> {
    let redline = blueprint.vehicle().drivetrain.speed_range()?.1;
    let speed = redline / (ratio.abs() * blueprint.gearing()) * KMH;
    speed.is_finite().then(|| Remark::Derived(format!("{speed:.0} km/h at the redline")))
}

/// The real rate of a bar that shifts this wheel's spring's target by `stiffness`.
pub(crate) fn offset_bar(blueprint: &Blueprint, wheel: &WheelPlan, stiffness: f32) -> Remark {
    let rate = blueprint.vehicle().step_rate;
    let real = stiffness * bar_gain(wheel.rates.spring, wheel.rates.bump, rate);
    Remark::Derived(format!("really {:.1} kN/m at {rate:.0} Hz", real / 1e3))
}
