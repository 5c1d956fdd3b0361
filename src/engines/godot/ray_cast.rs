//! Modules for the ray-cast vehicles of ammo.js, cannon-es and rapier, from which Godot's law descends.
//!
//! On level ground they differ from it only in how firmly a tyre grips sideways. So they are fitted under Godot's laws, and
//! each tyre is made as soft as the fitted one: rapier has a setting for that, and in the others the module turns each wheel
//! part of the way toward where it is going.

use glam::Vec3;
use serde_json::{Value, json};

use super::from_vehicle::{Translation, steers};
use crate::model::{Blueprint, schema::to_value, wheel_plan::WheelPlan};

const HEADING: &str = "\
// A vehicle from Skidpad. +Y is up, +Z forward and +X left, and the body's origin is its centre of mass.
//
//   const car = createVehicle(library, world);
//   car.update({ throttle, brake, handbrake, steer }); // Before every step of the world.
//
// `throttle` is from -1 for reverse to 1, and `steer` from -1 for right to 1. `steerAngle` gives radians in its place.
// The world must step `tune.rate` times a second, under a gravity of `tune.gravity`.
";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    Ammo,
    Cannon,
    Rapier,
}

impl Library {
    pub fn label(self) -> &'static str {
        ["ammo.js", "cannon-es", "rapier"][self as usize]
    }

    /// The roll influence that would corner as its tyre does. It stops a fifth of the sliding in each step: in ammo.js
    /// of the mass that the contact feels, and in the others of the whole body.
    fn give(self, source: &Blueprint, wheel: &WheelPlan, rate: f32) -> f32 {
        let mass = source.mass();
        let arm = (wheel.hub.with_y(-source.resting_height()) - mass.centre).cross(Vec3::X);
        let lightness = mass.total * arm.dot(arm / moments(source));
        5.0 / rate * if self == Self::Ammo { 1.0 + lightness } else { 1.0 }
    }
}

/// The libraries take no products of inertia.
fn moments(source: &Blueprint) -> Vec3 {
    let inertia = source.mass().inertia;
    Vec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z)
}

fn neatened(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            number.as_f64().and_then(|number| format!("{number:.4e}").parse::<f64>().ok()).into()
        }
        Value::Array(items) => items.iter().map(neatened).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.as_str(), neatened(value))).collect(),
        other => other.clone(),
    }
}

pub(super) fn module(translation: &Translation, library: Library) -> String {
    let source = translation.source;
    let mass = source.mass();
    let (driver, gearing) = (translation.driver(), translation.gearing());
    let centre = mass.centre - translation.origin();
    let wheel = |wheel: &WheelPlan| {
        let corner = translation.corner(wheel);
        json!({
            "mount": to_value(&(corner.mount - centre)),
            "radius": wheel.radius,
            "restLength": corner.rest_length,
            "travel": corner.rest_length,
            "stiffness": corner.stiffness,
            "compression": corner.compression,
            "relaxation": corner.relaxation,
            "maxForce": corner.max_force,
            "friction": corner.friction,
            "yielding": (1.0 - library.give(source, wheel, translation.rate) / translation.roll_influence(wheel)).max(-1.0),
            "driven": wheel.drive > 0.0,
            "steered": steers(wheel),
        })
    };
    let rows = source.rows();
    let bars = rows.iter().enumerate().filter(|(_, row)| row.len() == 2);
    let bars =
        bars.map(|(index, row)| json!([row[0], row[1], if index == 0 { driver.front_bar } else { driver.rear_bar }]));
    let tune = json!({
        "name": source.vehicle().name,
        "rate": translation.rate,
        "gravity": source.vehicle().gravity,
        "mass": mass.total,
        "inertia": to_value(&moments(source)),
        "height": centre.y,
        "hull": to_value(&translation.hull().iter().map(|point| *point - centre).collect::<Vec<_>>()),
        "wheels": source.wheels.iter().map(wheel).collect::<Value>(),
        "bars": bars.collect::<Value>(),
        "engine": {
            "torque": to_value(&gearing.torque),
            "gears": gearing.gears,
            "shiftRpm": gearing.shift_rpm,
            "launchRpm": gearing.launch_rpm,
            "reverseSpeed": gearing.reverse_speed(),
            "pull": gearing.pull,
            "traction": gearing.traction,
        },
        "brake": driver.brake * translation.rate,
        "rearBrake": driver.rear_brake,
        "handbrake": driver.handbrake * translation.rate,
        "maxSteer": driver.max_steer,
        "steerRate": driver.steer_rate,
        "steerAtSpeed": to_value(&driver.steer_at_speed),
        "drag": driver.drag,
        "rolling": translation.rolling() * mass.total,
    });
    let lines = tune.as_object().into_iter().flatten().map(|(key, value)| match neatened(value) {
        Value::Array(wheels) if key == "wheels" => {
            format!("  {key}: [\n{}  ],\n", wheels.iter().map(|wheel| format!("    {wheel},\n")).collect::<String>())
        }
        value => format!("  {key}: {value},\n"),
    });
    let own =
        [include_str!("modules/ammo.mjs"), include_str!("modules/cannon.mjs"), include_str!("modules/rapier.mjs")];
    format!(
        "{HEADING}export const tune = {{\n{}}};\n{}{}",
        lines.collect::<String>(),
        include_str!("modules/driver.mjs"),
        own[library as usize]
    )
}
