//! The server's input, and noticing its end.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};
use tokio_util::sync::CancellationToken;

/// Standard input, which cancels `ended` once the client has closed it. rmcp does not tell running
/// handlers of that, and waits several seconds for them.
pub fn stdin(ended: CancellationToken) -> impl AsyncRead + Send + Unpin + 'static {
    tokio::io::stdin().chain(CancelOnRead(ended))
}

struct CancelOnRead(CancellationToken);

impl AsyncRead for CancelOnRead {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        _: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.0.cancel();
        Poll::Ready(Ok(()))
    }
}
