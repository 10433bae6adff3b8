//! The planner's inventory of Direct3D 9, held against the calls that the suite really makes.

#[path = "support/page.rs"]
mod page;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::LazyLock;

use fogcheck_cases::{Case, suite};
use fogcheck_oracle::scene::Path;
use fogcheck_oracle::{Member, Rule, Scene, Source};
use fogcheck_planner::inventory::{BLOCK_METHODS, DEVICE_METHODS, OMISSIONS, Omission, RENDER_STATES, STAGE_STATES};
use fogcheck_planner::{Argument, Call, Command, D3D9, Method, Recorder, Script, Target, Value};
use fogcheck_protocol::{DeviceKind, pages};

/// The methods that a case calls, and the states that it gives another value than their default.
fn touched_by(scenes: &[Scene]) -> BTreeSet<&'static str> {
    let (mut script, mut touched) = (Script::for_new_device(&D3D9), BTreeSet::new());
    let mut recorder = Recorder::for_new_device(DeviceKind::of(&scenes[0]));
    let mut commands = D3D9.setup.to_vec();
    for page in pages(scenes) {
        commands.extend(
            [vec![Command::Begin], script.page(&page), vec![Command::End, Command::Read(Target::of(&page))]].concat(),
        );
    }
    for call in D3D9.calls(&mut recorder, commands) {
        let (Call::Must(on, Method(name, arguments))
        | Call::Try(on, Method(name, arguments))
        | Call::Any(on, Method(name, arguments))) = call
        else {
            continue;
        };
        if ["IDirect3DDevice9", "IDirect3DStateBlock9"].contains(&on.0.name) {
            touched.insert(name);
        }
        if let (
            "SetRenderState" | "SetTextureStageState",
            [.., Argument::Value(Value::Constant(state)), Argument::Value(value)],
        ) = (name, &arguments[..])
            && ![RENDER_STATES, STAGE_STATES].concat().contains(&(*state, value.bits()))
        {
            touched.insert(state.0);
        }
    }
    touched
}

/// For each method and state, the first case that exercises it with fog on, and the first with lights on.
static EXERCISED: LazyLock<BTreeMap<&str, [Option<String>; 2]>> = LazyLock::new(|| {
    let is_fogged = |scene: &Scene| !matches!(Source::of(scene), Source::Disabled | Source::ShaderModel3);
    let is_lit = |scene: &Scene| scene.is_lit() && !scene.state.lighting.lights.is_empty();
    let mut exercised = BTreeMap::<_, [Option<String>; 2]>::new();
    for case in suite().iter().filter(|case| case.rule.grade.is_settled()) {
        for (which, has) in [is_fogged, is_lit].into_iter().enumerate() {
            let scenes = Vec::from_iter(case.scenes().iter().filter(|scene| has(scene)).cloned());
            for name in if scenes.is_empty() { BTreeSet::new() } else { touched_by(&scenes) } {
                exercised.entry(name).or_default()[which].get_or_insert_with(|| case.name.clone());
            }
        }
    }
    exercised
});

fn omission(name: &str) -> Option<Omission> {
    OMISSIONS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, omission)| omission)
}

fn inventory() -> [(&'static str, Vec<&'static str>); 4] {
    let names = |states: &[(fogcheck_planner::Constant, u32)]| states.iter().map(|(state, _)| state.0).collect();
    [
        ("Methods of IDirect3DDevice9", DEVICE_METHODS.into()),
        ("Methods of IDirect3DStateBlock9", BLOCK_METHODS.into()),
        ("Render states", names(RENDER_STATES)),
        ("Texture stage states", names(STAGE_STATES)),
    ]
}

#[test]
fn each_method_and_state_is_exercised_with_fog_and_with_lights_or_has_a_reason() {
    let mut wrong = Vec::new();
    for name in inventory().into_iter().flat_map(|(_, names)| names) {
        let [with_fog, with_lights] = EXERCISED.get(name).cloned().unwrap_or_default().map(|case| case.is_some());
        let is_right = if omission(name).is_some() { !with_fog && !with_lights } else { with_fog && with_lights };
        wrong.extend((!is_right).then_some((name, with_fog, with_lights)));
    }
    assert_eq!(wrong, [], "each with whether it meets fog, and lights");
}

