//! What every engine's laws must do, alone and mixed. The laws are found in the schema, so a new one is tested too.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape};
use rayon::prelude::*;
use serde_json::Value;

use crate::{
    Document,
    document::Remark,
    model::{
        Blueprint, Surface,
        schema::{Kind, Slot},
    },
    sim::{Controls, Lever, RunningVehicle, World},
};

/// A car in which every general setting has something to act on.
const CAR: &str = r#"(
    step_rate: 120,
    body: (parts: [(mass: 1200, position: (0, 0.5, 0), shape: Box(size: (1.6, 0.4, 4)))]),
    axles: [
        (name: "front", position: (0.8, 0.2, 1.3), steer: 1, drive: 0.5, camber_deg: -1, handbrake_torque: 100,
            differential: LimitedSlip(), force_point: Fixed(position: (0.8, 0, 1.3))),
        (name: "rear", position: (0.8, 0.2, -1.3), steer: -0.1, drive: 1, handbrake_torque: 1500),
    ],
    suspensions: [(bump_stop: 0.05)],
    anti_roll_bars: [Torsion(axle: "front"), Jolt(left_wheel: 2, right_wheel: 3)],
    tyres: [(load_sensitivity: 0.1, vertical_rate: 250000, rolling_resistance: 0.01)],
    steering: (rate_deg_s: 90, lock_at_speed: [(0, 1), (100, 0.5)]),
    brakes: (abs: true),
    assists: (countersteer: 0.2),
    components: [Boost(engine_scale: 1.5)],
)"#;
const JOLT_DRIVE: &str = "Jolt(differentials: [(leftWheel: 2, rightWheel: 3)])";

/// Each kind of the choice at `path`, and within a game's law each kind of its own, as assignments.
fn kinds(car: &Document, path: &str) -> Vec<Vec<String>> {
    let (slot, _) = car.root().find(car.values(), &path.parse().unwrap()).unwrap();
    let mut all = Vec::new();
    for variant in slot.kind.variants().unwrap().1.iter().filter(|variant| variant.name != "Unpowered") {
        let name = if path == "drivetrain" && variant.name == "Jolt" { JOLT_DRIVE } else { variant.name };
        let chosen = format!("{path}={name}");
        let changed = with(car, std::slice::from_ref(&chosen));
        let inner = ["law", "law.power", "law.model", "engine"].into_iter().find_map(|key| {
            let path = format!("{path}.{key}");
            let names: Vec<_> = match changed.root().find(changed.values(), &path.parse().unwrap())?.0.kind {
                Kind::Choice { variants, .. } => variants.iter().map(|variant| variant.name).collect(),
                Kind::Word(words) => words.iter().map(|word| word.0).collect(),
                _ => return None,
            };
            Some(names.into_iter().map(|name| vec![chosen.clone(), format!("{path}={name}")]).collect())
        });
        all.extend(inner.unwrap_or(vec![vec![chosen]]));
    }
    all
}

fn with(car: &Document, assignments: &[String]) -> Document {
    let mut changed = car.clone();
    changed.assign(assignments).unwrap();
    changed
}

fn warns_of_no_drive(car: &Document) -> bool {
    car.problems().iter().any(|problem| problem.message.contains("get no drive"))
}

#[test]
fn every_mixture_of_tyre_and_drivetrain_drives_or_warns_and_never_both() {
    let car = crate::from_text("car.ron", CAR).unwrap();
    for tyre in kinds(&car, "tyres[0].grip") {
        for drivetrain in kinds(&car, "drivetrain") {
            let mixed = with(&car, &[&tyre[..], &drivetrain].concat());
            let mut world = World::flat(mixed.blueprint().clone());
            while world.time() < 6.0 {
                world.step(Controls { throttle: 1.0, ..Controls::default() });
            }
            let speed = world.vehicle().chassis().speed();
            assert_eq!(speed < 1.0, warns_of_no_drive(&mixed), "{tyre:?} under {drivetrain:?} reaches {speed} m/s");
        }
    }
}

#[test]
fn a_drivetrain_pulls_as_hard_through_any_tyre_that_grips() {
    let torque = "drivetrain.engine=Electric(max_torque: 40, inertia: 0.01)".to_owned();
    let car = with(&crate::from_text("car.ron", CAR).unwrap(), &[torque, "tyres[0].rolling_resistance=0".to_owned()]);
    let tyres = ["Curves", "Jolt(angular_damping: 0)", "Unreal(law: Tire)"];
    for tyre in tyres {
        let mut world = World::flat(with(&car, &[format!("tyres[0].grip={tyre}")]).blueprint().clone());
        while world.time() < 4.0 {
            world.step(Controls { throttle: 1.0, ..Controls::default() });
        }
        // Torque · gearing · efficiency / radius, over the mass with that of the spinning parts.
        let ratio: f32 = 3.6 * 3.7;
        let expected = 4.0 * (40.0 * ratio * 0.9 / 0.3) / (1200.0 + (4.0 + 0.01 * ratio * ratio) / 0.09);
        let speed = world.vehicle().chassis().speed();
        assert!((speed / expected - 1.0).abs() < 0.05, "{tyre}: {speed} against {expected} m/s");
    }
}

