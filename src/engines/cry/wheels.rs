//! Each SubPartWheel as a single-wheeled axle with a suspension and a tyre of its own.

use glam::Vec3;

use super::{
    Translator,
    cursor::Cursor,
    estimate::tyres_of,
    outline::Build,
    outline::Wheel,
    settings::{Coulomb, Grip, Spring, Unloaded},
};
use crate::model::{
    self, Axle, Contact, Mass, Suspension, Tyre, Vehicle, WheelLook, units::STANDARD_GRAVITY, wheel_plan::at_front,
};

/// The arcade model's own figure for gravity, in m/s².
const ARCADE_G: f32 = 9.8;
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
        let steering = self.steer_shares(&centres, &front);
        let handling = movement.get("Handling");
        let count = centres.len() as f32;
        for (index, wheel) in outline.wheels.iter().enumerate() {
            let part = &outline.parts[wheel.part];
            let at = wheel.at;
            let size = self.estimates.hull(&tyres_of(wheel.axle)).map_or(Vec3::splat(0.8), |tyres| tyres.size);
            let radius = size.y / 2.0;
            let travel = at.number("lenMax").max(0.0);
            let spring = self.spring(wheel, movement, mass.total, shares[index]);
            let locks = match arcade {
                true => handling.get("HandBrake").flag(if front[index] { "lockFront" } else { "lockBack" }),
                false => at.flag("canBrake"),
            };
            vehicle.axles.push(Axle {
                name: part.name.clone(),
                position: centres[index] - Vec3::Y * spring.rest,
                mirror: false,
                suspension: part.name.clone(),
                tyre: part.name.clone(),
                steer: steering[index],
                drive: if arcade {
                    1.0
                } else if at.flag("driving") {
                    at.number("torqueScale").max(0.0)
                } else {
                    0.0
                },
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
                true => Grip::Unloaded { tyre: unloaded(handling, front[index]) },
                false => Grip::Coulomb { tyre: self.coulomb(at, movement) },
            };
            vehicle.brakes.torque += match &law {
                Grip::Unloaded { tyre } => {
                    tyre.traction * tyre.grip.max(tyre.grip_slipping).min(1.0) * mass.total / count * radius
                }
                Grip::Coulomb { .. } => movement.get("Wheeled").number("brakeTorque").max(0.0),
            };
            // A wheel whose mass is left to its mesh still needs some to spin with.
            let spinning = if part.mass > 0.0 { part.mass } else { 0.03 * mass.total / count };
            let name = part.name.clone();
            let inertia = (0.5 * spinning * radius * radius).max(1e-3);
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

    /// The share of the weight that each automatic spring is made for. The wheels ahead of the centre of mass balance
    /// those behind it, and within each end they share by their weights.
    fn weight_shares(&self, centres: &[Vec3], mass: &Mass) -> Vec<f32> {
        let weight = |wheel: &Wheel| {
            wheel.at.number("stiffnessWeight").max(0.0) * f32::from(wheel.at.number("lenMax") > 0.0 && !wheel.outrigger)
        };
        let wheels: Vec<_> =
            self.outline.wheels.iter().map(weight).zip(centres.iter().map(|at| at.z - mass.centre.z)).collect();
        let moment = |ahead: bool| -> f32 {
            wheels.iter().filter(|(_, lever)| (*lever > 0.0) == ahead).map(|(weight, lever)| weight * lever.abs()).sum()
        };
        let ends =
            Some([moment(true), moment(false)]).filter(|ends| ends.iter().all(|&end| end > 1e-4)).unwrap_or([1.0; 2]);
        let loads = wheels.iter().map(|(weight, lever)| weight * ends[usize::from(*lever > 0.0)]);
        let total = loads.clone().sum::<f32>().max(1e-9);
        loads.map(|load| load / total).collect()
    }

    /// The front half steers, each wheel by as much as turns it about the line of the others.
    fn steer_shares(&self, centres: &[Vec3], front: &[bool]) -> Vec<f32> {
        let behind: Vec<f32> =
            centres.iter().zip(front).filter(|(_, front)| !**front).map(|(centre, _)| centre.z).collect();
        let pivot = behind.iter().sum::<f32>() / behind.len().max(1) as f32;
        let foremost = centres.iter().map(|centre| centre.z).fold(pivot + 0.01, f32::max);
        let steers = |index: usize| {
            front[index] && !self.outline.movement.tracked && self.outline.wheels[index].at.flag("canSteer")
        };
        (0..centres.len())
            .map(|index| if steers(index) { (centres[index].z - pivot) / (foremost - pivot) } else { 0.0 })
            .collect()
    }

    fn spring(&self, wheel: &Wheel, movement: Cursor, mass: f32, share: f32) -> Spring {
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
        let average = mass / self.outline.wheels.len() as f32;
        let carried = if share > 0.0 { mass * share } else { average * at.number("stiffnessWeight").abs().max(0.1) };
        let automatic = || {
            if rest < 0.005 {
                at.get("suspLength")
                    .warn("this leaves the automatic spring no room to sag: make it less than `lenMax`");
            }
            carried * STANDARD_GRAVITY / rest.max(0.005)
        };
        let rate = Some(at.number("stiffness")).filter(|&rate| rate > 0.0).unwrap_or_else(automatic);
        // A pair of ends that differ replaces the plain value.
        let ends = |low, high, plain: &dyn Fn() -> f32| {
            Some([shared.number(low), shared.number(high)])
                .filter(|ends| ends[0] != ends[1])
                .unwrap_or_else(|| [plain(); 2])
        };
        let [damping, damping_at_speed] = ends("suspDampingMin", "suspDampingMax", &|| at.number("damping"))
            .map(|given| if given < 0.0 { -given * 2.0 * (rate * carried).sqrt() } else { given });
        let [stabilizer, stabilizer_at_speed] =
            ends("stabiMin", "stabiMax", &|| shared.number("stabilizer")).map(|bar| bar.max(0.0));
        let changes = damping != damping_at_speed || stabilizer != stabilizer_at_speed;
        Spring {
            rate,
            damping,
            damping_at_speed,
            stabilizer,
            stabilizer_at_speed,
            blend_speed: if changes { shared.number("suspDampingMaxSpeed").max(0.0) } else { 0.0 },
            pair: wheel.axle.rem_euclid(1000) as u32,
            rest,
            retract_speed: if wheel.outrigger { movement.number("wheelDisableSpeed").max(0.0) } else { 0.0 },
        }
    }

    fn coulomb(&self, wheel: Cursor, movement: Cursor) -> Coulomb {
        let wheeled = movement.get("Wheeled");
        let max_friction = wheel.number("maxFriction");
        let own = Coulomb {
            min_friction: wheel.number("minFriction"),
            max_friction,
            slip_gain: wheel.number("slipFrictionMod"),
            slip_slope: wheel.number("slipSlope"),
            ..Coulomb::default()
        };
        if !wheeled.exists() {
            return own;
        }
        let scales = if self.outline.movement.tracked {
            ["latFricMin", "latFricMax", "latSlipMin", "latSlipMax"].map(|key| movement.number(key))
        } else {
            [1.0, 1.0, 0.0, 0.0]
        };
        Coulomb {
            min_locked_friction: wheeled.number("minBrakingFriction"),
            max_locked_friction: wheeled.number("maxBrakingFriction"),
            slip_threshold: wheeled.number("slipThreshold"),
            sliding: wheeled.number("dynFriction"),
            lateral: wheeled.number("latFriction") * scales[0],
            lateral_sliding: wheeled.number("latFriction") * scales[1],
            blend_from: scales[2],
            blend_to: scales[3],
            ..own
        }
    }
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
        traction: handling.get("Power").number("acceleration").max(ARCADE_G),
        grip: spin.number("grip1"),
        grip_slipping: spin.number("grip2"),
        grip_speed: spin.number("gripRecoverSpeed"),
        lateral: handling.get("Friction").number(friction) * ARCADE_G,
        handbrake_lateral: handling.get("HandBrake").number(scale),
        compression_gain: compression.number("frictionBoost"),
        handbrake_compression_gain: compression.number("frictionBoostHandBrake"),
    }
}
