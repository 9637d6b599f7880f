//! The page, and the server that it talks to.
//!
//! The page knows no puzzle's rule. It posts a [`request::Request`], and shows the reports and pictures that come back,
//! a line of JSON each. Every request is done by a process of its own, so one that crashes or grows harms no other,
//! and killing it frees all that it held.

mod assets;
mod events;
mod guard;
mod jobs;
mod request;
pub(crate) mod worker;

use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread;

use tiny_http::{Header, Method, Response};

use self::guard::{HEADERS, MOST_BODY_BYTES, Refusal};
use self::jobs::Jobs;
pub(crate) use self::worker::Limits;

/// A server that listens on loopback.
pub(crate) struct Server {
    http: tiny_http::Server,
    pub address: SocketAddr,
    jobs: Jobs,
}

impl Server {
    /// Takes the port, or any free one for 0.
    pub fn bind(port: u16, limits: Limits) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        // Connections inherit this. Without it a short line waits 40 ms for the one before to be acknowledged.
        #[cfg(unix)]
        std::net::TcpStream::from(std::os::fd::OwnedFd::from(listener.try_clone()?)).set_nodelay(true)?;
        let http = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        Ok(Self { http, address, jobs: Jobs::new(limits) })
    }

    /// Serves until connections can no longer be accepted.
    pub fn run(&self) -> io::Error {
        thread::scope(|scope| {
            loop {
                match self.http.recv() {
                    // A request that gets no thread is dropped, which answers it with an error.
                    Ok(request) => _ = thread::Builder::new().spawn_scoped(scope, || self.answer(request)),
                    Err(error) => return error,
                }
            }
        })
    }

    /// An error here only means that the browser has gone.
    fn answer(&self, mut request: tiny_http::Request) -> io::Result<()> {
        if let Err(refusal) = guard::admit(&request, self.address.port()) {
            return refuse(request, refusal);
        }
        let url = request.url().to_owned();
        let (path, ticket) = url.split_once('?').unwrap_or((&url, ""));
        match (request.method(), path) {
            (Method::Post, "/job") => {
                let mut body = Vec::new();
                request.as_reader().take(MOST_BODY_BYTES as u64).read_to_end(&mut body)?;
                match self.jobs.enter(ticket) {
                    Some(job) => job.run(&body, request.into_writer()),
                    None => refuse(request, (429, "too many jobs are running: stop one, or wait")),
                }
            }
            (Method::Post, "/stop") => {
                self.jobs.stop(ticket);
                respond(request, 204, "text/plain", "")
            }
            (Method::Get | Method::Head, _) if let Some((kind, content)) = assets::find(path) => {
                respond(request, 200, kind, content)
            }
            _ => refuse(request, (404, "there is no such page")),
        }
    }
}

fn refuse(request: tiny_http::Request, (status, reason): Refusal) -> io::Result<()> {
    respond(request, status, "text/plain", reason)
}

fn respond(request: tiny_http::Request, status: u16, kind: &str, content: &str) -> io::Result<()> {
    let kind = format!("{kind}; charset=utf-8");
    let mut response = Response::from_data(content).with_status_code(status);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", &*kind)]) {
        response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    request.respond(response)
}
