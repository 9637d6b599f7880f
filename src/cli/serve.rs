//! `gordian serve`

use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::session::{Refusal, Session};
use crate::report::Error;
use crate::serve::{Limits, Server};

/// A fixed port keeps links good from one day to the next.
const USUAL_PORT: u16 = 4673;
const DEFAULT_LIMIT: Duration = Duration::from_secs(60);

/// Serve a page on which to play with the puzzles, to this machine only
#[derive(clap::Args)]
#[command(after_help = "-t limits each job [default: 60s].\n\nExample:\n  gordian serve --open")]
pub(super) struct Args {
    /// The port, or 0 for any that is free [default: 4673 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        session.options.refuse("serve", &["--seed", "--stats"])?;
        let time = session.options.time_limit.map_or(Some(DEFAULT_LIMIT), |limit| limit.0);
        let limits = Limits { time: time.unwrap_or(Duration::MAX), threads: session.root.threads() };
        let port = self.port.unwrap_or(USUAL_PORT);
        let server = match Server::bind(port, limits) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && self.port.is_none() => Server::bind(0, limits),
            server => server,
        };
        let server = server.map_err(|error| Error::usage(format!("cannot listen on port {port}: {error}")))?;
        let address = format!("http://{}/", server.address);
        session.out.line(if session.options.json { json!({"address": address}).to_string() } else { address.clone() });
        _ = session.out.flush();
        if self.open {
            std::thread::spawn(move || {
                if !open(&address) {
                    session.out.remark("note: no browser could be started, so open the address by hand");
                }
            });
        }
        Err(Error::usage(format!("cannot accept connections: {}", server.run())))
    }
}

/// Hands the address to the system's opener, and says whether that took it.
fn open(address: &str) -> bool {
    let (program, arguments): (_, &[&str]) = match std::env::consts::OS {
        "windows" => ("cmd", &["/c", "start"]),
        "macos" => ("open", &[]),
        _ => ("xdg-open", &[]),
    };
    let status = Command::new(program).args(arguments).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
