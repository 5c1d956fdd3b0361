//! A new vehicle: from a model and a few figures, or like another.

use glam::{Vec3, vec3};

use super::{
    likeness, shapes,
    tidying::{neat, within_limits},
};
use crate::{
    Error,
    document::fit::{Fit, FittedWheel},
    model::{
        Aero, AntiRollBar, Blueprint, CentreOfMass, Component, Curve, Differential, Drivetrain, Engine, Gearbox,
        Linkage, Problem, Spring, Suspension, Tyre, Vehicle,
        component::Lean,
        schema::to_value,
        seat::Seat,
        units::{AIR_DENSITY, KMH, RPM, STANDARD_GRAVITY},
    },
};

const REDLINE: f32 = 6500.0;
/// Where the engine has its most power, and its torque there as a share of the most.
const POWER_PEAK: (f32, f32) = (6000.0, 0.9);
const EFFICIENCY: f32 = 0.9;
const ROLLING: f32 = 0.012;

/// A car's mass over the volume of the box around it, in kg/m³.
const USUAL_DENSITY: f32 = 115.0;
/// In kW/kg.
const USUAL_POWER: f32 = 0.085;

/// What the user knows of the vehicle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Figures {
    pub mass_kg: f32,
    pub power_kw: f32,
    pub top_speed_kmh: f32,
}

impl Figures {
    /// Those of an ordinary vehicle of this size, and of this mass if it is known.
    pub fn usual(fit: &Fit, mass_kg: Option<f32>) -> Self {
        let (low, high) = fit.bounds();
        let volume = (high - low.with_y(0.0)).element_product();
        let mass_kg = mass_kg.unwrap_or(neat(USUAL_DENSITY * volume).clamp(MASS.0, MASS.1));
        // A lorry has less for each kilogram.
        let brisk = (1500.0 / mass_kg).min(1.0);
        Self {
            mass_kg,
            power_kw: neat(USUAL_POWER * mass_kg * brisk.sqrt()),
            top_speed_kmh: (20.0 * (mass_kg / 1000.0).min(brisk).min(1.0).powf(0.25)).round() * 10.0,
        }
    }
}

/// The least and the most that a new vehicle may weigh, in kg.
pub(crate) const MASS: (f32, f32) = (1.0, 2e5);
/// In m.
pub(crate) const LENGTH: (f32, f32) = (0.2, 100.0);

/// Which axles are driven.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Drive {
    Front,
    Rear,
    All,
}

impl Drive {
    /// Axles ahead of this are the front.
    fn middle(vehicle: &Vehicle) -> f32 {
        let places = || vehicle.axles.iter().filter(|axle| !axle.visual_only).map(|axle| axle.position.z);
        places().fold(f32::MAX, f32::min).midpoint(places().fold(f32::MIN, f32::max))
    }

    pub fn of(vehicle: &Vehicle) -> Self {
        let middle = Self::middle(vehicle);
        let drives =
            |is_front| vehicle.axles.iter().any(|axle| axle.drive > 0.0 && (axle.position.z > middle) == is_front);
        match (drives(true), drives(false)) {
            (true, false) => Self::Front,
            (false, true) => Self::Rear,
            _ => Self::All,
        }
    }

    fn apply(self, vehicle: &mut Vehicle) {
        let middle = Self::middle(vehicle);
        for axle in vehicle.axles.iter_mut().filter(|axle| !axle.visual_only) {
            axle.drive = match (self, axle.position.z > middle) {
                (Self::Front, false) | (Self::Rear, true) => 0.0,
                (Self::All, true) => 0.7,
                _ => 1.0,
            };
        }
    }
}

/// What a new vehicle is made from.
pub(crate) enum Recipe<'a> {
    /// A tune of its own.
    Fresh(&'a Fit, Figures),
    /// Another's tune, scaled.
    Like { original: &'a Blueprint, fit: Option<&'a Fit>, length_m: Option<f32>, mass_kg: Option<f32> },
}

/// The text of a native file.
pub(crate) fn write(name: &str, recipe: &Recipe, drive: Option<Drive>) -> Result<String, Error> {
    let (vehicle, comment) = match *recipe {
        Recipe::Fresh(fit, figures @ Figures { mass_kg, power_kw, top_speed_kmh }) => (
            generate(fit, figures, drive.unwrap_or(Drive::Rear)),
            format!("A first tune for {mass_kg} kg, {power_kw} kW and {top_speed_kmh} km/h."),
        ),
        Recipe::Like { original, fit, length_m, mass_kg } => {
            let needs_wheels = !original.wheels.is_empty();
            let fit = fit.map(|fit| if needs_wheels { on_wheels(fit) } else { fit.clone() });
            (
                likeness::scaled(original, fit.as_ref(), length_m, mass_kg),
                format!("Made like {}.", original.vehicle().name),
            )
        }
    };
    let mut vehicle = vehicle.map_err(|problems| Error { file: name.to_owned(), problems })?;
    drive.into_iter().for_each(|drive| drive.apply(&mut vehicle));
    Ok(super::write(&Vehicle { name: name.to_owned(), ..vehicle }, &comment))
}

