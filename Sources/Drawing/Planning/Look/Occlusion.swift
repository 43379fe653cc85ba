import Scenery
import Settings
import Support

/// The parts of one frame in which real objects hide the cars, their shadows and their trails.
package struct Occlusion: Equatable, Sendable {
    /// The fraction of a hidden part's opacity that the style "faint" removes. Just enough remains to follow the car.
    private static let faintStrength = 0.78

    /// The mask for each layer, keyed by the layer's area. Values run from 0 (visible) to 255 (hidden). A fully visible
    /// layer has no entry.
    package var masks: [PixelRect: GreyImage] = [:]
    /// An image that is white where real objects hide everything that is drawn. It is stretched to the picture's size.
    package let matte: RGBAImage?
    /// The fraction of a hidden part's opacity that is removed.
    package var strength: Double

    /// Returns nil if `style` is "off".
    init?(_ style: OcclusionSettings.Style, matte: RGBAImage?) {
        guard style != .off else { return nil }
        (self.matte, strength) = (matte, style == .faint ? Self.faintStrength : 1)
    }
}

extension FramePlan {
    /// The number of cells that a layer's mask is computed on, at full effort and during playback. More cells take
    /// longer.
    private static let cellBudgets = (full: 24_000, playback: 6000)
    /// In a frame with many layers, the budget is divided so that it covers about `layersPerBudget` layers. No layer
    /// gets fewer than `fewestCells` cells.
    private static let layersPerBudget = 3
    private static let fewestCells = 1500

    /// Returns a copy of the plan with an occlusion mask for each layer that an obstacle hides. This method runs the
    /// plane sweep, which estimates the depth of the footage.
    func masked(by occluders: Occluders?) -> FramePlan {
        guard let occluders, !occluders.isEmpty else { return self }
        let layers = layers.filter(\.isOccluded)
        let budget = effort == .full ? Self.cellBudgets.full : Self.cellBudgets.playback
        let cells = max(budget / max(layers.count / Self.layersPerBudget, 1), Self.fewestCells)
        var plan = self
        for area in layers.compactMap(\.area) {
            plan.occlusion?.masks[area] = occluders.mask(columns: area.columns, rows: area.rows, cellBudget: cells)
        }
        return plan
    }
}
