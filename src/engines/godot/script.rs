//! The GDScript that drives a vehicle in Godot as its `driver` does here.

use glam::Vec3;

use super::syntax::{spelt, spelt_alone};
use crate::{
    document::{game::Driver, storage},
    model::{Blueprint, Curve, Spring, units::KMH},
};

const TEMPLATE: &str = include_str!("driver.gd");
/// Begins the last line, by which a script is known to be as it was exported.
const SEAL: &str = "\n# Exported as ";

/// An engine and a gearbox that changes at once, by speed alone.
#[derive(Debug, Clone)]
pub(super) struct Gearing {
    /// Torque in N·m against rpm.
    pub torque: Curve,
    /// The engine's rpm for each m/s, in each gear.
    pub gears: Vec<f32>,
    pub shift_rpm: f32,
    /// Below this the clutch slips.
    pub launch_rpm: f32,
    /// Newtons on each driven wheel, for each N·m and each of a gear's rpm per m/s.
    pub pull: f32,
    /// The most that the tyres take, on each driven wheel.
    pub traction: f32,
}

impl Gearing {
    /// As the script works it out.
    pub fn force(&self, speed: f32) -> f32 {
        let gear = self.gears.iter().find(|gear| *gear * speed < self.shift_rpm).or(self.gears.last()).unwrap_or(&0.0);
        (self.torque.at((gear * speed).max(self.launch_rpm)) * gear * self.pull).min(self.traction)
    }

    /// Reverse is like first gear.
    pub fn reverse_speed(&self) -> f32 {
        (self.shift_rpm / self.gears.first().unwrap_or(&1.0)).ceil()
    }

    /// That force against km/h, as a share of `traction`.
    pub fn by_speed(&self) -> Curve {
        let last = self.gears.last().unwrap_or(&1.0);
        let corners = self.torque.points().iter().map(|point| point.0 / last);
        let shifts = self.gears.iter().flat_map(|gear| [0.998, 1.002].map(|side| side * self.shift_rpm / gear));
        let end = corners.clone().fold(1.0, f32::max);
        let even = (0..120).map(|step| end * (step as f32 / 120.0).powf(1.5));
        let mut speeds: Vec<f32> =
            corners.chain(shifts).chain(even).map(|speed| (speed * KMH * 100.0).round() / 100.0).collect();
        speeds.sort_by(f32::total_cmp);
        speeds.dedup();
        Curve::new(
            speeds
                .into_iter()
                .take(256)
                .map(|kmh| (kmh, (self.force(kmh / KMH) / self.traction * 1e4).round() / 1e4))
                .collect::<Vec<_>>(),
        )
    }
}

fn table(curve: &Curve) -> String {
    let points: Vec<String> =
        curve.points().iter().map(|(x, y)| format!("Vector2({}, {})", spelt(*x), spelt(*y))).collect();
    let lines: Vec<String> = points.chunks(5).map(|line| line.join(", ")).collect();
    if lines.len() == 1 { format!("[{}]", lines[0]) } else { format!("[\n\t{},\n]", lines.join(",\n\t")) }
}

/// `nose` is in the scene's axes, and `blueprint` is the scene's vehicle.
pub(super) fn write(blueprint: &Blueprint, driver: &Driver, nose: Vec3, gearing: Option<&Gearing>) -> String {
    let vehicle = blueprint.vehicle();
    let number =
        |about: &str, name: &str, value: f32| format!("## {about}\nconst {name}: float = {}", spelt_alone(value));
    let curve =
        |about: &str, name: &str, curve: &Curve| format!("## {about}\nconst {name}: Array[Vector2] = {}", table(curve));
    let bars = blueprint.rows().into_iter().filter_map(|row| match (&row[..], &vehicle.suspensions[row[0]].spring) {
        ([one, other], Spring::Godot { law }) if law.bar > 0.0 => {
            Some(format!("Vector3({one}, {other}, {})", spelt(law.bar)))
        }
        _ => None,
    });
    let mut tune = vec![
        format!("const NOSE: Vector3 = Vector3({}, 0, {})", spelt(nose.x), spelt(nose.z)),
        number("In newtons on each wheel, whatever the tick rate.", "BRAKE", driver.brake * vehicle.step_rate),
        number("The share of that on the wheels that do not steer.", "REAR_BRAKE", driver.rear_brake),
        number("In newtons on each wheel that does not steer.", "HANDBRAKE", driver.handbrake * vehicle.step_rate),
        number(
            "The fastest that it backs up, in m/s.",
            "REVERSE_SPEED",
            gearing.map_or(1000.0, Gearing::reverse_speed),
        ),
        number("In radians.", "MAX_STEER", driver.max_steer),
        number("In radians a second. 0 is at once.", "STEER_RATE", driver.steer_rate),
        curve("The share of the lock, against km/h.", "STEER_AT_SPEED", &driver.steer_at_speed),
        number("Newtons for each (m/s)².", "DRAG", driver.drag),
        format!(
            "## Anti-roll bars: two wheels, and N/m.\nconst BARS: Array[Vector3] = [{}]",
            bars.collect::<Vec<_>>().join(", ")
        ),
    ];
    let force = match gearing {
        None => {
            tune.push(number("In newtons on each driven wheel.", "ENGINE_FORCE", driver.engine_force));
            tune.push(curve("The share of that, against km/h.", "FORCE_AT_SPEED", &driver.force_at_speed));
            "return ENGINE_FORCE * _along(FORCE_AT_SPEED, speed * 3.6)"
        }
        Some(gearing) => {
            let gears: Vec<String> = gearing.gears.iter().map(|gear| spelt_alone(*gear)).collect();
            tune.extend([
                curve("N·m against rpm.", "TORQUE", &gearing.torque),
                format!(
                    "## The engine's rpm for each m/s, in each gear.\nconst GEARS: Array[float] = [{}]",
                    gears.join(", ")
                ),
                number("Where it changes up.", "SHIFT_RPM", gearing.shift_rpm),
                number("Below this the clutch slips.", "LAUNCH_RPM", gearing.launch_rpm),
                number("Takes torque times a gear to newtons on each driven wheel.", "PULL", gearing.pull),
                number("The most that the tyres take, in newtons on each.", "TRACTION", gearing.traction),
            ]);
            "var gear: int = 0\n\twhile gear + 1 < GEARS.size() and GEARS[gear] * speed >= SHIFT_RPM:\n\t\tgear += 1\n\t\
             var rpm: float = maxf(GEARS[gear] * speed, LAUNCH_RPM)\n\treturn minf(_along(TORQUE, rpm) * GEARS[gear] * PULL, TRACTION)"
        }
    };
    sealed(&TEMPLATE.replace("# TUNE", &tune.join("\n")).replace("# FORCE", force))
}

fn sealed(script: &str) -> String {
    format!("{script}{SEAL}{:016x}\n", storage::digest(script.as_bytes()))
}

pub(super) fn is_untouched(script: &str) -> bool {
    script.rsplit_once(SEAL).is_some_and(|(body, _)| sealed(body) == script)
}
