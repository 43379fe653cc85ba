import Support

extension Table {
    /// Where a drone took off, in metres as its altitude's column counts them. Nil without a height over that place.
    func groundAltitude(decimalMark: UInt8) -> Double? {
        let stems = ["relalt", "heightabovetakeoff", "osdheight"]
        let found = names.enumerated().first { stems.contains(where: $0.element.stem.hasPrefix) }
        guard let altitude = self[.altitude], let (index, name) = found, let meaning = name.meaning else { return nil }
        let height = Column(index: index, name: name, meaning: meaning)
        return sample.compactMap { row -> Double? in
            let metres = [altitude, height].compactMap { column in
                row[cell: column.index].number(decimalMark: decimalMark).map { $0 * (column.meaning.factor ?? 1) }
            }
            return metres.count == 2 ? metres[0] - metres[1] : nil
        }
        .median
    }
}