pub(super) fn generate(fit: &Fit, figures: Figures, drive: Drive) -> Result<Vehicle, Vec<Problem>> {
    let fit = on_wheels(fit);
    let (low, high) = fit.bounds();
    let mut base = Vehicle::default();
    let radius = fit.axles[fit.axles.len() - 1][0].radius;
    base.body.parts[0].mass = figures.mass_kg;
    base.body.parts[0].name = "hull".to_owned();
    let frequency = neat(1.5 * (0.32 / radius).sqrt());
    let suspension = &mut base.suspensions[0];
    suspension.spring = Spring::Frequency { frequency, damping_ratio: 0.4 };
    suspension.travel = neat(2.0 * STANDARD_GRAVITY / (std::f32::consts::TAU * frequency).powi(2));
    suspension.rebound = 1.4;
    suspension.bump_knee = 0.25;
    suspension.fast_bump = 0.6;
    suspension.bump_stop = neat(0.15 * suspension.travel);
    suspension.bump_stop_rate = neat(250.0 * figures.mass_kg);
    let wheels: usize = fit.axles.iter().map(Vec::len).sum();
    let tyre = &mut base.tyres[0];
    tyre.inertia = neat(0.03 * figures.mass_kg / wheels as f32 * radius * radius);
    tyre.rolling_resistance = ROLLING;
    tyre.load_sensitivity = 0.15;
    tyre.stiffness_sensitivity = Some(0.35);
    tyre.pneumatic_trail = neat(0.09 * radius);
    tyre.relaxation_length = neat(radius);
    // It gives a twentieth of its radius at rest.
    tyre.vertical_rate = neat(figures.mass_kg * STANDARD_GRAVITY / wheels as f32 / (0.05 * radius));
    tyre.rated_load = neat(figures.mass_kg * STANDARD_GRAVITY / wheels as f32);
    if drive != Drive::Front {
        base.axles[1].differential =
            Differential::LimitedSlip { preload: neat(0.03 * figures.mass_kg), power_lock: 0.3, coast_lock: 0.1 };
    }
    for axle in &mut base.axles {
        axle.suspension = axle.name.clone();
        axle.tyre = axle.name.clone();
    }
    let ends = ["front", "rear"].map(str::to_owned);
    base.tyres = ends.clone().map(|name| Tyre { name, ..base.tyres[0].clone() }).into();
    base.suspensions = ends.map(|name| Suspension { name, ..base.suspensions[0].clone() }).into();
    // The rear catches the front up after a bump, so the body does not pitch.
    base.suspensions[1].spring = Spring::Frequency { frequency: neat(1.1 * frequency), damping_ratio: 0.4 };

    let mut vehicle = shapes::dressed(&Blueprint::new(within_limits(to_value(&base))?)?, &fit);
    steer_front_axles(&mut vehicle);
    let half_track = fit.axles.iter().flatten().map(|wheel| wheel.centre.x.abs()).fold(0.0, f32::max);
    let single_track = fit.is_single_track();
    // Low enough to slide before it tips.
    let height = if single_track { 0.45 * high.y } else { (0.36 * high.y).min(0.68 * half_track) };
    let mean_z = fit.axles.iter().map(|axle| axle[0].centre.z).sum::<f32>() / fit.axles.len() as f32;
    let ahead = if drive == Drive::Front { 0.05 } else { 0.015 } * (high.z - low.z);
    vehicle.body.centre_of_mass = CentreOfMass::Given { position: vec3(0.0, height, mean_z + ahead).map(neat) };
    drive.apply(&mut vehicle);
    let grip_torque = figures.mass_kg * STANDARD_GRAVITY * radius;
    vehicle.brakes.torque = neat(1.3 * grip_torque);
    vehicle.brakes.front_bias = 0.72;
    vehicle.brakes.abs = true;
    vehicle
        .axles
        .iter_mut()
        .for_each(|axle| axle.handbrake_torque = neat(axle.handbrake_torque.min(1.0) * 0.4 * grip_torque));
    if single_track {
        let max_torque = neat(4.0 * grip_torque / radius * height);
        vehicle.components.push(Component::Lean(Lean { max_torque, counter_steers: true, ..Lean::default() }));
    } else {
        let springs = figures.mass_kg * (std::f32::consts::TAU * frequency * half_track).powi(2);
        for axle in vehicle.axles.iter().filter(|axle| axle.mirror) {
            let share = if axle.steer > 0.0 {
                0.45
            } else if drive == Drive::Front {
                0.25
            } else {
                0.06
            };
            vehicle
                .anti_roll_bars
                .push(AntiRollBar::Torsion { axle: axle.name.clone(), stiffness: neat(share * springs) });
        }
        link(&mut vehicle, height, half_track);
    }
    (vehicle.drivetrain, vehicle.aero) = power(figures, radius, grip_torque);
    vehicle.input.key_limit_g = 1.1;
    vehicle.assists.countersteer = if single_track { 0.0 } else { 0.4 };
    vehicle.camera.distance = neat(1.0 + 1.25 * (high.z - low.z));
    vehicle.camera.height = neat(0.5 + high.y);
    let hips = vec3(if single_track { 0.0 } else { 0.42 * high.x }, 0.36 * high.y, 0.0).map(neat);
    let door = vec3(high.x + 0.7, 0.5, 0.0).map(neat);
    vehicle.seats.push(Seat {
        name: "driver".to_owned(),
        driver: true,
        visible: false,
        position: hips,
        entry: door,
        exits: vec![door, door.with_x(-door.x)],
        ..Seat::default()
    });
    Ok(with_wheel_mass(within_limits(to_value(&vehicle))?, neat(0.11 * figures.mass_kg / wheels as f32)))
}

