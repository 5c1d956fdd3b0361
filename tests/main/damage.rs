//! Damage, seats and extensions, against the rules that their properties state.

use skidpad::{
    Document,
    extend::{self, Setting},
    glam::{DVec3, Quat, Vec3, vec3},
    rapier3d::prelude::ColliderBuilder,
    sim::{Event, Hit},
};

use crate::support::{Drive, G, assert_near, bench, edited, number, preset, reference, scene};

const NOSE: Vec3 = vec3(0.0, 0.8, 1.2);
const TAIL: Vec3 = vec3(0.0, 0.8, -1.2);

/// The reference car with a hull of 1000 and, in its nose, an engine of 200 with these fields.
fn armoured(engine: &str, edits: &[&str]) -> Document {
    let zones = format!(
        "damage.zones=[(name: \"hull\", health: 1000.0, hull: true, whole_vehicle: true, triggers: [(behaviour: Destroy())]),
         (name: \"engine\", health: 200.0, position: (0.0, 0.8, 1.2), size: (1.0, 0.4, 0.6), {engine})]"
    );
    reference(&[&[zones.as_str()], edits].concat())
}

/// Settled, with a behaviour just set off by ruining the engine.
fn after(behaviour: &str, edits: &[&str]) -> Drive {
    let mut drive = Drive::on_flat(&armoured(&format!("triggers: [(behaviour: {behaviour})]"), edits));
    drive.strike("bullet", 200.0, NOSE);
    drive
}

impl Drive {
    fn strike(&mut self, kind: &str, damage: f32, at: Vec3) {
        let hit = Hit::new(kind, damage, self.chassis().point(at));
        self.world.hit(&hit);
    }

    /// What a zone has lost since events were last taken.
    fn lost(&mut self, name: &str) -> f32 {
        let of_zone = |event| match event {
            Event::Damaged { zone, damage, .. } if zone == name => damage,
            _ => 0.0,
        };
        self.world.take_events().into_iter().map(of_zone).sum()
    }

    fn health(&self) -> f32 {
        self.world.vehicle().health()
    }

    fn notes(&mut self) -> String {
        self.world.take_events().iter().map(|event| format!("{event}\n")).collect()
    }
}

#[test]
fn a_hit_hurts_the_zones_that_hold_it_and_multipliers_fall_back_to_the_vehicle_s() {
    let car = armoured(
        "multipliers: [(name: \"bullet\", factor: 2.0)]",
        &["damage.multipliers=[(name: \"bullet\", factor: 0.5), (name: \"fire\", factor: 0.25)]"],
    );
    let mut drive = Drive::on_flat(&car);
    for (kind, at, zone, expected) in [
        ("bullet", NOSE, "engine", 40.0),
        ("bullet", NOSE, "hull", 10.0),
        ("bullet", TAIL, "engine", 0.0),
        ("fire", NOSE, "engine", 5.0),
        ("acid", NOSE, "engine", 20.0),
        ("repair", NOSE, "engine", -20.0),
    ] {
        drive.strike(kind, 20.0, at);
        assert_eq!(drive.lost(zone), expected, "{kind} on {zone}");
    }
}

#[test]
fn a_blast_fades_with_the_square_of_distance() {
    let mut drive = Drive::on_flat(&armoured("", &[]));
    let mut blast = Hit::new("explosion", 100.0, drive.chassis().point(NOSE + Vec3::Z * 2.0));
    blast.radius = 4.0;
    drive.world.hit(&blast);
    assert_near!(drive.lost("engine"), 75.0, within = 0.01);
}

#[test]
fn a_wreck_does_not_drive_until_repaired_and_the_invulnerable_take_nothing() {
    let mut drive = Drive::on_flat(&armoured("", &[])).with_throttle(1.0);
    drive.strike("bullet", 1000.0, TAIL);
    assert!(drive.world.vehicle().is_destroyed() && drive.acceleration(1.0).abs() < 0.01);
    drive.world.repair();
    assert!(drive.health() == 1.0 && drive.acceleration(1.0) > 2.0);
    let mut spared = Drive::on_flat(&armoured("", &["damage.invulnerable=true"]));
    spared.strike("bullet", 5000.0, TAIL);
    assert_eq!(spared.health(), 1.0);
}

#[test]
fn a_crash_hurts_in_proportion_between_the_two_speeds() {
    let speeds = ["damage.collision_min_speed=5", "damage.collision_max_speed=25", "damage.collision_damage=400"];
    for (speed, expected) in [(4.0, 0.0), (15.0, 200.0), (35.0, 400.0)] {
        let wall = ColliderBuilder::cuboid(10.0, 5.0, 2.0).translation(vec3(0.0, 0.0, 5.0));
        let level = [&speeds[..], &["body.centre_of_mass.position=(0.0, 0.8, 0.0)"]].concat();
        let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, [wall]), &armoured("", &level)).settled().at(speed);
        drive.run(1.5);
        assert_near!(drive.lost("hull"), expected, within = 20.0);
    }
}

