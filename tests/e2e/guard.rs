//! Who the server answers, and which files it gives out.

use crate::client::Server;
use crate::project::{Project, fence};

const UPGRADE: [(&str, &str); 4] = [
    ("Connection", "upgrade"),
    ("Upgrade", "websocket"),
    ("Sec-WebSocket-Version", "13"),
    ("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="),
];

/// A path for each route, and its answer to a reader with the cookie.
const ROUTES: [(&str, u16); 13] = [
    ("/", 200),
    ("/page/page.md", 200),
    ("/page/picture.svg", 200),
    ("/assets/any/main.js", 200),
    ("/gallery", 200),
    ("/thumbnail/page.md", 200),
    ("/reference", 200),
    ("/new", 405),
    ("/check", 405),
    ("/file/page.md", 405),
    ("/figure/1/0/page.md", 200),
    ("/socket/page.md", 101),
    ("/no-such-route", 404),
];

#[test]
fn the_list_of_routes_is_complete() {
    let declared: Vec<_> = include_str!("../../runner/server/routes.rs")
        .split(".route(")
        .skip(1)
        .map(|rest| rest.split(['"', '{']).nth(1).unwrap())
        .collect();
    assert!(
        declared.len() >= 6
            && declared.iter().all(|route| ROUTES.iter().any(|(path, _)| path.starts_with(route))),
        "{declared:?}"
    );
}

#[test]
fn every_route_refuses_a_missing_token_a_foreign_origin_and_a_foreign_host() {
    let project = Project::page(fence("a", "life()"));
    project.write("picture.svg", "<svg/>");
    let server = Server::start(&project);
    server.open("page.md").prints(0, &[]);
    let (host, cookie, origin) =
        (server.host.as_str(), server.cookie(), format!("http://{}", server.host));
    for (path, status) in ROUTES {
        let extra = if status == 101 { &UPGRADE[..] } else { &[] };
        let ask = |query: &str, [host, origin, cookie]: [&str; 3]| {
            let headers = [("Host", host), ("Origin", origin), ("Cookie", cookie)]
                .into_iter()
                .filter(|header| !header.1.is_empty());
            server
                .request(
                    &format!("GET {path}{query}"),
                    &headers.chain(extra.iter().copied()).collect::<Vec<_>>(),
                )
                .0
        };
        assert_eq!(ask("", [host, &origin, &cookie]), status, "{path}");
        for wrong in [
            "",
            &format!("{cookie}x"),
            &cookie[..cookie.len() - 1],
            &format!("other={}", server.token),
        ] {
            assert_eq!(
                [ask("", [host, &origin, wrong]), ask("?token=", [host, &origin, wrong])],
                [401; 2],
                "{path}"
            );
        }
        let token = format!("?token={}", server.token);
        for foreign in [
            "http://other.example",
            "null",
            "http://127.0.0.1:1",
            &origin.replace("http", "https"),
            &format!("{origin}.example"),
        ] {
            assert_eq!(
                [ask("", [host, foreign, &cookie]), ask(&token, [host, foreign, ""])],
                [403; 2],
                "{path} from {foreign}"
            );
        }
        for foreign in [
            "other.example",
            "127.0.0.1:1",
            "127.0.0.1",
            &host.replace("127.0.0.1", "localhost.example"),
        ] {
            assert_eq!(
                [
                    ask("", [foreign, &format!("http://{foreign}"), &cookie]),
                    ask(&token, [foreign, "", ""])
                ],
                [403; 2],
                "{path} as {foreign}"
            );
        }
    }
    let without_origin = [&UPGRADE[..], &[("Host", host), ("Cookie", &cookie)]].concat();
    assert_eq!(server.request("GET /socket/page.md", &without_origin).0, 403);
}

#[test]
fn a_fresh_token_is_swapped_for_a_cookie() {
    let project = Project::new();
    let (server, other) = (Server::start(&project), Server::start(&project));
    assert!(server.host.starts_with("127.0.0.1:") && server.token != other.token);
    let (status, response) = server.request(
        &format!("GET //other.example/?token={}", server.token),
        &[("Host", &server.host)],
    );
    assert_eq!(status, 303);
    for part in [
        &format!("location: http://{}//other.example/\n", server.host),
        &server.cookie(),
        "HttpOnly",
        "SameSite=Strict",
    ] {
        assert!(response.contains(part), "{part} in {response}");
    }
    let shell = server.get("/").1;
    assert!(shell.contains("default-src 'none'; script-src 'self';") && !shell.contains("unsafe"));
}

#[test]
fn only_pages_and_pictures_inside_the_folder_are_served() {
    let project = Project::page("");
    for name in ["../outside", ".hidden/inside", "plain"] {
        project
            .write(&format!("{name}.md"), "secret")
            .write(&format!("{name}.svg"), "secret")
            .write(&format!("{name}.txt"), "secret");
    }
    #[cfg(unix)]
    for (link, target) in [
        ("link.md", "../outside.md"),
        ("link.svg", "../outside.svg"),
        ("text.md", "plain.txt"),
        ("text.svg", "plain.txt"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    let server = Server::start(&project);
    let absolute = project.path("../outside").display().to_string().replace('/', "%2F");
    for name in [
        "..%2Foutside",
        "%2E%2E/outside",
        "missing/..%2F..%2Foutside",
        ".hidden/inside",
        "link",
        "text",
        &absolute,
    ] {
        assert!(server.open(&format!("{name}.md")).refusal.is_some(), "{name}");
        assert_eq!(server.get(&format!("/page/{name}.svg")).0, 404, "{name}");
    }
    assert!(
        server.open("plain.txt").refusal.is_some()
            && !server.get("/page/plain.txt").1.contains("secret")
    );
    assert_eq!(server.get("/gallery").1.matches("secret").count(), 1);
    assert!(server.get("/page/plain.svg").1.contains("sandbox"));

    let single = Server::spawn(project.command(&["serve", "page.md", "--no-open", "--port", "0"]));
    assert!(single.open("page.md").refusal.is_none() && single.open("plain.md").refusal.is_some());
}
