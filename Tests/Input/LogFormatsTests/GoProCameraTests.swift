import Foundation
import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

/// What a GoPro says of itself. The numbers of `wide` and `hyperView` are those that real cameras write.
struct GoProCameraTests {
    private static let size = PixelSize(width: 1920, height: 1080)
    private static let wide = [
        GPMF.floats("POLY", [0, 2.6705353, 0.2292217, -2.0849905, 1.6410444]), GPMF.floats("ZMPL", [0.4761078]),
    ]
    private static let hyperView = [
        GPMF.floats("POLY", [0, 1.3743869, 0.0607124, -0.2842079, 0.1151233]), GPMF.floats("ZMPL", [1.14707]),
        GPMF.floats("ARUW", [8.0 / 7]), GPMF.floats("ARWA", [16.0 / 9]),
        GPMF.floats("MAPX", [1.580514, -8.166883, 74.51987, -451.5002, 1551.292, -2735.542, 1923.157, -0.1086027]),
        GPMF.floats("MAPY", [1.0238225, -0.1025671, -0.263993, 0.2979266]),
        GPMF.item("MYCF", "c", size: 4, Array("y1\0\0y3\0\0yx2\0yx4\0".utf8)),
    ]

    private func device(_ id: String, _ tags: [[UInt8]]) -> [UInt8] {
        GPMF.list("DEVC", [GPMF.item("DVID", "F", size: 4, Array(id.utf8)), GPMF.list("STRM", tags)])
    }

    /// Each of `streams` is the one stream of a packet of a second.
    private func telemetry(_ header: [UInt8] = [], streams: [[UInt8]] = []) throws -> Telemetry {
        let packets = streams.enumerated().map {
            DataTrack.Packet(bytes: GPMF.list("DEVC", [$1]), start: .seconds(Double($0)), duration: .seconds(1))
        }
        return try #require(Telemetry(DataTrack(tag: "gpmd", packets: packets, header: header), name: "clip"))
    }

    private func lens(_ tags: [[UInt8]]) throws -> Lens {
        try #require(try telemetry(device("FOVL", tags)).camera?.lens(for: Self.size)).lens
    }

    private func diagonal(of lens: Lens) -> Double { 2 * acos(lens.ray(through: Vector2(-0.5, -0.5)).z) * 180 / .pi }

    /// The expected angles are the `ZFOV` that the same cameras state.
    @Test func aDescribedLensSpansTheDiagonalThatTheCameraStates() throws {
        #expect(isNear(diagonal(of: try lens(Self.wide)), 135.51, within: 0.1))
        #expect(isNear(diagonal(of: try lens(Self.hyperView)), 179.98, within: 0.3))
    }

