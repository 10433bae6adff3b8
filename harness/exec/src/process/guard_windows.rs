//! A job object that kills a child's processes when its handle closes, which any end of the harness brings about.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

use super::SpawnOptions;

pub struct Guard {
    _job: Job,
}

impl Guard {
    /// A job holds detached descendants too, and ends at once, so no option applies.
    pub fn spawn(mut command: Command, _: SpawnOptions) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.spawn()?;
        // Windows 7 refuses a second job for a process that is in one already. The child still ends with its input.
        _ = job.assign_process(child.as_raw_handle() as isize);
        Ok((Self { _job: job }, child))
    }
}
