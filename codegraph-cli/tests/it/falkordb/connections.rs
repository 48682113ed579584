//! Addresses, passwords and TLS.

use std::{
    io::{Read, Write},
    net::TcpListener,
};

use codegraph_query::remote::Remote;

use super::{outcome, redis, setting};
use crate::scratch::{CGRAPH, Scratch};

#[test]
fn a_url_shows_without_its_password() {
    for (url, shown) in [
        ("redis://me:hunter2@graphs.example.com", "graphs.example.com:6379"),
        ("falkors://:hunter2%40@graphs.example.com:7000/0", "graphs.example.com:7000"),
        ("unix:///run/graphs.sock?pass=hunter2", "/run/graphs.sock"),
    ] {
        let remote = Remote::at(url).unwrap();
        assert_eq!(format!("{remote} {remote:?}"), format!("{shown} Remote({shown})"));
    }
    for url in ["hunter2", "https://:hunter2@a", "redis://:hunter2/@a", "redis://hunter2:1#@a", "redis://hunter2:1?@a"]
    {
        let error = Remote::at(url).unwrap_err();
        assert!(error.to_string().contains("malformed") && !format!("{error:?}").contains("hunter2"));
    }
}

#[test]
fn errors_never_repeat_a_password() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("redis://:hunter2@{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            for reply in ["+OK\r\n", "-ERR who is hunter2?\r\n"] {
                _ = stream.read(&mut [0; 1024]).and_then(|_| stream.write_all(reply.as_bytes()));
            }
        }
    });
    let scratch = Scratch::new();
    for (arguments, expected) in [
        (&["list", "--remote", &url][..], "who is ***?"),
        (&["list", &url], "unexpected argument 'URL'"),
        (&["push", "--remote", &url], "unexpected argument '--remote'"),
        (&["query", "--remote", &url, "CREATE (n)"], "read-only"),
        (&["push"], "give its URL or set FALKORDB_HOST"),
    ] {
        let (code, printed) = outcome(scratch.command(CGRAPH).args(arguments));
        assert!(code == 2 && printed.contains(expected), "{arguments:?}: {printed}");
    }
}

#[test]
#[ignore = "needs a server"]
fn tls_needs_a_known_authority() {
    let scratch = Scratch::on_branch("tls");
    let url = format!("rediss://default:{}@127.0.0.1:{}", setting("PASSWORD"), setting("TLS_PORT"));
    scratch.check_refused(&["push", &url], "UnknownIssuer");
    scratch.check_refused(&["push", &url.replace("rediss", "redis")], "needs rediss://");
    let (code, printed) =
        outcome(scratch.command(CGRAPH).args(["push", &url]).env("SSL_CERT_FILE", setting("AUTHORITY")));
    assert!(code == 0 && printed.starts_with("Pushed code:shop:tls at "), "{printed}");
}

#[test]
#[ignore = "needs a server"]
fn the_user_and_the_password_are_checked() {
    let scratch = Scratch::new();
    redis::<()>(&["ACL", "SETUSER", "reader", "on", ">p@ss/hunter2", "~*", "+@all"]);
    for (username, password, expected_code, expected) in [
        ("", "", 2, "set FALKORDB_PASSWORD"),
        ("", "hunter2", 2, "refused the user or password"),
        ("reader", "p@ss/hunter2", 0, "\"total\":"),
    ] {
        let mut list = scratch.connected(&["list", "--remote", "--json"]);
        let (code, printed) = outcome(list.env("FALKORDB_USERNAME", username).env("FALKORDB_PASSWORD", password));
        assert!(code == expected_code && printed.contains(expected), "{printed}");
    }
}
