//! The things that a vehicle's file names, and the attributes that use those names.

use std::collections::HashSet;

use roxmltree::{Attribute, Node};

use super::xml;

/// Names are unique within a kind, wherever in the file they are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Named {
    Part,
    Helper,
    Component,
    Seat,
    DamagesGroup,
    Modification,
    Animation,
}

impl Named {
    /// What an element defines, and under which name.
    pub fn defined_by<'a>(element: Node<'a, '_>) -> Option<(Self, &'a str)> {
        let name = xml::attribute(element, "name")?.value();
        Some((Self::listed_in(xml::tag(element.parent_element()?))?, name)).filter(|_| !name.is_empty())
    }

    pub fn listed_in(list: &str) -> Option<Self> {
        let lists = [
            ("Parts", Self::Part),
            ("Helpers", Self::Helper),
            ("Components", Self::Component),
            ("Seats", Self::Seat),
            ("DamagesGroups", Self::DamagesGroup),
            ("Modifications", Self::Modification),
            ("Animations", Self::Animation),
        ];
        lists.into_iter().find(|(tag, _)| list.eq_ignore_ascii_case(tag)).map(|found| found.1)
    }

    /// Whether an attribute holds the name of such a thing. The games say so in its key, or in its list's tag.
    fn is_held_by(self, element: Node, key: &str) -> bool {
        let list = element.parent_element().map_or("", xml::tag);
        let key = if key.eq_ignore_ascii_case("value") { list } else { key }.to_lowercase();
        let words: &[&str] = match self {
            Self::Part => &["part", "param2"],
            Self::Helper => &["helper", "emitters", "soundposition"],
            Self::Component => &["component", "param2"],
            Self::Seat => &["seat", "waitfor"],
            Self::Animation => &["animation", "engine"],
            Self::Modification => &["parent"],
            Self::DamagesGroup => return key == "name" && xml::is(element, "Group"),
        };
        words.iter().any(|word| key.contains(word))
    }

    /// The attributes in and below `within` that use this name.
    pub fn uses<'a, 't>(self, name: &str, within: Node<'a, 't>) -> Vec<(Node<'a, 't>, Attribute<'a, 't>)> {
        let all = within.descendants().flat_map(|node| node.attributes().map(move |attribute| (node, attribute)));
        all.filter(|(node, used)| used.value().eq_ignore_ascii_case(name) && self.is_held_by(*node, used.name()))
            .collect()
    }
}

/// Names that are in use, in lower case.
pub(super) struct Taken(HashSet<String>);

impl Taken {
    /// Every `name` in the file, since helpers, parts and components stand in for each other.
    pub fn names(vehicle: Node) -> Self {
        Self::of(vehicle, &["name"])
    }

    /// With those that an `Elem` asks for in vain, which must not come to life.
    pub fn ids(vehicle: Node) -> Self {
        Self::of(vehicle, &["id", "idRef"])
    }

    fn of(vehicle: Node, keys: &[&str]) -> Self {
        let all = vehicle.descendants().flat_map(|node| keys.iter().filter_map(move |key| xml::attribute(node, key)));
        Self(all.map(|attribute| attribute.value().to_lowercase()).collect())
    }

    /// `like` if that is free, and otherwise with the next number at its end that is.
    pub fn fresh(&mut self, like: &str) -> String {
        let stem = like.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digits = like.len() - stem.len();
        let first = like[stem.len()..].parse::<u32>().map_or(2, u64::from);
        let numbered = (first..).map(|number| format!("{stem}{number:0digits$}", digits = digits.min(9)));
        [like.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.0.insert(name.to_lowercase()))
            .unwrap_or_default()
    }
}
