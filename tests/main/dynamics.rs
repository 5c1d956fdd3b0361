//! Wheel mass, linkages, the tyre's finer settings and a bike's balance, against sums done by hand on the reference car.

use std::f32::consts::TAU;

use skidpad::{
    Document,
    glam::{DVec3, Quat, Vec2, Vec3},
    rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder},
    sim::{Controls, Lever, RunningVehicle},
};

use crate::support::{Drive, G, assert_near, bench, edited, least, most, number, preset, reference, scene};

const FILE: &str = "tests/fixtures/reference.ron";
const CORNER_LOAD: f32 = 1200.0 * G / 4.0;
const WHEEL_MASS: &[&str] =
    &["axles[0].unsprung_mass=40", "axles[1].unsprung_mass=40", "tyres[0].vertical_rate=200000"];
/// Nothing rolls, and so nothing but the tyres' slip decides.
pub const FLAT: &[&str] = &["body.centre_of_mass.position[1]=0", "tyres[0].camber_thrust=0"];
const EVERYTHING: &[&str] = &[
    "axles[0].unsprung_mass=40",
    "axles[1].unsprung_mass=40",
    "axles[0].caster_deg=4",
    "axles[0].linkage=(roll_centre: 0.1, anti_dive_deg: 17.8, camber_gain_deg_m: -20, bump_steer_deg_m: -5, compliance_deg_n_m: 0.01)",
    "axles[1].linkage=(roll_centre: 0.3, anti_dive_deg: 20, anti_squat_deg: 10, camber_gain_deg_m: -30)",
    "suspensions[0].fast_bump=0.4",
    "tyres[0].vertical_rate=200000",
    "tyres[0].relaxation_length=0.5",
    "tyres[0].pneumatic_trail=0.03",
    "tyres[0].camber_grip=0.03",
];

fn car(edits: &[&str]) -> Drive {
    Drive::on_flat(&reference(edits))
}

/// Held in a turn to the right of about 0.2 g.
struct Turn {
    drive: Drive,
    g: f32,
}

impl Turn {
    const STEER: f32 = 0.01275;

    fn new(edits: &[&str]) -> Self {
        let mut drive = car(&[edits, &["suspensions[0].contact=Ray"]].concat()).at(20.0);
        drive.corner(20.0, Self::STEER, 6.0);
        Self { g: drive.yaw_rate() * 20.0 / G, drive }
    }

    /// In °/g.
    fn roll(&self) -> f32 {
        -self.drive.chassis().roll().to_degrees() / self.g
    }

    /// In °/g.
    fn understeer(&self) -> f32 {
        (Self::STEER - 2.6 * self.drive.yaw_rate() / 20.0).to_degrees() / self.g
    }

    /// In N/g.
    fn load_moved(&self, axle: usize) -> f32 {
        (self.drive.wheel(2 * axle).load - self.drive.wheel(2 * axle + 1).load) / 2.0 / self.g
    }
}

/// The amplitude and the phase of what was sampled after each step, against sin(2π·f·t).
fn component(samples: &[f32], hertz: f32, dt: f32) -> Vec2 {
    let cycle = |(step, sample): (usize, &f32)| Vec2::from_angle(TAU * hertz * (step + 1) as f32 * dt) * *sample;
    let sum: Vec2 = samples.iter().enumerate().map(cycle).sum();
    Vec2::new(sum.y, sum.x) * 2.0 / samples.len() as f32
}

mod wheel_mass {
    use super::*;

    #[test]
    fn at_rest_the_spring_does_not_bear_its_wheel() {
        let drive = car(WHEEL_MASS);
        assert_near!(drive.wheel(0).load, 2943.0, percent = 1.0);
        assert_near!(drive.wheel(0).compression, 0.085, percent = 1.0);
        assert_near!(0.3 - drive.hub(0).y, 0.0147, percent = 1.0);
    }

