//! Faults that people report against vehicles in a rapier world of the caller's own. The answers come from mechanics.

use skidpad::{
    Document,
    glam::{Quat, Vec3, vec3},
    model::{self, Surface},
    rapier3d::{
        parry::{query::contact, utils::Array2},
        prelude::*,
    },
    sim::{Controls, Hit, Lever, RunningVehicle},
};

use crate::support::{G, assert_near, most, preset, reference, scene};

struct Game {
    physics: PhysicsWorld,
    car: RunningVehicle,
    controls: Controls,
}

fn coasting() -> Controls {
    let mut controls = Controls::default();
    controls.lever = Lever::Neutral;
    controls
}

/// The height of a vehicle's origin when its wheels just touch.
fn height(document: &Document) -> f32 {
    skidpad::sim::World::flat(document.blueprint().clone()).origin().y as f32
}

impl Game {
    /// Braked, just above the origin of a ground that is tilted so.
    fn new(mut physics: PhysicsWorld, document: &Document, tilt: Quat) -> Self {
        physics.integration_parameters.dt = 1.0 / document.blueprint().vehicle().step_rate;
        let car =
            RunningVehicle::spawn(document.blueprint().clone(), &mut physics, tilt * Vec3::Y * height(document), tilt);
        let mut controls = coasting();
        controls.brake = 1.0;
        Self { physics, car, controls }
    }

    fn flat(document: &Document) -> Self {
        let mut game = Self::new(scene(Quat::IDENTITY, 1.0, []), document, Quat::IDENTITY);
        game.run(4.0);
        game
    }

    fn step(&mut self) {
        self.car.step(&mut self.physics, self.controls);
        self.physics.step();
        self.car.read(&self.physics);
        assert!(!self.car.has_diverged());
    }

    fn steps(&self, seconds: f32) -> usize {
        (seconds / self.physics.integration_parameters.dt) as usize
    }

    fn run(&mut self, seconds: f32) {
        (0..self.steps(seconds)).for_each(|_| self.step());
    }

    fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Self) -> f32) -> Vec<f32> {
        (0..self.steps(seconds)).map(|_| (self.step(), look(self)).1).collect()
    }

    fn roll_off(&mut self, speed: f32) {
        let chassis = *self.car.chassis();
        self.car.place(&mut self.physics, chassis.origin, chassis.rotation, chassis.forward() * speed);
        self.controls = coasting();
    }

    fn hub(&self, wheel: usize) -> Vec3 {
        self.car.chassis().point(self.car.wheels()[wheel].hub)
    }

    /// Where a wheel is, which unlike the body does not rock on the springs.
    fn place(&self) -> Vec3 {
        self.hub(0)
    }
}

fn floor(half: Vec3) -> ColliderBuilder {
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vec3::NEG_Y * half.y).friction(1.0)
}

#[test]
fn no_wheel_ends_up_underground_however_the_car_is_thrown() {
    for name in ["monster-truck", "offroader", "jolt", "kart"] {
        let document = preset(name, &[]);
        let half_width = document.blueprint().vehicle().tyres[0].width / 2.0;
        for throw in 0..20 {
            let mut physics = PhysicsWorld::new();
            physics.insert_collider(floor(vec3(200.0, 5.0, 200.0)), None);
            let mut game = Game::new(physics, &document, Quat::IDENTITY);
            let turn = Quat::from_rotation_z(0.33 * throw as f32) * Quat::from_rotation_x(0.4 * (throw % 3) as f32);
            game.car.place(&mut game.physics, Vec3::Y * 4.0, turn, vec3(throw as f32, 0.0, 5.0));
            game.physics.bodies[game.car.body()].set_angvel(vec3(0.5, 1.0, -0.5 * throw as f32), true);
            game.run(12.0);
            let lowest = (0..4).map(|wheel| game.hub(wheel).y).fold(f32::MAX, f32::min);
            // A wheel flat on its side has its hub half its width up.
            assert!(lowest > 0.9 * half_width, "{name}, throw {throw}: a hub is at {lowest} m");
        }
    }
}

