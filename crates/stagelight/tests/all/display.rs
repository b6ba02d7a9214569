//! A virtual X11 display of a test's own. The tests of the program and of the C library use this file too.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked, and not killed, so that Xvfb removes its socket.
        if let Ok(None) = self.0.try_wait() {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            _ = self.0.wait();
        }
    }
}

pub struct Display {
    pub name: String,
    size: [u32; 2],
    screen: PathBuf,
    _server: Running,
}

impl Display {
    pub fn open(folder: &Path, size @ [width, height]: [u32; 2]) -> Self {
        let options = format!("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {width}x{height}x24 -fbdir");
        let mut server = Command::new("Xvfb");
        server.args(options.split(' ')).arg(folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut server, mut name) = (Running(server.spawn().expect("Xvfb is missing; run scripts/setup")), ":".into());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut name).unwrap();
        Self { name: name.trim().into(), size, screen: folder.join("Xvfb_screen0"), _server: server }
    }

    /// Row by row. Xvfb keeps its screen in a file, which ends with the pixels.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let bytes = std::fs::read(&self.screen).unwrap();
        let pixels = bytes[bytes.len() - (self.size[0] * self.size[1] * 4) as usize..].as_chunks().0;
        pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// Runs xdotool's commands. With no window manager, keys go to the window that is given the focus.
    #[track_caller]
    pub fn send(&self, commands: &str) {
        let done = Command::new("xdotool").args(commands.split_whitespace()).env("DISPLAY", &self.name).output();
        let done = done.expect("xdotool is missing; run scripts/setup");
        assert!(done.status.success(), "{commands}: {}", String::from_utf8_lossy(&done.stderr));
    }
}
