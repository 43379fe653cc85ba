import Alignment
import Foundation
import Geometry
import Support
import TestSupport
import Testing
import World

@testable import Projects

struct DetectionFileTests {
    private let scratch = Scratch()

    private func read(_ text: String) throws -> DetectionFile {
        try DetectionFile(
            path: scratch.write("boxes.csv", text), frameCount: 100, size: PixelSize(width: 1280, height: 720))
    }

    private func problem(with text: String) -> String {
        do { return "no error, and \(try read(text).boxes.count) boxes" } catch { return "\(error)" }
    }

    @Test(arguments: [
        "1,-1,10.5,20,100,50,0.9,-1,-1,-1\n6,-1,300,200,20,60,0.8,1,1\n",
        "\u{FEFF}1, -1, 10.5, 20, 100, 50, 0.9\r\n\r\n6, -1, 300, 200, 20, 60, 0.8, 1\r\n",
        "1;-1;10,5;20;100;50;0,9;3\n6;-1;300;200;20;60;0,8;7\n;;;;;;;\n",
        "1 -1 10.5 20 100 50 0.9 3\n6 -1 300 200 20 60 0.8 1",
        "Boxes of my drive\n# frame, id, bb_left, bb_top, bb_width, bb_height, conf, class\n1.0,,10.5,20,100,50,0.9,Car\n"
            + "6.0,,300,200,20,60,0.8,person\n",
        "label\tx1\ty1\tx2\ty2\tScore\tFrame\ntruck\t10.5\t20\t110.5\t70\t0.9\t1\n\"person\"\t300\t200\t320\t260\t0.8\t6\n",
        "0,-1,10.5,20,100,50,0.9,3\n5,-1,300,200,20,60,0.8,1\n",
        // A weak guess, a reflection, a box with no size, and a last line that was never finished.
        "1,-1,10.5,20,100,50,0.9,3\n2,-1,5,5,50,50,0.1,3\n2,-1,5,5,50,50,0.9,12\n3,-1,5,5,0,9,0.9,3\n"
            + "6,-1,300,200,20,60,0.8,1\n7,-1,30",
    ])
    func theSameBoxesAreReadHoweverTheyAreWritten(text: String) throws {
        #expect(
            try read(text).boxes == [
                Detection(frame: 0, box: PixelBox(low: Vector2(10.5, 20), high: Vector2(110.5, 70)), score: 0.9),
                Detection(
                    frame: 5, box: PixelBox(low: Vector2(300, 200), high: Vector2(320, 260)), score: 0.8, kind: .person),
            ])
    }

    @Test func idsAreKeptOnlyIfTheyTellObjectsApart() throws {
        #expect(try read("1,4,10,20,100,50\n1,5,300,20,100,50\n").boxes.map(\.identity) == [4, 5])
        #expect(try read("1,0,10,20,100,50\n1,0,300,20,100,50\n").boxes.map(\.identity) == [nil, nil])
    }

    @Test func aFileForAnotherVideoIsRefusedByName() {
        let smaller = (1...12).map { "\($0),-1,\(640 - 10 * $0),100,\(10 * $0),\(12 * $0),0.9\n" }.joined()
        for (text, cause) in [
            ("101,-1,10,20,100,50\n", "frame 101, and the video has 100 frames"),
            ("1,-1,1500,800,100,50\n", "reach 1600 across and 850 down"), (smaller, "cut off 640 across"),
        ] {
            let message = problem(with: text)
            #expect(message.contains("boxes.csv") && message.contains(cause) && message.contains("another video"))
        }
    }

    @Test func aBadFileNamesItsFault() throws {
        #expect(problem(with: "1,-1,10,20,100,50\n2,-1,ten,20,100,50\n3,-1,10,20,100,50\n").contains("line 2: left"))
        #expect(problem(with: "1.5,-1,10,20,100,50\n").contains("whole number"))
        #expect(problem(with: "1,-1,0.1,0.2,0.3,0.1\n").contains("in pixels"))
        #expect(problem(with: "time,latitude,longitude\n1,49,8\n").contains("holds no boxes"))
        #expect(try read("1,-1,10,20,30,90,0.9,1\n").notes.first?.text.contains("no box of a vehicle") == true)
    }
}
