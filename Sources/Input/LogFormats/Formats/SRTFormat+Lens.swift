import Support

extension SRTFormat {
    /// The focal length and the digital zoom that DJI's drones write in each cue.
    struct LensCues {
        private struct Cue {
            let time: TimeSpan
            /// The 35 mm equivalent focal length, in millimetres.
            var focalLength: Double?
            var digitalZoom: Double
        }

        private var cues: [Cue] = []

        /// Reads a cue's focal length and digital zoom. If the cue lacks one of them, the previous cue's value is kept.
        mutating func add(_ text: Bytes, at time: TimeSpan) {
            let (focalLength, zoom) = (Self.focalLength(in: text), Self.digitalZoom(in: text))
            guard focalLength != nil || zoom != nil, cues.last.map({ time > $0.time }) ?? true else { return }
            cues.append(
                Cue(
                    time: time, focalLength: focalLength ?? cues.last?.focalLength,
                    digitalZoom: zoom ?? cues.last?.digitalZoom ?? 1))
        }

        /// The lens and the zoom that the cues describe, or nil if no cue gives either.
        var record: CameraRecord? {
            guard !cues.isEmpty else { return nil }
            let (first, isZoomIncluded) = (cues.lazy.compactMap(\.focalLength).first, focalLengthIncludesZoom)
            let zoom = cues.map { cue in
                let optical = cue.focalLength.flatMap { length in first.map { length / $0 } } ?? 1
                return CameraRecord.Magnification(
                    time: cue.time, factor: optical * (isZoomIncluded ? 1 : cue.digitalZoom))
            }
            return CameraRecord(optics: first.map { .equivalentFocalLength($0) }, zoom: zoom)
        }

        /// Whether the focal length grows in proportion to the digital zoom. If so, it already includes the zoom, which
        /// must not be applied a second time.
        private var focalLengthIncludesZoom: Bool {
            guard let least = cues.min(by: { $0.digitalZoom < $1.digitalZoom }), let short = least.focalLength,
                let most = cues.max(by: { $0.digitalZoom < $1.digitalZoom }), let long = most.focalLength,
                most.digitalZoom > least.digitalZoom
            else { return false }
            // The tolerance allows for the rounding of both numbers.
            return long > short && abs(long / short * least.digitalZoom / most.digitalZoom - 1) < 0.02
        }

        /// Returns the focal length in millimetres. `[focal_len: 24.00]` is in millimetres, but `[focal_len : 240]` is
        /// in tenths of a millimetre.
        private static func focalLength(in text: Bytes) -> Double? {
            guard let (value, hasPoint) = number(after: ["focal_len"], in: text) else { return nil }
            let millimetres = !hasPoint && value >= 100 ? value / 10 : value
            return (5...20_000).contains(millimetres) ? millimetres : nil
        }

        /// Returns the digital zoom as a factor. `[dzoom_ratio: 2.00]` and `DZOOM 2.000` are factors already, but
        /// `[dzoom_ratio: 20000, delta:0]` is in ten-thousandths.
        private static func digitalZoom(in text: Bytes) -> Double? {
            guard let (value, _) = number(after: ["dzoom", "DZOOM"], in: text) else { return nil }
            let factor = value >= 5000 ? value / 10_000 : value
            return (0.5...500).contains(factor) ? factor : nil
        }

        /// Finds a word that starts with one of `labels`, and returns the number that follows it.
        private static func number(after labels: [StaticString], in text: Bytes) -> (value: Double, hasPoint: Bool)? {
            guard let found = labels.lazy.compactMap({ text.index(of: $0) }).first else { return nil }
            let end = text.skipping(from: found) { $0.isLetter || $0 == UInt8(ascii: "_") }
            let rest = text.from(text.skipping(from: end) { $0 == .space || $0 == .colon })
            // A number at the very end of the text is skipped, because it may be truncated.
            guard case (let value?, let length) = rest.leadingNumber(allowsComma: false),
                !rest.from(length).trimmed.isEmpty
            else { return nil }
            return (value, rest.prefix(length).contains("."))
        }
    }
}
