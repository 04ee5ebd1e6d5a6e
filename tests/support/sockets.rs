//! A WebSocket server on a free loopback port.

use std::net::TcpListener;

use tokio_tungstenite::tungstenite::handshake::server::Request;
use tokio_tungstenite::tungstenite::{self, Message};

/// Tells `hear` the path and the text of each message, and gives the server's `ws://` origin.
pub fn socket_server(hear: impl Fn(&str, &str) + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("ws://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let hear = hear.clone();
            std::thread::spawn(move || {
                let mut path = String::new();
                let note = |request: &Request, response| {
                    path = request.uri().path().to_owned();
                    Ok(response)
                };
                let Ok(mut socket) = tungstenite::accept_hdr(stream, note) else { return };
                while let Ok(Message::Text(message)) = socket.read() {
                    hear(&path, &message);
                }
            });
        }
    });
    origin
}
