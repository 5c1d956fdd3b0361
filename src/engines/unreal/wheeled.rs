//! The running gear of an SVehicle on wheels. Each wheel becomes an axle, a suspension and a tyre of its own.

use super::{
    craft::law,
    family::Family,
    props::{CORRECTION_RATE, Defaults, KG, LEAST_SOFTNESS, UU_PER_K, WheelObject},
    settings::{self, Action, SlipInput, Turn},
    weight::Weight,
};
use crate::{
    document::game::Estimates,
    model::{
        Axle, Brakes, Contact, Curve, Drivetrain, Grip, Path, Problem, Spring, Steering, Suspension, Tyre, Vehicle,
        doubts::{Gears, gear_order},
        units::KMH,
        wheel_plan::at_front,
    },
};

/// Where curves are cut off, in their own units: the engine's run on to 1e10.
const FASTEST: f32 = 1000.0;
const FASTEST_RPM: f32 = 1e5;
const FASTEST_KMH: f32 = 2000.0;
/// What `GearRatios` has room for besides reverse.
const FORWARD_GEARS: usize = 4;
/// Below this speed, in UU/s, Red Orchestra's vehicles have their `LowSpeedBrakeFriction`.
const CRAWL: f32 = 50.0;

fn suspension(class: &Defaults, wheel: &WheelObject) -> Suspension {
    let setting = |key: &str| class.shared(wheel, &format!("Wheel{key}"), key);
    let free_play = setting("PenOffset") * class.k;
    let law = settings::Spring {
        softness: (setting("Softness") + LEAST_SOFTNESS) / KG,
        stop_softness: 2.0 * LEAST_SOFTNESS / KG,
        correction_rate: CORRECTION_RATE * setting("PenScale"),
        free_play,
        shown_travel: setting("SuspensionMaxRenderTravel").max(0.0) * class.uu,
    };
    let travel = (setting("SuspensionTravel") * class.uu + free_play).max(0.0);
    Suspension { spring: Spring::Unreal { law }, travel, contact: Contact::Ray, ..Suspension::default() }
}

fn in_half_track(class: &Defaults, wheel: &WheelObject) -> bool {
    class.family == Family::SHalfTrack && wheel.props.flag("bTrackWheel")
}

/// `load` is a wheel's share of the weight, in N.
fn tyre(class: &Defaults, wheel: &WheelObject, load: f32) -> Tyre {
    let own = wheel.props;
    let prefix = if in_half_track(class, wheel) { "Track" } else { "Wheel" };
    let key = |name: &str| format!("{prefix}{name}");
    let (slip_input, input_scale) = match () {
        _ if own.flag("bTrackWheel") => (SlipInput::Track, class.uu),
        _ if class.family.has("early") => (SlipInput::Spin, 1.0),
        _ => (SlipInput::Angle, 1.0),
    };
    let (long_friction, lat_friction, lat_slip) = if class.family == Family::SVehicle {
        let or_flat = |curve: &str, scales, flat: f32| match own.has_curve(curve) {
            true => own.curve(curve, scales, FASTEST),
            false => Curve::new([(0.0, flat)]),
        };
        let per_load = |key| own.num(key) * class.force / load.max(1e-3);
        let long = or_flat("LongFrictionFunc", (class.uu, 1.0), per_load("LongFriction"));
        (long, per_load("LatFriction"), or_flat("LatSlipFunc", (input_scale, 1.0 / KG), own.num("LatSlip") / KG))
    } else {
        (
            class.curve("WheelLongFrictionFunc", (class.uu, class.num(&key("LongFrictionScale"))), FASTEST),
            class.num(&key("LatFrictionScale")),
            class.curve(&key("LatSlipFunc"), (input_scale, 1.0 / KG), FASTEST),
        )
    };
    let loosened =
        |of_class, own_key| if own.flag("bHandbrakeWheel") { class.shared(wheel, of_class, own_key) } else { 1.0 };
    let law = settings::Grip::Wheel {
        long_friction,
        long_slip: class.shared(wheel, &key("LongSlip"), "LongSlip") / KG,
        lat_friction,
        lat_friction_at_speed: class.curve(
            if class.family.has("rotank") { "AddedLatFriction" } else { "" },
            (class.uu, 1.0),
            FASTEST,
        ),
        lat_slip,
        slip_input,
        handbrake_friction: loosened("WheelHandbrakeFriction", "HandbrakeFrictionFactor"),
        handbrake_slip: loosened("WheelHandbrakeSlip", "HandbrakeSlipFactor"),
        rolling_radius: if in_half_track(class, wheel) { class.num("TrackLinRatio") * class.uu } else { 0.0 },
        // The engine multiplies a force by a radius in UU, where a torque has it in Karma's units.
        road_torque_scale: match class.num("FTScale") {
            0.0 if class.family == Family::SVehicle => 1.0,
            scale => scale * UU_PER_K,
        },
        chassis_torque_scale: class.num("ChassisTorqueScale"),
        min_brake_force: class.num("MinBrakeFriction") * class.force,
        plotted_load: load.max(1e-3),
    };
    let radius = own.num("WheelRadius") * class.uu;
    let inertia = (class.shared(wheel, &key("Inertia"), "WheelInertia") * class.torque).max(1e-2);
    Tyre { radius, width: 0.7 * radius, inertia, grip: Grip::Unreal { law }, ..Tyre::default() }
}

