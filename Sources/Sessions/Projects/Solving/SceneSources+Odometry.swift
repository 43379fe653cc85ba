import Alignment
import Geometry
import LogFormats
import Settings
import Support
import Tracks
import World

extension SceneSources {
    /// Builds the request for the visual odometry, from everything that the scene and the files say about the camera.
    /// `prior` supplies a phone's gyroscope readings. Pass nil if the offset between the video and the logs is
    /// uncertain.
    func pictureRequest(during range: ClosedRange<Instant>, prior: AttitudePrior?) -> PictureWork.Request {
        var request = CameraMotion.Request(
            lens: lens, size: video.size, sought: soughtLens, travel: .init(of: rider.trajectory, during: range))
        request.picture = mask.value.picture
        request.readout =
            settings.camera.readout.map { .stated($0 / clock.rate) }
            ?? .sought(expected: (filesReadout ?? 0) / clock.rate)
        if !zoom.isConstant { request.zooms = .init(video.frameTimes.map { zoom.factor(at: clock.instant(at: $0)) }) }
        if let attitudes = recordedAttitudes ?? prior.flatMap(measuredAttitudes(by:)) {
            request.gyroscopeTurns = .init(
                [.zero] + zip(attitudes, attitudes.dropFirst()).map { ($0.inverse * $1).vector })
        }
        return PictureWork.Request(footage: TrackedFootage(video: video, mask: mask, matte: matte), motion: request)
    }

    /// The rolling shutter to use when the camera is not solved. Its readout time comes from `camera.readout`, or from
    /// the video's metadata if that key is not set.
    var statedShutter: RollingShutter? {
        guard let readout = settings.camera.readout ?? filesReadout, readout != 0 else { return nil }
        let isSideways = settings.camera.readout == nil && video.size.height > video.size.width
        // In a portrait video the sensor was read from the left or from the right, and only a solve can tell which.
        return isSideways ? nil : RollingShutter(readout: readout, picture: mask.value.picture, in: video.size)
    }

    /// The readout time that the file states. It is nil for stabilised footage, because stabilisation removes the skew
    /// of the rolling shutter.
    private var filesReadout: Double? { cameraRecord?.isStabilised == true ? nil : cameraRecord?.readoutTime }

    /// The rotation `startFromPicture` for each frame, which converts the picture's axes to the camera's axes at the
    /// start of the recording. It comes from the camera's own records of its rotation and its stabilisation.
    private var recordedAttitudes: [Rotation]? {
        guard let record = cameraRecord, !record.sensorFromStart.isEmpty,
            !record.pictureFromSensor.isEmpty || record.isStabilised != true
        else { return nil }
        return video.frameTimes.map {
            (record.pictureFromSensor.rotation(at: $0) * record.sensorFromStart.rotation(at: $0)).inverse
        }
    }

    /// Returns the rotation worldFromCamera for each frame, from a gyroscope whose readings match the picture's
    /// rotation.
    private func measuredAttitudes(by prior: AttitudePrior) -> [Rotation]? {
        guard prior.kind == .sensors, rider.motion?.followsTurns == true else { return nil }
        let (source, riderFromCamera) = (
            prior.source, settings.camera.mounting.parentFromBody * Attitude.bodyFromCamera
        )
        return video.frameTimes.map { source.attitude(at: clock.instant(at: $0)).worldFromBody * riderFromCamera }
    }
}

extension [CameraRecord.TimedRotation] {
    /// Returns the rotation of the sample that is nearest to `time`. The camera records one sample for each frame.
    fileprivate func rotation(at time: TimeSpan) -> Rotation {
        let next = partitionPoint { $0.time >= time }
        let near = self[Swift.max(next - 1, 0)..<Swift.min(next + 1, count)]
        return near.min { abs(($0.time - time).seconds) < abs(($1.time - time).seconds) }?.rotation ?? .identity
    }
}