#[test]
fn a_braked_car_does_not_creep_under_the_caller_s_force_and_its_tyres_bear_that() {
    let mut game = Game::flat(&reference(&[]));
    game.physics.bodies[game.car.body()].add_force(Vec3::Z * 2000.0, true);
    game.run(3.0);
    let start = game.place();
    assert_near!(most(game.watch(60.0, |game| game.place().distance(start))), 0.0, within = 1e-3);
    assert_near!(game.car.wheels().iter().map(|wheel| wheel.longitudinal_force).sum::<f32>(), -2000.0, percent = 2.0);
}

#[test]
fn a_free_car_gains_the_speed_that_the_caller_s_force_gives_it() {
    let mut game = Game::flat(&reference(&[]));
    game.controls = coasting();
    game.physics.bodies[game.car.body()].add_force(Vec3::Z * 2000.0, true);
    game.run(5.0);
    // F·t / (m + 4·I/r²)
    assert_near!(game.car.chassis().speed(), 2000.0 * 5.0 / (1200.0 + 4.0 / 0.09), percent = 1.0);
}

/// The reference car on 10°, with an unbraked one hitched behind it. `together` steps them as one.
fn towing_on_a_slope(together: bool) -> (f32, f32) {
    let tilt = Quat::from_rotation_x(-10f32.to_radians());
    let document = reference(&[]);
    let mut game = Game::new(scene(tilt, 1.0, []), &document, tilt);
    let behind = game.car.chassis().point(Vec3::NEG_Z * 6.0);
    let mut trailer = RunningVehicle::spawn(document.blueprint().clone(), &mut game.physics, behind, tilt);
    let hitch = SphericalJointBuilder::new().local_anchor1(vec3(0.0, 0.4, -3.0)).local_anchor2(vec3(0.0, 0.4, 3.0));
    game.physics.impulse_joints.insert(game.car.body(), trailer.body(), hitch, true);
    let mut start = Vec3::ZERO;
    for step in 0..game.steps(65.0) {
        if together {
            let mut both = [(&mut game.car, game.controls), (&mut trailer, coasting())];
            RunningVehicle::step_together(&mut both, &mut game.physics, &|_, _| Surface::Asphalt);
            game.physics.step();
            game.car.read(&game.physics);
        } else {
            trailer.step(&mut game.physics, coasting());
            game.step();
        }
        if step == game.steps(5.0) {
            start = game.place();
        }
    }
    (game.place().distance(start), game.car.wheels().iter().map(|wheel| wheel.longitudinal_force).sum())
}

#[test]
fn a_braked_car_holds_a_trailer_on_a_slope() {
    for together in [false, true] {
        let (moved, held) = towing_on_a_slope(together);
        assert_near!(moved, 0.0, within = 1e-3);
        assert_near!(held, 2.0 * 1200.0 * G * 10f32.to_radians().sin(), percent = 2.0);
    }
}

#[test]
fn vehicles_that_are_stepped_together_share_a_pull_within_the_step() {
    let document = reference(&[]);
    let mut game = Game::flat(&document);
    let mut trailer = RunningVehicle::spawn(
        document.blueprint().clone(),
        &mut game.physics,
        game.car.chassis().point(Vec3::NEG_Z * 6.0),
        Quat::IDENTITY,
    );
    let centre = document.blueprint().mass().centre;
    let hitch =
        SphericalJointBuilder::new().local_anchor1(centre - Vec3::Z * 3.0).local_anchor2(centre + Vec3::Z * 3.0);
    game.physics.impulse_joints.insert(game.car.body(), trailer.body(), hitch, true);
    game.physics.bodies[game.car.body()].set_linvel(Vec3::Z * 10.0, true);
    let mut both = [(&mut game.car, coasting()), (&mut trailer, coasting())];
    RunningVehicle::step_together(&mut both, &mut game.physics, &|_, _| Surface::Asphalt);
    // Equal masses, before rapier has seen the joint at all.
    for vehicle in [&game.car, &trailer] {
        assert_near!(vehicle.chassis().velocity.z, 5.0, percent = 2.0);
    }
}

