//! id Tech 4's `.md5mesh`, versions 10 and 11, in its bind pose.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3, vec3};

use super::scene::{Node, Patch, Scene};
use crate::model::schema::clipped;

/// The game's unit of length, in m.
pub(crate) const INCH: f32 = 0.0254;
/// The most weights that one vertex may have.
const MAX_WEIGHTS: usize = 64;
/// Words in the names of materials that the game does not draw as solids.
const UNSEEN: [&str; 5] = ["textures/common/", "textures/effects/", "shadow", "_blade", "nodraw"];

/// From the game's axes (forward, left, up) to the body's (left, up, forward).
pub(crate) fn turned(vector: Vec3) -> Vec3 {
    vec3(vector.y, vector.z, vector.x)
}

struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    /// Brackets only group numbers, so they count as space. Quotes are dropped.
    fn next(&mut self) -> Option<&'a str> {
        let is_space = |letter: char| letter.is_whitespace() || matches!(letter, '(' | ')' | '\u{feff}');
        loop {
            let start = self.rest.trim_start_matches(is_space);
            self.line += self.rest[..self.rest.len() - start.len()].matches('\n').count();
            let (word, rest) = match start.chars().next()? {
                '/' if start.starts_with("//") => {
                    self.rest = start.trim_start_matches(|letter| !matches!(letter, '\n' | '\r'));
                    continue;
                }
                '"' => start[1..].split_once('"')?,
                '{' | '}' => start.split_at(1),
                _ => start
                    .split_at(start.find(|letter| is_space(letter) || "{}".contains(letter)).unwrap_or(start.len())),
            };
            self.rest = rest;
            return Some(word);
        }
    }

    fn word(&mut self) -> Result<&'a str, String> {
        self.next().ok_or_else(|| format!("it ends early, on line {}", self.line))
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T, String> {
        let word = self.word()?;
        word.parse().map_err(|_| format!("line {} has `{word:.40}` where a number belongs", self.line))
    }

    fn vector(&mut self) -> Result<Vec3, String> {
        let vector = vec3(self.number()?, self.number()?, self.number()?);
        (vector.abs().cmplt(Vec3::splat(1e6)).all())
            .then_some(vector)
            .ok_or_else(|| format!("line {} has a number that is out of range", self.line))
    }
}

#[derive(Default)]
struct Mesh<'a> {
    name: &'a str,
    shader: String,
    /// Each one's first weight, and how many it has.
    vertices: Vec<(usize, usize)>,
    triangles: Vec<[usize; 3]>,
    /// Each one's joint, share and place in that joint's axes.
    weights: Vec<(usize, f32, Vec3)>,
}

/// Joints come first among the nodes. Below each is a node for every surface that it carries, under that surface's name.
pub(crate) fn read(bytes: &[u8]) -> Result<Scene, String> {
    let text = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0,
        None => String::from_utf8_lossy(bytes),
    };
    let mut words = Words { rest: &text, line: 1 };
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("MD5Version")) {
        return Err("it does not begin with MD5Version".to_owned());
    }
    let (mut scene, mut poses) = (Scene::default(), Vec::new());
    while let Some(word) = words.next() {
        if word.eq_ignore_ascii_case("joints") && scene.nodes.is_empty() {
            words.word()?;
            poses = joints(&mut words, &mut scene)?;
        } else if word.eq_ignore_ascii_case("mesh") {
            words.word()?;
            let mesh = mesh(&mut words)?;
            if !UNSEEN.iter().any(|word| mesh.shader.contains(word)) {
                let fault = || {
                    format!("the mesh that ends on line {} uses a vertex, weight or joint that it lacks", words.line)
                };
                scene.nodes.extend(surfaces(&mesh, &poses).ok_or_else(fault)?);
            }
        }
    }
    if poses.is_empty() { Err("it has no joints".to_owned()) } else { Ok(scene) }
}

