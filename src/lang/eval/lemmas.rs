//! Finds the claim that a `use` names, and the faults of a `use` that show before anything runs.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::scope::names_in;
use crate::lang::limits;
use crate::lang::syntax::{
    At, Clause, Diagnostic, Located, Module, Source, Statement, Step, Use, defined_twice,
    parse_file, suggestion,
};

/// The claims that every file may use.
pub(crate) fn standard_library() -> Located<&'static Arc<Module>> {
    static LIBRARY: OnceLock<Arc<Module>> = OnceLock::new();
    if let Some(library) = LIBRARY.get() {
        return Ok(library);
    }
    let module = parse_file(Source::new("the standard library", include_str!("standard.claim"))?)?;
    Ok(LIBRARY.get_or_init(|| module.into()))
}

/// The other file that has this claim, unless the module has it itself. The standard library comes
/// last, so a new lemma in it never changes what a file means.
pub(crate) fn file_of_lemma<'a>(
    module: &'a Module,
    name: &str,
) -> Located<Option<&'a Arc<Module>>> {
    if module.claim(name).is_some() {
        return Ok(None);
    }
    let mut others = module.imported.iter().chain([standard_library()?]);
    Ok(others.find(|file| file.claim(name).is_some()))
}

fn uses(statement: &Statement) -> impl Iterator<Item = &Use> {
    statement.clauses.iter().filter_map(|clause| match clause {
        Clause::Use(using) => Some(using),
        _ => None,
    })
}

pub(super) fn check_uses(module: &Module) -> Located<()> {
    let mut heights = HashMap::new();
    for (index, statement) in module.statements.iter().enumerate() {
        uses(statement).try_for_each(|using| check_use(module, using))?;
        height(module, &mut vec![index], &mut heights)?;
    }
    Ok(())
}

fn check_use(module: &Module, Use { lemma, values }: &Use) -> Located<()> {
    let name = &lemma.text;
    let file = file_of_lemma(module, name)?.map_or(module, |file| file);
    let Some(index) = file.claim(name) else {
        let all = module.files().chain([&**standard_library()?]).flat_map(|file| &file.statements);
        return Err(Diagnostic::invalid(lemma.span, format!("unknown claim `{name:.80}`"))
            .with_help(suggestion(name, all.map(|known| known.name.text.as_str()))));
    };
    let (mut listed, mut general) = (Vec::new(), Vec::new());
    for clause in &file.statements[index].clauses {
        match clause {
            Clause::Step(Step::For(pattern, _)) if clause.endless_start().is_some() => {
                general.extend(names_in(pattern));
            }
            Clause::Step(Step::For(pattern, _)) => listed.extend(names_in(pattern)),
            Clause::Forall(unknown) => general.push(&unknown.name),
            _ => {}
        }
    }
    if general.is_empty() {
        let message = format!(
            "`{name}` has no `forall` and no endless `for`, so it is never proved and cannot be used"
        );
        return Err(Diagnostic::invalid(lemma.span, message));
    }
    let known = || listed.iter().chain(&general).map(|variable| variable.text.as_str());
    let given = || values.iter().map(|(variable, _)| variable);
    if let Some(stray) = given().find(|given| !known().contains(given.text.as_str())) {
        let message = format!("`{name}` has no variable `{:.80}`", stray.text);
        let help = format!("its variables are {}", known().join(", "));
        return Err(Diagnostic::invalid(stray.span, message).with_help(help));
    }
    if let Some(twice) = given().duplicates_by(|given| &given.text).next() {
        return Err(defined_twice(twice));
    }
    if let Some(missing) = general.iter().find(|it| given().all(|given| given.text != it.text)) {
        let message = format!("`{name}` needs a value for `{}`", missing.text);
        return Err(Diagnostic::invalid(lemma.span, message));
    }
    Ok(())
}

/// The longest chain of uses within the file from the last claim of the path, in which each claim
/// uses the next.
fn height(
    module: &Module,
    path: &mut Vec<usize>,
    heights: &mut HashMap<usize, usize>,
) -> Located<usize> {
    let index = path[path.len() - 1];
    if let Some(&known) = heights.get(&index) {
        return Ok(known);
    }
    let mut longest = 0;
    for Use { lemma, .. } in uses(&module.statements[index]) {
        let Some(used) = module.claim(&lemma.text) else { continue };
        if let Some(start) = path.iter().position(|&earlier| earlier == used) {
            let circle = path[start..].iter().chain([&used]);
            let circle = circle.map(|&at| &module.statements[at].name.text).join(" → ");
            let message = format!("the uses go in a circle: {circle}");
            return Err(Diagnostic::invalid(lemma.span, message));
        }
        limits::NESTING.check(path.len()).at(lemma.span)?;
        path.push(used);
        longest = longest.max(1 + height(module, path, heights)?);
        path.pop();
        limits::NESTING.check(longest).at(lemma.span)?;
    }
    heights.insert(index, longest);
    Ok(longest)
}
