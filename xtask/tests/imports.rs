//! Cargo keeps the crates from depending on each other in a circle. This does the same for the files of each crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// The path of a module within its crate, or of a name as it is written.
type Names = Vec<String>;

#[derive(Default)]
struct File {
    /// Each name that the file imports, and from where.
    imports: BTreeMap<String, Names>,
    /// The paths in its code. A name that it only re-exports is not among them.
    paths: Vec<Names>,
}

impl File {
    fn import(&mut self, mut path: Names, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => return self.import([path, vec![step.ident.to_string()]].concat(), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.import(path.clone(), item)),
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        path.push(last.to_string());
        self.imports.insert(name.to_string(), path);
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) if import.vis == Visibility::Inherited => {
                let mut own = Self::default();
                own.import(Vec::new(), &import.tree);
                self.paths.extend(own.paths.into_iter().chain(own.imports.values().cloned()));
                self.imports.extend(own.imports);
            }
            Item::Use(export) => self.import(Vec::new(), &export.tree),
            Item::Mod(module) if module.ident == "tests" => {}
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 || path.get_ident().is_some_and(|name| self.imports.contains_key(&name.to_string()))
        {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// An exported macro has its path at the crate's root, wherever it is defined.
    fn visit_macro(&mut self, _: &syn::Macro) {}
}

fn read_files(folder: &Path, module: &[String], files: &mut BTreeMap<Names, File>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_index = ["lib", "main", "mod"].contains(&&*stem);
        let inner = if is_index { module.to_vec() } else { [module, std::slice::from_ref(&stem)].concat() };
        if stem != "tests" && path.is_dir() {
            read_files(&path, &inner, files);
        } else if stem != "tests" && path.extension().is_some_and(|extension| extension == "rs") {
            let syntax = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
            // A module's file may lie outside the folder.
            for item in &syntax.items {
                if let Item::Mod(child) = item {
                    files.entry([&inner[..], &[child.ident.to_string()]].concat()).or_default();
                }
            }
            files.entry(inner).or_default().visit_file(&syntax);
        }
    }
}

/// The module that defines what `path` names in `from`, through any re-exports. Another crate's name gives `from`.
fn home(files: &BTreeMap<Names, File>, from: &Names, path: &[String]) -> Names {
    let mut module = from.clone();
    for name in path {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if files.contains_key(&child) => module = child,
            _ => {
                let import = files.get(&module).and_then(|file| file.imports.get(name)).filter(|it| it[0] != *name);
                return import.map_or(module.clone(), |import| home(files, &module, import));
            }
        }
    }
    module
}

/// The imports that lie on a circle, each as "importer -> imported".
fn circular_imports(source: &Path) -> Vec<String> {
    let mut files = BTreeMap::new();
    read_files(source, &[], &mut files);
    let mut imports = BTreeSet::new();
    for (module, file) in &files {
        imports.extend(file.paths.iter().map(|path| (module.clone(), home(&files, module, path))));
    }
    imports.retain(|(importer, imported)| importer != imported);
    let leads = |from: &Names, to: &Names| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(module) = pending.pop() {
            pending.extend(imports.iter().filter(|(a, b)| a == module && seen.insert(b)).map(|(_, b)| b));
        }
        seen.contains(to)
    };
    let circular = imports.iter().filter(|(importer, imported)| leads(imported, importer));
    circular.map(|(a, b)| format!("{}: {} -> {}", source.display(), a.join("/"), b.join("/"))).collect()
}

fn source_folders(folder: &Path) -> Vec<PathBuf> {
    let members = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let members = members.filter(|path| path.join("Cargo.toml").exists());
    members.flat_map(|member| [vec![member.join("src")], source_folders(&member)].concat()).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = source_folders("..".as_ref());
    let circular: Vec<_> = sources.iter().flat_map(|source| circular_imports(source)).collect();
    assert!(sources.len() >= 9 && circular.is_empty(), "{}", circular.join("\n"));
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("lib", "pub use a::A;"), ("a", "fn f() { super::b::g() }"), ("b", "use crate::A;"), ("c", "use crate::A;")];
    for (name, text) in files {
        fs::write(folder.path().join(format!("{name}.rs")), text).unwrap();
    }
    assert_eq!(circular_imports(folder.path()).len(), 2);
}
