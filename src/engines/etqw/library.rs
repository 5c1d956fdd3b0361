//! The declarations of all of a vehicle's texts. The game knows them by type and name, whichever file they are in.

use std::{cell::Cell, collections::HashMap, ops::Range, path::Path};

use super::lexer::{self, Cursor, Place, Sort, Token};
use crate::{document::Text, model::Problem};

/// The most parents that an entityDef may have, all told.
const MAX_ANCESTORS: usize = 64;
const MAX_DECLARATIONS: usize = 20_000;

pub(super) struct Declaration<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub at: Place,
    /// Where its name is written, without quotes.
    pub name_at: Place,
    /// Among its file's tokens, with the braces.
    body: Range<usize>,
}

pub(super) struct Library<'a> {
    pub texts: &'a [Text],
    pub tokens: Vec<Vec<Token<'a>>>,
    pub declarations: Vec<Declaration<'a>>,
    /// The first declaration of each type and name, both in lower case.
    named: HashMap<[String; 2], usize>,
    /// How many bytes templates and includes have produced so far.
    pub produced: Cell<usize>,
}

/// An entityDef, with its templates written out.
pub(super) struct Entity<'a> {
    pub name: &'a str,
    pub pairs: Vec<[Token<'a>; 2]>,
    pub close: Place,
}

/// A declaration that is named and not found.
pub(super) struct Missing {
    pub kind: &'static str,
    pub name: String,
    pub at: Place,
}

impl Declaration<'_> {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

impl<'a> Library<'a> {
    pub fn new(texts: &'a [Text]) -> Result<Self, Problem> {
        let tokens = (0..texts.len()).map(|file| lexer::tokens(texts, file)).collect::<Result<Vec<_>, _>>()?;
        let mut declarations = Vec::new();
        for (file, all) in tokens.iter().enumerate() {
            let mut cursor = Cursor { rest: all, last: Place { file, start: 0, end: 0 }, texts };
            while let Some(first) = cursor.rest.first() {
                if first.sort == Sort::Raw {
                    cursor.next();
                    continue;
                }
                let kind = cursor.text("a declaration, such as `vehicleDef name { }`")?;
                let name =
                    if cursor.rest.first().is_some_and(|next| next.is("{")) { kind } else { cursor.text("a name")? };
                let start = all.len() - cursor.rest.len();
                cursor.block()?;
                let body = start..all.len() - cursor.rest.len();
                let at = kind.at;
                declarations.push(Declaration {
                    kind: kind.source.of(texts),
                    name: name.source.of(texts),
                    at,
                    name_at: name.source,
                    body,
                });
                if declarations.len() > MAX_DECLARATIONS {
                    return Err(at.error(texts, format!("there are more than {MAX_DECLARATIONS} declarations")));
                }
            }
        }
        let named = declarations
            .iter()
            .enumerate()
            .rev()
            .map(|(index, own)| ([own.kind, own.name].map(str::to_ascii_lowercase), index))
            .collect();
        Ok(Self { texts, tokens, declarations, named, produced: Cell::new(0) })
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(move |declaration| declaration.is(kind))
    }

