//! Finds room for the captions of dots.

use std::ops::Range;

use itertools::{Itertools, iproduct};

pub(super) type Pixel = (i32, i32);

/// What has been drawn so far, as points that a caption should not cover.
pub(super) struct Room {
    bounds: [Range<i32>; 2],
    taken: Vec<Pixel>,
}

impl Room {
    pub(super) fn new(bounds: [Range<i32>; 2]) -> Self {
        Self { bounds, taken: Vec::new() }
    }

    pub(super) fn take_path(&mut self, path: impl Iterator<Item = Pixel>) {
        const STEPS: i32 = 40;
        for ((x0, y0), (x1, y1)) in path.tuple_windows() {
            let along = |step| (x0 + (x1 - x0) * step / STEPS, y0 + (y1 - y0) * step / STEPS);
            self.taken.extend((0..=STEPS).map(along));
        }
    }

    /// The centre of the box of this size, near `dot`, that covers least. The box is then taken.
    pub(super) fn take_box(&mut self, dot: Pixel, (width, height): Pixel) -> Pixel {
        let (across, up) = (width / 2 + height / 3, height);
        let near = iproduct!([-up, up, -2 * up, 2 * up], [-across, 0, across]);
        let cost = |&(x, y): &Pixel| {
            let (xs, ys) = (x - width / 2..x + width / 2, y - height / 2..y + height / 2);
            let is_inside = |side: &Range<i32>, bound: &Range<i32>| {
                bound.start <= side.start && side.end <= bound.end
            };
            let covered = self.taken.iter().filter(|(x, y)| xs.contains(x) && ys.contains(y));
            (!is_inside(&xs, &self.bounds[0]) || !is_inside(&ys, &self.bounds[1]), covered.count())
        };
        let (x, y) = near.map(|(dy, dx)| (dot.0 + dx, dot.1 + dy)).min_by_key(cost).unwrap_or(dot);
        for y in [y - height / 3, y + height / 3] {
            self.take_path([(x - width / 2, y), (x + width / 2, y)].into_iter());
        }
        (x, y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_stays_inside_and_clear_of_lines_and_other_captions() {
        let mut room = Room::new([0..1000, 0..1000]);
        room.take_path([(0, 500), (400, 200)].into_iter());
        assert_eq!(room.take_box((0, 500), (90, 30)), (55, 530));
        assert_eq!(room.take_box((0, 500), (90, 30)), (55, 560));
    }
}
