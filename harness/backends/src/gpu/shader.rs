//! The four functions that the shaders call: ours, or those of the user's file in their place.

mod nesting;
mod source;

use std::path::Path;

use anyhow::{Result, ensure};
use naga::valid::{GlobalUse, ModuleInfo, ShaderStages};
use naga::{AddressSpace, Function, Handle, Module, Scalar, TypeInner};

use source::{Language, Source};

/// A function that the user may replace. Each returns a float.
struct Slot {
    /// The formula's name in the protocol.
    formula: &'static str,
    function: &'static str,
    /// The parameters before the floats.
    leading: &'static [(&'static str, Scalar)],
    floats: &'static [&'static str],
    built_in: &'static str,
}

#[rustfmt::skip]
const SLOTS: [Slot; 4] = [
    Slot { formula: "fog", function: "fog_factor", leading: &[("mode", Scalar::U32), ("per_vertex", Scalar::BOOL)],
        floats: &["distance", "start", "end", "density"], built_in: include_str!("formulas/fog.wgsl") },
    Slot { formula: "attenuation", function: "attenuation", leading: &[],
        floats: &["distance", "range", "att0", "att1", "att2"], built_in: include_str!("formulas/attenuation.wgsl") },
    Slot { formula: "spot", function: "spot_factor", leading: &[],
        floats: &["rho", "cos_half_theta", "cos_half_phi", "falloff"], built_in: include_str!("formulas/spot.wgsl") },
    Slot { formula: "blend", function: "fog_blend", leading: &[],
        floats: &["factor", "color", "fog_color"], built_in: include_str!("formulas/blend.wgsl") },
];

/// All four functions as WGSL.
pub struct Formulas {
    pub wgsl: String,
    /// The formulas that are on trial. With a user's file these are only the user's, so that a sweep of a function
    /// whose name is misspelt does not pass on ours.
    pub under_test: Vec<&'static str>,
}

impl Formulas {
    pub fn built_in() -> Self {
        Self { wgsl: SLOTS.map(|slot| slot.built_in).concat(), under_test: SLOTS.map(|slot| slot.formula).into() }
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let mut module = source.parse()?;
        module.entry_points.clear();
        let info = source.validate(&module)?;
        if let Some((unset, _)) = module.overrides.iter().find(|(_, constant)| constant.init.is_none()) {
            return Err(source.error(module.overrides.get_span(unset), "nothing sets this override: give it a value"));
        }

        let (mut replacements, mut built_in) = (Vec::new(), String::new());
        for slot in &SLOTS {
            match slot.find(&module, &source)? {
                Some(function) => {
                    check_self_contained(function, &module, &info, &source)?;
                    replacements.push((slot, function));
                }
                None => built_in += slot.built_in,
            }
        }
        ensure!(
            !replacements.is_empty(),
            "{} defines none of the functions {}; the first is `{}`",
            path.display(),
            SLOTS.map(|slot| slot.function).join(", "),
            SLOTS[0].signature(source.language),
        );

        set_names_apart(&mut module);
        for &(slot, function) in &replacements {
            module.functions[function].name = Some(slot.function.into());
        }
        let wgsl = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?;
        Ok(Self { wgsl: wgsl + &built_in, under_test: replacements.iter().map(|(slot, _)| slot.formula).collect() })
    }
}

impl Slot {
    fn parameters(&self) -> impl Iterator<Item = (&'static str, Scalar)> {
        self.leading.iter().copied().chain(self.floats.iter().map(|&name| (name, Scalar::F32)))
    }

    /// The user's function for this slot. GLSL may have several of the name, of which one has to fit.
    fn find(&self, module: &Module, source: &Source) -> Result<Option<Handle<Function>>> {
        let scalar = |ty: Handle<naga::Type>| match module.types[ty].inner {
            TypeInner::Scalar(scalar) => Some(scalar),
            _ => None,
        };
        let fits = |function: &Function| {
            let arguments = function.arguments.iter().map(|argument| scalar(argument.ty));
            arguments.eq(self.parameters().map(|(_, scalar)| Some(scalar)))
                && function.result.as_ref().and_then(|result| scalar(result.ty)) == Some(Scalar::F32)
        };
        let namesakes = module.functions.iter().filter(|(_, function)| function.name.as_deref() == Some(self.function));
        match namesakes.max_by_key(|(_, function)| fits(function)) {
            Some((handle, function)) if !fits(function) => {
                let message = format!("the signature must be `{}`", self.signature(source.language));
                Err(source.error(module.functions.get_span(handle), &message))
            }
            found => Ok(found.map(|(handle, _)| handle)),
        }
    }

    fn signature(&self, language: Language) -> String {
        let declare = |(name, scalar)| {
            let (wgsl, glsl) = match scalar {
                Scalar::U32 => ("u32", "uint"),
                Scalar::BOOL => ("bool", "bool"),
                _ => ("f32", "float"),
            };
            if language == Language::Wgsl { format!("{name}: {wgsl}") } else { format!("{glsl} {name}") }
        };
        let parameters = self.parameters().map(declare).collect::<Vec<_>>().join(", ");
        match language {
            Language::Wgsl => format!("fn {}({parameters}) -> f32", self.function),
            Language::Glsl => format!("float {}({parameters})", self.function),
        }
    }
}

/// Refuses a function that needs more than its arguments, or runs in one stage only.
fn check_self_contained(function: Handle<Function>, module: &Module, info: &ModuleInfo, source: &Source) -> Result<()> {
    let refuse = |reason: &str| Err(source.error(module.functions.get_span(function), reason));
    for (handle, global) in module.global_variables.iter() {
        let usage = info[function][handle];
        let has_a_value = global.init.is_some() || usage.contains(GlobalUse::WRITE);
        if !(usage.is_empty() || global.space == AddressSpace::Private && has_a_value) {
            let name = global.name.as_ref().map_or("a uniform block".into(), |name| format!("`{name}`"));
            return refuse(&format!("this function uses {name}, which nothing sets: use its parameters or a constant"));
        }
    }
    if !info[function].available_stages.contains(ShaderStages::VERTEX | ShaderStages::FRAGMENT | ShaderStages::COMPUTE)
    {
        return refuse("this function must be able to run in any stage: no derivatives, barriers or discard");
    }
    Ok(())
}

/// Gives everything at the module's top level a name that our own shaders don't use.
fn set_names_apart(module: &mut Module) {
    let prefix = |name: &mut Option<String>| name.iter_mut().for_each(|name| name.insert_str(0, "user_"));
    module.functions.iter_mut().for_each(|(_, function)| prefix(&mut function.name));
    module.constants.iter_mut().for_each(|(_, constant)| prefix(&mut constant.name));
    module.overrides.iter_mut().for_each(|(_, constant)| prefix(&mut constant.name));
    module.global_variables.iter_mut().for_each(|(_, global)| prefix(&mut global.name));
    let structs = module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }));
    for (handle, mut ty) in structs.map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
        ty.name = Some(format!("user_struct_{}", handle.index()));
        module.types.replace(handle, ty);
    }
}
