import Support

/// The raw packets of a video's track that holds neither picture nor sound, such as GPS data.
package struct DataTrack: Sendable {
    package struct Packet: Sendable {
        package let bytes: [UInt8]
        /// When the packet starts, in video time.
        package let start: TimeSpan
        package let duration: TimeSpan

        package init(bytes: [UInt8], start: TimeSpan, duration: TimeSpan) {
            (self.bytes, self.start, self.duration) = (bytes, start, duration)
        }
    }

    /// The tag for subtitles in any codec. The track has one packet, which holds a SubRip file.
    package static let subtitlesTag = "subtitles"

    /// The tag for the NMEA sentences that a BlackVue dashcam stores in an MP4 box. Each file gives one packet.
    package static let blackVueTag = "blackvue"
    /// The tag for the GPS blocks that a Novatek dashcam lists in an MP4 box. Each block is one packet.
    package static let novatekTag = "novatek"

    /// The track's four-character code in the container, such as `gpmd`, or one of the tags above.
    package let tag: String
    package let packets: [Packet]
    /// Metadata that the camera wrote once for the whole file: a GoPro's `udta/GPMF` box, or the version of a Novatek
    /// dashcam's firmware. It may be empty.
    package let header: [UInt8]
    /// The video times at which another file, or another part of an edit list, begins.
    package let cuts: [TimeSpan]
    /// The video's creation time, as its container states it.
    package let creationTime: Instant?

    package init(
        tag: String, packets: [Packet], header: [UInt8] = [], cuts: [TimeSpan] = [], creationTime: Instant? = nil
    ) {
        (self.tag, self.packets, self.header, self.cuts, self.creationTime) = (tag, packets, header, cuts, creationTime)
    }
}
