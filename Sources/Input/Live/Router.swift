/// Decides who sent a message, when the rider and drivers share one feed. It never merges several senders into one
/// track.
struct Router {
    private let hasRider: Bool
    private let drivers: Set<String>
    /// The name that the sender uses in its messages, for a feed with only one driver. It may differ from the driver's
    /// name in the scene. It is empty if the messages have no name.
    private var alias: String?

    init(_ subjects: [Subject]) {
        (hasRider, drivers) = (subjects.contains(.rider), Set(subjects.compactMap(\.driverName)))
    }

    /// The subject that a message belongs to, or nil if the sender is not in the scene.
    mutating func subject(isRider: Bool?, driver name: String?) -> Subject? {
        if isRider ?? (drivers.isEmpty && name == nil) { return hasRider ? .rider : nil }
        if let name, drivers.contains(name) {
            alias = name
            return .driver(name)
        }
        // A phone need not use the driver's name from the scene. If the feed has only one driver, the first sender is
        // assumed to be that driver.
        guard drivers.count == 1, let only = drivers.first, (alias ?? name ?? "") == (name ?? "") else { return nil }
        alias = name ?? ""
        return .driver(only)
    }
}
