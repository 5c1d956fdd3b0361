//! Each part of the native model against a sum done by hand, on the reference car.

use skidpad::{
    glam::{DVec3, Quat, Vec3, vec3},
    rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder},
    sim::Lever,
};

use crate::support::{Drive, G, assert_near, bench, least, most, number, preset, reference, scene};

const CORNER_LOAD: f32 = 1200.0 * G / 4.0;
/// The mass that drive and brake move: the body's, and the wheels' inertia over their radius squared.
const MOVING_MASS: f32 = 1200.0 + 4.0 / 0.09;

fn car(edits: &[&str]) -> Drive {
    Drive::on_flat(&reference(edits))
}

mod suspension {
    use super::*;

    #[test]
    fn frequency_fixes_the_sag_whatever_the_mass() {
        for mass in ["body.parts[0].mass=600", "body.parts[0].mass=3000"] {
            let drive = car(&["suspensions[0].spring=Frequency(frequency: 2.0, damping_ratio: 0.5)", mass]);
            // g/ω²
            assert_near!(drive.wheel(0).compression, G / (4.0 * std::f32::consts::PI).powi(2), percent = 0.5);
        }
    }

    #[test]
    fn preload_progression_rubber_and_tyre_each_take_their_share() {
        let sag = |edits: &[&str]| car(edits).wheel(0).compression;
        assert_near!(sag(&["suspensions[0].preload=0.04"]), 0.0981 - 0.04, percent = 0.5);
        assert_near!(sag(&["suspensions[0].preload=0.2"]), 0.0, within = 1e-5);
        // k·(x + p·x²/2T) = F with p/T = 10.
        assert_near!(
            sag(&["suspensions[0].progression=3"]),
            ((1.0 + 20.0 * 0.0981f32).sqrt() - 1.0) / 10.0,
            percent = 0.5
        );
        // 30,000·x + 3,000,000·(x − 0.05)²/2 = 2,943.
        assert_near!(sag(&["suspensions[0].travel=0.15", "suspensions[0].bump_stop=0.1"]), 0.072_588, percent = 0.5);
        assert_near!(car(&["tyres[0].vertical_rate=100000"]).world.origin().y, -CORNER_LOAD / 1e5, percent = 0.5);
    }

    #[test]
    fn bump_and_rebound_damp_separately() {
        for (velocity, damping) in [(-0.3, 1800.0), (0.3, 3600.0)] {
            let mut drive = car(&["suspensions[0].rebound=2"]);
            drive.world.set_velocity(Vec3::Y * velocity);
            drive.step();
            assert_near!(drive.wheel(0).load - CORNER_LOAD, -damping * drive.chassis().velocity.y, percent = 1.0);
        }
    }

    fn roll_per_g(edits: &[&str]) -> f32 {
        let mut drive = car(&[edits, &["suspensions[0].contact=Ray"]].concat()).at(20.0);
        drive.corner(20.0, 0.013, 6.0);
        -drive.chassis().roll() / (drive.yaw_rate() * 20.0 / G)
    }

    #[test]
    fn roll_follows_springs_bars_and_the_force_point() {
        // m·g·h / (K − m·g·h), where the springs give K = 2·k·t²/2.
        let (moment, springs) = (1200.0 * G * 0.5, 30e3 * 1.5 * 1.5);
        assert_near!(roll_per_g(&[]), moment / (springs - moment), percent = 2.0);
        let bars =
            r#"anti_roll_bars=[Torsion(axle: "front", stiffness: 20000), Torsion(axle: "rear", stiffness: 10000)]"#;
        assert_near!(roll_per_g(&[bars]), moment / (springs + 30e3 - moment), percent = 2.0);
        let level = [
            "axles[0].force_point=Fixed(position: (0.75, 0.5, 1.3))",
            "axles[1].force_point=Fixed(position: (0.75, 0.5, -1.3))",
        ];
        assert_near!(roll_per_g(&level), 0.0, within = 1e-3);
    }

