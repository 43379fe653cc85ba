import Geometry
import Scenery
import Settings
import Support
import World

/// Everything that is drawn over one frame, as plain values. The window and the exporter draw the same plan. The trails
/// are drawn first, followed by the cars, the pointers and the HUD.
package struct FramePlan: Equatable, Sendable {
    /// How much time a frame may take.
    package enum Effort: Sendable {
        case full
        /// Saves time so that playback keeps up. Occlusion masks are coarser, and a software renderer uses fewer
        /// samples for each pixel.
        case playback
    }

    /// The trails and the cars are drawn in the footage's pixel coordinates. Everything after them is drawn in the
    /// output picture's coordinates. The framing converts between the two.
    package var framing: Framing
    package var placement: Placement
    package var light: Light
    package var quality: LightSettings.Quality
    package var effort: Effort
    /// An image that is white where the trails, the cars and their shadows are hidden. It is stretched to the picture's
    /// size.
    package var mask: RGBAImage?
    /// Where objects in the footage hide the trails and the cars. Nil if nothing but `mask` hides them.
    package var occlusion: Occlusion?
    /// The effects that make the cars match the footage. Nil leaves the cars sharp and free of noise.
    package var finish: Finish?
    package var trails: [Ribbon]
    /// The rings that show how unsure each car's position is. They are drawn with the trails.
    package var rings: [Ribbon]
    package var cars: [DrawnCar]
    /// The arrows and edge markers, ordered from far to near.
    package var pointers: [Pointer]
    /// The brackets around real cars, the labels, the status panel, the map, the colour probe and the gauges.
    package var hud: [FlatShape]

    package var camera: Camera { placement.camera }
}

extension Scene {
    /// Plans one frame. Give `size` if the output picture is not the same size as the video.
    package func plan(
        at videoTime: TimeSpan, size: PixelSize? = nil, observations: FrameObservations = .init(),
        effort: FramePlan.Effort = .full
    )
        -> FramePlan
    {
        plan(at: videoTime, framing: Framing(size ?? self.size), observations: observations, effort: effort)
    }

    /// Plans one frame whose footage may be cropped or padded. `observations` must cover the whole uncropped footage,
    /// at the size `framing.footage`.
    package func plan(
        at videoTime: TimeSpan, framing: Framing, caption: [String] = [], observations: FrameObservations,
        effort: FramePlan.Effort = .full
    )
        -> FramePlan
    {
        let (plan, occluders) = known(at: videoTime).planWithoutMasks(
            at: videoTime, framing: framing, caption: caption, observations: observations, effort: effort)
        return plan.masked(by: occluders)
    }

    /// Returns one plan for each driver's name, for measuring how much of that driver's car is hidden. The car is the
    /// plan's only layer. It is opaque and sharp, has no shadow, and is hidden at full strength regardless of
    /// `occlusion.style`.
    package func plansOfSingleCars(at videoTime: TimeSpan, observations: FrameObservations) -> [String: FramePlan] {
        let (whole, occluders) = planWithoutMasks(
            at: videoTime, framing: Framing(size), caption: [], observations: observations, effort: .full)
        var plans: [String: FramePlan] = [:]
        for var car in whole.cars {
            (car.shadowStrength, car.opacity) = (0, 1)
            var plan = whole
            (plan.cars, plan.trails, plan.rings, plan.finish) = ([car], [], [], nil)
            plan.occlusion?.strength = 1
            plans[car.name] = plan.masked(by: occluders)
        }
        return plans
    }

    private func planWithoutMasks(
        at videoTime: TimeSpan, framing: Framing, caption: [String], observations: FrameObservations,
        effort: FramePlan.Effort
    ) -> (plan: FramePlan, occluders: Occluders?) {
        let placement = placement(at: videoTime, size: framing.footage)
        let framed = placement.framed(by: framing)
        let (status, layout) = layout(for: framed)
        let pointers = pointers(for: framed, in: layout)

        var hud = brackets(for: framed, in: layout)
        if settings.hud.isShown {
            if let frame = layout.frames[.map] {
                let state = mapState(for: framed)
                let layers = mapLayers(for: state, in: mapView(for: state, in: frame), unit: layout.unit)
                hud += layout.mapPanel(layers, in: frame, over: framed)
            }
            if let frame = layout.frames[.color], let color = observations.meanColor {
                hud.append(layout.probePanel(color, in: frame))
            }
            hud += gauges(for: framed, in: layout)
            let labels = settings.hud.labels ? Label.arrange(pointers, in: layout) : []
            hud += labels.compactMap { $0.leader(in: layout) } + labels.flatMap { $0.pill(in: layout) }
            hud += (status?.shapes ?? []) + layout.caption(caption)
        }
        let lighting = lighting(at: videoTime, observations: observations)
        let cars = cars(for: placement, lighting: lighting)
        let look = settings.light.isAutomatic ? observations.look : nil
        let (passed, ahead) = (waypoints(for: placement), waypointsAhead(for: placement))
        let objects = detections?.appearances(at: videoTime, seenBy: placement.camera) ?? []
        // What lies on the road is drawn in the footage's pixels, and so looks the same however that is cropped.
        let inFootage = Layout(size: framing.footage)
        let plan = FramePlan(
            framing: framing, placement: placement, light: lighting.light, quality: settings.light.quality,
            effort: effort, mask: observations.mask, occlusion: Occlusion(occlusionStyle, matte: observations.matte),
            finish: look.map { Finish($0, for: placement, videoSize: self.size) },
            trails: pathsAhead(for: placement, along: ahead, in: inFootage)
                + trails(for: placement, along: passed, in: inFootage),
            rings: rings(for: placement, among: objects, in: inFootage), cars: cars,
            pointers: pointers.filter(\.isDrawn).sorted { $0.metres > $1.metres }, hud: hud)
        let onRoad = zip(passed, ahead).map(+)
        return (plan, occluders(for: placement, trails: onRoad, objects: objects, observations: observations))
    }

    /// Returns the map tiles that a frame shows. Planning uses only tiles that are already loaded, so a caller that
    /// needs a complete map must fetch these first.
    package func tiles(at videoTime: TimeSpan, framing: Framing) -> [Tile] {
        guard settings.hud.isShown, settings.hud.map else { return [] }
        let placement = placement(at: videoTime, size: framing.footage).framed(by: framing)
        let layout = layout(for: placement).layout
        guard let frame = layout.frames[.map] else { return [] }
        let view = known(at: videoTime).mapView(for: mapState(for: placement), in: frame)
        return view.tiles(unit: layout.unit).map(\.tile)
    }
}
