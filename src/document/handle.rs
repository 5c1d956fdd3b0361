//! What the viewport needs to pick a component, and to move and size it by its properties.

use glam::{Mat3, Quat, Vec3};
use serde_json::Value;

use crate::model::Path;

/// A box in the body's axes that stands for a list item.
#[derive(Debug, Clone)]
pub(crate) struct Handle {
    pub item: Path,
    pub centre: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    /// If it has any, it is drawn as the hull of these points about its centre.
    pub hull: Vec<Vec3>,
    /// Whether the item has a twin across the middle that follows by itself.
    pub mirrored: bool,
    /// Another item that is its mirror image, and is to be edited to match.
    pub twin: Option<Path>,
    /// The item's vector that moves it, and what turns a shift in the body's axes into that vector's.
    pub position: Option<(Path, Mat3)>,
    /// For each of the box's axes, the number that it grows in proportion to.
    pub sizes: [Option<Path>; 3],
    /// The wheel that it is, which rides on its suspension.
    pub wheel: Option<usize>,
    /// Whether a click can land on it. What is not drawn can be chosen only in the tree.
    pub pickable: bool,
}

impl Handle {
    /// For an item whose `position` is in the body's own axes.
    pub fn new(item: Path, centre: Vec3, half: Vec3, mirrored: bool) -> Self {
        let position = Some((Path::of("position"), Mat3::IDENTITY));
        Self {
            item,
            centre,
            rotation: Quat::IDENTITY,
            half,
            hull: Vec::new(),
            mirrored,
            twin: None,
            position,
            sizes: [None, None, None],
            wheel: None,
            pickable: true,
        }
    }

    /// Sized by the three parts of the vector at `key`.
    pub fn sized_by(self, key: &str) -> Self {
        Self { sizes: [0, 1, 2].map(|axis| Some(self.item.key(key).index(axis))), ..self }
    }

    /// Sized by a number along each axis. An empty key is none.
    pub fn sized_along(self, keys: [&str; 3]) -> Self {
        Self { sizes: keys.map(|key| (!key.is_empty()).then(|| self.item.key(key))), ..self }
    }

    /// Makes twins of those that stand opposite each other.
    pub fn pair(handles: &mut [Self]) {
        for index in 0..handles.len() {
            let own = &handles[index];
            let opposite = |other: &&Self| {
                let alike = other.item != own.item
                    && other.item.split_last().map(|last| last.0) == own.item.split_last().map(|last| last.0)
                    && !other.mirrored
                    && !own.mirrored;
                alike && own.centre.x.abs() > 0.01 && other.centre.distance(own.centre.with_x(-own.centre.x)) < 0.005
            };
            handles[index].twin = handles.iter().find(opposite).map(|other| other.item.clone());
        }
    }

    fn items(&self) -> impl Iterator<Item = (&Path, f32)> {
        [(&self.item, 1.0)].into_iter().chain(self.twin.as_ref().map(|twin| (twin, -1.0)))
    }

    /// The values that move it by `shift` from where it is in `values`.
    pub fn moved(&self, values: &Value, shift: Vec3) -> Vec<(Path, Value)> {
        let Some((key, file_from_body)) = &self.position else { return Vec::new() };
        let parts = self.items().flat_map(|(item, side)| {
            let shift = *file_from_body * shift.with_x(shift.x * side);
            (0..3)
                .filter(move |&axis| shift[axis].abs() > 1e-6)
                .map(move |axis| (item.join(key).index(axis), f64::from(shift[axis])))
        });
        parts.filter_map(|(path, by)| changed(values, path, |old| old + by)).collect()
    }

    /// The values that make it `factor` times as large along an axis as it is in `values`.
    pub fn resized(&self, values: &Value, axis: usize, factor: f32) -> Vec<(Path, Value)> {
        let Some(own) = &self.sizes[axis] else { return Vec::new() };
        let twin = self.twin.as_ref().zip(own.steps().strip_prefix(self.item.steps()));
        let paths = [own.clone()].into_iter().chain(twin.map(|(twin, rest)| twin.join(&Path::from_steps(rest))));
        paths.filter_map(|path| changed(values, path, |old| (old * f64::from(factor)).max(0.01))).collect()
    }
}

/// To the thousandth, which is finer than a hand on a mouse can mean.
fn changed(values: &Value, path: Path, change: impl Fn(f64) -> f64) -> Option<(Path, Value)> {
    let new = (change(path.get(values)?.as_f64()?) * 1e3).round() / 1e3;
    Some((path, new.into()))
}
