import Scenery
import Settings
import Support

/// Where the footage stands in front of the cars, their shadows and their trails in one frame.
package struct Occlusion: Equatable, Sendable {
    /// The fraction of a hidden part's opacity that the style "faint" removes. Just enough remains to follow the car.
    private static let faintStrength = 0.78

    /// The mask for each layer, keyed by the layer's area. Values run from 0 (visible) to 255 (hidden). A fully visible
    /// layer has no entry.
    package var masks: [PixelRect: GreyImage] = [:]
    /// White where the footage stands in front of everything. It is stretched to the picture.
    package let matte: RGBAImage?
    /// The fraction of a hidden part's opacity that is removed.
    package var strength: Double

    /// Nil for the style "off".
    init?(_ style: OcclusionSettings.Style, matte: RGBAImage?) {
        guard style != .off else { return nil }
        (self.matte, strength) = (matte, style == .faint ? Self.faintStrength : 1)
    }
}

extension FramePlan {
    /// The number of cells that a layer's mask is computed on, at full effort and during playback. More cells take
    /// longer.
    private static let cellBudgets = (full: 24_000, playback: 6000)
    /// In a crowded frame, about this many layers share one budget, but no layer gets fewer than `fewestCells`.
    private static let layersPerBudget = 3
    private static let fewestCells = 1500

    /// The plan with a mask for each layer that something stands in front of. This runs the plane sweep.
    func masked(by occluders: Occluders?) -> FramePlan {
        guard let occluders, !occluders.isEmpty else { return self }
        let layers = layers
        let budget = effort == .full ? Self.cellBudgets.full : Self.cellBudgets.playback
        let cells = max(budget / max(layers.count / Self.layersPerBudget, 1), Self.fewestCells)
        var plan = self
        for area in layers.compactMap(\.area) {
            plan.occlusion?.masks[area] = occluders.mask(columns: area.columns, rows: area.rows, cellBudget: cells)
        }
        return plan
    }
}
