//! Each SubPartWheel as a single-wheeled axle with a suspension and a tyre of its own.

use glam::{Vec3, vec3};

use super::{
    Translator,
    cursor::Cursor,
    estimate::tyres_of,
    outline::Build,
    outline::Wheel,
    settings::{Coulomb, Grip, Spring, Unloaded},
};
use crate::model::{
    self, Axle, Contact, Mass, Suspension, Tyre, Vehicle, WheelLook,
    units::{RPM, STANDARD_GRAVITY},
    wheel_plan::at_front,
};

/// The arcade model's own figure for gravity, in m/s².
const ARCADE_G: f32 = 9.8;
/// An arcade wheel is a ball with a twentieth of the vehicle's mass, so its rim has this share of that mass.
const ARCADE_RIM: f32 = 0.4 / 20.0;
/// The share of a rolling arcade wheel's impulse that reaches the body.
pub(super) const PASSED_ON: f32 = 20.0 / 21.0;
/// The physics allows a wheel that the handbrake holds no more friction than this.
const MOST_LOCKED_FRICTION: f32 = 1.0;
/// The handbrake locks a wheel: it can hold this many times the whole weight at the rim.
const LOCKING: f32 = 5.0;

impl Translator<'_, '_> {
    /// `movement` is the wheeled one, with its tweaks. The vehicle has its body already.
    pub fn add_wheels(&self, vehicle: &mut Vehicle, movement: Cursor, mass: &Mass) {
        let outline = self.outline;
        let arcade = self.outline.movement.arcade;
        let centres: Vec<Vec3> = outline.wheels.iter().map(|wheel| self.place(wheel.part)).collect();
        let front = at_front(&centres.iter().map(|centre| centre.z).collect::<Vec<_>>());
        let shares = self.weight_shares(&centres, mass);
        let steering = self.steer_shares(&centres, movement);
        let handling = movement.get("Handling");
        let count = centres.len() as f32;
        for (index, wheel) in outline.wheels.iter().enumerate() {
            let part = &outline.parts[wheel.part];
            let at = wheel.at;
            let size = self.estimates.hull(&tyres_of(wheel.axle)).map_or(Vec3::splat(0.8), |tyres| tyres.size);
            let radius = size.y / 2.0;
            let travel = at.number("lenMax").max(0.0);
            let arm = centres[index] - mass.centre;
            let is_ahead = arm.z > 0.0;
            let spring = self.spring(wheel, movement, mass.total * shares[index], point_mass(mass, arm), radius);
            let locks = match arcade {
                true => handling.get("HandBrake").flag(if is_ahead { "lockFront" } else { "lockBack" }),
                false => at.flag("canBrake"),
            };
            vehicle.axles.push(Axle {
                name: part.name.clone(),
                position: centres[index] - Vec3::Y * spring.rest,
                mirror: false,
                suspension: part.name.clone(),
                tyre: part.name.clone(),
                steer: steering[index],
                drive: if arcade { 1.0 } else { self.drive_share(at) },
                handbrake_torque: (f32::from(locks) * LOCKING * mass.total * STANDARD_GRAVITY * radius).min(1e7),
                ..Axle::default()
            });
            let name = part.name.clone();
            let spring = model::Spring::Cry { law: spring };
            vehicle.suspensions.push(Suspension {
                name,
                spring,
                travel,
                contact: Contact::Wheel,
                ..Suspension::default()
            });
            let law = match arcade {
                true => Grip::Unloaded { tyre: unloaded(handling, is_ahead) },
                false => Grip::Coulomb { tyre: self.coulomb(at, movement, centres[index].z > 0.0) },
            };
            vehicle.brakes.torque += match &law {
                Grip::Unloaded { .. } => self.arcade_braking(handling) * mass.total / count * radius,
                Grip::Coulomb { .. } => movement.get("Wheeled").number("brakeTorque").max(0.0),
            };
            // A wheel whose mass is left to its mesh still needs some to spin with.
            let spinning = if part.mass > 0.0 { part.mass } else { 0.03 * mass.total / count };
            let name = part.name.clone();
            let rim = if arcade { PASSED_ON * ARCADE_RIM * mass.total } else { 0.5 * spinning };
            let inertia = (rim * radius * radius).max(1e-3);
            vehicle.tyres.push(Tyre {
                name,
                radius,
                width: size.x,
                look: if self.outline.build == Build::Bike { WheelLook::Wire } else { WheelLook::OffRoad },
                inertia,
                grip: model::Grip::Cry { law },
                ..Tyre::default()
            });
        }
        // Every wheel has the same brake.
        vehicle.brakes.front_bias = front.iter().filter(|&&front| front).count() as f32 / count.max(1.0);
    }

