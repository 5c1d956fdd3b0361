//! A glTF's base colours and their pictures. Nothing here refuses a file: what cannot be read is done without.

use std::{collections::HashMap, sync::Arc};

use draco_gltf::JsonRef as Json;
use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{data::Data, index, list, numbers};
use crate::geometry::scene::Image;

/// A picture larger than this along either side is made smaller.
const MAX_IMAGE: u32 = 2048;
/// Extensions that are read, or that change only the lighting.
const HARMLESS: [&str; 8] = [
    "KHR_materials_",
    "KHR_lights_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "_meshopt_compression",
    "EXT_mesh_gpu_instancing",
];

pub(super) struct Material {
    pub name: String,
    pub colour: Vec3,
    pub image: Option<usize>,
    pub is_glass: bool,
    /// Which of the mesh's sets of texture points it uses, and how it moves them.
    pub set: usize,
    pub transform: Affine2,
}

/// What a picture's alpha means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Alpha {
    Opaque,
    /// A texel is drawn if its alpha is at least this.
    Mask(u8),
    Blend,
}

pub(super) struct Materials<'a> {
    data: &'a Data<'a>,
    known: HashMap<(usize, Alpha), Option<usize>>,
    images: Vec<Arc<Image>>,
    warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(data: &'a Data<'a>) -> Self {
        let required = list(data.json().at("extensionsRequired")).filter_map(|name| name.as_str());
        let unknown = required.filter(|name| !HARMLESS.iter().any(|known| name.contains(known)));
        let warnings =
            unknown.map(|name| format!("it is read without {name}. If it looks wrong, export it without that"));
        Self { data, known: HashMap::new(), images: Vec::new(), warnings: warnings.take(8).collect() }
    }

    /// The pictures, and what could not be read.
    pub fn finish(mut self) -> (Vec<Arc<Image>>, Vec<String>) {
        self.warnings.dedup();
        (self.images, self.warnings)
    }

    pub fn of(&mut self, primitive: Json) -> Material {
        let material = self.data.item("materials", primitive.at("material"));
        let extensions = material.at("extensions");
        let (factor, texture) = match extensions.get("KHR_materials_pbrSpecularGlossiness") {
            Some(older) => (older.at("diffuseFactor"), older.at("diffuseTexture")),
            None => {
                let surface = material.at("pbrMetallicRoughness");
                (surface.at("baseColorFactor"), surface.at("baseColorTexture"))
            }
        };
        let factor = numbers(factor).map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);
        let alpha = match material.at("alphaMode").as_str() {
            Some("BLEND") => Alpha::Blend,
            Some("MASK") => {
                let cutoff = material.at("alphaCutoff").as_f64().unwrap_or(0.5) as f32;
                Alpha::Mask((255.0 * cutoff / factor.w).ceil() as u8)
            }
            _ => Alpha::Opaque,
        };
        let transmission = extensions.at("KHR_materials_transmission").at("transmissionFactor").as_f64().unwrap_or(0.0);
        let is_glass = alpha == Alpha::Blend && factor.w < 0.95 || transmission > 0.5;
        let moved = texture.at("extensions").at("KHR_texture_transform");
        Material {
            name: material.at("name").as_str().unwrap_or_default().to_owned(),
            // Glass is drawn solid, and the inside of a car is dark.
            colour: factor.truncate() * if is_glass { 0.08 } else { 1.0 },
            image: self.image(self.data.item("textures", texture.at("index")), alpha),
            is_glass,
            set: index(moved.at("texCoord")).or(index(texture.at("texCoord"))).unwrap_or(0),
            transform: Affine2::from_scale_angle_translation(
                numbers(moved.at("scale")).map_or(Vec2::ONE, Vec2::from),
                -moved.at("rotation").as_f64().unwrap_or(0.0) as f32,
                numbers(moved.at("offset")).map_or(Vec2::ZERO, Vec2::from),
            ),
        }
    }

    fn image(&mut self, texture: Json, alpha: Alpha) -> Option<usize> {
        let extensions = texture.at("extensions");
        let Some(source) = index(texture.at("source")).or(index(extensions.at("EXT_texture_webp").at("source"))) else {
            let (name, _) = extensions.as_object()?.iter().next()?;
            self.warnings.push(format!("its {name} pictures are not drawn. Export them as PNG, JPEG or WebP"));
            return None;
        };
        *self.known.entry((source, alpha)).or_insert_with(|| {
            let image =
                self.data.image(self.data.json().at("images").at(source)).and_then(|bytes| decode(&bytes, alpha));
            let image = image.map_err(|why| self.warnings.push(format!("its image {source} cannot be read: {why}")));
            self.images.push(Arc::new(image.ok()?));
            Some(self.images.len() - 1)
        })
    }
}

fn decode(bytes: &[u8], alpha: Alpha) -> Result<Image, String> {
    let mut picture = image::load_from_memory(bytes).map_err(|fault| fault.to_string())?;
    if picture.width().max(picture.height()) > MAX_IMAGE {
        picture = picture.thumbnail(MAX_IMAGE, MAX_IMAGE);
    }
    let picture = picture.into_rgba8();
    let pixels = picture.pixels().map(|&image::Rgba([red, green, blue, own])| match alpha {
        Alpha::Mask(cutoff) if own < cutoff => [red, green, blue, 0],
        Alpha::Opaque | Alpha::Mask(_) => [red, green, blue, 255],
        Alpha::Blend => [red, green, blue, own],
    });
    Ok(Image { size: picture.dimensions().into(), pixels: pixels.collect() })
}
