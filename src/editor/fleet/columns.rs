//! What a column of the fleet can hold, and what it says of one vehicle.

use serde_json::Value;

use super::{Tune, Vehicle};
use crate::{
    editor::widgets,
    lab::{
        bench::{Manoeuvre, Metric, kept::Kept},
        specs::{SPECS, Spec},
    },
    report::fleet,
};

/// Each by its id or its path, as the settings keep it.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Column {
    Spec(String),
    Result(String),
    Property(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// For sorting and plotting. Of several numbers, the first.
    pub number: Option<f64>,
    /// Why there is no result.
    pub why_not: Option<String>,
    /// What it was before the unsaved changes, if that is known and differs.
    pub was: Option<String>,
    pub is_awaited: bool,
}

impl Column {
    pub fn usual() -> Vec<Self> {
        let results = ["time_to_60_kmh_s", "top_speed_kmh"].map(|id| Self::Result(id.to_owned()));
        [Self::Spec("mass_kg".to_owned())].into_iter().chain(results).collect()
    }

    pub fn spec(&self) -> Option<&'static Spec> {
        SPECS.iter().find(|spec| matches!(self, Self::Spec(id) if id == spec.id))
    }

    pub fn metric(&self) -> Option<(&'static Manoeuvre, Metric)> {
        Manoeuvre::common_metrics().find(|(_, metric)| matches!(self, Self::Result(id) if id == metric.id))
    }

    /// Its name and its unit.
    pub fn title(&self) -> (&str, &'static str) {
        let (Self::Spec(own) | Self::Result(own) | Self::Property(own)) = self;
        let of_metric = || self.metric().map(|(_, metric)| (metric.label, metric.unit));
        self.spec().map(|spec| (spec.label, spec.unit)).or_else(of_metric).unwrap_or((own, ""))
    }

    pub(super) fn cell(&self, vehicle: &Vehicle, kept: &Kept) -> Cell {
        let Some(now) = vehicle.tune().map(|tune| self.read(tune, kept)) else { return Cell::default() };
        let saved = vehicle.saved.as_ref().ok().filter(|_| vehicle.edited.is_some()).map(|tune| self.read(tune, kept));
        let was = saved.filter(|saved| !saved.is_awaited && !now.is_awaited && saved.text != now.text);
        Cell { was: was.map(|saved| saved.text), ..now }
    }

    fn read(&self, Tune { document, fingerprint, .. }: &Tune, kept: &Kept) -> Cell {
        let number = |value: f32, decimals: usize| Cell {
            text: widgets::fixed(value.into(), decimals),
            number: Some(value.into()),
            ..Cell::default()
        };
        if let Self::Property(pattern) = self {
            let values = fleet::values(document, pattern);
            let first = values.first().and_then(|first| Value::as_f64(first.1));
            return Cell { text: fleet::cell(&values), number: first, ..Cell::default() };
        } else if let Some((manoeuvre, metric)) = self.metric() {
            return match kept.get(document.blueprint(), *fingerprint, manoeuvre).map(|results| metric.among(&results)) {
                Some(Ok(value)) => number(value, metric.decimals),
                Some(Err(why)) => Cell { why_not: Some(why), ..Cell::default() },
                None => Cell { is_awaited: true, ..Cell::default() },
            };
        }
        self.spec().and_then(|spec| Some(number(spec.of(document.blueprint())?, spec.decimals))).unwrap_or_default()
    }
}
