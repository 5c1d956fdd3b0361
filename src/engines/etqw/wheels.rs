//! Wheels and tracks, with their springs, tyres, gears, brakes and steering.

use glam::Vec3;

use super::{
    keys::{Controller, TRACTION},
    settings::{self, SpringModel, TICK},
    values::{Block, Mount},
};
use crate::{
    document::game::Estimates,
    geometry::md5::INCH,
    model::{
        Axle, Brakes, Component, Contact, Curve, Drivetrain, Grip, Path, Problem, Spring, Steering, SurfaceGrip,
        Suspension, Tyre, Vehicle, component::Tracks, units::KMH, wheel_plan::at_front,
    },
};

/// What the footbrake gives on the level, as a multiple of `brakingForce`.
const FOOTBRAKE: f32 = 1.5;

/// Each wheel is an axle of its own, in the order of [`Block::mounts`].
pub(super) fn fit(vehicle: &mut Vehicle, root: Block, estimates: &Estimates, problems: &mut Vec<Problem>) {
    (vehicle.axles, vehicle.suspensions, vehicle.tyres) = Default::default();
    let controller = root.controller();
    for mount in root.mounts() {
        let block = mount.block;
        let settings = mount.path.to_string();
        if vehicle.tyres.iter().all(|tyre| tyre.name != settings) {
            vehicle.tyres.push(tyre(block, &settings));
            vehicle.suspensions.push(suspension(block, &settings));
        }
        let mut axle = axle(&mount, estimates.point(&mount.joint).unwrap_or_default(), settings);
        if vehicle.axles.iter().any(|other| other.name == axle.name) {
            axle.name += &format!(" ({})", vehicle.axles.len());
        }
        axle.in_track = controller == Controller::Tracks;
        axle.drive *= f32::from(controller.has_gears());
        axle.node = if vehicle.model.file.is_empty() || mount.shares_joint { String::new() } else { mount.joint };
        vehicle.axles.push(axle);
    }
    let real: Vec<&Axle> = vehicle.axles.iter().filter(|axle| !axle.visual_only).collect();
    if real.is_empty() {
        return;
    }
    let front = at_front(&real.iter().map(|axle| axle.position.z).collect::<Vec<_>>());
    let torque: f32 = real.iter().map(|axle| axle.brake).sum();
    let at_front: f32 = real.iter().zip(front).filter(|pair| pair.1).map(|pair| pair.0.brake).sum();
    vehicle.brakes = Brakes { torque, front_bias: at_front / torque.max(1e-6), ..Brakes::default() };
    let drive = drive(root, vehicle, real.iter().filter(|axle| axle.drive > 0.0).count(), problems);
    vehicle.steering = steering(root, &drive, &real);
    vehicle.drivetrain = Drivetrain::Etqw { law: drive };
    if controller == Controller::Tracks {
        // It marks the wheels as tracks, and draws the belts. The steering is the drive's.
        let tracks = Tracks { steering_force: 0.0, speed_difference: Curve::new([(0.0, 0.0)]), ..Tracks::default() };
        vehicle.components.push(Component::Tracks(tracks));
    }
}

fn radius(wheel: Block) -> f32 {
    wheel.si("radius").clamp(0.05, 20.0)
}

fn axle(mount: &Mount, joint: Vec3, settings: String) -> Axle {
    let block = mount.block;
    let radius = radius(mount.block);
    let visual_only = block.flag("noPhysics");
    let offset = block.place("base_org_offset");
    let hub = joint + offset + Vec3::Y * (radius - block.si("suspensionDownTrace"));
    let way = if block.flag("turn") { 1.0 } else { -f32::from(block.flag("inverseturn")) + 0.0 };
    let brake = block.si("brakingForce") * radius;
    Axle {
        name: mount.joint.replace('_', " "),
        position: if visual_only { joint + offset * f32::from(mount.shares_joint) } else { hub },
        drawn_offset: if visual_only || mount.shares_joint { Vec3::ZERO } else { -offset.with_y(0.0) },
        mirror: false,
        suspension: settings.clone(),
        tyre: settings,
        steer: way * block.number("steerScale"),
        drive: f32::from(block.flag("drive")),
        brake: (FOOTBRAKE * brake).clamp(0.0, 1e7),
        handbrake_torque: brake * f32::from(block.flag("hasHandBrake")),
        visual_only,
        spins: !block.flag("noRotation"),
        ..Axle::default()
    }
}

