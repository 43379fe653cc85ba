import Geometry
import Scenery
import Settings
import Support
import Tracks
import World

// Gathers the obstacles that may hide the cars: objects found in the footage, crests of the road, and mapped buildings.
extension Scene {
    /// The height in metres that is assumed for a building whose height is not in the map. Most buildings are taller.
    private static let usualBuildingHeight = 6.0
    /// The uncertainty in a car's position relative to a wall, in metres, from the errors of the map and the two
    /// receivers.
    private static let mapError = 8.0

    package var occlusionStyle: OcclusionSettings.Style {
        let hasSource =
            cameraTrack is SolvedCameraTrack || settings.occlusion.depth != nil || settings.occlusion.matte != nil
            || detections != nil
        return settings.occlusion.style ?? (hasSource ? .faint : .off)
    }

    /// Returns the obstacles that may hide the cars and their trails, or nil if `occlusion.style` is off.
    func occluders(
        for placement: Placement, trails: [[Waypoint]], objects: [Detections.Appearance],
        observations: FrameObservations
    ) -> Occluders? {
        guard occlusionStyle != .off else { return nil }
        var drawn = DrawnDepth()
        var walls: [Occluders.Wall] = []
        for (driver, (passed, placed)) in zip(drivers, zip(trails, placement.drivers)) where placed.settings.isShown {
            guard let car = placed.car else { continue }
            let trail: [Ground] = passed.compactMap { $0.place?.ground }
            for index in stride(from: 0, to: trail.count, by: trail.count / 24 + 1) { drawn.add(trail[index]) }
            guard driver.settings.model != DriverSettings.noModel else { continue }
            // A ghost has no real car in the footage.
            let velocity = driver.isFilmed ? car.pose.course.map { $0.direction * car.pose.speed } : nil
            drawn.add(car.shape.bounds, worldFromModel: car.worldFromModel, velocity: Vector3(velocity ?? .zero, 0))
            drawn.add(Ground(point: car.ground, normal: -(car.attitude.worldFromBody * .unitZ)))
            guard car.visibility == .visible else { continue }
            walls +=
                crest(before: car, in: placement)
                + buildings(before: car, from: placement.camera, hasParallax: observations.parallax?.isEmpty == false)
        }
        var occluders = Occluders(camera: placement.camera, drawn: drawn)
        (occluders.pictures, occluders.parallax, occluders.walls) = (
            observations.pictures, observations.parallax, walls
        )
        occluders.depth = observations.depth.flatMap { DepthMap($0, scaledTo: roadPoints(in: placement)) }
        occluders.objects = objects.map { behindOwnModel($0, among: objects, in: placement) }
        return occluders
    }

    /// Returns an object moved back behind any drawn model whose real car it is, or may be. It then hides what is
    /// farther, and not that model. So is a person whose box ends inside the real car's, such as a motorbike's rider.
    private func behindOwnModel(
        _ object: Detections.Appearance, among objects: [Detections.Appearance], in placement: Placement
    ) -> Detections.Appearance {
        let distances = zip(drivers, placement.drivers).compactMap { driver, placed -> Double? in
            guard driver.isFilmed, driver.settings.isShown, driver.settings.model != DriverSettings.noModel,
                let car = placed.car
            else { return nil }
            let isOwn =
                if let own = objects.first(where: { $0.object == placed.object }) {
                    object == own || (object.kind == .person && own.box.contains(object.box.sides[3]))
                } else {
                    placed.object == nil && object.kind == .vehicle
                        && (object.point.xy - car.ground.xy).length < (placed.error ?? 0) + car.shape.length / 2
                }
            return isOwn ? car.ground.length : nil
        }
        var moved = object
        moved.point = object.point.normalized * max(object.point.length, distances.max() ?? 0)
        return moved
    }

    /// Returns the point on the road at `offset`, which is in metres east and north of the camera.
    private func ground(at offset: Vector2, in placement: Placement) -> Vector3? {
        placement.camera.position.flatMap {
            road.ground(
                under: VehicleState(coordinate: $0.coordinate.moved(by: offset)), from: placement.camera,
                at: placement.instant)?.point
        }
    }

