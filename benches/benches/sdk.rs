//! Runs the tool calls on its input in this process, and prints each one's milliseconds and answer.

use std::{error::Error, io, time::Instant};

use codegraph_benches as _;
use codegraph_query::{Arguments, Call, Control, Projects, Tool};

fn main() -> Result<(), Box<dyn Error>> {
    let projects = Projects::new(std::env::args().nth(1), None).watched();
    let call = Call { projects: &projects, control: &Control::default(), on_refresh: &|_| {} };
    for line in io::stdin().lines() {
        let (tool, arguments): (String, Arguments) = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let reply = Tool::named(&tool).ok_or("no such tool")?.call(&call, arguments)?;
        println!("[{}, {}]", start.elapsed().as_secs_f64() * 1000.0, reply.json);
    }
    Ok(())
}
