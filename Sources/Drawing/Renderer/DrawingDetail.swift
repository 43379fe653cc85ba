import Planning
import Settings

/// The quality at which a group of cars is drawn.
struct DrawingDetail: Equatable {
    /// The maximum number of samples for a group. It is exceeded if `leastPerPixel` requires more.
    let samples: Int
    let leastPerPixel: Int
    /// A mesh is simplified as if the car were this many times larger.
    let detail: Double

    init(for plan: FramePlan, isSoftware: Bool) {
        (samples, leastPerPixel, detail) =
            switch (isSoftware, plan.effort, plan.quality) {
            case (false, _, _): (4_000_000, 4, 4)
            case (true, .playback, _): (35_000, 1, 1)
            case (true, .full, .fast): (90_000, 1, 1)
            case (true, .full, .best): (1_200_000, 4, 4)
            }
    }
}
