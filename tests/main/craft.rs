//! Boats, aircraft, tracks, bikes and hovercraft, against mechanics.

use skidpad::{
    Document,
    glam::{DVec3, Quat, Vec3},
};

use crate::support::{Drive, G, assert_near, bench, edited, most, number, preset, reference, scene};

const WATER: f32 = 1000.0;
const AIR: f32 = 1.225;
const MASS: f32 = 1000.0;
const LEVEL: f32 = 50.0;

/// A box of 1000 kg, 2 m by 1 m by 4 m, centred on its origin, with nothing but these components.
fn block(components: &str, edits: &[&str]) -> Document {
    let text = format!(
        "(body: (parts: [(mass: 1000.0, shape: Box(size: (2.0, 1.0, 4.0)))]), axles: [], drivetrain: Unpowered(),
          components: [{components}])"
    );
    edited(skidpad::from_text("block.ron", &text).unwrap(), edits)
}

fn at_height(document: &Document, height: f32, rotation: Quat) -> Drive {
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), document);
    drive.world.place(DVec3::Y * f64::from(height), rotation, Vec3::ZERO);
    drive
}

fn weightless(components: &str, edits: &[&str]) -> Drive {
    at_height(&block(components, &[&["gravity=0"], edits].concat()), 100.0, Quat::IDENTITY)
}

fn afloat(document: &Document) -> Drive {
    let mut drive = at_height(document, LEVEL + 0.4, Quat::IDENTITY);
    drive.world.set_water_level(Some(LEVEL));
    drive.settled().settled()
}

fn height(drive: &Drive) -> f32 {
    drive.world.origin().y as f32
}

fn terminal_speed(force: f32, drag_area: f32) -> f32 {
    (2.0 * force / (AIR * drag_area)).sqrt()
}

#[test]
fn a_hull_displaces_its_own_weight() {
    for (buoyancy, mass) in [(1.0, 1000.0), (1.0, 4000.0), (0.5, 1000.0)] {
        let edits = [format!("body.parts[0].in_water.buoyancy={buoyancy}"), format!("body.parts[0].mass={mass}")];
        let drive = afloat(&block("", &edits.each_ref().map(String::as_str)));
        assert_near!(LEVEL - (height(&drive) - 0.5), mass / (WATER * buoyancy * 2.0 * 4.0), percent = 1.0);
    }
}

#[test]
fn a_hull_denser_than_water_sinks() {
    let drive = afloat(&block("", &["body.parts[0].in_water.buoyancy=1", "body.parts[0].mass=8400"]));
    assert!(height(&drive) < LEVEL - 2.0);
}

#[test]
fn a_boat_rises_onto_the_plane() {
    let mut drive = afloat(&preset("boat", &[]));
    let at_rest = height(&drive);
    drive = drive.with_throttle(1.0);
    drive.run(20.0);
    let mut ploughing = afloat(&preset("boat", &["body.parts[0].in_water.planing=0"])).with_throttle(1.0);
    ploughing.run(20.0);
    assert!(height(&drive) > at_rest + 0.1);
    assert!(drive.chassis().speed() > ploughing.chassis().speed());
}

#[test]
fn the_boat_banks_into_a_turn_and_stays_upright_under_sudden_full_lock() {
    for boost in [false, true] {
        let mut drive = afloat(&preset("boat", &[])).with_throttle(1.0).with(|controls| controls.boost = boost);
        drive.run(20.0);
        for steer in [1.0, -1.0, 1.0] {
            drive = drive.with(|controls| controls.steer = steer);
            assert!(most(drive.watch(4.0, |drive| -drive.chassis().up().y)) < -0.8, "it heels by over 37°");
            assert!(drive.chassis().roll() * steer > 0.0, "it leans out of the turn");
        }
    }
}

#[test]
fn thrust_accelerates_the_mass_and_ends_against_drag() {
    let thruster = "Thruster(position: (0.0, 0.0, -2.0), force: 2000.0, spool_time: 0.0, reverse_scale: 0.25)";
    assert_near!(weightless(thruster, &[]).with_throttle(1.0).acceleration(2.0), 2.0, percent = 0.5);
    let mut astern = weightless(thruster, &[]).with_throttle(1.0).with(|c| c.lever = skidpad::sim::Lever::Reverse);
    astern.run(2.0);
    assert_near!(astern.chassis().velocity.z, -1.0, percent = 0.5);
    let mut drive = weightless(thruster, &["aero.drag_area=10"]).with_throttle(1.0);
    drive.run(50.0);
    assert_near!(drive.chassis().speed(), terminal_speed(2000.0, 10.0), percent = 0.5);
}

