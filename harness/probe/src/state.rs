//! The device state that a scene asks for, and the calls that lead from one state to another.

use fogcheck_oracle::scene::{AlphaBlend, ColorSource, IDENTITY, Light, LightType, Lighting, Material, Matrix};
use fogcheck_oracle::{FogMode, Scene};

use crate::{Call, Constant, Fields, Float, Layout, PixelProgram, Value, VertexProgram};

/// Each state as the call that sets it.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Always the same states in the same order. `None` is unknown in a device, and of no matter in a scene.
    slots: Vec<Option<Call>>,
    /// The enabled lights, from index 0.
    lights: Vec<Call>,
}

impl State {
    pub fn of(scene: &Scene) -> Self {
        Self::with(scene, Known::ForScene)
    }

    /// Direct3D's defaults, with an identity projection.
    pub fn defaults() -> Self {
        Self::with(&Scene::default(), Known::All)
    }

    /// The defaults that a new device is sure to have.
    pub fn of_new_device() -> Self {
        Self::with(&Scene::default(), Known::Documented)
    }

    /// A device of which nothing is known.
    pub fn unknown() -> Self {
        Self { slots: vec![None; Self::defaults().slots.len()], lights: Vec::new() }
    }

    fn with(scene: &Scene, known: Known) -> Self {
        let is_set = known != Known::Documented;
        let Lighting { enable: is_lit, material: surface, lights, .. } = &scene.state.lighting;
        let alpha_op = match scene.state.blend.texture {
            Some(_) => Constant("D3DTOP_MODULATE", 4),
            None => Constant("D3DTOP_SELECTARG1", 2),
        };
        let others = [
            Some(transform(Constant("D3DTS_WORLD", 256), scene.state.transforms.world)),
            Some(transform(Constant("D3DTS_WORLD1", 257), scene.state.transforms.second_world.unwrap_or(IDENTITY))),
            Some(transform(Constant("D3DTS_VIEW", 2), scene.state.transforms.view)),
            (is_set && !scene.state.transforms.projection_never_set)
                .then(|| transform(Constant("D3DTS_PROJECTION", 3), scene.state.transforms.projection)),
            (is_set && (*is_lit || *surface != Material::default())).then(|| material(surface)),
            Some(Call::AlphaOp(alpha_op)),
            Some(Call::Texture(scene.state.blend.texture)),
            Some(Call::VertexShader(VertexProgram::of(scene))),
            Some(Call::PixelShader(PixelProgram::of(scene))),
            scene
                .programs
                .o_depth
                .or((known == Known::All).then_some(0.0))
                .map(|depth| Call::DepthConstant(Float(depth))),
            is_set.then(|| Call::Declaration(Layout::of(scene))),
            is_set.then_some(Call::Viewport(scene.state.viewport)),
        ];
        let states =
            fog_states(scene).into_iter().chain(lighting_states(&scene.state.lighting)).chain(other_states(scene));
        Self {
            slots: states
                .map(|(name, id, value)| Some(Call::RenderState(Constant(name, id), value)))
                .chain(others)
                .collect(),
            lights: (0..).zip(lights).map(|(index, parameters)| light(index, parameters)).collect(),
        }
    }

    /// Adds the calls for the states in which `wanted` differs from this one, and takes them on.
    pub fn change_to(&mut self, wanted: Self, calls: &mut Vec<Call>) {
        for (held, wanted) in self.slots.iter_mut().zip(wanted.slots) {
            if wanted.is_some() && wanted != *held {
                calls.extend(wanted.clone());
                *held = wanted;
            }
        }
        calls.extend((wanted.lights.len()..self.lights.len()).map(|index| Call::DisableLight(index as u32)));
        let changed = wanted.lights.iter().enumerate().filter(|&(index, light)| self.lights.get(index) != Some(light));
        calls.extend(changed.map(|(_, light)| light.clone()));
        self.lights = wanted.lights;
    }

    /// Notes that the viewport was set apart from a scene.
    pub fn forget_viewport(&mut self) {
        *self.slots.last_mut().expect("the viewport is the last slot") = None;
    }
}

/// Which of a state's slots hold a value.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    All,
    ForScene,
    Documented,
}

