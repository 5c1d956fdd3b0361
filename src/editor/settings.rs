//! What is remembered from one start to the next.

use std::path::{Path, PathBuf};

use super::{
    panels::{plots::CurveGroup, viewport::Overlays},
    units::Units,
};
use crate::{render::camera::Rig, sim::telemetry::Along};

const MAX_RECENT: usize = 10;

/// Ready choices of channels for the telemetry panel.
pub const PLOT_LAYOUTS: [(&str, &[&str]); 5] = [
    ("Overview", &["travel", "load", "speed", "slip_ratio", "slip_angle", "rpm"]),
    ("Suspension", &["travel", "damper_speed", "load", "roll", "pitch", "vertical_g"]),
    ("Grip", &["slip_angle", "slip_ratio", "grip_used", "lateral_g", "steer", "slide"]),
    ("Drivetrain", &["speed", "rpm", "gear", "throttle", "drive_torque", "slip_ratio"]),
    ("Driver", &["speed", "throttle", "brake", "steer"]),
];

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    pub recent: Vec<PathBuf>,
    pub rig: Rig,
    pub overlays: Overlays,
    pub units: Units,
    /// Whether compared vehicles each get a viewport, and are not ghosts in one.
    pub split: bool,
    pub show_keys: bool,
    pub channels: Vec<String>,
    pub along: Along,
    pub curves: CurveGroup,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            rig: Rig::default(),
            overlays: Overlays::default(),
            units: Units::default(),
            split: false,
            show_keys: true,
            channels: PLOT_LAYOUTS[0].1.iter().map(|&id| id.to_owned()).collect(),
            along: Along::Time,
            curves: CurveGroup::default(),
        }
    }
}

impl Settings {
    pub fn note_recent(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        self.recent.retain(|other| *other != file);
        // Settings are saved as text, and one name that is not would lose them all.
        self.recent.splice(0..0, file.to_str().map(PathBuf::from));
        self.recent.truncate(MAX_RECENT);
    }
}
