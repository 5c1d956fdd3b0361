//! A trailer behind the reference car, against statics, geometry and the linear model of sway.

use skidpad::{
    glam::{Quat, Vec3},
    sim::{Chassis, World},
};

use crate::{
    dynamics::FLAT,
    support::{Drive, G, Workspace, assert_near, bench, most, number, preset, reference},
};

/// 800 kg on one axle 2.5 m behind the ball, with its centre of mass `behind` the ball and on the ground.
fn rig(behind: f32) -> Vec<String> {
    let hub = 0.3 - 800.0 * G * behind / 2.5 / 2.0 / 30e3;
    let trailer = format!(
        "trailers=[(
            body: (
                centre_of_mass: Given(position: (0, 0, {})),
                inertia: Given(roll: 300, pitch: 1200, yaw: 1200),
                parts: [(mass: 800, position: (0, 0.8, 0), shape: Box(size: (1.2, 0.4, 2)))],
            ),
            hitches: [Coupler(position: (0, 0, 2.5))],
            axles: [(position: (0.75, {hub}, 0))],
            suspensions: [(spring: Rate(rate: 30000, damping: 1800), travel: 0.3)],
            tyres: [(camber_thrust: 0, grip: Curves(longitudinal: [(0, 0), (0.1, 1)], lateral: [(0, 0), (5, 1)]))],
            brakes: (torque: 0),
            aero: (drag_area: 0),
        )]",
        2.5 - behind
    );
    let own = ["hitches=[Ball(position: (0, 0, -2.2))]", "steering.ackermann=1", &trailer];
    FLAT.iter().chain(&own).map(ToString::to_string).collect()
}

fn edits(all: &[String]) -> Vec<&str> {
    all.iter().map(String::as_str).collect()
}

fn trailer(world: &World) -> Chassis {
    *world.trailers()[0].chassis()
}

fn gap(world: &World) -> f32 {
    let hitch = world.vehicle().blueprint().vehicle();
    let position = |hitch: &skidpad::model::Hitch| match *hitch {
        skidpad::model::Hitch::Ball { position }
        | skidpad::model::Hitch::FifthWheel { position }
        | skidpad::model::Hitch::Coupler { position } => position,
        _ => Vec3::NAN,
    };
    let coupler = trailer(world).point(position(&hitch.trailers[0].hitches[0]));
    world.vehicle().chassis().point(position(&hitch.hitches[0])).distance(coupler)
}

#[test]
fn the_ball_and_the_axles_bear_what_statics_says() {
    let drive = Drive::on_flat(&reference(&edits(&rig(2.25))));
    assert_near!(2.0 * drive.wheel(0).load, 5614.0, percent = 1.0);
    assert_near!(2.0 * drive.wheel(2).load, 6943.0, percent = 1.0);
    assert_near!(2.0 * drive.world.trailers()[0].wheels()[0].load, 7063.0, percent = 1.0);
}

#[test]
fn at_a_crawl_the_trailer_runs_inside_the_car() {
    let mut drive = Drive::on_flat(&reference(&edits(&rig(2.25)))).at(1.0);
    drive.corner(1.0, 0.3, 40.0);
    let radius = |chassis: Chassis, z: f32| {
        (chassis.velocity + chassis.angular_velocity.cross(chassis.point(Vec3::Z * z) - chassis.centre())).length()
            / drive.yaw_rate()
    };
    assert_near!(radius(drive.chassis(), -1.3), 8.405, percent = 1.0);
    assert_near!(radius(trailer(&drive.world), 0.0), 8.075, percent = 1.0);
    assert_near!(
        drive.chassis().forward().angle_between(trailer(&drive.world).forward()).to_degrees(),
        23.3,
        percent = 2.0
    );
    assert_near!(gap(&drive.world), 0.0, within = 1e-4);
}

#[test]
fn a_braked_car_holds_its_trailer_on_a_slope() {
    for degrees in [10f32, -10.0] {
        let mut drive =
            Drive::on_slope(&reference(&edits(&rig(2.25))), Quat::from_rotation_x(degrees.to_radians()), 1.0);
        let start = drive.world.origin();
        drive.run(60.0);
        assert_near!(drive.world.origin().distance(start), 0.0, within = 1e-3);
    }
}

#[test]
fn sway_has_the_linear_model_s_frequency_and_damping() {
    for (behind, speed, hertz, ratio) in
        [(2.25, 20.0, 0.763, 0.274), (2.25, 30.0, 0.767, 0.170), (2.6, 25.0, 0.628, 0.027), (2.6, 30.0, 0.610, -0.019)]
    {
        let mut drive = Drive::on_flat(&reference(&edits(&rig(behind)))).at(speed);
        drive.corner(speed, 0.005, 0.3);
        drive.corner(speed, 0.0, 1.0);
        let rates = drive.watch(4.0, |drive| {
            drive.hold_speed(speed);
            trailer(&drive.world).angular_velocity.y - drive.chassis().angular_velocity.y
        });
        // Whole half cycles.
        let halves: Vec<&[f32]> = rates.chunk_by(|a, b| a * b > 0.0).skip(1).take(3).collect();
        let heights = [0, 2].map(|half| most(halves[half].iter().map(|rate| rate.abs())));
        let decrement = (heights[0] / heights[1]).ln();
        assert_near!(240.0 / (halves[0].len() + halves[1].len()) as f32, hertz, percent = 3.0);
        assert_near!(decrement / decrement.hypot(std::f32::consts::TAU), ratio, within = 0.015);
    }
}

