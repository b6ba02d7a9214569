//! A virtual X11 display of a test's own.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const SIZE: [usize; 2] = [640, 360];

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked, so that Xvfb removes its socket.
        if let Ok(None) = self.0.try_wait() {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            _ = self.0.wait();
        }
    }
}

pub struct Display {
    pub name: String,
    screen: PathBuf,
    _server: Running,
}

impl Display {
    pub fn open(folder: &Path) -> Self {
        let options =
            format!("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {}x{}x24 -fbdir", SIZE[0], SIZE[1]);
        let mut server = Command::new("Xvfb");
        server.args(options.split(' ')).arg(folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut server, mut name) = (Running(server.spawn().expect("Xvfb is missing; run scripts/setup")), ":".into());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut name).unwrap();
        Self { name: name.trim().into(), screen: folder.join("Xvfb_screen0"), _server: server }
    }

    /// Xvfb keeps its screen in a file, which ends with the pixels.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let bytes = std::fs::read(&self.screen).unwrap();
        let [blue, green, red, _] = bytes[bytes.len() - SIZE[0] * SIZE[1] * 4..].as_chunks().0[y * SIZE[0] + x];
        [red, green, blue]
    }
}