#[test]
fn water_hurts_each_second_and_a_holed_boat_sinks() {
    let mut drive = Drive::on_flat(&armoured("", &["damage.water_damage=30"]));
    drive.world.set_water_level(Some(5.0));
    drive.run(4.1);
    assert_near!(drive.lost("hull"), 120.0, percent = 2.0);

    let mut boat = after("Sink(time: 2.0)", &["body.parts[0].in_water.buoyancy=1"]);
    boat.world.set_water_level(Some(30.0));
    boat.world.place(DVec3::Y * 29.2, Quat::IDENTITY, Vec3::ZERO);
    let mut sound = boat.clone();
    sound.world.repair();
    assert!(boat.settled().world.origin().y < 27.0 && sound.settled().world.origin().y > 28.5);
}

#[test]
fn a_lost_wheel_drops_its_corner_and_a_flat_tyre_pulls() {
    let on_the_left = |behaviour: &str| {
        let zone = format!("mirror: true, triggers: [(behaviour: {behaviour})]");
        let edits = ["damage.zones[1].position=(0.7, 0.6, 1.3)", "damage.zones[1].size=(0.3, 0.3, 0.3)"];
        let nose_heavy = [&edits[..], &["body.centre_of_mass.position=(0.05, 0.5, 0.3)"]].concat();
        let mut drive = Drive::on_flat(&armoured(&zone, &nose_heavy));
        drive.strike("bullet", 200.0, vec3(0.7, 0.6, 1.3));
        drive.settled()
    };
    let lame = on_the_left("DetachPart(part: \"front\")").chassis();
    assert!(lame.left().y < -0.03 && lame.forward().y < -0.02);
    let mut flat = on_the_left("BlowTire(axle: \"front\")").at(20.0);
    flat.run(3.0);
    assert!(flat.world.origin().x > 0.2);
}

#[test]
fn engine_damage_takes_its_share_of_the_power() {
    let whole = Drive::on_flat(&reference(&[])).with_throttle(1.0).at(5.0).acceleration(1.0);
    let mut drive = after("MovementNotification(loss: 0.7)", &[]).with_throttle(1.0).at(5.0);
    assert_near!(drive.acceleration(1.0), 0.3 * whole, percent = 2.0);
}

#[test]
fn a_group_keeps_its_delays_and_fire_goes_on_burning() {
    let group = "damage.groups=[(name: \"end\", steps: [(behaviour: AISignal(signal: 7)), (delay: 2.0, behaviour: Destroy())])]";
    let mut drive = after("Group(group: \"end\")", &[group]);
    drive.run(1.9);
    assert!(drive.world.take_events().contains(&Event::Signal { signal: 7 }) && !drive.world.vehicle().is_destroyed());
    drive.run(0.2);
    assert!(drive.world.vehicle().is_destroyed());

    let mut burning = after("Burn(interval: 1.0, self_damage: 25.0)", &[]);
    burning.run(0.5);
    burning.lost("hull");
    burning.run(4.0);
    assert_near!(burning.lost("hull"), 100.0, within = 0.01);
}

#[test]
fn an_impulse_changes_the_momentum_by_its_size() {
    let drive = after("Impulse(min: 2400.0, max: 2400.0, direction: (0.0, 0.0, 1.0))", &[]);
    let body = &drive.world.physics().bodies[drive.world.vehicle().body()];
    assert_near!(body.linvel().z, 2400.0 / 1200.0, percent = 0.5);
}

#[test]
fn an_explosion_hurts_another_vehicle() {
    let mut drive = Drive::on_flat(&armoured("triggers: [(behaviour: Explosion(damage: 300.0, radius: 10.0))]", &[]));
    drive.world.spawn(armoured("", &[]).blueprint().clone(), vec3(4.0, 0.0, 0.0), 0.0);
    drive.run(1.0);
    drive.strike("bullet", 200.0, NOSE);
    drive.run(0.1);
    assert!((0.7..0.8).contains(&drive.world.others()[0].health()));
}

