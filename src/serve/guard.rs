//! Which requests are let in, and what the browser is told to forbid.

use tiny_http::{Method, Request};

/// The largest request.
pub(super) const MOST_BODY_BYTES: usize = 4_000_000;

/// Every response has these. The page may load only its own files, and no text in it can become a script or a style.
pub(super) const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

/// A status, and the reason for it.
pub(super) type Refusal = (u16, &'static str);

/// Refuses what another site could send: its name may lead to this machine, and its pages may post to any address.
pub(super) fn admit(request: &Request, port: u16) -> Result<(), Refusal> {
    let values = |name| request.headers().iter().filter(move |header| header.field.equiv(name));
    let all = |name, holds: &dyn Fn(&str) -> bool| values(name).all(|header| holds(header.value.as_str()));
    let is_own = |host: &str| {
        let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && named_port == port.to_string()
    };
    let is_json = values("Content-Type").any(|header| header.value.as_str().starts_with("application/json"));
    if values("Host").next().is_none() || !all("Host", &is_own) {
        Err((403, "this server answers only to 127.0.0.1 and localhost"))
    } else if !all("Origin", &|origin| origin.strip_prefix("http://").is_some_and(is_own)) {
        Err((403, "this server answers only its own page"))
    } else if *request.method() != Method::Post {
        Ok(())
    } else if !is_json {
        Err((415, "a request is application/json"))
    } else {
        match request.body_length() {
            Some(..=MOST_BODY_BYTES) => Ok(()),
            Some(_) => Err((413, "this is past the page's limit of 4 MB: use the command line")),
            None => Err((411, "a request must state its length")),
        }
    }
}
