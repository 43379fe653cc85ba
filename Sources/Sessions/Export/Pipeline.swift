import Planning
import Platform
import Projects
import Renderer
import Support
import Video

/// One frame, with what is drawn over it.
struct DrawnFrame: Sendable {
    let index: Int
    let time: TimeSpan
    let size: PixelSize
    /// Nil when only the overlay is wanted.
    let footage: VideoFrame?
    let patches: [OverlayPatch]

    var image: RGBAImage { footage?.rgba(size: size, under: patches) ?? RGBAImage(overlay: patches, size: size) }

    func composed(as format: PictureFormat) -> ComposedPicture {
        footage.map { ComposedPicture($0, under: patches, as: format) } ?? ComposedPicture(overlay: patches, as: format)
    }
}

/// Decodes, draws and writes side by side. Short queues join the stages, so memory does not grow with the video.
struct Pipeline: Sendable {
    private typealias Planned = (index: Int, footage: VideoFrame?, plan: FramePlan)

    let project: Project
    let size: PixelSize
    let needsFootage: Bool

    /// Hands each of the frames, which must rise, to `write`: in order with one writer, else from several threads.
    func run(
        _ frames: some Collection<Int> & Sendable, writers: Int = 1, monitor: Monitor,
        write: @escaping @Sendable (DrawnFrame) throws -> Void
    ) throws {
        guard !frames.isEmpty else { return }
        let planned = BoundedQueue<Planned>(capacity: 2)
        let drawn = BoundedQueue<DrawnFrame>(capacity: 2)
        let written = Locked(0)
        let total = Double(frames.count)

        // A stage that ends, for any reason, closes its queues, and that ends its neighbours.
        let decoding = Worker("decode") {
            defer { planned.close() }
            try plan(frames, into: planned, monitor: monitor)
        }
        let drawing = Worker("draw") {
            defer {
                planned.close()
                drawn.close()
            }
            try draw(from: planned, into: drawn)
        }
        let writing = (0..<writers).map { _ in
            Worker("write") {
                defer { drawn.close() }
                while let frame = drawn.pop() {
                    try monitor.checkCancelled()
                    try write(frame)
                    written.withLock {
                        $0 += 1
                        monitor.progress("Exporting", Double($0) / total)
                    }
                }
            }
        }
        let outcomes = (writing + [drawing, decoding]).map { worker in Result { try worker.wait() } }
        for outcome in outcomes { try outcome.get() }
    }

    private func plan(_ frames: some Collection<Int>, into queue: BoundedQueue<Planned>, monitor: Monitor) throws {
        let footage = ObservedFootage(project.video)
        defer { footage.notes.forEach(monitor.note) }
        for index in frames {
            try monitor.checkCancelled()
            let seen = try footage.observations(ofFrame: index, for: project, size: size)
            let frame = needsFootage ? try footage.frame(at: index) : nil
            // An export's frames must not depend on the network's speed.
            project.scene.map.tiles?.fetch(project.scene.tiles(at: project.video.frameTimes[index], size: size))
            let plan = project.scene.plan(at: project.video.frameTimes[index], size: size, observations: seen)
            guard queue.push((index, frame, plan)) else { return }
        }
    }

    private func draw(from planned: BoundedQueue<Planned>, into drawn: BoundedQueue<DrawnFrame>) throws {
        let renderer = try Renderer()
        renderer.models = project.models
        while let (index, footage, plan) = planned.pop() {
            let frame = DrawnFrame(
                index: index, time: project.video.frameTimes[index], size: size, footage: footage,
                patches: try renderer.patches(for: plan))
            guard drawn.push(frame) else { return }
        }
    }
}

extension Export {
    /// Runs `load` while the graphics driver and the fonts start, which an export would otherwise wait for.
    package static func warmingUp<Loaded>(during load: () throws -> Loaded) rethrows -> Loaded {
        // If this fails, the export's own renderer will too, and will say why.
        let warming = Worker("warm up") { _ = try Renderer() }
        defer { try? warming.wait() }
        return try load()
    }
}

extension Project {
    /// The frame that is on screen at `time`, exactly as an export would have it. The overlay alone has straight alpha.
    package func picture(
        at time: TimeSpan, size: PixelSize? = nil, isOverlayOnly: Bool = false, monitor: Monitor = Monitor()
    ) throws -> RGBAImage {
        try frame(at: time, size: size ?? video.size, isOverlayOnly: isOverlayOnly, monitor: monitor).image
    }

    func frame(at time: TimeSpan, size: PixelSize, isOverlayOnly: Bool, monitor: Monitor) throws -> DrawnFrame {
        try PictureLimits.require(size, of: "size")
        let result = Locked(DrawnFrame(index: 0, time: time, size: size, footage: nil, patches: []))
        try Pipeline(project: self, size: size, needsFootage: !isOverlayOnly)
            .run([video.frame(typedAs: time)], monitor: monitor) { frame in result.withLock { $0 = frame } }
        return result.withLock { $0 }
    }
}
