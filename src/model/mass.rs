//! Mass, centre of mass and inertia of a body, and how its weight spreads over the wheels.

use glam::{DMat3, DVec3, Mat3, Vec3, dvec3, vec3};

use super::{Body, CentreOfMass, Inertia};

/// The body as dynamics sees it, in its own axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// In kg.
    pub total: f32,
    /// From the body's origin, in m.
    pub centre: Vec3,
    /// About the centre of mass, in kg·m².
    pub inertia: Mat3,
}

impl Mass {
    pub(super) fn of(body: &Body) -> Self {
        Self::without(body, |_, _| false)
    }

    /// Leaves out the pieces that are `lost`, each given as its part and which of the twins it is.
    pub(crate) fn without(body: &Body, lost: impl Fn(usize, usize) -> bool) -> Self {
        let mut pieces = Vec::new();
        for (index, part) in body.parts.iter().enumerate().filter(|(_, part)| part.mass > 0.0) {
            let solid = part.shape.solid().mass_properties(1.0);
            let inertia = solid.reconstruct_inertia_matrix() * (part.mass / solid.mass());
            let kept = part.placements().enumerate().filter(|(twin, _)| !lost(index, *twin));
            pieces.extend(kept.map(|(_, (position, rotation))| {
                let turn = Mat3::from_quat(rotation);
                (part.mass, position + rotation * solid.local_com, turn * inertia * turn.transpose())
            }));
        }
        let total: f32 = pieces.iter().map(|piece| piece.0).sum();
        let centre = match body.centre_of_mass {
            CentreOfMass::FromParts {} => pieces.iter().map(|&(mass, centre, _)| centre * (mass / total)).sum(),
            CentreOfMass::Given { position } => position,
        };
        let inertia = match body.inertia {
            Inertia::FromParts {} => {
                pieces.iter().map(|&(mass, at, own)| own + offset_inertia(at - centre) * mass).sum()
            }
            Inertia::Given { roll, pitch, yaw } => Mat3::from_diagonal(vec3(pitch, yaw, roll)),
        };
        Self { total, centre, inertia }
    }

    /// Whether single precision can turn it. A needle's it cannot: the product of the traces bounds the ratio of the
    /// moments.
    pub(crate) fn can_turn(&self) -> bool {
        let inverse = self.inverse_inertia();
        let trace = |m: Mat3| m.x_axis.x + m.y_axis.y + m.z_axis.z;
        inverse.is_finite()
            && (0.0..2e4).contains(&(trace(self.inertia) * trace(inverse)))
            && trace(inverse) * self.total < 1e5
    }

    pub(crate) fn inverse_inertia(&self) -> Mat3 {
        self.inertia.as_dmat3().inverse().as_mat3()
    }

    /// The share of the weight that each of these supports carries, with equal springs under all.
    ///
    /// Equal springs under a rigid body give loads that are linear in position, `a + b·x + c·z`, and the balance of
    /// force, roll and pitch fixes the three unknowns.
    pub(super) fn shares(&self, supports: &[Vec3]) -> Vec<f32> {
        let mean = supports.iter().sum::<Vec3>() / supports.len() as f32;
        let terms = |point: Vec3| dvec3(1.0, f64::from(point.x - mean.x), f64::from(point.z - mean.z));
        // The small diagonal answers the case of supports in one line, which cannot balance a moment about it.
        let slack = DMat3::from_diagonal(dvec3(0.0, 1e-6, 1e-6));
        let normal = supports.iter().map(|&point| outer(terms(point))).sum::<DMat3>() + slack;
        let plane = normal.inverse() * terms(self.centre);
        supports.iter().map(|&point| (plane.dot(terms(point)) as f32).clamp(0.0, 1.0)).collect()
    }
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

/// The parallel axis term for one kilogram.
pub(crate) fn offset_inertia(offset: Vec3) -> Mat3 {
    Mat3::IDENTITY * offset.length_squared() - outer(offset.as_dvec3()).as_mat3()
}
