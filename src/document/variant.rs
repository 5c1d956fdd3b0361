//! Saving edits as a variant, which holds only what differs and leaves the original as it is.

use std::path::{Path as FilePath, PathBuf};

use super::{
    Document, Draft, Edit, Error, Revision, Text,
    format::{Variant, lacks_variants},
    game::bases,
    merge::{self, Templates},
    save::{OnConflict, Saved, require_ending},
    storage,
};
use crate::model::{Path, Problem, Severity};

const CHOICE: &str = "estimates.modification";

impl Document {
    /// Where a variant is kept: beside the original, unless its name is a path.
    fn variant_file(&self, named: &FilePath) -> Result<PathBuf, Error> {
        let fault = |problem| Error::new(&self.label, problem);
        let own = self.file().ok_or_else(|| fault(lacks_variants(self.format().about())))?;
        let name = named.file_stem().unwrap_or_default().to_string_lossy();
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_plain {
            let why =
                format!("`{name}` cannot name a variant. Start with a letter, and use only letters, digits and _");
            return Err(fault(Problem::error(why)));
        }
        let is_bare = named.iter().count() == 1;
        if let Some(base) =
            bases::current().folders().iter().find(|base| is_bare && storage::real(own).starts_with(base))
        {
            let why = format!("it lies in the base game, {}. Give the variant a path in your mod", base.display());
            return Err(fault(Problem::error(why)));
        }
        let file = if is_bare { own.with_file_name(named) } else { named.to_owned() };
        Ok(if file.extension().is_some() { file } else { file.with_extension(self.format().about().endings[0]) })
    }

    /// Saves its unsaved edits as a variant of this name, and goes on as that variant.
    pub(crate) fn save_variant(&mut self, named: &FilePath) -> Result<Saved, Error> {
        let file = &self.variant_file(named)?;
        let about = self.format().about();
        require_ending(file, &about.endings[..1], &format!("this vehicle is in the {} format", about.name))?;
        let base = self.saved_as_chosen()?;
        match self.format().variant(&base.texts, &base.reading, file)? {
            Variant::Modification(texts) => {
                let draft = self.with_edits_in(&base, &texts, |index| index == 0)?;
                self.save_modification(draft, file)
            }
            Variant::Files(copy) => {
                let _lock = storage::lock_folder_of(file);
                if file.exists() {
                    return Err(Error::io(file, "save the variant", "that name is taken. Choose another"));
                }
                let mut draft = self.with_edits_in(&base, &copy.texts, |index| !copy.texts[index].stored)?;
                // Its estimates are written down, or they would be made afresh from its own tune.
                draft.texts[copy.texts.len() - 1].stored = false;
                let planned = Revision::new(draft, Some(file), self.present.era)
                    .map_err(|problems| Error::of(file.display(), problems))?;
                // What is read back is compared with the plan, since a variant need not have all of its original's lists.
                let mut variant = self.clone();
                variant.begin_era(&planned);
                let saved = variant.become_copy(copy, planned, file)?;
                *self = Self { label: file.display().to_string(), ..variant };
                Ok(saved)
            }
        }
    }

    /// In its own file, or in a copy in the folder of `file`, where a mod's hides the base game's of the same name.
    fn save_modification(&mut self, mut draft: Draft, file: &FilePath) -> Result<Saved, Error> {
        let own = self.home(0, &draft.texts[0]);
        let home = file.with_file_name(own.file_name().unwrap_or_default());
        if home.exists() && !storage::same_file(&home, own) {
            return Err(Error::io(
                &home,
                "save the variant",
                "that mod has this vehicle already. Make it from that one",
            ));
        }
        // The file goes on opening as it did, so that a later change to it does not land in the variant.
        let choice = Path::of(CHOICE);
        let [was, name] = [&self.on_disk, &draft].map(|draft| choice.get(&draft.reading.values).cloned());
        let [was, name] = [was, name].map(|value| value.unwrap_or_else(|| "".into()));
        draft.set(&choice, &was).map_err(|problem| Error::new(&self.label, problem))?;
        let mut variant = self.clone();
        variant.begin_era(&*self.revision(draft)?);
        let mut saved = variant.save(&home, OnConflict::Refuse)?;
        let note =
            format!("to drive or change it later, choose it with `{CHOICE}={}`", name.as_str().unwrap_or_default());
        saved.remarks.push(Problem::new(Severity::Note, note));
        variant.edit(&choice, Edit::Set(name))?;
        *self = variant;
        Ok(saved)
    }

    /// The saved vehicle under the modification that is chosen now, which a variant starts from.
    fn saved_as_chosen(&self) -> Result<Draft, Error> {
        let mut base = self.on_disk.clone();
        let path = Path::of(CHOICE);
        if let Some(name) = path.get(self.values()).filter(|&name| Some(name) != path.get(&base.reading.values)) {
            base.set(&path, name).map_err(|problem| Error::new(&self.label, problem))?;
        }
        Ok(base)
    }

    /// A variant's `texts` with the unsaved edits, which may change only the sidecar and those that are its own.
    fn with_edits_in(&self, base: &Draft, texts: &[Text], is_own: impl Fn(usize) -> bool) -> Result<Draft, Error> {
        let fault = |problem| Error::new(&self.label, problem);
        let mut draft = Draft::new(self.format(), texts.to_vec()).map_err(fault)?;
        let collisions =
            merge::carry(base, &self.present.draft, &mut draft, Templates::Inlined).map_err(|problem| {
                fault(Problem { message: format!("a variant cannot take this edit: {}", problem.message), ..problem })
            })?;
        if let Some(lost) = collisions.into_iter().find(|collision| collision.there.is_none()) {
            return Err(fault(
                Problem::error("a variant shares this with its original, and cannot change it").at(lost.path),
            ));
        }
        let has = |draft: &Draft, list: &Path| list.get(&draft.reading.values).is_some();
        let is_lost = |list: &&Path| has(&self.present.draft, list) && !has(base, list) && !has(&draft, list);
        if let Some(list) = self.resizable().iter().find(is_lost) {
            return Err(fault(Problem::error("make the variant first, and then add this to it").at(list.clone())));
        }
        let last = texts.len() - 1;
        if let Some(index) = (0..last).find(|&index| !is_own(index) && draft.texts[index] != texts[index]) {
            let why = format!("a variant cannot change what {} gives", texts[index].file.display());
            return Err(fault(Problem::error(why)));
        }
        Ok(draft)
    }
}
