//! Each ailment is given to a preset, seen in a simulation, fixed, and then seen to be gone.

use std::sync::Arc;

use glam::Quat;

use super::{dismissals, findings, fix};
use crate::{
    Document,
    lab::study::{Progress, metric_named},
    model::{Ailment, Blueprint},
    sim::{Controls, Lever, RunningVehicle, World},
};

#[track_caller]
fn is_cured(ailment: Ailment, preset: &str, edits: &[&str], shows: impl Fn(&Arc<Blueprint>) -> bool) {
    let has = |document: &Document| findings(document).into_iter().find(|finding| finding.ailment == ailment);
    let mut ill = crate::open(preset).unwrap();
    ill.assign(edits).unwrap();
    assert!(has(&ill).expect("it is not found").problem.path.is_some());
    assert!(shows(ill.blueprint()), "the simulation does not show it");
    let cured = ill.with(fix(&ill, ailment).expect("there is no fix")).unwrap();
    assert!(has(&cured).is_none() && !shows(cured.blueprint()), "the fix does not cure it");
}

fn bench(blueprint: &Arc<Blueprint>, id: &str) -> Option<f32> {
    Progress::default().measure(blueprint, &[metric_named(blueprint, id).unwrap()]).unwrap().remove(0).ok()
}

/// What `look` sees in each step, from settled at `speed`.
fn run<T>(
    blueprint: &Arc<Blueprint>,
    speed: f32,
    seconds: f64,
    controls: impl Fn(f64) -> Controls,
    look: impl Fn(&RunningVehicle) -> T,
) -> Vec<T> {
    let mut world = World::flat(blueprint.clone());
    while world.time() < 3.0 {
        world.step(Controls::COASTING);
    }
    world.place(world.origin(), Quat::IDENTITY, glam::Vec3::Z * speed);
    std::iter::from_fn(|| {
        world.step(controls(world.time() - 3.0));
        (world.time() < 3.0 + seconds).then(|| look(world.vehicle()))
    })
    .collect()
}

fn flat_out(_: f64) -> Controls {
    Controls { throttle: 1.0, lever: Lever::Drive, ..Controls::COASTING }
}

#[test]
fn bump_stops() {
    let bottomed = |blueprint: &Arc<Blueprint>| {
        let spare = |vehicle: &RunningVehicle| blueprint.wheels[0].rates.travel - vehicle.wheels()[0].compression;
        run(blueprint, 0.0, 1.0, |_| Controls::COASTING, spare).pop().unwrap() < 0.04
    };
    is_cured(Ailment::BumpStops, "sedan", &["suspensions[0].spring.rate=6000"], bottomed);
    is_cured(
        Ailment::BumpStops,
        "jolt",
        &["wheels[0].spring.frequency=0.6", "wheels[1].spring.frequency=0.6"],
        bottomed,
    );
}

#[test]
fn bouncy() {
    let edits = ["suspensions[0].spring.damping=200", "suspensions[1].spring.damping=200"];
    is_cured(Ailment::Bouncy, "sedan", &edits, |blueprint| bench(blueprint, "drop_settle_s").is_none());
}

#[test]
fn rollover() {
    let edits = ["body.centre_of_mass.position[1]=0.95"];
    is_cured(Ailment::Rollover, "sedan", &edits, |blueprint| bench(blueprint, "tip_speed_kmh").is_some());
}

#[test]
fn rear_lock() {
    is_cured(Ailment::RearLock, "sedan", &["brakes.abs=false", "brakes.front_bias=0.45"], |blueprint| {
        let pedal = |time| Controls { brake: time as f32 / 3.0, ..Controls::COASTING };
        let locked = |vehicle: &RunningVehicle| vehicle.wheels().iter().position(|wheel| wheel.slip_ratio < -0.5);
        run(blueprint, 40.0, 3.0, pedal, locked).into_iter().flatten().next().is_some_and(|wheel| wheel >= 2)
    });
}

#[test]
fn top_gear() {
    is_cured(Ailment::TopGear, "sedan", &["drivetrain.gearbox.final_drive=2.2"], |blueprint| {
        let top = blueprint.vehicle().drivetrain.forward_ratios().len() as i32;
        !run(blueprint, 0.0, 150.0, flat_out, RunningVehicle::gear).contains(&top)
    });
}