    #[test]
    fn leaning_strut_carries_its_part_of_the_load() {
        let drive = car(&["axles[0].direction=(0.5, -0.866, 0)", "axles[1].direction=(0.5, -0.866, 0)"]);
        assert_near!(drive.wheel(0).compression, 0.0981 * 0.866, percent = 1.0);
    }

    #[test]
    fn six_wheels_share_the_weight() {
        let drive = car(&[
            r#"axles=[(name: "a", position: (0.75, 0.2, 1.5)), (name: "b", drive: 1), (name: "c", position: (0.75, 0.2, -1.5))]"#,
        ]);
        drive.wheels().iter().for_each(|wheel| assert_near!(wheel.load, 1200.0 * G / 6.0, percent = 0.5));
    }

    #[test]
    fn inertia_comes_from_the_parts() {
        let parts = "body.parts=[(mass: 600, shape: Box(size: (1, 2, 3))), (mass: 100, position: (2, 0, 0), mirror: true, shape: Sphere(radius: 0.5))]";
        let document = reference(&[parts, "body.inertia=FromParts", "body.centre_of_mass=FromParts"]);
        let mass = document.blueprint().mass();
        assert_near!(mass.total, 800.0, percent = 0.01);
        // m·(a² + b²)/12 for the box, and 2/5·m·r² + m·d² for each ball.
        assert_near!(mass.inertia.y_axis.y, 50.0 * 10.0 + 2.0 * (10.0 + 400.0), percent = 0.01);
        assert_near!(mass.inertia.x_axis.x, 50.0 * 13.0 + 2.0 * 10.0, percent = 0.01);
    }
}

mod tyres {
    use super::*;

    /// The cornering stiffness of one tyre at rest load, in N/rad.
    const STIFFNESS: f32 = CORNER_LOAD / (5.0 * std::f32::consts::PI / 180.0);

    #[test]
    fn toe_and_camber_push_inward() {
        let side_force = |edit| {
            let mut drive = car(&[edit]).at(20.0);
            drive.corner(20.0, 0.0, 1.0);
            drive.wheel(0).lateral_force
        };
        assert_near!(side_force("axles[0].toe_deg=1"), -STIFFNESS * 1f32.to_radians(), percent = 2.0);
        assert_near!(side_force("axles[0].camber_deg=-5"), -STIFFNESS * 0.5f32.to_radians(), percent = 2.0);
    }

    #[test]
    fn caster_leans_a_steered_wheel_into_the_turn() {
        let mut drive = car(&["axles[0].caster_deg=10"]).with(|controls| controls.steer_angle = Some(0.5));
        drive.step();
        assert_near!((drive.wheel(0).rotation * Vec3::X).y, 10f32.to_radians().sin() * 0.5f32.sin(), percent = 0.5);
    }

    #[test]
    fn rolling_resistance_and_drag_slow_it() {
        assert_near!(
            car(&["tyres[0].rolling_resistance=0.02"]).at(20.0).acceleration(2.0),
            -0.02 * 1200.0 * G / MOVING_MASS,
            percent = 1.0
        );
        let mut drive = car(&["aero.drag_area=1"]).at(40.0);
        drive.run(0.2);
        let speed = drive.chassis().speed();
        assert_near!(drive.acceleration(0.1), -0.5 * 1.225 * speed * speed / MOVING_MASS, percent = 1.0);
    }

    #[test]
    fn downforce_loads_its_own_axle() {
        let mut drive = car(&["aero.rear_downforce_area=1"]).at(40.0);
        drive.corner(40.0, 0.0, 4.0);
        assert_near!(drive.wheel(2).load - CORNER_LOAD, 0.5 * 1.225 * 1600.0 / 2.0, percent = 2.0);
        assert_near!(drive.wheel(0).load, CORNER_LOAD, percent = 0.5);
    }