    @Test func anUndescribedHyperViewGetsItsUsualStretch() throws {
        let nominal = try lens([GPMF.text("VFOV", "H"), GPMF.floats("ZFOV", [179.98])])
        #expect(isNear(diagonal(of: nominal), 179.98, within: 0.1))
        // The true lens's curve stays unknown, so the test is how much nearer it comes than a plain fisheye does.
        let pixel = Vector2(1350, 700)
        let ray = try lens(Self.hyperView).ray(through: pixel)
        let plain = try lens([GPMF.text("VFOV", "W"), GPMF.floats("ZFOV", [179.98])])
        let misses = try [nominal, plain].map { try (#require($0.project(ray)) - pixel).length }
        #expect(misses[0] < misses[1] / 2)
    }

    @Test func anOldSuperViewSqueezesAFourToThreePicture() throws {
        let lens = try lens([GPMF.text("VFOV", "S")])
        #expect(isNear(lens.fieldOfView(width: 1920).degrees, 122, within: 0.5))
        // GoPro gives 94.4° for the height of 4:3 Wide, and 69.5° for 16:9.
        #expect(isNear(2 * acos(lens.ray(through: Vector2(959.5, -0.5)).z) * 180 / .pi, 94.4, within: 4))
    }

    @Test func narrowIsRectilinearOnlyWhereTheAngleIsStated() throws {
        let narrow = GPMF.text("VFOV", "N")
        #expect(try lens([narrow]).model != .pinhole)
        let newer = try lens([narrow, GPMF.floats("ZFOV", [80])])
        #expect(newer.model == .pinhole)
        #expect(isNear(newer.focal.x, 1312.66))
    }

    @Test func digitalZoomNarrowsALensThatIsKnownOnlyByName() throws {
        let mode = GPMF.text("VFOV", "W")
        #expect(isNear(try lens([mode, GPMF.longs("DZST", [100])]).fieldOfView(width: 1920).degrees, 59))
    }

    @Test func autoBoostZoomsTheWholeLensAndNeverReplacesIt() throws {
        let boosted = [Self.wide[0], GPMF.floats("ZMPL", [0.4761078 * 0.8]), GPMF.floats("ZFOV", [110])]
        let header = device("FOVL", Self.wide + [GPMF.floats("ABSC", [1])]) + device("FOVS", boosted)
        let scores = [[0.0, 0], [0.5, 1]].map { GPMF.list("STRM", [GPMF.floats("ABSC", $0)]) }
        let camera = try #require(try telemetry(header, streams: scores).camera)
        #expect(try camera.lens(for: Self.size)?.lens == lens(Self.wide))
        #expect(camera.zoom.map(\.time.seconds) == [0, 0.5, 1, 1.5])
        #expect(zip(camera.zoom, [1, 1, 1 / 0.9, 1.25]).allSatisfy { isNear($0.factor, $1, within: 1e-5) })
    }

    @Test func theReadoutTimeIsInSeconds() throws {
        let time = GPMF.floats("SROT", [14.5])
        #expect(try telemetry(device("0001", [time])).camera?.readoutTime == 0.0145)
        let streams = [GPMF.text("DVNM", "HERO7 Black"), GPMF.list("STRM", [time])]
        #expect(try telemetry(streams: streams).camera?.readoutTime == 0.0145)
    }

    @Test(arguments: [("MSLV", HeightDatum.seaLevel), ("", .ellipsoid)])
    func aFixHasItsDatumAndAnAccuracyByItsDilution(word: String, datum: HeightDatum) throws {
        let streams = [150, 600, 1100].enumerated().map { second, dilution in
            let fix = GPMF.gps5([(50, 7)], time: "24051812000\(second).000").dropFirst(8)
            let tag = word.isEmpty ? [] : GPMF.item("GPSA", "F", size: 4, Array(word.utf8))
            return GPMF.list("STRM", [GPMF.longs("GPSP", [dilution]), tag, Array(fix)])
        }
        let log = try telemetry(streams: streams).log.get()
        #expect(log.fixes.map(\.accuracy) == [3, 12])
        #expect(log.datum == datum)
    }

    @Test(arguments: [("Camera", true), ("HERO9 Black", true), ("Acme Dashcam", false)])
    func onlyAGoProIsAssumedToFilmInWide(name: String, isGoPro: Bool) throws {
        let camera = try telemetry(streams: [GPMF.text("DVNM", name)]).camera
        #expect((camera?.lens(for: Self.size)?.basis == .assumption) == isGoPro)
    }

    /// The gyroscope is the independent witness of the axes. Stabilising must leave the picture calmer than the sensor.
    @Test(.enabled(if: SharedData.isPresent)) func aRealCamerasOrientationsFollowItsGyroscope() throws {
        let bytes = try Array(Data(contentsOf: URL(filePath: SharedData.path("gopro/hero8-trimmed.mp4"))))
        let start = try #require(bytes.firstRange(of: Array("DEVC\0".utf8))).lowerBound
        let packet = DataTrack.Packet(bytes: Array(bytes[start...]), start: .zero, duration: .seconds(29 / 29.97))
        let telemetry = try #require(Telemetry(DataTrack(tag: "gpmd", packets: [packet]), name: "clip"))
        let (camera, samples) = (try #require(telemetry.camera), try #require(telemetry.motion).samples)
        let sensor = camera.sensorFromStart.map(\.rotation)
        try #require(sensor.count == 29)

        var startFromBody = Rotation.identity
        // The gyroscope takes 6.73 samples in a frame, at 201.7 a second.
        for sample in samples.prefix(188) {
            startFromBody = startFromBody * Rotation(vector: try #require(sample.rotationRate) / 201.7)
        }
        let turn = Attitude.bodyFromCamera * (sensor[0] * sensor[28].inverse).vector
        #expect((turn - startFromBody.vector).length < 0.2 * turn.length)

        func shake(_ turns: [Rotation]) -> Double {
            let steps = zip(turns, turns.dropFirst()).map { ($0 * $1.inverse).vector }
            return zip(steps, steps.dropFirst()).reduce(0) { $0 + ($1.0 - $1.1).length }
        }
        #expect(shake(zip(camera.pictureFromSensor, sensor).map { $0.rotation * $1 }) < shake(sensor) / 3)
    }
}
