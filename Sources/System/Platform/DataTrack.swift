import Support

/// A track of a video that is neither picture nor sound, as it is stored.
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

    /// The tag that stands for subtitles of any codec. They come as one packet, which is a SubRip file.
    package static let subtitlesTag = "subtitles"

    /// The tag for the NMEA that a BlackVue keeps in a box of its file. Each file gives one packet.
    package static let blackVueTag = "blackvue"
    /// The tag for the blocks that a Novatek dashcam lists in a box of its file. Each is a packet.
    package static let novatekTag = "novatek"

    /// The container's four letters for it, such as `gpmd`.
    package let tag: String
    package let packets: [Packet]
    /// What the camera wrote once for the whole file: a GoPro's `udta/GPMF` box, or the version of a Novatek
    /// dashcam's firmware. It may be empty.
    package let header: [UInt8]
    /// The video times at which another file, or another part of an edit list, begins.
    package let cuts: [TimeSpan]
    /// The video's, as its container states it.
    package let creationTime: Instant?

    package init(
        tag: String, packets: [Packet], header: [UInt8] = [], cuts: [TimeSpan] = [], creationTime: Instant? = nil
    ) {
        (self.tag, self.packets, self.header, self.cuts, self.creationTime) = (tag, packets, header, cuts, creationTime)
    }
}
