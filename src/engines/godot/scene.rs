//! A scene's tree of nodes, with its instances and its base resolved.

use std::{collections::HashMap, ops::Range};

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};

use super::{
    companions::{self, PROJECT},
    syntax::{self, Pair, Section, located, unquoted},
};
use crate::{document::Text, model::Problem};

const MAX_NODES: usize = 50_000;
const MAX_DEPTH: usize = 32;

/// A section, as its text and its place there.
pub(super) type Layer = (usize, usize);

#[derive(Debug, Default)]
pub(super) struct Node<'a> {
    pub name: &'a str,
    /// As Godot 3 spells it, without `3D`.
    pub class: &'a str,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The sections that give it values, the deepest base first.
    pub layers: Vec<Layer>,
    /// If it is an instance, the nodes that came with it.
    pub brought: Range<usize>,
    /// The file that it is an instance of, if that is no text scene or is missing, and the text that names it.
    pub unread: Option<(&'a str, usize)>,
}

pub(super) struct Scene<'a> {
    pub texts: &'a [Text],
    pub files: Vec<Vec<Section<'a>>>,
    /// Parents come first.
    pub nodes: Vec<Node<'a>>,
    /// Overrides of nodes that are not there.
    pub strays: Vec<Layer>,
    by_name: HashMap<(usize, &'a str), usize>,
    by_id: HashMap<(usize, &'a str, &'a str), usize>,
}

fn plain(class: &str) -> &str {
    class.strip_suffix("3D").unwrap_or(class)
}

impl<'a> Scene<'a> {
    pub fn new(texts: &'a [Text]) -> Result<Self, Problem> {
        let parse = |(index, text): (usize, &'a Text)| {
            syntax::parse(&text.text).map_err(|(offset, why)| located(Problem::error(why), texts, index, offset))
        };
        let files: Vec<_> = texts.iter().enumerate().map(parse).collect::<Result<_, _>>()?;
        let format = files[0].get(1).filter(|first| first.tag == "gd_scene").map(|first| first.attribute("format"));
        match format {
            Some(Some("2" | "3" | "4")) => {}
            Some(_) => {
                return Err(Problem::error("only the scenes of Godot 3 and 4 can be read: formats 2 to 4").on_line(1));
            }
            None => return Err(Problem::error("a Godot scene begins with `[gd_scene`").on_line(1)),
        }
        let sections = files
            .iter()
            .enumerate()
            .flat_map(|(text, file)| file.iter().enumerate().map(move |(index, section)| (text, index, section)));
        let by_id = sections
            .filter_map(|(text, index, section)| Some(((text, section.tag, section.attribute("id")?), index)))
            .collect();
        let mut scene = Self { texts, files, nodes: Vec::new(), strays: Vec::new(), by_name: HashMap::new(), by_id };
        scene.instantiate(0, None, &mut Vec::new())?;
        Ok(scene)
    }

    /// Whether a text was written by Godot 3.
    pub fn is_old(&self, text: usize) -> bool {
        self.files[text].get(1).and_then(|first| first.attribute("format")) == Some("2")
    }

