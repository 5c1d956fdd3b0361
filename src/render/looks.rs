//! The colours and materials of everything that is drawn.

use glam::Vec3;

use crate::{
    geometry::mesh::Look,
    model::{Finish, Surface},
    sim::ground::Paint,
};

/// These match the constants in `scene.wgsl`.
#[derive(Clone, Copy)]
enum Material {
    Matte,
    Paint,
    Glass,
    Metal,
    Lamp,
    BrakeLamp,
    /// Takes the colour that it is drawn with.
    Tinted,
    FineGround,
    CoarseGround,
    Turf,
    Ice,
}

const fn look(rgb: u32, material: Material) -> Look {
    [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, material as u8]
}

pub(super) const fn matte(rgb: u32) -> Look {
    look(rgb, Material::Matte)
}

pub(super) const TRIM: Look = matte(0x26282b);
pub(super) const UNDERSIDE: Look = matte(0x111214);
pub(super) const RUBBER: Look = matte(0x363639);
pub(super) const WHITE: Look = matte(0xe4e4e0);
pub(super) const GLASS: Look = look(0x141c24, Material::Glass);
pub(super) const METAL: Look = look(0xb4b8be, Material::Metal);
pub(super) const HEADLAMP: Look = look(0xf0f2e8, Material::Lamp);
pub(super) const BRAKE_LAMP: Look = look(0xb01410, Material::BrakeLamp);
pub(super) const FOG_LAMP: Look = look(0xf4dc70, Material::Lamp);
pub(super) const AMBER: Look = look(0xd88410, Material::Paint);
pub(super) const BRONZE: Look = look(0x6e5c44, Material::Metal);
pub(super) const GOLD: Look = look(0xc8a030, Material::Metal);
pub(super) const GLOW: Look = look(0x60d8ff, Material::Lamp);
pub(super) const FLAME: Look = look(0xffb050, Material::Lamp);
pub(super) const TINTED: Look = look(0, Material::Tinted);

/// `None` for what is not drawn.
pub(super) fn finish(finish: Finish, colour: Vec3) -> Option<Look> {
    let [red, green, blue] = colour.to_array().map(|part| (part * 255.0) as u8);
    match finish {
        Finish::Paint => Some([red, green, blue, Material::Paint as u8]),
        Finish::Accent => Some(look(0xe2e2de, Material::Paint)),
        Finish::Trim => Some(TRIM),
        Finish::Metal => Some(METAL),
        Finish::Glass => Some(GLASS),
        Finish::Hidden => None,
    }
}

pub(super) fn surface(surface: Surface) -> Look {
    match surface {
        Surface::Asphalt => look(0x4f5053, Material::FineGround),
        Surface::Gravel => look(0x847b6c, Material::CoarseGround),
        Surface::Grass => look(0x4c6532, Material::Turf),
        Surface::Sand => look(0xbea574, Material::FineGround),
        Surface::Mud => look(0x4d3a28, Material::CoarseGround),
        Surface::Ice => look(0x93b4c6, Material::Ice),
    }
}

pub(super) fn paint(paint: Paint) -> Look {
    let rgb = match paint {
        Paint::White => 0xcacac6,
        Paint::Yellow => 0xcfa526,
        Paint::Red => 0xb02c24,
        Paint::Concrete => 0x8e8d89,
    };
    look(rgb, Material::FineGround)
}

/// What a slipping tyre throws up, in sRGB.
pub(super) fn dust(surface: Surface) -> [u8; 3] {
    match surface {
        Surface::Asphalt => [215, 217, 222],
        Surface::Gravel => [176, 164, 142],
        Surface::Grass => [122, 124, 72],
        Surface::Sand => [222, 198, 146],
        Surface::Mud => [84, 62, 40],
        Surface::Ice => [240, 247, 255],
    }
}

/// A linear colour of the user's model.
pub(super) fn modelled(colour: Vec3, shiny: bool) -> Look {
    let [red, green, blue] = colour.to_array().map(|part| (part.powf(1.0 / 2.2) * 255.0) as u8);
    [red, green, blue, if shiny { Material::Paint } else { Material::Matte } as u8]
}

/// What a sliding tyre leaves, in sRGB.
pub(super) fn skid_mark(surface: Surface) -> [u8; 3] {
    match surface {
        Surface::Asphalt => [16, 16, 18],
        Surface::Gravel => [84, 74, 60],
        Surface::Grass => [62, 54, 30],
        Surface::Sand => [140, 116, 76],
        Surface::Mud => [38, 26, 16],
        Surface::Ice => [240, 246, 250],
    }
}
