//! One thread's means to run a [`Kernel`]. Every length is checked here, so that the programs that
//! it runs need check none.

#![allow(unsafe_code, reason = "operands are checked once for a run, not at each instruction")]

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::super::scalar;
use super::kernel::{Base, Kernel, Program, place};
use super::plane::Floats;

/// Every run of the interpreter is a whole number of these.
pub const BATCH: usize = 128;
/// Elements whose places are worked out at a time.
const PLACES: usize = 4 * BATCH;

/// Elements that machine code takes at a time, and that go through a fold side by side as a group.
pub fn lanes(level: Level) -> usize {
    dispatch!(level, simd => lanes_of(simd))
}

#[inline(always)]
pub fn lanes_of<S: Simd>(_: S) -> usize {
    S::f32s::LEN.max(8)
}

/// Which elements a run is of.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// From `start` in a plane whose rows are `stride` apart and begin with `margin`.
    Rows { start: usize, stride: usize, margin: usize, width: usize },
    /// The particles with these ids.
    Listed(&'a [f32]),
}

/// Some of a list of records, which one group is to be folded over.
pub struct Span {
    pub group: usize,
    pub records: Range<usize>,
    /// How far those particles are from where they are stored.
    pub shift: [f32; 2],
}

impl Span {
    /// A fold's first two kept inputs are where the ways to its candidates start. It is as if the
    /// group, whose position is in the next two, were moved back by the shift.
    #[inline(always)]
    fn place_origins(&self, kept: &mut [f32], lanes: usize) {
        let (origins, positions) = kept[..4 * lanes].split_at_mut(2 * lanes);
        for (axis, shift) in self.shift.into_iter().enumerate() {
            for lane in axis * lanes..(axis + 1) * lanes {
                origins[lane] = positions[lane] - shift;
            }
        }
    }
}

pub enum Input<'a> {
    Apart(&'a [f32]),
    /// What this output holds at the start. See [`Kernel::may_overwrite`].
    Under(usize),
}

pub struct Machine<'a> {
    level: Level,
    lanes: usize,
    kernel: &'a Kernel,
    tables: &'a [&'a [f32]],
    /// The program's rows, which start with the uniforms.
    scratch: Floats,
    places: Floats,
    /// To the places, and then to the inputs, outputs and tables of the run in hand.
    pointers: Vec<*mut f32>,
}

impl<'a> Machine<'a> {
    /// It takes a value for each of the kernel's uniforms, and a table for each of its lookups.
    pub fn new(level: Level, kernel: &'a Kernel, uniforms: &[f32], tables: &'a [&[f32]]) -> Self {
        let Kernel { plan, program } = kernel;
        assert!(tables.len() == plan.lookups.len());
        assert!(tables.iter().zip(&plan.lookups).all(|(table, read)| table.len() >= read.len()));
        let (rows, width) = match program {
            Program::Native(program) => (program.rows, lanes(level)),
            Program::Interpreted(program) => (program.rows, super::interpreter::width(level)),
        };
        let mut scratch = Floats::new(rows * width);
        scratch.chunks_mut(width).zip(uniforms).for_each(|(row, &value)| row.fill(value));
        let places = Floats::new(if plan.placed { place::COUNT * PLACES } else { 0 });
        Self {
            level,
            lanes: lanes(level),
            kernel,
            tables,
            scratch,
            places,
            pointers: vec![std::ptr::null_mut(); place::COUNT],
        }
    }

    /// The fewest elements that it can run. [`BATCH`] is a multiple of it.
    pub fn grain(&self) -> usize {
        if matches!(self.kernel.program, Program::Native(_)) { self.lanes } else { BATCH }
    }

    /// Fills the first `len` of each output, a multiple of the grain.
    pub fn run<'i, 'o>(
        &mut self,
        inputs: impl IntoIterator<Item = Input<'i>>,
        outputs: impl IntoIterator<Item = &'o mut [f32]>,
        len: usize,
        at: Place,
    ) {
        let (plan, pointers) = (&self.kernel.plan, &mut self.pointers);
        let (first, mut counts) = (place::COUNT + plan.inputs.len(), [0, 0]);
        pointers.resize(first + plan.roots.len(), std::ptr::null_mut());
        let (reads, writes) = pointers[place::COUNT..].split_at_mut(plan.inputs.len());
        for (pointer, output) in writes.iter_mut().zip(outputs) {
            (*pointer, counts[1]) = (output[..len].as_mut_ptr(), counts[1] + 1);
        }
        for (pointer, input) in reads.iter_mut().zip(inputs) {
            counts[0] += 1;
            *pointer = match input {
                Input::Apart(input) => input[..len].as_ptr().cast_mut(),
                Input::Under(output) if matches!(self.kernel.program, Program::Native(_)) => {
                    writes[output]
                }
                Input::Under(_) => unreachable!("the interpreter takes its operands to be apart"),
            };
        }
        assert!(counts == [reads.len(), writes.len()]);
        let is_placed = |(pointer, &Base { first, floats, dx }): (&*mut f32, &Base)| {
            let is_aligned =
                pointer.wrapping_offset(-dx).addr() & (size_of::<f32>() * self.lanes - 1) == 0;
            *pointer == reads[first].wrapping_offset(floats) && (dx == 0 || is_aligned)
        };
        assert!(reads.iter().zip(&plan.bases).all(is_placed));
        // SAFETY: those are the plan's inputs and outputs, and each is good for `len` floats.
        unsafe { self.sweep(len, at) }
    }

