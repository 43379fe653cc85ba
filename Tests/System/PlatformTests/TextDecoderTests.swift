import Foundation
import Platform
import Testing

/// Foundation writes the bytes.
struct TextDecoderTests {
    private func decoded(_ text: String, as encoding: String.Encoding, pieceSize: Int) throws -> String {
        let bytes = Array(try #require(text.data(using: encoding)))
        let decoder = TextDecoder(sample: bytes)
        return stride(from: 0, to: bytes.count, by: pieceSize)
            .map { decoder.text(of: Array(bytes[$0...].prefix(pieceSize))) }.joined()
    }

    @Test(
        arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian], ["", "\u{FEFF}", "\u{FEFF}\u{FEFF}"])
    func unicodeIsReadWhereverItIsCut(encoding: String.Encoding, mark: String) throws {
        let text = "time,latitude (°),driver\n1,50.1,Jörg 東京 🚕\u{FEFF}\n"
        for size in [1, 2, 3, 7, 1000] { #expect(try decoded(mark + text, as: encoding, pieceSize: size) == text) }
    }

    /// ICU's own first choice for such bytes is often another alphabet, and for English with one accent it is not UTF-8.
    @Test(
        arguments: [
            "a", "°", "50°N,8°E\n51°N,9°E\n", "Škoda für 9 €",
            String(repeating: "# the car that is in the front of the other and the one that follows\n", count: 9)
                + "é\n",
        ], [String.Encoding.utf8, .windowsCP1252])
    func oneOddLetterIsEnough(text: String, encoding: String.Encoding) throws {
        #expect(try decoded(text + " ok", as: encoding, pieceSize: 5) == text + " ok")
    }
}
