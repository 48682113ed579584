//! Reads each request's body before its route does, within limits of size and time.

use std::time::Duration;

use axum::{body::Body, extract::Request, http::StatusCode, middleware::Next, response::Response};
use http_body_util::BodyExt;

use crate::exchange::Failure;

/// The largest body.
const MAX_BYTES: usize = 1 << 20;
/// This much of a larger one is read and dropped. A client that is cut off while it writes never sees the refusal.
const DRAINED_BYTES: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(30);

pub async fn receive(request: Request, next: Next) -> Result<Response, Failure> {
    let (head, body) = request.into_parts();
    let late = |_| Failure::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time");
    let bytes = tokio::time::timeout(PATIENCE, read(body)).await.map_err(late)??;
    Ok(next.run(Request::from_parts(head, bytes.into())).await)
}

async fn read(mut body: Body) -> Result<Vec<u8>, Failure> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    while length <= DRAINED_BYTES
        && let Some(frame) = body.frame().await
    {
        let data = frame.map_err(Failure::bad)?.into_data().unwrap_or_default();
        length += data.len();
        if length <= MAX_BYTES {
            bytes.extend_from_slice(&data);
        }
    }
    match length {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "the body is too large; the limit is 1 MiB")),
    }
}
