//! Takes requests from the one page that knows the secret, and refuses all others.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{Receiver, Sender, channel};

use oxhttp::model::header::{HOST, ORIGIN};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use subtle::ConstantTimeEq;

use crate::replay::live_page;

/// Bytes.
const LARGEST: usize = 1 << 20;
const CONNECTIONS: usize = 64;

/// A request's JSON, and where its answer goes.
type Errand = (Vec<u8>, Sender<Result<String, String>>);

pub(crate) struct Server {
    pub(crate) address: String,
    errands: Receiver<Errand>,
}

struct Door {
    port: u16,
    /// The page's path, which is the secret.
    path: String,
    errands: Sender<Errand>,
}

impl Server {
    /// Listens on the loopback address. For port 0 the system picks one.
    pub(crate) fn start(port: u16) -> io::Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let (path, (sender, errands)) =
            (format!("/{:032x}/", u128::from_le_bytes(secret)), channel());
        let address = format!("http://{}:{port}{path}", Ipv4Addr::LOCALHOST);
        let door = Door { port, path, errands: sender };
        oxhttp::Server::new(move |request| door.respond(request))
            .bind((Ipv4Addr::LOCALHOST, port))
            .with_max_concurrent_connections(CONNECTIONS)
            .spawn()?;
        Ok(Self { address, errands })
    }

    /// Answers each request in turn, for ever.
    pub(crate) fn serve(self, mut answer: impl FnMut(&[u8]) -> Result<String, String>) {
        for (request, reply) in self.errands {
            // The page may have been closed meanwhile.
            let _ = reply.send(answer(&request));
        }
    }
}

impl Door {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, (kind, text)) = match self.admit(request) {
            Ok(answer) => (StatusCode::OK, answer),
            Err((status, cause)) => (status, ("text/plain", cause)),
        };
        Response::builder()
            .status(status)
            .header("Content-Type", format!("{kind}; charset=utf-8"))
            .header("Cache-Control", "no-store")
            .header("Content-Security-Policy", "frame-ancestors 'none'")
            .header("Referrer-Policy", "same-origin")
            .header("X-Content-Type-Options", "nosniff")
            .body(text.into())
            .expect("the headers are fixed")
    }

    fn admit(&self, request: &mut Request<Body>) -> Result<(&str, String), (StatusCode, String)> {
        let refuse = |status, cause: &str| (status, cause.to_owned());
        let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = header(HOST).unwrap_or_default();
        if !["127.0.0.1", "localhost"].iter().any(|it| host == format!("{it}:{}", self.port)) {
            return Err(refuse(StatusCode::FORBIDDEN, "the `Host` is not this server"));
        }
        if header(ORIGIN).is_some_and(|it| it != format!("http://{host}")) {
            return Err(refuse(StatusCode::FORBIDDEN, "the `Origin` is another site"));
        }
        if !bool::from(request.uri().path().as_bytes().ct_eq(self.path.as_bytes())) {
            return Err(refuse(
                StatusCode::FORBIDDEN,
                "use the whole address that `stakeout play` printed",
            ));
        }
        match *request.method() {
            Method::GET => return Ok(("text/html", live_page())),
            Method::POST => {}
            _ => {
                return Err(refuse(StatusCode::METHOD_NOT_ALLOWED, "only GET and POST are served"));
            }
        }
        let (mut body, (reply, answer)) = (Vec::new(), channel());
        let read = request.body_mut().take(LARGEST as u64 + 1).read_to_end(&mut body);
        if read.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))? > LARGEST {
            return Err(refuse(StatusCode::PAYLOAD_TOO_LARGE, "a request may have 1 MiB"));
        }
        let answer = self.errands.send((body, reply)).ok().and_then(|()| answer.recv().ok());
        let answer =
            answer.ok_or_else(|| refuse(StatusCode::SERVICE_UNAVAILABLE, "it has stopped"))?;
        answer
            .map(|json| ("application/json", json))
            .map_err(|cause| (StatusCode::BAD_REQUEST, cause))
    }
}
