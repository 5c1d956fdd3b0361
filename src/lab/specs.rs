//! A spec sheet: the figures that describe a vehicle of any format, and that need no run.

use super::curves::Plot;
use crate::model::{
    Blueprint,
    blueprint::{BarPlan, bar_gain},
    wheel_plan::at_front,
};

pub(crate) struct Spec {
    pub id: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
    read: fn(&Blueprint) -> f32,
}

impl Spec {
    /// `None` where the vehicle has no such thing.
    pub fn of(&self, blueprint: &Blueprint) -> Option<f32> {
        Some((self.read)(blueprint)).filter(|value| value.is_finite() && *value > 0.0)
    }
}

const fn spec(
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    decimals: usize,
    read: fn(&Blueprint) -> f32,
) -> Spec {
    Spec { id, label, unit, decimals, read }
}

const FRONT: usize = 0;
const REAR: usize = 1;

#[rustfmt::skip]
pub(crate) static SPECS: [Spec; 13] = [
    spec("mass_kg", "Mass", "kg", 0, |it| it.mass().total),
    spec("power_kw", "Power", "kW", 0, |it| it.peak_power / 1e3),
    spec("torque_n_m", "Torque", "N·m", 0, |it| it.peak_torque),
    spec("power_to_weight_kw_t", "Power to weight", "kW/t", 0, |it| it.peak_power / it.mass().total),
    spec("front_weight_percent", "Weight on the front", "%", 1, |it| {
        100.0 * ends(it)[FRONT].iter().map(|&wheel| it.wheels[wheel].static_load).sum::<f32>() / it.weight()
    }),
    spec("com_height_m", "Centre of mass height", "m", 3, height_of_mass),
    spec("front_frequency_hz", "Front ride frequency", "Hz", 2, |it| mean(it, FRONT, |wheel| it.wheels[wheel].bounce().0)),
    spec("rear_frequency_hz", "Rear ride frequency", "Hz", 2, |it| mean(it, REAR, |wheel| it.wheels[wheel].bounce().0)),
    spec("front_damping_ratio", "Front damping ratio", "", 2, |it| mean(it, FRONT, |wheel| it.wheels[wheel].bounce().1)),
    spec("rear_damping_ratio", "Rear damping ratio", "", 2, |it| mean(it, REAR, |wheel| it.wheels[wheel].bounce().1)),
    spec("front_roll_stiffness_percent", "Roll stiffness at the front", "%", 1, |it| {
        let [front, rear] = ends(it).map(|end| roll_stiffness(it, &end));
        100.0 * front / (front + rear)
    }),
    spec("front_peak_grip", "Front peak grip", "", 2, |it| mean(it, FRONT, |wheel| peak_grip(it, wheel))),
    spec("rear_peak_grip", "Rear peak grip", "", 2, |it| mean(it, REAR, |wheel| peak_grip(it, wheel))),
];

/// The wheels of the front half, and of the rear.
pub(crate) fn ends(blueprint: &Blueprint) -> [Vec<usize>; 2] {
    let front = at_front(&blueprint.wheels.iter().map(|wheel| wheel.hub.z).collect::<Vec<_>>());
    [true, false].map(|end| (0..front.len()).filter(|&wheel| front[wheel] == end).collect())
}

fn mean(blueprint: &Blueprint, end: usize, of: impl Fn(usize) -> f32) -> f32 {
    let wheels = &ends(blueprint)[end];
    wheels.iter().map(|&wheel| of(wheel)).sum::<f32>() / wheels.len() as f32
}

fn peak_grip(blueprint: &Blueprint, wheel: usize) -> f32 {
    Plot::LateralFriction.line(blueprint, wheel).peak()[1] as f32
}

/// Above level ground, at rest.
pub(crate) fn height_of_mass(blueprint: &Blueprint) -> f32 {
    blueprint.mass().centre.y + blueprint.resting_height()
}

/// Of these wheels' springs and bars, in N·m/rad.
pub(crate) fn roll_stiffness(blueprint: &Blueprint, wheels: &[usize]) -> f32 {
    let plans = &blueprint.wheels;
    let spring = |&wheel: &usize| {
        let rates = plans[wheel].rates;
        rates.stiffness(plans[wheel].sag()) * plans[wheel].hub.x.powi(2)
    };
    let bar = |bar: &BarPlan| {
        let ([left, right], rate) = match *bar {
            BarPlan::Torsion { wheels, rate } => (wheels, rate),
            BarPlan::Offset { wheels, stiffness } => {
                let rates = plans[wheels[0]].rates;
                (wheels, stiffness * bar_gain(rates.spring, rates.bump, blueprint.vehicle().step_rate))
            }
        };
        f32::from(wheels.contains(&left)) * rate * (plans[left].hub.x - plans[right].hub.x).powi(2)
    };
    wheels.iter().map(spring).sum::<f32>() + blueprint.bars.iter().map(bar).sum::<f32>()
}