/// Each turns about the same centre as the first.
fn steer_front_axles(vehicle: &mut Vehicle) {
    let middle = Drive::middle(vehicle);
    let (front, rear): (Vec<_>, Vec<_>) = vehicle.axles.iter_mut().partition(|axle| axle.position.z > middle);
    let pivot = rear.iter().map(|axle| axle.position.z).sum::<f32>() / rear.len() as f32;
    let lever = front.first().map_or(1.0, |first| first.position.z - pivot);
    for axle in front.into_iter().skip(1) {
        axle.steer = neat((axle.position.z - pivot) / lever);
        axle.handbrake_torque = 0.0;
    }
}

/// A road car's linkages, scaled to this one. With the tyres, they give about 2°/g of understeer.
fn link(vehicle: &mut Vehicle, height: f32, half_track: f32) {
    let Tyre { pneumatic_trail, rated_load, .. } = vehicle.tyres[0];
    let camber_gain = |share_of_roll: f32| neat(-(share_of_roll / half_track).to_degrees().min(300.0));
    for axle in &mut vehicle.axles {
        axle.linkage = match axle.steer {
            0.0 => Linkage {
                roll_centre: neat((0.16 * height).min(5.0)),
                anti_dive_deg: 10.0,
                anti_squat_deg: 5.0,
                camber_gain_deg_m: camber_gain(0.35),
                ..Linkage::default()
            },
            _ => Linkage {
                roll_centre: neat((0.1 * height).min(5.0)),
                anti_dive_deg: 4.0,
                camber_gain_deg_m: camber_gain(0.2),
                compliance_deg_n_m: neat((1.1 / (pneumatic_trail * rated_load)).min(1.0)),
                ..Linkage::default()
            },
        };
    }
}

/// A hull that is slim between wide wheels has too little inertia for them, and goes without.
fn with_wheel_mass(vehicle: Vehicle, each: f32) -> Vehicle {
    let mut heavier = vehicle.clone();
    heavier.axles.iter_mut().for_each(|axle| axle.unsprung_mass = each);
    if Blueprint::new(heavier.clone()).is_ok() { heavier } else { vehicle }
}

/// A model without wheels is raised onto four that suit its size.
fn on_wheels(fit: &Fit) -> Fit {
    let mut fit = fit.clone();
    if fit.axles.len() >= 2 {
        return fit;
    }
    let size = fit.bounds().1 - fit.bounds().0;
    let radius = neat(0.075 * size.z);
    let lift = Vec3::Y * (neat(0.05 * size.z) - fit.bounds().0.y);
    fit.model.offset += lift;
    fit.hull.iter_mut().for_each(|point| *point += lift);
    let wheel = |x: f32, z: f32| FittedWheel {
        node: String::new(),
        centre: vec3(x * size.x, radius, z * size.z),
        radius,
        width: neat(0.65 * radius),
    };
    Fit { axles: [0.3, -0.3].map(|z| vec![wheel(0.46, z), wheel(-0.46, z)]).into(), ..fit }
}

