//! Any wheeled vehicle in Jolt's terms. This is the first translation, which a fit then trims.

use glam::{Vec3, vec3};
use serde_json::Value;

use super::{
    car::{Bar, Car, Cast, Chassis, Controller, Spring, Wheel},
    settings::{Differential, Engine, Mode, Transmission},
};
use crate::engines::fitting::{Trim, Trims};
use crate::model::{
    self, Blueprint, Contact, Curve, Drivetrain, Grip, Model,
    blueprint::{BarPlan, bar_gain},
    law::Axis,
    schema::to_value,
    suspension::Rates,
    units::RPM,
    wheel_plan::WheelPlan,
};

/// From the top of a strut to its hub at the hard stop, in m. Only Jolt has such a length.
const SHORTEST_STRUT: f32 = 0.1;
/// Slips at which a tyre is sampled, as multiples of its peak's. The square of a straight start is a curve.
const SLIPS: [f32; 11] = [0.0, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.6, 3.0];
/// The speed at which a linear loss stands for one that is not, in m/s.
const USUAL_SPEED: f32 = 25.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Translation<'a> {
    pub source: &'a Blueprint,
    pub rate: f32,
    /// Whether the game will run Skidpad's controller. Without it, drag becomes the body's damping.
    pub with_controller: bool,
    pub trims: Trims,
}

