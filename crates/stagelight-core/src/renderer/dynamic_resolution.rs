//! The scale of `render_scale=auto`, from the times that frames take.

/// Scales are so many eighths, so that few sizes of texture are ever made.
const LEAST: u32 = 4;
const WHOLE: u32 = 8;
/// Frames of which the median is taken, so that one hitch changes nothing.
const WINDOW: usize = 15;
/// The most windows that it waits before it tries the next larger scale again.
const LONGEST_WAIT: u32 = 128;

pub(super) struct DynamicResolution {
    eighths: u32,
    times: Vec<f32>,
    /// Windows on target since the last change, and how many it takes to try a larger scale. Under vertical sync every
    /// frame that is on time takes just as long, so only trying shows whether there is room.
    on_target: u32,
    wait: u32,
    /// Whether the last change was such a try.
    trying: bool,
}

impl Default for DynamicResolution {
    fn default() -> Self {
        Self { eighths: WHOLE, times: Vec::with_capacity(WINDOW), on_target: 0, wait: 4, trying: false }
    }
}

impl DynamicResolution {
    pub fn scale(&self) -> f32 {
        self.eighths as f32 / WHOLE as f32
    }

    /// Takes note of a frame whose time was this share of the target.
    pub fn observe(&mut self, load: f32) {
        self.times.push(load);
        if self.times.len() < WINDOW {
            return;
        }
        let load = *self.times.select_nth_unstable_by(WINDOW / 2, f32::total_cmp).1;
        self.times.clear();
        let tried = std::mem::take(&mut self.trying);
        // Time is taken to follow the count of pixels.
        let fitting = self.eighths as f32 / load.sqrt();
        if load > 1.08 {
            // A try that fails may miss a whole refresh, which says little of how far over it was.
            let next = if tried { self.eighths - 1 } else { (fitting as u32).min(self.eighths - 1) };
            self.wait = if tried { (self.wait * 2).min(LONGEST_WAIT) } else { self.wait };
            (self.eighths, self.on_target) = (next.max(LEAST), 0);
        } else if self.eighths < WHOLE {
            self.on_target += 1;
            if fitting >= (self.eighths + 1) as f32 || self.on_target >= self.wait {
                (self.eighths, self.on_target, self.trying) = (self.eighths + 1, 0, true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scale of each frame, where a whole picture takes `cost` times the target.
    fn run(control: &mut DynamicResolution, cost: f32, synchronised: bool, frames: usize) -> Vec<f32> {
        let frame = |_| {
            let load = cost * control.scale().powi(2);
            control.observe(if synchronised { load.ceil() } else { load });
            control.scale()
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn it_finds_the_largest_scale_that_meets_the_target_and_seldom_leaves_it() {
        for synchronised in [false, true] {
            // 2.2 x (5/8)^2 is 0.86, and 2.2 x (6/8)^2 is 1.24.
            let scales = run(&mut DynamicResolution::default(), 2.2, synchronised, 6000);
            assert!(scales[1000..].iter().filter(|scale| **scale == 0.625).count() > 4900);
        }
    }

    #[test]
    fn it_returns_to_the_whole_size_when_the_load_goes() {
        let mut control = DynamicResolution::default();
        assert_eq!(run(&mut control, 20.0, true, 30)[29], 0.5);
        assert_eq!(run(&mut control, 0.5, true, 300)[299], 1.0);
    }

    #[test]
    fn a_hitch_changes_nothing() {
        let mut control = DynamicResolution::default();
        control.observe(50.0);
        assert!(run(&mut control, 0.9, false, 60).iter().all(|scale| *scale == 1.0));
    }
}