#[test]
fn a_parked_car_stays_put_on_a_deck_whenever_the_deck_is_told_its_next_place() {
    let ferry = |time: f32| {
        let speeding = time.min(10.0);
        Pose::from_translation(Vec3::Z * (speeding * speeding / 2.0 + 10.0 * (time - speeding)))
    };
    let turntable = |time: f32| {
        let speeding = time.min(5.0);
        let turn = Quat::from_rotation_y(0.05 * speeding * speeding + 0.5 * (time - speeding));
        Pose::from_parts(Vec3::X * 5.0 - turn * Vec3::X * 5.0, turn)
    };
    for (name, path) in [("ferry", &ferry as &dyn Fn(f32) -> Pose), ("turntable", &turntable)] {
        for told_first in [true, false] {
            let mut physics = PhysicsWorld::new();
            let deck = physics.insert(RigidBodyBuilder::kinematic_position_based(), floor(vec3(10.0, 0.5, 10.0))).0;
            let mut game = Game::new(physics, &reference(&[]), Quat::IDENTITY);
            game.run(4.0);
            let start = game.place();
            for step in 1..=game.steps(35.0) {
                let next = path(step as f32 * game.physics.integration_parameters.dt);
                if told_first {
                    game.physics.bodies[deck].set_next_kinematic_position(next);
                }
                game.car.step(&mut game.physics, game.controls);
                game.physics.bodies[deck].set_next_kinematic_position(next);
                game.physics.step();
            }
            game.car.read(&game.physics);
            let slipped = game.physics.bodies[deck].position().inverse_transform_point(game.place()).distance(start);
            println!("{name}, told first {told_first}: {slipped} m");
            assert_near!(slipped, 0.0, within = 0.01);
        }
    }
}

#[test]
fn wheels_pass_through_what_the_body_does_even_after_a_retune() {
    let ghost = InteractionGroups::all().with_memberships(Group::GROUP_2);
    let slab = ColliderBuilder::cuboid(5.0, 0.12, 3.0).translation(Vec3::Z * 10.0).collision_groups(ghost);
    let mut game = Game::new(scene(Quat::IDENTITY, 1.0, [slab]), &reference(&[]), Quat::IDENTITY);
    for own in game.physics.bodies[game.car.body()].colliders().to_vec() {
        game.physics.colliders[own].set_collision_groups(InteractionGroups::all().with_filter(Group::GROUP_1));
    }
    game.car.retune(reference(&["body.friction=0.2"]).blueprint().clone(), &mut game.physics);
    game.run(5.0);
    let level = game.car.chassis().origin.y;
    game.roll_off(5.0);
    assert_near!(most(game.watch(4.0, |game| (game.car.chassis().origin.y - level).abs())), 0.0, within = 1e-3);
}

#[test]
fn rays_on_a_heightfield_s_grid_lines_feel_level_ground() {
    // The wheels are 0.75 m from the middle, and so is every third line.
    let field = ColliderBuilder::heightfield(Array2::zeros(1025, 65), vec3(16.0, 1.0, 256.0)).friction(1.0);
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(field, None);
    let mut game = Game::new(physics, &reference(&["suspensions[0].contact=Ray"]), Quat::IDENTITY);
    game.run(5.0);
    game.roll_off(30.0);
    let load = 1200.0 * G / 4.0;
    let errors = game.watch(3.0, |game| most(game.car.wheels().iter().map(|wheel| (wheel.load - load).abs())));
    assert_near!(most(errors), 0.0, within = 0.02 * f64::from(load));
}