fn steering(class: &Defaults) -> Steering {
    let lock = match class.family.has("early") {
        true => Curve::new([(0.0, class.num("MaxSteerAngle"))]),
        false => class.curve("MaxSteerAngleCurve", (class.uu * KMH, 1.0), FASTEST_KMH),
    };
    let most = lock.peak().1;
    let shares: Vec<_> = lock.points().iter().map(|&(speed, angle)| (speed, angle / most.max(1e-6))).collect();
    // In the engine a speed of 0 never gets there, and in Skidpad it gets there at once.
    let rate_deg_s = class.num("SteerSpeed").max(1e-3);
    Steering {
        max_angle_deg: most,
        lock_at_speed: Curve::new(shares),
        rate_deg_s,
        ackermann: 0.0,
        ..Steering::default()
    }
}

/// The forward gears that can be used, as wheel turns for each turn of the engine.
pub(super) fn forward_gears(class: &Defaults) -> Vec<f32> {
    let ratios = class.items("GearRatios").skip(1).take((class.num("NumForwardGears") as usize).min(FORWARD_GEARS));
    ratios.map(|ratio| ratio.amount() * class.num("TransRatio")).take_while(|ratio| *ratio > 0.0).collect()
}

fn drive(class: &Defaults) -> settings::Drive {
    let ratios = forward_gears(class);
    let reverse = class.items("GearRatios").next().map_or(0.0, |ratio| ratio.amount());
    settings::Drive::Geared {
        torque: class.curve("TorqueCurve", (1.0, if ratios.is_empty() { 0.0 } else { class.torque }), FASTEST_RPM),
        ratios: if ratios.is_empty() { vec![1.0] } else { ratios },
        reverse_ratio: (-reverse * class.num("TransRatio")).max(0.0),
        shift_up_rpm: class.num("ChangeUpPoint"),
        shift_down_rpm: class.num("ChangeDownPoint"),
        limited_slip: class.num("LSDFactor"),
        braking_torque: class.num("EngineBrakeFactor")
            * (1000.0 * class.num("EngineBrakeRPMScale")).powi(2)
            * class.torque,
        inertia: class.num("EngineInertia") * class.torque,
        stop_speed: class.num("StopThreshold") * class.uu,
        handbrake_brakes: class.family.has("ro") && class.flag("bHandbrakeIsBrake"),
    }
}

fn handling(class: &Defaults) -> Action {
    let controlled = |key| if class.flag("bAllowAirControl") { class.num(key) * class.torque } else { 0.0 };
    let turn = |torque, damping| Turn { torque: controlled(torque), damping, ..Turn::default() };
    Action::Handling {
        turn_damping: class.num("TurnDamping") * class.torque,
        air_pitch: turn("AirPitchTorque", class.num("AirPitchDamping") * class.torque),
        air_roll: turn("AirRollTorque", controlled("AirRollDamping")),
        air_yaw: turn("AirTurnTorque", 0.0),
        least_air_damping: class.num("MinAirControlDamping"),
    }
}

