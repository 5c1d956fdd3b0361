//! The units that measurements are shown in. A file's own values are never converted.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Units {
    #[default]
    Metric,
    Imperial,
}

impl Units {
    /// What to multiply a value in this metric unit by, and the unit that it then has.
    pub fn convert(self, unit: &'static str) -> (f64, &'static str) {
        const FOOT: f64 = 0.3048;
        const POUND_FORCE: f64 = 4.448_221_615;
        match (self, unit) {
            (Self::Metric, _) => (1.0, unit),
            (_, "km/h") => (1.0 / 1.609_344, "mph"),
            (_, "m") => (1.0 / FOOT, "ft"),
            (_, "mm") => (1.0 / 25.4, "in"),
            (_, "m/s") => (1.0 / FOOT, "ft/s"),
            (_, "m/s²") => (1.0 / FOOT, "ft/s²"),
            (_, "N") => (1.0 / POUND_FORCE, "lbf"),
            (_, "N·m") => (1.0 / (POUND_FORCE * FOOT), "lbf·ft"),
            (_, "kW") => (1e3 / (550.0 * POUND_FORCE * FOOT), "hp"),
            _ => (1.0, unit),
        }
    }
}