impl Translation<'_> {
    /// Every key of the file, to five figures.
    pub fn values(&self) -> Value {
        let mut values = to_value(&self.car());
        neaten(&mut values);
        values
    }

    fn trim(&self, trim: Trim) -> f32 {
        self.trims.of(trim)
    }

    fn car(&self) -> Car {
        let source = self.source;
        let vehicle = self.source.vehicle();
        let (chassis, origin) = self.chassis();
        let wheels: Vec<Wheel> = source.wheels.iter().map(|plan| self.wheel(plan, origin)).collect();
        let (engine, transmission, differentials, limited_slip_ratio) = match &vehicle.drivetrain {
            Drivetrain::Jolt { engine, transmission, differentials, limited_slip_ratio } => {
                (engine.clone(), transmission.clone(), differentials.clone(), *limited_slip_ratio)
            }
            other => {
                let centre = if let Drivetrain::Geared { centre_differential, .. } = other {
                    slip_ratio(centre_differential)
                } else {
                    None
                };
                (self.engine(), self.transmission(), self.differentials(), centre)
            }
        };
        let controller = self.with_controller.then(|| Controller {
            lock_at_speed: vehicle.steering.lock_at_speed.clone(),
            steer_rate: vehicle.steering.rate_deg_s,
            aero: vehicle.aero.clone(),
            assists: vehicle.assists.clone(),
        });
        Car {
            name: vehicle.name.clone(),
            description: vehicle.description.clone(),
            step_rate: self.rate,
            gravity: vehicle.gravity,
            dismissed: vehicle.dismissed.clone(),
            chassis,
            max_pitch_roll_angle: vehicle.body.max_tilt_deg.to_radians(),
            cast_type: match source.wheels[0].contact {
                Contact::Sphere => Cast::Sphere,
                Contact::Cylinder => Cast::Cylinder,
                _ => Cast::Ray,
            },
            anti_roll_bars: source.bars.iter().map(|bar| self.bar(bar, &wheels)).collect(),
            wheels,
            engine: Engine { max_torque: engine.max_torque * self.trim(Trim::Torque), ..engine },
            transmission,
            differentials,
            limited_slip_ratio,
            controller: controller.unwrap_or_default(),
            model: Model { offset: vehicle.model.offset - origin, ..vehicle.model.clone() },
            ..Car::default()
        }
    }

    /// A box with the vehicle's inertia, so that a loader which knows only boxes gets that right too. Also gives its
    /// centre, which is the file's origin.
    fn chassis(&self) -> (Chassis, Vec3) {
        let source = self.source;
        let mass = self.source.mass();
        let body = &self.source.vehicle().body;
        let inertia = vec3(mass.inertia.x_axis.x, mass.inertia.y_axis.y, mass.inertia.z_axis.z);
        let squares = (1.5 * (inertia.element_sum() - 2.0 * inertia) / mass.total).max(Vec3::splat(0.06 * 0.06));
        // One that would reach the ground is made thinner and raised, which keeps its inertia about the centre of mass.
        let half_height = squares.y.sqrt().min(0.45 * (mass.centre.y + source.resting_height())).max(0.06);
        let raised = Vec3::Y * ((squares.y - half_height.powi(2)).max(0.0) / 3.0).sqrt();
        let origin = mass.centre + raised;
        let solids = body.parts.iter().filter(|part| part.is_solid());
        let corners = solids.flat_map(|part| {
            let corners = part.shape.faces().concat();
            part.placements()
                .flat_map(move |(at, turn)| corners.clone().into_iter().map(move |corner| at + turn * corner - origin))
        });
        let drag = model::Aero::force(source.vehicle().aero.drag_area, USUAL_SPEED) / (USUAL_SPEED * mass.total);
        let chassis = Chassis {
            half_extents: squares.map(f32::sqrt).with_y(half_height),
            mass: mass.total,
            centre_of_mass: -raised,
            linear_damping: body.linear_damping + if self.with_controller { 0.0 } else { drag * self.trim(Trim::Drag) },
            angular_damping: body.angular_damping,
            friction: body.friction,
            inertia,
            hull: outermost(&corners.collect::<Vec<_>>()),
        };
        (chassis, origin)
    }

    fn wheel(&self, plan: &WheelPlan, origin: Vec3) -> Wheel {
        let vehicle = self.source.vehicle();
        let tyre = self.source.tyre(plan);
        let rates = &plan.rates;
        // Jolt's tyre is rigid, so its spring stands for both in series, and carries the load at the same height.
        let sag = plan.sag();
        let own = rates.stiffness(sag);
        let sunk = sag + plan.compliance * plan.static_load;
        let share = 1.0 / (1.0 + plan.compliance * own);
        let stiffness = own * share * if self.source.bars.is_empty() { self.trim(Trim::RollStiffness) } else { 1.0 };
        let needed = plan.static_load / stiffness;
        let damper = usual_damping(rates) * share * share;
        let squashed = needed.min(sunk);
        // Its implicit spring brings `stiffness·dt` of damping of its own.
        let brought = stiffness / self.rate - plan.min_length.map_or(0.0, |_| own / vehicle.step_rate);
        let damping = (damper * self.trim(Trim::Damping) - brought).max(0.1 * damper);
        let max_length = SHORTEST_STRUT + squashed + rates.travel - sag;
        // Jolt's tyre passes on force through its wheel's inertia, and a game's wheel may have next to none.
        let inertia = plan.inertia.max(
            f32::from(self.source.tyre(plan).grip.game_law().is_some()) * 0.05 * plan.corner_mass * plan.radius.powi(2),
        );
        let axle = &vehicle.axles[plan.axle];
        let forward = plan.spin_axis.cross(Vec3::Y).normalize_or(Vec3::Z);
        let angular_damping = match tyre.grip {
            Grip::Jolt { angular_damping, .. } => angular_damping,
            _ => tyre.rolling_resistance * plan.static_load * plan.radius.powi(2) / (inertia * USUAL_SPEED),
        };
        Wheel {
            position: plan.hub_at(sunk) - plan.direction * (max_length - squashed) - origin,
            direction: plan.direction,
            steering_axis: plan.steering_axis,
            up: forward.cross(plan.spin_axis),
            forward,
            enable_force_point: plan.force_point.is_some(),
            force_point: plan.force_point.map_or(Vec3::ZERO, |point| point - origin),
            node: if axle.mirror && plan.hub.x < 0.0 { &axle.mirror_node } else { &axle.node }.clone(),
            radius: plan.radius,
            width: plan.width,
            inertia,
            angular_damping,
            min_length: SHORTEST_STRUT,
            max_length,
            preload: needed - squashed,
            spring: Spring::Stiffness { stiffness, damping },
            max_steer_angle: plan.steer * vehicle.steering.max_angle_deg.to_radians(),
            max_brake_torque: plan.brake_torque * self.trim(Trim::Braking),
            max_handbrake_torque: plan.handbrake_torque,
            longitudinal: self.curve(plan, Axis::Longitudinal),
            lateral: self.curve(plan, Axis::Lateral),
        }
    }

    /// Jolt takes the square root of a curve times the ground's friction, so on ground of 1 the curve is the square.
    fn curve(&self, plan: &WheelPlan, axis: Axis) -> Curve {
        let tyre = self.source.tyre(plan);
        let friction = |slip: f32| tyre.friction(axis, slip, plan.static_load, tyre.surfaces.asphalt);
        // It ends at a locked wheel, or at a radian of slip.
        let peak = [plan.friction.peak_slip[0], plan.friction.peak_slip[1].atan()][axis as usize];
        let end = 1.0;
        let slips = SLIPS.iter().map(|share| share * peak).filter(|&slip| slip < 0.95 * end).chain([end]);
        let point = |slip: f32| match axis {
            Axis::Longitudinal if slip == end => (slip, (friction(slip) * self.trim(Trim::Braking)).powi(2)),
            Axis::Longitudinal => (slip, friction(slip).powi(2)),
            Axis::Lateral => {
                let stretch = if plan.steer == 0.0 { 1.0 } else { self.trim(Trim::FrontSlip) };
                (slip.to_degrees() * stretch, (friction(slip) * self.trim(Trim::SideGrip)).powi(2))
            }
        };
        Curve::new(slips.map(point).collect::<Vec<_>>())
    }

    fn bar(&self, bar: &BarPlan, wheels: &[Wheel]) -> Bar {
        let (pair, real) = match *bar {
            BarPlan::Torsion { wheels, rate } => (wheels, rate),
            BarPlan::Offset { wheels, stiffness } => {
                let rates = &self.source.wheels[wheels[0]].rates;
                (wheels, stiffness * bar_gain(rates.spring, rates.bump, self.source.vehicle().step_rate))
            }
        };
        let (Spring::Stiffness { stiffness, damping } | Spring::Frequency { frequency: stiffness, damping }) =
            wheels[pair[0]].spring;
        let stiffness = real * self.trim(Trim::RollStiffness) / bar_gain(stiffness, damping, self.rate);
        Bar { left_wheel: pair[0] as u32, right_wheel: pair[1] as u32, stiffness }
    }

    fn engine(&self) -> Engine {
        let drivetrain = &self.source.vehicle().drivetrain;
        let Some((slowest, fastest)) = drivetrain.speed_range() else {
            return Engine { max_torque: 0.0, ..Engine::default() };
        };
        let inertia = match drivetrain {
            Drivetrain::Geared { engine, .. } => engine.inertia().max(0.01),
            // Jolt's limiter acts after the clutch, so a lighter engine would drive the wheels far past the redline.
            _ => (self.source.peak_torque / (0.1 * fastest * self.rate)).max(0.1),
        };
        // Jolt's engine braking is a damping that acts at full throttle too, so the curve has to make up for it.
        let angular_damping =
            (drivetrain.ask(|law| law.braking(fastest)).unwrap_or(0.0) / (inertia * fastest)).min(2.0);
        let torque = |speed: f32| {
            drivetrain.torque(speed).max(0.0) * drivetrain.efficiency() + angular_damping * inertia * speed
        };
        let points: Vec<_> = (0..=12)
            .map(|step| slowest + (fastest - slowest) * step as f32 / 12.0)
            .map(|speed| (speed / fastest, torque(speed)))
            .collect();
        let max_torque = points.iter().map(|point| point.1).fold(1e-3, f32::max);
        Engine {
            max_torque,
            min_rpm: (slowest * RPM).max(0.02 * fastest * RPM),
            max_rpm: fastest * RPM,
            normalized_torque: Curve::new(
                points.into_iter().map(|(x, torque)| (x, torque / max_torque)).collect::<Vec<_>>(),
            ),
            inertia,
            angular_damping,
        }
    }

    fn transmission(&self) -> Transmission {
        let drivetrain = &self.source.vehicle().drivetrain;
        let (Some((_, fastest)), ratios @ [first, ..]) = (drivetrain.speed_range(), &drivetrain.forward_ratios()[..])
        else {
            return Transmission::default();
        };
        let up =
            drivetrain.ask(|law| law.shift_points()).flatten().map_or(fastest, |points| points.1).min(0.97 * fastest)
                * RPM;
        let widest = ratios.windows(2).map(|pair| pair[1] / pair[0]).fold(1.0, f32::min);
        let (reverse, switch_time, down) = match drivetrain {
            Drivetrain::Geared { gearbox, .. } => (gearbox.reverse_ratio, gearbox.shift_time, gearbox.shift_down_rpm),
            _ => (*first, 0.0, up),
        };
        Transmission {
            mode: Mode::Auto,
            gear_ratios: ratios.chunk_by(|a, b| a == b).map(|same| same[0]).collect(),
            reverse_gear_ratios: vec![-reverse],
            switch_time,
            clutch_release_time: 0.12,
            switch_latency: 0.4,
            shift_up_rpm: up,
            shift_down_rpm: down.min(0.7 * up * widest).max(1.0),
            // It is viscous. This lets it slip by a twentieth of the redline under full torque.
            clutch_strength: (self.source.peak_torque / (0.05 * fastest)).max(0.01),
        }
    }

    /// One for each driven pair of wheels, and for each driven wheel that has no twin.
    fn differentials(&self) -> Vec<Differential> {
        let wheels = &self.source.wheels;
        let ratio: f32 = wheels.iter().map(|wheel| wheel.drive).sum();
        let mut left_over = (0..wheels.len()).filter(|&wheel| wheels[wheel].drive > 0.0).collect::<Vec<_>>();
        let mut all = Vec::new();
        while !left_over.is_empty() {
            let own = left_over.remove(0);
            let image = wheels[own].hub.with_x(-wheels[own].hub.x);
            let twin = left_over
                .iter()
                .position(|&other| wheels[other].hub.distance(image) < 0.1)
                .map(|found| left_over.remove(found));
            let mut pair = [own as i32, twin.map_or(-1, |twin| twin as i32)];
            pair.rotate_left(usize::from(wheels[own].hub.x < 0.0));
            all.push(Differential {
                left_wheel: pair[0],
                right_wheel: pair[1],
                ratio,
                split: 0.5,
                limited_slip_ratio: slip_ratio(&self.source.vehicle().axles[wheels[own].axle].differential),
                engine_share: (wheels[own].drive + twin.map_or(0.0, |twin| wheels[twin].drive)) / ratio,
            });
        }
        all
    }
}

