//! The test bench: standard manoeuvres, and what each measures. `docs/bench.md` defines them.

mod cornering;
mod courses;
mod limits;
mod rig;
mod straight;

use std::sync::{Arc, atomic::AtomicBool};

use self::rig::{Rig, Stop};
use super::run::Run;
use crate::model::Blueprint;

/// A measured value, or why there is none.
pub(crate) type Outcome = Result<f32, String>;

pub(crate) struct Manoeuvre {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub metrics: &'static [Metric],
    /// The channels that show best what happened.
    pub channels: [&'static str; 4],
    /// Gives an outcome for each metric.
    perform: fn(&mut Rig) -> Result<Vec<Outcome>, Stop>,
}

#[derive(Debug)]
pub(crate) struct Metric {
    pub id: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
    pub better: Better,
}

/// Which way a metric is an improvement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Better {
    Higher,
    Lower,
    /// It is a matter of taste.
    Neither,
}

const fn metric(id: &'static str, label: &'static str, unit: &'static str, decimals: usize, better: Better) -> Metric {
    Metric { id, label, unit, decimals, better }
}

/// The quick ones come first.
#[rustfmt::skip]
pub(crate) static MANOEUVRES: [Manoeuvre; 13] = {
    use Better::{Higher, Lower, Neither};
    [
        Manoeuvre {
            name: "settle", title: "Settle", about: "Stands for 5 s on level ground.",
            metrics: &[metric("com_height_m", "Centre of mass height", "m", 3, Neither)],
            channels: ["height", "travel", "load", "pitch"], perform: straight::settle,
        },
        Manoeuvre {
            name: "drop", title: "Drop", about: "Falls 0.3 m onto its wheels.",
            metrics: &[metric("drop_low_point_m", "Drop low point", "m", 3, Neither), metric("drop_settle_s", "Drop settling time", "s", 2, Lower)],
            channels: ["height", "travel", "load", "damper_speed"], perform: straight::drop,
        },
        Manoeuvre {
            name: "launch", title: "Launch", about: "Full throttle from rest for 20 s.",
            metrics: &[
                metric("time_to_60_kmh_s", "0–60 km/h", "s", 2, Lower),
                metric("time_to_100_kmh_s", "0–100 km/h", "s", 2, Lower),
                metric("speed_at_20_s_kmh", "Speed after 20 s", "km/h", 1, Higher),
            ],
            channels: ["speed", "rpm", "slip_ratio", "longitudinal_g"], perform: straight::launch,
        },
        Manoeuvre {
            name: "brake", title: "Brake", about: "Full brake from 80 km/h, in neutral.",
            metrics: &[metric("brake_80_kmh_m", "Braking from 80 km/h", "m", 1, Lower)],
            channels: ["speed", "slip_ratio", "load", "pitch"], perform: straight::brake,
        },
        Manoeuvre {
            name: "step_steer", title: "Step steer", about: "A sudden turn of 4 m/s² at 50 km/h.",
            metrics: &[
                metric("yaw_rate_deg_s", "Step steer yaw rate", "°/s", 2, Neither),
                metric("roll_deg", "Step steer roll", "°", 2, Neither),
                metric("yaw_rise_s", "Yaw rise time", "s", 3, Lower),
            ],
            channels: ["yaw_rate", "roll", "slip_angle", "load"], perform: cornering::step_steer,
        },
        Manoeuvre {
            name: "top_speed", title: "Top speed", about: "Full throttle until the speed stops rising.",
            metrics: &[metric("top_speed_kmh", "Top speed", "km/h", 1, Higher)],
            channels: ["speed", "rpm", "gear", "engine_power"], perform: straight::top_speed,
        },
        Manoeuvre {
            name: "skidpad", title: "Skidpad", about: "Ever faster round a circle of 50 m radius, after ISO 4138.",
            metrics: &[
                metric("max_lateral_g", "Cornering limit", "g", 3, Higher),
                metric("understeer_deg_per_g", "Understeer", "°/g", 2, Neither),
                metric("roll_deg_per_g", "Roll gradient", "°/g", 2, Neither),
            ],
            channels: ["lateral_g", "steer", "slip_angle", "load"], perform: cornering::skidpad,
        },
        Manoeuvre {
            name: "lane_change", title: "Lane change", about: "The fastest clean swerve and return, after ISO 3888-2.",
            metrics: &[metric("lane_change_kmh", "Lane change", "km/h", 0, Higher)],
            channels: ["steer", "lateral_g", "slip_angle", "roll"], perform: courses::lane_change,
        },
        Manoeuvre {
            name: "ride", title: "Ride", about: "60 km/h over a road of ISO 8608 class C.",
            metrics: &[metric("ride_rms_m_s2", "Ride harshness", "m/s²", 2, Lower)],
            channels: ["vertical_g", "travel", "load", "damper_speed"], perform: courses::ride,
        },
        Manoeuvre {
            name: "grade", title: "Grade", about: "The steepest asphalt that it can start on and climb.",
            metrics: &[metric("max_grade_deg", "Steepest climb", "°", 1, Higher)],
            channels: ["speed", "rpm", "slip_ratio", "load"], perform: limits::grade,
        },
        Manoeuvre {
            name: "lap", title: "Lap", about: "The autopilot's quickest flying lap of the circuit.",
            metrics: &[metric("lap_s", "Lap time", "s", 2, Lower)],
            channels: ["speed", "throttle", "lateral_g", "grip_used"], perform: courses::lap,
        },
        Manoeuvre {
            name: "rollover", title: "Rollover", about: "A tilting table, then sudden full lock at ever more speed.",
            metrics: &[metric("tilt_deg", "Tilt angle", "°", 1, Higher), metric("tip_speed_kmh", "Tips over from", "km/h", 0, Higher)],
            channels: ["roll", "load", "travel", "lateral_g"], perform: limits::rollover,
        },
        Manoeuvre {
            name: "drift", title: "Drift", about: "A slide started and held with keys from 60 km/h, then let go.",
            metrics: &[
                metric("drift_angle_deg", "Drift angle", "°", 1, Neither),
                metric("drift_speed_kept", "Speed kept in a drift", "", 2, Higher),
                metric("drift_recovery_s", "Drift recovery", "s", 2, Lower),
            ],
            channels: ["slide", "speed", "steer", "slip_ratio"], perform: cornering::drift,
        },
    ]
};

