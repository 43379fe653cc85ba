import Foundation
import Platform
import Support
import TestSupport
import Testing

struct FilesTests {
    let scratch = Scratch()

    @Test func eachUnreadableFileNamesItsCause() throws {
        try scratch.write("empty", "")
        try scratch.write("folder/large", String(repeating: "x", count: 101))
        let causes = ["missing": "no such file", "empty": "is empty", "folder": "a folder", "folder/large": "limit"]
        for (name, cause) in causes {
            let failure = #expect(throws: Failure.self) { try Files.read(scratch.path(name), limit: 100) }
            #expect(failure?.message.hasPrefix(scratch.path(name)) == true)
            #expect(failure?.message.contains(cause) == true)
        }
    }

    @Test func anEndlessFileStopsAtTheLimit() {
        #expect(throws: Failure.self) { try Files.read("/dev/zero", limit: 1 << 20) }
    }

    @Test func aReplacedFileKeepsItsLinkAndPermissions() throws {
        chmod(try scratch.write("real", "old"), 0o640)
        symlink("real", scratch.path("link"))
        try Files.writeAtomically(Array("new".utf8), to: scratch.path("link"))
        #expect(try scratch.text("real") == "new")
        #expect(
            try run(["stat", "-c", "%a %F", scratch.path("real"), scratch.path("link")]).output
                == "640 regular file\n777 symbolic link\n")
    }

    @Test func aFailedWriteLeavesNothingBehind() throws {
        try scratch.write("taken/inside", "kept")
        #expect(throws: Failure.self) { try Files.writeAtomically([1], to: scratch.path("taken")) }
        #expect(try FileManager.default.contentsOfDirectory(atPath: scratch.folder) == ["taken"])
    }

    @Test func pathsSplitAndJoin() throws {
        #expect(Paths.stem(of: "a.b/drive.gpx.gz") == "drive.gpx")
        #expect(Paths.suffix(of: "GX01.MP4") == "mp4")
        #expect(Paths.suffix(of: "a.b/.hidden") == "")
        #expect([Paths.folder(of: "a"), Paths.folder(of: "/a"), Paths.folder(of: "a/b/")] == [".", "/", "a"])
        #expect(Paths.relative(scratch.path("logs/a.csv"), from: scratch.path("scenes")) == "../logs/a.csv")
    }
}
