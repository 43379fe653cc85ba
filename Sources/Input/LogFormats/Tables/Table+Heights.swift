import Support

extension Table {
    /// Returns the altitude of a drone's take-off point in metres, on the scale of the altitude column. Returns nil if
    /// no column gives the height above that point.
    func groundAltitude(decimalMark: UInt8) -> Double? {
        let stems = ["relalt", "heightabovetakeoff", "osdheight"]
        let found = names.enumerated().first { stems.contains(where: $0.element.stem.hasPrefix) }
        guard let altitude = self[.altitude], let (index, name) = found, let meaning = name.meaning else { return nil }
        return difference(altitude, Column(index: index, name: name, meaning: meaning), decimalMark: decimalMark)
    }

    /// Returns the datum of the altitude column, and the geoid's height in metres. Each is nil if it cannot be
    /// determined from the columns.
    func heights(decimalMark: UInt8) -> (datum: HeightDatum?, geoidHeight: Double?) {
        guard let altitude = self[.altitude] else { return (nil, nil) }
        let isSensorLogger = names.contains { $0.stem == "secondselapsed" }
        func datum(of name: FieldName) -> HeightDatum? {
            isSensorLogger && name.stem == "altitude" ? .ellipsoid : HeightDatum(name)
        }
        func column(over surface: HeightDatum) -> Column? {
            for (index, name) in names.enumerated() where datum(of: name) == surface {
                if let meaning = name.meaning, meaning.field == .altitude {
                    return Column(index: index, name: name, meaning: meaning)
                }
            }
            return nil
        }
        if let ellipsoidal = column(over: .ellipsoid), let overSea = column(over: .seaLevel) {
            // An app that does not know the height above sea level fills that column with zeros.
            let isKnown = values(in: overSea).contains { $0.number(decimalMark: decimalMark) != 0 }
            return (
                datum(of: altitude.name), isKnown ? difference(ellipsoidal, overSea, decimalMark: decimalMark) : nil
            )
        }
        let stated = names.firstIndex { $0.stem.hasPrefix("geoid") }.flatMap { index in
            sample.lazy.compactMap { $0[cell: index].number(decimalMark: decimalMark) }.first
        }
        return (datum(of: altitude.name) ?? (stated == nil ? nil : .seaLevel), stated)
    }

    /// Returns the median difference between two columns of heights, in metres.
    private func difference(_ upper: Column, _ lower: Column, decimalMark: UInt8) -> Double? {
        sample.compactMap { row -> Double? in
            let metres = [upper, lower].compactMap { column in
                row[cell: column.index].number(decimalMark: decimalMark).map { $0 * (column.meaning.factor ?? 1) }
            }
            return metres.count == 2 ? metres[0] - metres[1] : nil
        }
        .median
    }
}
