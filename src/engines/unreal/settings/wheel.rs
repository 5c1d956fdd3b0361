//! The suspension and the two tyres.

use super::{COMPLIANCE, CORRECTION, SCALE};
use crate::model::{
    Curve,
    abilities::Abilities,
    declare::{choice, record, words},
    law::{Axis, Coupling, GripLaw, Idle, Law, Linear, Setting, SpringLaw},
    scales::LENGTH,
    schema::{FACTOR, FORCE, FRACTION, Meta, num},
};

const FRICTION: Meta = num("", (0.0, 3.0), (0.0, 1e4));
const SLIDING: Meta = num("m/s", (0.0, 10.0), (0.0, 1000.0));
const LOAD: Meta = num("N", (1e3, 20e3), (1e-3, 1e9));
/// These tyres answer to speeds and not to ratios, so a plot against slip needs a road speed. In m/s.
pub(crate) const PLOTTED_AT: f32 = 15.0;

record! {
    /// An SVehicle's wheel: a soft contact that pushes along the body's up axis.
    pub struct Spring {
        /// How fast the wheel gives for each newton. Its inverse is the damping.
        softness: f32 = 6.5e-5 => COMPLIANCE,
        /// The same beyond the suspension's travel.
        stop_softness: f32 = 5e-6 => COMPLIANCE,
        /// The share of its compression that it would push out each second under no load.
        correction_rate: f32 = 7.2 => CORRECTION,
        /// Compression before the spring begins to push.
        free_play: f32 = 0.01 => num("m", (0.0, 0.1), (-20.0, 20.0)),
        /// The wheel is shown no higher than this, whatever the real compression. 0 is without limit.
        shown_travel: f32 = 0.0 => LENGTH,
    }
}

impl Law for Spring {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }
}

impl SpringLaw for Spring {
    fn linear(&self, _: f32) -> Linear {
        let damping = 1.0 / self.softness.max(1e-9);
        Linear { rate: self.correction_rate * damping, damping, preload: -self.free_play }
    }
}

words! {
    /// What a wheel's sideways slip is looked up by.
    pub enum SlipInput {
        /// The slip angle in degrees, as in UT2004.
        Angle,
        /// The wheel's spin in rad/s, as in earlier builds.
        Spin,
        /// The track's speed in m/s. The track wheels of each side then also turn as one.
        Track,
    }
}