    pub fn section(&self, (text, index): Layer) -> &Section<'a> {
        &self.files[text][index]
    }

    pub fn fault(&self, problem: Problem, layer: Layer) -> Problem {
        located(problem, self.texts, layer.0, self.section(layer).header.start)
    }

    /// Adds a text's nodes, with its root under a parent and by a name if it is given those.
    fn instantiate(
        &mut self,
        text: usize,
        place: Option<(usize, &'a str)>,
        within: &mut Vec<usize>,
    ) -> Result<(), Problem> {
        within.push(text);
        let root = self.nodes.len();
        for index in 0..self.files[text].len() {
            let layer = (text, index);
            let section = self.section(layer);
            let Some(name) = section.attribute("name").filter(|_| section.tag == "node") else { continue };
            let (class, instance) = (section.attribute("type"), section.attribute("instance"));
            let own_place = match section.attribute("parent") {
                _ if self.nodes.len() == root => Some(place),
                parent => parent.and_then(|path| self.find(root, path)).map(|parent| Some((parent, name))),
            };
            let known = own_place.flatten().and_then(|place| self.overridden(place, section.attribute("unique_id")));
            let twin =
                own_place.flatten().and_then(|place| self.by_name.get(&place)).filter(|_| class.or(instance).is_some());
            if twin.is_some_and(|&twin| self.nodes[twin].layers.last().is_some_and(|last| last.0 == text)) {
                return Err(self
                    .fault(Problem::error(format!("two nodes of one parent are called `{name}`. Rename one")), layer));
            }
            let node = self.nodes.len();
            match (own_place, instance, class, known) {
                (Some(place), Some(instance), ..) => self.instance(layer, instance, (place, name), within)?,
                (Some(place), None, Some(class), _) => self.add(place, name, plain(class)),
                (_, None, None, Some(known)) => self.nodes[known].layers.push(layer),
                _ => self.strays.push(layer),
            }
            self.nodes.get_mut(node).into_iter().for_each(|node| node.layers.push(layer));
            if self.nodes.len() > MAX_NODES {
                return Err(self.fault(Problem::error(format!("the scene has more than {MAX_NODES} nodes")), layer));
            }
        }
        within.pop();
        Ok(())
    }

    fn overridden(&self, (parent, name): (usize, &'a str), id: Option<&str>) -> Option<usize> {
        let has_id = |&child: &usize| {
            id.is_some()
                && self.nodes[child].layers.iter().any(|&layer| self.section(layer).attribute("unique_id") == id)
        };
        let by_id = || self.nodes[parent].children.iter().copied().take(256).find(has_id);
        self.by_name.get(&(parent, name)).copied().or_else(by_id)
    }

    fn instance(
        &mut self,
        layer: Layer,
        reference: &str,
        (place, name): (Option<(usize, &'a str)>, &'a str),
        within: &mut Vec<usize>,
    ) -> Result<(), Problem> {
        let node = self.nodes.len();
        let resource = self.referred(layer.0, reference).map(|resource| self.section(resource));
        let path = resource.and_then(|resource| resource.attribute("path")).unwrap_or("a file that it does not list");
        match resource.and_then(|resource| self.text_of(resource)) {
            Some(text) if within.contains(&text) || within.len() > MAX_DEPTH => {
                let why = format!("{path} is an instance within itself, or more than {MAX_DEPTH} deep");
                return Err(self.fault(Problem::error(why), layer));
            }
            Some(text) => self.instantiate(text, place, within)?,
            None => {}
        }
        if self.nodes.len() == node {
            self.add(place, name, "");
            self.nodes[node].unread = Some((path, layer.0));
        }
        self.nodes[node].name = place.map_or(name, |place| place.1);
        self.nodes[node].brought = node + 1..self.nodes.len();
        Ok(())
    }

    fn add(&mut self, place: Option<(usize, &'a str)>, name: &'a str, class: &'a str) {
        let node = self.nodes.len();
        if let Some(place) = place {
            self.by_name.insert(place, node);
            self.nodes[place.0].children.push(node);
        }
        self.nodes.push(Node {
            name: place.map_or(name, |place| place.1),
            class,
            parent: place.map(|place| place.0),
            ..Node::default()
        });
    }

    pub fn find(&self, from: usize, path: &'a str) -> Option<usize> {
        path.split('/').try_fold(from, |node, name| match name {
            "." | "" => Some(node),
            ".." => self.nodes[node].parent,
            name => self.by_name.get(&(node, name)).copied(),
        })
    }

    /// The node, its parent, and so on up.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// From the root, as a header's `parent` spells it.
    pub fn path(&self, node: usize) -> String {
        let mut names: Vec<&str> =
            self.ancestry(node).filter(|&node| node > 0).map(|node| self.nodes[node].name).collect();
        names.reverse();
        if names.is_empty() { ".".to_owned() } else { names.join("/") }
    }

    pub fn children_of_class(&self, node: usize, class: &str) -> Vec<usize> {
        self.nodes[node].children.iter().copied().filter(|&child| self.nodes[child].class == class).collect()
    }

    /// The section that `SubResource(id)` or `ExtResource(id)` means in a text.
    fn referred(&self, text: usize, reference: &str) -> Option<Layer> {
        let (kind, mut arguments) = syntax::call(reference)?;
        let tag = if kind == "SubResource" { "sub_resource" } else { "ext_resource" };
        Some((text, *self.by_id.get(&(text, tag, unquoted(arguments.next()?)))?))
    }

    /// The uid wins over the path.
    fn text_of(&self, resource: &Section) -> Option<usize> {
        let by_uid = resource
            .attribute("uid")
            .and_then(|uid| self.texts.iter().rposition(|text| companions::uid(&text.text) == Some(uid)));
        by_uid.or_else(|| {
            self.texts
                .iter()
                .rposition(|text| resource.attribute("path").is_some_and(|path| companions::is_named(text, path)))
        })
    }

    /// The last of these sections that gives a key, and its pair.
    pub fn pair(&self, layers: &[Layer], key: &str) -> Option<(Layer, &Pair<'a>)> {
        layers.iter().rev().find_map(|&layer| Some((layer, self.section(layer).pair(key)?)))
    }

    /// The resource that a node's key names: its class, and its section if that could be read.
    pub fn resource(&self, node: usize, key: &str) -> Option<(&'a str, Option<Layer>)> {
        let (layer, pair) = self.pair(&self.nodes[node].layers, key)?;
        let named = self.referred(layer.0, pair.value)?;
        let section = self.section(named);
        let in_own_file =
            |text: usize| Some((text, self.files[text].iter().position(|section| section.tag == "resource")?));
        let values =
            if section.tag == "sub_resource" { Some(named) } else { self.text_of(section).and_then(in_own_file) };
        Some((plain(section.attribute("type")?), values))
    }

    pub fn project(&self) -> Option<usize> {
        self.texts.iter().skip(1).position(|text| text.file.ends_with(PROJECT)).map(|index| index + 1)
    }

    /// The project's sections of this name.
    pub fn settings(&self, tag: &str) -> Vec<Layer> {
        let of = |text: usize| (0..self.files[text].len()).map(move |index| (text, index));
        self.project().into_iter().flat_map(of).filter(|&layer| self.section(layer).tag == tag).collect()
    }

    /// Within its parent.
    pub fn transform(&self, node: usize) -> Result<Affine3A, Problem> {
        let numbers = |key: &str, count: usize| {
            let Some((layer, pair)) = self.pair(&self.nodes[node].layers, key) else { return Ok(None) };
            let numbers =
                syntax::numbers(pair.value).filter(|all| all.len() == count && all.iter().all(|one| one.abs() < 1e6));
            let fault = || {
                located(
                    Problem::error(format!("`{key}` must have {count} numbers below a million, like 0.5")),
                    self.texts,
                    layer.0,
                    pair.start,
                )
            };
            numbers.map(Some).ok_or_else(fault)
        };
        let vector = |key| Ok::<_, Problem>(numbers(key, 3)?.map(|all| Vec3::from_slice(&all)));
        let mut transform = match numbers("transform", 12)? {
            Some(all) => {
                Affine3A::from_mat3_translation(Mat3::from_cols_slice(&all).transpose(), Vec3::from_slice(&all[9..]))
            }
            None => {
                let turn = vector("rotation_degrees")?.unwrap_or_default().map(f32::to_radians);
                let rotation = Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
                Affine3A::from_scale_rotation_translation(vector("scale")?.unwrap_or(Vec3::ONE), rotation, Vec3::ZERO)
            }
        };
        transform.translation = vector("position")?.map_or(transform.translation, Into::into);
        Ok(transform)
    }

    /// Within `above`, which is one of its ancestors.
    pub fn transform_within(&self, node: usize, above: usize) -> Result<Affine3A, Problem> {
        let mut chain = self.ancestry(node).take_while(|&node| node != above);
        chain.try_fold(Affine3A::IDENTITY, |inner, node| Ok(self.transform(node)? * inner))
    }
}
