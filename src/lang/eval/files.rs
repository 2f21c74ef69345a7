//! Reads a claim file together with those that it imports.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::lemmas::check_uses;
use super::scope::check_names;
use crate::Error;
use crate::lang::limits;
use crate::lang::syntax::{At, Diagnostic, Located, Module, Name, Source, parse_file};

/// Parses and checks the file `name`, if it could be read.
pub(crate) fn read_module(name: &str, source: crate::Result<Source>) -> Located<Module> {
    Importer::default().read(name, source)
}

/// Reads what the text of an expression imports.
pub(super) fn add_imports(module: &mut Module) -> Located<()> {
    Importer::default().add_imports(module)
}

/// Files are told apart by their real paths.
#[derive(Default)]
struct Importer {
    finished: HashMap<PathBuf, Arc<Module>>,
    /// Each imports the next.
    unfinished: Vec<(Option<PathBuf>, String)>,
}

impl Importer {
    fn read(&mut self, name: &str, source: crate::Result<Source>) -> Located<Module> {
        let source = source.map_err(|error| match error {
            Error::Invalid(cause) => Error::Invalid(format!("cannot read {name}: {cause}")).into(),
            error => Diagnostic::from(error).with_note(format!("in {name}")),
        })?;
        let mut module = parse_file(source)?;
        self.unfinished.push((Path::new(name).canonicalize().ok(), name.to_owned()));
        self.add_imports(&mut module)?;
        self.unfinished.pop();
        check_names(&module, None, &[])?;
        check_uses(&module).map_err(|error| error.within(&module.source))?;
        Ok(module)
    }

    fn add_imports(&mut self, module: &mut Module) -> Located<()> {
        for Name { text, span } in std::mem::take(&mut module.imports) {
            let file = self.import(&module.source.folder().join(text));
            let added = file.and_then(|file| {
                file.imported.iter().chain([&file]).try_for_each(|file| add(module, file))
            });
            added.at(span).map_err(|error| error.within(&module.source))?;
        }
        Ok(())
    }

    fn import(&mut self, path: &Path) -> Located<Arc<Module>> {
        let name = path.display().to_string();
        let unreadable = |cause: String| Error::Invalid(format!("cannot read {name}: {cause}"));
        let real = path.canonicalize().map_err(|error| unreadable(error.to_string()))?;
        if !real.is_file() {
            return Err(unreadable("it is not a file".into()).into());
        }
        if let Some(file) = self.finished.get(&real) {
            return Ok(file.clone());
        }
        let circle = self.unfinished.iter().skip_while(|(file, _)| file.as_ref() != Some(&real));
        let circle = circle.map(|(_, name)| name).join(" → ");
        if !circle.is_empty() {
            let message = format!("the imports go in a circle: {circle} → {name}");
            return Err(Error::Invalid(message).into());
        }
        limits::NESTING.check(self.unfinished.len())?;
        let file = Arc::new(self.read(&name, Source::read(path))?);
        self.finished.insert(real, file.clone());
        Ok(file)
    }
}

/// Makes the definitions of a file known in a module. A name has one meaning in all its files.
fn add(module: &mut Module, file: &Arc<Module>) -> Located<()> {
    if module.imported.iter().any(|known| Arc::ptr_eq(known, file)) {
        return Ok(());
    }
    for known in module.files() {
        crate::control::poll()?;
        let values = file.functions.keys().chain(file.constants.keys());
        let claims = file.statements.iter().map(|statement| &statement.name.text);
        let values = values.filter(|name| known.defines(name));
        if let Some(name) = values.chain(claims.filter(|name| known.claim(name).is_some())).next() {
            let (first, second) = (&known.source.name, &file.source.name);
            let message = format!("`{name}` is defined both in {first} and in {second}");
            return Err(Error::Invalid(message).into());
        }
    }
    module.imported.push(file.clone());
    Ok(())
}
