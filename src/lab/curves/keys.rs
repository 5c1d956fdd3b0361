//! Finding which of a file's numbers make something, by trying them, and solving for them. No format is known here.

use std::cell::RefCell;

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use serde_json::Value;

use crate::{
    Document,
    model::{
        Blueprint, Path,
        schema::{Kind, Scale},
        units::four_figures,
    },
};

pub(crate) type Changes = Vec<(Path, Value)>;

/// The interval for slopes, and the least change that is worth making, in a key's steps.
const INTERVAL: f64 = 0.02;
const LEAST: f64 = 1e-3;
/// Tenfold. Beyond it a law that cannot take a shape would be wrecked in trying.
const MOST: f64 = 2.3;

/// A number of the file, or several alike that move as one, such as a left and a right wheel's.
#[derive(Debug, Clone)]
pub(crate) struct Key {
    pub paths: Vec<Path>,
    value: f64,
    scale: Scale,
    /// How hard it is pulled back to where it was.
    pub stiffness: f64,
}

impl Key {
    pub fn new(path: Path, value: f64, scale: Scale) -> Self {
        Self { paths: vec![path], value, scale, stiffness: 1e-3 }
    }

    /// A step is a factor of e, or for a number that may be zero or change its sign, a quarter of its usual range.
    fn after(&self, steps: f64) -> f64 {
        let Scale { usual, valid, .. } = self.scale;
        let steps = steps.clamp(-MOST, MOST);
        let moved = match self.value == 0.0 || usual.0 < 0.0 {
            true => self.value + steps * (usual.1 - usual.0) / 4.0,
            false => self.value * steps.exp(),
        };
        moved.clamp(valid.0, valid.1)
    }

    pub fn set(&self, value: f64) -> impl Iterator<Item = (Path, Value)> {
        self.paths.iter().map(move |path| (path.clone(), value.into()))
    }

    /// By so little that only a number whose zero means "off" or "automatic" shows it.
    pub fn barely_nudged(&self) -> Changes {
        self.set(self.after(1e-6)).collect()
    }

    pub fn nudged(&self) -> Changes {
        self.set(self.after(if self.after(0.2) == self.value { -0.2 } else { 0.2 })).collect()
    }
}

/// The numbers at or below `prefix` that have an `effect`, and that do it in a way that is `allowed`.
pub(crate) fn find(
    document: &Document,
    prefix: &Path,
    effect: impl Fn(&Blueprint) -> bool,
    allowed: impl Fn(&Blueprint) -> bool,
) -> Vec<Key> {
    let mut all = Vec::new();
    let mut abscissa = None;
    if let Ok((prefix, slot, value)) = document.find(prefix) {
        slot.walk(value, &prefix, &mut |path, slot, value| match (slot.kind, value.as_f64()) {
            (Kind::Point, _) => abscissa = Some(path.index(0)),
            (Kind::Number | Kind::Optional(_), Some(value))
                if slot.meta.role.is_tunable() && abscissa.as_ref() != Some(path) =>
            {
                all.push(Key::new(path.clone(), value, slot.meta.scale));
            }
            _ => {}
        });
    }
    // Few of a thousand numbers matter, so a whole run of them is tried at once, and halved if it does anything.
    let mut probe = document.probe();
    let mut runs: Vec<&[Key]> = all.chunks(32).rev().collect();
    let mut found: Vec<Key> = Vec::new();
    while let Some(run) = runs.pop() {
        // Each by another amount, so that two cannot cancel.
        let unevenly = run.iter().zip(0..).flat_map(|(key, index)| match index % 2 {
            0 => key.nudged(),
            _ => key.set(key.after(if key.after(0.1) == key.value { -0.13 } else { 0.13 })).collect(),
        });
        match (probe(&unevenly.collect::<Changes>()), run) {
            (Some(tried), _) if !effect(&tried) => {}
            (Some(tried), [key]) if allowed(&tried) => {
                let name = |key: &Key| key.paths[0].steps().iter().rfind(|step| step.is_key()).cloned();
                let is_item = |key: &Key| key.paths[0].steps().last().is_some_and(|step| !step.is_key());
                let is_twin = |other: &&mut Key| {
                    other.value == key.value
                        && name(other) == name(key)
                        && (!is_item(key) || other.paths[0].steps().last() == key.paths[0].steps().last())
                };
                match found.iter_mut().find(is_twin) {
                    Some(twin) => twin.paths.extend(key.paths.clone()),
                    None => found.push(key.clone()),
                }
            }
            (_, [_]) => {}
            _ => {
                let (first, second) = run.split_at(run.len() / 2);
                runs.extend([second, first]);
            }
        }
    }
    found
}

/// The least change to the keys that brings the errors nearest to zero.
pub(crate) fn solve(document: &Document, keys: &[Key], errors: impl Fn(&Blueprint) -> Vec<f64>) -> Changes {
    let probe = RefCell::new(document.probe());
    let count = errors(document.blueprint()).len();
    let residuals = |steps: &DVector<f64>| {
        let changes: Changes = keys.iter().zip(steps).flat_map(|(key, &steps)| key.set(key.after(steps))).collect();
        let tried = probe.borrow_mut()(&changes).map(|blueprint| errors(&blueprint));
        // A tune that is refused counts as very wrong, so that the search backs away from it.
        let usable = |errors: &Vec<f64>| errors.len() == count && errors.iter().all(|error| error.is_finite());
        let pulls = keys.iter().zip(steps).map(|(key, steps)| key.stiffness * steps);
        DVector::from_vec(tried.filter(usable).unwrap_or_else(|| vec![1e3; count]).into_iter().chain(pulls).collect())
    };
    let method = LevenbergMarquardt::new().with_scale_diag(false).with_stepbound(0.5).with_ftol(1e-3).with_xtol(1e-3);
    let steps = method.with_patience(5).minimize(Fit { steps: DVector::zeros(keys.len()), residuals }).0.steps;
    let value = |key: &Key, steps: f64| if steps.abs() < LEAST { key.value } else { four_figures(key.after(steps)) };
    keys.iter().zip(&steps).flat_map(|(key, &steps)| key.set(value(key, steps))).collect()
}

struct Fit<F> {
    steps: DVector<f64>,
    residuals: F,
}

impl<F: Fn(&DVector<f64>) -> DVector<f64>> LeastSquaresProblem<f64, Dyn, Dyn> for Fit<F> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, steps: &DVector<f64>) {
        self.steps = steps.clone();
    }

    fn params(&self) -> DVector<f64> {
        self.steps.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some((self.residuals)(&self.steps))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let beside = |key: usize, by: f64| {
            let mut steps = self.steps.clone();
            steps[key] += by;
            (self.residuals)(&steps)
        };
        let slopes =
            (0..self.steps.len()).map(|key| (beside(key, INTERVAL) - beside(key, -INTERVAL)) / (2.0 * INTERVAL));
        Some(DMatrix::from_columns(&slopes.collect::<Vec<_>>()))
    }
}
