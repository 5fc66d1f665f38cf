//! A kernel as AVX2 or AVX-512 machine code. It gives the interpreter's bits, but values stay in registers.
//!
//! [`lower`] turns the graph into a straight run of vector operations, [`allocate`] gives them
//! registers, and [`emit`] encodes the loops round them. Nothing that an author writes reaches the
//! code but as a number, and every index is held to its table.

#![allow(unsafe_code, reason = "it calls the code that it has made")]

mod allocate;
mod constants;
mod emit;
mod instructions;
mod lower;

use std::ops::Range;

use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};

use super::super::graph::Graph;
use super::kernel::Plan;
use instructions::Set;

pub struct Program {
    code: Mmap,
    entry: usize,
    /// Vectors of scratch space.
    pub rows: usize,
    /// For each input and output, when in a turn it is last read or written.
    pub last_uses: Vec<usize>,
}

impl Program {
    /// There is none without AVX2, or where the system lets no program make code.
    pub fn new(level: Level, graph: &Graph, plan: &Plan) -> Option<Self> {
        // A gather's indices are signed 32-bit numbers.
        let reaches = plan.lookups.iter().all(|lookup| i32::try_from(lookup.len()).is_ok());
        let set = Set::of(level).filter(|_| reaches)?;
        assert!(set.lanes() == super::machine::lanes(level));
        let emit::Encoded { bytes, entry, rows, last_uses } = emit::encode(set, graph, plan);
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, entry, rows, last_uses })
    }

    /// Sweeps some elements, or folds one group over them.
    ///
    /// # Safety
    ///
    /// For a sweep, `pointers` must be the plan's inputs, outputs and tables, and `elements` whole
    /// vectors. For a fold, they must be a list of places, its fields and its tables, and `kept` its other
    /// inputs. Each input, output and list must hold the elements, each field those places, and `scratch`
    /// the program's rows. Inputs must be where the plan's bases say: a tap is read as the aligned vectors
    /// that it overlaps.
    #[inline(always)]
    pub unsafe fn call(
        &self,
        pointers: &[*mut f32],
        scratch: &mut [f32],
        kept: &mut [f32],
        elements: Range<usize>,
    ) {
        #[cfg(target_arch = "x86_64")]
        type Entry = unsafe extern "sysv64" fn(*const *mut f32, *mut f32, *mut f32, usize, usize);
        #[cfg(not(target_arch = "x86_64"))]
        type Entry = unsafe extern "C" fn(*const *mut f32, *mut f32, *mut f32, usize, usize);
        // SAFETY: `emit` wrote a function of that type there, for a CPU that `new` has checked.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code[self.entry..].as_ptr());
            entry(
                pointers.as_ptr(),
                scratch.as_mut_ptr(),
                kept.as_mut_ptr(),
                4 * elements.start,
                4 * elements.end,
            );
        }
    }
}
