//! What turns and steers CryEngine's wheels.

use std::f32::consts::PI;

use glam::Vec3;

use super::{ACCELERATION, RATE, SCALE, blend};
use crate::model::{
    abilities::Abilities,
    declare::{choice, record},
    law::{Coupling, DriveLaw, Idle, Law, Setting},
    schema::{ANGLE, FRACTION, Meta, SIZE, SPEED, num},
    units::RPM,
};

const REVS: Meta = num("rpm", (0.0, 8000.0), (0.0, 1e6));
const TORQUE: Meta = num("N·m", (0.0, 5000.0), (0.0, 1e8));
const STEER_RATE: Meta = num("°/s", (0.0, 200.0), (0.0, 1e5));
const SPIN: Meta = num("rad/s", (0.0, 10.0), (-1e3, 1e3));
const HELP: Meta = num("N·m·s/kg", (0.0, 20.0), (0.0, 1e4));
const RATIO: Meta = num(":1", (0.5, 25.0), (0.0, 1e4));

record! {
    /// The movement of a wheeled or tracked vehicle. It acts on wheels that have CryEngine's tyres.
    pub struct Drive {
        /// What turns the wheels.
        power: Power = Power::default(),
        /// How the steering moves. Its lock is that of the vehicle's steering.
        steer: Steer = Steer::default(),
        /// What it does with no wheel on the ground.
        air: AirDamp = AirDamp::default(),
    }
}

choice! {
    /// What turns the wheels.
    pub enum Power by "kind" {
        /// An engine and gears, as in StdWheeled and the Crysis tank.
        Geared {
            /// Its settings.
            model: Geared = Geared::default(),
        }
        /// A plain push at each wheel, as in ArcadeWheeled and the later tank.
        Arcade {
            /// Its settings.
            model: Arcade = Arcade::default(),
        }
    }
}

record! {
    /// How the steering moves.
    pub struct Steer {
        /// How fast it turns at rest.
        rate_deg_s: f32 = 90.0 => STEER_RATE,
        /// The same at the blend speed and above.
        rate_at_speed_deg_s: f32 = 40.0 => STEER_RATE,
        /// Multiplies the rate at rest.
        scale: f32 = 1.0 => SCALE,
        /// Multiplies it at the blend speed and above.
        scale_at_speed: f32 = 0.8 => SCALE,
        /// The speed by which they have changed.
        blend_speed: f32 = 20.0 => SPEED,
        /// How fast it centres. With gears it centres exponentially, and this is the speed at an angle of one radian.
        /// Without them it is also how fast it unwinds.
        centring_deg_s: f32 = 90.0 => STEER_RATE,
        /// Share of the throttle that full steering takes away at the blend speed.
        throttle_cut: f32 = 0.0 => FRACTION,
        /// Half the track over the wheelbase, if the rates are those of the inner wheel. At 0 they are the middle's.
        inner_offset: f32 = 0.0 => num("", (0.0, 0.5), (0.0, 100.0)),
    }
}

impl Steer {
    /// In °/s, at a speed in m/s.
    pub(crate) fn rate(&self, speed: f32) -> f32 {
        blend(self.rate_deg_s, self.rate_at_speed_deg_s, speed, self.blend_speed)
            * blend(self.scale, self.scale_at_speed, speed, self.blend_speed)
    }

    /// The angle of a wheel on the centre line that rolls about the same point as an inner wheel at this one.
    pub(crate) fn middle(&self, inner: f32) -> f32 {
        further_out(inner, self.inner_offset)
    }

    pub(crate) fn inner(&self, middle: f32) -> f32 {
        further_out(middle, -self.inner_offset)
    }
}

/// A wheel's cotangent is its distance from the centre of the turn, in wheelbases.
fn further_out(angle: f32, wheelbases: f32) -> f32 {
    let (sine, cosine) = angle.sin_cos();
    sine.atan2(cosine + wheelbases * sine.abs())
}