#[test]
fn debris_keeps_to_its_budget_by_priority() {
    let part = |index: usize| {
        format!(
            "(name: \"p{index}\", mass: {}.0, position: (0.0, 1.2, 0.{index}), shape: Sphere(radius: 0.05), debris: (loose: true, priority: {}))",
            10 + index,
            index - 1
        )
    };
    let parts = format!("body.parts=[(mass: 1200.0, position: (0.0, 0.8, 0.0)), {}]", [3, 1, 4, 2].map(part).join(","));
    let mut drive = after("SpawnDebris()", &[&parts, "damage.debris_budget=2"]);
    drive.run(0.1);
    let bodies = drive.world.physics().bodies.iter().map(|(_, body)| body.mass().round() as i32);
    let mut masses: Vec<_> = bodies.collect();
    masses.sort_unstable();
    assert_eq!(masses, [13, 14, 1200]);
}

#[test]
fn a_script_sees_damage_and_death_and_remembers() {
    let script = r##"script: r#"
        fn on_post_damage(old_health, health) { this.hits = (this.hits ?? 0) + 1; print(`${old_health - health}`); }
        fn on_killed() { signal(this.hits); }"#"##;
    let mut drive = Drive::on_flat(&armoured(script, &[]));
    (0..4).for_each(|_| drive.strike("bullet", 50.0, NOSE));
    let notes = drive.notes();
    assert!(notes.contains("engine: 50.0") && notes.contains("AI signal 4"), "{notes}");
}

#[test]
fn a_script_cannot_run_long_grow_large_or_reach_files() {
    for body in [
        "loop {}",
        "let s = `x`; loop { s += s; }",
        "let a = []; a.pad(99999999, 0);",
        "open_file(`x`);",
        "on_killed();",
    ] {
        let mut drive = Drive::on_flat(&armoured(&format!("script: \"fn on_killed() {{ {body} }}\""), &[]));
        drive.strike("bullet", 200.0, NOSE);
        assert!(drive.notes().contains("was stopped"), "{body}");
    }
    for script in ["import `x` as y;", "fn on_killed() { eval(`1`) }", "fn on_killed(extra) {}"] {
        let refusal = armoured("", &[]).assign(&[format!("damage.zones[1].script={script}")]).unwrap_err().to_string();
        assert!(refusal.contains("damage.zones[1].script"), "{refusal}");
    }
}

#[test]
fn the_bench_counts_hits_to_destroy_by_type() {
    let zones = "damage.zones=[(health: 1000.0, hull: true, whole_vehicle: true, triggers: [(behaviour: Destroy())])]";
    let metrics = bench("sedan", "toughness", &[zones, "damage.multipliers=[(name: \"bullet\", factor: 0.25)]"]);
    // Each of its hits does 100.
    assert_eq!(
        (number(&metrics["hits_to_destroy_bullet"]), number(&metrics["hits_to_destroy_explosion"])),
        (40.0, 10.0)
    );
}

const SEATS: &str =
    "seats=[(name: \"driver\", driver: true, shielded: true, exits: [(2.0, 0.5, 0.0), (-2.0, 0.5, 0.0)]),
                            (name: \"back\", position: (0.0, 0.9, -1.0), occupied: true)]";

#[test]
fn only_the_driver_drives_and_a_shield_spares_its_occupant() {
    let mut drive = Drive::on_flat(&armoured("", &[SEATS])).with_throttle(1.0);
    let mut blast = Hit::new("explosion", 40.0, vec3(0.0, 2.0, 0.0));
    blast.radius = 5.0;
    drive.world.hit(&blast);
    let notes = drive.notes();
    assert!(notes.contains("driver was shielded") && notes.contains("occupant of back took"), "{notes}");
    drive.world.sit(1);
    assert_near!(drive.acceleration(1.0), 0.0, within = 0.01);
}

#[test]
fn exits_are_tried_in_order_and_all_blocked_keeps_you_in() {
    let leaves_at = |walls: &[f32]| {
        let walls = walls.iter().map(|&x| ColliderBuilder::cuboid(0.8, 3.0, 5.0).translation(Vec3::X * x));
        let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, walls), &reference(&[SEATS])).settled();
        drive.world.get_in_or_out();
        drive.world.on_foot().map(|feet| feet.x.round())
    };
    assert_eq!([leaves_at(&[]), leaves_at(&[2.0]), leaves_at(&[2.0, -2.0])], [Some(2.0), Some(-2.0), None]);
}

#[test]
fn a_hurt_zone_stops_a_walker_and_not_the_ground_and_entry_needs_nearness() {
    let walked = |components: &str| {
        let car = reference(&[SEATS, components]);
        let mut drive = Drive::on_flat(&car);
        assert_near!(drive.wheel(0).load, 1200.0 * G / 4.0, percent = 0.5);
        assert!(drive.world.get_in_or_out());
        drive = drive.with_throttle(1.0).settled();
        (drive.world.on_foot().unwrap().z, drive.world.get_in_or_out())
    };
    let (free, stopped) =
        (walked("components=[]"), walked("components=[HurtZone(position: (2.0, 0.0, 1.5), size: (6.0, 4.0, 1.0))]"));
    assert!(free.0 > 5.0 && !free.1, "{free:?}");
    assert!(stopped.0 < 1.0 && stopped.1, "{stopped:?}");
}