type RenderState = (&'static str, u32, Value);

fn named(name: &'static str, value: u32) -> Value {
    Value::Constant(Constant(name, value))
}

fn fog_states(scene: &Scene) -> [RenderState; 8] {
    let fog = &scene.state.fog;
    let mode = |mode| match mode {
        None => named("D3DFOG_NONE", 0),
        Some(FogMode::Exp) => named("D3DFOG_EXP", 1),
        Some(FogMode::Exp2) => named("D3DFOG_EXP2", 2),
        Some(FogMode::Linear) => named("D3DFOG_LINEAR", 3),
    };
    [
        ("D3DRS_FOGENABLE", 28, Value::Bool(fog.enable)),
        ("D3DRS_FOGCOLOR", 34, Value::Color(fog.color)),
        ("D3DRS_FOGTABLEMODE", 35, mode(fog.table_mode)),
        ("D3DRS_FOGVERTEXMODE", 140, mode(fog.vertex_mode)),
        ("D3DRS_FOGSTART", 36, Value::float(fog.start)),
        ("D3DRS_FOGEND", 37, Value::float(fog.end)),
        ("D3DRS_FOGDENSITY", 38, Value::float(fog.density)),
        ("D3DRS_RANGEFOGENABLE", 48, Value::Bool(fog.range)),
    ]
}

fn lighting_states(lighting: &Lighting) -> [RenderState; 9] {
    let source = |source| match source {
        ColorSource::Material => named("D3DMCS_MATERIAL", 0),
        ColorSource::Color1 => named("D3DMCS_COLOR1", 1),
        ColorSource::Color2 => named("D3DMCS_COLOR2", 2),
    };
    [
        ("D3DRS_LIGHTING", 137, Value::Bool(lighting.enable)),
        ("D3DRS_AMBIENT", 139, Value::Color(lighting.ambient)),
        ("D3DRS_COLORVERTEX", 141, Value::Bool(lighting.color_vertex)),
        ("D3DRS_LOCALVIEWER", 142, Value::Bool(lighting.local_viewer)),
        ("D3DRS_NORMALIZENORMALS", 143, Value::Bool(lighting.normalize_normals)),
        ("D3DRS_DIFFUSEMATERIALSOURCE", 145, source(lighting.diffuse_source)),
        ("D3DRS_SPECULARMATERIALSOURCE", 146, source(lighting.specular_source)),
        ("D3DRS_AMBIENTMATERIALSOURCE", 147, source(lighting.ambient_source)),
        ("D3DRS_EMISSIVEMATERIALSOURCE", 148, source(lighting.emissive_source)),
    ]
}

fn other_states(scene: &Scene) -> [RenderState; 11] {
    let shade_mode =
        if scene.state.raster.flat_shading { named("D3DSHADE_FLAT", 1) } else { named("D3DSHADE_GOURAUD", 2) };
    let weights = if scene.state.transforms.second_world.is_some() {
        named("D3DVBF_1WEIGHTS", 1)
    } else {
        named("D3DVBF_DISABLE", 0)
    };
    let (source, destination) = match scene.state.blend.alpha_blend {
        None => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ZERO", 1)),
        Some(AlphaBlend::Over) => (named("D3DBLEND_SRCALPHA", 5), named("D3DBLEND_INVSRCALPHA", 6)),
        Some(AlphaBlend::Add) => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ONE", 2)),
        Some(AlphaBlend::Multiply) => (named("D3DBLEND_DESTCOLOR", 9), named("D3DBLEND_ZERO", 1)),
    };
    [
        ("D3DRS_SPECULARENABLE", 29, Value::Bool(scene.state.blend.specular_enable)),
        ("D3DRS_SHADEMODE", 9, shade_mode),
        ("D3DRS_ZENABLE", 7, Value::Bool(scene.state.raster.z_enable)),
        ("D3DRS_DEPTHBIAS", 195, Value::float(scene.state.raster.depth_bias)),
        ("D3DRS_CLIPPING", 136, Value::Bool(scene.state.raster.clipping)),
        ("D3DRS_VERTEXBLEND", 151, weights),
        ("D3DRS_ALPHABLENDENABLE", 27, Value::Bool(scene.state.blend.alpha_blend.is_some())),
        ("D3DRS_SRCBLEND", 19, source),
        ("D3DRS_DESTBLEND", 20, destination),
        ("D3DRS_SRGBWRITEENABLE", 194, Value::Bool(scene.state.blend.srgb_write)),
        ("D3DRS_POINTSPRITEENABLE", 156, Value::Bool(scene.state.raster.point_sprite)),
    ]
}

fn transform(which: Constant, matrix: Matrix) -> Call {
    Call::Transform(which, matrix.map(|row| row.map(Float)))
}

fn material(material: &Material) -> Call {
    Call::Material(Fields::new(&[
        ("Diffuse", &material.diffuse),
        ("Ambient", &material.ambient),
        ("Specular", &material.specular),
        ("Emissive", &material.emissive),
        ("Power", &[material.power]),
    ]))
}

pub(crate) fn light(index: u32, light: &Light) -> Call {
    let kind = match light.kind {
        LightType::Point => Constant("D3DLIGHT_POINT", 1),
        LightType::Spot => Constant("D3DLIGHT_SPOT", 2),
        LightType::Directional => Constant("D3DLIGHT_DIRECTIONAL", 3),
        LightType::Invalid => Constant("(D3DLIGHTTYPE)4", 4),
    };
    let fields = Fields::new(&[
        ("Diffuse", &light.diffuse),
        ("Specular", &light.specular),
        ("Ambient", &light.ambient),
        ("Position", &light.position),
        ("Direction", &light.direction),
        ("Range", &[light.range]),
        ("Falloff", &[light.falloff]),
        ("Attenuation0", &[light.att0]),
        ("Attenuation1", &[light.att1]),
        ("Attenuation2", &[light.att2]),
        ("Theta", &[light.theta]),
        ("Phi", &[light.phi]),
    ]);
    Call::Light { index, kind, fields }
}
