//! The keys that Skidpad knows, and their values in a scene.

use std::sync::LazyLock;

use glam::Vec3;
use serde_json::Value;

use super::{
    scene::{Layer, Scene},
    syntax,
};
use crate::{
    document::game::keys,
    model::{
        Problem,
        schema::{Kind, num, to_value},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Float,
    Int,
    Bool,
    Vector,
    /// The last three numbers of a node's `transform`.
    Position,
    Text,
}

pub(super) type Key = keys::Key<Form>;

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    keys::parse(include_str!("keys.txt"), num("", (0.0, 1.0), (-1e9, 1e9)), |form| match form {
        "float" => Form::Float,
        "int" => Form::Int,
        "bool" => Form::Bool,
        "vector" => Form::Vector,
        "position" => Form::Position,
        _ => Form::Text,
    })
});

impl Form {
    pub fn kind(self) -> Kind {
        match self {
            Self::Float => Kind::Number,
            Self::Int => Kind::Integer,
            Self::Bool => Kind::Bool,
            Self::Vector | Self::Position => Kind::Vector,
            Self::Text => Kind::Text,
        }
    }

    /// Or what it should have been like.
    pub fn parse(self, text: &str) -> Result<Value, &'static str> {
        match self {
            Self::Float => syntax::number(text).map(|number| to_value(&number)).ok_or("a number, like 0.5"),
            Self::Int => syntax::number(text).map(|number| (number as i64).into()).ok_or("a whole number"),
            Self::Bool => text.parse::<bool>().map(Value::from).map_err(|_| "true or false"),
            Self::Vector | Self::Position => syntax::numbers(text)
                .filter(|all| all.len() == 3)
                .map(|all| to_value(&all))
                .ok_or("like Vector3(0, 0.5, 0)"),
            // Godot's escapes are JSON's, and it also lets a string run over several lines.
            Self::Text => Ok(serde_json::from_str(text).unwrap_or_else(|_| syntax::unquoted(text).to_owned()).into()),
        }
    }
}

/// A node, a resource or the project's settings.
#[derive(Debug, Clone)]
pub(super) struct Object<'a> {
    pub class: &'a str,
    pub layers: Vec<Layer>,
    /// The node that it is, or whose shape it is.
    pub node: Option<usize>,
}

/// As the property tree has it. The project's keys lose their group.
pub(super) fn shown_name(key: &Key) -> &'static str {
    key.name.rsplit('/').next().unwrap_or(key.name)
}

impl<'a> Scene<'a> {
    pub fn object(&self, node: usize) -> Object<'a> {
        Object { class: self.nodes[node].class, layers: self.nodes[node].layers.clone(), node: Some(node) }
    }

    /// A `CollisionShape3D`'s resource, if it could be read.
    pub fn shape(&self, node: usize) -> Option<Object<'a>> {
        let (class, layer) = self.resource(node, "shape")?;
        Some(Object { class, layers: vec![layer?], node: Some(node) })
    }

    pub fn physics(&self) -> Object<'a> {
        Object { class: "physics", layers: self.settings("physics"), node: None }
    }

    /// Those that this version of Godot has, each with its default.
    pub fn keys(&self, class: &'a str) -> impl Iterator<Item = (&'static Key, &'static str)> {
        let features = self.pair(&self.settings("application"), "config/features");
        let is_4_0 = features.is_some_and(|(_, pair)| pair.value.contains("\"4.0\""));
        KEYS.iter().filter(move |key| key.scope == class).filter_map(move |key| {
            let (new, old) = key.default.split_once(" or ").unwrap_or((key.default, key.default));
            let is_old = self.is_old(0) || is_4_0 && key.name == "suspension_travel";
            Some((key, if is_old { old } else { new })).filter(|own| own.1 != "-")
        })
    }

    /// Null if this version has no such key.
    pub fn value(&self, object: &Object<'a>, name: &str) -> Result<Value, Problem> {
        let Some((key, default)) = self.keys(object.class).find(|(key, _)| key.name == name) else {
            return Ok(Value::Null);
        };
        if let Some(node) = object.node.filter(|_| key.form == Form::Position) {
            return Ok(to_value(&Vec3::from(self.transform(node)?.translation)));
        }
        let Some((layer, pair)) = self.pair(&object.layers, name) else {
            return Ok(key.form.parse(default).unwrap_or_default());
        };
        key.form.parse(pair.value).map_err(|like| {
            syntax::located(Problem::error(format!("`{name}` must be {like}")), self.texts, layer.0, pair.start)
        })
    }

    /// This and the next two are for a scene that has been read without fault.
    pub fn number(&self, object: &Object<'a>, name: &str) -> f32 {
        self.value(object, name).ok().and_then(|value| value.as_f64()).unwrap_or(0.0) as f32
    }

    pub fn is_on(&self, object: &Object<'a>, name: &str) -> bool {
        self.value(object, name).is_ok_and(|value| value == true)
    }

    pub fn vector(&self, object: &Object<'a>, name: &str) -> Vec3 {
        self.value(object, name).ok().and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default()
    }
}