    pub fn find(&self, kind: &str, name: &str) -> Option<&Declaration<'a>> {
        self.named.get(&[kind, name].map(str::to_ascii_lowercase)).map(|&index| &self.declarations[index])
    }

    /// Its tokens as they are written, with the braces.
    pub fn body(&self, declaration: &Declaration) -> &[Token<'a>] {
        &self.tokens[declaration.at.file][declaration.body.clone()]
    }

    /// From its type to its closing brace.
    pub fn extent(&self, declaration: &Declaration) -> Place {
        Place { end: self.body(declaration).last().map_or(declaration.at, |close| close.at).end, ..declaration.at }
    }

    /// Its text, under another name.
    pub fn excerpt(&self, declaration: &Declaration, name: &str) -> String {
        let extent = self.extent(declaration);
        let before = Place { end: declaration.name_at.start, ..extent };
        let after = Place { start: declaration.name_at.end, ..extent };
        [before.of(self.texts), name, after.of(self.texts)].concat()
    }

    pub fn cursor<'t>(&self, rest: &'t [Token<'a>], last: Place) -> Cursor<'t, 'a> {
        Cursor { rest, last, texts: self.texts }
    }

    /// The main text's vehicleDef of this name, or else its first.
    pub fn vehicle(&self, name: &str) -> Result<&Declaration<'a>, Problem> {
        let own = || self.all("vehicleDef").filter(|declaration| declaration.at.file == 0);
        let found = own().find(|declaration| declaration.name.eq_ignore_ascii_case(name)).or_else(|| own().next());
        found.ok_or_else(|| Problem::error("there is no vehicleDef in this file"))
    }

    /// The value written after this key or keyword in the declaration itself.
    pub fn written(&self, declaration: &Declaration, key: &str) -> Option<&Token<'a>> {
        let pair = self.body(declaration).windows(2).rfind(|pair| pair[0].text.eq_ignore_ascii_case(key))?;
        Some(&pair[1])
    }

    /// The entityDef that spawns this vehicle: one that names its script, or else one that is named after it.
    pub fn entity_of(&self, vehicle: &str) -> Option<&Declaration<'a>> {
        let names_it = |entity: &&Declaration| {
            self.written(entity, "vs_vehicleScript").is_some_and(|script| script.text.eq_ignore_ascii_case(vehicle))
        };
        let namesake = self.find("entityDef", &format!("vehicle_{vehicle}"));
        namesake.filter(names_it).or_else(|| self.all("entityDef").find(names_it)).or(namesake)
    }

    /// A declaration of quoted keys with values.
    pub fn entity(&self, declaration: &Declaration<'a>, missing: &mut Vec<Missing>) -> Result<Entity<'a>, Problem> {
        let tokens = self.expand(declaration, missing)?;
        let (inside, close) = self.cursor(&tokens, declaration.at).block()?;
        Ok(Entity { name: declaration.name, pairs: pairs(inside)?, close: close.at })
    }

    /// The entityDef, then its ancestors in the order that they fill its gaps.
    pub fn lineage(&self, own: &Declaration<'a>, missing: &mut Vec<Missing>) -> Result<Vec<Entity<'a>>, Problem> {
        let mut all = Vec::new();
        self.climb(own, &mut Vec::new(), &mut all, missing)?;
        Ok(all)
    }

    fn climb(
        &self,
        own: &Declaration<'a>,
        heirs: &mut Vec<&'a str>,
        all: &mut Vec<Entity<'a>>,
        missing: &mut Vec<Missing>,
    ) -> Result<(), Problem> {
        let entity = self.entity(own, missing)?;
        let inherits = |key: &Token| key.text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("inherit"));
        let parents: Vec<_> =
            entity.pairs.iter().filter(|pair| inherits(&pair[0])).map(|pair| pair[1].clone()).collect();
        all.push(entity);
        heirs.push(own.name);
        for name in parents.iter().filter(|name| !name.text.is_empty()) {
            match self.find("entityDef", &name.text) {
                None => missing.push(Missing { kind: "entityDef", name: name.text.to_string(), at: name.at }),
                Some(parent) if heirs.contains(&parent.name) => {
                    let circle = format!("{} → {}", heirs.join(" → "), parent.name);
                    return Err(name.at.error(self.texts, format!("these entityDefs inherit in a cycle: {circle}")));
                }
                Some(parent) if all.iter().any(|seen| seen.name == parent.name) => {}
                Some(_) if all.len() > MAX_ANCESTORS => {
                    return Err(name.at.error(self.texts, format!("this has more than {MAX_ANCESTORS} ancestors")));
                }
                Some(parent) => self.climb(parent, heirs, all, missing)?,
            }
        }
        heirs.pop();
        Ok(())
    }

    /// Whether the text at `source` stands in quotation marks of its own.
    pub fn is_quoted(&self, source: Place) -> bool {
        let tokens = &self.tokens[source.file];
        tokens
            .binary_search_by_key(&source.start, |token| token.source.start)
            .is_ok_and(|found| tokens[found].sort == Sort::Quoted)
    }

    /// The text that an `#include` names.
    pub fn included(&self, name: &str) -> Option<usize> {
        let name = name.replace('\\', "/").to_lowercase();
        let tail = Path::new(name.trim_start_matches(['.', '/']));
        let ends_with = |tail: &Path| {
            self.texts.iter().position(|text| Path::new(&text.file.to_string_lossy().to_lowercase()).ends_with(tail))
        };
        ends_with(tail).or_else(|| ends_with(Path::new(tail.file_name()?)))
    }

    /// Follows the includes from `file`, which `trail` leads to. Those that are `cleared` lead into no cycle.
    pub fn check_includes(&self, file: usize, trail: &mut Vec<usize>, cleared: &mut Vec<usize>) -> Result<(), Problem> {
        trail.push(file);
        for (token, next) in
            self.tokens[file].iter().filter_map(|token| Some((token, self.included(token.included()?)?)))
        {
            if trail.contains(&next) {
                let name = |&file: &usize| self.texts[file].file.file_name().unwrap_or_default().to_string_lossy();
                let circle = trail.iter().chain([&next]).map(name).collect::<Vec<_>>().join(" → ");
                return Err(token.at.error(self.texts, format!("these files include each other in a cycle: {circle}")));
            } else if !cleared.contains(&next) {
                self.check_includes(next, trail, cleared)?;
            }
        }
        cleared.extend(trail.pop());
        Ok(())
    }
}

/// The keys and values of a dict.
pub(super) fn pairs<'a>(mut cursor: Cursor<'_, 'a>) -> Result<Vec<[Token<'a>; 2]>, Problem> {
    let mut all = Vec::new();
    while let Some(key) = cursor.rest.first() {
        if key.sort != Sort::Quoted {
            let hint = if key.is(",") { " (a number takes a point, and not a decimal comma)" } else { "" };
            return Err(cursor.wanted(&format!("a key in straight quotation marks{hint}")));
        }
        cursor.next();
        all.push([key.clone(), cursor.text(&format!("a value for `{:.60}`", key.text))?.clone()]);
    }
    Ok(all)
}