#[test]
fn hunting() {
    is_cured(
        Ailment::Hunting,
        "jolt",
        &["transmission.shiftUpRPM=4000", "transmission.shiftDownRPM=3800"],
        |blueprint| !run(blueprint, 0.0, 20.0, flat_out, RunningVehicle::gear).is_sorted(),
    );
}

#[test]
fn wheelspin() {
    is_cured(
        Ailment::Wheelspin,
        "sedan",
        &["drivetrain.engine.max_torque=700", "drivetrain.traction_control=false"],
        |blueprint| {
            let slip = |vehicle: &RunningVehicle| (vehicle.gear() == 2).then(|| vehicle.wheels()[2].slip_ratio);
            let in_second: Vec<f32> = run(blueprint, 0.0, 12.0, flat_out, slip).into_iter().flatten().collect();
            2 * in_second.iter().filter(|&&slip| slip > 0.15).count() > in_second.len()
        },
    );
}

#[test]
fn a_fix_that_would_take_away_the_power_to_climb_is_not_offered() {
    // Its driven tyres are so slippery that the only cure is an engine too weak for a hill.
    let mut car = crate::open("sedan").unwrap();
    car.assign(&["tyres[0].surfaces.asphalt=0.15", "drivetrain.traction_control=false"]).unwrap();
    assert!(findings(&car).iter().any(|finding| finding.ailment == Ailment::Wheelspin));
    assert_eq!(fix(&car, Ailment::Wheelspin), None);
}

#[test]
fn sinks() {
    is_cured(Ailment::Sinks, "boat", &["body.parts[0].in_water.buoyancy=0.05"], |blueprint| {
        bench(blueprint, "draught_m").is_none()
    });
}

#[test]
fn grounded() {
    is_cured(Ailment::Grounded, "helicopter", &["components[0].max_thrust=3000"], |blueprint| {
        bench(blueprint, "climb_rate_m_s").is_none()
    });
}

#[test]
fn a_warning_can_be_dismissed_in_the_file() {
    for (preset, edit) in [("sedan", "suspensions[0].spring.rate=6000"), ("jolt", "wheels[0].spring.frequency=0.6")] {
        let mut car = crate::open(preset).unwrap();
        car.assign(&[edit]).unwrap();
        let quiet = car.with(vec![(dismissals(&car), serde_json::json!(["BumpStops"]))]).unwrap();
        let counts = [&car, &quiet]
            .map(|car| findings(car).iter().filter(|finding| finding.ailment == Ailment::BumpStops).count());
        assert_eq!(counts, [1, 0]);
    }
}

#[test]
fn no_preset_has_a_warning() {
    let found = crate::preset_names()
        .flat_map(|name| findings(&crate::open(name).unwrap()).into_iter().map(move |finding| (name, finding)));
    assert_eq!(found.collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs ../shared"]
fn a_game_s_file_is_cured_by_its_own_keys() {
    let (buggy, rv) = (
        "cry/files/other-side/Scripts/Entities/Vehicles/Implementations/Xml/cell_buggy.xml",
        "unreal/files/ut2004/Onslaught/Classes/ONSRV.uc",
    );
    for (file, edit, ailment, key) in [
        (rv, "ChangeDownPoint=1900", Ailment::Hunting, "ChangeDownPoint"),
        (rv, "WheelPenScale=0.05", Ailment::BumpStops, "WheelPenScale"),
        (rv, "KParams.KCOMOffset.Z=0.8", Ailment::Rollover, "KCOMOffset.Z"),
        (buggy, "MovementParams.StdWheeled.Wheeled.engineShiftDownRPM=9000", Ailment::Hunting, "engineShiftDownRPM"),
        ("etqw/files/base/vehicles/trojan.vscript", "entityDef.steering_angle=30", Ailment::Rollover, "origin[2]"),
    ] {
        let mut ill = crate::open(format!("{}/../shared/formats/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        ill.assign(&[edit]).unwrap();
        let has = |document: &Document| findings(document).iter().any(|finding| finding.ailment == ailment);
        let changes = fix(&ill, ailment).unwrap_or_else(|| panic!("{edit} has no fix"));
        assert!(changes.iter().all(|(path, _)| path.to_string().ends_with(key)), "{changes:?}");
        assert!(has(&ill) && !has(&ill.with(changes).unwrap()), "{edit}");
    }
}
