import Geometry
import Planning
import Platform
import Projects
import Support
import Tracks
import Video

extension Export {
    func writeStill(_ kind: Destination.ImageKind, monitor: Monitor) throws -> Outcome {
        try writeFrame(monitor: monitor) { try encode($0, as: kind) }
    }

    func writeMail(monitor: Monitor) throws -> Outcome {
        let recipients = try Mailbox.list(options.mailTo ?? "")
        return try writeFrame(monitor: monitor) { frame in
            let sighting = FrameSummary(in: project.scene, at: frame.time, locatesCamera: options.isGeotagged)
            return MailDraft(
                recipients: recipients, subject: sighting.subject, text: sighting.text, date: .now,
                jpeg: try encode(frame, as: .jpeg)
            ).bytes
        }
    }

    private func writeFrame(monitor: Monitor, contents: (DrawnFrame) throws -> [UInt8]) throws -> Outcome {
        monitor.requireOrderlyStop()
        let file = try PendingFile(options.output, guardedBy: outputGuard)
        let time = project.video.frameTimes[frames.lowerBound]
        let drawn = try pipeline().frame(frames.lowerBound, monitor: monitor)
        try file.write(contents(drawn))
        try outputGuard.requireVacancy(options.output)
        try file.commit()
        let frame = "frame \(frames.lowerBound), at \(time.seconds.trimmed(places: 3)) s"
        return Outcome(frameCount: 1, summary: "Wrote \(options.output): \(frame), \(size).")
    }

    /// Encodes a frame as a PNG or JPEG file.
    func encode(_ frame: DrawnFrame, as kind: Destination.ImageKind) throws(Failure) -> [UInt8] {
        switch kind {
        case .png:
            guard let footage = frame.footage else { return try frame.image.png(keepsAlpha: true) }
            return try footage.png(size: frame.size, under: frame.patches)
        case .jpeg: return try frame.image.jpeg(tags: tags(at: frame.time))
        }
    }

    /// Returns the JPEG tags for a frame. They give the time of filming, and with `--geotag` also the camera's position
    /// and heading.
    private func tags(at time: TimeSpan) -> VideoTags {
        let placement = project.scene.placement(at: time)
        var tags = VideoTags()
        tags.creationTime = project.scene.clock.isDated ? placement.instant : nil
        guard options.isGeotagged else { return tags }
        tags.position = placement.camera.position?.coordinate
        tags.heading = placement.camera.attitude.heading
        return tags
    }
}