fn suspension(wheel: Block, name: &str) -> Suspension {
    let model = match () {
        () if wheel.flag("alternateSuspensionModel") => SpringModel::Alternate,
        () if wheel.flag("aggressiveDampening") => SpringModel::Aggressive,
        () => SpringModel::Normal,
    };
    let damping = wheel.number("suspensionDamping");
    let normal = model == SpringModel::Normal;
    // A force for each inch of compression, in kg·in/s², is the same number in N/m.
    let range = if model == SpringModel::Alternate { 1.0 } else { wheel.number("suspensionRange") };
    let law = settings::Spring {
        model,
        rate: wheel.number("suspensionKCompress") * range,
        base_force: wheel.si("suspensionBase"),
        speed_damping: if normal { damping } else { 0.0 },
        force_damping: if normal { 0.0 } else { damping },
        velocity_scale: wheel.number("suspensionVelocityScale"),
        rest_speed: wheel.si("suspensionMaxRestVelocity"),
        slow_scale: wheel.number("slowScale"),
        slow_speed: wheel.si("slowScaleSpeed"),
        hard_stop_time: wheel.number("hardStopFrames").max(1.0) * TICK,
        trace_length: wheel.si("suspensionUpTrace") + wheel.si("suspensionDownTrace"),
    };
    let name = name.to_owned();
    let travel = wheel.si("suspensionRange");
    Suspension { name, spring: Spring::Etqw { law }, travel, contact: Contact::Ray, ..Suspension::default() }
}

fn tyre(wheel: Block, name: &str) -> Tyre {
    let [asphalt, gravel, grass, sand, mud, ice] = TRACTION.map(|key| wheel.number(key));
    let law = settings::Grip {
        rolling: wheel.vector("contactFriction").x,
        side: wheel.vector("contactFriction").y,
        max_slip: wheel.si("maxSlip"),
        handbrake_slip: wheel.number("handBrakeSlipScale"),
        slow_on_left: wheel.flag("slowOnLeft"),
        slow_on_right: wheel.flag("slowOnRight"),
        traction: SurfaceGrip { asphalt, gravel, grass, sand, mud, ice },
    };
    Tyre {
        name: name.to_owned(),
        radius: radius(wheel),
        width: wheel.si("footprint").max(0.6 * radius(wheel)),
        // The game's wheels weigh nothing.
        inertia: 0.01,
        grip: Grip::Etqw { law },
        skid_threshold: wheel.si("wheelSkidVelocityThreshold"),
        ..Tyre::default()
    }
}

fn drive(root: Block, vehicle: &Vehicle, driven: usize, problems: &mut Vec<Problem>) -> settings::Drive {
    let entity = root.entity();
    let mut speeds_kmh = root.table("table_gearspeeds");
    let mut forces: Vec<f32> =
        root.table("table_gearforces").iter().map(|force| force * INCH * driven as f32).collect();
    if driven == 0 {
        (speeds_kmh, forces) = Default::default();
        problems.extend(
            root.controller()
                .has_gears()
                .then(|| Problem::warning("no wheel has `drive`, so the vehicle will not move")),
        );
    } else {
        let weight = vehicle.gravity * vehicle.body.parts.iter().map(|part| part.mass).sum::<f32>();
        let stand_ins = [
            ("table_gearspeeds", &mut speeds_kmh, [20.0, 40.0, 60.0]),
            ("table_gearforces", &mut forces, [0.9, 0.6, 0.45].map(|share| share * weight)),
        ];
        for (key, table, typical) in stand_ins.into_iter().filter(|stand_in| stand_in.1.is_empty()) {
            *table = typical.into();
            problems.push(
                Problem::warning("there is no such table, so typical gears are used")
                    .at(Path::of("entityDef").key(key)),
            );
        }
    }
    let mut overdrive = entity.number("overdrive_factor");
    if !root.boosts_gears() {
        // Tracks have their force divided by it, even where they cannot boost.
        forces.iter_mut().for_each(|force| *force /= overdrive);
        overdrive = 1.0;
    }
    settings::Drive {
        speeds_kmh,
        forces,
        stepped: root.declared("table", entity.text("table_gearspeeds")).is_some_and(|table| table.flag("snap")),
        power_curve: entity.number("power_curve_scale"),
        overdrive,
        steer_rate: entity.number("simplesteer_forward_speed"),
        reverse_steer_rate: entity.number("simplesteer_reverse_speed"),
        reverse_steer_scale: entity.number("simplesteer_reverse_angle_scale"),
        centring: entity.number("simplesteer_centering_speed_min"),
        centring_at_rest: entity.number("simplesteer_centering_speed_max"),
        centring_in_air: entity.number("simplesteer_centering_speed_air"),
        centring_speed: entity.number("simplesteer_centering_ramp_threshold") / KMH,
    }
}

/// The drive steers. The lock at each speed is where its servo settles, which tells the autopilot what input gives.
fn steering(root: Block, drive: &settings::Drive, axles: &[&Axle]) -> Steering {
    let along = || axles.iter().map(|axle| axle.position.z);
    let wheelbase = (along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)).max(0.5);
    let tracked = root.controller() == Controller::Tracks;
    let settled = |kmh: f32| {
        let giving_way = drive.centring_at(kmh / KMH, tracked) + kmh / KMH / wheelbase;
        (kmh, (drive.steer_rate / giving_way.max(1e-3)).clamp(0.0, 1.0))
    };
    let lock_at_speed = Curve::new([0.0, 10.0, 20.0, 40.0, 60.0, 90.0, 140.0].map(settled));
    Steering {
        max_angle_deg: root.entity().number("steering_angle"),
        lock_at_speed,
        rate_deg_s: 0.0,
        ackermann: 0.0,
        ..Steering::default()
    }
}