#[test]
fn a_propeller_pushes_only_in_water() {
    let propeller = "Thruster(position: (0.0, -0.5, -2.0), works_in: Water)";
    assert_eq!(weightless(propeller, &[]).with_throttle(1.0).acceleration(1.0), 0.0);
    assert!(
        afloat(&block(propeller, &["body.parts[0].in_water.buoyancy=1"])).with_throttle(1.0).acceleration(1.0) > 1.0
    );
}

#[test]
fn a_drag_plane_slows_with_the_square_of_speed_and_on_one_side() {
    let plane = "DragPlane(normal: (0.0, 0.0, 1.0), coefficient: 50.0, double_sided: false)";
    let mut drive = weightless(plane, &[]).at(20.0);
    drive.run(2.0);
    assert_near!(drive.chassis().speed(), 1.0 / (1.0 / 20.0 + 50.0 * 2.0 / MASS), percent = 0.5);
    assert_near!(weightless(plane, &[]).at(-20.0).acceleration(1.0), 0.0, within = 1e-4);
}

#[test]
fn an_air_brake_takes_its_share_each_second() {
    let mut drive = weightless("AirBrake(strength: 0.5)", &[]).at(10.0).with(|controls| controls.brake = 1.0);
    drive.run(2.0);
    assert_near!(drive.chassis().speed(), 10.0 * (-1.0_f32).exp(), percent = 1.0);
}

#[test]
fn a_rudder_turns_only_under_way() {
    for action in ["Blade()", "Drag()"] {
        let turned = |speed| {
            let rudder = format!("Rudder(works_in: Anywhere, coefficient: 5.0, action: {action})");
            let mut drive = weightless(&rudder, &[]).at(speed).with(|controls| controls.steer = 1.0);
            drive.run(0.5);
            drive.yaw_rate()
        };
        assert!(turned(0.0) == 0.0 && turned(10.0) > 0.01, "{action}");
    }
}

#[test]
fn boost_multiplies_the_engine_until_it_runs_out() {
    let car = reference(&["components=[Boost(engine_scale: 1.25, duration: 2.0)]"]);
    let plain = Drive::on_flat(&car).with_throttle(1.0).at(5.0).acceleration(1.0);
    let mut drive = Drive::on_flat(&car).with_throttle(1.0).at(5.0).with(|controls| controls.boost = true);
    assert_near!(drive.acceleration(1.0), 1.25 * plain, percent = 2.0);
    drive.run(1.5);
    assert_near!(drive.acceleration(1.0), plain, percent = 2.0);
}

#[test]
fn a_rotor_hovers_at_any_mass_and_climbs_against_drag() {
    for mass in ["body.parts[0].mass=300", "body.parts[0].mass=9000"] {
        let drive = at_height(&block("MainRotor()", &[mass]), 100.0, Quat::IDENTITY).settled();
        assert_near!(height(&drive), 100.0, within = 0.01);
    }
    let craft = block("MainRotor(climb: 0.4)", &["body.linear_damping=0.5"]);
    let mut drive = at_height(&craft, 100.0, Quat::IDENTITY).with(|controls| controls.rise = 1.0);
    drive.run(20.0);
    assert_near!(drive.chassis().velocity.y, 0.4 * G / 0.5, percent = 1.0);
}

#[test]
fn a_tilted_rotor_pushes_sideways_and_a_weak_one_falls() {
    let mut tilted = at_height(&block("MainRotor()", &[]), 100.0, Quat::from_rotation_x(0.2));
    tilted.run(1.0);
    assert_near!(tilted.chassis().velocity.z, G * 0.2_f32.sin(), percent = 1.0);
    let mut weak = at_height(&block("MainRotor(max_thrust: 8000.0)", &[]), 100.0, Quat::IDENTITY);
    assert_near!(weak.acceleration(1.0), G - 8.0, percent = 1.0);
}