pub(super) fn fit(vehicle: &mut Vehicle, weight: &Weight, class: &Defaults, estimates: &Estimates) -> Option<Problem> {
    let wheels = Some(class.wheels()).filter(|wheels| !wheels.is_empty())?;
    let load = weight.mass * vehicle.gravity / wheels.len() as f32;
    let has_tracks = wheels.iter().any(|wheel| in_half_track(class, wheel));
    for (index, wheel) in wheels.iter().enumerate() {
        let taken = wheel.name.is_empty() || wheels[..index].iter().any(|other| other.name == wheel.name);
        let name = if taken { format!("{} {index}", wheel.name) } else { wheel.name.to_owned() };
        let position = estimates.point(&wheel.point).unwrap_or_default() + class.hub_offset(wheel);
        let in_track = in_half_track(class, wheel);
        vehicle.suspensions.push(Suspension { name: name.clone(), ..suspension(class, wheel) });
        vehicle.tyres.push(Tyre { name: name.clone(), ..tyre(class, wheel, load) });
        vehicle.axles.push(Axle {
            position,
            mirror: false,
            suspension: name.clone(),
            tyre: name.clone(),
            name,
            steer: wheel.steer(),
            toe_deg: class.shared(wheel, "", "Steer") * if position.x < 0.0 { -1.0 } else { 1.0 },
            drive: f32::from(in_track || !has_tracks),
            brake: class.num(if in_track { "MaxTrackBrakeTorque" } else { "MaxBrakeTorque" }) * class.torque,
            ..Axle::default()
        });
    }
    // Each axle's share of the brake is its own torque, so the bias must leave that as it is.
    let front = at_front(&vehicle.axles.iter().map(|axle| axle.position.z).collect::<Vec<_>>());
    let torque: f32 = vehicle.axles.iter().map(|axle| axle.brake).sum();
    let at_front: f32 = vehicle.axles.iter().zip(front).map(|(axle, front)| axle.brake * f32::from(front)).sum();
    vehicle.brakes = Brakes { torque, front_bias: (at_front / torque.max(1e-6)).min(1.0), ..Brakes::default() };
    vehicle.steering = steering(class);
    vehicle.drivetrain = Drivetrain::Unreal { law: drive(class) };
    vehicle.components.extend(class.family.has("onslaught").then(|| law("handling", handling(class))));
    if class.family.has("ro") {
        let force = class.num("LowSpeedBrakeFriction") * class.force;
        let pivots = class.flag("bSpecialTankTurning") && !is_half_track(class);
        vehicle.components.push(law("crawl brake", Action::CrawlBrake { below: CRAWL * class.uu, force }));
        vehicle.components.extend(pivots.then(|| law("pivot", Action::Pivot {})));
    }
    gear_fault(class)
}

/// Red Orchestra's half-tracks are carriers that steer by their front wheels alone.
pub(super) fn is_half_track(class: &Defaults) -> bool {
    class.flag("bIsApc") && class.wheels().iter().all(|wheel| wheel.steer() >= 0.0)
}

fn gear_fault(class: &Defaults) -> Option<Problem> {
    if class.num("NumForwardGears") > FORWARD_GEARS as f32 {
        let message =
            format!("GearRatios has room for {FORWARD_GEARS} forward gears, and the game would read past its end");
        return Some(Problem::warning(message).at(Path::of("NumForwardGears")));
    }
    let gearless = forward_gears(class).is_empty() && class.has_curve("TorqueCurve");
    let fault = gearless.then(|| "it cannot be driven: its first gear, times TransRatio, is not above 0".to_owned());
    let fault = fault.or_else(|| gear_order(&forward_gears(class), Gears::Rising));
    fault.map(|fault| Problem::warning(fault).at(Path::of("GearRatios")))
}
