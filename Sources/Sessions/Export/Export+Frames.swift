import Foundation
import Platform
import Support
import Video

extension Export {
    func writeFrames(_ pattern: NumberedName, kind: Destination.ImageKind, monitor: Monitor) throws -> Outcome {
        try Files.makeFolder(pattern.folder)
        let existing = frames.filter { Files.exists(pattern.path($0)) }
        for index in existing { try outputGuard.requireReplaceable(pattern.path(index)) }
        let fingerprint = try Fingerprint.of(self, details: "\(kind)")
        monitor.requireOrderlyStop()
        let folder = try FrameFolder(pattern, name: options.output, frames: frames)
        let isOurs = folder.fingerprint == fingerprint
        if options.resumes, !isOurs, !options.replaces, folder.fingerprint != nil || !existing.isEmpty {
            throw Failure(
                options.output,
                "cannot be resumed, because the scene, an input, a flag or Curbside's release has changed "
                    + "since it was begun; undo the change, or start again with --force")
        }
        if let first = existing.first, !options.resumes {
            try outputGuard.requireVacancy(pattern.path(first), or: "--resume to keep the frames")
        }
        if !isOurs { try folder.begin(fingerprint: fingerprint) }

        let missing = options.resumes ? frames.filter { !folder.holds($0, kind: kind) } : Array(frames)
        if options.resumes {
            monitor.note(.resuming(options.output, kept: frames.count - missing.count, of: frames.count))
        }
        do {
            let writers = ProcessInfo.processInfo.activeProcessorCount.clamped(to: 1...8)
            try pipeline().run(missing, writers: writers, monitor: monitor) { frame in
                let bytes = try encode(frame, as: kind)
                let file = try PendingFile(pattern.path(frame.index), guardedBy: outputGuard)
                try file.write(bytes)
                // Syncing every frame to disk would double the export's time. Instead, a resumed export checks that
                // each frame's file is complete.
                try file.commit(isDurable: false)
            }
        } catch {
            let kept = frames.count { folder.holds($0, kind: kind) }
            if kept > 0 { monitor.note(.canResume(kept: kept, of: frames.count, in: pattern.folder)) }
            throw error
        }
        let names =
            frames.isEmpty
            ? options.output
            : "\(pattern.path(frames.lowerBound)) to \(Paths.name(of: pattern.path(frames.upperBound - 1)))"
        return Outcome(frameCount: frames.count, summary: "Wrote \(names): \(frames.count.counted("frame")), \(size).")
    }
}