#[test]
fn a_tail_rotor_turns_by_force_times_lever() {
    let mut drive = weightless("TailRotor(position: (0.0, 0.0, -5.0), force: 200.0)", &[]).with(|c| c.steer = 1.0);
    drive.run(1.0);
    assert_near!(drive.yaw_rate(), 200.0 * 5.0 / (MASS * (4.0 + 16.0) / 12.0), percent = 1.0);
}

#[test]
fn aircraft_come_back_to_a_hover_when_the_keys_are_let_go() {
    for name in ["helicopter", "vtol"] {
        let mut drive = at_height(&preset(name, &[]), 100.0, Quat::IDENTITY).with_throttle(1.0).with(|c| c.steer = 0.5);
        drive.run(6.0);
        assert!(drive.chassis().speed() > 8.0, "{name}");
        drive = drive.with_throttle(0.0).with(|controls| controls.steer = 0.0);
        drive.run(25.0);
        assert!(drive.chassis().velocity.length() < 0.3 && drive.chassis().up().y > 0.999, "{name}");
    }
}

#[test]
fn legs_sag_by_weight_over_rate() {
    let leg = |z: f32| format!("Leg(position: (0.8, -0.4, {z:?}), length: 0.8, rate: 30000.0)");
    let drive = at_height(&block(&[leg(1.0), leg(-1.0)].join(","), &[]), 1.2, Quat::IDENTITY).settled();
    assert_near!(height(&drive), 1.2 - MASS * G / (4.0 * 30e3), within = 0.001);
}

#[test]
fn hover_springs_sag_by_gravity_over_the_square_of_their_frequency_on_land_and_water() {
    let spring = |z: f32| format!("HoverSpring(position: (0.8, -0.5, {z:?}), reach: 1.0, frequency: 1.0)");
    let craft = block(&[spring(1.5), spring(-1.5)].join(","), &[]);
    let expected = 1.5 - G / std::f32::consts::TAU.powi(2);
    assert_near!(height(&at_height(&craft, 1.5, Quat::IDENTITY).settled()), expected, within = 0.002);
    assert_near!(height(&afloat(&craft)) - LEVEL, expected, within = 0.002);
}

#[test]
fn a_hover_drive_holds_its_height_its_top_speed_and_parks() {
    let craft = block("HoverDrive(height: 1.4, park_height: 0.7, top_speed: 12.0)", &[]);
    let mut drive = at_height(&craft, 2.0, Quat::IDENTITY).settled();
    assert_near!(height(&drive), 1.4, within = 0.01);
    drive = drive.with_throttle(1.0).settled().settled();
    assert_near!(drive.chassis().speed(), 12.0, percent = 3.0);
    drive = drive.with_throttle(0.0).with(|controls| controls.park = true).settled().settled();
    assert_near!(height(&drive), 0.7, within = 0.01);
    assert!(drive.chassis().speed() < 0.01);
}

#[test]
fn a_hover_drive_does_not_climb_beyond_its_slope_limit() {
    let climbed = |degrees: f32| {
        let (tilt, craft) =
            (Quat::from_rotation_x(-degrees.to_radians()), block("HoverDrive(max_slope_deg: 12.0)", &[]));
        let mut drive = Drive::among(scene(tilt, 1.0, []), &craft).with_throttle(1.0);
        drive.world.place((tilt * Vec3::Y).as_dvec3(), tilt, Vec3::ZERO);
        height(&drive.settled())
    };
    assert!(climbed(10.0) > 5.0 && climbed(26.0) < 1.5);
}

#[test]
fn limiters_damp_only_beyond_their_start() {
    for (limiter, axis) in [("AntiRoll", Vec3::Z), ("AntiPitch", Vec3::X)] {
        let angle_after = |degrees: f32| {
            let craft =
                block(&format!("{limiter}(start_deg: 15.0, end_deg: 30.0, needs_ground: false)"), &["gravity=0"]);
            let mut drive = at_height(&craft, 100.0, Quat::from_axis_angle(axis, degrees.to_radians()));
            drive.run(5.0);
            drive.chassis().up().y.acos().to_degrees()
        };
        assert_near!(angle_after(10.0), 10.0, within = 0.01);
        assert!(angle_after(60.0) < 30.5, "{limiter}");
    }
}