/// Jolt limits slip by a ratio of speeds and not by torque, so only the character carries over.
fn slip_ratio(differential: &model::Differential) -> Option<f32> {
    match differential {
        model::Differential::Open {} => None,
        model::Differential::LimitedSlip { .. } => Some(1.4),
        model::Differential::Locked {} => Some(1.1),
    }
}

/// The one rate that stands for bump and rebound, and for both sides of their knees.
fn usual_damping(rates: &Rates) -> f32 {
    /// Of a damper, in m/s.
    const USUAL: f32 = 0.25;
    (rates.damper_force(USUAL) / USUAL).midpoint(rates.damper_force(-USUAL) / -USUAL)
}

/// The points that reach furthest in some direction: few enough for a file, and nearly the same hull.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let ways = (0..125).map(|index| vec3((index % 5) as f32, (index / 5 % 5) as f32, (index / 25) as f32) - 2.0);
    let mut kept: Vec<Vec3> = Vec::new();
    for way in ways.filter(|way| *way != Vec3::ZERO) {
        let furthest = points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        kept.extend(furthest.map(|point| (*point * 1e3).round() / 1e3).filter(|point| !kept.contains(point)));
    }
    kept
}

fn neaten(value: &mut Value) {
    match value {
        Value::Number(number) if let Some(exact) = number.as_f64().filter(|_| number.is_f64()) => {
            *value = if exact.abs() < 1e-6 { 0.0 } else { format!("{exact:.4e}").parse().unwrap_or(exact) }.into();
        }
        Value::Array(items) => items.iter_mut().for_each(neaten),
        Value::Object(fields) => fields.values_mut().for_each(neaten),
        _ => {}
    }
}
