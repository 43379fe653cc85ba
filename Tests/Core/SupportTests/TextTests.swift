import Support
import TestSupport
import Testing

struct TextTests {
    static let awkward = ["a,\"b\"", "it's $HOME `id`", "two  words", "é\u{301}雪", "back\\slash", "semi;colon", "*"]

    private func python(_ code: String, _ input: String) throws -> String {
        try run(["python3", "-X", "utf8", "-c", "import csv,json,sys,tomllib\n" + code], input: input).output
    }

    @Test func pythonReadsCSVFieldsBack() throws {
        let row = Self.awkward.map(\.csvField).joined(separator: ",")
        #expect(
            try python("print(*next(csv.reader(sys.stdin)), sep='|', end='')", row)
                == Self.awkward.joined(separator: "|"))
    }

    @Test(arguments: ["=1+1", "+1", "-1", "@SUM(A1)"])
    func formulasStayText(name: String) { #expect(name.csvField == "'" + name) }

    @Test func theShellReadsWordsBack() throws {
        let words = Self.awkward + ["", "line\nbreak"]
        let printed = try run(["sh", "-c", "printf '%s|' " + words.map(\.shellWord).joined(separator: " ")]).output
        #expect(printed == words.map { $0 + "|" }.joined())
    }

    @Test func jsonAndTOMLReadQuotedTextBack() throws {
        let text = Self.awkward.joined() + "\n\t\u{1B}\u{7F}"
        #expect(try python("print(json.load(sys.stdin), end='')", text.quoted) == text)
        #expect(try python("print(tomllib.loads(sys.stdin.read())['a'], end='')", "a = " + text.quoted) == text)
    }

    @Test func controlCharactersAreSpelledOut() {
        #expect("\u{1B}[2Jx\u{202E}雪".printable == "\\u{1b}[2Jx\\u{202e}雪")
    }

    @Test(arguments: [
        ("rtsp://me:hunter2@cam.test:554/a?key=k", "rtsp://cam.test:554"),
        ("srt://cam.test?passphrase=p", "srt://cam.test"),
        ("rtsp://me:pass/word@cam.test/a", "rtsp://cam.test"), ("clips/a@b.mp4", "clips/a@b.mp4"),
    ])
    func secretsLeaveURLs(url: String, shown: String) { #expect(url.withoutSecrets == shown) }

    @Test func suggestsOnlyWhatIsNear() {
        #expect("exprot".nearest(in: ["play", "export"]) == "export")
        #expect("zzzzzz".nearest(in: ["play", "export"]) == nil)
    }

    @Test func numbersHaveNoNegativeZeroOrTrailingZeros() {
        #expect((-0.0001).fixed(2) == "0.00")
        #expect(100.0.trimmed() == "100")
        #expect(Double.nan.integer(in: 1...5) == 1)
        #expect(1e300.integer(in: 1...5) == 5)
    }

    @Test func coloursAreReadByHexOrName() {
        #expect(Color("#0c2238")?.bytes == [12, 34, 56])
        #expect(Color("#f80")?.hex == "#FF8800")
        #expect(Color("RED") == Color("red"))
        #expect(Color("red") != nil)
        #expect(Color("#+12345") == nil)
    }
}
