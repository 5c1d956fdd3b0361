//! Godot's wheel pass. It is explicit: all the springs read one motion and push, and then all the tyres do.

use glam::Vec3;

use super::settings;
use crate::{
    model::{Drivetrain, Grip, Spring, Vehicle, law::DriveLaw, wheel_plan::WheelPlan},
    sim::{
        Chassis, Lever, Wheel,
        component::Step,
        laws::{Laws, Parts},
        row::Row,
        wheel::GroundContact,
    },
};

#[derive(Debug, Clone, Default)]
pub(super) struct State {
    /// What each wheel's grip is worked out from, in N.
    loads: Vec<f32>,
    gear: i32,
}

fn spring_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a settings::Spring> {
    if let Spring::Godot { law } = &vehicle.suspensions[plan.suspension].spring { Some(law) } else { None }
}

fn grip_of<'a>(vehicle: &'a Vehicle, plan: &WheelPlan) -> Option<&'a settings::Grip> {
    if let Grip::Godot { law } = &vehicle.tyres[plan.tyre].grip { Some(law) } else { None }
}

fn drive_of(vehicle: &Vehicle) -> Option<&settings::Drive> {
    if let Drivetrain::Godot { law } = &vehicle.drivetrain { Some(law) } else { None }
}

fn grounded(wheel: &Wheel) -> Option<GroundContact> {
    wheel.contact.filter(|contact| contact.overlap > 0.0)
}

/// Godot measures a point from the body's origin, and then takes that for the centre of mass.
fn from_origin(chassis: &Chassis, contact: &GroundContact) -> Vec3 {
    contact.arm + chassis.axes * chassis.local_centre
}

fn give(row: &mut Row, chassis: &mut Chassis, (direction, arm): (Vec3, Vec3), impulse: f32) {
    *row = Row::default();
    row.aim(chassis, direction, arm, Default::default());
    row.set(chassis, impulse);
}

/// Gives the force before its limit.
fn spring(law: &settings::Spring, wheel: &mut Wheel, plan: &WheelPlan, before: &Chassis, step: &mut Step) -> f32 {
    let contact = grounded(wheel);
    let compression = contact.map_or(0.0, |contact| contact.overlap.min(plan.rates.travel));
    let moved = compression - std::mem::replace(&mut wheel.compression, compression);
    wheel.compression_speed = if std::mem::take(&mut wheel.strut.is_fresh) { 0.0 } else { moved / step.dt };
    wheel.strut.to_normal = 1.0;
    wheel.strut.deflection = 0.0;
    wheel.strut.stop = Row::default();
    wheel.strut.spring = Row::default();
    let Some(contact) = contact else { return 0.0 };
    let slant = contact.cosine.max(0.1).recip();
    let rising = before.velocity_at(from_origin(before, &contact)).dot(contact.normal);
    let extension = if contact.cosine > 0.1 { slant * rising } else { 0.0 };
    let damping = if extension < 0.0 { law.bump } else { law.rebound };
    let force = (law.rate * compression * slant - damping * extension).max(0.0);
    give(&mut wheel.strut.spring, step.chassis, (contact.normal, contact.arm), force.min(law.max_force) * step.dt);
    force
}

/// `push` is the engine's force on this wheel.
fn tyre(
    law: &settings::Grip,
    wheel: &mut Wheel,
    plan: &WheelPlan,
    [load, push]: [f32; 2],
    before: &Chassis,
    step: &mut Step,
) {
    let Step { controls, dt, .. } = *step;
    wheel.tread.spin_response = 1.0 / plan.inertia;
    wheel.tread.longitudinal = Row::default();
    wheel.tread.lateral = Row::default();
    let Some(contact) = grounded(wheel) else { return };
    let point = from_origin(before, &contact);
    let velocity = before.velocity_at(point) - contact.ground.velocity;
    let side = -law.firmness(dt) * dt * step.mass.total * velocity.dot(contact.left);
    let brake = (controls.brake * plan.brake_torque + controls.handbrake * plan.handbrake_torque) / plan.radius * dt;
    let lever = point.cross(contact.forward);
    let stopping = -velocity.dot(contact.forward) / (before.inverse_mass + lever.dot(before.inverse_inertia * lever));
    // Any engine force at all turns the wheel's brake off.
    let forward = if push == 0.0 { stopping.max(-brake).min(brake) } else { push * dt };
    // Godot's tyres know nothing of the ground. Only a rig that grips like a rail is let through.
    let surfaces = step.blueprint.tyre(plan).surfaces.on(contact.surface);
    let footing = surfaces * (contact.grip / plan.grip_on[contact.surface as usize].max(1e-6)).max(1.0);
    let used = (forward / 2.0).hypot(side) / (law.friction * footing * load * dt).max(1e-12);
    let skid = used.max(1.0).recip();
    let up = before.up();
    let raised = contact.arm - (1.0 - law.roll_influence) * up.dot(point) * up;
    give(&mut wheel.tread.longitudinal, step.chassis, (contact.forward, contact.arm), forward * skid);
    give(&mut wheel.tread.lateral, step.chassis, (contact.left, raised), side * skid);
    wheel.grip_used = used.min(10.0);
    wheel.tread.road_speed = velocity.dot(contact.forward);
    let torque = forward * skid / dt * plan.radius;
    (wheel.drive_torque, wheel.brake_torque) = if push == 0.0 { (0.0, torque.abs()) } else { (torque, 0.0) };
}

