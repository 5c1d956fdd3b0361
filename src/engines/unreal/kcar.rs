//! The running gear of a KCar. Its four tyre bodies are lumped into the chassis, and its joints are native springs.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};

use super::{
    props::{CORRECTION_RATE, Defaults, KG, ROTATOR},
    settings,
    weight::Weight,
};
use crate::{
    document::game::Estimates,
    model::{
        Axle, Brakes, Curve, Drivetrain, Grip, Path, Problem, Severity, Spring, Steering, Suspension, Tyre, Vehicle,
    },
};

/// The estimated boxes whose height and width are the tyres'.
pub(super) const TYRES: [&str; 2] = ["front tyre", "rear tyre"];
/// The stock tyre's, for each unit of its mass, in K².
const TYRE_INERTIA: f32 = 1.8;
/// The torque curve's input for one turn a minute.
const PER_RPM: f32 = 65535.0 / 60.0;

/// The left ones with the springs relaxed, front then rear.
pub(super) fn hubs(class: &Defaults) -> [Vec3; 2] {
    let hub = |across, along| vec3(class.num(across).abs(), class.num("WheelVert"), -class.num(along)) * class.uu;
    [hub("WheelFrontAcross", "WheelFrontAlong"), hub("WheelRearAcross", "WheelRearAlong")]
}

/// Adds the tyres as points of mass.
fn lump(weight: &mut Weight, hubs: [Vec3; 2], tyre: f32) {
    let tyres = hubs.iter().flat_map(|&hub| [(hub, tyre), (hub.with_x(-hub.x), tyre)]);
    let all = tyres.chain([(weight.centre, weight.mass)]);
    let mass = weight.mass + 4.0 * tyre;
    let centre = all.clone().map(|(at, own)| at * (own / mass)).sum::<Vec3>();
    let spread = all.map(|(at, own)| ((at - centre).length_squared() - (at - centre) * (at - centre)) * own);
    *weight = Weight { mass, centre, moments: weight.moments + spread.sum::<Vec3>() };
}

fn grip(class: &Defaults, is_rear: bool, load: f32) -> settings::Grip {
    let slip = |key| class.num(key) / KG;
    settings::Grip::Tire {
        roll_friction: class.num("TireRollFriction"),
        lateral_friction: class.num("TireLateralFriction"),
        roll_slip: slip("TireRollSlip"),
        lateral_slip: slip("TireLateralSlip"),
        min_slip: slip("TireMinSlip"),
        slip_rate: slip("TireSlipRate"),
        handbrake_friction: if is_rear { class.num("TireHandbrakeFriction") } else { 0.0 },
        handbrake_slip: if is_rear { slip("TireHandbrakeSlip") } else { 0.0 },
        adhesion: class.num("TireAdhesion") * class.force,
        restitution: class.num("TireRestitution"),
        mass: class.num("TireMass") * KG,
        plotted_load: load.max(1e-3),
    }
}

/// Gives the note that says what is approximate.
pub(super) fn fit(vehicle: &mut Vehicle, weight: &mut Weight, class: &Defaults, estimates: &Estimates) -> Problem {
    let hubs = hubs(class);
    let tyre_mass = class.num("TireMass") * KG;
    let rate = class.num("SuspStiffness") * KG;
    lump(weight, hubs, tyre_mass);
    // A tyre's weight hangs from its spring in the air, and does not rest on it on the ground.
    let hanging = tyre_mass * vehicle.gravity / rate;
    let droop = hanging.min(-class.num("SuspLowLimit") * class.k);
    vehicle.suspensions.push(Suspension {
        spring: Spring::Rate { rate, damping: class.num("SuspDamping") * KG },
        travel: (class.num("SuspHighLimit") * class.k + droop).max(0.0),
        preload: hanging - droop,
        ..Suspension::default()
    });
    let inertia = TYRE_INERTIA * class.num("TireMass") * class.torque;
    let split = class.num("TorqueSplit").min(1.0);
    let softness = class.num("TireSoftness");
    for (end, name) in ["front", "rear"].into_iter().enumerate() {
        let size = estimates.hull(TYRES[end]).map_or(Vec3::ONE, |tyre| tyre.size);
        vehicle.tyres.push(Tyre {
            name: name.to_owned(),
            radius: size.y / 2.0,
            width: size.x,
            inertia,
            grip: Grip::Unreal { law: grip(class, end == 1, weight.mass * vehicle.gravity / 4.0) },
            vertical_rate: if softness > 0.0 { (CORRECTION_RATE * KG / softness).min(1e9) } else { 0.0 },
            ..Tyre::default()
        });
        vehicle.axles.push(Axle {
            name: name.to_owned(),
            position: hubs[end] - Vec3::Y * droop,
            tyre: name.to_owned(),
            steer: [1.0, 0.0][end],
            drive: [1.0 - split, split][end],
            ..Axle::default()
        });
    }
    vehicle.brakes =
        Brakes { torque: 4.0 * class.num("MaxBrakeTorque") * class.torque, front_bias: 0.5, ..Brakes::default() };
    vehicle.steering = Steering {
        max_angle_deg: (class.num("MaxSteerAngle") * ROTATOR).min(FRAC_PI_2).to_degrees(),
        lock_at_speed: Curve::new([(0.0, 1.0)]),
        rate_deg_s: (class.num("SteerSpeed") * ROTATOR).to_degrees().max(1e-3),
        ackermann: 1.0,
        ..Steering::default()
    };
    let law = settings::Drive::Direct {
        torque: class.curve("TorqueCurve", (1.0 / PER_RPM, class.torque), 1e5),
        stop_speed: class.num("StopThreshold") * class.uu,
        handbrake_speed: (class.num("HandbrakeThresh") * class.uu).min(1000.0),
        steer_gap_deg: (class.num("SteerPropGap") * ROTATOR).to_degrees(),
        steer_acceleration: class.num("SteerTorque") * class.torque / inertia,
    };
    vehicle.drivetrain = Drivetrain::Unreal { law };
    let note =
        "an approximation: the game has four tyre bodies on joints, and here their mass is lumped into the chassis";
    Problem::new(Severity::Note, note).at(Path::of("TireMass"))
}