record! {
    /// Steadies a body in flight, about its left, up and forward axes.
    pub struct AirDamp {
        /// Torque for each kilogram and each radian from level.
        angle: Vec3 = Vec3::ZERO => num("N·m/kg", (0.0, 3.0), (0.0, 1e3)),
        /// Torque for each kilogram and each rad/s.
        rate: Vec3 = Vec3::ZERO => num("N·m·s/kg", (0.0, 3.0), (0.0, 1e3)),
        /// Multiplies gravity.
        gravity: f32 = 1.0 => num("×", (1.0, 2.0), (0.0, 10.0)),
        /// None of this acts below this speed.
        min_speed: f32 = 0.0 => SPEED,
        /// Within this of level, a body that is already coming back is left alone.
        free_angle_deg: f32 = 0.0 => ANGLE,
        /// Turning slower than this is not resisted.
        free_rate_deg_s: f32 = 0.0 => STEER_RATE,
    }
}

record! {
    /// An engine whose power is half a sine wave over its range of speed.
    pub struct Engine {
        /// At half of the highest speed.
        power_kw: f32 = 100.0 => num("kW", (10.0, 1500.0), (0.0, 1e7)),
        /// Where the power is back at nothing. Beyond it the engine holds back.
        max_rpm: f32 = 4000.0 => num("rpm", REVS.scale.usual, (1.0, 1e6)),
        /// What each wheel loses under throttle.
        axle_friction: f32 = 0.0 => TORQUE,
    }
}

impl Engine {
    /// At full throttle in N·m, at a speed in rad/s.
    pub(crate) fn torque(&self, speed: f32) -> f32 {
        let fastest = self.max_rpm / RPM;
        // Past one and a half times its range the sine would turn and drive again.
        let phase = (PI * speed / fastest).clamp(1e-3, 1.5 * PI);
        self.power_kw * 1e3 * PI / fastest * phase.sin() / phase
    }
}

record! {
    /// An engine, a clutch and gears. The engine turns with the fastest driven wheel.
    pub struct Geared {
        /// What makes the torque.
        engine: Engine = Engine::default(),
        /// The same while boosting.
        boosted: Engine = Engine::default(),
        /// Engine turns for each turn of the wheels, from first gear up.
        ratios: Vec<f32> = vec![8.0, 5.0, 3.5] => RATIO.items(1, 64),
        /// The ratio of reverse.
        reverse_ratio: f32 = 10.0 => RATIO,
        /// What it shows at rest.
        idle_rpm: f32 = 500.0 => REVS,
        /// Coasting below this, the clutch opens.
        min_rpm: f32 = 100.0 => REVS,
        /// It changes up above this.
        shift_up_rpm: f32 = 2500.0 => REVS,
        /// It changes down below this.
        shift_down_rpm: f32 = 1200.0 => REVS,
        /// Above this the opposite pedal brakes, and below it changes direction.
        direction_rpm: f32 = 1000.0 => REVS,
        /// How fast the clutch closes after a change.
        clutch_rate: f32 = 2.0 => RATE,
        /// What each wheel loses with the throttle shut, and in reverse.
        coasting_friction: f32 = 0.0 => TORQUE,
        /// Share of the forward speed that braking also takes each second, with all wheels on the ground.
        brake_drag: f32 = 0.0 => RATE,
        /// Multiplies the engine's speed, as the highest `torqueScale` does.
        revs_scale: f32 = 1.0 => num("×", (0.5, 2.0), (0.01, 100.0)),
        /// What boosting adds outright, up to three quarters of the usual speed.
        boost_push: f32 = 0.0 => ACCELERATION,
        /// The speed that boosting and a tank's steering are measured against. It is no limit.
        usual_speed: f32 = 20.0 => SPEED,
        /// How it steers if it has tracks.
        tracks: TrackSteer = TrackSteer::default(),
    }
}

record! {
    /// Steering by driving the inner track less, or backward. Steering alone opens the throttle.
    pub struct TrackSteer {
        /// The steering's angle at which the tracks are driven opposite ways.
        neutral_turn_deg: f32 = 45.0 => num("°", (10.0, 90.0), (0.01, 360.0)),
        /// How fast the throttle follows the pedal.
        pedal_rate: f32 = 5.0 => RATE,
        /// Share of the lock that it has with the throttle shut.
        spot_share: f32 = 1.0 => FRACTION,
        /// Replaces the tyres' least sideways friction while it steers. 0 leaves each tyre to itself.
        side_friction: f32 = 0.0 => SCALE,
        /// Torque for each kilogram and each rad/s that it turns too slowly, at rest. 0 also turns off the next three.
        turn_help: f32 = 0.0 => HELP,
        /// The same at the usual speed.
        turn_help_at_speed: f32 = 0.0 => HELP,
        /// Torque for each kilogram and each rad/s that it turns too fast, at rest.
        turn_check: f32 = 0.0 => HELP,
        /// The same at the usual speed.
        turn_check_at_speed: f32 = 0.0 => HELP,
    }
}