    #[test]
    fn friction_falls_with_load_and_follows_the_surface() {
        let sliding = |edits: &[&str]| {
            let mut drive = car(&[edits, &["body.centre_of_mass.position[1]=0"]].concat())
                .at(30.0)
                .with(|controls| controls.brake = 1.0);
            drive.run(0.5);
            -drive.acceleration(1.0) / G
        };
        // At twice the rated load, 1/(1 + 0.25).
        assert_near!(sliding(&["tyres[0].load_sensitivity=0.25", "tyres[0].rated_load=1471.5"]), 0.8, percent = 1.0);
        assert_near!(sliding(&["tyres[0].surfaces.asphalt=0.6"]), 0.6, percent = 1.0);
    }

    #[test]
    fn locked_tyre_pushes_against_its_own_sliding_whichever_way_it_points() {
        let mut drive = car(&[]).at(20.0).with(|controls| (controls.brake, controls.steer_angle) = (1.0, Some(0.5)));
        drive.run(1.0);
        let (chassis, wheel) = (drive.chassis(), drive.wheel(0));
        let sliding = chassis.velocity + chassis.angular_velocity.cross((drive.hub(0) - chassis.centre()).with_y(-0.5));
        let left = chassis.rotation * wheel.rotation * Vec3::X;
        assert_near!(
            wheel.lateral_force / wheel.longitudinal_force,
            sliding.dot(left) / sliding.dot(left.cross(Vec3::Y)),
            percent = 3.0
        );
    }

    #[test]
    fn handbrake_factors_change_friction_and_slip() {
        let mut drive = car(&["axles[1].handbrake_torque=5000", "tyres[0].handbrake_friction=0.5"])
            .at(20.0)
            .with(|controls| controls.handbrake = 1.0);
        drive.run(1.0);
        assert_near!(drive.wheel(2).longitudinal_force / drive.wheel(2).load, -0.5, percent = 1.0);
        let mut drive = car(&["axles[1].handbrake_torque=0.001", "tyres[0].handbrake_slip=2"])
            .at(10.0)
            .with(|controls| controls.handbrake = 1.0);
        drive.corner(10.0, 0.03, 4.0);
        assert_near!(drive.wheel(2).slip_angle / drive.wheel(0).slip_angle, 2.0, percent = 3.0);
    }

    #[test]
    fn magic_formula_gives_its_published_force() {
        let mut drive = car(&[
            "tyres[0].grip=MagicFormula(lateral: (peak: 1.1, stiffness: 18, shape: 1.4, curvature: -0.5))",
            "axles[0].toe_deg=4",
        ])
        .at(20.0);
        drive.corner(20.0, 0.0, 2.0);
        let x = 18.0 / (1.4 * 1.1) * 4f32.to_radians();
        assert_near!(
            -drive.wheel(0).lateral_force / drive.wheel(0).load,
            1.1 * (1.4 * (x + 0.5 * (x - x.atan())).atan()).sin(),
            percent = 1.0
        );
    }
}

mod brakes_and_steering {
    use super::*;

    #[test]
    fn brake_bias_splits_the_torque() {
        let mut drive =
            car(&["brakes.torque=1200", "brakes.front_bias=0.75"]).at(20.0).with(|controls| controls.brake = 1.0);
        drive.run(2.0);
        let spinning_down = 1200.0 / 0.3 / MOVING_MASS / 0.09;
        assert_near!(drive.wheel(0).longitudinal_force, -450.0 / 0.3 + spinning_down, percent = 1.0);
        assert_near!(drive.wheel(2).longitudinal_force, -150.0 / 0.3 + spinning_down, percent = 1.0);
    }

    const PEAKY: &str = "tyres[0].grip.longitudinal=[(0, 0), (0.1, 1), (0.5, 0.7)]";

    #[test]
    fn abs_stops_on_the_peak_and_not_on_the_slide() {
        let distance = |edits: &[&str]| car(edits).at(30.0).with(|controls| controls.brake = 1.0).stop().0;
        assert_near!(distance(&[PEAKY]), 900.0 / (2.0 * 0.7 * G), percent = 2.0);
        assert_near!(distance(&[PEAKY, "brakes.abs=true", "brakes.abs_slip=0.1"]), 900.0 / (2.0 * G), percent = 2.0);
    }