/// A drive that uses every control on every surface, with landings and a jump. It gives what a watcher sees at each step.
fn trial(blueprint: &Arc<Blueprint>) -> impl Iterator<Item = [Vec3; 4]> + use<> {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = 1.0 / 120.0;
    physics.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(1.0), None);
    physics.step();
    let mut vehicle = RunningVehicle::spawn(blueprint.clone(), &mut physics, Vec3::ZERO, Quat::IDENTITY);
    (0..120 * 54).map(move |step| {
        let time = step as f32 / 120.0;
        if let Some(fall) = [(0, 12.0), (120 * 50, 0.0), (120 * 51, -2.0), (120 * 52, 12.0f32)]
            .iter()
            .find(|drop| drop.0 == step)
            .map(|drop| drop.1)
        {
            let tilt = Quat::from_scaled_axis(Vec3::splat(0.05));
            vehicle.place(&mut physics, Vec3::Y * (0.3 + fall.abs() / 6.0), tilt, Vec3::new(3.0, -fall, 3.0));
            physics.bodies[vehicle.body()].set_angvel(Vec3::splat(0.1), true);
        }
        let weave = (2.0 * time).sin();
        let idle = Controls::default();
        let driving = Controls { throttle: 1.0, ..idle };
        let controls = match time as u32 {
            0..2 => Controls { steer: weave, ..driving },
            2..5 => Controls { lever: Lever::Reverse, steer: weave, ..driving },
            5..25 => Controls { steer: 0.02 * weave, boost: time > 22.0, ..driving },
            25..27 => Controls { steer: 0.3 * weave, ..idle },
            27..28 => Controls { brake: 1.0, steer: 0.3, ..idle },
            28..31 => Controls { brake: 0.5, ..idle },
            31..36 | 39..44 => Controls { steer: weave.signum(), boost: time < 33.0, ..driving },
            36..39 => Controls { handbrake: 1.0, steer: 1.0, throttle: f32::from(time > 37.5), ..idle },
            44..47 => Controls { lever: Lever::Reverse, ..driving },
            47..50 => Controls { lever: Lever::Gear(9), ..driving },
            52.. => Controls { handbrake: 1.0, ..idle },
            _ => Controls { steer: weave, ..idle },
        };
        let surface = if (31.0..35.0).contains(&time) { Surface::ALL[step / 20 % 6] } else { Surface::Asphalt };
        vehicle.step_on(&mut physics, controls, &|_, _| surface);
        physics.step();
        let state = &vehicle.state;
        let hubs = state.wheels.iter().map(|wheel| wheel.hub + wheel.spin * Vec3::X).sum();
        let gauges = Vec3::new(state.rpm(), state.drive.gears.gear as f32, state.drive.engine_torque);
        [state.chassis.velocity, state.chassis.angular_velocity, hubs, gauges]
    })
}

/// The numbers of the running gear that neither act nor are marked, and those that act although they are marked.
fn misleading(car: &Document) -> Vec<String> {
    let usual: Vec<_> = trial(car.blueprint()).collect();
    let remarks = car.remarks();
    let mut numbers = Vec::new();
    for part in [
        "axles",
        "suspensions",
        "anti_roll_bars",
        "tyres",
        "drivetrain",
        "steering",
        "brakes",
        "components[0].engine_scale",
    ] {
        let (slot, value) = car.root().find(car.values(), &part.parse().unwrap()).unwrap();
        slot.walk(value, &part.parse().unwrap(), &mut |path, slot: Slot, value: &Value| {
            let is_for_show = ["for show", "plots"].iter().any(|words| slot.help.contains(words));
            let is_damage = path.to_string().contains("debris");
            let is_of_curve = path.to_string().contains("][");
            if matches!(slot.kind, Kind::Number | Kind::Curve) && !is_for_show && !is_damage && !is_of_curve {
                numbers.push((path.clone(), slot.meta.scale.usual, value.clone()));
            }
        });
    }
    let faults = numbers.into_iter().filter_map(|(path, (low, high), value)| {
        let others: Vec<Value> = match value.as_f64() {
            Some(number) => [number * 1.5, high, low, number / 2.0, high / 20.0].map(Value::from).into(),
            None => vec![serde_json::json!([[0.0, high / 2.0], [1.0, high / 4.0]])],
        };
        let mut tunes = others.into_iter().filter_map(|other| car.with(vec![(path.clone(), other)]).ok());
        let acts = tunes.any(|tune| trial(tune.blueprint()).zip(&usual).any(|(now, usual)| now != *usual));
        let is_marked =
            remarks.iter().any(|(at, remark)| matches!(remark, Remark::NoEffect(_)) && path.starts_with(at));
        (acts == is_marked).then(|| format!("{path} {}", if acts { "is marked, and acts" } else { "is dead" }))
    });
    faults.collect()
}

#[test]
fn each_number_under_each_law_acts_or_is_marked() {
    let car = crate::from_text("car.ron", CAR).unwrap();
    let engine_of = |law: &[String]| law[0].split(['=', '(']).nth(1).unwrap().to_owned();
    let [springs, tyres, drivetrains] =
        ["suspensions[0].spring", "tyres[0].grip", "drivetrain"].map(|path| kinds(&car, path));
    // Each law with the same engine's other laws, taking turns where there are several.
    let mut cars = Vec::new();
    for drivetrain in &drivetrains {
        let engine = engine_of(drivetrain);
        let is_own = |law: &&Vec<String>| match engine.as_str() {
            "Geared" => drivetrains.iter().all(|other| !engine_of(law).starts_with(&engine_of(other))),
            engine => engine_of(law).starts_with(engine),
        };
        let turn = drivetrains.iter().filter(|other| engine_of(other) == engine).position(|other| other == drivetrain);
        let tyre = tyres.iter().filter(is_own).nth(turn.unwrap()).unwrap();
        cars.extend(springs.iter().filter(is_own).map(|spring| [&spring[..], tyre, drivetrain].concat()));
    }
    let faults: Vec<_> = cars
        .par_iter()
        .map(|laws| (laws, misleading(&with(&car, laws))))
        .filter(|(_, faults)| !faults.is_empty())
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
