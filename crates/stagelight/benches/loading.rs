//! What a model costs to load, in one call and in the background: `cargo bench --bench loading -- MODEL...`.
//!
//! It runs on `noop`, and times are CPU time, so that neither a driver nor a busy machine shows in them.

#[cfg(target_os = "linux")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, way, path] = &arguments[..]
        && flag == "--one"
    {
        return linux::measure(way, path);
    }
    for (path, way) in arguments.iter().flat_map(|path| ["call", "background"].map(|way| (path, way))) {
        // Peak memory belongs to a process.
        std::process::Command::new(std::env::current_exe()?).args(["--one", way, path]).status()?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark reads Linux's clocks and memory figures.");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use rustix::time::{ClockId, clock_gettime};
    use stagelight::{Backend, Camera, Gpu, LoadState, Tier, Transform, View};

    fn milliseconds(clock: ClockId) -> f64 {
        let time = clock_gettime(clock);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    }

    /// Milliseconds on this thread.
    fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
        let start = milliseconds(ClockId::ThreadCPUTime);
        (work(), milliseconds(ClockId::ThreadCPUTime) - start)
    }

    fn peak_mebibytes() -> Option<f64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kibibytes.parse::<f64>().ok()? / 1024.0)
    }

    pub fn measure(way: &str, path: &str) -> Result<(), Box<dyn std::error::Error>> {
        let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto)?);
        let camera = renderer.scene_mut().spawn_camera(Camera::default(), Transform::IDENTITY)?;
        let canvas = renderer.canvas([64, 64])?;
        let view = [View::new(camera, &canvas)];
        renderer.render(&view)?;
        let (start, memory) = (milliseconds(ClockId::ProcessCPUTime), peak_mebibytes().ok_or("no memory figure")?);

        let (model, mut longest) =
            timed(|| if way == "call" { renderer.load_model(path) } else { renderer.load_model_in_background(path) });
        let (model, mut frames, mut idle) = (model?, Vec::new(), 0.0);
        while let LoadState::Loading(_) = renderer.model_state(model)? {
            let (stats, time) = timed(|| renderer.render(&view));
            match stats?.loaded_bytes {
                0 => idle += time,
                _ => frames.push(time),
            }
            longest = longest.max(time);
            std::thread::sleep(Duration::from_millis(16));
        }
        let (placed, placing) = timed(|| renderer.scene_mut().instantiate(model, None));
        placed?;
        // Shaders are compiled here too, unless `warm_up` has run.
        let (drawn, first_frame) = timed(|| renderer.render(&view));
        drawn?;
        renderer.settle(drop)?;
        let problems = renderer.take_diagnostics();
        if problems.has_errors() {
            return Err(problems.into());
        }

        frames.sort_by(f64::total_cmp);
        let (uploading, median) = (frames.len(), frames.get(frames.len() / 2).copied().unwrap_or(0.0));
        let all = milliseconds(ClockId::ProcessCPUTime) - start - idle;
        let (memory, size) = (peak_mebibytes().ok_or("no memory figure")? - memory, std::fs::metadata(path)?.len());
        println!(
            "{path} ({:.1} MiB), {way}: {all:.0} ms on all threads, {memory:.0} MiB more at the peak; on this thread, \
             at most {longest:.1} ms at once to load ({uploading} frames upload, in a median of {median:.1} ms), \
             {placing:.1} ms to instantiate, {first_frame:.1} ms for the first frame",
            size as f64 / f64::from(1 << 20),
        );
        Ok(())
    }
}
