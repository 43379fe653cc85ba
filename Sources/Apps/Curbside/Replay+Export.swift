import Export
import Platform
import Support
import Video

extension Replay {
    /// A frame in memory: 8-bit sRGB with straight alpha, four bytes a pixel, top row first, no padding.
    public struct Picture: Equatable, Sendable {
        public let width: Int
        public let height: Int
        public let rgba: [UInt8]
    }

    /// How the footage is fitted into an output picture that has a different aspect ratio.
    public enum Fit: String, Sendable {
        /// Shows the whole footage, and fills the rest of the picture with black bars.
        case pad
        /// Crops the footage, and keeps its middle.
        case crop
        /// Crops the footage, and moves the crop to keep the car in view.
        case follow
        /// Stretches the whole footage to fill the picture.
        case stretch
    }

    /// The options of an export. Each property has the same effect as the `curbside export` flag of the same name.
    public struct ExportSettings: Sendable {
        public var from: Double?
        public var to: Double?
        public var size: (width: Int, height: Int)?
        public var fit: Fit?
        public var geotag = false
        public var overlayOnly = false
        public var codec: String?
        public var crf: Double?
        public var preset: String?
        public var resume = false
        public var force = false

        public init() {}
    }

    /// Returns the frame that is on screen at `time`, with the overlay drawn on it. With `overlayOnly`, the footage is
    /// left out.
    public func picture(at time: Double, overlayOnly: Bool = false) throws -> Picture {
        let image = try CurbsideError.wrapping { try project.picture(at: .seconds(time), isOverlayOnly: overlayOnly) }
        return Picture(width: image.size.width, height: image.size.height, rgba: image.bytes)
    }

    /// Writes the frame that is on screen at `time` as `.png`, `.jpg` or `.eml`, and returns any warnings.
    @discardableResult
    public func exportFrame(at time: Double, to path: String, settings: ExportSettings = ExportSettings()) throws
        -> [String]
    {
        var options = ExportOptions(path, settings)
        options.at = .seconds(time)
        return try run(options) { _ in true }
    }

    /// Writes a video, a folder of frames, a pattern such as `f_%04d.jpg`, a `.glb` or a `.json`, and returns any
    /// warnings.
    ///
    /// `progress` may be called on any thread. It receives the fraction of the work that is done, from 0 to 1, and can
    /// return false to cancel the export.
    @discardableResult
    public func export(
        to path: String, settings: ExportSettings = ExportSettings(),
        progress: @escaping @Sendable (Double) -> Bool = { _ in true }
    ) throws -> [String] {
        try run(ExportOptions(path, settings), progress: progress)
    }

    private func run(_ options: ExportOptions, progress: @escaping @Sendable (Double) -> Bool) throws -> [String] {
        let warnings = Locked([String]())
        var monitor = Monitor(cancellingWhenFalse: { _, share in progress(share) })
        monitor.note = { note in if note.level == .warning { warnings.withLock { $0.append(note.text) } } }
        try CurbsideError.wrapping {
            try options.check()
            try Export(project, options).run(monitor: monitor)
        }
        return warnings.withLock { $0 }
    }
}

extension ExportOptions {
    fileprivate init(_ path: String, _ settings: Replay.ExportSettings) {
        self.init(output: path)
        (from, to) = (settings.from.map(TimeSpan.seconds), settings.to.map(TimeSpan.seconds))
        size = settings.size.map { PixelSize(width: $0.width, height: $0.height) }
        (fit, isGeotagged) = (settings.fit.flatMap { Framing.Fit(rawValue: $0.rawValue) }, settings.geotag)
        encoding = Encoding(codec: settings.codec, crf: settings.crf, preset: settings.preset)
        (isOverlayOnly, resumes, replaces) = (settings.overlayOnly, settings.resume, settings.force)
    }
}