/// A script's bars push after the wheel pass, and so give no grip.
fn bars(wheels: &mut [Wheel], step: &mut Step) {
    let plans = &step.blueprint.wheels;
    for (index, plan) in plans.iter().enumerate() {
        let Some(law) = spring_of(step.blueprint.vehicle(), plan) else { continue };
        wheels[index].bar_force = 0.0;
        let Some(contact) = grounded(&wheels[index]).filter(|_| law.bar > 0.0) else { continue };
        let is_opposite = |other: &WheelPlan| other.hub.x * plan.hub.x < 0.0 && (other.hub.z - plan.hub.z).abs() < 0.1;
        let Some(other) = plans.iter().position(is_opposite) else { continue };
        wheels[index].bar_force = law.bar * (wheels[index].compression - wheels[other].compression);
        step.chassis.push(contact.normal * wheels[index].bar_force * step.dt, contact.arm);
    }
}

impl Laws for State {
    fn push(&mut self, step: &mut Step, parts: &mut Parts) {
        let blueprint = step.blueprint;
        let vehicle = blueprint.vehicle();
        let before = *step.chassis;
        self.loads.clear();
        for (wheel, plan) in parts.wheels.iter_mut().zip(&blueprint.wheels) {
            let own = spring_of(vehicle, plan).map(|law| spring(law, wheel, plan, &before, step));
            self.loads.push(own.unwrap_or(wheel.load));
        }
        self.gear = match step.controls.lever {
            Lever::Reverse => -1,
            Lever::Neutral => 0,
            Lever::Gear(gear) => gear.signum(),
            Lever::Drive => 1,
        };
        let effort = self.gear as f32 * step.controls.throttle * parts.drive.power;
        let force = drive_of(vehicle).map_or(0.0, |law| effort * law.force_at(before.forward_speed()));
        let before = *step.chassis;
        for ((wheel, plan), &load) in parts.wheels.iter_mut().zip(&blueprint.wheels).zip(&self.loads) {
            if let Some(law) = grip_of(vehicle, plan) {
                tyre(law, wheel, plan, [load, force * plan.drive / plan.radius], &before, step);
            }
        }
        bars(parts.wheels, step);
        // Godot damps before it adds gravity, and Skidpad after.
        let kept = (1.0 - vehicle.body.linear_damping * step.dt).max(0.1);
        step.chassis.velocity.y += vehicle.gravity * step.dt * (1.0 - kept.recip());
    }

    fn solve_alone(&mut self, _: &mut Step, _: &mut Parts) -> bool {
        true
    }

    fn solve_springs(&mut self, _: &mut Step, _: &mut Parts, _: usize) {}

    fn solve_tyres(&mut self, _: &mut Step, _: &mut Parts, _: usize) -> Option<f32> {
        Some(0.0)
    }

    fn finish(&mut self, step: &mut Step, parts: &mut Parts) {
        let vehicle = step.blueprint.vehicle();
        let mut pull = 0.0;
        let own =
            parts.wheels.iter_mut().zip(&step.blueprint.wheels).filter(|(_, plan)| grip_of(vehicle, plan).is_some());
        for (wheel, plan) in own {
            wheel.slip_ratio = 0.0;
            let Some(contact) = grounded(wheel) else {
                wheel.spin *= 0.99;
                continue;
            };
            let velocity = step.chassis.velocity_at(contact.arm) - contact.ground.velocity;
            let along = velocity.dot(contact.forward);
            wheel.spin = along / plan.radius;
            wheel.slip_angle = (-velocity.dot(contact.left)).atan2(along.abs().max(1.0));
            pull += wheel.drive_torque / plan.radius;
        }
        if let Some(law) = drive_of(vehicle) {
            let (idle, redline) = law.speed_range();
            parts.drive.engine_speed = (step.chassis.forward_speed().abs() * law.ratio()).min(1.5 * redline).max(idle);
            parts.drive.engine_torque = pull.abs() / law.ratio();
            parts.drive.gears.gear = self.gear;
            parts.drive.gears.clutch = 1.0;
        }
    }
}
