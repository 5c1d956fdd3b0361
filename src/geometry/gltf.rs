//! Reads glTF, as text or binary: meshes, base colours and their textures.

use std::{collections::HashSet, path::Path};

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::{Gltf, Semantic, buffer, image::Format, material::AlphaMode, mesh::Mode};

use super::scene::{Image, MAX_BYTES, Node, Patch, Scene};

/// A picture larger than this along either side is thinned.
const MAX_IMAGE: u32 = 2048;
const MAX_POINTS: usize = 20_000_000;
const MAX_TRIANGLES: usize = 100_000_000;

/// `folder` is where the files that it names are.
pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Scene, String> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    // The reader trusts some offsets and counts that its own validation does not check.
    std::panic::catch_unwind(|| read_trusting(bytes, folder)).unwrap_or_else(|_| Err("its data is damaged".to_owned()))
}

fn read_trusting(bytes: &[u8], folder: &Path) -> Result<Scene, String> {
    let Gltf { document, blob } = Gltf::from_slice(bytes).map_err(|fault| match fault {
        gltf::Error::Validation(ref faults)
            if let Some((_, name)) =
                faults.iter().find_map(|fault| fault.0.as_str().split_once("extensionsRequired")) =>
        {
            format!(
                "it needs an extension that Skidpad lacks ({}). Export it without compression",
                name.rsplit(' ').next().unwrap_or(name)
            )
        }
        fault => format!("it is not valid glTF: {fault}"),
    })?;
    let mut scene = Scene::default();
    let uris = document
        .buffers()
        .filter_map(|buffer| if let buffer::Source::Uri(uri) = buffer.source() { Some(uri) } else { None });
    let uris =
        uris.chain(document.images().filter_map(|image| {
            if let gltf::image::Source::Uri { uri, .. } = image.source() { Some(uri) } else { None }
        }));
    scene.companions =
        uris.filter(|uri| !uri.starts_with("data:")).map(|uri| folder.join(uri.replace("%20", " "))).collect();
    if let Some(file) = scene.companions.iter().find(|file| {
        file.metadata().is_ok_and(|about| !about.is_dir() && (!about.is_file() || about.len() > MAX_BYTES))
    }) {
        return Err(format!("{} is not a plain file of at most 1 GB", file.display()));
    }
    let buffers = gltf::import_buffers(&document, Some(folder), blob)
        .map_err(|fault| format!("its data cannot be read: {fault}"))?;

    let (mut images, mut seen) = (vec![None; document.images().len()], vec![false; document.nodes().len()]);
    let (mut names, mut size) = (HashSet::new(), Size::default());
    let roots = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?.nodes();
    let mut open: Vec<_> = roots.map(|node| (node, None, Mat4::IDENTITY)).collect();
    open.reverse();
    while let Some((node, parent, outer)) = open.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("its node {} is reached twice", node.index()));
        }
        let place = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        if !place.w_axis.is_finite() {
            return Err(format!("the position of its node {} is not a number", node.index()));
        }
        let mut patches = Vec::new();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(has_faces) {
            size.add(&primitive)?;
            // A skinned mesh is in its bind pose already, wherever its node is.
            let mut patch = patch(&primitive, &buffers, if node.skin().is_some() { Mat4::IDENTITY } else { place })?;
            let texture =
                primitive.material().pbr_metallic_roughness().base_color_texture().map(|info| info.texture().source());
            patch.image = texture.and_then(|image| {
                *images[image.index()].get_or_insert_with(|| add_image(&mut scene, &image, folder, &buffers))
            });
            patches.push(patch);
        }
        let name = node
            .name()
            .or(node.mesh().and_then(|mesh| mesh.name()))
            .map_or_else(|| format!("node {}", node.index()), str::to_owned);
        // Wheels are often all called the same, and each must be told apart.
        let name = if names.contains(&name) { format!("{name} {}", node.index()) } else { name };
        names.insert(name.clone());
        let children: Vec<_> = node.children().map(|child| (child, Some(scene.nodes.len()), place)).collect();
        open.extend(children.into_iter().rev());
        scene.nodes.push(Node { name, parent, position: place.w_axis.truncate(), patches });
    }
    Ok(scene)
}

/// What the meshes add up to. It is counted before they are read, since a few bytes can use a large one many times.
#[derive(Default)]
struct Size {
    points: usize,
    corners: usize,
}

