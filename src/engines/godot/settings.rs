//! The laws of Godot's `VehicleBody3D`, in SI.

use crate::model::{
    Curve,
    declare::record,
    law::{Axis, Coupling, DriveLaw, DrivenWheel, GripLaw, Law, Linear, Setting, SpringLaw},
    scales::{DAMPING, LENGTH},
    schema::{FORCE, Meta, num},
    units::{KMH, RPM},
};

/// Godot has no engine. Dials and sound are given one that runs between these speeds, in rad/s.
const ENGINE: (f32, f32) = (800.0 / RPM, 6000.0 / RPM);
/// The speed at which the tyre is plotted, in m/s.
pub(super) const PLOTTED_SPEED: f32 = 50.0 / KMH;
const RATE: Meta = num("N/m", (0.0, 150e3), (0.0, 1e10));

record! {
    /// A spring and a damper on a ray. There is no bump stop: past its travel the force stops rising.
    pub struct Spring {
        /// At the wheel.
        rate: f32 = 30e3 => RATE,
        /// As it is compressed.
        bump: f32 = 1800.0 => DAMPING,
        /// As it extends.
        rebound: f32 = 2400.0 => DAMPING,
        /// The most that it pushes with. The tyre's grip still counts what it would have given.
        max_force: f32 = 20e3 => FORCE,
        /// From the top of its strut to the hub at full droop. Only the bench's wheelbase and the plots read it.
        strut_length: f32 = 0.0 => LENGTH,
        /// A script's anti-roll bar: the force for each metre more of compression than the wheel opposite has.
        bar: f32 = 0.0 => RATE,
    }
}

impl Law for Spring {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }
}

impl SpringLaw for Spring {
    fn linear(&self, _: f32) -> Linear {
        Linear { rate: self.rate.max(1.0), damping: self.bump.midpoint(self.rebound), preload: 0.0 }
    }

    fn has_stop(&self) -> bool {
        false
    }

    fn strut_length(&self) -> f32 {
        self.strut_length
    }
}

record! {
    /// A damper on sideways speed, up to a limit of friction. The wheel never spins or locks, and only Godot's drive
    /// pushes through it.
    pub struct Grip {
        /// Sideways. Along the wheel it is twice this.
        friction: f32 = 1.0 => num("", (0.0, 3.0), (0.0, 1e4)),
        /// Where the side force acts, from 0 at the origin's height to 1 at the ground. It is also the seconds that the wheel
        /// takes to stop the whole body sliding, so less of it corners more firmly.
        roll_influence: f32 = 0.3 => num("", (0.0, 1.0), (-100.0, 100.0)),
    }
}

impl Grip {
    /// The side force for each m/s of sliding and each kilogram of the body, in 1/s.
    pub(super) fn firmness(&self, dt: f32) -> f32 {
        self.roll_influence.max(5.0 * dt).recip()
    }
}

impl Law for Grip {
    fn reads(&self) -> &'static [Setting] {
        &[]
    }
}

impl GripLaw for Grip {
    fn accepts(&self, _: Coupling) -> bool {
        false
    }

    /// Its slope grows with speed. This is that of one of four wheels at 60 Hz and [`PLOTTED_SPEED`].
    fn at(&self, axis: Axis, slip: f32) -> f32 {
        match axis {
            Axis::Lateral => {
                (4.0 / 9.8 * self.firmness(1.0 / 60.0) * PLOTTED_SPEED * slip.min(1.5).sin()).min(self.friction)
            }
            Axis::Longitudinal => 2.0 * self.friction * (slip / 0.02).min(1.0),
        }
    }
}

record! {
    /// A force that a script shares equally among the driven wheels. It needs Godot's tyres.
    pub struct Drive {
        /// Through all the driven wheels together.
        force: f32 = 5000.0 => FORCE,
        /// What that is multiplied by at each speed.
        force_at_speed: Curve = Curve::new([(0.0, 1.0)])
            => num("", (0.0, 1.0), (0.0, 100.0)).against(num("km/h", (0.0, 250.0), (0.0, 2000.0))),
        /// Where the dials and the plots end.
        dial_kmh: f32 = 200.0 => num("km/h", (20.0, 300.0), (1.0, 2000.0)),
    }
}

impl Drive {
    /// At a speed in m/s.
    pub(super) fn force_at(&self, speed: f32) -> f32 {
        self.force * self.force_at_speed.at(speed.abs() * KMH)
    }

    /// The stand-in engine's speed in rad/s for each m/s.
    pub(super) fn ratio(&self) -> f32 {
        ENGINE.1 * KMH / self.dial_kmh
    }
}

impl Law for Drive {
    fn reads(&self) -> &'static [Setting] {
        use Setting::*;
        &[AxleDrive, EngineBoost, SteeringRate, LockAtSpeed, Countersteer]
    }
}

impl DriveLaw for Drive {
    fn coupling(&self) -> Coupling {
        Coupling::Private
    }

    fn speed_range(&self) -> (f32, f32) {
        ENGINE
    }

    fn torque(&self, speed: f32) -> f32 {
        self.force_at(speed / self.ratio()) / self.ratio()
    }

    fn braking(&self, _: f32) -> f32 {
        0.0
    }

    fn forward_ratios(&self) -> Vec<f32> {
        vec![self.ratio()]
    }

    fn shares(&self, wheels: &[DrivenWheel]) -> Vec<f32> {
        DrivenWheel::pulling_equally(wheels)
    }
}
