//! The gun with which damage is tried.

use rapier3d::prelude::Ray;

use crate::{model::damage::types, sim::Hit};

/// What a click in the viewport shoots.
pub struct Gun {
    pub in_hand: bool,
    pub kind: String,
    pub damage: f32,
    pub radius: f32,
}

impl Default for Gun {
    fn default() -> Self {
        Self { in_hand: false, kind: types::BULLET.to_owned(), damage: 100.0, radius: 0.0 }
    }
}

impl Gun {
    pub fn shot(&self, ray: &Ray) -> Hit {
        let impulse = if self.kind == types::REPAIR { 0.0 } else { self.damage * (0.5 + 3.0 * self.radius) };
        Hit { radius: self.radius, impulse, direction: ray.dir, ..Hit::new(&self.kind, self.damage, ray.origin) }
    }
}