#[test]
fn a_turret_turns_at_its_rate_to_its_limit() {
    let seats = "seats=[(actions: [Turret(yaw_rate_deg_s: 30.0, ramp_time: 0.0, min_yaw_deg: -50.0, max_yaw_deg: 50.0), Weapon(recoil: 0.0)])]";
    let aimed = |seconds: f32| {
        let mut drive = Drive::on_flat(&reference(&[seats])).with(|controls| controls.aim.x = 1.0);
        drive.run(seconds);
        drive = drive.with(|controls| (controls.aim.x, controls.fire) = (0.0, true));
        drive.step();
        let way = |event| if let Event::Fired { hit, .. } = event { Some(hit.direction) } else { None };
        let direction = drive.world.take_events().into_iter().find_map(way).unwrap();
        (-direction.x).atan2(direction.z).to_degrees()
    };
    assert_near!(aimed(1.0), 30.0, within = 0.3);
    assert_near!(aimed(4.0), 50.0, within = 0.01);
}

#[test]
fn a_weapon_recoils_and_hits_another_vehicle() {
    let gun = "seats=[(actions: [Weapon(position: (0.0, 0.8, 1.6), damage: 100.0, recoil: 1200.0, impulse: 0.0, interval: 10.0)])]";
    let mut drive = Drive::on_flat(&reference(&[gun]));
    drive.world.spawn(armoured("", &[]).blueprint().clone(), vec3(0.0, 0.0, 20.0), 0.0);
    drive = drive.settled().with(|controls| controls.fire = true);
    drive.run(2.0);
    assert_near!(drive.world.others()[0].health(), 0.9, within = 1e-5);
    // The four wheels have to be spun up too.
    assert_near!(drive.chassis().velocity.z, -1200.0 / (1200.0 + 4.0 / 0.09), percent = 2.0);
}

#[test]
fn flipping_rights_a_car_only_with_enough_torque() {
    let righted = |edits: &[&str]| {
        let mut drive = Drive::on_flat(&preset("sedan", edits));
        drive.world.place(DVec3::Y * 1.6, Quat::from_rotation_z(std::f32::consts::PI), Vec3::ZERO);
        drive.settled().with(|controls| controls.flip = true).settled().settled().chassis().up().y > 0.9
    };
    assert!(righted(&[]) && !righted(&["flipping.torque=500"]));
}

#[test]
fn registered_components_behaviours_and_actions_work_from_a_file() {
    let lift = [Setting::number("lift", 0.0, "N", 0.0..=5000.0, "Upward.")];
    extend::component("balloon", "Lifts.", lift, |hook| {
        hook.push(Vec3::Y * hook.number("lift"), hook.centre_of_mass())
    });
    extend::behaviour("shout", "Says.", [Setting::text("words", "", "What.")], |hook| hook.note(hook.text("words")));
    extend::seat_action("bell", "Rings.", [], |hook| {
        if hook.controls().horn {
            hook.note("ring");
        }
    });
    let car = armoured(
        "triggers: [(behaviour: Custom(type: \"shout\", words: \"ouch\"))]",
        &["components=[Custom(type: \"balloon\")]", "seats=[(actions: [Custom(type: \"bell\")])]"],
    );
    let car = edited(car, &["components[0].lift=2000"]);
    assert_eq!(car.properties(&"components[0].lift".parse().unwrap()).unwrap()[0].unit, "N");
    let mut drive = Drive::on_flat(&car).with(|controls| controls.horn = true);
    assert_near!(drive.wheels().iter().map(|wheel| wheel.load).sum::<f32>(), 1200.0 * G - 2000.0, percent = 0.1);
    drive.strike("bullet", 200.0, NOSE);
    drive.step();
    let notes = drive.notes();
    assert!(notes.contains("ouch") && notes.contains("ring"), "{notes}");
}

#[test]
fn an_unregistered_extension_is_kept_with_a_warning() {
    let text = "(components: [Custom(type: \"wing\", area: 2.0)])";
    let car = skidpad::from_text("car.ron", text).unwrap();
    assert!(car.problems().iter().any(|problem| problem.message.contains("wing")));
    assert!(edited(car, &["gravity=5"]).text().contains("area: 2.0"));
}