    #[test]
    fn traction_control_holds_the_slip() {
        let edits = [
            PEAKY,
            "drivetrain.engine.max_torque=6000",
            "drivetrain.traction_control=true",
            "drivetrain.traction_slip=0.1",
        ];
        let mut drive = car(&edits).at(20.0).with_throttle(1.0);
        drive.run(3.0);
        assert_near!(drive.wheel(2).slip_ratio, 0.1, within = 0.015);
    }

    #[test]
    fn ackermann_turns_both_wheels_about_one_centre() {
        let mut drive = car(&["steering.ackermann=1"]).with(|controls| controls.steer_angle = Some(0.4));
        drive.step();
        // cot outer − cot inner = track / wheelbase
        assert_near!(1.0 / drive.wheel(0).steer.tan() - 1.0 / drive.wheel(1).steer.tan(), 1.5 / 2.6, percent = 0.1);
    }

    #[test]
    fn rear_steering_tightens_the_turn() {
        for (rear, levers) in [("axles[1].steer=0", 1.0), ("axles[1].steer=-1", 2.0)] {
            let mut drive = car(&[rear, "steering.ackermann=1"]).at(1.0);
            drive.corner(1.0, 0.1, 3.0);
            assert_near!(drive.yaw_rate(), levers * 0.1f32.tan() / 2.6, percent = 1.0);
        }
    }

    #[test]
    fn lock_falls_with_speed_and_comes_at_its_rate() {
        let mut drive = car(&["steering.lock_at_speed=[(0, 1), (36, 0.1)]", "steering.rate_deg_s=10"])
            .at(12.0)
            .with(|controls| controls.steer = 1.0);
        drive.run(0.2);
        assert_near!(drive.wheel(0).steer.to_degrees(), 2.0, percent = 1.0);
        drive.run(0.5);
        assert_near!(drive.wheel(0).steer.to_degrees(), 4.0, percent = 1.0);
    }
}

mod drivetrain {
    use super::*;

    const PISTONS: &str = "drivetrain.engine=Combustion(max_torque: 100, torque_curve: [(0, 1)], inertia: 0.2, braking_torque: 30, redline_rpm: 6000)";
    const FIRST_GEAR: &str = "drivetrain.gearbox.ratios=[10]";

    #[test]
    fn engine_inertia_counts_by_the_square_of_the_ratio() {
        let mut drive = car(&[PISTONS, FIRST_GEAR]).at(9.0).with_throttle(1.0);
        drive.run(1.0);
        assert_near!(drive.acceleration(1.0), 1000.0 / 0.3 / (MOVING_MASS + 0.2 * 100.0 / 0.09), percent = 1.0);
    }

    #[test]
    fn limiter_sets_the_top_speed_and_the_engine_then_brakes() {
        let mut drive = car(&[PISTONS, FIRST_GEAR]).with_throttle(1.0);
        assert_near!(most(drive.watch(15.0, |drive| drive.world.vehicle().rpm())), 6000.0, percent = 0.1);
        assert_near!(drive.chassis().speed(), 6000.0 / 60.0 * std::f32::consts::TAU / 10.0 * 0.3, percent = 0.5);
        drive.controls.throttle = 0.0;
        drive.run(2.0);
        let braking = 30.0 * (1.0 + 2.0 * drive.world.vehicle().rpm() / 6000.0) / 3.0;
        assert_near!(
            drive.acceleration(0.1),
            -10.0 * braking / 0.3 / (MOVING_MASS + 0.2 * 100.0 / 0.09),
            percent = 2.0
        );
    }

