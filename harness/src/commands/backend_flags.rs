//! The command-line options that choose and set up a backend.

use std::ffi::OsString;
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use fogcheck_backends::software::Software;
use fogcheck_backends::{Backend, d3d9, pool};
use fogcheck_exec::{DEFAULT_TIMEOUT, Exec};
use fogcheck_files::output::check_apart;
use fogcheck_reports::Setup;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A plain rasteriser, built in
    #[default]
    Software,
    /// A real d3d9.dll: directly on Windows, under Wine elsewhere
    D3d9,
    /// The pipeline as shaders on a GPU
    Gpu,
    /// The program after `--`
    Exec,
}

impl Kind {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Backend", about = None, long_about = None)]
pub struct BackendFlags {
    /// What to test
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    pub backend: Kind,
    /// d3d9: the DLL to test in place of the system's [env: FOGCHECK_DLL]
    #[arg(long, value_name = "PATH")]
    pub dll: Option<PathBuf>,
    /// d3d9: the Wine to use in place of the one on the PATH [env: FOGCHECK_WINE]
    #[arg(long, value_name = "PATH")]
    pub wine: Option<PathBuf>,
    /// d3d9: the probe, or the folder that holds both probes [env: FOGCHECK_PROBE]
    #[arg(long, value_name = "PATH")]
    pub probe: Option<PathBuf>,
    /// d3d9, gpu: the adapter's number, from 0; for gpu also a part of its name
    #[arg(long)]
    pub adapter: Option<String>,
    /// d3d9: create the device with software vertex processing
    #[arg(long)]
    pub software_vertex_processing: bool,
    /// gpu: your own fog or attenuation function, in WGSL or GLSL
    #[arg(long, value_name = "FILE")]
    pub shader: Option<PathBuf>,
    /// software: switch on a catalogued fault; may be repeated
    #[arg(long = "fault", value_name = "NAME")]
    pub faults: Vec<String>,
    /// d3d9, gpu, exec: how long the driver may take over one case [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// d3d9, gpu, exec: write the driver's standard error to this file
    #[arg(long, value_name = "FILE")]
    pub driver_log: Option<PathBuf>,
    /// exec: the program to test, and its arguments
    #[arg(last = true, value_name = "PROGRAM")]
    pub program: Vec<OsString>,
}

/// An option that was given: the words that repeat it, and the backends that heed it.
type Given = (Vec<String>, &'static [Kind]);

impl BackendFlags {
    /// Starts the chosen backend.
    pub fn open(&self) -> Result<Box<dyn Backend>> {
        self.check()?;
        Ok(match self.backend {
            Kind::Software => Box::new(Software::with_faults(&self.faults)?),
            Kind::D3d9 => Box::new(d3d9::prepare(self.d3d9_settings()?)?()?),
            Kind::Gpu if cfg!(feature = "gpu") => Box::new(self.start_gpu_process()?),
            Kind::Gpu => bail!("this build has no gpu backend: build fogcheck with `--features gpu`"),
            Kind::Exec => {
                let usage = "name the program to test: --backend exec -- PROGRAM ARGS";
                let (program, args) = self.program.split_first().context(usage)?;
                Box::new(Exec::start(program, args, self.timeout(), self.create_log()?)?)
            }
        })
    }

    /// Starts the backend `jobs` times, or as often as pays for so many `parts` of cases.
    pub fn open_pool(&self, jobs: Option<NonZeroUsize>, parts: usize) -> Result<Vec<Box<dyn Backend>>> {
        let count = |usual| jobs.map_or(usual, NonZeroUsize::get).min(parts);
        if self.backend != Kind::D3d9 {
            return pool::open(count(1), || self.open());
        }
        // The logs of several processes would be one muddle.
        let usual = if self.driver_log.is_none() { pool::usual_count(parts, d3d9::cores_for_a_probe()) } else { 1 };
        let start = d3d9::prepare(self.d3d9_settings()?)?;
        pool::open(count(usual), || Ok(Box::new(start()?)))
    }

    /// In a child process, a crash or a hang of the driver costs one case.
    fn start_gpu_process(&self) -> Result<Exec> {
        let program = std::env::current_exe().context("can't find the fogcheck program")?;
        let mut args = Vec::from(["serve", "--in-process", "--backend=gpu"].map(OsString::from));
        args.extend(self.adapter.iter().map(|adapter| format!("--adapter={adapter}").into()));
        args.extend(self.shader.iter().map(|shader| OsString::from_iter(["--shader=".as_ref(), shader.as_os_str()])));
        Exec::start(program.as_os_str(), &args, self.timeout(), self.create_log()?)
            .map_err(|error| anyhow!("the gpu backend did not start: {}", error.root_cause()))
    }

    fn d3d9_settings(&self) -> Result<d3d9::Settings> {
        Ok(d3d9::Settings {
            dll: self.dll(),
            wine: self.or_variable(&self.wine, "FOGCHECK_WINE"),
            probe: self.or_variable(&self.probe, "FOGCHECK_PROBE"),
            adapter: self.adapter_number()?,
            software_vertex_processing: self.software_vertex_processing,
            timeout: self.timeout(),
            log: self.create_log()?,
        })
    }

    /// As [`Self::open`], but a GPU gets no child process: billions of values would spend their time in its pipes.
    pub fn open_in_process(&self) -> Result<Box<dyn Backend>> {
        #[cfg(feature = "gpu")]
        if self.backend == Kind::Gpu && self.driver_log.is_none() {
            self.check()?;
            return Ok(Box::new(fogcheck_backends::gpu::Gpu::open(self.adapter.as_deref(), self.shader.as_deref())?));
        }
        self.open()
    }

    /// How long the driver may take over one call.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Refuses an option that the chosen backend would ignore, or a run would pass without testing what was meant.
    pub fn check(&self) -> Result<()> {
        self.check_log_apart_from(self.files().iter().map(PathBuf::as_path))?;
        let Some((words, heeded_by)) = self.given().find(|(_, heeded_by)| !heeded_by.contains(&self.backend)) else {
            return Ok(());
        };
        let choices: Vec<_> = heeded_by.iter().map(|kind| format!("--backend {}", kind.name())).collect();
        bail!("the {} backend would ignore `{}`: use {}", self.backend.name(), words.join(" "), choices.join(" or "))
    }

    /// The files that the backend may read.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = [self.dll(), self.wine.clone(), self.probe.clone(), self.shader.clone()];
        named.into_iter().flatten().chain(self.program.iter().map(PathBuf::from)).collect()
    }

    /// Refuses a `--driver-log` that would replace one of `files`.
    pub fn check_log_apart_from<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        self.driver_log.as_ref().map_or(Ok(()), |log| check_apart("--driver-log", log, files))
    }