choice! {
    /// A tyre of one of the engine's two vehicle systems.
    pub enum Grip by "kind" {
        /// An SVehicle's. It drives by a curve against sliding speed, and holds sideways up to a limit.
        Wheel {
            /// Force over load, against how fast the tread slides along the road.
            long_friction: Curve = Curve::new([(0.0, 0.0), (2.0, 1.1), (4.0, 1.0)]) => FRICTION.against(SLIDING),
            /// How fast it creeps for each newton while it brakes.
            long_slip: f32 = 2.5e-6 => COMPLIANCE,
            /// The most sideways force over load.
            lat_friction: f32 = 1.3 => FRICTION,
            /// With two points or more, it replaces that while the vehicle moves forward.
            lat_friction_at_speed: Curve = Curve::new([(0.0, 0.0)]) => FRICTION.against(SLIDING),
            /// How fast it creeps sideways for each newton. 0 is rigid.
            lat_slip: Curve = Curve::new([(0.0, 0.0), (30.0, 2e-5)]) => COMPLIANCE.against(num("", (0.0, 90.0), (0.0, 1e3))),
            /// What that curve is read by.
            slip_input: SlipInput = SlipInput::Angle,
            /// Multiplies the sideways friction under the handbrake.
            handbrake_friction: f32 = 1.0 => FACTOR,
            /// Multiplies the sideways slip under the handbrake.
            handbrake_slip: f32 = 1.0 => FACTOR,
            /// Metres that the tread moves for each radian that the drive turns. 0 is the tyre's radius.
            rolling_radius: f32 = 0.0 => LENGTH,
            /// Multiplies the torque with which the road turns the wheel. A real wheel has 1.
            road_torque_scale: f32 = 1.5 => SCALE,
            /// Share of the drive and brake torque that twists the body.
            chassis_torque_scale: f32 = 0.4 => SCALE,
            /// Braking force that it has even when it does not slide.
            min_brake_force: f32 = 1500.0 => FORCE,
            /// The load that plots are drawn for.
            plotted_load: f32 = 6000.0 => LOAD,
        }
        /// A KCar's. It creeps more the faster it spins, up to a limit of friction in each direction.
        Tire {
            /// The most force over load along the road.
            roll_friction: f32 = 1.0 => FRICTION,
            /// The most force over load across it.
            lateral_friction: f32 = 1.0 => FRICTION,
            /// The fastest that it creeps along the road for each newton.
            roll_slip: f32 = 2e-4 => COMPLIANCE,
            /// The fastest that it creeps sideways for each newton.
            lateral_slip: f32 = 1.5e-4 => COMPLIANCE,
            /// Its creep at rest.
            min_slip: f32 = 2.5e-6 => COMPLIANCE,
            /// What each rad/s of spin adds to that.
            slip_rate: f32 = 1e-6 => num("m/(N·rad)", (0.0, 3e-5), COMPLIANCE.scale.valid),
            /// Added to the sideways friction under the handbrake. Negative loosens it.
            handbrake_friction: f32 = 0.0 => num("", (-2.0, 0.0), (-1e4, 1e4)),
            /// Added to the sideways creep under the handbrake.
            handbrake_slip: f32 = 0.0 => num("m/(N·s)", (0.0, 1e-3), (-1e3, 1e3)),
            /// The pull that it takes to lift it off the ground.
            adhesion: f32 = 0.0 => FORCE,
            /// The share of its own landing speed that it bounces back with.
            restitution: f32 = 0.0 => FRACTION,
            /// What bounces. It is already counted in the body's mass.
            mass: f32 = 200.0 => num("kg", (0.0, 500.0), (0.0, 1e6)),
            /// The load that plots are drawn for.
            plotted_load: f32 = 6000.0 => LOAD,
        }
    }
}

impl Law for Grip {
    fn reads(&self) -> &'static [Setting] {
        &[Setting::ForcePoint, Setting::WheelInertia, Setting::DriveInertia]
    }

    fn idle_keys(&self, _: Abilities) -> Vec<Idle> {
        vec![(matches!(self, Self::Tire { restitution: 0.0, .. }), "mass", "it does not bounce")]
    }
}

impl GripLaw for Grip {
    fn accepts(&self, coupling: Coupling) -> bool {
        coupling != Coupling::Private
    }

    fn at(&self, axis: Axis, slip: f32) -> f32 {
        let sliding = PLOTTED_AT * if axis == Axis::Lateral { slip.sin() } else { slip };
        let viscous = |compliance: f32, load: f32, limit: f32| (sliding / (compliance * load).max(1e-6)).min(limit);
        match (self, axis) {
            (Self::Wheel { long_friction, .. }, Axis::Longitudinal) => long_friction.at(sliding),
            (Self::Wheel { lat_friction, lat_slip, slip_input, plotted_load, .. }, Axis::Lateral) => {
                let input = if *slip_input == SlipInput::Angle { slip.to_degrees() } else { PLOTTED_AT };
                viscous(lat_slip.at(input), *plotted_load, *lat_friction)
            }
            (&Self::Tire { roll_friction, roll_slip, plotted_load, .. }, Axis::Longitudinal) => {
                viscous(roll_slip, plotted_load, roll_friction)
            }
            (&Self::Tire { lateral_friction, lateral_slip, plotted_load, .. }, Axis::Lateral) => {
                viscous(lateral_slip, plotted_load, lateral_friction)
            }
        }
    }
}