/// Their poses are already in the model's axes, and not in their parents'.
fn joints(words: &mut Words, scene: &mut Scene) -> Result<Vec<(Vec3, Quat)>, String> {
    let mut poses = Vec::new();
    loop {
        let name = words.word()?;
        if name == "}" {
            return Ok(poses);
        }
        let parent = usize::try_from(words.number::<i64>()?).ok().filter(|&parent| parent < poses.len());
        let (position, axis) = (words.vector()?, words.vector()?);
        let w = -(1.0 - axis.length_squared()).max(0.0).sqrt();
        poses.push((position, Quat::from_xyzw(axis.x, axis.y, axis.z, w).normalize()));
        scene.nodes.push(Node { name: name.to_owned(), parent, position: turned(position) * INCH, ..Node::default() });
    }
}

fn mesh<'a>(words: &mut Words<'a>) -> Result<Mesh<'a>, String> {
    let (mut mesh, mut depth) = (Mesh::default(), 1);
    while depth > 0 {
        match words.word()? {
            "{" => depth += 1,
            "}" => depth -= 1,
            "name" => mesh.name = clipped(words.word()?),
            "shader" => mesh.shader = words.word()?.to_lowercase(),
            "vert" => {
                // Its number and its texture point. There are no textures to use that with.
                words.vector()?;
                mesh.vertices.push((words.number()?, words.number()?));
            }
            "tri" => {
                words.word()?;
                mesh.triangles.push([words.number()?, words.number()?, words.number()?]);
            }
            "weight" => {
                words.word()?;
                mesh.weights.push((words.number()?, words.number::<f32>()?.clamp(0.0, 1.0), words.vector()?));
            }
            _ => {}
        }
    }
    Ok(mesh)
}

/// The mesh, split by the joint that weighs most on each triangle.
fn surfaces(mesh: &Mesh, poses: &[(Vec3, Quat)]) -> Option<Vec<Node>> {
    let place = |&(first, count): &(usize, usize)| {
        let weights = mesh.weights.get(first..)?.get(..count.min(MAX_WEIGHTS))?;
        let parts =
            weights.iter().map(|&(joint, share, at)| poses.get(joint).map(|pose| (pose.0 + pose.1 * at) * share));
        let position = parts.sum::<Option<Vec3>>().filter(|position| position.is_finite())?;
        Some((turned(position) * INCH, weights.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0))
    };
    let vertices: Vec<(Vec3, usize)> = mesh.vertices.iter().map(place).collect::<Option<_>>()?;
    let mut by_joint = BTreeMap::<usize, (Patch, BTreeMap<usize, u32>)>::new();
    for &[a, b, c] in &mesh.triangles {
        // One that spans joints goes with the earliest, which is nearest the body, so that no wheel drags it round.
        let joint = vertices.get(a)?.1.min(vertices.get(b)?.1).min(vertices.get(c)?.1);
        let (patch, renumbered) = by_joint.entry(joint).or_default();
        // The game winds its triangles clockwise.
        let triangle = [a, c, b].map(|vertex| {
            *renumbered.entry(vertex).or_insert_with(|| {
                patch.positions.push(vertices[vertex].0);
                patch.positions.len() as u32 - 1
            })
        });
        patch.triangles.push(triangle);
    }
    let (colour, transparent) = look(mesh);
    let node = |(joint, (mut patch, _)): (usize, (Patch, _))| {
        patch.smooth();
        let patch = Patch { texture_points: vec![Vec2::ZERO; patch.positions.len()], colour, transparent, ..patch };
        let position = turned(poses[joint].0) * INCH;
        Node { name: mesh.name.to_owned(), parent: Some(joint), position, patches: vec![patch], ..Node::default() }
    };
    Some(by_joint.into_iter().map(node).collect())
}

/// A colour, and whether it is glass. Materials are not read, so names are all there is to go by.
fn look(mesh: &Mesh) -> (Vec3, bool) {
    let names = format!("{} {}", mesh.name.to_lowercase(), mesh.shader);
    let has = |words: &[&str]| words.iter().any(|word| names.contains(word));
    match () {
        () if has(&["window", "glass"]) => (vec3(0.02, 0.035, 0.05), true),
        () if has(&["wheel", "track", "tyre", "tire"]) && !has(&["arch"]) => (Vec3::splat(0.035), false),
        () if has(&["weapons/", "wishbone", "suspension", "spring"]) => (Vec3::splat(0.08), false),
        () => (vec3(0.17, 0.19, 0.11), false),
    }
}
