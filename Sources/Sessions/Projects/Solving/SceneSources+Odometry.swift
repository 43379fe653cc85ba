import Alignment
import Geometry
import LogFormats
import Settings
import Support
import Tracks
import World

extension SceneSources {
    /// What the odometry is asked, with all that the scene and the files say of the camera. `prior` gives a phone's
    /// gyroscope. Leave it out where the clock is not to be trusted.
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

    /// The shutter by the scene, or else by the file. It serves where the camera is not solved.
    var statedShutter: RollingShutter? {
        guard let readout = settings.camera.readout ?? filesReadout, readout != 0 else { return nil }
        let isSideways = settings.camera.readout == nil && video.size.height > video.size.width
        // Whether a sensor that lay on its side was read from the left or from the right, only the picture can tell.
        return isSideways ? nil : RollingShutter(readout: readout, picture: mask.value.picture, in: video.size)
    }

    /// A stabiliser takes the shutter's shear out of the picture.
    private var filesReadout: Double? { cameraRecord?.isStabilised == true ? nil : cameraRecord?.readoutTime }

    /// startFromPicture for each frame, by the camera's own record of its turns and of its stabiliser's.
    private var recordedAttitudes: [Rotation]? {
        guard let record = cameraRecord, !record.sensorFromStart.isEmpty,
            !record.pictureFromSensor.isEmpty || record.isStabilised != true
        else { return nil }
        return video.frameTimes.map {
            (record.pictureFromSensor.rotation(at: $0) * record.sensorFromStart.rotation(at: $0)).inverse
        }
    }

    /// worldFromCamera for each frame, by a gyroscope that turns as the picture does.
    private func measuredAttitudes(by prior: AttitudePrior) -> [Rotation]? {
        guard prior.kind == .sensors, rider.motion?.followsTurns == true else { return nil }
        let (source, riderFromCamera) = (
            prior.source, settings.camera.mounting.parentFromBody * Attitude.bodyFromCamera
        )
        return video.frameTimes.map { source.attitude(at: clock.instant(at: $0)).worldFromBody * riderFromCamera }
    }
}

extension [CameraRecord.TimedRotation] {
    /// The sample that is nearest to a time. There is one for each frame.
    fileprivate func rotation(at time: TimeSpan) -> Rotation {
        let next = partitionPoint { $0.time >= time }
        let near = self[Swift.max(next - 1, 0)..<Swift.min(next + 1, count)]
        return near.min { abs(($0.time - time).seconds) < abs(($1.time - time).seconds) }?.rotation ?? .identity
    }
}
