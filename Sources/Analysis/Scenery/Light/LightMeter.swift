import CScenery
import Geometry
import Support
import World

/// Measures the light of one frame, and the light at any place near its road. Colours are linear red, green and blue,
/// and places are relative to that frame's camera.
package struct LightMeter {
    /// The light at one car. `probe_light`, in CLight.h, describes the fields.
    package struct Local: Sendable {
        package let radiance: [Float]
        package let harmonics: [Vector3]
        package let sunlit: [UInt8]
        package let seenSunlit: [UInt8]
        /// The factor by which glare raises the sun's share of the road's radiance, as the camera sees it.
        package let glare: Double
    }

    /// The snapshots that `evidence` points into.
    private let views: [(snapshot: Snapshot, posed: PosedSnapshot)]
    private let evidence: [ViewEvidence]
    private let estimate: LightEstimate

    /// `viewpoint` describes the camera at a time in the video, or returns nil if it has no position then. There is no
    /// meter if the current frame has none.
    package init?(_ snapshots: Snapshots, mask: RGBAImage?, viewpoint: (TimeSpan) -> Viewpoint?) {
        guard let own = viewpoint(snapshots.current.time), let origin = own.camera.position?.coordinate else {
            return nil
        }
        let frame = LocalFrame(origin: origin)
        var views: [(snapshot: Snapshot, posed: PosedSnapshot)] = []
        var evidence: [ViewEvidence] = []
        for (snapshot, weights) in snapshots.weighted {
            guard let seen = viewpoint(snapshot.time), let place = seen.camera.position?.coordinate else { continue }
            let posed = PosedSnapshot.of(snapshot, from: seen, mask: mask)
            // The camera is taken to have followed the plane of the road.
            let view = posed.view(of: snapshot, at: own.ground.step(frame.offset(to: place)))
            views.append((snapshot, posed))
            evidence.append(
                ViewEvidence(
                    view: view, reading: posed.reading.start, recent: Float(weights.recent),
                    lasting: Float(weights.lasting), near: Float(weights.near), shade: 0, gain: 1))
        }
        let count = evidence.count
        estimate = estimate_light(&evidence, count, Float3(own.sun ?? .zero))
        (self.views, self.evidence) = (views, evidence)
    }

    /// The tone curve: the level of black, the gamma, and the level at which the shoulder begins.
    package var black: Vector3 { estimate.black.vector }
    package var gamma: Double { Double(estimate.gamma) }
    package var shoulder: Double { Double(estimate.shoulder) }
    /// The irradiances, over pi, that the sun and the sky give a level road.
    package var sunOnRoad: Vector3 { estimate.sun.vector }
    package var skyOnRoad: Vector3 { estimate.sky.vector }
    package var roadAlbedo: Vector3 { estimate.road_albedo.vector }
    /// The sky's radiance near the horizon, and the air's extinction coefficient per metre.
    package var horizon: Vector3 { estimate.horizon.vector }
    package var haze: Double { Double(estimate.haze) }
    /// From 0 to 1: how clearly the sun shines, how dark it is above the horizon, and how plainly a daytime sky shows.
    package var sunshine: Double { Double(estimate.sunshine) }
    package var darkness: Double { Double(estimate.darkness) }
    package var daytime: Double { Double(estimate.daytime) }
    /// From 0 to 1: how plainly the sky is clear, because it is blue or because shadows have sharp edges.
    package var clearSky: Double { Double(estimate.blue) }

    /// For bearings at equal steps clockwise from north, the logarithm of how well a sun there explains the current
    /// frame.
    package var bearingScores: [Double] {
        var (view, scores) = (evidence[0].view, [Float](repeating: 0, count: compass_sectors))
        withExtendedLifetime(views) { score_sun_bearings(&view, evidence[0].reading, &scores) }
        return scores.map(Double.init)
    }

    /// Returns the level of black at the place in the picture where a point is.
    package func black(near point: Vector3, sun: Vector3) -> Vector3 {
        var estimate = self.estimate
        return withExtendedLifetime(views) {
            black_near(evidence, evidence.count, &estimate, Float3(sun), Float3(point)).vector
        }
    }

    /// Measures the light at a car that stands on `ground`. `map` is the size of the map of its surroundings, which is
    /// worked out in squares of `block` cells a side. `grid` is the square of road on which the sun is mapped.
    package func light(
        on ground: Ground, heading: Angle, sun: Vector3, map: PixelSize, block: Int,
        grid: (centre: Vector2, side: Double, count: Int)
    ) -> Local {
        var radiance = [Float](repeating: 0, count: 3 * map.width * map.height)
        var harmonics = [Float3](repeating: Float3(), count: 9)
        var sunlit = [UInt8](repeating: 0, count: grid.count * grid.count)
        var (seenSunlit, estimate) = (sunlit, self.estimate)
        let probe = CarProbe(
            ground: Float3(ground.point), normal: Float3(ground.normal), ahead: Float3(Vector3(heading.direction, 0)),
            columns: Int32(map.width), rows: Int32(map.height), block: Int32(block), centre_east: Float(grid.centre.x),
            centre_north: Float(grid.centre.y), side: Float(grid.side), count: Int32(grid.count))
        let glare = withExtendedLifetime(views) {
            probe_light(
                evidence, evidence.count, &estimate, Float3(sun), probe, &radiance, &harmonics, &sunlit, &seenSunlit)
        }
        return Local(
            radiance: radiance, harmonics: harmonics.map(\.vector), sunlit: sunlit, seenSunlit: seenSunlit,
            glare: Double(glare))
    }
}
