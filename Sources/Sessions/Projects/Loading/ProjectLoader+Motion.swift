import LogFormats
import Platform
import Settings
import Support
import Tracks
import Video
import World

extension ProjectLoader {
    /// Returns the motion log that the scene names. If the scene names none, returns the camera's own sensor data. The
    /// result includes the samples near `span`, which is on the scene's clock.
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
        // If a phone's GPS log and motion log both lack a date, their times are measured from the same moment. Both
        // logs get the same offset, so that they stay in step.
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

/// Places a camera's own sensor samples on the scene's clock. The samples are timed in video time, so they stay aligned
/// with the picture whatever the logs' offset is.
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
