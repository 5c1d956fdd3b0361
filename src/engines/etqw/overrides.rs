//! Changing what the base game or another vehicle's script lends, for this vehicle alone.
//!
//! The game lets no declaration extend or replace one of another file. So a template is written out where the vehicle uses
//! it, and a table or a weapon is copied into the vehicle's script under a name of its own.

use super::{
    companions,
    inline::inline,
    lexer::{Place, Token},
    library::{Declaration, Library},
    rename,
    splice::{self, Change, relined},
    tree::Tree,
};
use crate::{
    document::{Text, storage},
    model::{Path, Problem},
};

const COPIED: [&str; 2] = ["table", "stringMap"];

/// A lent declaration as it is to be in the vehicle's script.
struct Adopted {
    kind: &'static str,
    old_name: String,
    new_name: String,
    text: String,
}

/// Whether this place is in a template, table or weapon that is not the vehicle's to change.
pub(super) fn is_lent(library: &Library, place: Place) -> bool {
    let can_be_lent = |declaration: &Declaration| {
        let extent = library.extent(declaration);
        let is_within = extent.file == place.file && extent.range().contains(&place.start);
        is_within && (declaration.is("template") || COPIED.iter().any(|kind| declaration.is(kind)))
    };
    let is_a_script = || library.all("vehicleDef").any(|vehicle| vehicle.at.file == place.file);
    let is_in_mod = || companions::is_around(&storage::real(&library.texts[0].file), &library.texts[place.file].file);
    place.file > 0 && library.declarations.iter().any(can_be_lent) && (is_a_script() || !is_in_mod())
}

/// Has the vehicle read as it does from the `wanted` texts, which differ from its own only in what is lent. `rename` sets
/// the key at a path to a name.
pub(super) fn take_over(
    texts: &mut [Text],
    wanted: &[Text],
    variant: &str,
    rename: impl Fn(&mut [Text], &Path, &str) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let old = Library::new(texts)?;
    let new = Library::new(wanted)?;
    let uses = written_out(&old, &new, variant)?;
    let copies = adopted(&old, &new, old.vehicle(variant)?.name);
    if uses.is_empty() && copies.is_empty() {
        return Err(Problem::error("a template of another vehicle or of the base game gives this, so inline it first"));
    }
    splice::apply(texts, uses);
    for copy in copies {
        let (change, users) = placed(&Library::new(texts)?, variant, &copy)?;
        splice::apply(texts, [change]);
        users.iter().try_for_each(|user| rename(texts, user, &copy.new_name))?;
    }
    Ok(())
}

/// The vehicle's uses of templates that give something else in `new`, written out as they are there.
fn written_out(old: &Library, new: &Library, variant: &str) -> Result<Vec<Change>, Problem> {
    let entity = old.entity_of(old.vehicle(variant)?.name).map(|entity| entity.at);
    let is_user = |own: &Declaration| own.at.file == 0 && !own.is("template") || Some(own.at) == entity;
    let mut changes = Vec::new();
    for (was, now) in old.declarations.iter().zip(&new.declarations).filter(|pair| is_user(pair.0)) {
        for (before, after) in uses(old, was)?.iter().zip(uses(new, now)?) {
            let is_same = before.iter().map(|token| &token.text).eq(after.iter().map(|token| &token.text));
            let Some(site) = before.first().and_then(|token| token.site).filter(|_| !is_same) else { continue };
            let text = after.first().and_then(|token| token.site).map(|site| inline(new, site)).transpose();
            changes.push((site, text.map_err(Problem::error)?.map(|change| change.1).unwrap_or_default()));
        }
    }
    Ok(changes)
}

/// What each `useTemplate` that is written in the declaration gives.
fn uses<'a>(library: &Library<'a>, declaration: &Declaration) -> Result<Vec<Vec<Token<'a>>>, Problem> {
    let all = library.expand(declaration, &mut Vec::new())?;
    let given = |word: &Token| {
        let is_from = |token: &&Token| token.site.is_some_and(|site| Place { end: word.at.end, ..site } == word.at);
        all.iter().filter(is_from).cloned().collect()
    };
    Ok(library.body(declaration).iter().filter(|token| token.is("useTemplate")).map(given).collect())
}

/// The tables and weapons that are otherwise in `new`.
fn adopted(old: &Library, new: &Library, vehicle: &str) -> Vec<Adopted> {
    let copy = |(was, now): (&Declaration, &Declaration)| {
        let kind = COPIED.into_iter().find(|kind| was.is(kind))?;
        (old.extent(was).of(old.texts) != new.extent(now).of(new.texts)).then(|| {
            let owner = old.all("vehicleDef").find(|owner| owner.at.file == was.at.file).map(|owner| owner.name);
            let new_name = rename::respelt(was.name, owner.unwrap_or(vehicle), vehicle);
            let new_name = rename::unused(&new_name, '_', |name| old.find(kind, name).is_some());
            Adopted { kind, old_name: was.name.to_owned(), text: new.excerpt(now, &new_name), new_name }
        })
    };
    old.declarations.iter().zip(&new.declarations).filter_map(copy).collect()
}

/// Puts the copy where it keeps its place in its list, and gives the keys that name its original.
fn placed(library: &Library, variant: &str, copy: &Adopted) -> Result<(Change, Vec<Path>), Problem> {
    let tree = Tree::whole(library, variant)?;
    let listed = tree.root.all(copy.kind);
    let (before, after) = listed.split_at(listed.iter().position(|item| item.title == copy.old_name).unwrap_or(0));
    let is_own = |place: &Place| place.file == 0;
    let (at, text) = match before.iter().filter_map(|item| item.extent).rfind(is_own) {
        Some(previous) => (previous.end, format!("\n\n{}", copy.text)),
        None => {
            let next = after.iter().filter_map(|item| item.extent).find(is_own);
            (next.unwrap_or(library.vehicle(variant)?.at).start, format!("{}\n\n", copy.text))
        }
    };
    let users = tree.users(copy.kind).into_iter().filter(|user| user.1.eq_ignore_ascii_case(&copy.old_name));
    let change = (Place { file: 0, start: at, end: at }, relined(&text, &library.texts[0]));
    Ok((change, users.map(|user| user.0).collect()))
}
