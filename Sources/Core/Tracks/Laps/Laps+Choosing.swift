extension Laps {
    /// The best of some of the whole laps, by the same rules as `best`.
    package func best(where isIncluded: (Lap) -> Bool) -> Lap? {
        var some = self
        some.whole = whole.filter(isIncluded)
        return some.best
    }
}
