//! The two drivetrains.

use crate::model::{
    Curve,
    declare::choice,
    law::{Coupling, DriveLaw, Law, Setting},
    schema::{Meta, PLAIN, SPEED, num},
    units::RPM,
};

const ENGINE_RPM: Meta = num("rpm", (0.0, 4000.0), (0.0, 1e5));
const TORQUE: Meta = num("N·m", (0.0, 6000.0), (-1e9, 1e9)).against(ENGINE_RPM);
const RATIO: Meta = num("", (0.01, 0.4), (1e-5, 1e4));

choice! {
    /// What turns the wheels. Either brakes by itself when it is slow and gets no throttle.
    pub enum Drive by "kind" {
        /// An SVehicle's engine, with no clutch, and gears that change in an instant.
        Geared {
            /// At full throttle.
            torque: Curve = Curve::new([(0.0, 3000.0), (1500.0, 3800.0), (2800.0, 0.0)]) => TORQUE,
            /// Wheel turns for each turn of the engine, so a larger one is faster.
            ratios: Vec<f32> = vec![0.06, 0.1, 0.13, 0.16] => RATIO.items(1, 64),
            /// The same in reverse. 0 has no reverse.
            reverse_ratio: f32 = 0.07 => num("", RATIO.scale.usual, (0.0, 1e4)),
            /// It changes up above this.
            shift_up_rpm: f32 = 2000.0 => ENGINE_RPM,
            /// It changes down below this.
            shift_down_rpm: f32 = 1000.0 => ENGINE_RPM,
            /// 0 shares the torque evenly. 1 gives a wheel less the faster it spins.
            limited_slip: f32 = 1.0 => num("", (0.0, 1.0), (-100.0, 100.0)),
            /// With the throttle shut at 1,000 rpm. It grows with the square of the speed.
            braking_torque: f32 = 350.0 => num("N·m", (0.0, 2000.0), (0.0, 1e9)),
            /// Each driven wheel carries this, divided by the ratio.
            inertia: f32 = 35.0 => num("kg·m²", (0.0, 100.0), (0.0, 1e7)),
            /// Slower than this, it counts as stopped.
            stop_speed: f32 = 1.9 => SPEED,
            /// Whether the handbrake is a plain brake, which loosens no tyre.
            handbrake_brakes: bool = false => PLAIN,
        }
        /// A KCar's motor, which has no gears, and its steering servo.
        Direct {
            /// For all wheels together, against the rear wheels' speed.
            torque: Curve = Curve::new([(0.0, 50e3), (220.0, 50e3), (450.0, 0.0)]) => TORQUE,
            /// Slower than this, it counts as stopped.
            stop_speed: f32 = 1.9 => SPEED,
            /// Faster than this, braking while steering pulls the handbrake.
            handbrake_speed: f32 = 19.0 => SPEED,
            /// Nearer to its target than this, the steering slows in proportion.
            steer_gap_deg: f32 = 5.0 => num("°", (0.0, 15.0), (0.0, 360.0)),
            /// The most that the servo can speed up or slow down the steering.
            steer_acceleration: f32 = 1000.0 => num("rad/s²", (1.0, 2000.0), (0.0, 1e9)),
        }
    }
}

impl Drive {
    fn curve(&self) -> &Curve {
        let (Self::Geared { torque, .. } | Self::Direct { torque, .. }) = self;
        torque
    }
}

impl Law for Drive {
    fn reads(&self) -> &'static [Setting] {
        match self {
            Self::Geared { .. } => &[
                Setting::AxleDrive,
                Setting::SteeringRate,
                Setting::LockAtSpeed,
                Setting::Countersteer,
                Setting::EngineBoost,
            ],
            Self::Direct { .. } => {
                &[Setting::AxleDrive, Setting::SteeringRate, Setting::LockAtSpeed, Setting::EngineBoost]
            }
        }
    }
}

impl DriveLaw for Drive {
    fn coupling(&self) -> Coupling {
        Coupling::Spin
    }

    fn speed_range(&self) -> (f32, f32) {
        let points = self.curve().points();
        let spent = points.iter().rposition(|point| point.1 > 0.0).map_or(0, |last| last + 1);
        (0.0, points.get(spent).or(points.last()).map_or(0.0, |point| point.0).max(1.0) / RPM)
    }

    fn torque(&self, speed: f32) -> f32 {
        self.curve().at(speed * RPM)
    }

    fn braking(&self, speed: f32) -> f32 {
        match self {
            Self::Geared { braking_torque, .. } => braking_torque * (speed * RPM / 1000.0).powi(2),
            Self::Direct { .. } => 0.0,
        }
    }

    fn forward_ratios(&self) -> Vec<f32> {
        match self {
            Self::Geared { ratios, .. } => ratios.iter().map(|ratio| 1.0 / ratio).collect(),
            Self::Direct { .. } => vec![1.0],
        }
    }

    fn shift_points(&self) -> Option<(f32, f32)> {
        match self {
            Self::Geared { shift_down_rpm, shift_up_rpm, .. } => Some((shift_down_rpm / RPM, shift_up_rpm / RPM)),
            Self::Direct { .. } => None,
        }
    }

    /// The engine is so heavy that most of its torque goes into spinning itself up.
    fn can_spin_wheels(&self) -> bool {
        false
    }
}
