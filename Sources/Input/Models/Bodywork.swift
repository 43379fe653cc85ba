import Geometry
import Support

/// The part of a model that the `color` setting repaints.
struct Bodywork {
    private struct Shade: Hashable {
        let material: Int
        let levels: [Int]
    }

    let materials: Set<Int>
    let color: Color

    /// Chooses the materials whose names suggest paint. If there are none, it chooses the material with the largest
    /// area, not counting glass, wheels and the underside.
    init(of file: ModelFile, surfaces: Surfaces, samples: [Sample], up: Vector3) {
        let others = PartNames.glass + PartNames.matt
        let eligible = surfaces.all.filter {
            $1.opacity > 0.95 && ($1.transmission == 0 || !$1.isTranslucent) && $1.role == .plain
                && !file.materials[$0].name.mentions(others)
        }.keys
        let named = Set(eligible.filter { file.materials[$0].name.mentions(PartNames.paint) })
        let candidates = named.isEmpty ? Set(eligible) : named

        var shades: [Shade: (weight: Double, sum: Vector3, first: Int)] = [:]
        for (index, sample) in samples.enumerated() where sample.normal.dot(up) > -0.5 {
            let material = file.pieces[sample.piece].material
            guard candidates.contains(material) else { continue }
            let levels = [sample.color.x, sample.color.y, sample.color.z].map { ($0 * 5).integer(in: 0...5) }
            // Dark samples get a lower weight, because hidden parts and unpainted parts are often dark.
            let weight = sample.color.largest < 0.3 ? 0.2 : 1
            var shade = shades[Shade(material: material, levels: levels)] ?? (0, .zero, index)
            shade.weight += weight
            shade.sum += sample.color * weight
            shades[Shade(material: material, levels: levels)] = shade
        }
        guard
            let (shade, tally) = shades.max(by: {
                ($0.value.weight, $0.value.first) < ($1.value.weight, $1.value.first)
            })
        else {
            (materials, color) = (named, .white)
            return
        }
        let mean = tally.sum / tally.weight
        materials = named.union([shade.material])
        color = Color(red: mean.x, green: mean.y, blue: mean.z)
    }
}
