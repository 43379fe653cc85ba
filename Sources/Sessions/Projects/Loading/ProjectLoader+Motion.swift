import LogFormats
import Platform
import Settings
import Support
import Tracks
import Video
import World

extension ProjectLoader {
    /// The motion log that the scene names, or else the camera's own, around a span of the scene's clock.
    func motion(
        _ settings: SceneSettings, video: VideoSource, log: PlacedLog?, embedded: Cached<Telemetry?>, clock: VideoClock,
        during span: ClosedRange<Instant>
    ) throws -> Cached<PlacedMotion>? {
        let (axes, isStabilised) = (try settings.rider.axes.map(DeviceAxes.init), embedded.value?.isStabilised ?? false)
        guard let path = settings.rider.motion else {
            guard embedded.value?.motion != nil else { return nil }
            return cache.result(
                of: CameraMotionPlacing(
                    path: video.files[0], telemetry: embedded, clock: clock, axes: axes ?? .canonical))
        }
        let cached = try cache.result(
            of: MotionReading(file: FileVersion(path), options: LogOptions(settings.rider.source, role: .rider)))
        let read = cached.value
        // A phone's two logs with no date count from one moment, so they keep in step with each other.
        let shared = log.flatMap { $0.log.isDated ? nil : $0.offset }
        let offset = read.isDated ? .zero : shared ?? clock.start - read.samples[0].time
        let wanted = read.samples.indices(neededDuring: span.moved(by: .zero - offset), by: \.time)
        return cache.result(
            of: MotionPlacing(
                path: path, log: cached, offset: offset, wanted: wanted, axes: axes, isStabilised: isStabilised))
    }
}

private struct MotionReading: LoadingStep {
    let file: FileVersion
    let options: LogOptions

    func make() throws -> MotionLog { try MotionLog.read(file.path, options: options) }
}

/// A camera's own sensors keep the video's time, whatever the logs' clock says.
private struct CameraMotionPlacing: LoadingStep {
    let path: String
    let telemetry: Cached<Telemetry?>
    let clock: VideoClock
    let axes: DeviceAxes

    func make() -> PlacedMotion {
        let samples = (telemetry.value?.motion?.samples ?? []).map { sample in
            var sample = axes.aligned(sample)
            sample.time = clock.instant(at: sample.time.sinceEpoch)
            return sample
        }
        .inOrder(by: \.time)
        return PlacedMotion(
            path: path, samples: samples, count: samples.count,
            range: samples[0].time...max(samples[0].time, samples[samples.count - 1].time), axes: axes,
            orientation: nil,
            isStabilised: telemetry.value?.isStabilised ?? false, notes: [])
    }
}

private struct MotionPlacing: LoadingStep {
    let path: String
    let log: Cached<MotionLog>
    let offset: TimeSpan
    let wanted: Range<Int>
    let axes: DeviceAxes?
    let isStabilised: Bool

    func make() -> PlacedMotion {
        let all = log.value.samples
        let orientation = DeviceOrientation(all[wanted])
        let samples = all[wanted].map { sample in
            var sample = (axes ?? orientation.axes).aligned(sample)
            sample.time = sample.time + offset
            return sample
        }
        return PlacedMotion(
            path: path, samples: samples, count: all.count,
            range: (all[0].time...all[all.count - 1].time).moved(by: offset),
            axes: axes ?? orientation.axes, orientation: axes == nil ? orientation : nil, isStabilised: isStabilised,
            notes: log.value.notes)
    }
}
