//! The user's own model, worn in place of the plain shapes.

use glam::{Affine3A, Mat3, Vec3};

use super::{
    declare::{record, words},
    schema::{DIRECTION, Meta, PLAIN, POSITION, Role, num},
};

pub(crate) const MAX_HIDDEN: usize = 1024;
pub(crate) const MAX_CUT_OUTS: usize = 64;
const IN_MODEL: Meta = num("", (-2.5, 2.5), (-1e9, 1e9));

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
        /// Turns a model that stands askew in its file, about its own Y, before all else.
        turn_deg: f32 = 0.0 => num("°", (-45.0, 45.0), (-360.0, 360.0)),
        /// Nodes that are not drawn, with all below them.
        hidden: Vec<String> = Vec::new() => PLAIN.items(0, MAX_HIDDEN).role(Role::Folded),
        /// Wheels that have no node of their own, or that were modelled steered. An axle names one as it does a node.
        cut_outs: Vec<CutOut> = Vec::new() => PLAIN.items(0, MAX_CUT_OUTS).role(Role::Folded),
    }
}

record! {
    /// A cylinder, in the model's own axes and units. The pieces of mesh within it become a node, turned straight.
    pub struct CutOut {
        /// The name of the node that it becomes.
        name: String = "wheel".to_owned(),
        /// Its middle.
        centre: Vec3 = Vec3::ZERO => IN_MODEL,
        /// What the wheel turns about.
        axis: Vec3 = Vec3::X => DIRECTION,
        /// To the tread.
        radius: f32 = 0.33 => num("", (0.1, 1.0), (0.0, 1e9)),
        /// Along its axis.
        width: f32 = 0.22 => num("", (0.05, 1.0), (0.0, 1e9)),
    }
}

impl CutOut {
    /// A tread may stand out to this many radii.
    pub(crate) const SLACK: f32 = 1.03;

    /// How far a point is along its axis, and from it.
    pub(crate) fn measure(&self, point: Vec3) -> (f32, f32) {
        let axis = self.axis.normalize_or(Vec3::X);
        ((point - self.centre).dot(axis), (point - self.centre).cross(axis).length())
    }

    /// A hub may stand a little proud of the tyre.
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        let (along, out) = self.measure(point);
        out <= Self::SLACK * self.radius && along.abs() <= self.width / 2.0 + 0.2 * self.radius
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