#[test]
fn the_page_of_coverage_matches_the_suite() {
    let suite = suite();
    let scenes: usize = suite.iter().map(|case| Case::scenes(case).len()).sum();
    let mut page = format!(
        "# What the suite covers

The suite has {} cases with {scenes} scenes, for {} [rules](rules.md), along {} paths. This page is made from the calls
that the suite really makes, by `harness/tests/coverage.rs`.

## Methods and states

A method counts as exercised if a judged case calls it with fog on, and one with lights on. A state has to get another
value than its default there. The list is `harness/planner/src/d3d9/inventory.rs`.

| | all | exercised | harmless | gaps |
|---|--:|--:|--:|--:|
",
        suite.len(),
        Rule::ALL.len(),
        Path::ALL.len()
    );
    for (title, names) in inventory() {
        let count = |is: fn(Option<Omission>) -> bool| names.iter().filter(|name| is(omission(name))).count();
        let (harmless, gaps) =
            (count(|it| matches!(it, Some(Omission::Harmless(_)))), count(|it| matches!(it, Some(Omission::Gap(_)))));
        writeln!(page, "| {title} | {} | {} | {harmless} | {gaps} |", names.len(), count(|it| it.is_none())).unwrap();
    }
    page += "\n| not exercised | | why |\n|---|---|---|\n";
    for (names, omission) in OMISSIONS {
        let (kind, reason) = match omission {
            Omission::Harmless(reason) => ("harmless", reason),
            Omission::Gap(reason) => ("**gap**", reason),
        };
        writeln!(page, "| `{}` | {kind} | {reason} |", names.join("`, `")).unwrap();
    }
    page += "
Exercised does not mean with every value. Most bystanders are set so that they change nothing: a stencil test that passes,
a white texture. Of sampler states only sRGB, the address modes and the isotropic filters are set, and no vertex element
has a packed type but `D3DCOLOR` and `UBYTE4`. No two devices live at once.

## Planted faults

`.ci/full paths` plants one fault at a time in a proxy over Wine 8.0, and looks for a case that gets worse. Each of its 183
faults lies on one path through Direct3D 9. The suite catches 180: two need a second device, and one an unsettled rule.

The suite was extended wherever it missed one of these, so that score says little of faults to come. The last 24, in
`harness/tests/path_faults/unseen.c`, were written without sight of the suite, and at their first run it caught 19.

## Paths

A scene's [`route`](scenes.md#routes) is a set of these paths, with at most one of each group but `Free`. No route changes the
right pixel. The cases `route.PATH.*` send every source of the factor, every kind of distance and every type of light along
each path, but for what can't be: instancing for fixed function, and generated coordinates or longer normals for anything else.

| path | group | what is done | rule |
|---|---|---|---|
";
    for path in Path::ALL {
        writeln!(page, "| `{}` | {:?} | {} | `{}` |", path.name, path.group, path.description, path.rule.id).unwrap();
    }
    page::assert_stored("coverage.md", &page);
}

/// Compiles only if each method has its place in the vtable, and each state its number.
#[test]
#[ignore = "needs mingw-w64"]
fn the_inventory_is_that_of_the_headers() {
    let mut source = String::from("#include <d3d9.h>\n#include <stddef.h>\n");
    let mut check = |condition: String| writeln!(source, "_Static_assert({condition}, \"\");").unwrap();
    for (interface, methods) in [("IDirect3DDevice9", &DEVICE_METHODS[..]), ("IDirect3DStateBlock9", &BLOCK_METHODS)] {
        check(format!("sizeof({interface}Vtbl) == {} * sizeof(void *)", methods.len()));
        for (place, method) in methods.iter().enumerate() {
            check(format!("offsetof({interface}Vtbl, {method}) == {place} * sizeof(void *)"));
        }
    }
    // A switch that leaves out a value of an enum is a warning.
    for (name, kind, states) in [("RS", "RENDERSTATE", RENDER_STATES), ("TSS", "TEXTURESTAGESTATE", STAGE_STATES)] {
        let labels: String = states.iter().map(|(state, _)| format!("case {}: ", state.1)).collect();
        writeln!(source, "void {name}(D3D{kind}TYPE it) {{ switch (it) {{ {labels} case D3D{name}_FORCE_DWORD:; }} }}")
            .unwrap();
        for (state, _) in states {
            writeln!(source, "_Static_assert({} == {}, \"\");", state.0, state.1).unwrap();
        }
    }
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut compiler = std::process::Command::new("x86_64-w64-mingw32-gcc");
    assert!(compiler.args(["-fsyntax-only", "-Wall", "-Werror"]).arg(file.path()).status().unwrap().success());
}
