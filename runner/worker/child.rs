//! The worker process.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::prints::Prints;
use super::{Message, Request, allocator, frame};
use crate::events::Event;
use crate::script::{self, Controls, Interpreter, Remote};

/// How often a box that prints too much shows its latest lines.
const TAIL_PERIOD: Duration = Duration::from_millis(100);

/// Runs requests until stdin closes, which it does when the parent ends in any way.
pub fn serve(memory: usize) -> anyhow::Result<()> {
    // A panic may have left anything half-done, so it ends the worker. The parent reads stderr.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::exit(101);
    }));
    let interpreter = Arc::new(Interpreter::new());
    allocator::enforce(memory);
    let mut remote = Remote::default();
    let mut pools: HashMap<usize, ThreadPool> = HashMap::new();
    let (mut input, mut length) = (io::stdin().lock(), [0; 4]);
    while input.read_exact(&mut length).is_ok() {
        let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
        input.read_exact(&mut bytes)?;
        let Request { job, threads, inputs } = match rmp_serde::from_slice(&bytes)? {
            Message::Run(request) => request,
            Message::Control(controls) => {
                remote.set(controls);
                continue;
            }
        };
        remote = Remote::default();
        remote.set(Controls { inputs, taken: 0 });
        write_bytes(&[1]);
        let pool = match pools.entry(threads) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .start_handler(|_| allocator::extend_credit())
                    .stack_size(script::STACK_BYTES)
                    .build()?,
            ),
        };
        // The script runs on one of the pool's own threads, so a kernel starts without a hand-over.
        let (interpreter, remote) = (interpreter.clone(), remote.clone());
        pool.spawn(move || {
            let (start, output) = (Instant::now(), Output::default());
            let sink = output.clone();
            interpreter.run(job, remote, move |event| sink.send(event));
            let seconds = start.elapsed().as_secs_f64();
            // What one box leaves behind must not push the next past the limit.
            if orbium_kernels::memory::used() > memory / 8 {
                interpreter.forget_imports();
            }
            flush(&output.prints);
            drop(output.delivered());
            write(&Event::Done { seconds, cached: false });
        });
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Output {
    prints: Arc<Mutex<Prints>>,
    /// The thread that is writing a live frame, while the loop gets on with the next.
    courier: Arc<Mutex<Option<JoinHandle<()>>>>,
}

impl Output {
    fn send(&self, event: Event) {
        let text = match event {
            Event::Print { text } => text,
            Event::Live { .. } => {
                // The frame before must be out before this one starts.
                let mut courier = self.delivered();
                return *courier = Some(std::thread::spawn(move || write(&event)));
            }
            _ => return write(&event),
        };
        let mut prints = self.prints.lock().unwrap_or_else(PoisonError::into_inner);
        let had_tail = prints.has_tail();
        prints.push(text, |text| write(&Event::Print { text }));
        if prints.has_tail() && !had_tail {
            let running = Arc::downgrade(&self.prints);
            std::thread::spawn(move || {
                while running.upgrade().map(|prints| flush(&prints)).is_some() {
                    std::thread::sleep(TAIL_PERIOD);
                }
            });
        }
    }

    /// Waits until the last live frame is written.
    fn delivered(&self) -> MutexGuard<'_, Option<JoinHandle<()>>> {
        let mut courier = self.courier.lock().unwrap_or_else(PoisonError::into_inner);
        courier.take().map(JoinHandle::join);
        courier
    }
}

/// The lock is held while writing, so no tail can follow the end of the run.
fn flush(prints: &Mutex<Prints>) {
    if let Some(tail) = prints.lock().unwrap_or_else(PoisonError::into_inner).changed_tail() {
        write(&tail);
    }
}

fn write(event: &Event) {
    write_bytes(&frame(event));
}

fn write_bytes(bytes: &[u8]) {
    let mut out = io::stdout().lock();
    if out.write_all(bytes).and_then(|()| out.flush()).is_err() {
        std::process::exit(0);
    }
}
