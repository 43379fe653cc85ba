import Planning
import Platform
import Projects
import Renderer
import Support
import Video

/// One frame of footage, together with the patches that are drawn over it.
struct DrawnFrame: Sendable {
    let index: Int
    let time: TimeSpan
    let size: PixelSize
    /// The footage, or nil when only the overlay is being exported.
    let footage: VideoFrame?
    let patches: [OverlayPatch]

    var image: RGBAImage { footage?.rgba(size: size, under: patches) ?? RGBAImage(overlay: patches, size: size) }

    func composed(as format: PictureFormat) -> ComposedPicture {
        footage.map { ComposedPicture($0, under: patches, as: format) } ?? ComposedPicture(overlay: patches, as: format)
    }
}

/// Produces frames in four stages: decoding, planning, drawing and writing. Each stage runs on its own thread. Short
/// queues connect the stages, so memory use does not grow with the video's length.
struct Pipeline: Sendable {
    /// What the frames show.
    enum Contents {
        case everything, overlay
        /// The footage alone, with its lens distortion removed so that it matches `Lens.plain`.
        case plate
    }

    /// A frame that is passed between stages, with observations for each pane. A plate has no observations.
    private typealias Observed = (index: Int, footage: VideoFrame?, observations: [FrameObservations])
    private typealias Planned = (index: Int, footage: VideoFrame?, plans: [FramePlan])

    /// Frames with so many pixels in all can wait to be drawn. Decoding then goes on while the shaders are compiled.
    private static let queuedPixels = 25_000_000

    /// The panes from left to right. They share one video.
    let panes: [Pane]
    /// Each pane's size.
    let size: PixelSize
    let contents: Contents
    /// Whether interlaced footage goes to an encoder that keeps its fields. If not, it is deinterlaced.
    var keepsFields = false

    private var video: VideoSource { panes[0].project.video }

    /// Passes each frame to `write`. The frame numbers must be ascending. With one writer the frames arrive in order.
    /// With several writers they arrive on several threads.
    func run(
        _ frames: some Collection<Int> & Sendable, writers: Int = 1, monitor: Monitor,
        write: @escaping @Sendable (DrawnFrame) throws -> Void
    ) throws {
        guard !frames.isEmpty else { return }
        let observed = BoundedQueue<Observed>(capacity: 1)
        let planned = BoundedQueue<Planned>(
            capacity: (Self.queuedPixels / (video.size.width * video.size.height)).clamped(to: 2...12))
        let drawn = BoundedQueue<DrawnFrame>(capacity: 2)
        let written = Locked(0)
        let total = Double(frames.count)

        // When a stage ends for any reason, it closes its queues, which ends the neighbouring stages.
        let decoding = Worker("decode") {
            defer { observed.close() }
            try observe(frames, into: observed, monitor: monitor)
        }
        let planning = Worker("plan") {
            defer {
                observed.close()
                planned.close()
            }
            try plan(from: observed, into: planned, monitor: monitor)
        }
        let drawing = Worker("draw") {
            defer {
                planned.close()
                drawn.close()
            }
            try draw(from: planned, into: drawn, first: frames.first)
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
        let outcomes = (writing + [drawing, planning, decoding]).map { worker in Result { try worker.wait() } }
        for outcome in outcomes { try outcome.get() }
    }

    func frame(_ index: Int, monitor: Monitor) throws -> DrawnFrame {
        let result = Locked(DrawnFrame(index: index, time: .zero, size: size, footage: nil, patches: []))
        try run([index], monitor: monitor) { frame in result.withLock { $0 = frame } }
        return result.withLock { $0 }
    }

    private func observe(_ frames: some Collection<Int>, into queue: BoundedQueue<Observed>, monitor: Monitor) throws {
        let (footage, observers) = (DecodedFootage(video), panes.map { FrameObserver($0.project) })
        defer { footage.notes.forEach(monitor.note) }
        func picture(at index: Int) throws -> VideoFrame {
            let frame = try footage.frame(at: index)
            return keepsFields ? frame : video.deinterlaced(frame)
        }
        let centred = panes[0].centred
        let plate = contents == .plate ? panes[0].project.scene.plateSources(size: centred.footage) : nil
        for index in frames {
            try monitor.checkCancelled()
            if let plate {
                let undistorted = try picture(at: index).warped(size: centred.footage, sources: plate)
                guard queue.push((index, undistorted.framed(by: [centred]), [])) else { return }
                continue
            }
            let observations = try footage.observations(ofFrame: index, by: observers, size: centred.footage)
            guard queue.push((index, contents == .overlay ? nil : try picture(at: index), observations)) else { return }
        }
    }

    private func plan(from observed: BoundedQueue<Observed>, into planned: BoundedQueue<Planned>, monitor: Monitor)
        throws
    {
        while let (index, footage, observations) = observed.pop() {
            try monitor.checkCancelled()
            let plans = zip(panes, observations).map { pane, seen -> FramePlan in
                let (scene, time, framing) = (pane.project.scene, video.frameTimes[index], pane.framing(ofFrame: index))
                // Wait for the map tiles, because an export's frames must not depend on the network's speed.
                scene.map.tiles?.fetch(scene.tiles(at: time, framing: framing))
                return scene.plan(at: time, framing: framing, caption: pane.caption, observations: seen)
            }
            guard planned.push((index, footage, plans)) else { return }
        }
    }

    private func draw(from planned: BoundedQueue<Planned>, into drawn: BoundedQueue<DrawnFrame>, first: Int?) throws {
        // Each pane has its own renderer, because a renderer caches what it drew and reuses it in the next frame.
        let renderers = try panes.map { pane in
            let renderer = try Renderer()
            renderer.models = pane.project.models
            return renderer
        }
        if let first, contents != .plate {
            // The first frame's light takes a while to measure. Drawing its cars now compiles the shaders meanwhile.
            let plan = panes[0].project.scene.plan(at: video.frameTimes[first], size: size)
            try renderers[0].compileShaders(for: plan)
        }
        while let (index, footage, plans) = planned.pop() {
            let frame = DrawnFrame(
                index: index, time: video.frameTimes[index],
                size: PixelSize(width: size.width * panes.count, height: size.height),
                footage: footage?.framed(by: plans.map(\.framing)),
                patches: try zip(renderers, plans).map { try $0.patches(for: $1) }.sideBySide(each: size))
            guard drawn.push(frame) else { return }
        }
    }
}

extension Export {
    /// Runs `load` while another thread starts the graphics driver and loads the fonts. The export then does not have
    /// to wait for them.
    package static func warmingUp<Loaded>(during load: () throws -> Loaded) rethrows -> Loaded {
        // An error here is ignored, because the export's own renderer will fail in the same way and report the error.
        let warming = Worker("warm up") { _ = try Renderer() }
        defer { try? warming.wait() }
        return try load()
    }
}

extension Project {
    /// Renders the frame that is on screen at `time`, exactly as an export would. With `isOverlayOnly`, the result has
    /// straight alpha.
    package func picture(at time: TimeSpan, isOverlayOnly: Bool = false) throws -> RGBAImage {
        let index = try video.frame(typedAs: time)
        let pane = Pane(self, framing: Framing(video.size), frames: index..<index + 1)
        return try Pipeline(panes: [pane], size: video.size, contents: isOverlayOnly ? .overlay : .everything)
            .frame(index, monitor: Monitor()).image
    }
}