    /// The body's and the hub's motion over the deck's, and the swing of the load.
    fn shaken(document: &Document, hertz: f32) -> [f32; 3] {
        const AMPLITUDE: f32 = 0.002;
        let dt = 1.0 / document.blueprint().vehicle().step_rate;
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters.dt = dt;
        let top = ColliderBuilder::cuboid(5.0, 0.5, 5.0).translation(Vec3::NEG_Y * 0.5).friction(1.0);
        let deck = physics.insert(RigidBodyBuilder::kinematic_position_based(), top).0;
        let mut car = RunningVehicle::spawn(document.blueprint().clone(), &mut physics, Vec3::ZERO, Quat::IDENTITY);
        let mut controls = Controls::default();
        controls.lever = Lever::Neutral;
        let mut samples = [Vec::new(), Vec::new(), Vec::new()];
        for step in 1..=(8.0 / dt).round() as usize {
            let height = AMPLITUDE * (TAU * hertz * step as f32 * dt).sin();
            physics.bodies[deck].set_next_kinematic_translation(Vec3::Y * height);
            car.step(&mut physics, controls);
            physics.step();
            car.read(&physics);
            let wheel = &car.wheels()[0];
            let seen = [car.chassis().centre().y / AMPLITUDE, car.chassis().point(wheel.hub).y / AMPLITUDE, wheel.load];
            samples.iter_mut().zip(seen).for_each(|(all, value)| all.push(value));
        }
        samples.map(|all| component(&all[all.len() * 3 / 4..], hertz, dt).length())
    }

    #[test]
    fn a_shaken_car_answers_as_the_two_mass_quarter_car() {
        for (rate, percent) in [("step_rate=960", 5.0), ("step_rate=240", 15.0)] {
            let document = reference(&[WHEEL_MASS, &[rate]].concat());
            for (hertz, expected) in
                [(1.5, [2.286, 1.215, 112.5]), (5.0, [0.288, 1.052, 151.0]), (12.0, [0.136, 1.423, 719.0])]
            {
                for (found, expected) in shaken(&document, hertz).into_iter().zip(expected) {
                    assert_near!(found, expected, percent = percent);
                }
            }
        }
    }

    #[test]
    fn the_bench_s_shaker_finds_both_modes() {
        // The damped peaks of the same quarter car, with 400 N·s/m.
        let found =
            bench(FILE, "shaker", &[WHEEL_MASS, &["suspensions[0].spring.damping=400", "step_rate=960"]].concat());
        assert_near!(number(&found["body_resonance_hz"]), 1.59, percent = 3.0);
        assert_near!(number(&found["wheel_hop_hz"]), 12.05, percent = 3.0);
        assert!(bench(FILE, "shaker", &[])["wheel_hop_hz"].is_null());
    }

    #[test]
    fn bumps_and_landings_add_no_energy_with_a_soft_tyre_or_a_rigid_one() {
        for tyre in ["tyres[0].vertical_rate=200000", "tyres[0].vertical_rate=0"] {
            for speed in [5.0, 15.0, 40.0] {
                let bump = ColliderBuilder::cuboid(5.0, 0.08, 0.2).translation(Vec3::Z * 10.0);
                let document = reference(&[WHEEL_MASS, &[tyre]].concat());
                let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, [bump]), &document).settled().at(speed);
                let start = drive.energy();
                let gains = drive.watch(4.0, |drive| (drive.energy() - start) as f32);
                assert_near!(most(gains).max(0.0), 0.0, within = 50.0);
            }
            let mut drive = car(&[WHEEL_MASS, &[tyre]].concat()).launched(Vec3::Y, 0.0);
            let start = drive.energy();
            assert!(most(drive.watch(4.0, |drive| (drive.energy() - start) as f32)) < 50.0, "{tyre}");
            assert_near!(drive.wheel(0).load, CORNER_LOAD, percent = 1.0);
        }
    }

    #[test]
    fn wheels_that_outweigh_the_body_s_inertia_are_refused() {
        // 4 · 140 kg · 0.75² is 79% of 400 kg·m².
        let refusal = reference(&[]).assign(&["axles[0].unsprung_mass=140", "axles[1].unsprung_mass=140"]).unwrap_err();
        assert!(refusal.to_string().contains("79%"), "{refusal}");
    }
}

