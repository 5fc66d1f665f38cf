//! The parent's side: idle workers, and running one request on one of them.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use orbium_kernels::memory;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};

use super::allocator::OUT_OF_MEMORY;
use super::{Cache, Limits, Message, Request, frame};
use crate::events::{Event, Fault};
use crate::script::{Controls, Device};

pub struct Pool {
    pub cores: usize,
    limits: Limits,
    device: Option<Device>,
    /// Looking for a GPU takes a while, and each stopped box takes its worker's answer with it.
    no_hardware: AtomicBool,
    program: PathBuf,
    /// Whether a worker is always kept ready, so that a run never waits for one to start.
    warm: bool,
    idle: Mutex<Vec<Worker>>,
    cache: Option<Arc<Cache>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Terms {
    /// The time limit applies.
    pub timed: bool,
    /// The run is kept in the cache, but not taken from it.
    pub fresh: bool,
}

impl Pool {
    pub fn new(
        limits: Limits,
        cores: usize,
        device: Option<Device>,
        warm: bool,
        cache: Option<Cache>,
    ) -> io::Result<Self> {
        let pool = Self {
            cores,
            limits,
            device,
            no_hardware: false.into(),
            program: std::env::current_exe()?,
            warm,
            idle: Mutex::default(),
            cache: cache.map(Arc::new),
        };
        pool.keep_warm();
        Ok(pool)
    }

    /// The last event is always [`Event::Done`], and the cache is written after it. Dropping the
    /// future kills the worker, whatever it is doing.
    pub async fn run(
        &self,
        mut request: Request,
        Terms { timed, fresh }: Terms,
        controls: watch::Receiver<Controls>,
        mut sink: impl FnMut(Event),
    ) {
        let start = Instant::now();
        (request.job.policy.forced, request.job.policy.no_hardware) =
            (self.device, self.no_hardware.load(Relaxed));
        let cache = self.cache.clone().filter(|_| !request.job.policy.live);
        let entry = cache.as_ref().map(|cache| cache.entry(&request, self.limits.memory));
        if let Some((entry, access)) =
            entry.clone().filter(|_| !fresh).zip(Some(request.job.access.clone()))
            && let Ok(Some(events)) = spawn_blocking(move || Cache::load(&entry, &access)).await
        {
            return events.into_iter().for_each(sink);
        }
        let mut kept = cache.as_ref().map(|_| Vec::new());
        let mut sink = |event: Event| {
            Cache::keep(&mut kept, &event);
            sink(event);
        };
        let work = self.attempt(request, controls, &mut sink);
        let outcome = if timed {
            tokio::time::timeout(self.limits.timeout, work).await
        } else {
            Ok(work.await)
        };
        let seconds = outcome.unwrap_or_else(|_| Err(self.timed_out())).unwrap_or_else(|fault| {
            sink(Event::Error(fault));
            start.elapsed().as_secs_f64()
        });
        sink(Event::Done { seconds, cached: false });
        if let Some(((cache, entry), events)) = cache.zip(entry).zip(kept) {
            let _ = spawn_blocking(move || cache.store(&entry, &events)).await;
        }
    }

    async fn attempt(
        &self,
        request: Request,
        mut controls: watch::Receiver<Controls>,
        sink: &mut impl FnMut(Event),
    ) -> Result<f64, Fault> {
        let accepted = self.hand_over(&frame(&Message::Run(request))).await;
        let mut worker = accepted
            .map_err(|error| Fault::of_box(format!("cannot start a worker: {error}"), None))?;
        self.keep_warm();
        let mut writing = false;
        let tell = async {
            while controls.changed().await.is_ok() {
                let message = frame(&Message::Control(controls.borrow_and_update().clone()));
                writing = true;
                writing = worker.input.write_all(&message).await.is_err();
            }
            std::future::pending().await
        };
        let listen = async {
            loop {
                let mut bytes = vec![0; worker.output.read_u32().await? as usize];
                worker.output.read_exact(&mut bytes).await?;
                match rmp_serde::from_slice(&bytes).map_err(io::Error::other)? {
                    Event::Done { seconds, .. } => return io::Result::Ok(seconds),
                    event => {
                        self.no_hardware
                            .fetch_or(matches!(event, Event::Device { gpu: false, .. }), Relaxed);
                        sink(event);
                    }
                }
            }
        };
        let heard = tokio::select! { heard = listen => heard, never = tell => never };
        let Ok(seconds) = heard else { return Err(self.cause_of_death(worker).await) };
        let mut idle = self.idle();
        if idle.len() > self.cores {
            idle.remove(0);
        }
        // Half of a message would garble the next request.
        idle.extend((!writing).then_some(worker));
        Ok(seconds)
    }

    /// An idle worker may have been killed meanwhile, which is no fault of this box.
    async fn hand_over(&self, request: &[u8]) -> io::Result<Worker> {
        loop {
            let idle = self.idle().pop();
            let (is_new, mut worker) = (idle.is_none(), idle.map_or_else(|| self.spawn(), Ok)?);
            match worker.input.write_all(request).await.and(worker.output.read_u8().await) {
                Ok(_) => return Ok(worker),
                Err(error) if is_new => return Err(error),
                Err(_) => {}
            }
        }
    }

    /// A failure here is reported by the run that next needs a worker.
    fn keep_warm(&self) {
        let mut idle = self.idle();
        if self.warm && idle.is_empty() {
            idle.extend(self.spawn());
        }
    }

    fn spawn(&self) -> io::Result<Worker> {
        let mut child = Command::new(&self.program)
            .args(["worker", &self.limits.memory.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.expect("all three are piped");
        Ok(Worker {
            child,
            input,
            output: BufReader::with_capacity(1 << 16, output),
            last_words: tokio::spawn(last_words(errors)),
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn timed_out(&self) -> Fault {
        let message =
            format!("this box ran past the time limit of {} s", self.limits.timeout.as_secs_f64());
        Fault::of_box(message, "`--timeout SECONDS` raises it".to_owned())
    }

    async fn cause_of_death(&self, Worker { mut child, input, last_words, .. }: Worker) -> Fault {
        drop(input);
        let (status, words) = (child.wait().await, last_words.await.unwrap_or_default());
        if status.as_ref().is_ok_and(|status| status.code() == Some(OUT_OF_MEMORY)) {
            let message = format!(
                "this box ran past the memory limit of {}",
                memory::describe(self.limits.memory as f64)
            );
            return Fault::of_box(message, "`--memory SIZE` raises it".to_owned());
        }
        if words.contains("overflowed its stack") {
            return Fault::of_box(
                "this box overflowed the stack",
                "is a value nested very deeply?".to_owned(),
            );
        }
        let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        Fault::of_box(
            format!("the worker that ran this box crashed ({status})"),
            (!words.is_empty()).then_some(words),
        )
    }
}

struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_words: JoinHandle<String>,
}

/// The end of a worker's stderr. It is read all along, since a full pipe would stall the worker.
async fn last_words(mut errors: ChildStderr) -> String {
    const KEPT: usize = 2048;
    let mut bytes = Vec::with_capacity(2 * KEPT);
    while errors.read_buf(&mut bytes).await.is_ok_and(|count| count > 0) {
        bytes.drain(..bytes.len().saturating_sub(KEPT));
    }
    String::from_utf8_lossy(&bytes).trim().into()
}