    /// Finds the point on the road between the camera and a car that appears highest from the camera. If that crest
    /// hides the bottom of the car, it is returned as a wall.
    private func crest(before car: PlacedCar, in placement: Placement) -> [Occluders.Wall] {
        guard road is SolvedRoad || road is PathRoad, car.distance > 15 else { return [] }
        let points = (3...14).compactMap { ground(at: car.ground.xy * (Double($0) / 16), in: placement) }
        guard let top = points.max(by: { $0.z / $0.xy.length < $1.z / $1.xy.length }),
            top.z / top.xy.length * car.distance > car.ground.z + 0.1
        else { return [] }
        let aside = Vector2(top.y, -top.x) * (1.5 * car.shape.length * car.scale / car.distance)
        return [Occluders.Wall(from: top.xy - aside, to: top.xy + aside, top: top.z, clearance: 1)]
    }

    /// Returns the mapped walls between the camera and a car. With parallax, nearby walls are omitted, because parallax
    /// finds their edges more accurately.
    private func buildings(before car: PlacedCar, from camera: Camera, hasParallax: Bool) -> [Occluders.Wall] {
        guard let streets = map.streets, let position = camera.position else { return [] }
        let eye = Mercator.point(of: position.coordinate)
        let (metres, sight) = (Mercator.metresPerUnit(at: eye), car.ground.xy.normalized)
        let (reach, halfWidth) = (min(car.distance, 1000), car.shape.length * car.scale)
        guard let region = MapExtent(around: [eye, eye + Vector2(sight.x, -sight.y) * (reach / metres)]) else {
            return []
        }
        let slack = Vector2(1, 1) * (min(halfWidth, 50) / metres)
        let nearest = hasParallax ? 30 : Self.mapError / 2
        let walls = streets.features(.building, meeting: MapExtent(low: region.low - slack, high: region.high + slack))
            .flatMap { building -> [Occluders.Wall] in
                let corners = building.points.map { Mercator.step(from: eye, to: $0) * metres }.map {
                    Vector2($0.x, -$0.y)
                }
                let top = (building.height ?? Self.usualBuildingHeight) - settings.camera.height
                return zip(corners, corners.dropFirst()).compactMap { from, to in
                    let (sides, depths) = ([from, to].map(sight.cross), [from, to].map(sight.dot))
                    let gap =
                        (from + (to - from)
                            * (-from.dot(to - from) / max((to - from).dot(to - from), 1e-9)).clamped(to: 0...1))
                        .length
                    guard min(sides[0], sides[1]) < halfWidth, max(sides[0], sides[1]) > -halfWidth,
                        max(depths[0], depths[1]) > 0,
                        (nearest...max(reach, nearest)).contains(gap), building.height != 0
                    else { return nil }
                    return Occluders.Wall(from: from, to: to, top: top, clearance: Self.mapError)
                }
            }
        return Array(walls.prefix(100))
    }

    /// Returns visible points on the road ahead, which are used to scale a depth map. Each position is a fraction of
    /// the picture's width and height.
    private func roadPoints(in placement: Placement) -> [(place: Vector2, metres: Double)] {
        let camera = placement.camera
        return [-8.0, -4, 0, 4, 8].flatMap { turn in
            [4.0, 5, 6, 7, 8.5, 10, 12, 15, 19, 25].compactMap { distance in
                let offset =
                    (camera.attitude.heading + .degrees(turn)).direction
                    * (distance * max(settings.camera.height / 1.5, 0.3))
                guard let point = ground(at: offset, in: placement), let pixel = camera.pixel(of: point) else {
                    return nil
                }
                let place = Vector2(
                    (pixel.x + 0.5) / Double(camera.size.width), (pixel.y + 0.5) / Double(camera.size.height))
                return (0...1).contains(place.x) && (0...1).contains(place.y) ? (place, point.length) : nil
            }
        }
    }
}
