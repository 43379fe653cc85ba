import Planning
import Platform
import Projects
import Support
import Video

extension Export {
    func writeVideo(_ container: Container, monitor: Monitor) throws -> Outcome {
        guard !frames.isEmpty else {
            throw Failure("--shard", "there are only \(allFrames.count.counted("frame")) to share; use fewer shards")
        }
        let encoder = try VideoEncoder(
            source: project.video, size: options.size == nil && compared == nil ? nil : size,
            keepsRows: framing.footage.height == size.height && !options.isPlate,
            container: container, encoding: options.videoEncoding)
        let label = try partLabel(for: encoder)
        monitor.requireOrderlyStop()
        let file = try PendingFile(options.output, guardedBy: outputGuard)
        if options.resumes, !options.replaces, let done = try? VideoPart(path: options.output),
            done.comment == label.description, try label.isBorneOut(by: done)
        {
            return Outcome(frameCount: frames.count, summary: "\(options.output) is already whole.")
        }
        try outputGuard.requireVacancy(options.output)
        (encoder.format.notes + options.videoEncoding.warnings(for: container)).forEach(monitor.note)

        let journal = try PacketJournal(
            path: file.journalPath, name: options.output, encoder: encoder,
            fingerprint: "\(label.fingerprint) \(label.shard) \(Fingerprint.ofStamps(project.video.files))",
            resumes: options.resumes)
        if options.resumes { monitor.note(.resuming(options.output, kept: journal.frameCount, of: frames.count)) }
        do {
            let pipeline = pipeline(keepsFields: encoder.format.keepsFields)
            try pipeline.run(frames.dropFirst(journal.frameCount), monitor: monitor) { frame in
                try journal.add(frame.composed(as: encoder.format), at: frame.time)
            }
            try assemble(journal, into: file, container: container, label: label, monitor: monitor)
            if label.needsSeal { try PartSeal.append(to: file, container: container) }
            try outputGuard.requireVacancy(options.output)
            try file.commit()
        } catch {
            if journal.resumableCount > 0 {
                monitor.note(.canResume(kept: journal.resumableCount, of: frames.count, in: file.journalPath))
            } else {
                Files.remove(file.journalPath)
            }
            throw error
        }
        Files.remove(file.journalPath)
        let length = project.video.end(ofFrame: frames.upperBound - 1) - project.video.frameTimes[frames.lowerBound]
        let contents = "\(frames.count.counted("frame")), \(length.spoken), \(size)"
        return Outcome(frameCount: frames.count, summary: "Wrote \(options.output): \(contents).")
    }

    /// The time range in the source video that all shards together cover.
    private var span: Range<TimeSpan> {
        project.video.frameTimes[allFrames.lowerBound]..<project.video.end(ofFrame: allFrames.upperBound - 1)
    }

    private func partLabel(for encoder: VideoEncoder) throws -> PartLabel {
        let encoding = options.encoding
        let details = "\(encoder.container) \(encoder.name) \(encoding.crf ?? -1) \(encoding.preset ?? "") \(allFrames)"
        // Matroska rounds timestamps to milliseconds. So a Matroska shard counts time from the start of the whole
        // export, which avoids a second rounding when the shards are joined.
        let start = project.video.frameTimes[frames.lowerBound] - span.lowerBound
        return PartLabel(
            shard: options.shard ?? .whole, fingerprint: try Fingerprint.of(self, details: details),
            frameCount: frames.count,
            origin: encoder.container.isMatroska ? .zero : start, wholeLength: span.upperBound - span.lowerBound)
    }

    private func assemble(
        _ journal: PacketJournal, into file: PendingFile, container: Container, label: PartLabel, monitor: Monitor
    ) throws {
        let (video, clock) = (project.video, project.scene.clock)
        var assembly = Assembly(path: file.path, name: options.output, container: container)
        (assembly.origin, assembly.comment) = (span.lowerBound + label.origin, label.description)
        assembly.creationTime = clock.isDated ? clock.instant(at: assembly.origin) : nil
        assembly.timecode = video.timecode(at: assembly.origin)
        // Keep the 360° tags only if the footage fills the whole output, and `--plate` has not removed its lens
        // distortion.
        if framing.footage == size, !options.isPlate { assembly.sphere = video.sphere }
        // The first shard carries the audio of the whole export, so that the audio has no seams after joining.
        let hasAudio = label.shard.number == 1 && !options.isOverlayOnly
        let audioEnd = allFrames.upperBound == video.frameTimes.count ? span.upperBound + .seconds(1) : span.upperBound
        try journal.finish(
            as: assembly, end: video.end(ofFrame: frames.upperBound - 1),
            audio: hasAudio ? (video, span.lowerBound..<audioEnd) : nil, monitor: monitor)
    }
}

extension Note {
    static func resuming(_ output: String, kept: Int, of total: Int) -> Note {
        let text = kept > 0 ? "resuming with \(kept) of \(total) frames done" : "nothing to resume, so it starts afresh"
        return Note.note(text).about(output)
    }

    static func canResume(kept: Int, of total: Int, in place: String) -> Note {
        .note("\(kept) of \(total) frames are kept in \(place); run the command again with --resume to carry on")
    }
}
