//! Where the files of a copy go, so that the game loads them: scripts from `vehicles/`, and `.def` files from `def/`.

use std::path::{Path, PathBuf};

use super::{base::Base, companions, library::Library, rename, values::Block};
use crate::{
    document::{
        Text,
        game::{Estimates, Finder, Layout, Placement, Request, bases},
        storage,
    },
    model::Problem,
};

fn is_named(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The folder of the mod that this script is in, if it is in one.
fn mod_folder(script: &Path, may_be_nested: bool) -> Option<&Path> {
    let mut folders = script.ancestors().skip(1).take(if may_be_nested { 3 } else { 1 }).enumerate();
    folders.find_map(|(depth, folder)| {
        let root = folder.parent().filter(|_| is_named(folder, "vehicles"))?;
        (depth == 0 || Finder::below(root, "def").is_some()).then_some(root)
    })
}

/// The file at this path from `root`, in the letter case of whatever part of it exists.
fn within(root: &Path, relative: &Path) -> PathBuf {
    relative.iter().fold(root.to_owned(), |folder, name| {
        name.to_str().and_then(|name| Finder::below(&folder, name)).unwrap_or_else(|| folder.join(name))
    })
}

/// Where the entityDef of a new vehicle goes.
pub(super) fn definition_of(script: &Path, name: &str) -> PathBuf {
    let root = mod_folder(script, true).or(script.parent()).unwrap_or(script);
    within(root, &Path::new("def/vehicles").join(format!("{name}.def")))
}

/// Where a mod keeps a file like this companion.
fn usual_place(companion: &Path) -> PathBuf {
    // Only at the very same path does a mod's file take the place of the base game's.
    let game = companion.ancestors().take(4).find(|folder| is_named(folder, "def")).and_then(Path::parent);
    if let Some(relative) = game.and_then(|game| companion.strip_prefix(game).ok()) {
        return relative.to_owned();
    }
    let name = companion.file_name().unwrap_or_default();
    let folder = companion.parent().unwrap_or(companion);
    let own_folder = match companion.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if is_named(folder, "templates") => "templates",
        Some("def") => "def/vehicles",
        Some("template") => "templates",
        _ => "vehicles",
    };
    Path::new(own_folder).join(name)
}

pub(super) fn layout(request: &Request, estimates: &mut Estimates) -> Result<Layout, Problem> {
    let Request { files, file, .. } = *request;
    let library = Library::new(files.texts)?;
    let original = storage::real(&files.texts[0].file);
    let vehicle = library.vehicle(&original.file_stem().unwrap_or_default().to_string_lossy())?;
    let new_name = request.new_name.map(declared_name);
    let new_name = new_name.filter(|name| !name.eq_ignore_ascii_case(vehicle.name));
    let folder = file.parent().unwrap_or(file);
    let root = mod_folder(file, new_name.is_some());
    let mut layout = Layout::bare(files);
    if root.is_none() && files.texts.len() > 1 {
        layout.warnings.push("the game loads a script only from a mod's `vehicles` folder".to_owned());
    }
    let root = root.unwrap_or(folder);
    let scripts = library.all("vehicleDef").filter(|vehicle| vehicle.at.file == 0);
    let entities: Vec<usize> = scripts.filter_map(|vehicle| Some(library.entity_of(vehicle.name)?.at.file)).collect();
    let included: Vec<usize> =
        library.tokens.iter().flatten().filter_map(|token| library.included(token.included()?)).collect();
    let same_mod = mod_folder(&original, true).or(original.parent()) == Some(root);
    let bases = bases::current();
    let base = Base::new(&bases);
    for (index, placement) in (1..).zip(&mut layout.companions) {
        let companion = &files.texts[index].file;
        let beside_script = original.parent().and_then(|home| companion.strip_prefix(home).ok());
        let home = match beside_script.filter(|_| included.contains(&index)) {
            Some(relative) => within(folder, relative),
            None => within(root, &usual_place(companion)),
        };
        let is_in_base = base.rank(companion).is_some() && !companions::is_around(file, companion);
        let is_own = entities.contains(&index) && new_name.is_none();
        let is_edited = || Text::read(companion).is_ok_and(|stored| stored != files.texts[index]);
        *placement = if is_in_base && !(is_own && is_edited()) {
            Placement::Left
        } else if is_own {
            Placement::Own(home)
        } else if same_mod && companion.starts_with(root) && !included.contains(&index) {
            Placement::Shared(companion.clone())
        } else {
            Placement::Shared(home)
        };
    }
    if let Some(name) = &new_name {
        if library.find("entityDef", &format!("vehicle_{name}")).is_some() {
            return Err(Problem::error(format!("the game has a `vehicle_{name}` already. Choose another name")));
        }
        let renamed = rename::renamed(&library, vehicle.name, name, files.variant);
        layout.main = renamed.script;
        estimates.modification = renamed.variant;
        if let Some((text, &index)) = renamed.definition.zip(entities.iter().find(|&&index| index > 0)) {
            let home = definition_of(file, name);
            layout.added.push(Text { text: text.into(), ..files.texts[index].bound_for(home) });
            drop_if_needless(&mut layout, files.texts, index);
        }
    }
    keep_mesh(request, estimates);
    Ok(layout)
}

/// The original's `.def` goes with a renamed copy only if that needs something else from it, such as the model.
fn drop_if_needless(layout: &mut Layout, texts: &[Text], index: usize) {
    let main = Text { text: layout.main.as_str().into(), ..texts[0].clone() };
    let mut all = [&[main][..], &texts[1..], &layout.added].concat();
    let missing = companions::count_missing(&all);
    all.remove(index);
    if companions::count_missing(&all) == missing {
        layout.companions[index - 1] = Placement::Needless;
    }
}

/// Names the original's mesh as the copy's skeleton, if the copy would not find it.
pub(super) fn keep_mesh(request: &Request, estimates: &mut Estimates) {
    let named = Block(&request.reading.values).text("mesh");
    let mesh = |texts: &[Text]| companions::mesh(named, texts, std::iter::empty());
    let found = mesh(request.files.texts).filter(|_| estimates.skeleton.is_empty());
    if let Some(found) =
        found.filter(|found| mesh(&[request.files.texts[0].bound_for(request.file)]).as_ref() != Some(found))
    {
        estimates.skeleton = found.display().to_string();
    }
}

fn declared_name(stem: &str) -> String {
    stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// All that Skidpad declares for a renamed copy has the copy's name in it.
pub(super) fn has_more(made: &Text, main: &Path, new: &[Text]) -> bool {
    let name = declared_name(&main.file_stem().unwrap_or_default().to_string_lossy()).to_ascii_lowercase();
    let (Ok(old), Ok(new)) = (Library::new(std::slice::from_ref(made)), Library::new(new)) else { return true };
    let is_kept = |own: &str| new.declarations.iter().any(|other| other.name.eq_ignore_ascii_case(own));
    old.declarations.iter().any(|own| !own.name.to_ascii_lowercase().contains(&name) && !is_kept(own.name))
}
