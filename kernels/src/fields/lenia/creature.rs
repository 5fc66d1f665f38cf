//! Lenia's creatures, as Bert Chan's catalogue writes them.

use super::super::fft::Fft;
use super::{Field, LeniaRule};
use crate::automata::Bounds;
use crate::automata::formats::runs;
use crate::{Error, Result, Size};

/// Orbium unicaudatus, from Bert Chan's catalogue (MIT licence).
const ORBIUM: &str = "7.MD6.qL$6.pKqEqFURpApBRAqQ$5.VqTrSsBrOpXpWpTpWpUpCrQ$4.CQrQsTsWsApITNPpGqGvL$3.IpIpWrOsGsBqXpJ4.LsFrL$\
    A.DpKpSpJpDqOqUqSqE5.ExD$qL.pBpTT2.qCrGrVrWqM5.sTpP$.pGpWpD3.qUsMtItQtJ6.tL$.uFqGH3.pXtOuR2vFsK5.sM$\
    .tUqL4.GuNwAwVxBwNpC4.qXpA$2.uH5.vBxGyEyMyHtW4.qIpL$2.wV5.tIyG3yOxQqW2.FqHpJ$2.tUS4.rM2yOyJyOyHtVpPMpFqNV$\
    2.HsR4.pUxAyOxLxDxEuVrMqBqGqKJ$3.sLpE3.pEuNxHwRwGvUuLsHrCqTpR$3.TrMS2.pFsLvDvPvEuPtNsGrGqIP$\
    4.pRqRpNpFpTrNtGtVtStGsMrNqNpF$5.pMqKqLqRrIsCsLsIrTrFqJpHE$6.RpSqJqPqVqWqRqKpRXE$8.OpBpIpJpFTK!";

#[derive(Debug, Clone, PartialEq)]
pub struct Creature {
    pub rule: LeniaRule,
    pub cells: Field,
}

impl Creature {
    pub fn orbium() -> Self {
        Self::new(LeniaRule::default(), ORBIUM).expect("its cells are well formed")
    }

    /// `cells` are runs of states, each of which is so many 255ths.
    pub fn new(rule: LeniaRule, cells: &str) -> Result<Self> {
        let pattern =
            runs::read(cells, 255, 1).map_err(|flaw| Error::new("cells", flaw.to_string()))?;
        let size =
            pattern.bounds().into_iter().fold(Bounds::of(Size::row(1)), Bounds::union).size()?;
        let mut values = vec![0.0; size.fits(4.0)?.cells()];
        for &([x, y], state) in pattern.cells() {
            values[y as usize * size.width() + x as usize] = f32::from(state) / 255.0;
        }
        Ok(Self { rule, cells: Field::new(size, values)? })
    }

    /// A torus on which it cannot feel itself, of a size that is quick to step.
    pub fn room(&self) -> Result<Size> {
        let longer = self.cells.size().width().max(self.cells.size().height());
        let least = (longer + 3 * self.rule.checked()?.radius as usize).max(64);
        Size::square(
            (least.next_multiple_of(16)..)
                .step_by(16)
                .find(|&side| Fft::takes(side))
                .unwrap_or(least),
        )
    }
}
