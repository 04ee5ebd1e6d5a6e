//! A query that takes longer than the 30 s for which the driver waits by default.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Neo4j, Sandbox};

const QUERY: &str = "RETURN 'late' AS answer";

/// Asks through a relay that holds the query back for 31 s. That uses no CPU, so the other checks
/// of the server run meanwhile.
pub fn ask(server: &Neo4j) -> JoinHandle<Value> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let relay = format!("bolt://{}", listener.local_addr().unwrap());
    let address = server.uri.replace("bolt://", "");
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(&address).unwrap();
            let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            thread::spawn(move || forward(client, server));
        }
    });
    thread::spawn(move || {
        let mut sandbox = Sandbox::new();
        sandbox.set_env("NEO4J_PASSWORD", Neo4j::PASSWORD);
        sandbox.run(&["cypher", "--json", "--timeout=100", "--neo4j", &relay, QUERY]).json()
    })
}

fn forward(mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let count @ 1.. = client.read(&mut buffer)? {
        if String::from_utf8_lossy(&buffer[..count]).contains(QUERY) {
            thread::sleep(Duration::from_secs(31));
        }
        server.write_all(&buffer[..count])?;
    }
    Ok(())
}