record! {
    /// How hard and how fast an arcade vehicle goes forward.
    pub struct Pull {
        /// At full throttle, before the multipliers.
        acceleration: f32 = 5.0 => ACCELERATION,
        /// The wheels' rims go no faster.
        top_speed: f32 = 10.0 => SPEED,
    }
}

record! {
    /// A push at every wheel, with corrections that keep the vehicle on its line.
    pub struct Arcade {
        /// How hard and how fast it goes.
        pull: Pull = Pull::default(),
        /// The same while boosting.
        boosted: Pull = Pull::default(),
        /// Its top speed backward.
        reverse_speed: f32 = 5.0 => SPEED,
        /// Multiplies the acceleration at rest.
        launch_scale: f32 = 1.0 => SCALE,
        /// Multiplies it at top speed.
        top_scale: f32 = 1.0 => SCALE,
        /// How it slows with the throttle shut.
        coasting: f32 = 5.0 => ACCELERATION,
        /// Share of its spin that a wheel also loses each second with the throttle shut.
        spin_loss: f32 = 0.0 => RATE,
        /// What boosting adds outright, below the boosted top speed.
        boost_push: f32 = 0.0 => ACCELERATION,
        /// How it slows under the handbrake, and a car under the pedal for the other way.
        handbrake: f32 = 30.0 => ACCELERATION,
        /// The same with the throttle open.
        handbrake_under_power: f32 = 1.0 => ACCELERATION,
        /// Share of throttle and top speed that full steering takes away.
        steering_cut: f32 = 0.0 => FRACTION,
        /// How far above the centre of mass the tyres push.
        force_height: f32 = -0.05 => num("m", (-2.0, 0.5), (-100.0, 100.0)),
        /// The tyres turn the body as if it were a ball of this radius. 0 uses its own inertia.
        inertia_radius: f32 = 0.0 => num("m", (0.0, 20.0), (0.0, 1e3)),
        /// How fast the rate of turn is pulled to that of the steering's geometry.
        yaw_correction: f32 = 0.0 => RATE,
        /// How fast side speed is lost.
        side_correction: f32 = 0.0 => RATE,
        /// Multiplies the yaw correction under the handbrake.
        handbrake_yaw_scale: f32 = 1.0 => SCALE,
        /// Multiplies the side correction under the handbrake.
        handbrake_side_scale: f32 = 1.0 => SCALE,
        /// Share of its rolling and pitching that is lost each second.
        tilt_damping: f32 = 3.0 => RATE,
        /// Share of its rolling that is also lost each second with one end off the ground, and always with tracks.
        roll_damping: f32 = 10.0 => RATE,
        /// The same for its speed upward.
        rise_damping: f32 = 1.0 => RATE,
        /// With tracks, the spin that full steering adds to one side and takes from the other, at rest.
        track_spin: f32 = 0.0 => SPIN,
        /// The same at top speed.
        track_spin_at_speed: f32 = 0.0 => SPIN,
        /// Shares of the top speed at which the gauge shows each gear ending. They drive nothing.
        shown_gears: Vec<f32> = vec![1.0] => num("", (0.0, 1.0), (0.01, 100.0)).items(1, 64),
        /// What the gauge shows at rest.
        idle_rpm: f32 = 1000.0 => REVS,
        /// What it shows at the end of each gear.
        max_rpm: f32 = 5000.0 => num("rpm", REVS.scale.usual, (1.0, 1e6)),
        /// The vehicle's mass, from which plots work out the engine that this stands for.
        shown_mass: f32 = 1500.0 => num("kg", (100.0, 60e3), (0.0, 1e9)),
        /// The wheels' radius, for the same plots.
        shown_radius: f32 = 0.4 => SIZE,
    }
}