/// Top gear puts the power's peak at the top speed, and the drag is what just uses that power there.
fn power(figures: Figures, radius: f32, grip_torque: f32) -> (Drivetrain, Aero) {
    let power = figures.power_kw * 1e3;
    let speed = figures.top_speed_kmh / KMH;
    let torque = power / (POWER_PEAK.0 / RPM * POWER_PEAK.1);
    let top = POWER_PEAK.0 / RPM * radius / speed;
    let first = (0.6 * grip_torque / torque).clamp(1.6 * top, 7.0 * top);
    let gears = ((first / top).ln() / 1.38f32.ln()).ceil() as i32 + 1;
    let ratios =
        (0..gears).map(|gear| neat((first / top).powf(1.0 - gear as f32 / (gears - 1) as f32))).collect::<Vec<_>>();
    let engine = Engine::Combustion {
        max_torque: neat(torque),
        torque_curve: Curve::new([(800.0, 0.6), (2500.0, 0.9), (4500.0, 1.0), POWER_PEAK, (REDLINE, 0.8)]),
        idle_rpm: 800.0,
        launch_rpm: 2500.0,
        redline_rpm: REDLINE,
        inertia: neat(0.0007 * torque),
        braking_torque: neat(0.2 * torque),
    };
    let gearbox = Gearbox {
        reverse_ratio: ratios[0],
        ratios,
        final_drive: neat(top),
        efficiency: EFFICIENCY,
        shift_up_rpm: 6300.0,
        ..Gearbox::default()
    };
    let drag = (EFFICIENCY * power / speed - ROLLING * figures.mass_kg * STANDARD_GRAVITY).max(0.0);
    let drivetrain = Drivetrain::Geared {
        engine,
        gearbox,
        centre_differential: Differential::default(),
        traction_control: true,
        traction_slip: 0.1,
    };
    (drivetrain, Aero { drag_area: neat(2.0 * drag / (AIR_DENSITY * speed * speed)), ..Aero::default() })
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, atomic::AtomicBool};

    use super::*;
    use crate::{lab::bench::Manoeuvre, model::Model};

    /// `half_track` is 0 for a bike.
    fn first_result(size: Vec3, half_track: f32, mass_kg: f32, manoeuvre: &str, metric: usize) -> f32 {
        let radius = 0.075 * size.z + 0.15 * f32::from(half_track == 0.0);
        let wheel = |x, z| FittedWheel { node: String::new(), centre: vec3(x, radius, z), radius, width: 0.5 * radius };
        let axle =
            |z| if half_track > 0.0 { vec![wheel(half_track, z), wheel(-half_track, z)] } else { vec![wheel(0.0, z)] };
        let corner = |bits: u8| {
            vec3(f32::from(bits & 1) - 0.5, 0.2 + 0.4 * f32::from(bits & 2), f32::from(bits & 4) / 4.0 - 0.5)
        };
        let hull = (0..8).map(|bits| corner(bits) * size).collect();
        let fit = Fit { model: Model::default(), hull, axles: [0.32, -0.32].map(|z| axle(z * size.z)).into() };
        let vehicle =
            generate(&fit, Figures { mass_kg, power_kw: 0.09 * mass_kg, top_speed_kmh: 190.0 }, Drive::Rear).unwrap();
        let blueprint = Arc::new(Blueprint::new(vehicle).unwrap());
        let results = Manoeuvre::named(manoeuvre).unwrap().measure(&blueprint, &AtomicBool::new(false)).unwrap();
        results[metric].1.clone().unwrap()
    }

    #[test]
    fn a_new_car_of_any_size_understeers_as_a_road_car_does_and_a_new_bike_leans() {
        for (size, half_track, mass) in [
            (vec3(1.5, 1.3, 3.0), 0.65, 600.0),
            (vec3(1.8, 1.4, 4.4), 0.78, 1400.0),
            (vec3(2.4, 2.8, 7.0), 1.0, 7000.0),
        ] {
            let understeer = first_result(size, half_track, mass, "skidpad", 1);
            assert!((1.5..4.0).contains(&understeer), "{understeer}°/g at {mass} kg");
        }
        let lean = first_result(vec3(0.3, 1.4, 2.1), 0.0, 250.0, "lean", 0);
        assert!((35.0..55.0).contains(&lean), "{lean}°");
    }
}
