//! ActorX's skeletal meshes, `.psk`, which Unreal Engine 2 imports and its tools export.
//!
//! A file is a row of chunks, each a name, a record size and a count. Its axes are right-handed: +X forward, +Y left,
//! +Z up.

use glam::{Quat, Vec2, Vec3, vec3};

use super::scene::{Node, Patch, Scene};

/// UT2004's scale, which meshes are read at. A game with another multiplies it.
pub(crate) const METRES_PER_UNIT: f32 = 0.01875;
const HEADER: usize = 32;

/// Its records, which are at least as long as [`chunk`] was asked for.
type Records<'a> = std::slice::ChunksExact<'a, u8>;

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

fn half_word(bytes: &[u8], at: usize) -> u32 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn floats<const N: usize>(bytes: &[u8], at: usize) -> [f32; N] {
    std::array::from_fn(|index| f32::from_bits(word(bytes, at + 4 * index)))
}

fn name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}

fn in_body(point: Vec3) -> Result<Vec3, String> {
    let turned = vec3(point.y, point.z, point.x) * METRES_PER_UNIT;
    if turned.is_finite() { Ok(turned) } else { Err("it holds a position that is not a number".to_owned()) }
}

/// The records of the chunk of this name. There are none if the file lacks it.
fn chunk<'a>(mut bytes: &'a [u8], wanted: &str, least: usize) -> Result<Records<'a>, String> {
    while !bytes.is_empty() {
        let (header, rest) = bytes.split_at_checked(HEADER).ok_or("it is cut short")?;
        let (found, size, count) = (name(&header[..20]), word(header, 24) as usize, word(header, 28) as usize);
        let parts = size.checked_mul(count).and_then(|length| rest.split_at_checked(length));
        let (records, rest) = parts.ok_or_else(|| format!("it is cut short in its chunk {found}"))?;
        if found == wanted && count > 0 {
            let short = || format!("the records of its chunk {found} are too short");
            return if size < least { Err(short()) } else { Ok(records.chunks_exact(size)) };
        }
        bytes = rest;
    }
    Ok(bytes.chunks_exact(least))
}

fn bones(bytes: &[u8]) -> Result<Vec<Node>, String> {
    let (mut nodes, mut poses) = (Vec::new(), Vec::<(Quat, Vec3)>::new());
    for record in chunk(bytes, "REFSKELT", 104)? {
        let (name, parent) = (name(&record[..64]), (!nodes.is_empty()).then(|| word(record, 72) as usize));
        let turn = Quat::from_vec4(glam::Vec4::from_array(floats(record, 76)).normalize_or(glam::Vec4::W));
        let offset = Vec3::from_array(floats(record, 92));
        // Every rotation but the root's is stored inverted.
        let pose = match parent.map(|parent| poses.get(parent)) {
            None => (turn, offset),
            Some(Some(&(above, at))) => ((above * turn.conjugate()).normalize(), at + above * offset),
            Some(None) => return Err(format!("its bone `{name}` comes before its parent")),
        };
        poses.push(pose);
        nodes.push(Node { name, parent, position: in_body(pose.1)?, ..Node::default() });
    }
    Ok(nodes)
}

fn mesh(bytes: &[u8]) -> Result<Patch, String> {
    let points = chunk(bytes, "PNTS0000", 12)?.map(|record| in_body(Vec3::from_array(floats(record, 0))));
    let points = points.collect::<Result<Vec<_>, _>>()?;
    let mut patch = Patch { colour: Vec3::splat(0.5), ..Patch::default() };
    for wedge in chunk(bytes, "VTXW0000", 12)? {
        // In a small mesh the upper half of the index is padding, which some exporters leave unset.
        let point = if points.len() > 1 << 16 { word(wedge, 0) } else { half_word(wedge, 0) };
        patch.positions.push(*points.get(point as usize).ok_or("a corner names a point that it lacks")?);
        patch.texture_points.push(Vec2::from_array(floats(wedge, 4)));
    }
    let small = chunk(bytes, "FACE0000", 6)?.map(|face| [4, 2, 0].map(|at| half_word(face, at)));
    patch.triangles =
        small.chain(chunk(bytes, "FACE3200", 12)?.map(|face| [8, 4, 0].map(|at| word(face, at)))).collect();
    if patch.triangles.iter().flatten().any(|&corner| corner as usize >= patch.positions.len()) {
        return Err("a face names a corner that it lacks".to_owned());
    }
    patch.smooth();
    Ok(patch)
}

/// The bones as nodes, with the whole mesh on the root.
pub(crate) fn read(bytes: &[u8]) -> Result<Scene, String> {
    if !bytes.starts_with(b"ACTRHEAD") {
        return Err("it is not an ActorX mesh".to_owned());
    }
    let (mut nodes, mesh) = (bones(bytes)?, mesh(bytes)?);
    let root = nodes.first_mut().ok_or("it has no bones")?;
    root.patches.extend(Some(mesh).filter(|mesh| !mesh.triangles.is_empty()));
    Ok(Scene { nodes, ..Scene::default() })
}