impl Arcade {
    /// At full throttle in m/s², at a speed in m/s.
    pub(crate) fn acceleration(&self, pull: &Pull, speed: f32) -> f32 {
        pull.acceleration * blend(self.launch_scale, self.top_scale, speed, pull.top_speed)
    }

    /// How it slows under the handbrake, in m/s².
    pub(crate) fn handbraking(&self, throttle: f32) -> f32 {
        if throttle > 0.1 { self.handbrake_under_power } else { self.handbrake }
    }

    /// The ratio of the one gear in which the engine that it stands for ends at the top speed.
    fn ratio(&self) -> f32 {
        self.max_rpm / RPM * self.shown_radius / self.pull.top_speed.max(0.01)
    }

    /// The torque of that engine which gives this acceleration.
    pub(crate) fn torque_for(&self, acceleration: f32) -> f32 {
        acceleration * self.shown_mass * self.shown_radius / self.ratio()
    }
}

impl Law for Drive {
    fn reads(&self) -> &'static [Setting] {
        match self.power {
            Power::Geared { .. } => &[Setting::AxleDrive, Setting::LockAtSpeed, Setting::EngineBoost],
            Power::Arcade { .. } => &[Setting::LockAtSpeed, Setting::EngineBoost],
        }
    }

    fn idle_keys(&self, can: Abilities) -> Vec<Idle> {
        let air = &self.air;
        let mut idle = vec![
            (true, "air.angle[1]", "no heading is level"),
            (air.angle == Vec3::ZERO, "air.free_angle_deg", "nothing turns it back to level"),
            (air.rate == Vec3::ZERO, "air.free_rate_deg_s", "nothing resists its turning"),
            (
                air.angle == Vec3::ZERO && air.rate == Vec3::ZERO && air.gravity == 1.0,
                "air.min_speed",
                "nothing changes in the air",
            ),
            (
                !can.tracked,
                "power.model.tracks power.model.track_spin power.model.track_spin_at_speed",
                "there are no tracks",
            ),
        ];
        if let Power::Geared { model } = &self.power {
            idle.push((model.boost_push == 0.0 && !can.tracked, "power.model.usual_speed", "boosting adds no push"));
        }
        if let Power::Arcade { model } = &self.power {
            idle.push((model.yaw_correction == 0.0, "power.model.handbrake_yaw_scale", "the yaw correction is 0"));
            idle.push((model.side_correction == 0.0, "power.model.handbrake_side_scale", "the side correction is 0"));
        }
        idle
    }
}

impl DriveLaw for Drive {
    fn coupling(&self) -> Coupling {
        Coupling::Private
    }

    fn speed_range(&self) -> (f32, f32) {
        match &self.power {
            Power::Geared { model } => (0.0, model.engine.max_rpm / RPM),
            Power::Arcade { model } => (0.0, model.max_rpm / RPM),
        }
    }

    fn torque(&self, speed: f32) -> f32 {
        match &self.power {
            // The ratios are shown with the scale in them, which the torque at the wheels does not have.
            Power::Geared { model } => model.engine.torque(speed) / model.revs_scale,
            Power::Arcade { model } => {
                model.torque_for(model.acceleration(&model.pull, speed * model.shown_radius / model.ratio()))
            }
        }
    }

    fn braking(&self, _: f32) -> f32 {
        match &self.power {
            // What slows it is friction at the wheels, and none of the engine's.
            Power::Geared { .. } => 0.0,
            Power::Arcade { model } => model.torque_for(model.coasting),
        }
    }

    fn forward_ratios(&self) -> Vec<f32> {
        match &self.power {
            Power::Geared { model } => model.ratios.iter().map(|ratio| ratio * model.revs_scale).collect(),
            Power::Arcade { model } => vec![model.ratio()],
        }
    }

    fn shift_points(&self) -> Option<(f32, f32)> {
        match &self.power {
            Power::Geared { model } => Some((model.shift_down_rpm / RPM, model.shift_up_rpm / RPM)),
            Power::Arcade { .. } => None,
        }
    }

    fn can_spin_wheels(&self) -> bool {
        matches!(self.power, Power::Geared { .. })
    }

    /// The arcade law pushes near the centre of mass.
    fn pushes_at_the_ground(&self) -> bool {
        matches!(self.power, Power::Geared { .. })
    }
}