    #[test]
    fn engine_idles_without_creeping_or_stalling() {
        let mut drive = car(&[PISTONS, FIRST_GEAR]).at(10.0).with_throttle(0.0).with(|controls| controls.brake = 1.0);
        assert_near!(least(drive.watch(5.0, |drive| drive.world.vehicle().rpm())), 800.0, percent = 0.1);
        drive.controls.brake = 0.0;
        drive.run(5.0);
        assert_near!(drive.chassis().speed(), 0.0, within = 1e-3);
    }

    #[test]
    fn motor_gives_constant_power_at_speed() {
        let mut drive = car(&["drivetrain.engine.max_power_kw=20"]).at(30.0).with_throttle(1.0);
        drive.run(0.5);
        assert_near!(drive.acceleration(0.1), 20e3 / drive.chassis().speed() / MOVING_MASS, percent = 2.0);
    }

    #[test]
    fn lever_holds_a_gear_or_reverses() {
        let mut drive =
            Drive::on_flat(&preset("sedan", &[])).with_throttle(1.0).with(|controls| controls.lever = Lever::Gear(2));
        assert!(drive.watch(15.0, |drive| drive.world.vehicle().gear()).iter().all(|&gear| gear == 2));
        assert_near!(drive.world.vehicle().rpm(), 6500.0, percent = 0.1);
        let mut drive = car(&[]).with_throttle(1.0).with(|controls| controls.lever = Lever::Reverse);
        drive.run(2.0);
        assert_near!(drive.chassis().velocity.z, -2.0 * 1200.0 / 0.3 / MOVING_MASS, percent = 1.0);
    }

    /// The rear tyres' forces, left then right, with the left on ground of friction 0.05.
    fn on_split_grip(differential: &str) -> (f32, f32) {
        let mut physics = scene(Quat::IDENTITY, 1.0, []);
        physics.insert_collider(
            ColliderBuilder::cuboid(50.0, 1e-3, 500.0).translation(Vec3::X * 50.0).friction(0.05),
            None,
        );
        let edits = ["drivetrain.engine.max_torque=300", &format!("axles[1].differential={differential}")];
        let mut drive = Drive::among(physics, &reference(&edits)).settled().with_throttle(1.0);
        drive.run(1.0);
        (drive.wheel(2).longitudinal_force, drive.wheel(3).longitudinal_force)
    }

    #[test]
    fn differentials_pass_what_they_should_to_the_wheel_with_grip() {
        // The gripping wheel's share of 300 N·m, over its radius.
        assert_near!(on_split_grip("Open").1, 150.0 / 0.3, percent = 3.0);
        assert_near!(
            on_split_grip("LimitedSlip(preload: 30, power_lock: 0.3)").1,
            (150.0 + (30.0 + 0.3 * 300.0) / 2.0) / 0.3,
            percent = 3.0
        );
        let (icy, gripping) = on_split_grip("Locked");
        assert_near!(icy + gripping, 1000.0 - 2.0 * 1000.0 / MOVING_MASS / 0.09, percent = 1.0);
        assert!(icy <= 0.05 * 1.1 * CORNER_LOAD);
    }

    #[test]
    fn torque_splits_between_axles_as_told() {
        let mut drive = car(&["axles[0].drive=0.3", "axles[1].drive=0.7"]).with_throttle(1.0);
        drive.run(3.0);
        let spinning_up = 1200.0 / 0.3 / MOVING_MASS / 0.09;
        assert_near!(drive.wheel(0).longitudinal_force, 0.3 * 600.0 / 0.3 - spinning_up, percent = 1.0);
        assert_near!(drive.wheel(2).longitudinal_force, 0.7 * 600.0 / 0.3 - spinning_up, percent = 1.0);
    }

    #[test]
    fn spinning_the_wheels_up_in_the_air_pitches_the_body_back() {
        let mut drive = car(&[]).launched(Vec3::Y * 10.0, 0.0).with_throttle(1.0);
        drive.run(0.3);
        assert_near!(drive.chassis().angular_velocity.x, -1200.0 * 0.3 / 1800.0, percent = 1.0);
    }