impl Size {
    fn add(&mut self, primitive: &gltf::Primitive) -> Result<(), String> {
        let mut data = primitive.attributes().map(|attribute| attribute.1).chain(primitive.indices());
        if data.any(|data| !(1..=3 * MAX_POINTS).contains(&data.count())) {
            return Err("one of its meshes is empty, or far too large".to_owned());
        }
        self.points += primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
        self.corners += primitive.indices().map_or(0, |indices| indices.count());
        match self.points > MAX_POINTS || self.corners > 3 * MAX_TRIANGLES {
            true => Err(format!("it has more than {MAX_POINTS} vertices or {MAX_TRIANGLES} triangles")),
            false => Ok(()),
        }
    }
}

fn has_faces(primitive: &gltf::Primitive) -> bool {
    matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

fn patch(primitive: &gltf::Primitive, buffers: &[buffer::Data], place: Mat4) -> Result<Patch, String> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data.0[..]));
    let positions: Vec<Vec3> = reader
        .read_positions()
        .ok_or("a mesh's positions lie outside its data")?
        .map(|point| place.transform_point3(point.into()))
        .collect();
    let indices: Vec<u32> = reader
        .read_indices()
        .map_or_else(|| (0..positions.len() as u32).collect(), |indices| indices.into_u32().collect());
    if indices.iter().any(|&index| index as usize >= positions.len())
        || positions.iter().any(|point| !point.is_finite())
    {
        return Err("a mesh has a vertex that is missing or is not a number".to_owned());
    }
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::TriangleStrip => {
            indices.windows(3).zip(0..).map(|(three, at)| [three[at % 2], three[1 - at % 2], three[2]]).collect()
        }
        Mode::TriangleFan => indices.windows(2).skip(1).map(|two| [indices[0], two[0], two[1]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    if place.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    }
    let (material, turn) = (primitive.material(), Mat3::from_mat4(place).inverse().transpose());
    let (surface, count) = (material.pbr_metallic_roughness(), positions.len());
    let set = surface.base_color_texture().map_or(0, |info| info.tex_coord());
    let texture_points = reader.read_tex_coords(set).into_iter().flat_map(|points| points.into_f32().map(Vec2::from));
    let mut patch = Patch {
        normals: reader
            .read_normals()
            .into_iter()
            .flatten()
            .map(|normal| (turn * Vec3::from(normal)).normalize_or(Vec3::Y))
            .collect(),
        texture_points: texture_points.chain(std::iter::repeat(Vec2::ZERO)).take(count).collect(),
        colours: reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgb_f32().map(Vec3::from)).collect(),
        colour: Vec4::from(surface.base_color_factor()).truncate(),
        transparent: material.alpha_mode() == AlphaMode::Blend && surface.base_color_factor()[3] < 0.95,
        positions,
        triangles,
        ..Patch::default()
    };
    if patch.colours.len() != count {
        patch.colours.clear();
    }
    // The format says that a mesh without normals is shaded flat.
    if patch.normals.len() != count {
        patch.facet();
    }
    Ok(patch)
}

fn add_image(scene: &mut Scene, image: &gltf::Image, folder: &Path, buffers: &[buffer::Data]) -> Option<usize> {
    let data = gltf::image::Data::from_source(image.source(), Some(folder), buffers)
        .map_err(|fault| scene.warnings.push(format!("its image {} cannot be read: {fault}", image.index())))
        .ok()?;
    // How many channels, and how many bytes each. Of a deep channel, the last byte is the highest.
    let (channels, depth) = match data.format {
        Format::R8 => (1, 1),
        Format::R8G8 => (2, 1),
        Format::R8G8B8 => (3, 1),
        Format::R8G8B8A8 => (4, 1),
        Format::R16 => (1, 2),
        Format::R16G16 => (2, 2),
        Format::R16G16B16 => (3, 2),
        Format::R16G16B16A16 => (4, 2),
        _ => return None,
    };
    let stride = data.width.max(data.height).div_ceil(MAX_IMAGE).max(1);
    let size = [data.width, data.height].map(|side| side.div_ceil(stride));
    let pixel = |index: u32| {
        let at = (index / size[0] * stride * data.width + index % size[0] * stride) as usize * channels;
        let channel = |number: usize| data.pixels[(at + number + 1) * depth - 1];
        let [red, green, blue] = [0, 1, 2].map(|number| channel(if channels < 3 { 0 } else { number }));
        [red, green, blue, if channels % 2 == 0 { channel(channels - 1) } else { 255 }]
    };
    scene.images.push(Image { size, pixels: (0..size[0] * size[1]).map(pixel).collect() });
    Some(scene.images.len() - 1)
}
