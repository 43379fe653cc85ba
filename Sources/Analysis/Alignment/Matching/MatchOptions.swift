/// The tuning numbers for deciding which object is which driver's car. Costs, gains and margins are natural logarithms
/// of odds, so 3 means about 20 to 1.
enum MatchOptions {
    // MARK: Segments

    /// An object's boxes are used at least this many seconds apart, because closer boxes share most of their errors.
    static let boxInterval = 0.3
    /// An object is accepted or refused in segments of about this many seconds, because a tracker can slip from one
    /// car to another.
    static let segmentSeconds = 2.0
    /// The cost of taking an object from its middle, or of leaving it before its end. Either implies such a slip. A
    /// slip is far more likely at a weak link, where the object was lost for a moment.
    static let slipCost = (usual: 7.0, atWeakLink: 1.0)
    /// A segment is considered only if one of its boxes is within `metres`, plus `share` of its distance, of the
    /// driver.
    static let reach = (metres: 14.0, share: 0.35)
    /// A segment is refused at once if a stranger's motion explains it better than the driver's by this margin.
    static let hopelessMargin = 16.0

    // MARK: The driver's car

    /// The standard deviation of the error in the logged velocity, in metres a second, and its correlation time.
    static let driverVelocity = (deviation: 0.55, seconds: 0.8)
    /// The standard deviation of the difference between the two logs' errors is kept within these limits, in metres,
    /// whatever accuracy they report. An antenna is not at its car's middle, and a wide search would find strangers.
    static let logSpread = 0.7...4.0
    /// The cost of the car leaving its log's motion for one segment. A phone's log does that in a sharp turn, between
    /// tall buildings, and in its first seconds.
    static let glitchCost = 4.0
    /// A car whose log moves more slowly than this, in metres a second, may be standing while its receiver drifts.
    static let driftSpeed = 1.0
    /// A log counts as moving in part above `least`, and fully above `full`, in metres a second. The position of a
    /// standing car is averaged, so its error does not change.
    static let movingSpeeds = (least: 0.3, full: 2.0)
    /// The standard deviations of a car's length, width and height about its model's, as shares of them. `stated` is
    /// used for the length when the scene gives it. The height's deviation is at least `leastHeight` metres.
    static let sizeSpread = (length: 0.085, stated: 0.02, width: 0.07, height: 0.2, leastHeight: 0.3)
    /// No road vehicle is wider or taller than this, in metres. A model that was stretched to a length may be.
    static let largestSize = (width: 2.55, height: 4.0)
    /// A driver whose model is shorter than this, in metres, may be riding a bicycle or a motorbike.
    static let longestCycle = 2.8
    /// The probability that the detector has misjudged a side of a box.
    static let outlierShare = 0.08
    /// The variance, in square metres, that a camera's errors add to any car's position for each metre that the car
    /// moves relative to the camera, and for each second.
    static let cameraDrift = (solved: 0.01, unsolved: 0.08, perSecond: 0.01)

    // MARK: Strangers

    /// The standard deviation of a moving stranger's velocity about the driver's, in metres a second, and its
    /// correlation time.
    static let strangerVelocity = (deviation: 2.5, seconds: 5.0)
    /// The number of strangers for each square metre that are parked on their own, that move roughly as the driver
    /// does, and that keep exactly to the driver's speed, as in a convoy.
    static let density = (parked: 1.0 / 240, moving: 1.0 / 600, convoy: 1.0 / 12_000)
    /// Each other vehicle within `crowdRadius` metres adds this to the density of parked strangers, because cars park
    /// in rows. It also adds this to the density of moving ones, because a tracker that slips along a row imitates
    /// them.
    static let densityPerNeighbour = 1.0 / 120
    static let crowdRadius = 10.0
    /// A stranger's position is unknown, which is modelled by this standard deviation in metres.
    static let strangerSpread = 10.0
    /// The cost, for each second, of a stranger staying in convoy with the driver.
    static let convoyCost = 0.05
    /// The cost of a stranger changing between parked, moving and in convoy.
    static let changeCost = 3.0

    // MARK: The decision

    /// A car that is in view usually has a box. So a sighting gains this if it explains all the time around it for
    /// which the driver is logged inside the picture, and loses as much if it explains none.
    static let inViewGain = 3.5
    /// A detector is expected to find only a car whose height is at least this share of the square root of the
    /// picture's area.
    static let smallestHeight = 0.032
    /// Short pieces of a crowd can be chained so that they move as a driver does. So a moving driver earns this for
    /// each second of boxes that clearly move. It decides between chains, and never makes one acceptable.
    static let coverageGain = 1.0
    /// The gain for the object that a mark is on.
    static let markGain = 15.0
    /// A sighting ends when the car has had no box for this many seconds. Each sighting is judged separately.
    static let longestPause = 10.0
    /// A sighting is accepted if the odds that it is the driver's car, rather than any stranger, exceed this.
    static let acceptedGain = 2.3
    /// A sighting must also last this many seconds, because a few false boxes can fit any log.
    static let shortestSighting = 1.5
    /// A chain whose gain has passed this earns half of `coverageGain` even where its boxes prove nothing.
    static let heldGain = 1.0
    /// The search also keeps sightings that fall this far short of even odds, so that it can name them as candidates.
    static let optimism = 3.0
    /// A choice is in doubt if another is within `margin` of it, and moves the driver more than `metres` differently.
    static let doubt = (margin: 3.0, metres: 1.8)
    /// A whole sighting is in doubt if this share of its segments fit another driver nearly as well.
    static let contestedShare = 0.25
    /// A candidate that lasts for less than this many seconds is not shown to the user.
    static let shortestCandidate = 1.0
    /// The search keeps at most `width` hypotheses, and none that is more than `margin` behind the best.
    static let beam = (width: 64, margin: 22.0)
}