#[test]
fn the_bench_gives_the_tongue_load_the_off_tracking_and_the_speed_of_sway() {
    let towing = |behind| bench("tests/fixtures/reference.ron", "towing", &edits(&rig(behind)));
    let sound = towing(2.25);
    assert_near!(number(&sound["tongue_load_n"]), 785.0, percent = 2.0);
    // 12.5 − √(12.5² − 2.6² + 0.9² − 2.5²)
    assert_near!(number(&sound["off_tracking_m"]), 0.498, percent = 3.0);
    let tail_heavy = towing(2.6);
    assert_near!(number(&tail_heavy["sway_speed_kmh"]), 27.7 * 3.6, percent = 3.0);
    assert_near!(number(&tail_heavy["sway_damping"]), 0.027, within = 0.015);
    let warnings = reference(&edits(&rig(2.6))).problems().to_vec();
    assert!(warnings.iter().any(|problem| problem.message.contains("behind its axle")));
}

#[test]
fn moving_a_trailer_s_load_forward_never_lowers_its_speed_of_sway() {
    let speeds = [-0.15, -0.1, -0.05, 0.0].map(|ahead| {
        let load = format!("trailers[0].body.centre_of_mass.position[2]={ahead}");
        number(&bench("van", "towing", &["trailers=caravan", &load])["sway_speed_kmh"])
    });
    assert!(speeds.is_sorted(), "{speeds:?}");
}

#[test]
fn a_trailer_brakes_with_the_pedal() {
    let slowing = |torque: &str| {
        let all = rig(2.25);
        let document = reference(&[&edits(&all)[..], &["brakes.torque=1200", torque]].concat());
        let mut drive = Drive::on_flat(&document).at(25.0).with(|controls| controls.brake = 1.0);
        drive.run(1.0);
        -drive.acceleration(1.0)
    };
    // Torque over radius, over both masses with that of six spinning wheels.
    assert_near!(slowing("trailers[0].brakes.torque=0"), 1200.0 / 0.3 / 2066.7, percent = 1.0);
    assert_near!(slowing("trailers[0].brakes.torque=900"), 2100.0 / 0.3 / 2066.7, percent = 1.0);
}

#[test]
fn a_fifth_wheel_rolls_with_its_trailer_and_a_ball_does_not() {
    let twist = |name| {
        let mut drive = Drive::on_flat(&preset(name, &["anti_roll_bars=[]"])).at(15.0);
        drive.corner(15.0, 0.04, 8.0);
        assert_near!(gap(&drive.world), 0.0, within = 1e-3);
        drive.chassis().left().dot(trailer(&drive.world).up()).abs()
    };
    assert!(twist("lorry") < 1e-5 && twist("caravan") > 1e-3);
}

#[test]
fn a_trailer_is_left_braked_and_coupled_again_and_keeps_its_place_through_an_edit() {
    for name in ["caravan", "lorry"] {
        let mut drive = Drive::on_flat(&preset(name, &[])).at(8.0);
        drive.corner(8.0, 0.1, 3.0);
        let before = trailer(&drive.world);
        drive.world.retune(preset(name, &["trailers[0].tyres[0].rolling_resistance=0.02"]).blueprint().clone());
        assert_eq!((trailer(&drive.world).origin, trailer(&drive.world).velocity), (before.origin, before.velocity));
        drive.world.uncouple();
        drive.corner(8.0, 0.0, 8.0);
        let left = trailer(&drive.world);
        assert!(gap(&drive.world) > 30.0 && left.speed() < 0.01 && left.up().y > 0.99, "{name}");
        assert!(drive.world.couple());
        drive.corner(8.0, 0.0, 3.0);
        assert!(gap(&drive.world) < 1e-3 && trailer(&drive.world).up().y > 0.99, "{name}");
    }
}

#[test]
fn any_vehicle_can_be_towed_and_its_steered_wheels_follow() {
    let mut drive = Drive::on_flat(&preset("offroader", &[]));
    assert!(!drive.world.couple());
    drive.world.spawn(preset("hatchback", &[]).blueprint().clone(), Vec3::new(0.5, 0.0, -6.5), 0.2);
    assert!(drive.world.couple());
    let mut drive = drive.settled().at(5.0);
    drive.corner(5.0, 0.2, 15.0);
    let towed = &drive.world.others()[0];
    assert_near!(towed.chassis().angular_velocity.y, -drive.yaw_rate(), percent = 1.0);
    assert!(towed.wheels().iter().all(|wheel| wheel.slip_angle.abs() < 0.05));
}

#[test]
fn a_trailer_is_taken_from_a_preset_or_any_vehicle_s_file_and_has_names_of_its_own() {
    let folder = Workspace::with_fixtures();
    folder.succeeds("set van trailers=caravan -o van.ron");
    assert_eq!(folder.value("van.ron", "trailers[0].name"), "Caravan");
    folder.succeeds("set van.ron trailers[0]=etqw/base/vehicles/mule.vscript");
    assert!(folder.succeeds("test van.ron --only launch --json").json()["metrics"]["speed_at_20_s_kmh"].is_number());
    assert!(folder.is_refused("set van.ron trailers=caravn").contains("caravan"));

    folder.succeeds("set caravan trailers[0].tyres[0].name=small -o rig.ron");
    assert_eq!(
        [folder.value("rig.ron", "trailers[0].axles[0].tyre"), folder.value("rig.ron", "axles[0].tyre")],
        ["small", "standard"]
    );
    assert!(folder.is_refused("set rig.ron trailers[0].axles[0].tyre=standard").contains("trailers[0].axles[0].tyre"));
}
