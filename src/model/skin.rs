//! The user's own model, worn in place of the plain shapes.

use glam::{Affine3A, Mat3, Vec3};

use super::{
    declare::{record, words},
    schema::{PLAIN, POSITION, Role, num},
};

record! {
    /// A model that is drawn in place of the parts. It changes nothing in the physics.
    pub struct Model {
        /// A .gltf or .glb file, relative to this one. Left empty, the plain shapes are drawn.
        file: String = String::new() => PLAIN.role(Role::File),
        /// Metres in one of the model's units.
        scale: f32 = 1.0 => num("×", (0.01, 2.0), (1e-6, 1e6)),
        /// The model's axis that its nose points along.
        forward: Axis = Axis::PlusZ,
        /// The model's axis that points up.
        up: Axis = Axis::PlusY,
        /// Where the model's origin is: left, up and forward of the body's.
        offset: Vec3 = Vec3::ZERO => num("m", POSITION.scale.usual, (-1e6, 1e6)),
    }
}

words! {
    /// One of a model's own axes.
    pub enum Axis {
        /// +X
        PlusX,
        /// −X
        MinusX,
        /// +Y
        PlusY,
        /// −Y
        MinusY,
        /// +Z
        PlusZ,
        /// −Z
        MinusZ,
    }
}

impl Axis {
    pub(crate) const ALL: [Self; 6] = [Self::PlusX, Self::MinusX, Self::PlusY, Self::MinusY, Self::PlusZ, Self::MinusZ];

    pub(crate) fn vector(self) -> Vec3 {
        Vec3::AXES[self as usize / 2] * [1.0, -1.0][self as usize % 2]
    }
}

impl Model {
    /// Where up and forward lie along one line, some other axis is taken as forward.
    pub(crate) fn body_from_model(&self) -> Affine3A {
        let up = self.up.vector();
        let left = up.cross(self.forward.vector()).normalize_or(up.any_orthonormal_vector());
        Affine3A::from_mat3_translation(Mat3::from_cols(left, up, left.cross(up)).transpose() * self.scale, self.offset)
    }
}
