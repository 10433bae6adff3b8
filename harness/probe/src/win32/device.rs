//! One Direct3D device: it makes the planner's calls, whatever they are, and reads the pixels back.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::{mem, slice};

use anyhow::{Context, Result};
use fogcheck_oracle::Pixel;
use fogcheck_planner::{
    Argument, Call, Command, D3D9, Method, Object, Recorder, SCRATCH_WORDS, Script, Storage, Target,
};
use fogcheck_protocol::{DeviceKind, Page};
use windows::Win32::Graphics::Direct3D9::{D3DLOCKED_BOX, D3DLOCKED_RECT, D3DPRESENT_PARAMETERS, IDirect3DDevice9};
use windows::core::{HRESULT, IUnknown, Interface};

use super::error::Checked;

pub struct Device {
    script: Script,
    recorder: Recorder,
    /// All but the device, which has to outlive them.
    objects: BTreeMap<u32, IUnknown>,
    locked: D3DLOCKED_RECT,
    scratch: Vec<u32>,
    has_succeeded: bool,
    parameters: D3DPRESENT_PARAMETERS,
    pub raw: IDirect3DDevice9,
}

impl Device {
    pub fn new(raw: IDirect3DDevice9, kind: DeviceKind, parameters: D3DPRESENT_PARAMETERS) -> Result<Self> {
        let (script, recorder) = (Script::for_new_device(&D3D9), Recorder::for_new_device(kind));
        let (objects, locked) = Default::default();
        let scratch = vec![0; SCRATCH_WORDS];
        let mut device = Self { script, recorder, objects, locked, scratch, has_succeeded: true, parameters, raw };
        device.follow(D3D9.setup.into(), |_| ())?;
        Ok(device)
    }

    /// Draws a page, after resetting every state if asked to, and adds its scenes' samples to `pixels`.
    pub fn draw(&mut self, page: &Page, reset: bool, pixels: &mut Vec<Pixel>) -> Result<()> {
        let mut commands = vec![Command::Begin];
        commands.extend(if reset { self.script.reset(page) } else { Vec::new() });
        commands.extend(self.script.page(page));
        commands.extend([Command::End, Command::Read(Target::of(page))]);
        self.follow(commands, |locked| {
            let (storage, pitch) = (Storage::of(page.format), locked.Pitch as usize);
            let length = pitch * (page.size[1] as usize - 1) + page.size[0] as usize * storage.bytes;
            // SAFETY: the slice covers the locked surface's rows.
            let rows = unsafe { slice::from_raw_parts(locked.pBits.cast(), length) };
            page.scenes.iter().for_each(|scene| storage.read(rows, pitch, scene.sample_area(), pixels));
        })
    }

    fn follow(&mut self, commands: Vec<Command>, mut read: impl FnMut(D3DLOCKED_RECT)) -> Result<()> {
        for call in D3D9.calls(&mut self.recorder, commands) {
            match call {
                Call::Must(on, method) => self.invoke(on, &method)?.ok().check(method.0)?,
                Call::Try(on, method) => self.has_succeeded = self.invoke(on, &method)?.is_ok(),
                Call::Any(on, method) => _ = self.invoke(on, &method)?,
                Call::Write(data) => {
                    let words = data.words();
                    // SAFETY: the planner locks as much as it writes.
                    unsafe { self.locked.pBits.copy_from(words.as_ptr().cast(), size_of_val(&words[..])) }
                }
                Call::Read => read(self.locked),
                Call::Release(Object(_, number)) => drop(self.objects.remove(&number)),
            }
        }
        Ok(())
    }

    fn pointer(&self, Object(interface, number): Object) -> Result<*mut c_void> {
        let pointer =
            if number == 0 { Some(self.raw.as_raw()) } else { self.objects.get(&number).map(IUnknown::as_raw) };
        pointer.with_context(|| format!("the call that was to make an {} returned none", interface.name))
    }

    fn invoke(&mut self, on: Object, Method(name, arguments): &Method) -> Result<HRESULT> {
        let (this, mut data, mut made) = (self.pointer(on)?, Vec::new(), None::<IUnknown>);
        let (mut locked_box, mut parameters) = (D3DLOCKED_BOX::default(), self.parameters);
        let mut words = vec![this as usize];
        for argument in arguments {
            words.push(match argument {
                Argument::Value(value) => value.bits() as usize,
                Argument::Flags(flags) => flags.iter().fold(0, |bits, flag| bits | flag.1) as usize,
                Argument::Float(value) => value.to_bits() as usize,
                Argument::Succeeded => self.has_succeeded.into(),
                Argument::Object(None) => 0,
                Argument::Data(it) => data.push_mut(it.words()).as_ptr() as usize,
                Argument::Object(Some(object)) => self.pointer(*object)? as usize,
                Argument::New(_) => &raw mut made as usize,
                Argument::LockedRect => &raw mut self.locked as usize,
                Argument::LockedBox => &raw mut locked_box as usize,
                Argument::Scratch => self.scratch.as_mut_ptr() as usize,
                Argument::Answer => self.scratch[0] as usize,
                Argument::Presentation => &raw mut parameters as usize,
                Argument::LockedBits => &raw mut self.locked.pBits as usize,
            });
        }
        let slot = on.0.first + on.0.methods.iter().position(|method| method == name).expect("the method is listed");
        // SAFETY: an object begins with a pointer to its vtable, and the planner gives each method its arguments.
        let result = unsafe {
            let function = *(*this.cast::<*const usize>()).add(slot);
            match arguments[..] {
                // 64-bit code passes an early float in a register of its own. Any other float goes on the stack.
                [Argument::Float(value)] => {
                    mem::transmute::<usize, extern "system" fn(*mut c_void, f32) -> HRESULT>(function)(this, value)
                }
                _ => call(function, &words),
            }
        };
        if !locked_box.pBits.is_null() {
            self.locked.pBits = locked_box.pBits;
        }
        if let Some(Argument::New(Object(_, number))) = arguments.iter().find(|it| matches!(it, Argument::New(_))) {
            self.objects.extend(made.map(|object| (*number, object)));
        }
        Ok(result)
    }
}

/// A 32-bit method takes its own arguments off the stack, so their number has to be exact.
unsafe fn call(function: usize, words: &[usize]) -> HRESULT {
    macro_rules! by_count {
        ($([$($word:ident)*])*) => {
            match *words {
                $([$($word),*] => mem::transmute::<usize, extern "system" fn($($word: usize),*) -> HRESULT>(function)($($word),*),)*
                _ => unreachable!("no method has more arguments"),
            }
        };
    }
    // SAFETY: the caller vouches for the function.
    unsafe {
        by_count!([a] [a b] [a b c] [a b c d] [a b c d e] [a b c d e f] [a b c d e f g] [a b c d e f g h]
            [a b c d e f g h i] [a b c d e f g h i j])
    }
}