#[test]
fn a_loose_slab_lifts_the_wheel_and_stays_where_it_lies() {
    for mass in [10.0, 30.0, 200.0] {
        let mut game = Game::flat(&reference(&[]));
        let place = vec3(0.75, 0.03, 5.0);
        let shape = ColliderBuilder::cuboid(0.5, 0.03, 0.5).mass(mass).friction(1.0);
        let slab = game.physics.insert(RigidBodyBuilder::dynamic().translation(place), shape).0;
        let level = game.hub(0).y;
        game.roll_off(3.0);
        assert_near!(most(game.watch(4.0, |game| game.hub(0).y - level)), 0.06, within = 0.006);
        assert_near!(game.physics.bodies[slab].translation().distance(place), 0.0, within = 0.05);
    }
}

#[test]
fn removing_a_wreck_leaves_nothing_behind() {
    let mut game = Game::flat(&preset("sedan", &[]));
    let centre = game.car.chassis().centre();
    game.car.hit(&mut game.physics, &Hit::new("explosion", 1e6, centre));
    game.run(6.0);
    assert!(game.physics.bodies.len() > 1, "it has no debris");
    game.car.remove(&mut game.physics);
    assert_eq!((game.physics.bodies.len(), game.physics.colliders.len()), (0, 1));
}

#[test]
fn cars_that_meet_at_speed_do_not_sink_into_each_other() {
    let plain = ["axles[0].unsprung_mass=0", "axles[1].unsprung_mass=0", "axles[0].linkage=()", "axles[1].linkage=()"];
    for (name, edits) in [("sedan", &[][..]), ("jolt", &[]), ("sports", &plain), ("sports", &[])] {
        // A step closes 0.5 m, and the meeting may come anywhere in it.
        for (speed, gap) in (0..10).map(|step| (60.0, 20.0 + 0.05 * step as f32)).chain([(30.0, 20.0), (60.0, 21.4)]) {
            let document =
                preset(name, &[edits, &["damage.invulnerable=true"][..usize::from(name != "jolt")]].concat());
            let mut game = Game::flat(&document);
            let back = Quat::from_rotation_y(std::f32::consts::PI);
            let there = game.car.chassis().origin + Vec3::Z * gap;
            let mut other = RunningVehicle::spawn(document.blueprint().clone(), &mut game.physics, there, back);
            other.place(&mut game.physics, there, back, Vec3::NEG_Z * speed);
            game.roll_off(speed);
            let mut deepest = 0.0f32;
            for _ in 0..game.steps(1.0) {
                other.step(&mut game.physics, coasting());
                game.step();
                let [a, b] = [&game.car, &other]
                    .map(|car| &game.physics.colliders[game.physics.bodies[car.body()].colliders()[0]]);
                let meeting = contact(a.position(), a.shape(), b.position(), b.shape(), 0.0).unwrap();
                deepest = deepest.max(meeting.map_or(0.0, |meeting| -meeting.dist));
                // Each is about 4 m long.
                assert!(b.translation().z - a.translation().z > 3.0, "{name} at {speed} m/s: one is over the other");
            }
            println!("{name} at {speed} m/s from {gap} m: {deepest} m");
            assert!(deepest < 0.2, "{name} at {speed} m/s: they overlap by {deepest} m");
        }
    }
}

#[test]
fn a_crash_does_damage_whenever_in_a_step_it_begins_and_either_car_can_then_be_removed() {
    for shift in 0..6 {
        let gap = 14.0 + 0.19 * shift as f32;
        let document = preset("sedan", &[]);
        let mut walled = Game::flat(&document);
        walled.physics.insert_collider(ColliderBuilder::cuboid(20.0, 5.0, 2.0).translation(Vec3::Z * gap), None);
        walled.roll_off(60.0);
        walled.run(1.0);
        assert!(walled.car.health() < 0.7, "a wall {gap} m away");

        for removed_after in [0.09, 0.1, 0.11, 1.0] {
            let mut game = Game::flat(&document);
            let back = Quat::from_rotation_y(std::f32::consts::PI);
            let there = game.car.chassis().origin + Vec3::Z * gap;
            let mut other = RunningVehicle::spawn(document.blueprint().clone(), &mut game.physics, there, back);
            other.place(&mut game.physics, there, back, Vec3::NEG_Z * 60.0);
            game.roll_off(60.0);
            for _ in 0..game.steps(removed_after) {
                other.step(&mut game.physics, coasting());
                game.step();
            }
            // The noses meet after 0.083 to 0.091 s.
            let is_stopped = game.physics.bodies[other.body()].linvel().length() < 30.0;
            assert!(is_stopped || removed_after < 0.1);
            std::mem::replace(&mut game.car, other).remove(&mut game.physics);
            game.run(0.5);
            assert!(game.car.health() < 0.7 || !is_stopped, "a car {gap} m away, removed after {removed_after} s");
        }
    }
}

