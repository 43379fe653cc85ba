import World

/// One box from a detector.
package struct Detection: Hashable, Sendable {
    /// The frame's number, counted from 0.
    package var frame: Int
    /// The number that a tracker gave the object, if it gave one.
    package var identity: Int?
    package var box: PixelBox
    /// The detector's confidence. Only the order of the scores matters.
    package var score: Double
    package var kind: Detections.Kind

    package init(frame: Int, identity: Int? = nil, box: PixelBox, score: Double = 1, kind: Detections.Kind = .vehicle) {
        (self.frame, self.identity, self.box, self.score, self.kind) = (frame, identity, box, score, kind)
    }
}