mod linkage {
    use super::*;

    #[test]
    fn roll_centres_take_roll_away_and_move_load() {
        let turn = Turn::new(&["axles[0].linkage.roll_centre=0.1", "axles[1].linkage.roll_centre=0.2"]);
        assert_near!(turn.roll(), 3.72, percent = 3.0);
        assert_near!(turn.load_moved(0), 1855.0, percent = 3.0);
        assert_near!(turn.load_moved(1), 2247.0, percent = 3.0);
        let turn = Turn::new(&["axles[0].linkage.roll_centre=0.5", "axles[1].linkage.roll_centre=0.5"]);
        assert_near!(turn.roll(), 0.0, within = 0.1);
        assert_near!(turn.load_moved(0), 1962.0, percent = 3.0);
        assert_near!(turn.load_moved(1), 1962.0, percent = 3.0);
    }

    #[test]
    fn anti_dive_takes_dive_away_and_leaves_the_load_and_the_braking() {
        for (slope, dive) in [(0.0f32, 0.0193), (0.16, 0.0098), (0.3205, 0.0003)] {
            let angle = format!("axles[0].linkage.anti_dive_deg={}", slope.atan().to_degrees());
            let drive = car(&[&angle, "brakes.torque=1831.2", "brakes.front_bias=0.6"]);
            let mut drive = drive.at(30.0).with(|controls| controls.brake = 1.0);
            drive.run(3.5);
            assert_near!(drive.acceleration(0.5), -0.5 * G, percent = 1.0);
            assert_near!(drive.wheel(0).compression - 0.0981, dive, within = 1e-3);
            assert_near!(0.0981 - drive.wheel(2).compression, 0.0193, within = 1e-3);
            assert_near!(drive.wheel(0).load - CORNER_LOAD, 579.0, percent = 3.0);
        }
    }

    #[test]
    fn anti_squat_holds_the_tail_up_under_power() {
        // Each rear wheel pushes with 1,964 N and gains 379 N, the wheels' spin counted, so a slope of 0.193 leaves the spring as it was.
        let mut drive = car(&["axles[1].linkage.anti_squat_deg=10.92"]).with_throttle(1.0);
        drive.run(5.0);
        assert_near!(drive.wheel(2).compression, 0.0981, within = 1e-3);
        assert_near!(drive.wheel(2).load - CORNER_LOAD, 379.0, percent = 3.0);
    }

    #[test]
    fn camber_gain_keeps_a_wheel_upright_and_so_gives_understeer() {
        let turn = Turn::new(&["axles[1].linkage.camber_gain_deg_m=-38.2"]);
        let lean = |wheel: usize| {
            let axle = turn.drive.chassis().rotation * turn.drive.wheel(wheel).rotation * Vec3::X;
            -axle.y.asin().to_degrees() / turn.g
        };
        assert_near!(lean(0), 5.47, percent = 3.0);
        assert_near!(lean(2).midpoint(lean(3)), 2.74, percent = 3.0);
        assert_near!(turn.understeer(), 0.27, within = 0.03);
    }

    #[test]
    fn bump_steer_steers_the_axle_as_the_body_rolls() {
        // The outer wheel rises by 0.75 m · 5.47° for each g, which is 71.6 mm, and so steers out by 0.716°.
        let edits = ["axles[0].linkage.bump_steer_deg_m=-10"];
        assert_near!(Turn::new(&edits).understeer(), 0.716, within = 0.04);
        let on_the_bench = |edits: &[&str]| number(&bench(FILE, "skidpad", edits)["understeer_deg_per_g"]);
        assert_near!(on_the_bench(&edits) - on_the_bench(&[]), 0.716, within = 0.05);
    }

