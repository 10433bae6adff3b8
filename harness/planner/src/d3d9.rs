//! The commands that set and draw a scene in Direct3D 9.

mod calls;
mod draws;
mod extras;
mod interfaces;
mod interludes;
pub mod inventory;
mod passes;
mod stages;
mod states;
mod targets;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Group, Path};

use self::states::{PROJECTION, SETUP, VIEW, WORLDS, layout, light, states};
use crate::{Api, Command, Constant, Draw, Float, Fvf};

pub static D3D9: Api = Api {
    setup: &SETUP,
    states,
    extras: extras::extras,
    undo: extras::undo,
    light,
    draw,
    last_draw,
    multiplied,
    record: calls::record,
};

fn draw(scene: &Scene) -> Vec<Command> {
    if !scene.programs.process_vertices {
        return vec![Command::Draw(Draw::of(scene))];
    }
    vec![Command::ProcessAndDraw(Draw::of(scene), Fvf::of_processed(scene)), layout(scene)]
}

fn last_draw(scene: &Scene) -> Vec<Command> {
    let mut commands = draw(scene);
    if let Some(path) = scene.route.of_group(Group::Passes) {
        commands = passes::in_two_passes(path, &commands);
    }
    if scene.route.has(Path::InQuery) {
        commands = [vec![Command::BeginQuery], commands, vec![Command::EndQuery]].concat();
    }
    if scene.route.has(Path::DepthTest) {
        commands.insert(0, Command::ClearDepth(Float(1.0)));
    }
    commands
}

fn multiplied(path: Path) -> Constant {
    match path {
        Path::MultipliedWorld => WORLDS[0],
        Path::MultipliedView => VIEW,
        _ => PROJECTION,
    }
}
