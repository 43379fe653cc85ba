import Support

/// An MP4 track's edit list, which says which parts of the track are shown and when. It is used to time trimmed data
/// tracks, because FFmpeg rounds their start to the next whole packet, which can be up to a second off.
struct EditList {
    private struct Edit {
        /// The time in the movie at which the edit begins. `media` is the corresponding time in the track.
        let shown: TimeSpan
        let media: TimeSpan
        let length: TimeSpan
    }

    private var edits: [Edit] = []

    /// Returns nil if the track has no edit list.
    init?(track number: Int, in file: FileInput) throws(Failure) {
        guard let movie = try Box(file).boxes(at: "moov").first,
            let track = try movie.boxes(at: "trak").dropFirst(number).first,
            let list = try track.boxes(at: "edts", "elst").first?.bytes(limit: 1 << 15),
            let movieHeader = try movie.boxes(at: "mvhd").first?.bytes(limit: 32),
            let mediaHeader = try track.boxes(at: "mdia", "mdhd").first?.bytes(limit: 32)
        else { return nil }
        // In version 1 of these boxes, times take 8 bytes instead of 4.
        let scales = [movieHeader, mediaHeader].map { Double($0.number(at: $0.first == 1 ? 20 : 12, size: 4)) }
        guard scales.allSatisfy({ $0 > 0 }) else { return nil }
        let size = list.first == 1 ? 8 : 4
        var shown = TimeSpan.zero
        for offset in stride(from: 8, through: list.count - (2 * size + 4), by: 2 * size + 4) {
            let length = Double(list.number(at: offset, size: size)) / scales[0]
            let media = Double(list.number(at: offset + size, size: size)) / scales[1]
            guard (0..<1e8).contains(length) else { return nil }
            // A media time of -1 marks an empty edit, during which the track shows nothing.
            if list[offset + size] < 0x80, media < 1e8 {
                edits.append(Edit(shown: shown, media: .seconds(media), length: .seconds(length)))
            }
            shown += .seconds(length)
        }
        if edits.isEmpty { return nil }
    }

    /// The times in the movie at which one edit ends and the next begins.
    var cuts: [TimeSpan] { edits.dropFirst().map(\.shown) }

    /// Converts a time in the track to a time in the movie. For a part that was trimmed off either end, the result lies
    /// outside the movie's duration. For a part that was cut out between two edits, the result is nil.
    func movieTime(of media: TimeSpan) -> TimeSpan? {
        let edit =
            edits.first { media >= $0.media && media < $0.media + $0.length }
            ?? (media < edits[0].media ? edits.first : edits.last.flatMap { media >= $0.media ? $0 : nil })
        return edit.map { $0.shown + media - $0.media }
    }
}