    /// # Safety
    ///
    /// The pointers after the places must be the plan's inputs and outputs, each good for `len` floats.
    unsafe fn sweep(&mut self, len: usize, at: Place) {
        let Kernel { plan, program } = self.kernel;
        assert!(len.is_multiple_of(self.grain()) && plan.fields.is_none());
        let (part, pointers) = (if plan.placed { PLACES } else { len.max(1) }, &mut self.pointers);
        let streams = place::COUNT..pointers.len();
        pointers.extend(self.tables.iter().map(|table| table.as_ptr().cast_mut()));
        for start in (0..len).step_by(part) {
            if plan.placed {
                dispatch!(self.level, _ => locate(&mut self.places, at, start));
                let places = self.places.as_mut_ptr();
                (0..place::COUNT).for_each(|row| pointers[row] = places.wrapping_add(row * PLACES));
            }
            if start > 0 {
                pointers[streams.clone()]
                    .iter_mut()
                    .for_each(|stream| *stream = stream.wrapping_add(part));
            }
            let len = part.min(len - start);
            // SAFETY: the streams hold this part. `new` checked the tables and sized the scratch space.
            unsafe {
                match program {
                    Program::Native(program) => {
                        program.call(pointers, &mut self.scratch, &mut [], 0..len)
                    }
                    Program::Interpreted(program) => {
                        program.sweep(self.level, plan, pointers, &mut self.scratch, len);
                        for first in
                            plan.cells.iter().map(|cell| place::COUNT + plan.inputs.len() + cell)
                        {
                            let [columns, rows] = [first, first + 1]
                                .map(|at| std::slice::from_raw_parts_mut(pointers[at], len));
                            dispatch!(self.level, _ => to_places(plan.grid, columns, rows));
                        }
                    }
                }
            }
        }
    }

    /// About how many candidates it is best given at a time. The interpreter runs many groups side by
    /// side, and machine code wants them in the nearest cache.
    pub fn appetite(&self) -> usize {
        if matches!(self.kernel.program, Program::Native(_)) { 2048 } else { 1 << 18 }
    }

    /// Takes each group through the elements of `fields` at some `places`. `kept` has each group's kept
    /// inputs in turn, a float to a lane, and the `spans` are in order of group.
    pub fn fold(&mut self, kept: &mut [f32], spans: &[Span], places: &[u32], fields: &[&[f32]]) {
        let Kernel { plan, program } = self.kernel;
        assert!(plan.fields == Some(fields.len()));
        let width = plan.inputs.len() - fields.len();
        match program {
            Program::Native(program) => dispatch!(self.level, simd => {
                let lanes = lanes_of(simd);
                let last = places.iter().fold(0, |last, &place| last.max(place));
                assert!(fields.iter().all(|field| field.len() > last as usize));
                let tables = fields.iter().chain(self.tables).map(|table| table.as_ptr());
                self.pointers.clear();
                self.pointers.extend([places.as_ptr().cast()].into_iter().chain(tables).map(<*const f32>::cast_mut));
                for span in spans {
                    assert!(span.records.start <= span.records.end && span.records.end <= places.len());
                    let kept = &mut kept[span.group * width * lanes..][..width * lanes];
                    span.place_origins(kept, lanes);
                    // SAFETY: those are one group's kept inputs, and the fields hold every place. `new`
                    // checked the tables and sized the scratch space.
                    unsafe { program.call(&self.pointers, &mut self.scratch, kept, span.records.clone()) };
                }
            }),
            Program::Interpreted(program) => {
                let sweep = |columns: &mut [f32]| {
                    let (start, columns) = (columns.as_mut_ptr(), columns.len() / BATCH);
                    let pointers: Vec<_> = std::iter::repeat_n(std::ptr::null_mut(), place::COUNT)
                        .chain((0..columns).map(|at| start.wrapping_add(at * BATCH)))
                        .chain(self.tables.iter().map(|table| table.as_ptr().cast_mut()))
                        .collect();
                    assert!(columns == plan.inputs.len() + plan.roots.len() && !plan.placed);
                    // SAFETY: there is a batch for each input and output, and the rest is as above.
                    unsafe { program.sweep(self.level, plan, &pointers, &mut self.scratch, BATCH) }
                };
                let fold = if self.lanes == 8 { fold_by_sweeps::<8> } else { fold_by_sweeps::<16> };
                fold([width, plan.roots.len()], kept, (spans, places), fields, sweep);
            }
        }
    }
}

