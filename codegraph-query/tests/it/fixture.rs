//! Projects in scratch folders.

use std::{fs, process::Command};

use codegraph_query::{Error, Project, Query, UserFolders};
use tempfile::TempDir;

pub struct Fixture {
    pub project: Project,
    _folder: TempDir,
}

impl Fixture {
    /// A project whose files each follow a line `=== path`.
    pub fn new(files: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("project");
        fs::create_dir(&root).unwrap();
        let project = UserFolders::under(folder.path().join("home")).open(root).unwrap().into();
        let fixture = Self { project, _folder: folder };
        for (path, text) in
            files.split("=== ").filter_map(|file| file.split_once('\n')).filter(|(path, _)| !path.is_empty())
        {
            fixture.write(path, text);
        }
        fixture
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.project.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Runs git with `arguments`, which are split at spaces, and none of this user's settings.
    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.project.root()).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        let output = git.output().unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Commits every file as `author`.
    pub fn commit(&self, author: &str) {
        self.git("add -A");
        self.git(&format!("commit -q -m edit --author={author}<{author}@example.com>"));
    }

    pub fn ask<Q: Query>(&self, query: Q) -> Q::Answer {
        self.project.query(&query).unwrap()
    }

    pub fn refusal(&self, query: impl Query) -> Error {
        self.project.query(&query).err().expect("an error")
    }

    /// Asserts the whole text of an answer.
    #[track_caller]
    pub fn check(&self, query: impl Query, expected: &str) {
        let actual = self.project.query(&query).map_or_else(|error| error.to_string(), |answer| answer.to_string());
        assert!(actual.trim() == expected.trim(), "expected:{expected}\ngot:\n{actual}");
    }
}

/// An interface with a production and a test implementation, overloads, and a constructor.
pub const STORE: &str = "
=== src/main/java/app/Sink.java
package app;
public interface Sink {
    void put(String text);
}
=== src/main/java/app/Disk.java
package app;
public class Disk implements Sink {
    int written;
    public Disk() {}
    public Disk(int size) {}
    public void put(String text) { flush(); }
    void flush() { written = 1; }
}
=== src/main/java/app/Store.java
package app;
import java.util.List;
public class Store {
    Sink sink = new Disk(8);
    /** Saves one text. */
    public void save(String text) {
        sink.put(text);
        sink.put(\"end\");
    }
    public void save(List<String> texts, int... flags) { save(\"many\"); }
    void direct(Disk disk) { disk.put(\"x\"); }
}
=== src/test/java/app/FakeSink.java
package app;
class FakeSink implements Sink {
    public void put(String text) { new Disk().flush(); }
}
=== src/test/java/app/StoreTest.java
package app;
import java.util.List;
class StoreTest {
    void savesMany(Store store, List<String> texts) { store.save(texts, 1); }
}
";