    #[test]
    fn crawler_gear_with_everything_locked_pulls_smoothly() {
        let locked = [
            "axles[0].drive=1",
            "axles[0].differential=Locked",
            "axles[1].differential=Locked",
            "drivetrain.centre_differential=Locked",
        ];
        let heavy = [
            "drivetrain.engine.inertia=1",
            "drivetrain.engine.max_torque=100",
            "drivetrain.gearbox.ratios=[100]",
            "drivetrain.gearbox.clutch_strength=1000",
        ];
        let mut drive = car(&[locked, heavy].concat()).with_throttle(1.0);
        drive.run(1.0);
        let expected = 1e4 / 0.3 / (MOVING_MASS + 1e4 / 0.09);
        let each_step: Vec<f32> = (0..240).map(|_| drive.acceleration(1.0 / 240.0)).collect();
        assert_near!(most(each_step.iter().copied()), expected, percent = 2.0);
        assert_near!(least(each_step), expected, percent = 2.0);
    }
}

mod surroundings {
    use super::*;

    #[test]
    fn car_rides_on_a_moving_platform() {
        let mut physics = scene(Quat::IDENTITY, 1.0, []);
        let platform = RigidBodyBuilder::kinematic_velocity_based().linvel(vec3(2.0, 0.2, 0.0));
        physics.insert(platform, ColliderBuilder::cuboid(10.0, 0.01, 10.0).friction(1.0));
        let drive = Drive::among(physics, &reference(&[])).with(|controls| controls.brake = 1.0).settled();
        assert_near!(drive.chassis().velocity.distance(vec3(2.0, 0.2, 0.0)), 0.0, within = 1e-3);
    }

    #[test]
    fn wheels_push_back_on_a_raft() {
        let mut physics = scene(Quat::IDENTITY, 0.0, []);
        let sliding = RigidBodyBuilder::dynamic()
            .gravity_scale(0.0)
            .lock_rotations()
            .enabled_translations(true, false, true)
            .translation(Vec3::Y * 0.5);
        let (raft, _) = physics.insert(sliding, ColliderBuilder::cuboid(10.0, 0.1, 50.0).mass(2400.0).friction(1.0));
        let mut drive =
            Drive::among(physics, &reference(&[])).launched(Vec3::Y * 0.6, 0.0).settled().with_throttle(1.0);
        drive.run(2.0);
        assert!(drive.chassis().velocity.z > 5.0);
        // Momentum is shared.
        assert_near!(drive.world.physics().bodies[raft].linvel().z, -drive.chassis().velocity.z / 2.0, percent = 0.5);
    }

    #[test]
    fn light_plank_on_the_floor_carries_the_car() {
        let mut physics = scene(Quat::IDENTITY, 1.0, []);
        physics.insert(
            RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.05),
            ColliderBuilder::cuboid(2.0, 0.05, 3.0).mass(100.0).friction(1.0),
        );
        let drive = Drive::among(physics, &reference(&[])).launched(Vec3::Y * 0.1, 0.0).settled();
        assert_near!(drive.wheel(0).compression, 0.0981, percent = 2.0);
        assert_near!(drive.chassis().velocity.length(), 0.0, within = 0.01);
    }

    #[test]
    fn body_stops_at_a_wall_and_rests_on_its_roof() {
        let wall = ColliderBuilder::cuboid(20.0, 3.0, 0.5).translation(Vec3::Z * 20.5);
        let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, [wall]), &reference(&[])).settled().at(30.0);
        assert_near!(most(drive.watch(3.0, |drive| drive.chassis().origin.z)), 18.5, within = 0.15);
        drive.world.place(DVec3::Y * 2.0, Quat::from_rotation_z(std::f32::consts::PI), Vec3::ZERO);
        assert_near!(drive.settled().chassis().origin.y, 1.0, within = 0.01);
    }

    #[test]
    fn edit_keeps_the_motion() {
        let mut drive = Drive::on_flat(&preset("sedan", &[])).with_throttle(1.0).with(|controls| controls.steer = 0.1);
        drive.run(7.0);
        let (before, gear, spin) = (drive.chassis(), drive.world.vehicle().gear(), drive.wheel(2).spin);
        let edits = [
            "body.parts[0].mass=2000",
            "body.centre_of_mass.position=(0, 0.4, 0.3)",
            "body.parts[0].shape.size[0]=2",
            "step_rate=120",
        ];
        drive.world.retune(preset("sedan", &edits).blueprint().clone());
        let after = drive.chassis();
        assert_eq!(
            (after.origin, after.rotation, after.velocity, after.angular_velocity),
            (before.origin, before.rotation, before.velocity, before.angular_velocity)
        );
        assert_eq!((drive.world.vehicle().gear(), drive.wheel(2).spin), (gear, spin));
        drive.step();
        assert_near!(drive.chassis().velocity.distance(before.velocity), 0.0, within = 0.1);
    }
}