    #[test]
    fn a_damper_changes_its_rate_at_each_knee() {
        let knees = "suspensions[0]=(spring: Rate(rate: 30000, damping: 1800), travel: 0.3, rebound: 2, \
                     bump_knee: 0.1, fast_bump: 0.5, rebound_knee: 0.2, fast_rebound: 0.25)";
        let force = |speed: f32| match speed {
            0.1.. => 180.0 + 900.0 * (speed - 0.1),
            0.0.. => 1800.0 * speed,
            -0.2.. => 3600.0 * speed,
            _ => -720.0 + 900.0 * (speed + 0.2),
        };
        for speed in [0.05, 0.6, -0.15, -0.6] {
            let mut drive = car(&[knees]);
            drive.world.set_velocity(Vec3::NEG_Y * speed);
            drive.step();
            assert_near!(drive.wheel(0).load - CORNER_LOAD, force(-drive.chassis().velocity.y), percent = 1.0);
        }
    }
}

mod tyre {
    use super::*;

    /// A front tyre's side force after each step of a sudden steer, with the body held straight.
    fn held_straight(edits: &[&str], speed: f32, degrees: f32, seconds: f32) -> Vec<f32> {
        // A hundred times the mass at the same weight does not yield within a step either.
        let mut drive = car(&[
            FLAT,
            &[
                "body.parts[0].mass=120000",
                "gravity=0.0981",
                "suspensions[0].spring.damping=60000",
                "body.inertia=Given(roll: 4e4, pitch: 2e5, yaw: 2e7)",
            ],
            edits,
        ]
        .concat());
        drive.world.place(DVec3::ZERO, Quat::IDENTITY, Vec3::Z * speed);
        drive.run(0.1);
        drive.controls.steer_angle = Some(degrees.to_radians());
        drive.watch(seconds, |drive| {
            drive.world.place(drive.world.origin().with_y(0.0), Quat::IDENTITY, Vec3::Z * speed);
            -drive.wheel(0).lateral_force
        })
    }

    #[test]
    fn side_force_builds_over_the_relaxation_length_at_any_speed() {
        for speed in [5.0, 10.0, 30.0] {
            let forces = held_straight(&["tyres[0].relaxation_length=0.5"], speed, 1.0, 1.0);
            let stride = speed / 240.0;
            for (share, distance) in [(0.632, 0.5), (0.95, 1.5)] {
                let after = forces.iter().position(|&force| force >= share * 589.0).unwrap();
                let part = (share * 589.0 - forces[after - 1]) / (forces[after] - forces[after - 1]);
                assert_near!((after as f32 + part) * stride, distance, within = stride.max(0.05 * distance));
            }
        }
    }

    #[test]
    fn relaxation_delays_the_yaw_as_the_single_track_model_says() {
        for (speed, length, gain, phase) in
            [(10.0, 0.5, 3.361, -74.4), (10.0, 0.0, 2.584, -47.8), (20.0, 0.5, 3.455, -82.1), (20.0, 0.0, 3.177, -65.6)]
        {
            let mut drive = car(&[FLAT, &[&format!("tyres[0].relaxation_length={length}")]].concat()).at(speed);
            let dt = drive.world.dt();
            let mut time = dt;
            let rates = drive.watch(6.0, |drive| {
                time += dt;
                drive.controls.steer_angle = Some(0.005 * (TAU * 2.0 * time).sin());
                drive.hold_speed(speed);
                drive.yaw_rate() / 0.005
            });
            let answer = component(&rates[rates.len() / 2..], 2.0, dt);
            assert_near!(answer.length(), gain, percent = 4.0);
            assert_near!(answer.to_angle().to_degrees(), phase, within = 3.0);
        }
    }

