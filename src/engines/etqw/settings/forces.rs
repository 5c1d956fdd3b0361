//! Those of ETQW's components that no native one matches.

use glam::Vec3;

use crate::model::{
    abilities::Abilities,
    declare::{choice, record},
    law::ComponentLaw,
    schema::{ANGLE, FACTOR, FORCE, Meta, POSITION, num},
};

const COEFFICIENT: Meta = num("kg/m", (0.0, 10e3), (0.0, 1e9));
const DIRECTION: Meta = num("", (-1.0, 1.0), (-100.0, 100.0));
const LOSS: Meta = num("1/s", (0.0, 1.0), (0.0, 1000.0));

record! {
    /// A force that follows one of the laws of Enemy Territory: Quake Wars.
    pub struct EtqwLaw {
        /// What the component tree and the plots call it.
        name: String = "ETQW law".to_owned(),
        /// What it does.
        action: Action = Action::default(),
    }
}

choice! {
    /// What an ETQW component does.
    pub enum Action by "kind" {
        /// Damps roll or pitch as the angle grows, and turns the body back beyond the end. It needs a driver.
        Upright {
            /// Whether it acts on pitch, and not on roll.
            pitch: bool = false,
            /// Up to this angle from level it does nothing.
            start_deg: f32 = 15.0 => ANGLE,
            /// It has its full strength here.
            end_deg: f32 = 45.0 => ANGLE,
            /// At 1 it removes a sixth of the rate of turn in each of the game's ticks.
            strength: f32 = 1.0 => FACTOR,
            /// Whether it acts only on the ground or in water.
            needs_ground: bool = true,
        }
        /// Takes the place of the body's own damping while it is in water.
        WaterDamping {
            /// Share of its speed that the body loses each second.
            linear: f32 = 0.99 => LOSS,
            /// Share of its rate of turn that the body loses each second.
            angular: f32 = 0.99 => LOSS,
        }
        /// Pushes against its normal, by the square of the body's speed along it, in water and out of it.
        Plane {
            /// Where it pushes: left, up and forward of the body's origin.
            position: Vec3 = Vec3::ZERO => POSITION,
            /// The way that it faces.
            normal: Vec3 = Vec3::Z => DIRECTION,
            /// Force for the square of the speed.
            coefficient: f32 = 4000.0 => COEFFICIENT,
            /// Up to this force it does nothing.
            min_force: f32 = 0.0 => FORCE,
            /// The most that it gives.
            max_force: f32 = 10e3 => FORCE,
            /// Whether it also pushes, the same way, when the body moves against its normal.
            double_sided: bool = false,
            /// Whether it fades to nothing at 7.5° of pitch.
            fades: bool = false,
            /// Makes it a rudder, which acts only while steering, and this far to the side at full input. 0 is none.
            steering_lever: f32 = 0.0 => num("m", (0.0, 20.0), (0.0, 100.0)),
        }
        /// An amphibian's thruster, which steers by pushing harder on the outside of a turn and back on the inside.
        WaterJet {
            /// Where it pushes: left, up and forward of the body's origin.
            position: Vec3 = Vec3::ZERO => POSITION,
            /// The way it pushes the body. The thrust is multiplied by this vector's length.
            direction: Vec3 = Vec3::Z => DIRECTION,
            /// A second push that keeps its way when the thrust is reversed.
            fixed_direction: Vec3 = Vec3::ZERO => DIRECTION,
            /// At full throttle, straight ahead.
            force: f32 = 20e3 => FORCE,
            /// Multiplies the thrust when it is reversed.
            reverse_scale: f32 = 1.0 => FACTOR,
            /// Whether it is the left one of its pair.
            left: bool = true,
            /// Whether it works only in water. Otherwise it works only out of it.
            needs_water: bool = true,
        }
    }
}

impl ComponentLaw for EtqwLaw {
    fn enable(&self, can: &mut Abilities) {
        match self.action {
            Action::Plane { steering_lever, .. } => can.turned |= steering_lever > 0.0,
            Action::WaterJet { needs_water, .. } => {
                can.turned = true;
                can.swims |= needs_water && can.floats;
                can.pushed |= !needs_water;
            }
            Action::Upright { .. } | Action::WaterDamping { .. } => {}
        }
    }
}
