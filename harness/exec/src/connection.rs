//! One life of a program: its greeting, then one reply for each request, each within a time limit.

use std::io::{BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use fogcheck_protocol::{Device, Reply, Request, VERSION, WireError, encode, read_message};

use crate::process::{DRAIN_TIME, Process};
use crate::{Deadline, DriverError, checked_device, printable};

/// How long a program gets to tidy up once its input has ended.
const EXIT_TIME: Duration = Duration::from_secs(1);

pub struct Connection {
    process: Process,
    requests: Option<Sender<Vec<u8>>>,
    replies: Receiver<Incoming>,
}

struct Incoming {
    reply: Result<Reply, WireError>,
    /// More output came with this line.
    has_surplus: bool,
}

/// The error for a program that breaks the protocol. Its other answers can't be trusted, so the run ends.
pub fn breach(cause: anyhow::Error) -> DriverError {
    DriverError::Fatal(cause.context("the program broke the protocol"))
}

impl Connection {
    /// Waits for the program's greeting.
    pub fn open(mut process: Process, timeout: Duration) -> anyhow::Result<(Self, Device)> {
        let (stdin, stdout) = process.take_pipes();
        let mut connection = Self { process, requests: Some(feed(stdin)), replies: listen(stdout) };
        let device = connection.greeting(timeout).context("the driver did not start")?;
        Ok((connection, device))
    }

    fn greeting(&mut self, timeout: Duration) -> anyhow::Result<Device> {
        let Reply::Hello { protocol, device } = self.receive(timeout)? else {
            bail!("its first message is not `hello`");
        };
        ensure!(protocol == VERSION, "it speaks version {protocol} of the protocol, and fogcheck speaks {VERSION}");
        checked_device(device)
    }

    pub fn ask(&mut self, request: &Request, timeout: Duration) -> Result<Reply, DriverError> {
        if let Ok(unasked) = self.replies.try_recv() {
            self.interpret(Some(unasked))?;
            return Err(too_much());
        }
        self.process.forget_stderr();
        let line = encode(request).context("can't encode a request")?;
        // A program that has stopped reading shows that by its silence or its exit.
        _ = self.requests.as_ref().map(|requests| requests.send(line));
        self.receive(timeout)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Reply, DriverError> {
        let mut deadline = Deadline::after(timeout);
        let incoming = loop {
            match self.replies.recv_timeout(Deadline::STEP) {
                // A descendant may keep a dead program's output open.
                Err(RecvTimeoutError::Timeout) if self.process.exit_within(Duration::ZERO).is_some() => {
                    break self.replies.recv_timeout(DRAIN_TIME).ok();
                }
                Err(RecvTimeoutError::Timeout) if !deadline.has_passed() => {}
                Err(RecvTimeoutError::Timeout) => {
                    let event = format!("it gave no answer within {} s (see --timeout)", timeout.as_secs_f64());
                    return Err(DriverError::Timeout(self.process.stop_and_explain(&event)));
                }
                incoming => break incoming.ok(),
            }
        };
        self.interpret(incoming)
    }

    /// `None` stands for the end of the program's output.
    fn interpret(&mut self, incoming: Option<Incoming>) -> Result<Reply, DriverError> {
        let Some(Incoming { reply, has_surplus }) = incoming else {
            return Err(self.death("without an answer"));
        };
        match reply {
            Ok(Reply::Error(reason)) => Err(DriverError::Refused(self.process.stop_and_explain(&printable(&reason)))),
            Ok(Reply::Pixels(_) | Reply::Values(_)) if has_surplus => Err(too_much()),
            Ok(reply) => Ok(reply),
            Err(WireError::CutShort | WireError::Io(_)) => Err(self.death("in the middle of an answer")),
            Err(error) => Err(breach(anyhow!(self.process.stop_and_explain(&error.to_string())))),
        }
    }

    fn death(&mut self, when: &str) -> DriverError {
        let event = match self.process.exit_within(EXIT_TIME) {
            Some(status) => format!("it ended {when} ({status})"),
            None => format!("it closed its output {when}"),
        };
        DriverError::Crash(self.process.stop_and_explain(&event))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.requests = None;
        self.process.exit_within(EXIT_TIME);
    }
}

fn too_much() -> DriverError {
    breach(anyhow!("it wrote more than one line for a request (logs belong on standard error)"))
}

/// Writes on a thread of its own, since a write blocks for as long as a hung program doesn't read.
fn feed(mut stdin: ChildStdin) -> Sender<Vec<u8>> {
    let (sender, lines) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)));
    sender
}

/// Reads on a thread of its own, at most one line ahead.
fn listen(stdout: ChildStdout) -> Receiver<Incoming> {
    let (sender, replies) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut stdout = BufReader::with_capacity(1 << 16, stdout);
        while let Some(reply) = read_message(&mut stdout).transpose() {
            let has_surplus = !stdout.buffer().trim_ascii().is_empty();
            if sender.send(Incoming { reply, has_surplus }).is_err() {
                break;
            }
        }
    });
    replies
}
