import Support

/// Which parts of an MP4 track are shown, and when. FFmpeg moves a trimmed data track to its next whole packet, which
/// is up to a second off, so such tracks are placed by this.
struct EditList {
    private struct Edit {
        /// Where it begins in the movie and in the track.
        let shown: TimeSpan
        let media: TimeSpan
        let length: TimeSpan
    }

    private var edits: [Edit] = []

    /// Nil for a track that has none.
    init?(track number: Int, in file: FileInput) throws(Failure) {
        guard let movie = try Box(file).boxes(at: "moov").first,
            let track = try movie.boxes(at: "trak").dropFirst(number).first,
            let list = try track.boxes(at: "edts", "elst").first?.bytes(limit: 1 << 15),
            let movieHeader = try movie.boxes(at: "mvhd").first?.bytes(limit: 32),
            let mediaHeader = try track.boxes(at: "mdia", "mdhd").first?.bytes(limit: 32)
        else { return nil }
        // Version 1 of each box has times of 8 bytes.
        let scales = [movieHeader, mediaHeader].map { Double($0.number(at: $0.first == 1 ? 20 : 12, size: 4)) }
        guard scales.allSatisfy({ $0 > 0 }) else { return nil }
        let size = list.first == 1 ? 8 : 4
        var shown = TimeSpan.zero
        for offset in stride(from: 8, through: list.count - (2 * size + 4), by: 2 * size + 4) {
            let length = Double(list.number(at: offset, size: size)) / scales[0]
            let media = Double(list.number(at: offset + size, size: size)) / scales[1]
            guard (0..<1e8).contains(length) else { return nil }
            // A start of -1 marks a time in which the track shows nothing.
            if list[offset + size] < 0x80, media < 1e8 {
                edits.append(Edit(shown: shown, media: .seconds(media), length: .seconds(length)))
            }
            shown += .seconds(length)
        }
        if edits.isEmpty { return nil }
    }

    /// The movie's times at which one part gives way to the next.
    var cuts: [TimeSpan] { edits.dropFirst().map(\.shown) }

    /// The movie's time of a time of the track. What was trimmed off either end keeps its place beyond that end, and
    /// what was cut out between two parts has none.
    func movieTime(of media: TimeSpan) -> TimeSpan? {
        let edit =
            edits.first { media >= $0.media && media < $0.media + $0.length }
            ?? (media < edits[0].media ? edits.first : edits.last.flatMap { media >= $0.media ? $0 : nil })
        return edit.map { $0.shown + media - $0.media }
    }
}