#[test]
fn tracks_pivot_on_the_spot_and_stall_below_the_ground_s_resisting_moment() {
    // Each corner slides along its arc about the centre, 1.5 m away, so turning takes μ·m·g·1.3 m at the least.
    let pivot = |force: f32| {
        let tracks = format!("components=[Tracks(speed_difference: [(0.0, 3.0)], steering_force: {force:?})]");
        let mut drive =
            Drive::on_flat(&reference(&[&tracks, "axles[0].steer=0"])).with_throttle(0.0).with(|c| c.steer = 1.0);
        drive.run(4.0);
        (drive.yaw_rate(), drive.chassis().speed())
    };
    // Where the moments of slip along and across cancel: ω = Δv·(b/2) / (2·((b/2)² + (L/2)²)).
    let (rate, speed) = pivot(1e6);
    assert_near!(rate, 3.0 * 0.75 / (2.0 * (0.75 * 0.75 + 1.3 * 1.3)), percent = 10.0);
    assert!(speed < 0.15);
    assert_near!(pivot(1000.0).0, 0.0, within = 0.01);
}

#[test]
fn a_rider_leans_by_the_angle_of_the_turn() {
    let mut drive = Drive::on_flat(&preset("motorcycle", &["components[0].counter_steers=false"])).at(20.0);
    drive.corner(20.0, 0.015, 6.0);
    let lateral = drive.yaw_rate() * drive.chassis().speed();
    assert!(lateral > 2.0);
    assert_near!(drive.chassis().roll().to_degrees(), (lateral / G).atan().to_degrees(), within = 1.0);
}

#[test]
fn a_wheel_that_is_only_for_show_carries_nothing() {
    let axles = "axles=[(position: (0.75, 0.2019, 1.3)), (name: \"b\", position: (0.75, 0.2019, -1.3)), \
                 (name: \"spare\", position: (0.75, 0.0, 0.0), visual_only: true)]";
    let drive = Drive::on_flat(&reference(&[axles]));
    assert_eq!(drive.wheels().len(), 4);
    assert_near!(drive.wheel(0).load, 1200.0 * G / 4.0, percent = 0.5);
}

#[test]
fn a_point_mass_moves_the_centre_of_mass() {
    let parts =
        "body.parts=[(mass: 900.0), (name: \"ballast\", mass: 100.0, position: (0.0, 0.0, 2.0), shape: Point())]";
    assert_near!(block("", &[parts]).blueprint().mass().centre.z, 0.2, within = 1e-5);
}

#[test]
fn every_component_at_once_stays_finite_under_every_control() {
    let all = "Thruster(), MainRotor(), TailRotor(), FlightAssist(), AirBrake(), Boost(), DragPlane(), Rudder(), Tracks(), \
               Leg(), HoverSpring(), HoverDrive(), AntiRoll(), AntiPitch(), Lean(), HurtZone(), Blades(), TiltingEngine(), \
               Fan(), HoverPad(), Strut()";
    let car = reference(&[&format!("components=[{all}]"), "body.parts[0].in_water.buoyancy=1"]);
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), &car).with_throttle(1.0);
    drive.world.set_water_level(Some(0.8));
    let speeds = drive.watch(30.0, |drive| {
        let wave = |rate: f64| (drive.world.time() * rate).sin() as f32;
        let (steer, rise, pitch, roll, boost) = (wave(1.0), wave(0.7), wave(1.3), wave(1.7), wave(0.5) > 0.0);
        let controls = &mut drive.controls;
        (controls.steer, controls.rise, controls.pitch, controls.roll, controls.boost) =
            (steer, rise, pitch, roll, boost);
        drive.chassis().velocity.length()
    });
    assert!(speeds.iter().all(|speed| speed.is_finite()) && most(speeds) < 150.0);
}

#[test]
fn the_bench_runs_what_applies_and_says_why_not_the_rest() {
    let boat = crate::support::skidpad(&["test", "boat", "--json", "--only", "float,skidpad"]).json();
    assert!(number(&boat["metrics"]["draught_m"]) > 0.1);
    assert!(boat["metrics"]["max_lateral_g"].is_null() && boat["reasons"]["max_lateral_g"].is_string());
    assert!(bench("sedan", "climb", &[])["climb_rate_m_s"].is_null());
}