    /// What a run records of these flags.
    pub fn setup(&self) -> Setup {
        let [dll, shader] = [self.dll(), self.shader.clone()].map(|path| Some(path?.display().to_string()));
        // Another backend's adapter is none of Direct3D's.
        let adapter = self.adapter_number().ok().flatten().filter(|_| self.backend == Kind::D3d9);
        Setup { backend: self.backend.name(), dll, adapter, shader, ..Setup::default() }
    }

    /// The DLL to test in place of the system's.
    fn dll(&self) -> Option<PathBuf> {
        self.or_variable(&self.dll, "FOGCHECK_DLL")
    }

    /// The words that repeat these options. They may end in `-- PROGRAM ARGS`, so other flags go before them.
    pub fn command_words(&self) -> Vec<String> {
        let choice = ["--backend".into(), self.backend.name()].into_iter();
        let choice = choice.filter(|_| self.backend != Kind::default());
        choice.chain(self.given().flat_map(|(words, _)| words)).collect()
    }

    fn given(&self) -> impl Iterator<Item = Given> {
        use Kind::{D3d9, Exec, Gpu, Software};
        let pair = |flag: &str, value: Option<String>| value.map_or(Vec::new(), |value| vec![flag.into(), value]);
        let path = |flag, path: &Option<PathBuf>| pair(flag, path.as_ref().map(|path| path.display().to_string()));
        let switch = |flag: &str, is_on: bool| Vec::from_iter(is_on.then(|| flag.to_owned()));
        let program = self.program.iter().map(|word| word.display().to_string());
        let options: [Given; _] = [
            (path("--dll", &self.dll()), &[D3d9]),
            (path("--wine", &self.or_variable(&self.wine, "FOGCHECK_WINE")), &[D3d9]),
            (path("--probe", &self.probe), &[D3d9]),
            (pair("--adapter", self.adapter.clone()), &[D3d9, Gpu]),
            (switch("--software-vertex-processing", self.software_vertex_processing), &[D3d9]),
            (path("--shader", &self.shader), &[Gpu]),
            (self.faults.iter().flat_map(|name| pair("--fault", Some(name.clone()))).collect(), &[Software]),
            (pair("--timeout", self.timeout.map(|time| time.as_secs_f64().to_string())), &[D3d9, Gpu, Exec]),
            (path("--driver-log", &self.driver_log), &[D3d9, Gpu, Exec]),
            (switch("--", !self.program.is_empty()).into_iter().chain(program).collect(), &[Exec]),
        ];
        options.into_iter().filter(|(words, _)| !words.is_empty())
    }

    /// The variables describe the machine's Direct3D rather than this run, so the other backends pay them no heed.
    fn or_variable(&self, option: &Option<PathBuf>, variable: &str) -> Option<PathBuf> {
        let value = std::env::var_os(variable).filter(|value| self.backend == Kind::D3d9 && !value.is_empty());
        option.clone().or(value.map(PathBuf::from))
    }

    fn adapter_number(&self) -> Result<Option<u32>> {
        let parse = |text: &str| text.parse().ok().with_context(|| format!("--adapter {text}: give a number, from 0"));
        self.adapter.as_deref().map(parse).transpose()
    }

    fn create_log(&self) -> Result<Option<File>> {
        let create = |path: &PathBuf| File::create(path).with_context(|| format!("can't write {}", path.display()));
        self.driver_log.as_ref().map(create).transpose()
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}
