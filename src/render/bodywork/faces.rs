//! Lamps, grilles and bumpers on the flat of a shell's nose and tail.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, vec3};

use crate::{
    geometry::mesh::{Look, Mesh},
    model::Face,
    render::looks::{self, AMBER, BRAKE_LAMP, HEADLAMP, METAL, TRIM, UNDERSIDE, WHITE},
};

/// One end of a shell. Places on it are shares of its half width, and of its height from the floor.
pub(super) struct End<'a> {
    pub mesh: &'a mut Mesh,
    pub half_width: f32,
    pub floor: f32,
    pub height: f32,
    pub z: f32,
    /// What is added later stands further out.
    pub layer: f32,
}

impl End<'_> {
    fn depth(&mut self) -> f32 {
        self.layer += 1.0;
        (0.008 + 0.004 * self.layer) * self.half_width
    }

    fn places(&self, [x, y]: [f32; 2]) -> impl Iterator<Item = glam::Vec3> + use<> {
        let place = vec3(x * self.half_width, self.floor + y * self.height, self.z);
        crate::model::body::sides(x != 0.0).map(move |side| place.with_x(place.x * side))
    }

    /// Off the middle, it has a twin.
    fn panel(&mut self, at: [f32; 2], [half_width, half_height]: [f32; 2], look: Look) {
        let half = vec3(half_width * self.half_width, half_height * self.height, self.depth());
        self.places(at).for_each(|place| self.mesh.cuboid(place, half, look));
    }

    /// A round lamp in a ring.
    fn lamp(&mut self, at: [f32; 2], radius: f32, ring: Look, look: Look) {
        for (radius, look) in [(radius, ring), (0.8 * radius, look)] {
            let depth = self.depth();
            for place in self.places(at) {
                let place = Affine3A::from_translation(place) * Affine3A::from_rotation_x(FRAC_PI_2);
                self.mesh.cylinder(place, radius * self.half_width, depth, 14, look);
            }
        }
    }

    /// An opening with level bars across it.
    fn grille(&mut self, y: f32, [half_width, half_height]: [f32; 2], bars: u32, look: Look) {
        self.panel([0.0, y], [half_width, half_height], UNDERSIDE);
        for bar in 0..bars {
            let level = y + half_height * ((2 * bar + 1) as f32 / bars as f32 - 1.0);
            self.panel([0.0, level], [half_width, 0.35 * half_height / bars as f32], look);
        }
    }

    fn bumper(&mut self, half_height: f32, look: Look) {
        let half = vec3(0.98 * self.half_width, half_height * self.height, 0.07 * self.half_width);
        self.mesh.cuboid(vec3(0.0, self.floor + half.y, self.z), half, look);
    }

    fn plate(&mut self, y: f32) {
        self.panel([0.0, y], [0.28, 0.06 * self.half_width / self.height], WHITE);
    }

    pub fn nose(&mut self, face: Face) {
        match face {
            Face::Plain => {
                self.bumper(0.12, TRIM);
                self.panel([0.72, 0.7], [0.25, 0.1], HEADLAMP);
                self.panel([0.0, 0.68], [0.45, 0.11], UNDERSIDE);
                self.plate(0.38);
            }
            Face::Saloon => {
                self.bumper(0.13, TRIM);
                self.panel([0.0, 0.66], [0.98, 0.17], UNDERSIDE);
                self.panel([0.0, 0.66], [0.27, 0.21], METAL);
                self.grille(0.66, [0.24, 0.17], 4, METAL);
                [0.5, 0.8].into_iter().for_each(|x| self.lamp([x, 0.66], 0.125, METAL, HEADLAMP));
                self.panel([0.75, 0.35], [0.14, 0.035], AMBER);
            }
            Face::Hatch => {
                self.grille(0.26, [0.55, 0.15], 2, TRIM);
                self.lamp([0.72, 0.7], 0.2, TRIM, HEADLAMP);
                self.panel([0.0, 0.74], [0.4, 0.035], UNDERSIDE);
                self.lamp([0.8, 0.24], 0.07, TRIM, AMBER);
            }
            Face::Sports => {
                self.panel([0.66, 0.36], [0.28, 0.22], UNDERSIDE);
                self.panel([0.0, 0.28], [0.3, 0.14], UNDERSIDE);
                self.panel([0.7, 0.82], [0.28, 0.06], HEADLAMP);
                self.bumper(0.04, TRIM);
            }
            Face::Coupe => {
                self.grille(0.3, [0.5, 0.2], 5, METAL);
                self.panel([0.0, 0.76], [0.97, 0.1], UNDERSIDE);
                [0.55, 0.83].into_iter().for_each(|x| self.panel([x, 0.76], [0.11, 0.07], HEADLAMP));
                self.panel([0.78, 0.3], [0.14, 0.06], AMBER);
                self.bumper(0.04, TRIM);
            }
            Face::Rally => {
                self.grille(0.24, [0.7, 0.15], 0, TRIM);
                self.panel([0.8, 0.74], [0.18, 0.1], HEADLAMP);
                [0.17, 0.5].into_iter().for_each(|x| self.lamp([x, 0.74], 0.165, TRIM, looks::FOG_LAMP));
                self.bumper(0.04, METAL);
            }
            Face::Toy => {
                self.lamp([0.6, 0.72], 0.27, WHITE, HEADLAMP);
                self.panel([0.0, 0.22], [0.5, 0.11], UNDERSIDE);
                self.panel([0.0, 0.29], [0.42, 0.04], WHITE);
            }
            Face::Utility => {
                self.bumper(0.1, TRIM);
                [0.0, 0.14, 0.28, 0.42].into_iter().for_each(|x| self.panel([x, 0.62], [0.04, 0.24], UNDERSIDE));
                self.lamp([0.73, 0.68], 0.17, METAL, HEADLAMP);
                self.lamp([0.8, 0.35], 0.06, TRIM, AMBER);
            }
            Face::Commercial => {
                self.bumper(0.12, TRIM);
                self.grille(0.6, [0.58, 0.29], 4, METAL);
                self.panel([0.81, 0.42], [0.16, 0.09], HEADLAMP);
                self.panel([0.81, 0.57], [0.16, 0.03], AMBER);
            }
        }
    }

    pub fn tail(&mut self, face: Face) {
        match face {
            Face::Plain | Face::Saloon => {
                self.panel([0.7, 0.7], [0.28, 0.12], BRAKE_LAMP);
                self.panel([0.88, 0.7], [0.1, 0.12], AMBER);
                self.bumper(0.12, TRIM);
            }
            Face::Hatch | Face::Utility | Face::Commercial => {
                self.panel([0.86, 0.62], [0.1, 0.24], BRAKE_LAMP);
                self.panel([0.86, 0.5], [0.1, 0.04], AMBER);
                self.bumper(0.1, TRIM);
            }
            Face::Sports => {
                self.panel([0.0, 0.68], [0.96, 0.2], UNDERSIDE);
                [0.52, 0.8].into_iter().for_each(|x| self.lamp([x, 0.68], 0.11, TRIM, BRAKE_LAMP));
                self.lamp([0.42, 0.16], 0.075, METAL, UNDERSIDE);
            }
            Face::Coupe => {
                self.panel([0.0, 0.74], [0.96, 0.08], BRAKE_LAMP);
                self.lamp([0.66, 0.13], 0.09, METAL, UNDERSIDE);
            }
            Face::Rally => {
                self.panel([0.72, 0.74], [0.25, 0.13], BRAKE_LAMP);
                self.lamp([0.0, 0.1], 0.09, METAL, UNDERSIDE);
            }
            Face::Toy => self.lamp([0.66, 0.64], 0.22, WHITE, BRAKE_LAMP),
        }
        self.plate(0.42);
    }
}