/// Runs a batch of groups side by side, each on its own next record. `sweep` is given a batch for
/// each field, each kept input and each output.
fn fold_by_sweeps<const LANES: usize>(
    [width, outputs]: [usize; 2],
    kept: &mut [f32],
    (spans, places): (&[Span], &[u32]),
    planes: &[&[f32]],
    mut sweep: impl FnMut(&mut [f32]),
) {
    let (groups, fields, kept) = (BATCH / LANES, planes.len(), kept.as_chunks_mut::<LANES>().0);
    let mut columns = vec![[0.0; LANES]; (fields + width + outputs) * groups];
    let mut waiting = spans.chunk_by(|one, other| one.group == other.group).map(|spans| {
        (
            spans[0].group,
            spans.iter().flat_map(|span| span.records.clone().map(move |at| (span, at))),
        )
    });
    // A seat whose group has no records left goes to the next group.
    let mut seats: Vec<_> = (0..groups).map(|_| None).collect();
    loop {
        for (seat, taken) in seats.iter_mut().enumerate() {
            let column = |input: usize| (fields + input) * groups + seat;
            loop {
                if let Some((group, rest)) = taken {
                    let own = &mut kept[*group * width..][..width];
                    if let Some((span, at)) = Iterator::next(rest) {
                        let (span, at): (&Span, usize) = (span, at);
                        if at == span.records.start {
                            span.place_origins(own.as_flattened_mut(), LANES);
                            (0..2).for_each(|input| columns[column(input)] = own[input]);
                        }
                        for (field, plane) in planes.iter().enumerate() {
                            columns[field * groups + seat] = [plane[places[at] as usize]; LANES];
                        }
                        break;
                    }
                    (0..width).for_each(|input| own[input] = columns[column(input)]);
                }
                *taken = waiting.next();
                let Some((group, _)) = taken else { break };
                (0..width).for_each(|input| columns[column(input)] = kept[*group * width + input]);
            }
        }
        if seats.iter().all(Option::is_none) {
            return;
        }
        sweep(columns.as_flattened_mut());
        columns.copy_within((fields + width) * groups.., (fields + width - outputs) * groups);
    }
}

#[inline(always)]
fn to_places(([width, height], stride): ([usize; 2], usize), columns: &mut [f32], rows: &[f32]) {
    for (x, &y) in columns.iter_mut().zip(rows) {
        *x = f32::from_bits(scalar::place(y, height) * stride as u32 + scalar::place(*x, width));
    }
}

/// Fills the rows that say where each element is, after the first `skipped`.
#[inline(always)]
fn locate(rows: &mut [f32], at: Place, skipped: usize) {
    let (start, stride, margin, width) = match at {
        Place::Rows { start, stride, margin, width } => (start + skipped, stride, margin, width),
        Place::Listed(listed) => {
            let (ids, indices) = rows[place::ID * PLACES..].split_at_mut(PLACES);
            for ((id, index), &listed) in ids.iter_mut().zip(indices).zip(&listed[skipped..]) {
                (*id, *index) = (listed, f32::from_bits(scalar::whole(listed)));
            }
            return;
        }
    };
    let (mut done, mut y, mut x) = (0, start / stride, start % stride);
    while done < PLACES {
        let (count, first) = ((PLACES - done).min(stride - x), x as i32 - margin as i32);
        let index = ((y * width) as i32).wrapping_add(first);
        let part = |row: usize| row * PLACES + done..row * PLACES + done + count;
        let [columns, ys, ids, indices] = rows
            .get_disjoint_mut([place::COLUMN, place::ROW, place::ID, place::INDEX].map(part))
            .expect("the rows are different ones");
        for step in 0..count {
            let (column, index) = (first + step as i32, index.wrapping_add(step as i32));
            (columns[step], ys[step], ids[step], indices[step]) =
                (column as f32, y as f32, index as f32, f32::from_bits(index as u32));
        }
        (done, y, x) = (done + count, y + 1, 0);
    }
}