    /// Crysis evens out the wheels' scales as soon as one of them touches the ground.
    fn drive_share(&self, wheel: Cursor) -> f32 {
        match wheel.flag("driving") {
            true if self.outline.is_crysis => 1.0,
            true => wheel.number("torqueScale").max(0.0),
            false => 0.0,
        }
    }

    /// How the pedal for the other way slows it, in m/s².
    fn arcade_braking(&self, handling: Cursor) -> f32 {
        match self.outline.movement.tracked {
            true => handling.get("Power").number("acceleration").max(0.0),
            false => handling.get("HandBrake").number("decceleration").max(0.0),
        }
    }

    /// The share of the weight that each automatic spring is made for. The wheels ahead of the centre of mass balance
    /// those behind it, and within each end they share by their weights. A wheel without a spring is counted too.
    fn weight_shares(&self, centres: &[Vec3], mass: &Mass) -> Vec<f32> {
        let weight = |wheel: &Wheel| wheel.at.number("stiffnessWeight").max(0.0) * f32::from(!wheel.outrigger);
        let wheels: Vec<_> =
            self.outline.wheels.iter().map(weight).zip(centres.iter().map(|at| at.z - mass.centre.z)).collect();
        let moment = |ahead: bool| -> f32 {
            wheels.iter().filter(|(_, lever)| (*lever > 0.0) == ahead).map(|(weight, lever)| weight * lever.abs()).sum()
        };
        let ends =
            Some([moment(true), moment(false)]).filter(|ends| ends.iter().all(|&end| end > 1e-4)).unwrap_or([1.0; 2]);
        let loads = wheels.iter().map(|(weight, lever)| weight * ends[usize::from(*lever > 0.0)]);
        let total = loads.clone().sum::<f32>().max(1e-9);
        let share = |(load, wheel): (f32, &Wheel)| match load > 0.0 {
            true => load / total,
            false => wheel.at.number("stiffnessWeight").abs() / centres.len() as f32,
        };
        loads.zip(&self.outline.wheels).map(share).collect()
    }

    /// Every wheel steers, by as much as turns it about one line: the last axle's, unless the file moves it.
    fn steer_shares(&self, centres: &[Vec3], movement: Cursor) -> Vec<f32> {
        let kind = &self.outline.movement;
        let rear = centres.iter().map(|centre| centre.z).fold(f32::MAX, f32::min);
        let front = centres.iter().map(|centre| centre.z).fold(f32::MIN, f32::max);
        let offset = if kind.arcade && !kind.tracked { movement.number("ackermanOffset") } else { 0.0 };
        let pivot = rear + offset * (front - rear);
        let reach = (front - pivot).max(pivot - rear).max(0.01);
        let share = |(centre, wheel): (&Vec3, &Wheel)| {
            if !kind.tracked && wheel.at.flag("canSteer") { (centre.z - pivot) / reach } else { 0.0 }
        };
        centres.iter().zip(&self.outline.wheels).map(share).collect()
    }

    /// An automatic spring is made for the mass that is `carried`, and a damping ratio is of the mass that is `felt`.
    fn spring(&self, wheel: &Wheel, movement: Cursor, carried: f32, felt: f32, radius: f32) -> Spring {
        let at = wheel.at;
        let shared = legacy(movement);
        let travel = at.number("lenMax");
        if travel <= 0.0 {
            return Spring {
                rate: 0.0,
                damping: 0.0,
                damping_at_speed: 0.0,
                rest: 0.0,
                pair: 1000,
                ..Spring::default()
            };
        }
        let rest = (travel - at.number("suspLength")).clamp(0.0, travel);
        let automatic = || {
            if rest < 0.005 {
                at.get("suspLength")
                    .warn("this leaves the automatic spring no room to sag: make it less than `lenMax`");
            }
            carried * STANDARD_GRAVITY / rest.max(0.005)
        };
        // CryEngine 5 makes every spring automatic, and gives one of those no damper but by a ratio.
        let given = self.outline.is_crysis.then(|| at.number("stiffness")).filter(|&rate| rate > 0.0);
        let rate = given.unwrap_or_else(automatic);
        let own_damping = || if self.outline.is_crysis { at.number("damping") } else { at.number("damping").min(0.0) };
        // A pair of ends that differ replaces the plain value.
        let ends = |low, high, plain: &dyn Fn() -> f32| {
            Some([shared.number(low), shared.number(high)])
                .filter(|ends| ends[0] != ends[1])
                .unwrap_or_else(|| [plain(); 2])
        };
        let [damping, damping_at_speed] = ends("suspDampingMin", "suspDampingMax", &own_damping)
            .map(|given| if given < 0.0 { -given * 2.0 * (rate * felt).sqrt() } else { given });
        let [stabilizer, stabilizer_at_speed] =
            ends("stabiMin", "stabiMax", &|| shared.number("stabilizer")).map(|bar| bar.max(0.0));
        let changes = damping != damping_at_speed || stabilizer != stabilizer_at_speed;
        let blend_speed = || {
            let given = Some(shared.number("suspDampingMaxSpeed")).filter(|&speed| speed > 0.0);
            given.unwrap_or_else(|| 0.15 * usual_speed(movement, radius))
        };
        Spring {
            rate,
            damping,
            damping_at_speed,
            stabilizer,
            stabilizer_at_speed,
            blend_speed: if changes { blend_speed() } else { 0.0 },
            pair: wheel.axle.rem_euclid(1000) as u32,
            rest,
            retract_speed: if wheel.outrigger { movement.number("wheelDisableSpeed").max(0.0) } else { 0.0 },
        }
    }

