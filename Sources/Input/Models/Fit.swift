import Geometry
import Settings
import Support

/// The rotation, scale and translation that put a model upright in body axes at its true size.
struct Fit {
    /// The length, in metres, that is assumed for a car whose file has no plausible unit.
    private static let usualLength = 4.5
    /// The plausible lengths of a vehicle in metres, from a go-kart to a road train.
    private static let plausibleLengths = 1.0...30.0

    let forward: Axis
    let up: Axis
    let bodyFromFile: Transform
    /// The model's bounding box, in body axes.
    let bounds: Box
    private(set) var notes: [Note] = []

    init(_ file: ModelFile, samples: [Sample], settings: DriverSettings, keyPrefix: String) throws(Failure) {
        guard !samples.isEmpty, let box = Box(around: file.pieces.lazy.flatMap(\.corners)) else {
            throw Failure(file.path, "the model's triangles have no area; export it again as a mesh")
        }
        let guess = AxisGuess(file: file, box: box, samples: samples)
        if let forward = settings.forward, let up = settings.up, forward.isParallel(to: up) {
            throw Failure("\(keyPrefix)forward and \(keyPrefix)up lie along one axis; give two different ones")
        }
        up = settings.up ?? guess.up(given: settings.forward)
        forward = settings.forward ?? guess.forward(given: up)
        if settings.up == nil, up != file.up ?? .plusY {
            notes.append(.note("\(up.rawValue) is taken to be up; if the car is not upright, set \(keyPrefix)up"))
        }
        if settings.forward == nil {
            notes.append(
                .note(
                    "the nose is guessed to point along \(forward.rawValue); if the car drives backwards, set "
                        + "\(keyPrefix)forward = \(Axis(along: -forward.vector).rawValue.quoted)"))
        }

        let length = box.extent(along: forward)
        guard length > box.size.largest * 1e-4 else {
            throw Failure(file.path, "the model has no length along \(forward.rawValue); set \(keyPrefix)forward")
        }
        var scale = settings.length.map { $0 / length } ?? file.unit ?? 1
        if settings.length == nil, !Self.plausibleLengths.contains(length * scale) {
            let units = [("inches", 0.0254), ("centimetres", 0.01), ("millimetres", 0.001)]
            let unit = units.first { (3...6.5).contains(length * $0.1) }
            scale = unit?.1 ?? Self.usualLength / length
            notes.append(
                .note(
                    "it is \(length.trimmed(places: 3)) units long, \(unit.map { "taken as " + $0.0 } ?? "in no usual unit")"
                        + ", and is drawn \((length * scale).fixed(2)) m long; set \(keyPrefix)length to change that"))
        }

        let fileFromBody = Rotation(x: forward.vector, y: forward.vector.cross(up.vector), z: -up.vector)
        bodyFromFile = .scale(scale) * .rotate(fileFromBody.inverse) * .translate(-box.centre)
        let half =
            Vector3(length, box.extent(along: Axis(along: fileFromBody * .unitY)), box.extent(along: up)) * scale / 2
        bounds = Box(low: -half, high: half)
    }
}

extension ModelFile.Piece {
    /// The positions of the vertices that belong to triangles. Vertices used only by lines or points are left out.
    var corners: [Vector3] {
        var isUsed = [Bool](repeating: false, count: vertices.count)
        for index in indices { isUsed[Int(index)] = true }
        return vertices.indices.filter { isUsed[$0] }.map { vertices[$0].position }
    }
}

extension Axis {
    /// The axis nearest to a direction.
    init(along direction: Vector3) {
        self = Self.allCases.max { $0.vector.dot(direction) < $1.vector.dot(direction) } ?? .plusX
    }

    func isParallel(to other: Axis) -> Bool { vector.dot(other.vector) != 0 }
}

extension Box {
    func extent(along axis: Axis) -> Double { abs(size.dot(axis.vector)) }
}