impl Manoeuvre {
    pub fn named(name: &str) -> Option<&'static Self> {
        MANOEUVRES.iter().find(|manoeuvre| manoeuvre.name == name)
    }

    /// An outcome for each metric, or `None` if `cancelled` was raised first.
    pub fn measure(&self, blueprint: &Arc<Blueprint>, cancelled: &AtomicBool) -> Option<Vec<Outcome>> {
        self.on(&mut Rig::new(blueprint, cancelled, false))
    }

    /// Also gives the run behind the figures, with its past and its telemetry.
    pub fn record(&self, blueprint: &Arc<Blueprint>, cancelled: &AtomicBool) -> Option<(Vec<Outcome>, Option<Run>)> {
        let mut rig = Rig::new(blueprint, cancelled, true);
        Some((self.on(&mut rig)?, rig.into_run()))
    }

    fn on(&self, rig: &mut Rig) -> Option<Vec<Outcome>> {
        let finite = |outcome: Outcome| {
            outcome.and_then(
                |value| if value.is_finite() { Ok(value) } else { Err("the run gave no finite value".to_owned()) },
            )
        };
        match (self.perform)(rig) {
            Ok(outcomes) => Some(outcomes.into_iter().map(finite).collect()),
            Err(Stop::Unable(why)) => Some(vec![Err(why); self.metrics.len()]),
            Err(Stop::Cancelled) => None,
        }
    }
}