    fn coulomb(&self, wheel: Cursor, movement: Cursor, is_front: bool) -> Coulomb {
        let wheeled = movement.get("Wheeled");
        let plain = Coulomb {
            min_friction: wheel.number("minFriction"),
            max_friction: wheel.number("maxFriction"),
            ..Coulomb::default()
        };
        if !wheeled.exists() {
            return plain;
        }
        let driven = Coulomb {
            min_locked_friction: wheeled.number("minBrakingFriction"),
            max_locked_friction: MOST_LOCKED_FRICTION,
            handbrake_friction: wheeled.number("maxBrakingFriction"),
            slip_threshold: wheeled.number("slipThreshold"),
            sliding: wheeled.number("dynFriction"),
            ..plain
        };
        if self.outline.movement.tracked {
            return Coulomb {
                lateral: movement.number("latFricMin"),
                lateral_sliding: movement.number("latFricMax"),
                blend_from: movement.number("latSlipMin"),
                blend_to: movement.number("latSlipMax"),
                ..driven
            };
        }
        let is_scaled = self.outline.is_crysis && !is_front;
        let scale = if is_scaled { wheeled.number("rearWheelBrakingFrictionMult") } else { 1.0 };
        Coulomb {
            handbrake_friction: driven.handbrake_friction * scale,
            handbrake_steered: is_front,
            lateral: wheel.number("latFriction"),
            lateral_sliding: wheel.number("latFriction"),
            slip_gain: wheel.number("slipFrictionMod"),
            slip_slope: wheel.number("slipSlope"),
            ..driven
        }
    }
}

/// The mass that an upward push meets at this arm from the centre of mass.
fn point_mass(mass: &Mass, arm: Vec3) -> f32 {
    let lever = vec3(-arm.z, 0.0, arm.x);
    1.0 / (1.0 / mass.total + lever.dot(mass.inverse_inertia() * lever))
}

/// The speed that boosting, dampers and a tank's steering are measured against, in m/s.
pub(super) fn usual_speed(movement: Cursor, radius: f32) -> f32 {
    let wheeled = movement.get("Wheeled");
    if movement.get("Handling").exists() {
        return movement.get("Handling").get("Power").number("topSpeed").max(0.0);
    }
    // The game's own guess takes no account of the gears.
    let guess = || (0.5 * radius * wheeled.number("engineMaxRPM") / RPM).clamp(0.0, 1000.0);
    Some(wheeled.number("maxSpeed")).filter(|&speed| speed > 0.0).unwrap_or_else(guess)
}

/// The element that holds the stabilizer and the dampers.
pub(super) fn legacy(movement: Cursor) -> Cursor {
    Some(movement.get("WheeledLegacy"))
        .filter(|legacy| legacy.exists() && movement.get("Handling").exists())
        .unwrap_or(movement.get("Wheeled"))
}

fn unloaded(handling: Cursor, front: bool) -> Unloaded {
    let spin = handling.get("WheelSpin");
    let compression = handling.get("Compression");
    let (friction, scale) = if front { ("front", "frontFrictionScale") } else { ("back", "backFrictionScale") };
    Unloaded {
        traction: PASSED_ON * handling.get("Power").number("acceleration").max(ARCADE_G),
        grip: spin.number("grip1"),
        grip_slipping: spin.number(if spin.number("gripRecoverSpeed") > 0.0 { "grip2" } else { "grip1" }),
        grip_speed: spin.number("gripRecoverSpeed").max(0.0),
        lateral: handling.get("Friction").number(friction) * ARCADE_G,
        handbrake_lateral: handling.get("HandBrake").number(scale),
        compression_gain: compression.number("frictionBoost"),
        handbrake_compression_gain: compression.number("frictionBoostHandBrake"),
    }
}