mod assists {
    use super::*;

    /// Sliding 20° with no turning, on ice.
    fn sliding(edits: &[&str]) -> Drive {
        let mut drive = Drive::among(scene(Quat::IDENTITY, 0.0, []), &reference(edits)).settled().at(20.0);
        drive.world.set_velocity(Quat::from_rotation_y(20f32.to_radians()) * Vec3::Z * 20.0);
        drive
    }

    #[test]
    fn countersteer_points_the_wheels_along_the_slide() {
        let mut drive = sliding(&["assists.countersteer=0.5"]);
        drive.step();
        assert_near!(drive.wheel(0).steer, -0.5 * (20f32.to_radians() - 0.06), percent = 1.0);
    }

    #[test]
    fn yaw_damping_decays_at_its_rate() {
        let mut drive = Drive::on_flat(&reference(&[])).at(10.0);
        drive.corner(10.0, 0.2, 3.0);
        drive.world.retune(reference(&["assists.yaw_damping=2", "tyres[0].surfaces.asphalt=0"]).blueprint().clone());
        drive.controls.steer_angle = Some(0.0);
        let before = drive.yaw_rate();
        drive.run(0.5);
        assert_near!(drive.yaw_rate() / before, (-1.0f32).exp(), percent = 2.0);
    }

    #[test]
    fn keeping_speed_gives_back_what_a_slide_scrubs_off() {
        let lost = |keep: &str| {
            let mut drive = car(&[keep, "drivetrain.engine.max_torque=0"])
                .at(20.0)
                .with_throttle(1.0)
                .with(|controls| controls.steer_angle = Some(0.2));
            drive.run(1.0);
            -drive.acceleration(0.2)
        };
        assert_near!(lost("assists.keep_speed=0.5") / lost("assists.keep_speed=0"), 0.5, within = 0.05);
    }

    #[test]
    fn extra_gravity_and_air_control_act_in_the_air() {
        let mut drive = car(&["assists.extra_gravity=1", "assists.air_control=1"]);
        assert_near!(drive.wheel(0).load, CORNER_LOAD, percent = 0.5);
        drive.world.place(DVec3::Y * 100.0, Quat::from_rotation_z(1.0), Vec3::ZERO);
        assert_near!(drive.acceleration(2.0), 2.0 * G, percent = 1.0);
        assert_near!(drive.chassis().roll(), 0.0, within = 0.02);
    }

    #[test]
    fn drift_preset_holds_thirty_degrees_on_keys_and_recovers() {
        let held = bench("drift", "drift", &[]);
        assert_near!(number(&held["drift_angle_deg"]), 30.0, within = 2.0);
        assert!(number(&held["drift_recovery_s"]) < 2.0 && number(&held["drift_speed_kept"]) > 0.7);
        assert_near!(
            number(&bench("drift", "drift", &["assists.drift_angle_deg=20"])["drift_angle_deg"]),
            20.0,
            within = 2.0
        );
    }
}