#[test]
fn a_car_on_its_roof_stays_on_a_slope_that_its_friction_holds() {
    for name in ["sedan", "van", "offroader"] {
        let tilt = Quat::from_rotation_z(0.2);
        let mut game = Game::new(scene(tilt, 1.0, []), &preset(name, &[]), tilt);
        game.car.place(
            &mut game.physics,
            Vec3::Y * 2.6,
            tilt * Quat::from_rotation_z(std::f32::consts::PI),
            Vec3::ZERO,
        );
        game.run(15.0);
        let start = game.place();
        game.run(30.0);
        assert!(game.car.chassis().up().y < 0.0, "{name}");
        assert_near!(game.place().distance(start), 0.0, within = 0.01);
    }
}

#[test]
fn every_engine_s_laws_drive_on_a_moving_deck_as_on_a_still_one() {
    for file in [
        "etqw/base/vehicles/mule.vscript",
        "unreal/Garage/Classes/Buggy.uc",
        "cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml",
    ] {
        let document = skidpad::open(format!("tests/fixtures/{file}")).unwrap();
        let [still, moving] = [0.0, -5.0].map(|speed| {
            let mut physics = PhysicsWorld::new();
            let deck = physics.insert(RigidBodyBuilder::kinematic_velocity_based(), floor(vec3(99.0, 0.5, 99.0))).0;
            let mut game = Game::new(physics, &document, Quat::IDENTITY);
            for tenth in 0..120 {
                game.physics.bodies[deck].set_linvel(Vec3::Z * speed * (tenth as f32 / 80.0).min(1.0), true);
                game.run(0.1);
            }
            let along = |game: &Game| game.place().z - game.physics.bodies[deck].translation().z;
            let start = along(&game);
            game.controls = Controls::default();
            game.controls.throttle = 0.5;
            game.run(2.0);
            along(&game) - start
        });
        assert!(still > 1.0, "{file}");
        // The air stands still, and the games' damping is against it.
        assert_near!(moving, still, percent = 25.0);
    }
}

#[test]
fn a_definition_can_be_made_in_code() {
    let mut vehicle = model::Vehicle::default();
    vehicle.suspensions[0].spring = model::Spring::Rate { rate: 40e3, damping: 3000.0 };
    vehicle.tyres[0].grip = model::Grip::Unreal { law: Default::default() };
    vehicle.axles[1].differential = model::Differential::Locked {};
    vehicle.anti_roll_bars.push(model::AntiRollBar::Torsion { axle: "front".to_owned(), stiffness: 5e3 });
    vehicle.body.parts[0].shape = model::Shape::Box { size: vec3(1.6, 0.4, 4.0) };
    vehicle.drivetrain = model::Drivetrain::Unpowered {};
    let blueprint = std::sync::Arc::new(model::Blueprint::new(vehicle).unwrap());
    let sag = blueprint.mass().total * G / 4.0 / 40e3;
    let mut world = skidpad::sim::World::flat(blueprint);
    (0..1200).for_each(|_| world.step(coasting()));
    assert_near!(world.vehicle().wheels().iter().map(|wheel| wheel.compression).sum::<f32>() / 4.0, sag, percent = 2.0);
}
