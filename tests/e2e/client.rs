//! A server on a loopback port, and readers that speak its protocol.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::project::Project;

/// Long enough that only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    pub child: Child,
    pub host: String,
    pub token: String,
}

impl Server {
    pub fn start(project: &Project) -> Self {
        Self::spawn(project.command(&["serve", "--no-open", "--port", "0"]))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) =
            (url.split('/').nth(2).unwrap().into(), url.split_once("?token=").unwrap().1.into());
        Self { child, host, token }
    }

    pub fn cookie(&self) -> String {
        format!("orbium-{}={}", self.host.split_once(':').unwrap().1, self.token)
    }

    /// The status and the whole response, for a request with exactly these headers.
    pub fn request(&self, line: &str, headers: &[(&str, &str)]) -> (u16, String) {
        self.exchange(line, headers, "")
    }

    /// As from one of the server's own pages, or from another site.
    pub fn post(&self, path: &str, body: &str, is_ours: bool) -> (u16, String) {
        let origin = format!("http://{}", if is_ours { &self.host } else { "example.test" });
        let (cookie, length) = (self.cookie(), body.len().to_string());
        let headers = [
            ("Host", &*self.host),
            ("Cookie", &cookie),
            ("Origin", &origin),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
        ];
        self.exchange(&format!("POST {path}"), &headers, body)
    }

    fn exchange(&self, line: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
        let mut stream = self.connect();
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n{body}").as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length =
            head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body).unwrap();
        (
            head[0][9..12].parse().unwrap(),
            format!("{}\n\n{}", head.join("\n"), String::from_utf8_lossy(&body)),
        )
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        self.request(&format!("GET {path}"), &[("Host", &self.host), ("Cookie", &self.cookie())])
    }

    pub fn open(&self, path: &str) -> Reader {
        let mut request =
            format!("ws://{}/socket/{path}", self.host).into_client_request().unwrap();
        request.headers_mut().insert("Cookie", self.cookie().parse().unwrap());
        request.headers_mut().insert("Origin", format!("http://{}", self.host).parse().unwrap());
        let (socket, _) = tungstenite::client(request, self.connect()).unwrap();
        let mut reader = Reader {
            socket,
            page: Value::Null,
            refusal: None,
            views: HashMap::new(),
            runs: HashMap::new(),
            sent: 0,
            acknowledged: 0,
        };
        reader.until(|reader| !reader.page.is_null() || reader.refusal.is_some());
        reader
    }

    /// The ids of its worker processes.
    #[cfg(unix)]
    pub fn workers(&self) -> Vec<String> {
        let listed =
            Command::new("pgrep").args(["-P", &self.child.id().to_string()]).output().unwrap();
        String::from_utf8(listed.stdout).unwrap().lines().map(Into::into).collect()
    }

    #[cfg(unix)]
    pub fn resident_kib(&self) -> u64 {
        let listed =
            Command::new("ps").args(["-o", "rss=", "-p", &self.child.id().to_string()]).output();
        String::from_utf8(listed.unwrap().stdout).unwrap().trim().parse().unwrap()
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Reader {
    pub page: Value,
    pub refusal: Option<String>,
    socket: WebSocket<TcpStream>,
    views: HashMap<u64, Value>,
    runs: HashMap<u64, Run>,
    sent: u64,
    acknowledged: u64,
}

#[derive(Default, Clone)]
pub struct Run {
    pub number: u64,
    pub status: String,
    pub events: Vec<Value>,
    pub tail: Value,
    /// The live frames that have arrived.
    pub frames: Vec<Value>,
}

impl Reader {
    pub fn send(&mut self, command: Value) {
        self.socket.send(Message::text(command.to_string())).unwrap();
    }

    /// Sends a command about one box, by its place on the page.
    pub fn ask(&mut self, kind: &str, index: usize) {
        self.send(json!({ "type": kind, "id": self.id(index) }));
    }

    pub fn edit(&mut self, index: usize, from: &str, to: &str) {
        let base = self.code(index);
        self.send(json!({ "type": "edit", "id": self.id(index), "code": base.replace(from, to), "base": base }));
        self.sent += 1;
        self.until(|reader| reader.acknowledged == reader.sent);
    }

    pub fn save(&mut self) {
        self.send(json!({ "type": "save" }));
        self.until(|reader| reader.page["unsaved"] == false && reader.page["on_disk"] == true);
    }

    pub fn id(&self, index: usize) -> u64 {
        self.page["boxes"][index].as_u64().unwrap()
    }

    pub fn code(&self, index: usize) -> String {
        self.views[&self.id(index)]["code"].as_str().unwrap().into()
    }

    pub fn run(&self, index: usize) -> Run {
        self.runs.get(&self.id(index)).cloned().unwrap_or_default()
    }

    /// Waits for a box to end with exactly these prints.
    #[track_caller]
    pub fn prints(&mut self, index: usize, expected: &[&str]) {
        self.until(|reader| {
            reader.run(index).status == "done" && reader.run(index).prints() == expected
        });
    }

    /// Waits for a box to end in an error with these words.
    #[track_caller]
    pub fn fails(&mut self, index: usize, words: &str) {
        let says = |event: &Value| {
            event["message"].as_str().is_some_and(|message| message.contains(words))
        };
        self.until(|reader| {
            reader.run(index).status == "done" && reader.run(index).events.iter().any(says)
        });
    }

    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            let message = self.socket.read().ok().filter(|_| start.elapsed() < PATIENCE);
            let bytes = match message {
                Some(message) => message.into_data(),
                None => panic!("waited in vain, with the page at {}", self.page),
            };
            let updates =
                serde_json::to_value(rmp_serde::from_slice::<rmpv::Value>(&bytes).unwrap())
                    .unwrap();
            updates.as_array().unwrap().iter().for_each(|update| self.apply(update));
        }
    }

    fn apply(&mut self, update: &Value) {
        let number = |key: &str| update[key].as_u64().unwrap();
        match update["type"].as_str().unwrap() {
            "box" => drop(self.views.insert(number("id"), update.clone())),
            "page" => self.page = update.clone(),
            "refused" => self.refusal = update["reason"].as_str().map(Into::into),
            "ack" => self.acknowledged = number("edits"),
            "run" => {
                let run = self.runs.entry(number("id")).or_default();
                if run.number != number("run") {
                    *run = Run { number: number("run"), ..Run::default() };
                }
                assert_eq!(number("from"), run.events.len() as u64, "events were lost or repeated");
                run.status = update["status"].as_str().unwrap().into();
                for event in update["events"].as_array().unwrap().iter().cloned() {
                    match event["type"].as_str().unwrap() {
                        "tail" => run.tail = event,
                        "progress" => {}
                        "live" => run.frames.push(event),
                        _ => run.events.push(event),
                    }
                }
            }
            _ => {}
        }
    }
}

impl Run {
    pub fn prints(&self) -> Vec<&str> {
        self.events.iter().filter_map(|event| event["text"].as_str()).collect()
    }
}

/// Waits for something that no message announces.
pub fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}
