import Alignment
import Foundation
import Geometry
import Projects
import Support
import TestSupport
import Testing

struct MarkReadingTests {
    private let scratch = Scratch()

    @Test(
        arguments: [
            "frame,driver,u,v\n10,Jörg,412.5,630\n1200,Jörg,1505,655\n",
            "sep=,\r\nframe,driver,u,v\r\n10.0,Jörg,412.5,630\r\n1200.0,Jörg,1505,655\r\n,,,\r\n",
            "Marks, by eye\n\nFrame;Driver;U (px);V (px)\n10;Jörg;412,5;630\n# later\n1200,0;Jörg;1 505;655",
            "frame\tu\tv\r10\t412.5\t630\r1.2E+03\t1505\t655\r",
            "\"frame\",\"u\",\"v\"\n=\"10\",\"412.5\",630\n\"1,200\",\"1,505.0\",655\n",
        ], [String.Encoding.utf8, .utf16, .isoLatin1])
    func aFileAsPeopleSaveItGivesTheSameMarks(text: String, encoding: String.Encoding) throws {
        let path = try scratch.write("marks.csv", bytes: Array(#require(text.data(using: encoding))))
        let expected = [
            Mark(frame: 10, driver: "Jörg", pixel: Vector2(412.5, 630)),
            Mark(frame: 1200, driver: "Jörg", pixel: Vector2(1505, 655)),
        ]
        #expect(try Mark.read(path, drivers: ["Jörg"]) == expected)
    }

    @Test func aNamesCaseCountsOnlyWhereItTellsDriversApart() throws {
        let path = try scratch.write("marks.csv", "frame,driver,u,v\n1,VAN,2,3\n")
        #expect(try Mark.read(path, drivers: ["car", "van"]).map(\.driver) == ["van"])
        #expect(try Mark.read(path, drivers: ["van", "VAN"]).map(\.driver) == ["VAN"])
        #expect(refusal { try Mark.read(path, drivers: ["van", "Van"]) }.contains(#"could be "van" or "Van""#))
    }

    @Test func severalDriversNeedTheirColumn() throws {
        let path = try scratch.write("marks.csv", "frame,u,v\n1,2,3\n")
        #expect(refusal { try Mark.read(path, drivers: ["van", "car"]) }.contains("needs a column driver"))
    }
}