    #[test]
    fn trail_gives_a_torque_and_a_little_understeer_and_compliance_much_more() {
        let turn = Turn::new(&["tyres[0].pneumatic_trail=0.03"]);
        assert_near!(turn.understeer(), 0.231, within = 0.02);
        for wheel in turn.drive.wheels() {
            assert_near!(wheel.aligning_torque, -0.03 * wheel.lateral_force, percent = 2.0);
        }
        let turn = Turn::new(&["tyres[0].pneumatic_trail=0.03", "axles[0].linkage.compliance_deg_n_m=0.01"]);
        assert_near!(turn.understeer(), 1.13, within = 0.03);
    }

    #[test]
    fn stiffness_and_peak_each_follow_the_load_by_their_own_rule() {
        // At twice the rated load the slope is over 1 + 0.5 · (2² − 1)/2, and the peak over 1.1.
        let edits =
            ["tyres[0].rated_load=1471.5", "tyres[0].load_sensitivity=0.1", "tyres[0].stiffness_sensitivity=0.5"];
        let force = |degrees| *held_straight(&edits, 30.0, degrees, 0.3).last().unwrap();
        assert_near!(force(1.0), 589.0 / 1.75, percent = 2.0);
        assert_near!(force(10.0), CORNER_LOAD / 1.1, percent = 2.0);
    }

    #[test]
    fn camber_moves_the_peak_and_not_the_first_slope() {
        // The left wheel's top is inward, and so toward its force in a turn to the right.
        for (camber, factor) in [(-5.0, 1.05), (5.0, 0.85)] {
            let edits =
                ["tyres[0].camber_grip=0.05", &format!("axles[0].camber_deg={camber}"), "suspensions[0].contact=Ray"];
            let force = |degrees| *held_straight(&edits, 30.0, degrees, 0.3).last().unwrap();
            assert_near!(force(1.0), 589.0, percent = 2.0);
            assert_near!(force(10.0), CORNER_LOAD * factor, percent = 2.0);
        }
    }
}

#[test]
fn with_everything_on_a_parked_car_still_stays_put() {
    let document = reference(EVERYTHING);
    let tilts =
        [Quat::IDENTITY, Quat::from_rotation_x(0.087), Quat::from_rotation_x(0.262), Quat::from_rotation_z(0.262)];
    for tilt in tilts {
        let mut drive = Drive::on_slope(&document, tilt, 1.0);
        let (start, energy) = (drive.world.origin(), drive.energy());
        assert!(most(drive.watch(60.0, |drive| drive.chassis().velocity.length())) < 1e-3);
        assert_near!(drive.world.origin().distance(start), 0.0, within = 1e-3);
        assert!(drive.energy() < energy + 0.1);
    }
    let mut idle = car(EVERYTHING).launched(Vec3::X * 5000.0, 0.0).settled();
    let start = idle.world.origin();
    idle.run(60.0);
    assert_near!(idle.world.origin().distance(start), 0.0, within = 1e-3);
}

#[test]
fn with_everything_on_a_stop_ends_at_rest_at_any_step_rate() {
    for rate in ["step_rate=30", "step_rate=60", "step_rate=240"] {
        let mut drive = car(&[EVERYTHING, &[rate]].concat()).at(25.0);
        let start = drive.energy();
        drive.controls.steer_angle = Some(0.05);
        assert!(most(drive.watch(3.0, |drive| (drive.energy() - start) as f32)) < 50.0, "{rate}");
        drive.controls.brake = 1.0;
        drive.run(10.0);
        assert!(drive.chassis().velocity.length() < 1e-3 && drive.chassis().up().y > 0.99, "{rate}");
    }
}

mod bike {
    use super::*;

