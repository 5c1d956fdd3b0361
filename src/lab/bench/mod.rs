//! The test bench: standard manoeuvres, and what each measures. `docs/bench.md` defines them.

mod cornering;
mod courses;
mod craft;
pub(crate) mod kept;
mod limits;
mod rig;
pub(crate) mod shaker;
mod straight;
mod toughness;
mod towing;
pub(crate) mod usual;

use std::sync::{Arc, atomic::AtomicBool};

use self::rig::{Rig, Stop};
use super::run::Run;
use crate::model::{Blueprint, abilities::Element};

/// A measured value, or why there is none.
pub(crate) type Outcome = Result<f32, String>;

/// Whether this reason for having no result is that the vehicle cannot be made to fail.
pub(crate) fn is_unbeaten(why: &str) -> bool {
    why.starts_with(limits::NEVER_TIPS) || why.starts_with(towing::NEVER_SWAYS) || why == toughness::IMMUNE
}

/// A manoeuvre's metrics, each with its outcome.
pub(crate) type Results = Vec<(Metric, Outcome)>;

/// Which vehicles a manoeuvre is for, and what it says of the others.
struct Needs(fn(&Blueprint) -> bool, &'static str);

const ANY: Needs = Needs(|_| true, "");
const STANDS: Needs = Needs(|it| it.can.element() != Element::Water, "it does not stand on land");
const LAND: Needs = Needs(|it| it.can.element() == Element::Land, "it does not travel on land");
const WHEELS: Needs = Needs(|it| it.can.drives_on_wheels(), "it does not run on wheels");
const STEERED: Needs =
    Needs(|it| WHEELS.0(it) && (it.steers_wheels() || !it.can.turned), "it does not steer with wheels");
const STABLE: Needs = Needs(|it| WHEELS.0(it) && !it.can.leans, "it does not stand on its wheels by itself");
const CAR: Needs = Needs(|it| STEERED.0(it) && STABLE.0(it), "it is not steered as a car is");

pub(crate) struct Manoeuvre {
    pub name: &'static str,
    needs: Needs,
    pub title: &'static str,
    pub about: &'static str,
    /// None where they depend on the vehicle.
    metrics: &'static [Metric],
    /// The channels that show best what happened.
    pub channels: [&'static str; 4],
    /// Gives an outcome for each metric.
    perform: fn(&mut Rig) -> Result<Vec<Outcome>, Stop>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Metric {
    pub id: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
    pub better: Better,
}

impl Metric {
    /// What its last digit counts.
    pub fn resolution(self) -> f32 {
        0.1f32.powi(self.decimals as i32)
    }

    /// To its decimals, and never as a negative zero.
    pub fn spell(self, value: f32) -> String {
        format!("{:.*}", self.decimals, if value.abs() < self.resolution() / 2.0 { 0.0 } else { value })
    }

    /// Its outcome. Only a metric of damage can be missing from its manoeuvre's results.
    pub fn among<'a>(self, results: impl IntoIterator<Item = &'a (Self, Outcome)>) -> Outcome {
        match results.into_iter().find(|(metric, _)| metric.id == self.id) {
            Some((_, outcome)) => outcome.clone(),
            None => Err("its file does not name this type of damage".to_owned()),
        }
    }

    pub fn is_of_damage(self) -> bool {
        self.id.starts_with(toughness::PREFIX)
    }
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

pub(crate) const GROUPS: [&str; 6] =
    ["Straight line", "Cornering", "At the limit", "Stance and ride", "Water and air", "Damage"];

/// The quick ones come first.
#[rustfmt::skip]
pub(crate) static MANOEUVRES: [Manoeuvre; 23] = {
    use Better::{Higher, Lower, Neither};
    [
        Manoeuvre {
            name: "settle", needs: STANDS, title: "Settle", about: "Stands for 5 s on level ground.",
            metrics: &[metric("com_height_m", "Centre of mass height", "m", 3, Neither)],
            channels: ["height", "travel", "load", "pitch"], perform: straight::settle,
        },
        Manoeuvre {
            name: "drop", needs: WHEELS, title: "Drop", about: "Falls 0.3 m onto its wheels.",
            metrics: &[metric("drop_low_point_m", "Drop low point", "m", 3, Neither), metric("drop_settle_s", "Drop settling time", "s", 2, Lower)],
            channels: ["height", "travel", "load", "damper_speed"], perform: straight::drop,
        },
        Manoeuvre {
            name: "launch", needs: ANY, title: "Launch", about: "Full throttle from rest for 20 s.",
            metrics: &[
                metric("time_to_60_kmh_s", "0–60 km/h", "s", 2, Lower),
                metric("time_to_100_kmh_s", "0–100 km/h", "s", 2, Lower),
                metric("speed_at_20_s_kmh", "Speed after 20 s", "km/h", 1, Higher),
            ],
            channels: ["speed", "rpm", "slip_ratio", "longitudinal_g"], perform: straight::launch,
        },
        Manoeuvre {
            name: "brake", needs: WHEELS, title: "Brake", about: "Full brake from 80 km/h, in neutral.",
            metrics: &[metric("brake_80_kmh_m", "Braking from 80 km/h", "m", 1, Lower)],
            channels: ["speed", "slip_ratio", "load", "pitch"], perform: straight::brake,
        },
        Manoeuvre {
            name: "step_steer", needs: STEERED, title: "Step steer", about: "A sudden turn of 4 m/s² at 50 km/h.",
            metrics: &[
                metric("yaw_rate_deg_s", "Step steer yaw rate", "°/s", 2, Neither),
                metric("roll_deg", "Step steer roll", "°", 2, Neither),
                metric("yaw_rise_s", "Yaw rise time", "s", 3, Lower),
            ],
            channels: ["yaw_rate", "roll", "slip_angle", "load"], perform: cornering::step_steer,
        },
        Manoeuvre {
            name: "top_speed", needs: ANY, title: "Top speed", about: "Full throttle until the speed stops rising.",
            metrics: &[metric("top_speed_kmh", "Top speed", "km/h", 1, Higher)],
            channels: ["speed", "rpm", "gear", "engine_power"], perform: straight::top_speed,
        },
        Manoeuvre {
            name: "skidpad", needs: STEERED, title: "Skidpad", about: "Ever faster round a circle of 50 m radius, after ISO 4138.",
            metrics: &[
                metric("max_lateral_g", "Cornering limit", "g", 3, Higher),
                metric("understeer_deg_per_g", "Understeer", "°/g", 2, Neither),
                metric("roll_deg_per_g", "Roll gradient", "°/g", 2, Neither),
            ],
            channels: ["lateral_g", "steer", "slip_angle", "load"], perform: cornering::skidpad,
        },
        Manoeuvre {
            name: "lane_change", needs: STEERED, title: "Lane change", about: "The fastest clean swerve and return, after ISO 3888-2.",
            metrics: &[metric("lane_change_kmh", "Lane change", "km/h", 0, Higher)],
            channels: ["steer", "lateral_g", "slip_angle", "roll"], perform: courses::lane_change,
        },
        Manoeuvre {
            name: "ride", needs: WHEELS, title: "Ride", about: "60 km/h over a road of ISO 8608 class C.",
            metrics: &[metric("ride_rms_m_s2", "Ride harshness", "m/s²", 2, Lower)],
            channels: ["vertical_g", "travel", "load", "damper_speed"], perform: courses::ride,
        },
        Manoeuvre {
            name: "grade", needs: LAND, title: "Grade", about: "The steepest asphalt that it can start on and climb.",
            metrics: &[metric("max_grade_deg", "Steepest climb", "°", 1, Higher)],
            channels: ["speed", "rpm", "slip_ratio", "load"], perform: limits::grade,
        },
        Manoeuvre {
            name: "lap", needs: LAND, title: "Lap", about: "The autopilot's quickest flying lap of the circuit.",
            metrics: &[metric("lap_s", "Lap time", "s", 2, Lower)],
            channels: ["speed", "throttle", "lateral_g", "grip_used"], perform: courses::lap,
        },
        Manoeuvre {
            name: "rollover", needs: STABLE, title: "Rollover", about: "A tilting table, then sudden full lock at ever more speed.",
            metrics: &[metric("tilt_deg", "Tilt angle", "°", 1, Higher), metric("tip_speed_kmh", "Tips over from", "km/h", 0, Higher)],
            channels: ["roll", "load", "travel", "lateral_g"], perform: limits::rollover,
        },
        Manoeuvre {
            name: "drift", needs: CAR, title: "Drift", about: "A slide started and held with keys from 60 km/h, then let go.",
            metrics: &[
                metric("drift_angle_deg", "Drift angle", "°", 1, Neither),
                metric("drift_speed_kept", "Speed kept in a drift", "", 2, Higher),
                metric("drift_recovery_s", "Drift recovery", "s", 2, Lower),
            ],
            channels: ["slide", "speed", "steer", "slip_ratio"], perform: cornering::drift,
        },
        Manoeuvre {
            name: "turning_circle", needs: Needs(|it| !it.can.flies, "it flies"), title: "Turning circle", about: "Full lock at 10 km/h.",
            metrics: &[metric("turning_circle_m", "Turning circle", "m", 1, Lower)],
            channels: ["yaw_rate", "speed", "steer", "slide"], perform: craft::turning_circle,
        },
        Manoeuvre {
            name: "clearance", needs: STANDS, title: "Clearance", about: "From the ground to the lowest solid part, at rest.",
            metrics: &[metric("clearance_m", "Ground clearance", "m", 3, Neither)],
            channels: ["height", "pitch", "roll", "vertical_g"], perform: craft::clearance,
        },
        Manoeuvre {
            name: "pivot", needs: Needs(|it| it.can.pivots, "it cannot turn on the spot"), title: "Pivot", about: "Full steering on the spot.",
            metrics: &[metric("pivot_rate_deg_s", "Pivot rate", "°/s", 1, Higher)],
            channels: ["yaw_rate", "speed", "left_track", "right_track"], perform: craft::pivot,
        },
        Manoeuvre {
            name: "lean", needs: Needs(|it| it.can.leans, "it has no rider"), title: "Lean", about: "Full steering at 60 km/h.",
            metrics: &[metric("lean_deg", "Lean", "°", 1, Neither), metric("lean_rise_s", "Time to lean", "s", 2, Lower)],
            channels: ["roll", "lateral_g", "steer", "torque"], perform: craft::lean,
        },
        Manoeuvre {
            name: "float", needs: Needs(|it| it.can.floats, "it has no buoyancy"), title: "Float", about: "Lies in still water, then opens the throttle.",
            metrics: &[
                metric("draught_m", "Draught", "m", 3, Neither),
                metric("trim_deg", "Trim at rest", "°", 1, Neither),
                metric("water_speed_kmh", "Speed in water", "km/h", 1, Higher),
            ],
            channels: ["speed", "draught", "pitch", "planing_lift"], perform: craft::float,
        },
        Manoeuvre {
            name: "climb", needs: Needs(|it| it.can.flies, "it does not fly"), title: "Climb", about: "Takes off at full rise.",
            metrics: &[metric("climb_rate_m_s", "Rate of climb", "m/s", 2, Higher)],
            channels: ["climb_rate", "altitude", "force", "vertical_g"], perform: craft::climb,
        },
        Manoeuvre {
            name: "hover", needs: Needs(|it| it.can.flies || it.can.hovers, "it does not hover"), title: "Hover", about: "Nudged to 1 m/s while hovering, then left alone for 10 s.",
            metrics: &[metric("hover_drift_m", "Hover drift", "m", 2, Lower)],
            channels: ["speed", "altitude", "pitch", "roll"], perform: craft::hover,
        },
        Manoeuvre {
            name: "shaker", needs: STABLE, title: "Shaker", about: "Four posts move together at 50 mm/s, from 0.5 to 20 Hz.",
            metrics: &[
                metric("body_resonance_hz", "Body resonance", "Hz", 2, Neither),
                metric("body_gain", "Body gain at resonance", "", 2, Lower),
                metric("wheel_hop_hz", "Wheel hop", "Hz", 1, Neither),
                metric("load_swing_percent", "Largest swing of tyre load", "%", 1, Lower),
            ],
            channels: ["vertical_g", "load", "travel", "damper_speed"], perform: shaker::measure,
        },
        Manoeuvre {
            name: "towing", needs: Needs(|it| WHEELS.0(it) && !it.trailers.is_empty(), "it has no trailer"), title: "Towing", about: "Stands, crawls round 12.5 m, then flicks the steering at ever more speed.",
            metrics: &[
                metric("tongue_load_n", "Tongue load", "N", 0, Neither),
                metric("off_tracking_m", "Off-tracking", "m", 2, Lower),
                metric("sway_damping", "Sway damping at 90 km/h", "", 2, Higher),
                metric("sway_speed_kmh", "Sways from", "km/h", 0, Higher),
            ],
            channels: ["hitch_angle", "yaw_rate", "tongue_load", "speed"], perform: towing::measure,
        },
        Manoeuvre {
            name: "toughness", needs: Needs(|it| !it.zones.is_empty(), "it has no damage zones"), title: "Toughness", about: "Hits of 100 points on its hull, of each type of damage.",
            metrics: &[],
            channels: ["health", "height", "roll", "vertical_g"], perform: toughness::hits_to_destroy,
        },
    ]
};

impl Manoeuvre {
    pub fn named(name: &str) -> Option<&'static Self> {
        MANOEUVRES.iter().find(|manoeuvre| manoeuvre.name == name)
    }

    /// Every metric that does not depend on the vehicle, with the manoeuvre that gives it.
    pub fn common_metrics() -> impl Iterator<Item = (&'static Self, Metric)> {
        MANOEUVRES.iter().flat_map(|manoeuvre| manoeuvre.metrics.iter().map(move |metric| (manoeuvre, *metric)))
    }

    /// Which of [`GROUPS`] its results are listed under.
    pub fn group(&self) -> usize {
        match self.name {
            "launch" | "brake" | "top_speed" | "grade" => 0,
            "step_steer" | "skidpad" | "turning_circle" | "pivot" | "lean" => 1,
            "lane_change" | "lap" | "rollover" | "drift" | "towing" => 2,
            "settle" | "drop" | "ride" | "clearance" | "shaker" => 3,
            "float" | "climb" | "hover" => 4,
            _ => 5,
        }
    }

    /// Only those that apply to a vehicle are run.
    pub fn applies(&self, blueprint: &Blueprint) -> bool {
        (self.needs.0)(blueprint)
    }

    pub fn metrics(&self, blueprint: &Blueprint) -> Vec<Metric> {
        if self.metrics.is_empty() && self.applies(blueprint) {
            toughness::metrics(blueprint)
        } else {
            self.metrics.to_vec()
        }
    }

    /// Its results, or `None` if `cancelled` was raised first.
    pub fn measure(&self, blueprint: &Arc<Blueprint>, cancelled: &AtomicBool) -> Option<Results> {
        self.on(&mut Rig::new(blueprint, cancelled, false))
    }

    /// Also gives the run behind the figures, with its past and its telemetry.
    pub fn record(&self, blueprint: &Arc<Blueprint>, cancelled: &AtomicBool) -> Option<(Results, Option<Run>)> {
        let mut rig = Rig::new(blueprint, cancelled, true);
        Some((self.on(&mut rig)?, rig.into_run()))
    }

    fn on(&self, rig: &mut Rig) -> Option<Results> {
        let finite = |outcome: Outcome| match outcome {
            Ok(value) if !value.is_finite() => Err("the run gave no finite value".to_owned()),
            other => other,
        };
        let metrics = self.metrics(rig.blueprint).into_iter();
        let performed = if self.applies(rig.blueprint) { (self.perform)(rig) } else { rig::unable(self.needs.1) };
        match performed {
            Ok(outcomes) => Some(metrics.zip(outcomes.into_iter().map(finite)).collect()),
            Err(Stop::Unable(why)) => Some(metrics.map(|metric| (metric, Err(why.clone()))).collect()),
            Err(Stop::Cancelled) => None,
        }
    }
}
