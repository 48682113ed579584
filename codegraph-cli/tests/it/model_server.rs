//! A model's server on loopback that follows a script.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc::{Receiver, channel},
    thread,
};

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Step<'t> {
    /// A message, in the protocol that the request's path belongs to.
    Say(&'t str),
    /// A status, a header and a body.
    Answer(u16, &'t str, &'t str),
    /// Nothing, until the client leaves.
    Hang,
}

pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: String,
}

pub struct ModelServer {
    pub url: String,
    /// Each request, as soon as it has been read.
    pub requests: Receiver<Request>,
}

impl ModelServer {
    /// Serves one request for each step. Any further one fails.
    pub fn start(script: &[Step<'static>]) -> Self {
        let (listener, script) = (TcpListener::bind("127.0.0.1:0").unwrap(), script.to_vec());
        let (url, (sender, requests)) = (format!("http://{}/v1", listener.local_addr().unwrap()), channel());
        thread::spawn(move || {
            for step in script.into_iter().chain(std::iter::repeat(Step::Answer(500, "X: y", "past the script"))) {
                let mut stream = listener.accept().unwrap().0;
                let request = read(&stream);
                let reply = match step {
                    Step::Say(text) => Some((200, "X: y", message(&request.head, text).to_string())),
                    Step::Answer(status, header, body) => Some((status, header, body.into())),
                    Step::Hang => None,
                };
                _ = sender.send(request);
                _ = match reply {
                    Some((status, header, body)) => write!(
                        stream,
                        "HTTP/1.1 {status} Scripted\r\n{header}\r\nContent-Type: application/json\r\n\
                         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
                        body.len()
                    ),
                    None => stream.read_to_end(&mut Vec::new()).map(drop),
                };
            }
        });
        Self { url, requests }
    }

    pub fn received(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let lines = Vec::from_iter((&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
    let head = lines.join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    Request { head, body: std::io::read_to_string(reader.take(length)).unwrap() }
}

fn message(head: &str, text: &str) -> Value {
    match head.split(' ').nth(1).unwrap() {
        "/v1/chat/completions" => json!({"choices": [{"message": {"role": "assistant", "content": text}}]}),
        "/v1/messages" => json!({"role": "assistant", "content": [{"type": "text", "text": text}]}),
        "/v1/models/small:generatecontent" => json!({"candidates": [{"content": {"parts": [{"text": text}]}}]}),
        "/api/chat" => json!({"message": {"role": "assistant", "content": text}, "done": true}),
        path => panic!("no protocol has the path {path}"),
    }
}