    /// All but a point mass, 0.6 m high and midway between thin wheels that hardly slip, spring or spin.
    const BIKE: &str = r#"(
        step_rate: 2000,
        body: (
            centre_of_mass: Given(position: (0, 0.6, 0)),
            inertia: Given(roll: 0.5, pitch: 5, yaw: 2),
            parts: [(mass: 200, position: (0, 0.8, 0), shape: Box(size: (0.1, 0.2, 0.5)))],
        ),
        axles: [
            (name: "front", position: (0, 0.299, 0.7), mirror: false, steer: 1),
            (name: "rear", position: (0, 0.299, -0.7), mirror: false, drive: 1),
        ],
        suspensions: [(spring: Rate(rate: 981000, damping: 20000), travel: 0.05)],
        tyres: [(radius: 0.3, width: 0, inertia: 0.001, camber_thrust: 0, grip: Curves(lateral: [(0, 0), (0.02, 1.2)]))],
        steering: (ackermann: 0, rate_deg_s: 0, lock_at_speed: [(0, 0.1)]),
        aero: (drag_area: 0),
    )"#;

    fn bike(edits: &[&str]) -> Drive {
        let mut drive =
            Drive::among(scene(Quat::IDENTITY, 1.0, []), &edited(skidpad::from_text("bike.ron", BIKE).unwrap(), edits));
        drive.run(0.5);
        drive.world.place(DVec3::Y * drive.world.origin().y, Quat::IDENTITY, Vec3::Z * 15.0);
        drive
    }

    #[test]
    fn steering_to_the_right_leans_it_to_the_left() {
        let mut drive = bike(&[]).with(|controls| controls.steer_angle = Some(0.005));
        for lean in [0.757, 2.417, 5.256] {
            drive.run(0.1);
            assert_near!(-drive.chassis().roll().to_degrees(), lean, percent = 10.0);
        }
    }

    #[test]
    fn a_rider_holds_the_lean_that_the_turn_and_the_tyres_crown_need() {
        // The tread's crown has a radius of half its width squared, over the wheel's radius.
        for (width, lean) in [("tyres[0].width=0", 24.6), ("tyres[0].width=0.31", 28.3)] {
            let mut drive = bike(&[width, "components=[Lean(counter_steers: true)]", "step_rate=960"]);
            drive.watch(20.0, |drive| {
                drive.controls.steer += 1.5 * (15.0 / 50.0 - drive.yaw_rate()) * drive.world.dt();
                drive.hold_speed(15.0);
            });
            assert_near!(drive.yaw_rate(), 0.3, percent = 0.5);
            assert_near!(drive.chassis().roll().to_degrees(), lean, percent = 2.0);
        }
    }

    #[test]
    fn the_preset_s_rider_steers_away_first_and_the_arcade_one_never() {
        for counter_steers in [true, false] {
            let document = preset("motorcycle", &[&format!("components[0].counter_steers={counter_steers}")]);
            let mut drive = Drive::on_flat(&document).at(15.0).with(|controls| controls.steer = 1.0);
            let angles = drive.watch(3.0, |drive| (drive.hold_speed(15.0), drive.wheel(0).steer).1);
            assert_eq!(least(angles[..60].iter().copied()) < -0.005, counter_steers);
            assert!(drive.chassis().roll() > 0.5 && drive.yaw_rate() > 0.3);
        }
    }

    #[test]
    fn a_rider_who_counter_steers_needs_no_torque_and_stays_up_at_any_speed() {
        let heavy = ["body.parts[0].mass=300", "body.inertia=Given(roll: 60, pitch: 150, yaw: 140)", "step_rate=60"];
        for (speed, edits) in
            [6.0, 10.0, 20.0, 35.0, 55.0].into_iter().flat_map(|speed| [(speed, &[][..]), (speed, &heavy)])
        {
            let mut drive = Drive::on_flat(&preset("motorcycle", edits)).at(speed);
            drive
                .world
                .retune(preset("motorcycle", &[edits, &["components[0].max_torque=0"]].concat()).blueprint().clone());
            for steer in [1.0, -1.0, 1.0, 0.0] {
                drive.controls.steer = steer;
                let leans = drive.watch(4.0, |drive| (drive.hold_speed(speed), drive.chassis().roll().abs()).1);
                assert!(most(leans) < 0.85, "at {speed} m/s");
            }
            assert_near!(drive.chassis().roll().to_degrees(), 0.0, within = 1.0);
        }
    }
}
