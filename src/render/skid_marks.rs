//! The marks that sliding tyres leave.

use glam::Vec3;

use super::looks;
use crate::{geometry::mesh::Vertex, model::Surface, sim::WorldState};

/// Past this many pieces, the oldest are overwritten.
pub(super) const CAPACITY: usize = 6000;
pub(super) type Piece = [Vertex; 6];

#[derive(Default)]
pub(crate) struct SkidMarks {
    pub(super) pieces: Vec<Piece>,
    /// How many have ever been laid.
    pub(super) laid: usize,
    /// Where each wheel's mark last ended.
    ends: Vec<Option<[Vertex; 2]>>,
}

impl SkidMarks {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn follow(&mut self, world: &WorldState) {
        let (vehicle, chassis) = (world.vehicle, world.vehicle.chassis);
        self.ends.resize(vehicle.wheels.len(), None);
        for (index, (wheel, plan)) in vehicle.wheels.iter().zip(&vehicle.blueprint.wheels).enumerate() {
            let edge = wheel.contact.filter(|contact| wheel.load > 0.0 && contact.is_still()).and_then(|contact| {
                // Any tyre leaves a track in soft ground.
                let soft = if matches!(contact.surface, Surface::Asphalt | Surface::Ice) { 0.0 } else { 0.25 };
                let strength = ((wheel.grip_used - 0.97) * 1.2).clamp(soft, 0.7)
                    * (wheel.load / plan.static_load.max(1.0)).min(1.0);
                let [red, green, blue] = looks::skid_mark(contact.surface);
                let across = contact.normal.cross(chassis.velocity_at(contact.arm)).normalize_or(contact.left)
                    * 0.42
                    * plan.width.max(0.05);
                let middle = chassis.centre() + contact.arm + contact.normal * 0.008;
                let corner = |position: Vec3| {
                    Vertex::new(position, contact.normal, [red, green, blue, ((strength * 255.0) as u8).max(8)])
                };
                (strength > 0.03).then(|| [corner(middle - across), corner(middle + across)])
            });
            let (Some([a, b]), Some([c, d])) = (self.ends[index], edge) else {
                self.ends[index] = edge;
                continue;
            };
            let length = a.position.distance(c.position);
            if length > 0.25 {
                self.ends[index] = edge;
            }
            if (0.25..3.0).contains(&length) {
                match self.pieces.get_mut(self.laid % CAPACITY) {
                    Some(oldest) => *oldest = [a, b, c, c, b, d],
                    None => self.pieces.push([a, b, c, c, b, d]),
                }
                self.laid += 1;
            }
        }
    }
}
