import Foundation
import Geometry
import Settings
import Support
import World

/// The constants that were tuned in a scene, as `curbside export -o tuning.json` writes them.
public struct Tuning: Sendable {
    /// The size of a car's model, in metres.
    public struct Car: Equatable, Sendable {
        let shape: CarShape

        public init(length: Double, width: Double, height: Double) {
            self.init(size: Vector3(length, width, height), outline: nil)
        }

        /// `outline` is in the body's axes.
        init(size: Vector3, outline: [Vector3]?) {
            shape = CarShape(bounds: Box(low: .zero, high: size), outline: outline)
        }

        public var length: Double { shape.length }
        public var width: Double { shape.width }
        public var height: Double { shape.height }
    }

    /// The newest format that this release reads, and the one that it writes.
    package static let format = 1
    /// The scene's keys that a tuning can hold.
    package static let keys: [SettingKey] = [
        "scale.rule", "scale.reference", "scale.min", "scale.max", "scale.pixels", "scale.measure",
        "placement.ground", "placement.motion", "placement.tween", "camera.height", "rider.fixed",
        "arrow.show", "arrow.height", "arrow.size",
        "filter.accuracy", "filter.distance", "filter.age", "filter.gap", "filter.heading",
    ]

    /// The scene's cars, in the order of its drivers. There is at least one.
    public let cars: [Car]
    /// The video's focal length, divided by its shorter side.
    public let focalLength: Double
    let settings: SceneSettings

    /// Reads the contents of a `tuning.json`.
    public init(json: Data) throws(TuningError) {
        do {
            let file = try TuningFile(json)
            settings = try Self.settings(from: file.settings)
            guard file.focalLength > 0 else { throw Failure("focal_length must be more than 0") }
            guard !file.cars.isEmpty else { throw Failure("cars is empty; it must list at least one car") }
            focalLength = file.focalLength
            cars = try file.cars.enumerated().map { try Self.car(from: $1, key: "cars[\($0)]") }
        } catch {
            throw TuningError(description: "the tuning cannot be read: \(error)".printable)
        }
    }

    private static func settings(from values: [String: TuningFile.Value]) throws(Failure) -> SceneSettings {
        let (names, known) = (values.keys.sorted(), keys.map(\.description))
        if let name = names.first(where: { !known.contains($0) }) {
            let advice = name.nearest(in: known).map { "; did you mean \($0)?" } ?? ""
            throw Failure("\(String(name.prefix(60)).quoted) is not a setting of a tuning" + advice)
        }
        let settings = try SceneSettings(
            names.compactMap { name in values[name].map { Assignment(SettingKey(name), $0.value) } })
        if let ground = settings.placement.ground, ground == .road || ground == .path {
            throw Failure("placement.ground must be \"flat\" or \"logged\", because an app cannot know the road ahead")
        }
        return settings
    }

    private static func car(from entry: TuningFile.Car, key: String) throws(Failure) -> Car {
        let sides = [entry.length, entry.width, entry.height]
        guard sides.allSatisfy({ $0 >= 0 }), entry.length > 0 else {
            throw Failure("\(key) must have a length of more than 0, and no negative width or height")
        }
        guard entry.outline.map({ !$0.isEmpty && $0.allSatisfy { $0.count == 3 } }) ?? true else {
            throw Failure("\(key).outline must be a list of [x, y, z]")
        }
        let outline = entry.outline?.map { Rotation.nodeFromBody.inverse * Vector3($0[0], $0[1], $0[2]) }
        return Car(size: Vector3(entry.length, entry.width, entry.height), outline: outline)
    }
}

/// The error that is thrown for a file that is not a valid tuning.
public struct TuningError: Error, CustomStringConvertible, LocalizedError {
    /// A message that names the cause and the remedy. The wording may change between releases.
    public let description: String

    public var errorDescription: String? { description }
}
